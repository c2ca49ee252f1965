"""Which rows and columns of a table hold the sentence pairs."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from ssmt.errors import InputError, warn
from ssmt.formats.languages import closest, is_code, is_known_language, is_name, normal_tag, written_tag
from ssmt.formats.lines import excerpt
from ssmt.formats.pairs import Languages
from ssmt.runtime.files import InputFile

# A row is the number of its first line, and its cells.
Row: TypeAlias = tuple[int, list[str]]

# A file's format and layout are decided from this many rows, so that a large file opens quickly.
SAMPLE_ROWS = 200
LANGUAGE_OPTIONS = "--source-lang and --target-lang"

_ROLES = {
    **dict.fromkeys(["source", "src", "original", "msgid", "input"], "source"),
    **dict.fromkeys(["target", "tgt", "trg", "translation", "translated", "msgstr", "output"], "target"),
}
_IGNORED_WORDS = {"text", "sentence", "segment", "string", "term", "phrase", "tokens"}
# These headings mean row numbers or timestamps far more often than Indonesian, Norwegian and so on.
_ROW_NUMBER_HEADINGS = {"id", "no", "nr", "sn", "ts"}
# This could be the name or the code of a language that CLDR lacks.
_POSSIBLE_NAME = re.compile(r"[^\W\d][^\s\d.,:;!?]*( [^\s\d.,:;!?]+){0,2}")
# These headings choose the source and target only if no others do.
_FALLBACK_HEADINGS = re.compile("input|output", re.IGNORECASE)
# The header is looked for up to this row, which leaves room for a title and notes above it.
_LAST_HEADER_ROW = 10
# Fewer rows than this may all have numbers on one side by chance.
_MIN_NUMBERED_ROWS = 5
# A longer cell is a sentence.
_MAX_HEADING_WORDS = 10
# Looking up a language is slow, so only this many cells decide whether a column holds languages.
_LANGUAGE_CELLS = 20
# This splits headings such as sourceText, source-text and source.text into two words.
_JOINT_BEFORE_TEXT = re.compile(r"(?<=[a-z])(?:(?=Text)|[-.](?=[Tt]ext))")

# This matches a number, date, key or URL: digits without letters, or one word with a digit, _, . or ://.
_NOT_TEXT = re.compile(r"[\W\d]*\d[\W\d]*|(?=.*(?:\d|\w[_.]\w|://))[!-~]+")


class Layout(NamedTuple):
    skipped_rows: int
    source: int
    target: int
    width: int
    languages: Languages = Languages(None, None)


class ColumnChoice(NamedTuple):
    """The source and target columns. `is_guess` means that only their order says which is the source."""

    source: int
    target: int
    is_guess: bool
    languages: Languages


class _Heading(NamedTuple):
    column: int
    role: str
    language: str


def find_layout(file: InputFile, rows: list[Row], languages: Languages) -> Layout:
    """Finds the layout from the first rows of a table: from its header, or else from their content."""
    rows = [(line, [cell.strip() for cell in cells]) for line, cells in rows]
    return find_header(file, rows, languages) or _layout_from_content(file, rows)


def find_header(file: InputFile, rows: list[Row], languages: Languages) -> Layout | None:
    """The layout given by a header among `rows`, whose cells must be stripped, or None if there is none."""
    index = header_index([cells for _, cells in rows], languages)
    if index is None:
        return None
    line, names = rows[index]
    source, target, is_guess, declared = choose_columns(partial(file.error, line), names, languages)
    for column in (source, target):
        cells = [cells[column] for _, cells in rows[index + 1 :] if column < len(cells) and cells[column]]
        if names[column].lower() in _ROW_NUMBER_HEADINGS and cells and not _is_text(cells):
            raise file.error(
                line, f"the column {excerpt(names[column])} holds no text; give a source and a target column"
            )
    # Two language codes could also be the first entry of a glossary, so the guess is never silent.
    if index or is_guess or not _headings(names, languages):
        above = ", and the lines above it" if index else ""
        warn(
            f"{file.name}: skipped line {line} as a header{above}; "
            f"the source is {excerpt(names[source])} and the target is {excerpt(names[target])}"
        )
    return Layout(index + 1, source, target, len(names), declared)


def header_index(rows: list[list[str]], languages: Languages) -> int | None:
    for index, row in enumerate(rows[:_LAST_HEADER_ROW]):
        if headings := _headings(row, languages):
            following = next(filter(any, rows[index + 1 :]), [])
            # Some corpora name their two languages on every row.
            return None if _headings(following, languages) == headings else index
        if _is_header_with_unknown_name(row, rows[index + 1 :], languages):
            return index
        # A title has one cell and a line of details may have two, but several full rows are data.
        if sum(sum(map(bool, above)) > 1 for above in rows[: index + 1]) > 1:
            break
    return None


def _is_header_with_unknown_name(row: list[str], below: list[list[str]], languages: Languages) -> bool:
    """Whether a row is one language beside a word that we do not know. That takes two signs of a header."""
    if not (headings := _headings_with_unknown_name(row, languages)):
        return False
    known, unknown = (row[heading.column] for heading in headings)
    is_asked = any(closest(language, [headings[0].language]) for language in _asked(languages))
    cells = [cells[headings[0].column] for cells in below if len(cells) == len(row)]
    is_above_sentences = 2 * sum(" " in cell for cell in cells) > len(cells)
    # In a corpus of other languages, "Ja" and "de" are words.
    if (all(languages) and not is_asked) or known in cells:
        return False
    return is_asked + is_name(known) + is_above_sentences + (is_above_sentences and is_code(unknown)) >= 2


def _headings_with_unknown_name(row: list[str], languages: Languages) -> list[_Heading]:
    """The heading of a row's only language, and then that of its only other cell, if it has just those."""
    named = [
        (column, cell) for column, cell in enumerate(row) if cell.lower() not in ("", *_ROW_NUMBER_HEADINGS)
    ]
    if len(named) != 2 or not all(_POSSIBLE_NAME.fullmatch(cell) for _, cell in named):
        return []
    named.sort(key=lambda item: not is_language(item[1], languages))
    (column, known), (other, unknown) = named
    if not is_language(known, languages) or is_language(unknown, languages):
        return []
    # "French, Française" is a translation.
    if closest(known, [unknown]):
        return []
    return [
        _Heading(column, "", normal_tag(known)),
        _Heading(other, "", normal_tag(unknown) if is_code(unknown) else ""),
    ]


