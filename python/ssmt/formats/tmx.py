"""A corpus in a TMX translation memory."""

from collections.abc import Iterator

from ssmt.formats import xml
from ssmt.formats.files import InputFile
from ssmt.formats.inline import plain_text
from ssmt.formats.pairs import Languages
from ssmt.formats.units import Unit, UnitFile


def read_tmx(file: InputFile, languages: Languages) -> UnitFile:
    return UnitFile(file, languages, _units)


def _units(file: InputFile) -> Iterator[Unit]:
    usual_source = ""
    for element in xml.stream(file, "tmx", ["header", "tu"]):
        source = element.get("srclang", usual_source).lower()
        if xml.local_name(element) == "header":
            usual_source = source
            continue
        languages: list[str] = []
        texts: list[str] = []
        for variant in element.iterchildren("{*}tuv"):
            # TMX 1.1 has a `lang` of its own.
            language = variant.get(xml.LANG) or variant.get("lang")
            if not language:
                raise file.error(variant.sourceline or 1, "a <tuv> has no language; give it an xml:lang")
            segment = xml.child(variant, "seg")
            # The header may say `en` of units that say `en-US`.
            is_original = language.lower() == source or language.lower().startswith(source + "-")
            position = 0 if is_original and language not in languages else len(languages)
            languages.insert(position, language)
            texts.insert(position, "" if segment is None else plain_text(segment, keep_spaces=True))
        yield Unit(element.sourceline or 1, tuple(languages), tuple(texts))
