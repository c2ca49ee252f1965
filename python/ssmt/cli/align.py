"""Link the words of sentence pairs. With no options, train on the corpus and
print its best links, a line for each pair: i-j, counted from 0, source first.

Text is taken as tokenised: tokens are separated by white space. With --raw it
is tokenised first, and --format json shows the tokens and their offsets.

examples:
  ssmt align train.fr train.en > train.links
  ssmt align train.fr train.en --save fr-en.aligner -o train.links
  ssmt align new.fr new.en --model fr-en.aligner --format json
  ssmt align new.fr new.en --model fr-en.aligner --update --save new.aligner
  ssmt align huge.fr huge.en --sample 1000000 --memory 2G -o huge.links.gz
"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ssmt.alignment.aligner import Aligner
from ssmt.alignment.encoded_corpus import EncodedCorpus
from ssmt.alignment.linking import SELECTIONS, Linking
from ssmt.alignment.training import AlignerOptions
from ssmt.cli import options
from ssmt.cli.aligner_options import (
    add_aligner_options,
    aligner_inputs,
    obtain_aligner,
    training_keywords,
    update_aligner,
    weighted,
)
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError, LinkError
from ssmt.formats.links import WRITERS, LinkFile
from ssmt.formats.links.linked_pair import LinkedPair
from ssmt.runtime.cluster import connected
from ssmt.runtime.output import block_writer, check_output, write_lines

# With any of these options, the pairs that are linked are not just the word ids that were trained on.
_NEED_THE_TEXT = ("model", "sample", "forced", "labelled", "encoder")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help=options.CORPUS_FORMS)
    options.add_output(parser)
    parser.add_argument("--save", metavar="MODEL", help="write the trained model")
    parser.add_argument(
        "--update", action="store_true", help="add the corpus to --model, and --save the result"
    )
    add_aligner_options(parser)
    links = parser.add_argument_group("links")
    links.add_argument("--format", choices=[*WRITERS, "json"], default="pharaoh", help="(default: pharaoh)")
    links.add_argument(
        "--select",
        choices=SELECTIONS,
        metavar="HOW",
        help=f"which links to keep: {', '.join(SELECTIONS)} (default: the method's best)",
    )
    links.add_argument(
        "--threshold", type=float, metavar="P", help="from 0 to 1; higher gives fewer and surer links"
    )
    links.add_argument("--forced", metavar="LINKS", help="links that each pair must have")
    options.add_general(parser)
    options.add_scheduler(parser, "apply --model")


def run(args: Namespace) -> None:
    inputs = [*args.corpus, *aligner_inputs(args), args.forced]
    options.check_files(args.output, *inputs)
    _check_saving(args, inputs)
    if args.model is None or args.update:
        options.refuse_if_given(args, ["scheduler"], "applies a saved --model, and does not train")
    linking = options.given(args, "select", "threshold", "raw")
    # A bad threshold is refused now rather than after training.
    Linking(**linking)
    forced = None if args.forced is None else LinkFile(args.forced, args.encoding)
    read_once = args.model is not None and not args.update and forced is None
    corpus = options.read_corpus(args, args.corpus, once=read_once)
    if args.format == "pharaoh" and not corpus.has_tokens and not options.given(args, *_NEED_THE_TEXT):
        _train_and_link(args, corpus, Linking(**linking))
        return
    with options.naming_files_in_errors(args.forced, kind=LinkError), connected(args.scheduler) as client:
        obtain = update_aligner if args.update else obtain_aligner
        aligner = obtain(args, corpus, forced=None if forced is None else forced.links(len(corpus)))
        if args.save is not None:
            aligner.save(args.save, threads=args.threads)
        linking |= {"forced": forced and forced.links(len(corpus)), "threads": args.threads, "client": client}
        write_lines(args.output, _lines(aligner, corpus, args.format, linking))


def _train_and_link(args: Namespace, corpus: Corpus, linking: Linking) -> None:
    keywords = training_keywords(args)
    encoded = EncodedCorpus(weighted(args, corpus), AlignerOptions(**keywords))
    if args.save is not None:
        encoded.aligner.save(args.save, threads=args.threads)
    with block_writer(args.output) as write:
        encoded.write_pharaoh(write, linking)


def _check_saving(args: Namespace, inputs: list[str | None]) -> None:
    if args.update and (args.model is None or args.save is None):
        raise InputError("--update needs --model, the aligner to start from, and --save, for the new one")
    if args.model is not None and not args.update:
        options.refuse_if_given(args, ["save"], "would only copy --model, as there is no --update")
    if args.save is not None:
        check_output(args.save, inputs)
        if Path(args.save).resolve() == Path(args.output or "-").resolve():
            raise InputError(f"{args.save}: the model and the links would go to one place; choose another")


def _lines(aligner: Aligner, corpus: Corpus, form: str, linking: dict[str, Any]) -> Iterator[str]:
    if form == "pharaoh":
        return aligner.pharaoh(corpus, **linking)
    found = aligner.stream(corpus, **linking)
    if form == "json":
        return (json.dumps(pair.as_dict(), ensure_ascii=False) for pair in found)
    return WRITERS[form](LinkedPair(pair.links, (), (pair.source, pair.target), pair.score) for pair in found)
