"""Sentence pairs in whichever form a caller has them: a list, an iterator, an array or a table."""

import os
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, islice

from ssmt.errors import InputError
from ssmt.formats.pairs import Languages
from ssmt.formats.tables.frames import rows_of
from ssmt.formats.token_line import as_line

_OPTIONS = "Corpus(table, source_lang=..., target_lang=...)"


def read_given(pairs: object, asked: Languages) -> tuple[Iterator[tuple[str, str]], Languages]:
    """Streams the pairs as two strings each. Also gives the languages of a table's columns."""
    if isinstance(pairs, str | os.PathLike):
        raise InputError("Corpus takes (source, target) pairs; to read a file, call Corpus.read")
    rows = iter(rows_of(pairs))
    first = list(islice(rows, 1))
    if not first or not isinstance(first[0], Mapping):
        return _checked(chain(first, rows)), asked
    # Knowing languages by name takes long to import, and lists of pairs do without it.
    from ssmt.formats.tables.columns import SAMPLE_ROWS
    from ssmt.formats.tables.records import RecordSides

    first += islice(rows, SAMPLE_ROWS - 1)
    sides = RecordSides("the table", [row for row in first if isinstance(row, Mapping)], asked, _OPTIONS)
    return sides.pairs(chain(first, rows)), sides.languages


def _checked(pairs: Iterable[object]) -> Iterator[tuple[str, str]]:
    for index, pair in enumerate(pairs):
        sides = pair
        # A two-letter string, a set or a dict would also unpack into two strings, but is not a pair.
        if not isinstance(pair, (tuple, str, Set, Mapping)) and isinstance(pair, Iterable):
            sides = tuple(pair)
        match sides:
            case (str() as source, str() as target):
                yield source, target
                continue
            case (one, other):
                first, second = as_line(one), as_line(other)
                if first is not None and second is not None:
                    yield first, second
                    continue
        raise InputError(
            f"pairs[{index}] is {pair!r:.60}; give (source, target), as two strings or two lists of strings"
        )
