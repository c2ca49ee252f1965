"""Writes confirmed pairs as a TMX 1.4 translation memory."""

import re
from collections.abc import Iterable

from lxml import etree

from ssmt import _core
from ssmt.catalogues.masks import MASK
from ssmt.formats.xml.parsing import LANG

# XML has no way to write these characters, not even as references.
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def tmx_file(pairs: Iterable[tuple[str, str]], languages: tuple[str, str]) -> bytes:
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
    for pair in pairs:
        unit = etree.SubElement(body, "tu")
        numbers: dict[str, int] = {}
        for language, text in zip(languages, pair, strict=True):
            variant = etree.SubElement(unit, "tuv", {LANG: language})
            segment, text = etree.SubElement(variant, "seg"), NOT_XML.sub("", text)
            # The masks of XLIFF's inline elements mean nothing to other tools, which know <ph> instead.
            segment.text, *pieces = MASK.split(text)
            for mask, piece in zip(MASK.findall(text), pieces, strict=True):
                etree.SubElement(
                    segment, "ph", x=str(numbers.setdefault(mask, len(numbers) + 1))
                ).tail = piece
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
