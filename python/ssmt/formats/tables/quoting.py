"""Rows of tab-separated cells, and whether their quotes are a spreadsheet's or the text's own."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ssmt.errors import warn
from ssmt.formats.lines import line_blocks, lines_of
from ssmt.runtime.files import InputFile, plain_extension

# The csv module is not used, because it hides which cells were quoted and ends a row at a lone CR.
_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_CELL = rf'{_QUOTED}|[^"\t][^\t]*|'
_CELLS = re.compile(rf"({_CELL})\t")
_ROW = re.compile(rf"(?:{_CELL})(?:\t(?:{_CELL}))*")
# This matches a row whose last cell has opened a quote and not closed it.
_OPEN_ROW = re.compile(rf'(?:(?:{_CELL})\t)*"[^"]*(?:""[^"]*)*')
_SPECIAL = re.compile(r'["\t\n]')
_BREAKS_ROW = re.compile(r"[\t\n]")

# A row may span at most this many lines, so that an unclosed quote cannot pull the whole file into memory.
_MAX_LINES_IN_ROW = 1000


def rows(file: InputFile, *, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells."""
    if not quoted:
        return ((number, line.split("\t")) for number, line in enumerate(lines_of(file), 1))
    return (
        (number, [_unquote(cell) for cell in _raw_cells(row)])
        for number, row in _joined_lines(lines_of(file))
    )


def sentence_blocks(file: InputFile) -> Iterator[list[str]]:
    """Like `line_blocks`, but takes off the quotes of one column that a spreadsheet has saved as *.csv."""
    if plain_extension(file.name) != ".csv" or not is_quoted(file, usual_tabs=1):
        return line_blocks(file)
    return (["\t".join(cells).replace("\n", " ")] for _, cells in rows(file, quoted=True))


def verbatim_rows(file: InputFile, *, quoted: bool) -> Iterator[str]:
    """Each row as it is written."""
    return (row for _, row in _joined_lines(lines_of(file))) if quoted else lines_of(file)


def format_row(cells: Iterable[str]) -> str:
    """Quotes cells as a spreadsheet does."""
    return "\t".join(_quote(cell) if _SPECIAL.search(cell) else cell for cell in cells)


def plain_rows(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Rows that `cut` can split, with quotes added only where `rows` would otherwise misread the file.

    `pairs` is iterated over more than once.
    """
    if any(map(_BREAKS_ROW.search, chain.from_iterable(pairs))) or _quoting(map("\t".join, pairs), 1).is_used:
        return map(_sparingly_quoted, pairs)
    return map("\t".join, pairs)


def is_quoted(file: InputFile, usual_tabs: int) -> bool:
    """Whether the quotes are a spreadsheet's, and not part of the text."""
    if not any('"' in "".join(lines) for lines in line_blocks(file)):
        return False
    is_used, quoted_line, plain_line = _quoting(lines_of(file), usual_tabs)
    if quoted_line and not is_used:
        warn(
            f"{file.name}: line {quoted_line} is quoted as spreadsheets do but line {plain_line} is not, "
            "so all quotes are kept as text; if that is wrong, correct the quotes on that line"
        )
    return is_used


class _Quoting(NamedTuple):
    """Whether cells are quoted, and the first line that speaks for that and against it, or 0."""

    is_used: bool
    quoted_line: int
    plain_line: int


def _quoting(lines: Iterable[str], usual_tabs: int) -> _Quoting:
    """All quotes must be well formed, and there must be a reason for them.

    That is a cell with a quote, a tab or a line break; or all text is quoted; or exactly the cells with
    commas are, as Excel does it. Unquoted cells may have quotes inside if another cell could not do without.
    """
    quoted_line = plain_line = 0
    is_needed = False
    all_text = just_commas = True
    for number, row in _joined_lines(lines):
        if '"' not in row and not all_text and not just_commas:
            continue
        if '"' in row and (not _ROW.fullmatch(row) or _is_several_rows(row, usual_tabs)):
            return _Quoting(False, quoted_line, plain_line or number)
        cells = _raw_cells(row)
        for cell in cells:
            in_quotes = cell.startswith('"')
            if in_quotes and _SPECIAL.search(cell[1:-1]):
                quoted_line = quoted_line or number
                is_needed = is_needed or (len(cells) > 1 and _needs_quotes(_unquote(cell)))
            elif not in_quotes and '"' in cell:
                plain_line = plain_line or number
            all_text = all_text and (in_quotes or not any(map(str.isalpha, cell)))
            just_commas = just_commas and in_quotes == ("," in cell)
    is_used = is_needed or (not plain_line and (bool(quoted_line) or all_text or just_commas))
    return _Quoting(is_used, quoted_line, plain_line)


def _needs_quotes(text: str) -> bool:
    return text.startswith('"') or bool(_BREAKS_ROW.search(text))


def _sparingly_quoted(pair: tuple[str, str]) -> str:
    # A row of several lines is quoted throughout, which tells it from a quotation that spans several pairs.
    is_long = any("\n" in cell for cell in pair)
    return "\t".join(_quote(cell) if is_long or _needs_quotes(cell) else cell for cell in pair)


def _joined_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yields each row with its line number. Lines are joined for as long as a quote is open."""
    numbered = enumerate(lines, 1)
    for number, row in numbered:
        if '"' in row and _OPEN_ROW.fullmatch(row):
            for _, line in islice(numbered, _MAX_LINES_IN_ROW):
                row += "\n" + line
                if not _OPEN_ROW.fullmatch('"' + line):
                    break
        yield number, row


def _is_several_rows(row: str, usual_tabs: int) -> bool:
    """Whether what looks like a multi-line cell is really a quotation that spans several pairs."""
    cells = _raw_cells(row)
    if "\n" not in row or (len(cells) > 1 and all(cell.startswith('"') for cell in cells)):
        return False
    return all(line.count("\t") >= usual_tabs for line in row.split("\n") if line)


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _raw_cells(row: str) -> list[str]:
    return _CELLS.findall(row + "\t") if '"' in row else row.split("\t")


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell
