"""XLIFF 2's translate annotations, which switch translation off and on within a unit."""

from lxml import etree

from ssmt.catalogues.inline import MaskedSource
from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml import xliff
from ssmt.formats.xml.parsing import Element
from ssmt.formats.xml.positions import XmlText, escaped

# A piece of text is known by the tag before it: the "start" or the "end" of an element.
_TextPlace = tuple[str, Element]


def masked_source(document: XmlText, segment: Element, source: Element) -> MaskedSource | None:
    """The source with masks for all that is not to be translated, or None if it should get no target."""
    unit = segment.getparent()
    if xml.local_name(segment) != "segment" or unit is None or not _annotations(unit):
        return MaskedSource(document, source) if xliff.is_translatable(segment) else None
    masked = _AnnotatedSource(document, source, _protected_text(unit))
    return masked if masked.has_text or xliff.is_translatable(segment) else None


class _AnnotatedSource(MaskedSource):
    def __init__(self, document: XmlText, source: Element, protected: set[_TextPlace]) -> None:
        self._protected = protected
        self.has_text = False
        super().__init__(document, source)

    def _content(self, parent: Element) -> str:
        parts = [self._text(("start", parent), parent.text or "")]
        for child in parent:
            parts.append(self._mask(child) if child in self._document.places else "")
            parts.append(self._text(("end", child), child.tail or ""))
        return "".join(parts)

    def _mask(self, element: Element) -> str:
        if not any(inner.get("translate") == "yes" for inner in _annotations(element)):
            return super()._mask(element)
        start = self._masks.opening(self._document.start_tag(element))
        return start + self._content(element) + self._masks.closing(start, self._document.end_tag(element))

    def _text(self, place: _TextPlace, text: str) -> str:
        if not (words := text.strip()):
            return text
        if place in self._protected:
            return text.replace(words, self._masks.value(escaped(words)), 1)
        self.has_text = True
        return text


def _annotations(parent: Element) -> list[Element]:
    return [element for element in parent.iterdescendants("{*}mrk", "{*}sm") if element.get("translate")]


def _protected_text(unit: Element) -> set[_TextPlace]:
    """The text that is not to be translated. An <sm> holds until its <em>, even in a later segment."""
    protected = set()
    # The annotation that was opened last, and is still open, decides.
    is_translated: dict[Element | str | None, bool] = {unit: xliff.is_translatable(unit)}
    for part in unit.iterchildren("{*}segment", "{*}ignorable"):
        if (source := xml.child(part, "source")) is None:
            continue
        for event, element in etree.iterwalk(source, events=("start", "end", "comment", "pi")):
            name = xml.local_name(element)
            if event == "start" and name in ("mrk", "sm") and (value := element.get("translate")):
                is_translated[element if name == "mrk" else element.get("id")] = value == "yes"
            elif event == "end" and name in ("mrk", "em"):
                is_translated.pop(element if name == "mrk" else element.get("startRef"), None)
            if not next(reversed(is_translated.values())):
                protected.add(("start" if event == "start" else "end", element))
    return protected
