"""Sentence pairs in records with named fields: the rows of a data frame, a data set or a Parquet file."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

from ssmt.errors import InputError
from ssmt.formats.lines import excerpt
from ssmt.formats.pairs import Languages
from ssmt.formats.tables.columns import choose_fields, field_name, warn_of_guess
from ssmt.formats.token_line import TokenLine, as_line

Record: TypeAlias = Mapping[Any, object]
# A field's key, followed by its key in the dictionary that the field holds, if it holds one.
_Path: TypeAlias = tuple[object, ...]

# pandas stores a frame's row labels under this name.
_ROW_LABELS = "__index_level_0__"


class RecordSides:
    """The source and target fields, chosen from the first records. `options` tells the user how to choose."""

    def __init__(self, name: str, sample: Sequence[Record], languages: Languages, options: str) -> None:
        self._name = name
        paths = _paths(sample, languages)
        names, is_flat = list(paths), all(len(path) == 1 for path in paths.values())
        choice = choose_fields(self._error, names, languages, options, may_be_unnamed=is_flat)
        self.languages = choice.languages
        self._paths = paths[names[choice.source]], paths[names[choice.target]]
        for column, path in zip((choice.source, choice.target), self._paths, strict=True):
            values = [value for record in sample if not _is_missing(value := _value(record, path))]
            if values and all(as_line(value) is None for value in values):
                raise self._error(
                    f"the column {excerpt(names[column])} holds no text but {values[0]!r:.40}; "
                    f"choose two columns of text with {options}"
                )
        # Whoever made a table of just two columns has put them in order.
        if choice.is_guess and not (is_flat and len(names) == 2):
            warn_of_guess(name, names, choice, options)
        self.has_tokens = any(isinstance(side, TokenLine) for pair in self.pairs(sample) for side in pair)

    @property
    def keys(self) -> list[object]:
        """The top-level fields that hold the two sides."""
        return list(dict.fromkeys(path[0] for path in self._paths))

    def pairs(self, records: Iterable[object]) -> Iterator[tuple[str, str]]:
        source, target = self._paths
        for number, record in enumerate(records, 1):
            if not isinstance(record, Mapping) or (
                record and source[0] not in record and target[0] not in record
            ):
                raise self._error(f"row {number} is {record!r:.60}; give every row the same keys")
            yield self._line(record, source, number), self._line(record, target, number)

    def _line(self, record: Record, path: _Path, number: int) -> str:
        value = _value(record, path)
        if (line := as_line(value)) is not None:
            return line
        if _is_missing(value):
            return ""
        # A spreadsheet turns a sentence such as 2024 into a number.
        if isinstance(value, Real):
            return str(value)
        raise self._error(
            f"in row {number}, {path[-1]!r} holds {value!r:.40}; give a string or a list of strings"
        )

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self._name}: {problem}")


def _paths(sample: Sequence[Record], languages: Languages) -> dict[str, _Path]:
    paths: dict[str, _Path] = {}
    nested = set()
    for record in sample:
        for key, value in record.items():
            if isinstance(value, Mapping):
                nested.add(key)
                paths.update({field_name(str(key), str(inner), languages): (key, inner) for inner in value})
            elif key != _ROW_LABELS:
                paths.setdefault(str(key), (key,))
    # A dictionary may be missing from some records, which does not make it a field of text.
    return {name: path for name, path in paths.items() if len(path) > 1 or path[0] not in nested}


def _value(record: Record, path: _Path) -> object:
    value = record.get(path[0])
    return value.get(path[1]) if len(path) > 1 and isinstance(value, Mapping) else value


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))
