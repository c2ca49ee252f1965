"""An XLIFF 1.2 or 2 file to fill in. Only targets, states, notes and a missing language are written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ssmt.catalogues.annotations import masked_source
from ssmt.catalogues.document import Edit, Message, Origin, Suggestion, edited
from ssmt.catalogues.inline import MaskedSource
from ssmt.catalogues.xliff_notes import Note, indentation, note_edits, written_name
from ssmt.catalogues.xliff_states import Attributes, standard_state, tool_states, with_state
from ssmt.errors import InputError
from ssmt.formats.languages import written_tag
from ssmt.formats.pairs import Languages
from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml import xliff
from ssmt.formats.xml.parsing import Element
from ssmt.formats.xml.positions import XmlText
from ssmt.formats.xml.tool_states import tool_state, trados_entry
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
    suggestion: Suggestion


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
        self._language_edits = []
        holders = dict.fromkeys(_language_holder(item.segment) for item in self._untranslated)
        for holder, attribute in holders:
            if holder is None or holder.get(attribute):
                continue
            if target_lang:
                edit = self._attribute_edit(holder, {attribute: written_tag(target_lang)})
                self._language_edits.append(edit)
            elif attribute == "trgLang":
                raise InputError(f"{self._file.name}: XLIFF 2 needs a trgLang; add it, or give --target-lang")
        return [Message(item.source.text, masks=item.source.masks) for item in self._untranslated]

    def filled(self, suggestions: Sequence[Suggestion | None]) -> bytes:
        by_segment: defaultdict[Element, list[_Filled]] = defaultdict(list)
        notes = []
        for item, suggestion in zip(self._untranslated, suggestions, strict=True):
            if suggestion is not None:
                content = item.source.markup(suggestion.text)
                by_segment[item.segment].append(_Filled(item, content, suggestion))
                notes.append(Note(item.segment, item.original, suggestion.note))
        edits = [edit for segment, filled in by_segment.items() for edit in self._edits(segment, filled)]
        edits += note_edits(self._xml, notes)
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
        """Writes a segment's translations, and their states."""
        source, target = _source_of(segment), xml.child(segment, "target")
        assert source is not None
        origins = {one.item.original: one.suggestion.origin for one in filled}
        is_finished = set(origins.values()) == {Origin.PERSON} and not _has_other_work(segment, filled)
        for element, attributes in tool_states(segment, origins, is_finished=is_finished):
            yield self._attribute_edit(element, attributes)
        state = standard_state(segment, origins.values(), is_finished=is_finished)
        if xml.local_name(segment) == "segment":
            yield self._attribute_edit(segment, state)
            state = {}
        # Trados has a state for each sentence. The target's would demote the confirmed ones too.
        elif not is_finished and _has_confirmed_in_trados(segment, source, filled):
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

    def _marked(self, source: Element, filled: list[_Filled]) -> str:
        """The content of a <seg-source>, with each sentence translated or else left empty."""
        contents = {one.item.original: one.content for one in filled}
        _, first, last, _ = self._xml.places[source]
        edits = []
        for sentence in xliff.marked_sentences(source).values():
            _, start, end, _ = self._xml.places[sentence]
            edits.append((start - first, end - first, contents.get(sentence, "")))
        return edited(self._xml.text[first:last], edits)

    def _attribute_edit(self, element: Element, attributes: Attributes) -> Edit:
        place = self._xml.places[element]
        return place.start, place.content_start, with_state(self._xml.start_tag(element), attributes)

    def _content_edit(self, element: Element, attributes: Attributes, content: str) -> Edit:
        start = re.sub(r"\s*/>$", ">", with_state(self._xml.start_tag(element), attributes))
        place = self._xml.places[element]
        return place.start, place.end, f"{start}{content}</{written_name(element, xml.local_name(element))}>"

    def _new_target_edit(self, segment: Element, attributes: Attributes, content: str) -> Edit:
        """The edit that adds a <target> after the source, with the same indentation."""
        source = _source_of(segment)
        assert source is not None
        if space := source.get(xml.SPACE):
            attributes = {"xml:space": space, **attributes}
        name, place = written_name(segment, "target"), self._xml.places[source]
        start_tag = with_state(f"<{name}>", attributes)
        return place.end, place.end, f"{indentation(self._xml, source)}{start_tag}{content}</{name}>"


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


def _has_other_work(segment: Element, filled: list[_Filled]) -> bool:
    """Whether another sentence of a 1.2 unit is still to be translated or reviewed."""
    source, target = _source_of(segment), xml.child(segment, "target")
    if source is None or filled[0].item.original is source:
        return False
    places = {} if target is None else xliff.marked_sentences(target)
    written = {one.item.original for one in filled}
    for key, sentence in xliff.marked_sentences(source).items():
        is_confirmed = tool_state(segment, sentence).is_confirmed
        if sentence in written or is_confirmed or _is_empty(sentence):
            continue
        is_missing = key not in places or _is_empty(places[key]) or xliff.is_untranslated(segment)
        if is_missing or is_confirmed is False or xliff.needs_review(segment):
            return True
    return False


def _has_confirmed_in_trados(segment: Element, source: Element, filled: list[_Filled]) -> bool:
    return all(trados_entry(segment, one.item.original) is not None for one in filled) and any(
        tool_state(segment, sentence).is_confirmed for sentence in xliff.marked_sentences(source).values()
    )


def _language_holder(segment: Element) -> tuple[Element | None, str]:
    """The element and the attribute that declare a segment's target language."""
    name, attribute = (
        ("xliff", "trgLang") if xml.local_name(segment) == "segment" else ("file", "target-language")
    )
    return next(segment.iterancestors("{*}" + name), None), attribute
