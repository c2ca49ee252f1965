"""Languages as BCP 47 tags, from the codes and names in headers, paths and options."""

import re
from functools import lru_cache
from typing import NamedTuple

from ssmt.formats import cldr

_WORD = re.compile(r"[^-_@\s(),]+")
# A POSIX locale may name a charset or a currency, as fr_FR.UTF-8 and de_DE@euro do.
_POSIX_EXTRAS = re.compile(r"\.(?:utf-?8|iso-?8859-?[0-9]+)|@euro", re.IGNORECASE)
# Android writes the region of pt-BR as rBR.
_REGION = re.compile(r"r?([a-z]{2})|([0-9]{3})")
# The name of a language or a country has at most this many words, and a heading at most twice as many.
_NAME_WORDS = 5
# A rare language's name may be a common word, as Label and Male are. One of this many letters hardly is.
_DISTINCTIVE_LETTERS = 6

# Windows, gettext and FLORES have these spellings of scripts, which BCP 47 lacks or tells apart.
_OTHER_SUBTAGS = {
    "chs": "hans",
    "cht": "hant",
    "hang": "kore",
    "ijekavianlatin": "latn ijekavian",
    "iqtelif": "latn",
}
# gettext writes these scripts as a modifier, as in sr@latin.
_MODIFIERS = {"Latn": "latin", "Cyrl": "cyrillic", "Deva": "devanagari"}


class _Tag(NamedTuple):
    """A part that is not stated is empty. An unknown language is the first word of its name."""

    language: str
    script: str = ""
    region: str = ""
    variants: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "-".join(filter(None, [self.language, self.script, self.region, *self.variants]))

    def completed(self) -> "_Tag":
        """The tag with its likely script and region, so that zh-TW and zh-Hant both give zh-Hant-TW."""
        # Text that is tagged as Norwegian is in Bokmål.
        language = "nb" if self.language == "no" else self.language
        script = self.script or cldr.likely_script_and_region(language, self.region)[0]
        # CLDR takes plain Portuguese for Brazil's, but catalogues keep pt beside pt_BR for Portugal's.
        region = "PT" if language == "pt" else cldr.likely_script_and_region(language, script)[1]
        return _Tag(language, script, self.region or region, self.variants)


def normal_tag(language: str) -> str:
    """Normalises a language, so that `pt_BR`, `por-br` and `Portuguese (Brazil)` all give `pt-br`."""
    return written_tag(language).lower()


def written_tag(language: str) -> str:
    """Spells a language's tag with the customary capitals, as in `pt-BR` and `zh-Hant`."""
    return str(_parse(language))


def gettext_locale(language: str) -> str:
    """Spells a language as the header of a PO file does: `pt_BR`, `sr@latin` or `ca@valencia`."""
    tag = _parse(language)
    script = "" if tag.script == tag._replace(script="").completed().script else tag.script
    modifier = "".join([*tag.variants, _MODIFIERS.get(script, "")])
    # Plain zh would leave the reader to guess, so scripts that have no modifier stay as they were given.
    parts = [tag.language, "" if tag.script in _MODIFIERS else tag.script, tag.region]
    return "_".join(filter(None, parts)) + (modifier and f"@{modifier}")


def base_language(language: str) -> str:
    """The language without its region or script: `pt` for `pt_BR` and for `Portuguese`."""
    return _parse(language).language


def full_tag(language: str) -> str:
    """The tag with its likely script and region. `zh_CN` and `zh-Hans` have the same, as `no` and `nb` do."""
    return str(_parse(language).completed())


def contradicts(one: str | None, other: str | None) -> bool:
    """Whether both are named, and differ in language or in script. Regions and variants may differ."""
    if not one or not other or one == other:
        return False
    first, second = _parse(one).completed(), _parse(other).completed()
    return first.language != second.language or bool(script_difference(one, other))


