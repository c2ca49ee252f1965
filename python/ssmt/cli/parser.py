"""argparse, with ssmt's conventions."""

import argparse
import re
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
        # Before Python 3.14, argparse takes a value such as -1e6 for an option.
        self._negative_number_matcher = re.compile(r"-(?:\.?[0-9]|inf$)")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")
