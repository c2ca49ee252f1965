"""Find the sentence pairs in two texts that are only partly translations.

The sentences may be in any order. It learns from the pairs that it finds, but
must have a start: names and numbers that both texts share, or better a small
aligner, a dictionary or an encoder. All files of a folder are searched as one.

examples:
  ssmt mine news.fr news.en --split lines --model fr-en.aligner -o found.tsv
  ssmt mine site/fr site/en --dictionary fr-en.tsv -o found.fr -o found.en
"""

import logging
from argparse import ArgumentParser, Namespace

from ssmt.cli import document_options
from ssmt.documents.mining import DEFAULT_THRESHOLD, mine_documents
from ssmt.documents.reading import files_of

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a file or a folder of text in one language")
    parser.add_argument("target", metavar="TARGET", help="the same in the other language")
    document_options.add_arguments(parser, DEFAULT_THRESHOLD)


def run(args: Namespace) -> None:
    paths = [args.source, args.target]
    files = list(map(files_of, paths))
    document_options.check(args, [*files[0], *files[1]])
    sources, targets = ([document_options.read(args, path) for path in side] for side in files)
    document_options.refuse_if_empty(sources, args.source)
    document_options.refuse_if_empty(targets, args.target)
    pairs = mine_documents(sources, targets, document_options.knowledge(args), args.threshold, args.threads)
    document_options.write(args, [pairs], paths)
    is_unaided = not (args.model or args.dictionary or args.encoder)
    hint = "; --model, --dictionary or --encoder would find more" if is_unaided else ""
    _log.info(f"found {len(pairs):,} pairs{hint}")