def script_difference(one: str | None, other: str | None) -> str:
    """A remark for a message, if the two are one language in different scripts, or else ""."""
    first, second = _parse(one or "").completed(), _parse(other or "").completed()
    if first.language != second.language or len({first.script, second.script} - {""}) < 2:
        return ""
    return f" ({one!r} is in the script {first.script}, and {other!r} in {second.script})"


def closest(wanted: str, choices: list[str]) -> list[str]:
    """The choices that are the wanted language, or failing that, its nearest varieties in the same script."""
    tag, full = _parse(wanted), _parse(wanted).completed()

    def rank(choice: str) -> tuple[bool, ...]:
        other = _parse(choice)
        # With no region asked for, en-GB is as near as en-US. With one, the plain language is next best.
        is_in_region = bool(tag.region) and other.completed().region == full.region
        is_elsewhere = bool(other.region) and not is_in_region
        return other != tag, other.variants != tag.variants, not is_in_region, is_elsewhere

    related = [choice for choice in choices if choice and not contradicts(wanted, choice)]
    nearest = min(map(rank, related), default=None)
    return [choice for choice in related if rank(choice) == nearest]


def is_known_language(text: str) -> bool:
    """Whether text is surely a language. Most words of three letters are the code of some rare one."""
    words = _WORD.findall(text.casefold())
    if not 0 < len(words) <= 2 * _NAME_WORDS:
        return False
    tag = _parse(text)
    if not cldr.is_language_code(tag.language) or (tag.variants and not re.search(r"@\w+$|\(.+\)$", text)):
        return False
    is_common = len(tag.language) == 2 or cldr.has_locale(tag.language)
    if is_name(text):
        letters = len("".join(words))
        return letters >= _DISTINCTIVE_LETTERS or (is_common and (letters > 3 or not text.isascii()))
    # "en la" is text, though en-LA would be a language.
    return (is_common or bool(tag.script)) and not re.match(r"[^(]*\s[^(]*$", text)


def is_name(language: str) -> bool:
    """Whether a language is given by its name, and not by its code."""
    return _language_and_rest(language)[2]


def is_code(text: str) -> bool:
    """Whether text starts with the code of any language, however rare, in lower case."""
    return cldr.is_language_code(re.split("[-_@.]", text)[0])


@lru_cache(maxsize=1024)
def _parse(text: str) -> _Tag:
    code, rest, _ = _language_and_rest(text)
    language, *implied = _WORD.findall(code.lower()) or [""]
    language, *preferred = cldr.preferred_code(language).lower().split("_")
    words = " ".join(_OTHER_SUBTAGS.get(word, word) for word in [*preferred, *implied, *rest]).split()
    script = region = ""
    variants: list[str] = []
    while words:
        country, size = _longest_name("territory", words)
        word, *words = words
        if cldr.is_script_code(word.title()):
            script = word.title()
        elif size < 2 and (found := _REGION.fullmatch(word)):
            region = (found[1] or found[2]).upper()
        elif size < 2 and (named := cldr.code_of_name("script", word)):
            script = named
        elif country:
            region, words = country, words[size - 1 :]
        else:
            variants.append(word)
    return _Tag(language, script, region, tuple(variants))


def _language_and_rest(text: str) -> tuple[str, list[str], bool]:
    """The code of the language that the text starts with, the other words, and whether it was a name."""
    words = _WORD.findall(_POSIX_EXTRAS.sub("", text).casefold()) or [""]
    is_coded = cldr.is_language_code(words[0])
    if not is_coded or len(words) > 1:
        code, size = _longest_name("language", words)
        if code and (size > 1 or not is_coded):
            return code, words[size:], True
    return words[0], words[1:], False


def _longest_name(kind: cldr.Kind, words: list[str]) -> tuple[str | None, int]:
    """The code for the longest name that `words` start with, and its number of words."""
    for size in range(min(len(words), _NAME_WORDS), 0, -1):
        if code := cldr.code_of_name(kind, " ".join(words[:size])):
            return code, size
    return None, 0
