"""JSON Lines: an object a line, with a text and spans of its characters."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from ssmt.alignment.linking import Span
from ssmt.errors import InputError, warn
from ssmt.formats.lines import excerpt, lines_of
from ssmt.projection.boundaries import ProjectedSpan
from ssmt.projection.projector import Projector
from ssmt.projection.spans import LabelledSpan
from ssmt.runtime.files import InputFile

_SPAN_FIELDS = ("spans", "entities", "labels", "label")
_LABEL_FIELDS = ("label", "labels", "type", "tag", "entity_group", "entity")
# These fields describe the source's tokens, so they are left out of the translated record.
_TOKEN_FIELDS = ("tokens", "token_start", "token_end")


class SpansFile:
    def __init__(self, file: InputFile, text_field: str, spans_field: str | None, *, disjoint: bool) -> None:
        self._file = file
        self._text_field = text_field
        self._disjoint = disjoint
        lines = [(number, line) for number, line in enumerate(lines_of(file), 1) if line.strip()]
        self._records = [self._parse(number, line) for number, line in lines]
        self.texts: list[str] = [record[text_field] for record in self._records]
        self._field = self._find_field(spans_field)
        self._spans = [
            self._checked_spans(number, record)
            for (number, _), record in zip(lines, self._records, strict=True)
        ]
        self.line_numbers = [number for number, _ in lines]
        self._warn_of_shifted_spans()

    def labelled_spans(self) -> list[list[tuple[int, int, str]]]:
        return [
            [(*ends, _label(span)) for ends, span in zip(offsets, record.get(self._field) or [], strict=True)]
            for offsets, record in zip(self._spans, self._records, strict=True)
        ]

    def projected(
        self, translations: Sequence[str] | Sequence[list[str]], projector: Projector
    ) -> Iterator[str]:
        """A translation that is a list of tokens is written with a space between them."""
        targets = (one if isinstance(one, str) else " ".join(one) for one in translations)
        pairs = list(zip(self.texts, targets, strict=True))
        results = projector.spans(pairs, self._spans, disjoint=self._disjoint)
        for record, (source, target), places in zip(self._records, pairs, results, strict=True):
            spans = list(zip(record.get(self._field) or [], places, strict=True))
            new = _without_tokens(record) | {
                self._text_field: target,
                self._field: [_moved(span, place, target) for span, place in spans if place],
                "confidences": [round(place.confidence, 3) for place in places if place],
                "source_text": source,
                "dropped_spans": [span for span, place in spans if not place],
            }
            yield json.dumps(new, ensure_ascii=False)

    def _parse(self, number: int, line: str) -> dict[str, Any]:
        try:
            record = json.loads(line)
            # An escape can give an unpaired surrogate, which could not be written as UTF-8.
            json.dumps(record, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise self._file.error(number, f"{excerpt(line)} is not a valid JSON object; write one a line")
        if not isinstance(record.get(self._text_field), str):
            raise self._file.error(
                number, f"there is no text in {self._text_field!r}; name its field with --text-field"
            )
        return record

    def _find_field(self, asked: str | None) -> str:
        names = [asked] if asked else _SPAN_FIELDS
        lists = [(name, record.get(name)) for name in names for record in self._records]
        found = sorted((item for item in lists if isinstance(item[1], list)), key=lambda item: not item[1])
        if self._records and not found:
            raise InputError(
                f"{self._file.name}: no line has a list in {' or '.join(map(repr, names))}; "
                "name the field of the spans with --spans-field"
            )
        return found[0][0] if found else names[0]

    def _checked_spans(self, number: int, record: dict[str, Any]) -> list[Span]:
        text, spans = record[self._text_field], record.get(self._field) or []
        offsets = []
        for span in spans if isinstance(spans, list) else [spans]:
            start, end = _offsets(span)
            if not isinstance(spans, list) or type(start) is not int or type(end) is not int:
                raise self._file.error(
                    number,
                    f"{excerpt(json.dumps(span))} is not a span in a list; "
                    'write each as {"start": 0, "end": 5, ...} or [0, 5, ...]',
                )
            quoted = span.get("text") if isinstance(span, dict) else None
            if not 0 <= start < end <= len(text) or quoted not in (None, text[start:end]):
                raise self._file.error(
                    number,
                    f"the span from {start} to {end} does not fit the text; "
                    "count Unicode code points from 0, and end after the span's last one",
                )
            offsets.append((start, end))
        return offsets

    def _warn_of_shifted_spans(self) -> None:
        """Warns of spans that cut a word. That is no error, since a span may be meant to cover a part."""
        found = [
            (number, text[start:end])
            for number, text, spans in zip(self.line_numbers, self.texts, self._spans, strict=True)
            for start, end in spans
            if text[start:end] != text[start:end].strip() or _cuts_word(text, start) or _cuts_word(text, end)
        ]
        if found:
            number, covered = found[0]
            warn(
                f"{self._file.name}, line {number}: the span {excerpt(covered)} starts or ends inside a word "
                f"or on a space ({len(found):,} in all); if the text was changed after it was labelled, or "
                "the offsets do not count Unicode code points, correct them"
            )


def _cuts_word(text: str, offset: int) -> bool:
    """Whether `offset` is between cased letters or accents. Other scripts may not use spaces at all."""
    around = text[offset - 1 : offset + 1] if offset else ""
    return len(around) == 2 and all(c.islower() or c.isupper() or unicodedata.combining(c) for c in around)


def _offset_keys(span: dict[str, Any]) -> tuple[str, str]:
    return ("start", "end") if "start" in span else ("start_offset", "end_offset")


def _offsets(span: object) -> tuple[object, object]:
    if isinstance(span, dict):
        start, end = _offset_keys(span)
        return span.get(start), span.get(end)
    return (span[0], span[1]) if isinstance(span, list) and len(span) > 1 else (None, None)


def _label(span: dict[str, Any] | list[Any]) -> str:
    found = span[2:] if isinstance(span, list) else [span[name] for name in _LABEL_FIELDS if name in span]
    label = found[0] if found else ""
    return "+".join(sorted(map(str, label))) if isinstance(label, list) else str(label)


def _moved(span: dict[str, Any] | list[Any], place: ProjectedSpan | LabelledSpan, text: str) -> object:
    if isinstance(span, list):
        return [place.start, place.end, *span[2:]]
    start, end = _offset_keys(span)
    quoted = {"text": text[place.start : place.end]} if "text" in span else {}
    return _without_tokens(span) | {start: place.start, end: place.end} | quoted


def _without_tokens(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in _TOKEN_FIELDS}