def is_language(name: str, languages: Languages) -> bool:
    """Whether a heading is a language and nothing more."""
    return normal_tag(name) in _asked(languages) or (
        is_known_language(name) and name.lower() not in _ROW_NUMBER_HEADINGS
    )


def _asked(languages: Languages) -> set[str]:
    return {normal_tag(language) for language in languages if language}


def _headings(row: list[str], languages: Languages) -> list[_Heading]:
    """The headings of text columns, or none if the row is not a header."""
    asked = _asked(languages)
    found = [heading for column, cell in enumerate(row) if (heading := _heading(column, cell, asked))]
    likely = [
        h
        for h in found
        if h.language not in _ROW_NUMBER_HEADINGS - asked and not _FALLBACK_HEADINGS.search(row[h.column])
    ]
    found = likely if len(likely) >= 2 else found
    # "French, Français" is a translation, not a header.
    return found if len({(heading.role, heading.language) for heading in found}) >= 2 else []


def _heading(column: int, cell: str, asked: set[str]) -> _Heading | None:
    """Understands `Source`, `fr-CA`, `English text`, `target_de`, `Translation (French)` and the like."""
    words = re.findall(r"[^\s_()\[\]:#]+", _JOINT_BEFORE_TEXT.sub("_", cell).lower())
    role = next((_ROLES[word] for word in words if word in _ROLES), "")
    rest = "_".join(word for word in words if word not in _ROLES and word not in _IGNORED_WORDS)
    if not rest:
        return _Heading(column, role or "source", "") if role or words == ["text"] else None
    # "en la" and "de nada" are text, though en_LA and de_Nada would be languages.
    is_phrase = "_" in rest and " " in cell and len(words[0]) <= 3 and "(" not in cell
    if len(words) > _MAX_HEADING_WORDS:
        return None
    if normal_tag(rest) in asked or is_known_language(cell) or (is_known_language(rest) and not is_phrase):
        return _Heading(column, role, normal_tag(rest))
    return None


def choose_columns(
    error: Callable[[str], InputError],
    names: list[str],
    languages: Languages,
    options: str = LANGUAGE_OPTIONS,
) -> ColumnChoice:
    """Chooses the source and the target column from the names in a header."""
    headings = _headings(names, languages) or sorted(_headings_with_unknown_name(names, languages))
    listed = ", ".join(excerpt(names[heading.column]) for heading in headings)
    in_header = [heading.language for heading in headings if heading.language]
    chosen: dict[str, _Heading] = {}
    for role, language in languages._asdict().items():
        if language and in_header:
            matches = [heading for heading in headings if heading.language in closest(language, in_header)]
            if len(matches) == 1:
                chosen[role] = matches[0]
            elif matches or len(in_header) > 1:
                raise error(f"no single column is in {language!r}; choose from {listed}")
    for role in ("source", "target"):
        matches = [heading for heading in headings if heading.role == role and heading not in chosen.values()]
        # If two columns are named after languages, a column named just "Source" holds the text's origin.
        if len(matches) == 1 and (matches[0].language or len(in_header) < 2):
            chosen.setdefault(role, matches[0])
    missing = [role for role in ("source", "target") if role not in chosen]
    left = [h for h in headings if h not in chosen.values() and (h.language or len(in_header) < 2)]
    if len(left) == len(missing):
        chosen.update(zip(missing, left, strict=True))
    if len(set(chosen.values())) < 2:
        raise error(f"the columns are {listed}; choose two with {options}")
    source, target = chosen["source"], chosen["target"]
    declared = Languages(written_tag(source.language) or None, written_tag(target.language) or None)
    return ColumnChoice(source.column, target.column, is_guess=len(missing) == 2, languages=declared)


