"""argparse, with ssmt's conventions."""

import argparse
from typing import NoReturn

from ssmt.errors import InputError


class Parser(argparse.ArgumentParser):
    """Takes no abbreviations, and raises a mistake as one line. The examples in `text` follow the options."""

    def __init__(self, program: str, text: str, usage: str | None = None) -> None:
        description, heading, examples = text.partition("examples:")
        super().__init__(
            program,
            usage,
            description,
            epilog=heading + examples,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")
