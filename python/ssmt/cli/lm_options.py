"""What the `lm` commands share."""

from argparse import ArgumentParser

from ssmt.cli import options

OUTPUT_FORMS = "ARPA if it ends in .arpa, names a compression or is -; else a model file"


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="from 'ssmt lm train', or an ARPA file")


def add_scoring(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="(default: standard input)")
    options.add_encoding(parser)
    options.add_threads(parser)


def add_training(parser: ArgumentParser, order: int) -> None:
    add = parser.add_argument
    add("--order", type=options.count, default=order, metavar="N", help="of n-grams (default: %(default)s)")
    add("--tokenized", action="store_true", help="split on whitespace alone, and keep the case")
    options.add_encoding(parser)
    options.add_threads(parser)
