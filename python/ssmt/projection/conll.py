"""Projects the labels of a CoNLL file."""

from collections.abc import Iterator, Sequence

from ssmt.errors import InputError, warn
from ssmt.formats.token_line import TokenLine
from ssmt.projection import conll_u, schemes
from ssmt.projection.conll_table import DOCSTART, ConllTable, Sentence, are_span_tags
from ssmt.projection.projector import ProjectedTags, Projector
from ssmt.runtime.files import InputFile


class ConllFile:
    """Columns count from 1. By default the label is last."""

    def __init__(
        self,
        file: InputFile,
        token_column: int | None = None,
        label_columns: Sequence[int] = (),
        scheme: str | None = None,
        *,
        confidence: bool = False,
    ) -> None:
        self._table = table = ConllTable(file, token_column)
        self._confidence = confidence
        self._separator = "\t" if table.has_tabs else " "
        default_label = conll_u.UPOS if table.is_conll_u else table.width
        self._label_columns = label_columns or [default_label]
        for column in conll_u.UNPROJECTABLE:
            if table.is_conll_u and column in label_columns:
                raise InputError(
                    f"{file.name}: column {column} is {conll_u.COLUMNS[column - 1]}, which holds only for "
                    "the source's own words; choose another --label-column"
                )
        if not label_columns and default_label == table.width:
            self._check_last_column(others=range(table.token_column + 1, table.width))
        # These are plain strings, so that an aligner of raw text may split the tokens further.
        self.texts = [str(TokenLine.of(tokens)) for tokens in table.tokens]
        self._labels = [table.tags(column, scheme) for column in self._label_columns]

    def sentence_lines(self, translations: list[str]) -> list[str]:
        """Returns the translations without any lines that only stand for -DOCSTART- marks."""
        is_sentence = []
        for sentence in (*self._table.sentences, self._table.end):
            is_sentence += [False for line in sentence.before if line == DOCSTART]
            is_sentence += [True] if sentence.rows else []
        if len(translations) != len(is_sentence):
            return translations
        lines = list(zip(translations, is_sentence, strict=True))
        if all(is_kept or not line.strip() or "DOCSTART" in line.upper() for line, is_kept in lines):
            return [line for line, is_kept in lines if is_kept]
        return translations

    def projected(
        self, translations: Sequence[str] | Sequence[list[str]], projector: Projector
    ) -> Iterator[str]:
        """A translation that is a list keeps those tokens."""
        targets = [one if isinstance(one, str) else TokenLine.of(one).split() for one in translations]
        pairs = list(zip(self.texts, targets, strict=True))
        columns = [projector.tags(pairs, tags, scheme=scheme) for tags, scheme in self._labels]
        if any(given != target for given, target in zip(translations, targets, strict=True)):
            self._separator = "\t"
        for sentence, translation, *results in zip(
            self._table.sentences, translations, *columns, strict=True
        ):
            if isinstance(translation, str):
                text, tokens = translation, ["_".join(token.split()) for token in results[0].tokens]
            else:
                text, tokens = " ".join(translation), translation
                results[0] = results[0]._replace(tokens=tokens)
            if self._table.is_conll_u:
                comments = ["# newdoc" if line == DOCSTART else line for line in sentence.before]
                labels = dict(zip(self._label_columns, results, strict=True))
                yield from conll_u.sentence_lines(comments, text, labels, confidence=self._confidence)
                continue
            yield from self._lines_before(sentence, text)
            for index, token in enumerate(tokens):
                yield self._row(token, [self._label_cells(result, index) for result in results])
            if not tokens:
                # A sentence with no lines would vanish, and shift the rest.
                yield self._blank_row("_")
            yield ""
        # CoNLL-U has no comments after its last sentence.
        if not self._table.is_conll_u:
            yield from self._lines_before(self._table.end, "")

    def _check_last_column(self, others: range) -> None:
        """Warns or refuses if the last of several columns may hold notes or scores instead of labels."""
        last = self._table.column(self._table.width)
        if schemes.find_scheme(last) != schemes.PLAIN or all({*row} == {schemes.OUTSIDE} for row in last):
            return
        rows = [cells for sentence in self._table.sentences for _, cells in sentence.rows]
        for number in others:
            if are_span_tags([[cells[number - 1] for cells in rows]]):
                raise InputError(
                    f"{self._table.file.name}: column {number} has tags such as B-PER, but the last column, "
                    f"{self._table.width}, has none; choose a --label-column"
                )
        if others:
            warn(
                f"{self._table.file.name}: of {self._table.width} columns, the last is taken as the labels; "
                "to choose another, give --label-column"
            )

    def _lines_before(self, sentence: Sentence, translation: str) -> Iterator[str]:
        for line in sentence.before:
            if line == DOCSTART:
                yield from (self._blank_row(DOCSTART), "")
            else:
                yield f"# text = {translation}" if conll_u.TEXT_COMMENT.match(line) else line

    def _label_cells(self, result: ProjectedTags, index: int) -> tuple[str, str]:
        confidence = result.confidences[index]
        return result.tags[index], "_" if confidence is None else f"{confidence:.3f}"

    def _blank_row(self, token: str) -> str:
        return self._row(token, [(schemes.OUTSIDE, "_")] * len(self._labels))

    def _row(self, token: str, labels: list[tuple[str, str]]) -> str:
        cells = [cell for label in labels for cell in (label if self._confidence else label[:1])]
        return self._separator.join([token, *cells])
