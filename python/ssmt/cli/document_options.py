"""What `align-sentences` and `mine` share: reading documents, outside knowledge, and writing pairs."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from ssmt.alignment.aligner import Aligner
from ssmt.cli import options
from ssmt.data.dictionary import read_dictionary
from ssmt.documents import writing
from ssmt.documents.alignment import Bead
from ssmt.documents.reading import read_document
from ssmt.documents.search import Knowledge
from ssmt.documents.sentences import Document
from ssmt.errors import InputError, warn
from ssmt.runtime.arguments import share
from ssmt.runtime.files import input_name
from ssmt.runtime.output import check_outputs

# BCP 47 keeps these codes for private use.
_UNKNOWN_LANGUAGES = ("qaa", "qab")


def add_arguments(parser: ArgumentParser, threshold: float) -> None:
    add = parser.add_argument
    add("-o", "--output", action="append", metavar="FILE", help="where to write; give it twice for two files")
    add("--format", choices=writing.FORMATS, help="what to write (default: as the file is named, or tsv)")
    splits = "whether to find the sentences, or to take each line as one (default: %(default)s)"
    add("--split", choices=("sentences", "lines"), default="sentences", help=splits)
    lowest = "the lowest confidence of a pair that is written (default: %(default)s)"
    add("--threshold", type=float, default=threshold, metavar="P", help=lowest)
    add = parser.add_argument_group("what is known of the languages already, all optional").add_argument
    add("--model", metavar="ALIGNER", help="an aligner that 'ssmt align --save' wrote")
    add("--dictionary", metavar="FILE", help="known translations: source, target and perhaps a weight")
    add(
        "--encoder",
        metavar="NAME_OR_FOLDER",
        help="a multilingual encoder, such as sentence-transformers/LaBSE",
    )
    add = parser.add_argument_group("languages, for TMX output and the sides of a dictionary").add_argument
    add("--source-lang", metavar="L", help="the source language, such as fr or French")
    add("--target-lang", metavar="L", help="the target language, such as en or English")
    options.add_encoding(parser)
    options.add_threads(parser)


def check(args: Namespace, files: Sequence[str]) -> None:
    """Checks the options before any work, and fills in `output` and `format`."""
    args.output = args.output or ["-"]
    args.format = writing.output_format(args.output, args.format)
    share("--threshold", args.threshold)
    options.check_files(None, *files, args.model, args.dictionary)
    check_outputs(args.output, [*files, args.model, args.dictionary])


def read(args: Namespace, path: str) -> Document:
    lines = read_document(path, args.encoding)
    return lines if args.split == "lines" else "\n".join(lines)


def refuse_if_empty(documents: Sequence[Document], path: str) -> None:
    lines = chain.from_iterable([one] if isinstance(one, str) else one for one in documents)
    if not any(map(str.strip, lines)):
        raise InputError(f"{input_name(path)}: there is no text in it")


def knowledge(args: Namespace) -> Knowledge:
    reading = options.given(args, "source_lang", "target_lang", "encoding")
    return Knowledge(
        None if args.model is None else Aligner.load(args.model, threads=args.threads),
        None if args.dictionary is None else read_dictionary(args.dictionary, **reading),
        args.encoder,
    )


def write(args: Namespace, documents: Sequence[Sequence[Bead]], paths: Sequence[str]) -> None:
    """`paths` are a source and a target, whose names may give the languages."""
    if args.format == "beads":
        writing.write_beads(args.output[0], documents)
        return
    pairs = [
        bead
        for bead in chain(*documents)
        if bead.source and bead.target and bead.confidence >= args.threshold
    ]
    languages = _languages(args, paths) if args.format == "tmx" else _UNKNOWN_LANGUAGES
    writing.write_pairs(args.output, args.format, pairs, languages)


def _languages(args: Namespace, paths: Sequence[str]) -> tuple[str, str]:
    from ssmt.formats.languages import is_known_language, written_tag

    names = [re.split("[._ ]", Path(path).name) for path in paths]
    tags = []
    for side, given in enumerate((args.source_lang, args.target_lang)):
        named = (
            part for part in reversed(names[side]) if part not in names[1 - side] and is_known_language(part)
        )
        tags.append(written_tag(given or next(named, _UNKNOWN_LANGUAGES[side])))
    if not (args.source_lang and args.target_lang):
        warn(f"the memory's languages are {' and '.join(tags)}; --source-lang and --target-lang change them")
    return tags[0], tags[1]
