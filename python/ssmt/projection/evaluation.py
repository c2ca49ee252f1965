"""Precision, recall and F1 of labelled spans, as conlleval and seqeval compute them."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import accumulate, chain
from typing import Any, NamedTuple, TypeAlias

from ssmt.errors import InputError
from ssmt.formats.lines import excerpt
from ssmt.formats.token_line import TokenLine
from ssmt.projection import schemes
from ssmt.projection.conll_table import ConllTable
from ssmt.projection.json_lines import SpansFile
from ssmt.projection.labelled import find_format
from ssmt.projection.pairs import Side
from ssmt.projection.spans import span_parts
from ssmt.projection.tag_numbers import IGNORED, TagNumbers, plain_rows
from ssmt.runtime.files import InputFile, StrPath

_Spans: TypeAlias = set[tuple[int, int, str]]


@dataclass(frozen=True)
class SpanScores:
    """In percent, from the counts of `correct`, `found` and `gold` spans. `labels` has each label's."""

    precision: float
    recall: float
    f1: float
    correct: int
    found: int
    gold: int
    labels: dict[str, "SpanScores"] = field(default_factory=dict)

    def as_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        for scores in fields["labels"].values():
            del scores["labels"]
        return fields

    def __str__(self) -> str:
        rows = [("all spans", self), *((label, scores) for label, scores in self.labels.items() if label)]
        width = max(len(name) for name, _ in rows)
        return "\n".join(
            f"{name:<{width}}  F1 {one.f1:6.2f}  precision {one.precision:6.2f}  recall {one.recall:6.2f}  "
            f"found {one.found:,}  gold {one.gold:,}"
            for name, one in rows
        )


class _Sentence(NamedTuple):
    line: int
    text: str
    spans: _Spans


def evaluate_spans(
    output: StrPath | Iterable[Any],
    gold: StrPath | Iterable[Any],
    *,
    names: Sequence[str] | Mapping[int, str] | None = None,
    token_column: int | None = None,
    label_column: int | None = None,
    text_field: str = "text",
    spans_field: str | None = None,
    encoding: str = "utf-8",
) -> SpanScores:
    """A span is correct if its label and both its ends are a gold span's.

    Both arguments are lists with each sentence's tags or (start, end, label) tuples; `names` are those of
    integer tags. Or both are CoNLL or JSON Lines files, which the other keywords describe.
    """
    if isinstance(output, str | os.PathLike) and isinstance(gold, str | os.PathLike):
        files = [InputFile(path, encoding, rereadable=True) for path in (output, gold)]
        ours, theirs = (
            _json_sentences(file, text_field, spans_field)
            if find_format(file) == "jsonl"
            else _conll_sentences(ConllTable(file, token_column), label_column)
            for file in files
        )
        _check_counts((files[0].name, len(ours)), (files[1].name, len(theirs)))
        return _scores([_comparable(files, *pair) for pair in zip(ours, theirs, strict=True)])
    if isinstance(output, str | os.PathLike) or isinstance(gold, str | os.PathLike):
        raise InputError("give the output and the gold both as files, or both as lists")
    return _scores(_spans_of_rows(output, gold, names))


def _scores(pairs: list[tuple[_Spans, _Spans]]) -> SpanScores:
    kinds = zip(*((ours & theirs, ours, theirs) for ours, theirs in pairs), strict=True)
    correct, found, gold = (Counter(span[2] for span in chain(*rows)) for rows in kinds)

    def of_counts(correct: int, found: int, gold: int, labels: dict[str, SpanScores]) -> SpanScores:
        precision, recall, f1 = (100 * correct / (total or 1) for total in (found, gold, (found + gold) / 2))
        return SpanScores(precision, recall, f1, correct, found, gold, labels)

    labels = {name: of_counts(correct[name], found[name], gold[name], {}) for name in sorted(found | gold)}
    return of_counts(correct.total(), found.total(), gold.total(), labels)


def _check_counts(output: tuple[str, int], gold: tuple[str, int]) -> None:
    if output[1] != gold[1] or not gold[1]:
        raise InputError(
            f"{output[0]} has {output[1]:,} sentences and {gold[0]} has {gold[1]:,}; "
            "give the same sentences in both, and at least one"
        )


def _decoded(tags: Sequence[str]) -> _Spans:
    return {(start, end, suffix[1:]) for start, end, suffix in schemes.decode(tags)}


