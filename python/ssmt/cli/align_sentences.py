"""Pair the sentences of documents with those of their translations.

It learns the two languages from all the documents together, and needs nothing
else. A document is plain text, which may be hard-wrapped. The files of two
folders are paired by their names. A row of TSV has the source, the target,
and the probability that exactly these sentences belong together.

examples:
  ssmt align-sentences book.fr.txt book.en.txt -o book.tsv
  ssmt align-sentences fr/ en/ -o corpus.fr -o corpus.en --threshold 0.5
  ssmt align-sentences a.fr a.en b.fr b.en --split lines --format beads
"""

import logging
from argparse import ArgumentParser, Namespace
from itertools import chain

from ssmt.cli import document_options
from ssmt.documents.alignment import Bead, align_named
from ssmt.documents.reading import paired_files
from ssmt.errors import InputError
from ssmt.runtime.files import input_name

# The summary counts the pairs that are less likely than this to be exactly right.
_DOUBTFUL = 0.5

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    meaning = "a document and its translation, or two folders of them"
    parser.add_argument("paths", nargs="+", metavar="SOURCE TARGET", help=meaning)
    document_options.add_arguments(parser, threshold=0)


def run(args: Namespace) -> None:
    if len(args.paths) % 2:
        raise InputError(f"{input_name(args.paths[-1])} has no translation; give a TARGET after each SOURCE")
    files = list(chain.from_iterable(map(paired_files, args.paths[::2], args.paths[1::2])))
    document_options.check(args, list(chain(*files)))
    if args.format == "beads" and args.threshold:
        raise InputError("beads list every sentence, so --threshold does not apply; leave it out")
    sides = [[document_options.read(args, pair[side]) for pair in files] for side in (0, 1)]
    for documents, path in zip(sides, args.paths, strict=False):
        document_options.refuse_if_empty(documents, path)
    names = [" and ".join(map(input_name, pair)) for pair in files]
    aligned = align_named(
        list(zip(*sides, strict=True)), names, document_options.knowledge(args), args.threads
    )
    document_options.write(args, aligned, args.paths[:2])
    _log.info(_summary(list(chain(*aligned)), args.threshold))


def _summary(beads: list[Bead], threshold: float) -> str:
    confidences = [bead.confidence for bead in beads if bead.source and bead.target]
    limit = threshold or _DOUBTFUL
    doubtful = sum(confidence < limit for confidence in confidences)
    return (
        f"found {len(confidences):,} pairs, {doubtful:,} of them with a confidence under {limit}"
        f"{', which are left out' if threshold else ''}; {sum(not bead.target for bead in beads):,} source "
        f"and {sum(not bead.source for bead in beads):,} target sentences have no translation"
    )
