"""The options that every comparison takes."""

from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path


class _Help(RawDescriptionHelpFormatter, ArgumentDefaultsHelpFormatter):
    pass


def common_parser(description: str, systems: Sequence[str]) -> ArgumentParser:
    parser = ArgumentParser(description=description, formatter_class=_Help, allow_abbrev=False)
    parser.add_argument("--systems", nargs="+", choices=systems, default=systems, help="what to run")
    parser.add_argument("--repeats", type=count, default=3, help="runs of a short job, for a median time")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    return parser


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
