"""Rows of CSV, with whichever separator the spreadsheet's locale gave them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from ssmt.errors import InputError
from ssmt.formats.lines import lines_of
from ssmt.formats.pairs import Languages
from ssmt.formats.tables.columns import SAMPLE_ROWS, Row, header_index
from ssmt.formats.tables.formulas import unguarded
from ssmt.formats.tables.table import Rows
from ssmt.formats.tables.tsv import TsvRows
from ssmt.runtime.files import InputFile

# Excel can name the separator in a first line, such as `sep=;`.
SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\r\n ])"?\1*\r?(?:\n|$)', re.IGNORECASE)

_SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "|": "bar", "\t": "tab"}


def format_row(cells: Iterable[str], separator: str = ",") -> str:
    """Every cell is quoted, which also keeps the spaces at its start."""
    row = io.StringIO()
    csv.writer(row, delimiter=separator, quoting=csv.QUOTE_ALL, lineterminator="").writerow(cells)
    return row.getvalue()


def csv_rows(file: InputFile) -> Rows:
    first = next(lines_of(file), "")
    if named := SEPARATOR_LINE.match(first):
        return _CsvRows(file, named[1], above=[first])
    samples = _best_splits(file)
    if "\t" in samples:
        return TsvRows(file, is_for_spreadsheets=True)
    separator, *others = [each for each in samples if not _is_punctuation(file, each)] or [*samples] or [","]
    if others:
        raise InputError(
            f"{file.name}: either the {_SEPARATOR_NAMES[separator]} or the {_SEPARATOR_NAMES[others[0]]} "
            f"could separate the columns; name it in a first line, such as sep={separator}"
        )
    return _CsvRows(file, separator, above=[])


def looks_like_csv(file: InputFile, languages: Languages) -> bool:
    """Whether a file not named *.csv is CSV. Sentences have commas, so it needs a header or even columns."""
    for separator, rows in _best_splits(file).items():
        is_even = len({len(cells) for cells in rows if any(cells)}) == 1
        if header_index(rows, languages) is not None or (is_even and not _is_punctuation(file, separator)):
            return True
    return False


class _CsvRows:
    remedy = "put the cell that holds one in quotes"
    is_row_per_line = False

    def __init__(self, file: InputFile, separator: str, above: list[str]) -> None:
        self.separator_name = _SEPARATOR_NAMES.get(separator, repr(separator))
        self._file = file
        self.separator = separator
        self._above = above

    def __iter__(self) -> Iterator[Row]:
        return ((first, list(map(unguarded, cells))) for first, _, cells in self._spans())

    def formatted(self, cells: list[str]) -> str:
        return format_row(cells, self.separator)

    def verbatim(self) -> tuple[list[str], Iterator[str]]:
        lines = self._lines()
        return self._above, ("\n".join(islice(lines, end - first)) for first, end, _ in self._spans())

    def _lines(self) -> Iterator[str]:
        return islice(lines_of(self._file), len(self._above), None)

    def _spans(self) -> Iterator[tuple[int, int, list[str]]]:
        """Yields each row's first line number, the number of the line after it, and its cells."""
        lines = (line + "\n" for line in self._lines())
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        first = start = len(self._above) + 1
        try:
            for cells in reader:
                end = start + reader.line_num
                yield first, end, cells
                first = end
        except csv.Error as error:
            raise self._file.error(
                first,
                f"the row is not valid CSV ({str(error).partition(' - ')[0]}); "
                "put each cell that holds a quote or a line break in quotes, and double the quotes inside it",
            ) from None


def _best_splits(file: InputFile) -> dict[str, list[list[str]]]:
    """Finds the separators that split most sample rows into the same number of cells, with those rows."""
    samples: dict[str, list[list[str]]] = {separator: [] for separator in _SEPARATOR_NAMES}
    even = {}
    for separator, rows in samples.items():
        # A wrong separator often breaks the quoting. A real error is raised later, when the rows are read.
        with suppress(InputError):
            for _, cells in islice(_CsvRows(file, separator, above=[]), SAMPLE_ROWS):
                rows.append([cell.strip() for cell in cells])
        even[separator] = max(Counter(len(cells) for cells in rows if len(cells) > 1).values(), default=0)
    return {
        separator: rows for separator, rows in samples.items() if 0 < even[separator] == max(even.values())
    }


def _is_punctuation(file: InputFile, separator: str) -> bool:
    """Whether, in most lines, the separator occurs only before a space, at the end or inside a number."""
    separating = re.compile(r"(?<!\d){0}\S|{0}[^\s\d]".format(re.escape(separator)))
    lines = [line for line in islice(lines_of(file), SAMPLE_ROWS) if separator in line]
    return 2 * sum(not separating.search(line) for line in lines) > len(lines)