def choose_fields(
    error: Callable[[str], InputError],
    names: list[str],
    languages: Languages,
    options: str = LANGUAGE_OPTIONS,
    *,
    may_be_unnamed: bool = False,
) -> ColumnChoice:
    """Chooses among the fields of records. With `may_be_unnamed`, two of any names go in order."""
    if languages.source in names and languages.target in names and languages.source != languages.target:
        declared = (
            written_tag(normal_tag(name)) if name and is_known_language(name) else None for name in languages
        )
        return ColumnChoice(
            names.index(languages.source), names.index(languages.target), False, Languages(*declared)
        )
    if header_index([names], languages) is not None:
        return choose_columns(error, names, languages, options)
    if not may_be_unnamed or len(names) != 2 or _ROW_NUMBER_HEADINGS & {name.lower() for name in names}:
        raise error(
            f"the keys are {', '.join(map(excerpt, names[:8]))}; name two of them 'source' and "
            f"'target' or after their languages, or give their names as {options}"
        )
    is_swapped = _may_name(names[1], "source", languages.source) or _may_name(
        names[0], "target", languages.target
    )
    return ColumnChoice(int(is_swapped), int(not is_swapped), False, Languages(None, None))


def _may_name(name: str, role: str, language: str | None) -> bool:
    return _ROLES.get(name.lower()) == role or bool(
        language and (name == language or closest(language, [name]))
    )


def field_name(outer: str, inner: str, languages: Languages) -> str:
    """The name of a field of an inner object. One such as {"translation": {"fr": ...}} holds the sides."""
    is_side = outer in ("translation", "translations", "text") and (
        inner in ("source", "target") or is_language(inner, languages)
    )
    return inner if is_side else f"{outer}.{inner}"


def warn_of_guess(name: str, names: list[str], choice: ColumnChoice, options: str = LANGUAGE_OPTIONS) -> None:
    warn(
        f"{name}: the source is taken from {excerpt(names[choice.source])} and the target from "
        f"{excerpt(names[choice.target])}; to choose, give {options}"
    )


def _layout_from_content(file: InputFile, numbered: list[Row]) -> Layout:
    rows = [cells for _, cells in numbered]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = max(sorted(widths), key=widths.__getitem__, default=2)
    filled = [column for column in range(width) if any(column < len(row) and row[column] for row in rows)]
    text = text_columns([row[:width] for row in rows])
    source, target, *others = next(choice for choice in (text, filled, [0, 1]) if len(choice) >= 2)
    if others:
        warn(
            f"{file.name}: of {width} columns with no header, {source + 1} is taken as the source and "
            f"{target + 1} as the target; to choose others, add a header row with 'source' and 'target'"
        )
    elif len(text) == 1 and len(filled) > 1 and len(rows) >= _MIN_NUMBERED_ROWS:
        warn(
            f"{file.name}: only column {text[0] + 1} holds text, and its other side is numbers or keys; "
            "if the translations are in another file, give the two columns of text as two files"
        )
    # A spreadsheet pads a title with empty cells, so that it looks just like a sentence with no translation.
    if rows and len(rows[0]) > 1 and rows[0][0] and not any(rows[0][1:]):
        warn(
            f"{file.name}, line {numbered[0][0]}: {excerpt(rows[0][0])} is read as a pair with an empty "
            "side; if it is a title, delete it, or put a header row with 'source' and 'target' under it"
        )
    return Layout(0, source, target, width)


def text_columns(rows: list[list[str]]) -> list[int]:
    """The columns that hold text, and not numbers, keys or languages."""
    columns = [[cell for cell in cells if cell] for cells in zip_longest(*rows)]
    return [column for column, cells in enumerate(columns) if cells and _is_text(cells)]


def _is_text(cells: list[str]) -> bool:
    first = cells[:_LANGUAGE_CELLS]
    is_of_keys = 2 * sum(bool(_NOT_TEXT.fullmatch(cell)) for cell in cells) > len(cells)
    return not is_of_keys and 2 * sum(map(is_known_language, first)) <= len(first)
