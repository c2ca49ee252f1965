"""An XML document with the place of each element in its text, so that an edit can leave the rest as it is."""

import re
from typing import NamedTuple

from lxml import etree

from ssmt.errors import InputError
from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml.parsing import Element
from ssmt.runtime.files import InputFile

_QUOTED = r""""[^"]*"|'[^']*'"""
# lxml gives no offsets. It has checked the XML already, so this only has to skip comments, CDATA and so on.
_MARKUP = re.compile(
    rf"""<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<!(?:{_QUOTED}|[^"'<>])*|(<(?:{_QUOTED}|[^"'>])*>)""",
    re.DOTALL,
)


class Place(NamedTuple):
    """Where an element starts, where its content starts and ends, and where it ends."""

    start: int
    content_start: int
    content_end: int
    end: int


class XmlText:
    def __init__(self, file: InputFile, root: str) -> None:
        self.root = xml.parse(file, root)
        data = b"".join(file.chunks())
        self.encoding = xml.encoding_of(file)
        try:
            self.text = data.decode(self.encoding)
            self.places = dict(zip(self.root.iter(etree.Element), _places(self.text), strict=True))
        except (LookupError, ValueError):
            raise InputError(
                f"{file.name}: it has a rare encoding, or entities that hold elements; "
                "save it as UTF-8, with the elements written out"
            ) from None

    def start_tag(self, element: Element) -> str:
        return self.text[self.places[element].start : self.places[element].content_start]

    def end_tag(self, element: Element) -> str:
        return self.text[self.places[element].content_end : self.places[element].end]

    def whole(self, element: Element) -> str:
        return self.text[self.places[element].start : self.places[element].end]


def escaped(text: str) -> str:
    """Escapes text for XML. Characters that XML cannot hold become spaces."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")
    return xml.FORBIDDEN_CHARACTERS.sub(" ", text)


def with_attributes(tag: str, attributes: dict[str, str]) -> str:
    """A start tag with these attributes set, and its others as they were written."""
    for name, value in attributes.items():
        written = '{}="{}"'.format(name, escaped(value).replace('"', "&quot;"))
        present = re.finditer(rf"([^\s=]+)\s*=\s*(?:{_QUOTED})", tag)
        if old := next((found for found in present if found[1] == name), None):
            tag = tag[: old.start()] + written + tag[old.end() :]
        else:
            end = len(tag.rstrip("/> \t\r\n"))
            tag = f"{tag[:end]} {written}{tag[end:]}"
    return tag


def _places(text: str) -> list[Place]:
    """Finds the place of every element, in the order of the start tags."""
    places: list[Place] = []
    unclosed: list[int] = []
    for found in _MARKUP.finditer(text):
        if not (tag := found[1]):
            continue
        if tag.startswith("</"):
            index = unclosed.pop()
            places[index] = places[index]._replace(content_end=found.start(), end=found.end())
        else:
            if not tag.endswith("/>"):
                unclosed.append(len(places))
            places.append(Place(found.start(), found.end(), found.end(), found.end()))
    return places
