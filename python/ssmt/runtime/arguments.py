"""Checks of what callers pass, made before any long work."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import index
from typing import TypeVar

from ssmt.errors import InputError

T = TypeVar("T")

DEFAULT_SEED = 1


def whole_number(name: str, value: int, low: int, high: int) -> int:
    if not low <= index(value) <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}, not {value}")
    return index(value)


def share(name: str, value: float) -> float:
    if not 0 <= value <= 1:
        raise InputError(f"{name} must be from 0 to 1, not {value}")
    return float(value)


def one_of(name: str, value: str, choices: Iterable[str]) -> str:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def lines_argument(name: str, lines: Iterable[str]) -> Iterable[str]:
    """Refuses a single string or path, which would be iterated over by letter, and a table, by column."""
    if isinstance(lines, str | bytes | os.PathLike):
        raise InputError(f"{name} takes a list of lines, not one string or path")
    if is_table(lines):
        raise InputError(f"{name} takes a list of lines, not a table; give one of its columns")
    return lines


def is_table(value: object) -> bool:
    """Whether it is a data frame, an Arrow table or a Hugging Face data set."""
    return hasattr(type(value), "columns") or hasattr(type(value), "column_names")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def sentences(name: str, lines: Iterable[str]) -> Iterator[str]:
    """The lines of a monolingual text that are not blank."""
    for line in lines_argument(name, lines):
        if not isinstance(line, str):
            raise InputError(
                f"{name} takes sentences in one language, as strings; of a corpus, give one side"
            )
        if line.strip():
            yield line
