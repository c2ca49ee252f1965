"""argparse, with ssmt's conventions."""

import argparse
from typing import NoReturn

from ssmt.errors import InputError


class Parser(argparse.ArgumentParser):
    """Refuses abbreviated options, and reports an error in one line. Help shows the examples last."""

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
