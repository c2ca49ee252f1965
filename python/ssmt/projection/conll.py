"""CoNLL files: a token a line, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ssmt.data.corpus import Corpus
from ssmt.errors import InputError, warn
from ssmt.formats.lines import excerpt, lines_of
from ssmt.projection import conll_u, schemes
from ssmt.projection.projector import ProjectedTags, Projector
from ssmt.runtime.arguments import whole_number
from ssmt.runtime.files import InputFile

_DOCSTART = "-DOCSTART-"
_HEADINGS = {"token", "tokens", "word", "words", "form"}, {"tag", "tags", "label", "labels", "ner", "pos"}
_QUOTED = re.compile(r'".*"')
# In CoNLL-U, an id such as 1-2 is a contraction whose parts follow, and 1.1 is a word not in the text.
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")


@dataclass
class _Sentence:
    """`before` has the comments and -DOCSTART- marks above it. `rows` has each token's line and cells."""

    before: list[str] = field(default_factory=list)
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


class ConllFile:
    """Columns count from 1. By default the token is first, or after its number, and the label is last."""

    def __init__(
        self,
        file: InputFile,
        token_column: int | None = None,
        label_columns: Sequence[int] = (),
        scheme: str | None = None,
        *,
        confidence: bool = False,
    ) -> None:
        self._file = file
        self._confidence = confidence
        lines = list(lines_of(file))
        uncommented = [line.strip() for line in lines if line.strip() and not line.startswith("#")]
        self._has_tabs = 2 * sum("\t" in line for line in uncommented) > len(uncommented)
        rows = [self._cells(line) for line in uncommented if not line.startswith(_DOCSTART)]
        widths = Counter(map(len, rows))
        self._width = max(sorted(widths), key=widths.__getitem__, default=2)
        self._last_cells = {cells[-1] for cells in rows}
        *self._sentences, self._end = self._parse(lines)

        is_numbered = self._width > 2 and all(map(_is_numbered, self._sentences))
        if is_numbered:
            for sentence in self._sentences:
                sentence.rows = [row for row in sentence.rows if not _NOT_A_WORD.fullmatch(row[1][0])]
        self._is_conll_u = is_numbered and self._width == len(conll_u.COLUMNS)
        default_label = conll_u.UPOS if self._is_conll_u else self._width
        self._label_columns = label_columns or [default_label]
        for column in conll_u.UNPROJECTABLE:
            if self._is_conll_u and column in label_columns:
                raise InputError(
                    f"{file.name}: column {column} is {conll_u.COLUMNS[column - 1]}, which holds only for "
                    "the source's own words; choose another --label-column"
                )
        token_at = token_column or (2 if is_numbered else 1)
        tokens = self._column(token_at)
        if not token_column and (_are_span_tags(tokens) or self._are_plain_tags(tokens)):
            raise InputError(
                f"{file.name}: the column of tokens holds labels; give --token-column and --label-column"
            )
        if not label_columns and default_label == self._width:
            self._check_last_column(others=range(token_at + 1, self._width))
        # A token may hold a space, which would shift the links of those after it.
        self.texts = [" ".join("_".join(token.split()) for token in row) for row in tokens]
        self._labels = [self._checked_tags(column, scheme) for column in self._label_columns]

    def sentence_lines(self, translations: list[str]) -> list[str]:
        """Returns the translations without any lines that only stand for -DOCSTART- marks."""
        is_sentence = []
        for sentence in (*self._sentences, self._end):
            is_sentence += [False for line in sentence.before if line == _DOCSTART]
            is_sentence += [True] if sentence.rows else []
        if len(translations) != len(is_sentence):
            return translations
        lines = list(zip(translations, is_sentence, strict=True))
        if all(is_kept or not line.strip() or "DOCSTART" in line.upper() for line, is_kept in lines):
            return [line for line, is_kept in lines if is_kept]
        return translations

    def projected(self, pairs: Corpus, projector: Projector) -> Iterator[str]:
        columns = [projector.tags(pairs, tags, scheme=scheme) for tags, scheme in self._labels]
        for sentence, (_, translation), *results in zip(self._sentences, pairs, *columns, strict=True):
            if self._is_conll_u:
                comments = ["# newdoc" if line == _DOCSTART else line for line in sentence.before]
                labels = dict(zip(self._label_columns, results, strict=True))
                yield from conll_u.sentence_lines(comments, translation, labels, confidence=self._confidence)
                continue
            yield from self._lines_before(sentence, translation)
            for index, token in enumerate(results[0].tokens):
                yield self._row(token, [self._label_cells(result, index) for result in results])
            if not results[0].tokens:
                # A sentence with no lines would vanish, and shift the rest.
                yield self._blank_row("_")
            yield ""
        # CoNLL-U has no comments after its last sentence.
        if not self._is_conll_u:
            yield from self._lines_before(self._end, "")

    def _cells(self, line: str) -> list[str]:
        if self._has_tabs:
            cells = [cell.strip(" ") for cell in line.rstrip("\t ").split("\t")]
            # Quotes are removed only if every cell has them, as when a spreadsheet saved the file.
            is_quoted = all(map(_QUOTED.fullmatch, cells))
            return [cell[1:-1].replace('""', '"') for cell in cells] if is_quoted else cells
        return re.split("[ \t]+", line.strip(" \t"))

    def _parse(self, lines: list[str]) -> list[_Sentence]:
        """Splits the lines into sentences, and adds one without tokens that holds any final comments."""
        sentences = [_Sentence()]
        for number, line in enumerate(lines, 1):
            cells, is_mark = self._cells(line), line.startswith(_DOCSTART)
            if is_mark or not "".join(cells).strip():
                sentences += [_Sentence()] if sentences[-1].rows else []
                sentences[-1].before += [_DOCSTART] if is_mark else []
            elif not sentences[-1].rows and self._is_comment(line, cells):
                sentences[-1].before.append(line)
            elif number == 1 and _is_header(cells):
                warn(f"{self._file.name}: skipped line 1 as a header")
            elif len(cells) != self._width or len(cells) < 2:
                raise self._file.error(
                    number,
                    f"{excerpt(line)} does not have {max(self._width, 2)} columns; write a token and its "
                    "labels on each line, with tabs or spaces between them, and # before a title",
                )
            else:
                sentences[-1].rows.append((number, cells))
        return [*sentences, _Sentence()] if sentences[-1].rows else sentences

    def _is_comment(self, line: str, cells: list[str]) -> bool:
        """Tells a comment from a sentence whose first token is a hashtag or "#"."""
        if not line.startswith("#"):
            return False
        last = cells[-1]
        is_label = last in self._last_cells or last.isupper() or bool(schemes.SPAN_TAG.fullmatch(last))
        return len(cells) != self._width or not (self._has_tabs or (is_label and "=" not in cells))

    def _column(self, number: int) -> list[list[str]]:
        index = whole_number(f"{self._file.name}: the column", number, 1, self._width) - 1
        for sentence in self._sentences:
            for line, cells in sentence.rows:
                if not cells[index].strip():
                    raise self._file.error(line, f"column {number} is blank; write _ for a missing value")
        return [[cells[index] for _, cells in sentence.rows] for sentence in self._sentences]

    def _are_plain_tags(self, rows: list[list[str]]) -> bool:
        """Whether a column looks like tags such as NOUN: in capitals, and less varied than the last one."""
        cells, last = {cell for row in rows for cell in row}, "".join(self._last_cells)
        return "".join(cells).isupper() and last != last.upper() and len(cells) < len(self._last_cells)

    def _check_last_column(self, others: range) -> None:
        """Warns or refuses if the last of several columns may hold notes or scores instead of labels."""
        last = self._column(self._width)
        if schemes.find_scheme(last) != schemes.PLAIN or all({*row} == {schemes.OUTSIDE} for row in last):
            return
        rows = [cells for sentence in self._sentences for _, cells in sentence.rows]
        for number in others:
            if _are_span_tags([[cells[number - 1] for cells in rows]]):
                raise InputError(
                    f"{self._file.name}: column {number} has tags such as B-PER, but the last column, "
                    f"{self._width}, has none; choose a --label-column"
                )
        if others:
            warn(
                f"{self._file.name}: of {self._width} columns, the last is taken as the labels; "
                "to choose another, give --label-column"
            )

    def _checked_tags(self, column: int, scheme: str | None) -> tuple[list[list[str]], str]:
        rows = self._column(column)
        if {tag for row in rows for tag in row} == {"_"}:
            raise InputError(f"{self._file.name}: column {column} has no labels; choose a --label-column")
        scheme = scheme or schemes.find_scheme(rows)
        for sentence, tags in zip(self._sentences, rows, strict=True):
            if invalid := schemes.invalid_tag(tags, scheme):
                raise self._file.error(sentence.rows[invalid[0]][0], invalid[1])
        return rows, scheme

    def _lines_before(self, sentence: _Sentence, translation: str) -> Iterator[str]:
        for line in sentence.before:
            if line == _DOCSTART:
                yield from (self._blank_row(_DOCSTART), "")
            else:
                yield f"# text = {translation}" if conll_u.TEXT_COMMENT.match(line) else line

    def _label_cells(self, result: ProjectedTags, index: int) -> tuple[str, str]:
        confidence = result.confidences[index]
        return result.tags[index], "_" if confidence is None else f"{confidence:.3f}"

    def _blank_row(self, token: str) -> str:
        return self._row(token, [(schemes.OUTSIDE, "_")] * len(self._labels))

    def _row(self, token: str, labels: list[tuple[str, str]]) -> str:
        cells = [cell for label in labels for cell in (label if self._confidence else label[:1])]
        return ("\t" if self._has_tabs else " ").join(["_".join(token.split()), *cells])


def _is_header(cells: list[str]) -> bool:
    return all(any(cell.lower() in names for cell in cells) for names in _HEADINGS)


def _are_span_tags(rows: list[list[str]]) -> bool:
    cells = {cell for row in rows for cell in row} - {schemes.OUTSIDE}
    return any(len(cell) > 1 for cell in cells) and all(map(schemes.SPAN_TAG.fullmatch, cells))


def _is_numbered(sentence: _Sentence) -> bool:
    numbers = [cells[0] for _, cells in sentence.rows if not _NOT_A_WORD.fullmatch(cells[0])]
    return any(numbers == list(map(str, range(first, first + len(numbers)))) for first in (0, 1))
