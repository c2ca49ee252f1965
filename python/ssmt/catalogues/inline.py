"""The content of an XLIFF source, with masks in place of its inline elements."""

import re

from ssmt.catalogues.masks import Masks
from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml.parsing import Element
from ssmt.formats.xml.positions import XmlText, escaped

_WRAPPERS = {"g", "mrk", "pc"}
# A span may be written as a start element and an end element, which one of `_REFERENCES` pairs up.
_STARTS = {"bpt", "bx", "sc", "sm"}
_ENDS = {"ept", "ex", "ec", "em"}
_REFERENCES = ("startRef", "rid", "id")
# These codes stand for a line break, or for a start or end tag as Angular exports it, not for a value.
_NOT_A_VALUE = re.compile(r"(xlf:)?[lp]b|(START|CLOSE)_\w+|LINE_BREAK")
_INDENTATION = re.compile(r"\n[ \t][ \t\n]*")


class MaskedSource:
    def __init__(self, document: XmlText, source: Element) -> None:
        self._document = document
        self._masks = Masks("".join(source.itertext()))
        self._open: dict[str, str] = {}
        self.text = self._content(source)
        if xml.inherited(source, xml.SPACE) != "preserve":
            self.text = _INDENTATION.sub(" ", self.text).strip(" \n")
        self.masks = self._masks.found_in(self.text)

    def markup(self, translation: str) -> str:
        """Turns a translation into XML, with each inline element as the source has it."""
        return self._masks.restore(translation, escaped)

    def _content(self, parent: Element) -> str:
        parts = [parent.text or ""]
        for child in parent:
            # A comment is no part of the translation.
            parts += [self._mask(child) if child in self._document.places else "", child.tail or ""]
        return "".join(parts)

    def _mask(self, element: Element) -> str:
        masks, name = self._masks, xml.local_name(element)
        is_protected = element.get("translate") == "no" or element.get("mtype") == "protected"
        # Codes that XLIFF 2 forbids moving are masked as unpaired tags, which no word crosses.
        is_fixed = element.get("canReorder") in ("no", "firstNo")
        if name in _WRAPPERS and not is_protected and (end := self._document.end_tag(element)):
            start = masks.opening(self._document.start_tag(element))
            content = self._content(element)
            return start + content + (masks.opening(end) if is_fixed else masks.closing(start, end))
        whole = self._document.whole(element)
        reference = next(filter(None, map(element.get, _REFERENCES)), "")
        if name in _STARTS and not is_fixed:
            self._open[reference] = masks.opening(whole)
            return self._open[reference]
        if name in _ENDS and reference in self._open:
            return masks.closing(self._open.pop(reference), whole)
        described = (element.get(attribute, "") for attribute in ("ctype", "subType", "id", "equiv"))
        if is_fixed or name in _ENDS or name == "it" or any(map(_NOT_A_VALUE.fullmatch, described)):
            return masks.opening(whole)
        return masks.value(whole)
