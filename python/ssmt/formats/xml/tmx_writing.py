"""Writes pairs as a TMX 1.4 translation memory."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from lxml import etree

from ssmt import _core
from ssmt.formats.xml.parsing import LANG

# XML has no way to write these characters, not even as references.
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Unit(NamedTuple):
    source: str
    target: str
    properties: Mapping[str, str] = {}


def tmx_file(
    units: Iterable[Unit], languages: tuple[str, str], masks: re.Pattern[str] | None = None
) -> bytes:
    """What `masks` matches stands for an inline element, and is written as <ph>, which other tools know."""
    root = etree.Element("tmx", version="1.4")
    header = {
        "creationtool": "ssmt",
        "creationtoolversion": _core.__version__,
        "segtype": "sentence",
        "o-tmf": "ssmt",
        "adminlang": "en",
        "srclang": languages[0],
        "datatype": "plaintext",
    }
    etree.SubElement(root, "header", header)
    body = etree.SubElement(root, "body")
    for *pair, properties in units:
        unit = etree.SubElement(body, "tu")
        for name, value in properties.items():
            etree.SubElement(unit, "prop", type=name).text = value
        numbers: dict[str, int] = {}
        for language, text in zip(languages, pair, strict=True):
            variant = etree.SubElement(unit, "tuv", {LANG: language})
            segment, text = etree.SubElement(variant, "seg"), NOT_XML.sub("", text)
            segment.text, *pieces = masks.split(text) if masks else [text]
            for mask, piece in zip(masks.findall(text) if masks else [], pieces, strict=True):
                etree.SubElement(
                    segment, "ph", x=str(numbers.setdefault(mask, len(numbers) + 1))
                ).tail = piece
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
