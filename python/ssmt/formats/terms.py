"""A dictionary: on each line a term, its translation and perhaps a weight."""

import re
from collections.abc import Callable

from ssmt.errors import InputError
from ssmt.formats import quoting
from ssmt.formats.columns import find_header
from ssmt.formats.files import InputFile
from ssmt.formats.lines import excerpt, lines_of
from ssmt.formats.pairs import Languages
from ssmt.formats.weights import HEADINGS, parse_weight

_Rows = list[tuple[int, list[str]]]

_SAMPLE_ROWS = 200
_FORM = "write source, target and an optional weight with tabs between them"
_NAME_COLUMNS = ", or name the columns in a first row: source, target, weight"
_NUMBER = re.compile(r"[0-9.]+")
_FOREIGN_SEPARATORS = {
    "semicolons": re.compile(";"),
    "commas": re.compile(r"\D,|,\D"),
    "single bars": re.compile(r"\|"),
    "colons": re.compile(":"),
    "equals signs": re.compile("="),
    "dashes or arrows": re.compile(r"\s[-–—]\s|->|→"),
}


def read_terms(file: InputFile, languages: Languages) -> list[tuple[str, str, float]]:
    rows = [(number, [cell.strip() for cell in cells]) for number, cells in _rows(file)]
    header = find_header(file, [cells for _, cells in rows[:_SAMPLE_ROWS]], languages)
    source, target, width = 0, 1, 3
    weight: int | None = 2
    if header is not None:
        skipped, source, target, width = header
        names = [name.lower() for name in rows[skipped - 1][1]]
        weight = next((column for column, name in enumerate(names) if name in HEADINGS), None)
        if weight is None and width == 2:
            weight, width = 2, 3
        del rows[:skipped]
    entries = []
    for number, cells in rows:
        if not any(cells):
            continue
        if len(cells) <= max(source, target):
            raise file.error(
                number,
                f"{excerpt(cells[0])} has no translation; {_FORM}, "
                "or delete the line if it is a title or note",
            )
        if any(cells[width:]):
            raise file.error(number, f"the entry has {len(cells)} fields; {_FORM}{_NAME_COLUMNS}")
        given = cells[weight] if weight is not None and weight < len(cells) else ""
        advice = f"; {_FORM}{_NAME_COLUMNS}"
        value = parse_weight(file, number, given, advice) if given else 1.0
        # A glossary may list terms that are still to be translated.
        if cells[source] and cells[target]:
            entries.append((cells[source], cells[target], value))
    if not entries:
        raise InputError(f"{file.name}: the dictionary has no entries; {_FORM}")
    if 2 * sum(bool(_NUMBER.fullmatch(e[0])) != bool(_NUMBER.fullmatch(e[1])) for e in entries) > len(
        entries
    ):
        raise InputError(f"{file.name}: one side holds numbers, not translations; {_FORM}{_NAME_COLUMNS}")
    return entries


def _rows(file: InputFile) -> _Rows:
    lines = list(lines_of(file))
    tabs, bars = (sum(separator in line.strip() for line in lines) for separator in ("\t", "|||"))
    if tabs > bars:
        return list(quoting.rows(file, quoted=quoting.is_quoted(file, usual_tabs=1)))
    split: Callable[[str], list[str]] = (lambda line: line.split("|||")) if bars else str.split
    if not bars:
        _refuse_foreign_separators(file, lines)
    return list(enumerate(map(split, lines), 1))


def _refuse_foreign_separators(file: InputFile, lines: list[str]) -> None:
    """Splitting at spaces would take `chat, cat` for an entry, with the comma in its source."""
    # An entry for a punctuation mark is no sign of a separator.
    worded = [(number, line) for number, line in enumerate(lines, 1) if any(map(str.isalpha, line))]
    for name, separator in _FOREIGN_SEPARATORS.items():
        found = [number for number, line in worded[:_SAMPLE_ROWS] if separator.search(line)]
        if 2 * len(found) > len(worded[:_SAMPLE_ROWS]):
            raise file.error(found[0], f"the fields seem to be separated by {name}; {_FORM}")
