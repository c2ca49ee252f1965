"""Tab-separated rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ssmt.formats.lines import lines_of
from ssmt.formats.tables import quoting
from ssmt.formats.tables.columns import SAMPLE_ROWS, Row
from ssmt.runtime.files import InputFile


class TsvRows:
    separator_name = "tab"
    remedy = "give the corpus as two files"

    def __init__(self, file: InputFile) -> None:
        self._file = file
        tabs = Counter(line.count("\t") for line in islice(lines_of(file), SAMPLE_ROWS) if "\t" in line)
        self._quoted = quoting.is_quoted(file, usual_tabs=max(tabs, key=tabs.__getitem__, default=1))
        self.is_row_per_line = not self._quoted

    def __iter__(self) -> Iterator[Row]:
        return quoting.rows(self._file, quoted=self._quoted)

    def verbatim(self) -> tuple[list[str], Iterator[str]]:
        return [], quoting.verbatim_rows(self._file, quoted=self._quoted)
