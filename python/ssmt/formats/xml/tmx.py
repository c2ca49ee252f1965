"""A corpus in a TMX translation memory."""

from collections.abc import Iterator
from functools import lru_cache

from ssmt.formats.languages import contradicts, normal_tag
from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml.inline import plain_text
from ssmt.formats.xml.units import Unit
from ssmt.runtime.files import InputFile


def units(file: InputFile) -> Iterator[Unit]:
    default_source = ""
    for element in xml.stream(file, "tmx", ["header", "tu"]):
        source = element.get("srclang", default_source).lower()
        if xml.local_name(element) == "header":
            default_source = source
            continue
        variants = [_variant(file, variant) for variant in element.iterchildren("{*}tuv")]
        variants.sort(key=lambda variant: _distance(variant[0].lower(), source))
        languages = tuple(language for language, _ in variants)
        texts = tuple(text for _, text in variants)
        yield Unit(element.sourceline or 1, languages, texts, declares_source=source not in ("", "*all*"))


def _variant(file: InputFile, variant: xml.Element) -> tuple[str, str]:
    """Returns the language and the text of a <tuv> element."""
    # TMX 1.1 uses `lang` instead of `xml:lang`.
    language = variant.get(xml.LANG) or variant.get("lang")
    if not language:
        raise file.error(variant.sourceline or 1, "a <tuv> has no language; give it an xml:lang")
    segment = xml.child(variant, "seg")
    return language, "" if segment is None else plain_text(segment, keep_spaces=True)


@lru_cache
def _distance(language: str, source: str) -> int:
    """0 for the source's own tag, 1 for another variety (`en` and `en-US`), and 2 for another language."""
    if normal_tag(language) == normal_tag(source):
        return 0
    return 2 if not source or contradicts(language, source) else 1
