"""An XLIFF 1.2 or 2 file to fill in. Only targets, their states and a missing language are written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ssmt.catalogues.annotations import masked_source
from ssmt.catalogues.document import Edit, Message, Suggestion, edited
from ssmt.catalogues.inline import MaskedSource
from ssmt.errors import InputError
from ssmt.formats.languages import written_tag
from ssmt.formats.pairs import Languages
from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml import xliff
from ssmt.formats.xml.parsing import Element
from ssmt.formats.xml.positions import XmlText, with_attributes
from ssmt.formats.xml.tool_states import MEMOQ, tool_state, trados_entry
from ssmt.runtime.files import InputFile

_APPROVED_STATES = {"final", "signed-off", "reviewed"}


class _Untranslated(NamedTuple):
    """`original` is a source or a sentence's <mrk> in it. `place` is its counterpart in the target."""

    segment: Element
    original: Element
    source: MaskedSource
    place: Element | None


class _Filled(NamedTuple):
    item: _Untranslated
    content: str
    from_memory: bool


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
        by_segment: defaultdict[Element, list[_Filled]] = defaultdict(list)
        for item, suggestion in zip(self._untranslated, suggestions, strict=True):
            if suggestion is not None:
                content = item.source.markup(suggestion.text)
                by_segment[item.segment].append(_Filled(item, content, suggestion.from_memory))
        edits = [edit for segment, filled in by_segment.items() for edit in self._edits(segment, filled)]
        text = edited(self._xml.text, [*self._language_edits, *edits])
        return text.encode(self._xml.encoding, "xmlcharrefreplace")

    def _untranslated_in(self, segment: Element) -> Iterator[_Untranslated]:
        source, target = _source_of(segment), xml.child(segment, "target")
        if source is None or _is_approved(segment, target):
            return
        places: list[tuple[Element, Element | None]] = [(source, target)]
        sentences = xliff.marked_sentences(source)
        if target is not None and (marks := xliff.marked_sentences(target)):
            places = [(sentences[key], mark) for key, mark in marks.items() if key in sentences]
        elif sentences and (target is None or _is_empty(target)):
            places = [(sentence, None) for sentence in sentences.values()]
        for original, place in places:
            is_confirmed, is_locked = tool_state(segment, original)
            if is_confirmed or is_locked or _is_empty(original):
                continue
            # Some tools start a target as a copy of its source. Any other text is a person's work.
            is_new = (
                is_confirmed is False or xliff.is_untranslated(segment) or segment.get("state") == "initial"
            )
            is_copy = is_new and xliff.text_of(place) == xliff.text_of(original)
            is_missing = place is None or _is_empty(place) or is_copy
            if is_missing and (masked := masked_source(self._xml, segment, original)):
                yield _Untranslated(segment, original, masked, place)

    def _edits(self, segment: Element, filled: list[_Filled]) -> Iterator[Edit]:
        """Writes a segment's translations, and marks them for review."""
        source, target = _source_of(segment), xml.child(segment, "target")
        assert source is not None
        yield from self._tool_state_edits(segment, filled)
        state = _state(segment, from_memory=all(one.from_memory for one in filled))
        if xml.local_name(segment) == "segment":
            yield self._attribute_edit(segment, state)
            state = {}
        # Trados has a state for each sentence. The target's would demote the confirmed ones too.
        elif all(trados_entry(segment, one.item.original) is not None for one in filled) and any(
            tool_state(segment, sentence).is_confirmed for sentence in xliff.marked_sentences(source).values()
        ):
            state = {}
        if filled[0].item.place not in (None, target):
            assert target is not None
            yield self._attribute_edit(target, state)
            for (_, original, _, place), content, _ in filled:
                assert place is not None
                yield self._content_edit(place, _namespaces(original, place), content)
            return
        content = filled[0].content if filled[0].item.original is source else self._marked(source, filled)
        if target is None:
            yield self._new_target_edit(segment, _namespaces(source, segment) | state, content)
        else:
            yield self._content_edit(target, _namespaces(source, target) | state, content)

    def _tool_state_edits(self, segment: Element, filled: list[_Filled]) -> Iterator[Edit]:
        for one in filled:
            if (entry := trados_entry(segment, one.item.original)) is not None:
                yield self._attribute_edit(
                    entry, {"conf": "Draft", "origin": "tm" if one.from_memory else "mt"}
                )
        if segment.get(f"{{{MEMOQ}}}status"):
            prefix = next(prefix for prefix, name in segment.nsmap.items() if prefix and name == MEMOQ)
            status = "PreTranslated" if all(one.from_memory for one in filled) else "MachineTranslated"
            yield self._attribute_edit(segment, {f"{prefix}:status": status})

    def _marked(self, source: Element, filled: list[_Filled]) -> str:
        """The content of a <seg-source>, with each sentence translated or else left empty."""
        contents = {one.item.original: one.content for one in filled}
        _, first, last, _ = self._xml.places[source]
        edits = []
        for sentence in xliff.marked_sentences(source).values():
            _, start, end, _ = self._xml.places[sentence]
            edits.append((start - first, end - first, contents.get(sentence, "")))
        return edited(self._xml.text[first:last], edits)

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


def _namespaces(original: Element, place: Element) -> dict[str, str]:
    """The declarations that `place` needs, to hold the inline elements of `original`."""
    return {
        f"xmlns:{prefix}": name
        for prefix, name in original.nsmap.items()
        if prefix and place.nsmap.get(prefix) != name
    }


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
