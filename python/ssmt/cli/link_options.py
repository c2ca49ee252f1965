"""The options that say where a translator's word links come from, in `train` and in `adapt`."""

from argparse import Namespace, _ActionsContainer
from pathlib import Path
from typing import Any

from ssmt.alignment.aligner import Aligner
from ssmt.alignment.training import METHODS
from ssmt.cli import options
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.formats.links import LinkFile
from ssmt.translation.word_links import DEFAULT_ALIGNER


def add_links(parser: _ActionsContainer, default: str = DEFAULT_ALIGNER) -> None:
    methods = f"one of {', '.join(METHODS)} (default: {default}), or a saved aligner"
    parser.add_argument("--aligner", metavar="METHOD_OR_MODEL", help=methods)
    formats = "each pair's links (Pharaoh, NAACL or GIZA A3), to use as they are; needs --tokenized"
    parser.add_argument("--alignments", metavar="LINKS", help=formats)


def link_inputs(args: Namespace) -> list[str | None]:
    """The files that these options name."""
    if args.alignments is not None:
        options.refuse_if_given(args, ["aligner"], "has no work when --alignments gives the links")
    return [args.alignments, None if args.aligner in METHODS else args.aligner]


def read_links(args: Namespace, corpus: Corpus) -> dict[str, Any]:
    """The keyword argument that these options stand for, if any."""
    if args.alignments is not None:
        return {"alignments": LinkFile(args.alignments, args.encoding).links(len(corpus))}
    if args.aligner is None or args.aligner in METHODS:
        return options.given(args, "aligner")
    if not Path(args.aligner).exists():
        raise InputError(f"--aligner {args.aligner}: give a saved aligner, or one of {', '.join(METHODS)}")
    return {"aligner": Aligner.load(args.aligner, threads=args.threads)}
