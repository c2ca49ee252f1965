"""An XLIFF 1.2 or 2 file to fill in. Only targets, their states and a missing language are written."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ssmt.catalogues.document import Edit, Message, Suggestion, edited
from ssmt.catalogues.inline import MaskedSource
from ssmt.errors import InputError
from ssmt.formats.languages import written_tag
from ssmt.formats.pairs import Languages
from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml import xliff
from ssmt.formats.xml.parsing import Element
from ssmt.formats.xml.positions import XmlText, with_attributes
from ssmt.runtime.files import InputFile

_APPROVED_STATES = {"final", "signed-off", "reviewed"}


class _Untranslated(NamedTuple):
    """`place` is the <target> to fill, or a sentence's <mrk> in it, or None if a target must be added."""

    segment: Element
    source: MaskedSource
    place: Element | None


class XliffDocument:
    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._xml = XmlText(file, "xliff")
        units = self._xml.root.iter(*("{*}" + name for name in xliff.UNITS))
        self._segments = [segment for unit in units for segment in xliff.segments(unit)]
        self._untranslated: list[_Untranslated] = []
        self._language_edits: list[Edit] = []
        named = dict.fromkeys(map(xliff.languages_of, self._segments))
        self.languages = [Languages(source or None, target or None) for source, target in named]

    def missing(self, target_lang: str | None) -> list[Message]:
        self._untranslated = [item for segment in self._segments for item in self._untranslated_in(segment)]
        holders = dict.fromkeys(_language_holder(item.segment) for item in self._untranslated)
        for holder, attribute in holders:
            if holder is None or holder.get(attribute):
                continue
            if target_lang:
                edit = self._attribute_edit(holder, {attribute: written_tag(target_lang)})
                self._language_edits.append(edit)
            elif attribute == "trgLang":
                raise InputError(f"{self._file.name}: XLIFF 2 needs a trgLang; add it, or give --target-lang")
        return [Message(item.source.text) for item in self._untranslated]

    def filled(self, suggestions: Sequence[Suggestion | None]) -> bytes:
        edits = list(self._language_edits)
        marked: dict[Element, Edit] = {}
        for (segment, source, place), suggestion in zip(self._untranslated, suggestions, strict=True):
            if suggestion is None:
                continue
            holder = segment if xml.local_name(segment) == "segment" else xml.child(segment, "target")
            state = _state(segment, from_memory=suggestion.from_memory)
            if holder is not None and holder is not place:
                marked[holder], state = self._attribute_edit(holder, state), {}
            content = source.markup(suggestion.text)
            if place is None:
                edits.append(self._new_target_edit(segment, state, content))
            else:
                edits.append(self._content_edit(place, state, content))
        text = edited(self._xml.text, [*edits, *marked.values()])
        return text.encode(self._xml.encoding, "xmlcharrefreplace")

    def _untranslated_in(self, segment: Element) -> Iterator[_Untranslated]:
        source, target = _source_of(segment), xml.child(segment, "target")
        if source is None or not xliff.is_translatable(segment) or _is_approved(segment, target):
            return
        places: list[tuple[Element, Element | None]] = [(source, target)]
        if target is not None and (marks := xliff.marked_sentences(target)):
            sentences = xliff.marked_sentences(source)
            places = [(sentences[key], mark) for key, mark in marks.items() if key in sentences]
        for original, place in places:
            # Some tools start a target as a copy of its source. Any other text is a person's work.
            is_copy = xliff.is_untranslated(segment) and xliff.text_of(place) == xliff.text_of(original)
            if not _is_empty(original) and (place is None or _is_empty(place) or is_copy):
                yield _Untranslated(segment, MaskedSource(self._xml, original), place)

    def _attribute_edit(self, element: Element, attributes: dict[str, str]) -> Edit:
        place = self._xml.places[element]
        return place.start, place.content_start, with_attributes(self._xml.start_tag(element), attributes)

    def _content_edit(self, element: Element, attributes: dict[str, str], content: str) -> Edit:
        start = re.sub(r"\s*/>$", ">", with_attributes(self._xml.start_tag(element), attributes))
        place = self._xml.places[element]
        return place.start, place.end, f"{start}{content}</{_written_name(element, xml.local_name(element))}>"

    def _new_target_edit(self, segment: Element, attributes: dict[str, str], content: str) -> Edit:
        """The edit that adds a <target> after the source, with the same indentation."""
        source = _source_of(segment)
        assert source is not None
        if space := source.get(xml.SPACE):
            attributes = {"xml:space": space} | attributes
        name, place = _written_name(segment, "target"), self._xml.places[source]
        before = self._xml.text[self._xml.places[segment].content_start : place.start]
        indentation = re.split(r"(?=\r\n)|(?<!\r)(?=\n)", before[len(before.rstrip()) :])[-1]
        start_tag = with_attributes(f"<{name}>", attributes)
        return place.end, place.end, f"{indentation}{start_tag}{content}</{name}>"


def _source_of(segment: Element) -> Element | None:
    """The element to translate. A <seg-source> is preferred, since the target must have its marks."""
    segmented = xml.child(segment, "seg-source")
    return xml.child(segment, "source") if segmented is None else segmented


def _is_empty(side: Element) -> bool:
    return not xliff.text_of(side) and side.find("*") is None


def _is_approved(segment: Element, target: Element | None) -> bool:
    states = {segment.get("state"), None if target is None else target.get("state")}
    return target is not None and (segment.get("approved") == "yes" or bool(states & _APPROVED_STATES))


def _state(segment: Element, *, from_memory: bool) -> dict[str, str]:
    if xml.local_name(segment) == "segment":
        # In XLIFF 2, "translated" is the state before "reviewed".
        return {"state": "translated", "subState": "ssmt:needs-review"}
    origin = "leveraged-tm" if from_memory else "mt-suggestion"
    return {"state": "needs-review-translation", "state-qualifier": origin}


def _language_holder(segment: Element) -> tuple[Element | None, str]:
    """The element and the attribute that declare a segment's target language."""
    name, attribute = (
        ("xliff", "trgLang") if xml.local_name(segment) == "segment" else ("file", "target-language")
    )
    return next(segment.iterancestors("{*}" + name), None), attribute


def _written_name(element: Element, name: str) -> str:
    return f"{element.prefix}:{name}" if element.prefix else name
