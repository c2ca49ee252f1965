"""Reads CoNLL files: a token a line, and a blank line after each sentence."""

import re
from collections import Counter
from dataclasses import dataclass, field

from ssmt.errors import InputError, warn
from ssmt.formats.lines import excerpt, lines_of
from ssmt.projection import conll_u, schemes
from ssmt.runtime.arguments import whole_number
from ssmt.runtime.files import InputFile

DOCSTART = "-DOCSTART-"
_HEADINGS = {"token", "tokens", "word", "words", "form"}, {"tag", "tags", "label", "labels", "ner", "pos"}
_QUOTED = re.compile(r'".*"')
# In CoNLL-U, an id such as 1-2 is a contraction whose parts follow, and 1.1 is a word not in the text.
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")


@dataclass
class Sentence:
    """`before` has the comments and -DOCSTART- marks above it. `rows` has each token's line and cells."""

    before: list[str] = field(default_factory=list)
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


class ConllTable:
    """Columns count from 1. By default the token is first, or after its number.

    `end` holds any comments after the last sentence. Unless it `needs_labels`, a file may have only tokens.
    """

    def __init__(
        self, file: InputFile, token_column: int | None = None, *, needs_labels: bool = True
    ) -> None:
        self.file = file
        lines = list(lines_of(file))
        uncommented = [line.strip() for line in lines if line.strip() and not line.startswith("#")]
        self.has_tabs = 2 * sum("\t" in line for line in uncommented) > len(uncommented)
        token_lines = [line for line in uncommented if not line.startswith(DOCSTART)]
        self._is_bare = not needs_labels and not self.has_tabs and _are_bare_tokens(token_lines)
        rows = list(map(self._cells, token_lines))
        widths = Counter(map(len, rows))
        self.width = max(sorted(widths), key=widths.__getitem__, default=1 if self._is_bare else 2)
        self._last_cells = {cells[-1] for cells in rows}
        *self.sentences, self.end = self._parse(lines)

        is_numbered = self.width > 1 + needs_labels and all(map(_is_numbered, self.sentences))
        if is_numbered:
            for sentence in self.sentences:
                sentence.rows = [row for row in sentence.rows if not _NOT_A_WORD.fullmatch(row[1][0])]
        self.is_conll_u = is_numbered and self.width == len(conll_u.COLUMNS)
        self.token_column = token_column or (2 if is_numbered else 1)
        self.tokens = self.column(self.token_column)
        if not token_column and (are_span_tags(self.tokens) or self._are_plain_tags(self.tokens)):
            raise InputError(
                f"{file.name}: the column of tokens holds labels; give --token-column and --label-column"
            )

    def tags(self, column: int, scheme: str | None) -> tuple[list[list[str]], str]:
        """A column's tags, which are checked against `scheme` or else the one that they seem to have."""
        rows = self.column(column)
        if {tag for row in rows for tag in row} == {"_"}:
            raise InputError(f"{self.file.name}: column {column} has no labels; choose a --label-column")
        scheme = scheme or schemes.find_scheme(rows)
        for sentence, tags in zip(self.sentences, rows, strict=True):
            if invalid := schemes.invalid_tag(tags, scheme):
                raise self.file.error(sentence.rows[invalid[0]][0], invalid[1])
        return rows, scheme

    def _cells(self, line: str) -> list[str]:
        if self._is_bare:
            return [line.strip(" \t")]
        if self.has_tabs:
            cells = [cell.strip(" ") for cell in line.rstrip("\t ").split("\t")]
            # Quotes are removed only if every cell has them, as when a spreadsheet saved the file.
            is_quoted = all(map(_QUOTED.fullmatch, cells))
            return [cell[1:-1].replace('""', '"') for cell in cells] if is_quoted else cells
        return re.split("[ \t]+", line.strip(" \t"))

    def _parse(self, lines: list[str]) -> list[Sentence]:
        """Splits the lines into sentences, and adds one without tokens that holds any final comments."""
        sentences = [Sentence()]
        for number, line in enumerate(lines, 1):
            cells, is_mark = self._cells(line), line.startswith(DOCSTART)
            if is_mark or not "".join(cells).strip():
                sentences += [Sentence()] if sentences[-1].rows else []
                sentences[-1].before += [DOCSTART] if is_mark else []
            elif not sentences[-1].rows and self._is_comment(line, cells):
                sentences[-1].before.append(line)
            elif number == 1 and _is_header(cells):
                warn(f"{self.file.name}: skipped line 1 as a header")
            elif len(cells) != self.width or (len(cells) < 2 and not self._is_bare):
                raise self.file.error(
                    number,
                    f"{excerpt(line)} does not have {max(self.width, 2)} columns; write a token and its "
                    "labels on each line, with tabs or spaces between them, and # before a title",
                )
            else:
                sentences[-1].rows.append((number, cells))
        return [*sentences, Sentence()] if sentences[-1].rows else sentences

    def _is_comment(self, line: str, cells: list[str]) -> bool:
        """Tells a comment from a sentence whose first token is a hashtag or "#"."""
        if not line.startswith("#"):
            return False
        if self._is_bare:
            return " " in cells[0]
        last = cells[-1]
        is_label = last in self._last_cells or last.isupper() or bool(schemes.SPAN_TAG.fullmatch(last))
        return len(cells) != self.width or not (self.has_tabs or (is_label and "=" not in cells))

    def column(self, number: int) -> list[list[str]]:
        index = whole_number(f"{self.file.name}: the column", number, 1, self.width) - 1
        for sentence in self.sentences:
            for line, cells in sentence.rows:
                if not cells[index].strip():
                    raise self.file.error(line, f"column {number} is blank; write _ for a missing value")
        return [[cells[index] for _, cells in sentence.rows] for sentence in self.sentences]

    def _are_plain_tags(self, rows: list[list[str]]) -> bool:
        """Whether a column looks like tags such as NOUN: in capitals, and less varied than the last one."""
        cells, last = {cell for row in rows for cell in row}, "".join(self._last_cells)
        return "".join(cells).isupper() and last != last.upper() and len(cells) < len(self._last_cells)


def _is_header(cells: list[str]) -> bool:
    return all(any(cell.lower() in names for cell in cells) for names in _HEADINGS)


def are_span_tags(rows: list[list[str]]) -> bool:
    cells = {cell for row in rows for cell in row} - {schemes.OUTSIDE}
    return any(len(cell) > 1 for cell in cells) and all(map(schemes.SPAN_TAG.fullmatch, cells))


def _is_numbered(sentence: Sentence) -> bool:
    numbers = [cells[0] for _, cells in sentence.rows if not _NOT_A_WORD.fullmatch(cells[0])]
    return any(numbers == list(map(str, range(first, first + len(numbers)))) for first in (0, 1))


def _are_bare_tokens(lines: list[str]) -> bool:
    """Whether any spaces in lines without tabs are inside tokens, and not between columns."""
    rows = [line.split() for line in lines]
    tagged = sum(len(row) > 1 and schemes.is_span_or_outside(row[-1]) for row in rows)
    return 2 * tagged <= len(rows) and min(map(len, rows), default=1) == 1
