"""A corpus in the columns of a table, as scripts and spreadsheets save it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from ssmt.formats.lines import excerpt
from ssmt.formats.pairs import Batch, Languages, PairReader, blocks_of
from ssmt.formats.tables.columns import SAMPLE_ROWS, Row, find_layout
from ssmt.formats.tables.formulas import guarded
from ssmt.runtime.files import InputFile

# A negative score in another column is no formula, and must stay a number.
_NUMBER = re.compile(r"[-+][0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?")


class Rows(Protocol):
    """The rows of a table, which can be read any number of times."""

    separator: str
    separator_name: str
    # An error message gives this advice about a cell that contains the separator.
    remedy: str
    is_row_per_line: bool

    def __iter__(self) -> Iterator[Row]: ...

    def formatted(self, cells: list[str]) -> str:
        """A row with these cells, in the file's own dialect."""

    def verbatim(self) -> tuple[list[str], Iterator[str]]:
        """Returns any lines above the rows, and each row as it is written in the file."""


class TableFile(PairReader):
    def __init__(self, file: InputFile, languages: Languages, rows: Rows) -> None:
        self.name = file.name
        self.has_tabs = rows.separator_name == "tab"
        self.separator = rows.separator
        self._file = file
        self._rows = rows
        self._layout = find_layout(file, list(islice(rows, SAMPLE_ROWS)), languages)
        self.languages = self._layout.languages

    def blocks(self) -> Iterator[Batch]:
        return blocks_of(self._pairs())

    def line_number(self, index: int) -> int:
        index += self._layout.skipped_rows
        return index + 1 if self._rows.is_row_per_line else next(islice(self._rows, index, None))[0]

    def verbatim(self, *, guard_formulas: bool) -> tuple[list[str], Iterator[str]]:
        """Returns any title and header rows, and each pair's row as it is written in the file."""
        above, written = self._rows.verbatim()
        if guard_formulas:
            written = (self._guarded(cells, row) for (_, cells), row in zip(self._rows, written, strict=True))
        return [*above, *islice(written, self._layout.skipped_rows)], written

    def _guarded(self, cells: list[str], written: str) -> str:
        sides = (self._layout.source, self._layout.target)
        safe = [
            cell if column not in sides and _NUMBER.fullmatch(cell) else guarded(cell)
            for column, cell in enumerate(cells)
        ]
        return written if safe == cells else self._rows.formatted(safe)

    def _pairs(self) -> Iterator[tuple[str, str]]:
        skipped_rows, source, target, width, _ = self._layout
        for number, cells in islice(self._rows, skipped_rows, None):
            if len(cells) != width:
                cells = self._fit(cells, number)
            yield cells[source], cells[target]

    def _fit(self, cells: list[str], number: int) -> list[str]:
        """Accepts a row of unusual width only if that cannot put the wrong text in a pair."""
        _, source, target, width, _ = self._layout
        if not "".join(cells).strip():
            return [""] * width
        if len(cells) > max(source, target) and not "".join(cells[width:]).strip():
            return cells
        separator = self._rows.separator_name
        if len(cells) == 1:
            raise self._file.error(
                number,
                f"{excerpt(cells[0])} has no {separator}; put one between source and target, "
                "or delete the line if it is a title or a note",
            )
        raise self._file.error(
            number,
            f"the row has {len(cells)} columns instead of {width}; "
            f"look for a stray or missing {separator}, or {self._rows.remedy}",
        )