def _spans_of_rows(
    output: Iterable[Any], gold: Iterable[Any], names: Sequence[str] | Mapping[int, str] | None
) -> list[tuple[_Spans, _Spans]]:
    ours, theirs = (
        plain_rows(name, (getattr(row, "tags", row) for row in rows))
        for name, rows in (("output", output), ("gold", gold))
    )
    _check_counts(("the output", len(ours)), ("the gold", len(theirs)))
    if any(item is None or isinstance(item, tuple | list) for item in chain(*ours, *theirs)):
        return list(zip(_given_spans("output", ours), _given_spans("gold", theirs), strict=True))
    for index, (row, right) in enumerate(zip(ours, theirs, strict=True)):
        if len(row) != len(right):
            raise InputError(f"output[{index}] has {len(row)} tags but gold[{index}] has {len(right)}")
        ours[index] = [tag for tag, other in zip(row, right, strict=True) if other != IGNORED]
        theirs[index] = [tag for tag in right if tag != IGNORED]
    # The gold alone shows what unnamed integers mean, since a tagger's output may break the scheme.
    numbers = TagNumbers.of(theirs, names, "bio") or TagNumbers.of(ours, names, "bio")
    if numbers:
        ours, theirs = numbers.named(ours), numbers.named(theirs)
    return [(_decoded(row), _decoded(right)) for row, right in zip(ours, theirs, strict=True)]


def _given_spans(name: str, rows: list[list[Any]]) -> Iterable[_Spans]:
    for index, row in enumerate(rows):
        parts = (span_parts(f"{name}[{index}]", span) for span in row if span is not None)
        yield {(start, end, str(labels[0]) if labels else "") for start, end, labels in parts}


def _json_sentences(file: InputFile, text_field: str, spans_field: str | None) -> list[_Sentence]:
    read = SpansFile(file, text_field, spans_field, disjoint=False)
    return list(map(_Sentence, read.line_numbers, read.texts, map(set, read.labelled_spans())))


def _conll_sentences(table: ConllTable, column: int | None) -> list[_Sentence]:
    """By default the labels are the last column of span tags, which confidences may follow."""
    rows = [cells for sentence in table.sentences for _, cells in sentence.rows]
    for number in () if column else range(table.width, table.token_column, -1):
        if 2 * sum(schemes.is_span_or_outside(cells[number - 1]) for cells in rows) >= len(rows):
            column = number
            break
    if column is None:
        raise InputError(f"{table.file.name}: no column has tags such as B-PER; give a file that marks spans")
    found = []
    for sentence, tokens, tags in zip(table.sentences, table.tokens, table.column(column), strict=True):
        for (line, _), tag in zip(sentence.rows, tags, strict=True):
            if not schemes.is_span_or_outside(tag):
                raise table.file.error(
                    line, f"{excerpt(tag)} is neither O nor a tag such as B-PER; correct it"
                )
        side = Side(TokenLine.of(tokens))
        spans = {(*side.characters(start, end), label) for start, end, label in _decoded(tags)}
        found.append(_Sentence(sentence.rows[0][0], side.text, spans))
    return found


def _comparable(files: list[InputFile], ours: _Sentence, theirs: _Sentence) -> tuple[_Spans, _Spans]:
    """Where the two differ in their tokens, offsets are counted without the spaces."""
    # `ssmt project` writes an empty translation as an underscore.
    if ours.text in (theirs.text, "", schemes.UNTAGGED):
        return ours.spans, theirs.spans
    (text, spans), (gold_text, gold_spans) = map(_without_spaces, (ours, theirs))
    if text != gold_text:
        raise files[0].error(
            ours.line,
            f"{excerpt(ours.text)} is not the sentence at line {theirs.line} of {files[1].name}, "
            f"{excerpt(theirs.text)}; give the same sentences in the same order",
        )
    return spans, gold_spans


def _without_spaces(sentence: _Sentence) -> tuple[str, _Spans]:
    parts = [
        "" if c.isspace() or c == "_" else unicodedata.normalize("NFD", c.casefold()) for c in sentence.text
    ]
    offsets = list(accumulate(map(len, parts), initial=0))
    return "".join(parts), {(offsets[start], offsets[end], label) for start, end, label in sentence.spans}
