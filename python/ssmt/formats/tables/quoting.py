"""Rows of tab-separated cells, and whether their quotes are a spreadsheet's or the text's own."""

import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice

from ssmt.errors import SsmtWarning
from ssmt.formats.lines import line_blocks, lines_of
from ssmt.runtime.files import InputFile

# The csv module cannot serve: it hides which cells were quoted, and ends a row at a lone CR.
_CELL = r'"[^"]*(?:""[^"]*)*"|[^"\t]*'
_CELLS = re.compile(rf"({_CELL})\t")
_ROW = re.compile(rf"(?:{_CELL})(?:\t(?:{_CELL}))*")
_SPECIAL = re.compile(r'["\t\n]')

# Bounds what a quote that is never closed can pull into memory.
_MOST_LINES_IN_ROW = 1000


def rows(file: InputFile, *, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells."""
    if not quoted:
        return ((number, line.split("\t")) for number, line in enumerate(lines_of(file), 1))
    return ((number, [_unquote(cell) for cell in _raw_cells(row)]) for number, row in _joined_lines(file))


def verbatim_rows(file: InputFile, *, quoted: bool) -> Iterator[str]:
    """Each row as it is written."""
    return (row for _, row in _joined_lines(file)) if quoted else lines_of(file)


def format_row(cells: Iterable[str]) -> str:
    """Quotes just the cells that `rows` would otherwise misread."""
    return "\t".join('"' + cell.replace('"', '""') + '"' if _SPECIAL.search(cell) else cell for cell in cells)


def is_quoted(file: InputFile, usual_tabs: int) -> bool:
    """Whether a spreadsheet quoted the cells, which is so when one could have written every quote in the
    file and had a reason to: a cell holds a quote, tab or line break, or all text is quoted, or just the
    cells with commas are, as Excel has it.
    """
    if not any('"' in "".join(lines) for lines in line_blocks(file)):
        return False
    needed_at = 0
    all_text = just_commas = True
    for number, row in _joined_lines(file):
        if '"' in row and (not _ROW.fullmatch(row) or _is_several_rows(row, usual_tabs)):
            if needed_at:
                warnings.warn(
                    f"{file.name}: line {needed_at} is quoted as spreadsheets do but line {number} is not, "
                    "so all quotes are kept as text; if that is wrong, correct the quotes on that line",
                    SsmtWarning,
                    stacklevel=2,
                )
            return False
        if needed_at:
            continue
        for cell in _raw_cells(row):
            in_quotes = cell.startswith('"')
            if in_quotes and any(character in cell[1:-1] for character in '"\t\n'):
                needed_at = number
            all_text = all_text and (in_quotes or not any(map(str.isalpha, cell)))
            just_commas = just_commas and in_quotes == ("," in cell)
    return bool(needed_at) or all_text or just_commas


def _joined_lines(file: InputFile) -> Iterator[tuple[int, str]]:
    """Lines, joined for as long as a quote is open."""
    numbered = enumerate(lines_of(file), 1)
    for number, row in numbered:
        if row.count('"') % 2:
            for _, line in islice(numbered, _MOST_LINES_IN_ROW):
                row += "\n" + line
                if line.count('"') % 2:
                    break
        yield number, row


def _is_several_rows(row: str, usual_tabs: int) -> bool:
    """A quotation that opens in one sentence and closes in a later one looks like a cell of several lines."""
    return "\n" in row and all(line.count("\t") >= usual_tabs for line in row.split("\n") if line)


def _raw_cells(row: str) -> list[str]:
    return _CELLS.findall(row + "\t") if '"' in row else row.split("\t")


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell
