"""The options that the `lm` commands share."""

from argparse import ArgumentParser

from ssmt.cli import options

OUTPUT_FORMS = "a model file, or ARPA if the name is - or ends in .arpa, .gz, .xz, .bz2 or .zst"


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="from 'ssmt lm train', or an ARPA file")


def add_scoring(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="the text (default: standard input)"
    )
    options.add_encoding(parser)
    options.add_threads(parser)


def add_training(parser: ArgumentParser, order: int) -> None:
    add = parser.add_argument
    add("--order", type=options.count, default=order, metavar="N", help="n-gram order (default: %(default)s)")
    add("--tokenized", action="store_true", help="split on whitespace alone, and keep the case")
    options.add_encoding(parser)
    options.add_threads(parser)
