"""Dictionary files, in which each line has a term, its translation and an optional weight."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat

from ssmt.errors import InputError
from ssmt.formats.lines import excerpt, lines_of
from ssmt.formats.pairs import Languages
from ssmt.formats.readers import document_format, read_as
from ssmt.formats.tables.columns import SAMPLE_ROWS, Row, find_header
from ssmt.formats.tables.csv import csv_rows, looks_like_csv
from ssmt.formats.tables.json_lines import JsonLinesFile
from ssmt.formats.tables.tsv import TsvRows
from ssmt.formats.weights import HEADINGS, parse_weight
from ssmt.runtime.files import InputFile

_Entry = tuple[str, str, float]

_REMEDY = "write source, target and an optional weight with tabs between them"
_NAME_COLUMNS = ", or name the columns in a first row: source, target, weight"
_NUMBER = re.compile(r"[0-9.]+")
_UNSUPPORTED_SEPARATORS = {
    "semicolons": re.compile(";"),
    "commas": re.compile(r"\D,|,\D"),
    "single bars": re.compile(r"\|"),
    "colons": re.compile(":"),
    "equals signs": re.compile("="),
    "dashes or arrows": re.compile(r"\s[-–—]\s|->|→"),
}


def read_terms(file: InputFile, languages: Languages) -> list[_Entry]:
    kind = document_format(file)
    if kind is None or kind == "CSV":
        found = _row_entries(file, csv_rows(file) if kind else _rows(file, languages), languages)
    else:
        found = _document_entries(file, kind, languages)
    # A glossary may list terms that are still to be translated.
    entries = [entry for entry in found if entry[0] and entry[1]]
    if not entries:
        raise InputError(f"{file.name}: the dictionary has no entries; {_REMEDY}")
    numeric_on_one_side = sum(
        bool(_NUMBER.fullmatch(source)) != bool(_NUMBER.fullmatch(target)) for source, target, _ in entries
    )
    if 2 * numeric_on_one_side > len(entries):
        raise InputError(f"{file.name}: one side holds numbers, not translations; {_REMEDY}{_NAME_COLUMNS}")
    return entries


def _document_entries(file: InputFile, kind: str, languages: Languages) -> Iterator[_Entry]:
    reader = read_as(kind, file, languages, remedy=f"save it as CSV or TMX, or {_REMEDY}")
    pairs = (pair for block in reader.blocks() for pair in zip(block.sources, block.targets, strict=True))
    weights = reader.column(HEADINGS) if isinstance(reader, JsonLinesFile) else repeat("")
    for number, ((source, target), weight) in enumerate(zip(pairs, weights, strict=False), 1):
        yield source.strip(), target.strip(), parse_weight(file, number, weight) if weight else 1.0


def _row_entries(file: InputFile, written: Iterable[Row], languages: Languages) -> Iterator[_Entry]:
    rows = [(number, [cell.strip() for cell in cells]) for number, cells in written]
    header = find_header(file, rows[:SAMPLE_ROWS], languages)
    source, target, width = 0, 1, 3
    weight: int | None = 2
    if header is not None:
        skipped, source, target, width, _ = header
        names = [name.lower() for name in rows[skipped - 1][1]]
        weight = next((column for column, name in enumerate(names) if name in HEADINGS), None)
        if weight is None and width == 2:
            weight, width = 2, 3
        del rows[:skipped]
    for number, cells in rows:
        if not any(cells):
            continue
        if len(cells) <= max(source, target):
            raise file.error(
                number,
                f"{excerpt(cells[0])} has no translation; {_REMEDY}, "
                "or delete the line if it is a title or note",
            )
        if any(cells[width:]):
            raise file.error(number, f"the entry has {len(cells)} fields; {_REMEDY}{_NAME_COLUMNS}")
        given = cells[weight] if weight is not None and weight < len(cells) else ""
        advice = f"; {_REMEDY}{_NAME_COLUMNS}"
        yield cells[source], cells[target], parse_weight(file, number, given, advice) if given else 1.0


def _rows(file: InputFile, languages: Languages) -> Iterable[Row]:
    lines = list(lines_of(file))
    tabs, bars = (sum(separator in line.strip() for line in lines) for separator in ("\t", "|||"))
    if not tabs and not bars and looks_like_csv(file, languages):
        return csv_rows(file)
    if tabs > bars:
        return TsvRows(file, is_for_spreadsheets=True)
    split: Callable[[str], list[str]] = (lambda line: line.split("|||")) if bars else str.split
    if not bars:
        _refuse_unsupported_separators(file, lines)
    return list(enumerate(map(split, lines), 1))


def _refuse_unsupported_separators(file: InputFile, lines: list[str]) -> None:
    """Refuses lines such as `chat, cat`, since splitting at spaces would leave the comma in the term."""
    # Lines without letters are ignored, since they may be entries for punctuation marks.
    with_letters = [(number, line) for number, line in enumerate(lines, 1) if any(map(str.isalpha, line))]
    for name, separator in _UNSUPPORTED_SEPARATORS.items():
        found = [number for number, line in with_letters[:SAMPLE_ROWS] if separator.search(line)]
        if 2 * len(found) > len(with_letters[:SAMPLE_ROWS]):
            raise file.error(found[0], f"the fields seem to be separated by {name}; {_REMEDY}")
