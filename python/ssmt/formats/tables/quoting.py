"""Rows of tab-separated cells, and whether their quotes are a spreadsheet's or the text's own."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ssmt.errors import warn
from ssmt.formats.lines import line_blocks, lines_of
from ssmt.runtime.files import InputFile

# The csv module is not used, because it hides which cells were quoted and ends a row at a lone CR.
_CELL = r'"[^"]*(?:""[^"]*)*"|[^"\t]*'
_CELLS = re.compile(rf"({_CELL})\t")
_ROW = re.compile(rf"(?:{_CELL})(?:\t(?:{_CELL}))*")
_SPECIAL = re.compile(r'["\t\n]')

# A row may span at most this many lines, so that an unclosed quote cannot pull the whole file into memory.
_MAX_LINES_IN_ROW = 1000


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
    """Whether the quotes are a spreadsheet's, and not part of the text.

    All quotes must be well formed, and there must be a reason for them: a cell holds a quote, a tab or a line
    break; or all text is quoted; or exactly the cells with commas are, as Excel does it.
    """
    if not any('"' in "".join(lines) for lines in line_blocks(file)):
        return False
    quoted_line = 0
    all_text = just_commas = True
    for number, row in _joined_lines(file):
        if '"' in row and (not _ROW.fullmatch(row) or _is_several_rows(row, usual_tabs)):
            if quoted_line:
                warn(
                    f"{file.name}: line {quoted_line} is quoted as spreadsheets do but line {number} is not, "
                    "so all quotes are kept as text; if that is wrong, correct the quotes on that line"
                )
            return False
        if quoted_line:
            continue
        for cell in _raw_cells(row):
            in_quotes = cell.startswith('"')
            if in_quotes and any(character in cell[1:-1] for character in '"\t\n'):
                quoted_line = number
            all_text = all_text and (in_quotes or not any(map(str.isalpha, cell)))
            just_commas = just_commas and in_quotes == ("," in cell)
    return bool(quoted_line) or all_text or just_commas


def _joined_lines(file: InputFile) -> Iterator[tuple[int, str]]:
    """Yields each row with its line number. Lines are joined for as long as a quote is open."""
    numbered = enumerate(lines_of(file), 1)
    for number, row in numbered:
        if row.count('"') % 2:
            for _, line in islice(numbered, _MAX_LINES_IN_ROW):
                row += "\n" + line
                if line.count('"') % 2:
                    break
        yield number, row


def _is_several_rows(row: str, usual_tabs: int) -> bool:
    """Whether what looks like a multi-line cell is really a quotation that spans several pairs."""
    return "\n" in row and all(line.count("\t") >= usual_tabs for line in row.split("\n") if line)


def _raw_cells(row: str) -> list[str]:
    return _CELLS.findall(row + "\t") if '"' in row else row.split("\t")


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell
