"""Tab-separated rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ssmt.formats.lines import lines_of
from ssmt.formats.tables import quoting
from ssmt.formats.tables.columns import SAMPLE_ROWS, Row
from ssmt.formats.tables.formulas import unguarded
from ssmt.runtime.files import InputFile


class TsvRows:
    separator = "\t"
    separator_name = "tab"
    remedy = "give the corpus as two files"

    def __init__(self, file: InputFile, *, is_for_spreadsheets: bool = False) -> None:
        """In a file for spreadsheets, as a lexicon's table is too, an apostrophe may guard a formula."""
        self._file = file
        first = list(islice(lines_of(file), SAMPLE_ROWS))
        tabs = Counter(line.count("\t") for line in first if "\t" in line)
        self._quoted = quoting.is_quoted(file, usual_tabs=max(tabs, key=tabs.__getitem__, default=1))
        self._has_guards = is_for_spreadsheets or any("\treverse_probability" in line for line in first[:1])
        self.is_row_per_line = not self._quoted

    def __iter__(self) -> Iterator[Row]:
        rows = quoting.rows(self._file, quoted=self._quoted)
        return ((line, list(map(unguarded, cells))) for line, cells in rows) if self._has_guards else rows

    def formatted(self, cells: list[str]) -> str:
        return quoting.format_row(cells) if self._quoted else "\t".join(cells)

    def verbatim(self) -> tuple[list[str], Iterator[str]]:
        return [], quoting.verbatim_rows(self._file, quoted=self._quoted)
