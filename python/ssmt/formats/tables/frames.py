"""The rows of tables that other libraries hold. Each is known by its methods, so that none is imported."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import chain
from typing import Any, cast

from ssmt.errors import InputError

# A table is converted to Python objects this many rows at a time.
ROWS_AT_ONCE = 1024


def rows_of(table: Any) -> Iterable[object]:
    """A dictionary for each row of a data frame, an Arrow table or a dictionary of columns.

    Anything else, such as a list or a Hugging Face data set, already gives its rows when iterated over.
    """
    kind = type(table)
    if hasattr(kind, "iloc") and hasattr(kind, "columns"):
        return _of_pandas(table)
    if hasattr(kind, "iter_rows"):
        return cast(Iterable[object], table.iter_rows(named=True))
    if hasattr(kind, "collect_schema"):
        return rows_of(table.collect())
    if hasattr(kind, "to_pylist") and hasattr(kind, "schema"):
        parts = (table.slice(start, ROWS_AT_ONCE) for start in range(0, len(table), ROWS_AT_ONCE))
        return chain.from_iterable(part.to_pylist() for part in parts)
    if isinstance(table, Mapping):
        return _of_columns(table)
    # The rows of a structured NumPy array have named fields.
    if names := getattr(getattr(table, "dtype", None), "names", None):
        return _of_columns({name: table[name] for name in names})
    return iter(cast(Iterable[object], table))


def _of_pandas(frame: Any) -> Iterator[object]:
    for start in range(0, len(frame), ROWS_AT_ONCE):
        yield from frame.iloc[start : start + ROWS_AT_ONCE].to_dict("records")


def _of_columns(columns: Mapping[object, object]) -> Iterator[object]:
    if splits := [name for name, column in columns.items() if hasattr(type(column), "column_names")]:
        raise InputError(f"the data set has several splits; give one of them, such as dataset[{splits[0]!r}]")
    lists = [
        column
        for column in columns.values()
        if isinstance(column, Sized)
        and isinstance(column, Iterable)
        and not isinstance(column, str | Mapping)
    ]
    if len(lists) < len(columns) or len(set(map(len, lists))) > 1:
        raise InputError(
            "a dictionary is taken as columns, which must be lists of one length; "
            "if it maps sources to targets, give its .items()"
        )
    return (dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True))
