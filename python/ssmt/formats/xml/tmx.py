"""A corpus in a TMX translation memory."""

from collections.abc import Iterator

from ssmt.formats.pairs import Languages
from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml.inline import plain_text
from ssmt.formats.xml.units import Unit, UnitFile
from ssmt.runtime.files import InputFile


def read_tmx(file: InputFile, languages: Languages) -> UnitFile:
    return UnitFile(file, languages, _units)


def _units(file: InputFile) -> Iterator[Unit]:
    usual_source = ""
    for element in xml.stream(file, "tmx", ["header", "tu"]):
        source = element.get("srclang", usual_source).lower()
        if xml.local_name(element) == "header":
            usual_source = source
            continue
        variants = [_variant(file, variant) for variant in element.iterchildren("{*}tuv")]
        variants.sort(key=lambda variant: _distance(variant[0].lower(), source))
        languages = tuple(language for language, _ in variants)
        texts = tuple(text for _, text in variants)
        yield Unit(element.sourceline or 1, languages, texts, names_original=source not in ("", "*all*"))


def _variant(file: InputFile, variant: xml.Element) -> tuple[str, str]:
    """The language and the text."""
    # TMX 1.1 has a `lang` of its own.
    language = variant.get(xml.LANG) or variant.get("lang")
    if not language:
        raise file.error(variant.sourceline or 1, "a <tuv> has no language; give it an xml:lang")
    segment = xml.child(variant, "seg")
    return language, "" if segment is None else plain_text(segment, keep_spaces=True)


def _distance(language: str, source: str) -> int:
    """The header may say `en` of units that say `en-US`, or the reverse."""
    return 0 if language == source else 1 if language.partition("-")[0] == source.partition("-")[0] else 2
