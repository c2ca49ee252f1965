"""The command-line options that the benchmarks share."""

import os
from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path


class _Help(RawDescriptionHelpFormatter, ArgumentDefaultsHelpFormatter):
    pass


def base_parser(description: str) -> ArgumentParser:
    """A parser with `--quick`, which every script takes."""
    parser = ArgumentParser(description=description, formatter_class=_Help, allow_abbrev=False)
    parser.add_argument("--quick", action="store_true", help="only check the script, on tiny inputs")
    return parser


def common_parser(description: str, systems: Sequence[str], peers: Sequence[str] = ()) -> ArgumentParser:
    """The parser of a comparison. `peers` are further systems, run by default only if SSMT_PEERS is set."""
    parser = base_parser(description)
    everything = (*peers, *systems)
    default = everything if os.environ.get("SSMT_PEERS") else systems
    parser.add_argument("--systems", nargs="+", choices=everything, default=default, help="what to run")
    parser.add_argument("--repeats", type=count, default=3, help="runs of a short job, for a median time")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    return parser


def parse(parser: ArgumentParser, **quick_defaults: object) -> Namespace:
    """Reads the command line. With `--quick`, jobs run once and `quick_defaults` replace the defaults."""
    if parser.parse_args().quick:
        parser.set_defaults(repeats=1, **quick_defaults)
    return parser.parse_args()


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
