"""What CLDR says of a language's numbers, magnitudes and units, in the form that the core takes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cache
from typing import Any, Literal

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import format_compact_decimal, get_currency_name, get_decimal_symbol, get_group_symbol
from babel.units import UnknownUnitError, format_unit

# A word has one form after each of these numbers, in the order that the core expects.
_SAMPLES = tuple(map(Decimal, ("1", "1.5", "2", "2.5", "5")))
_EXPONENTS = range(3, 15)
# CLDR's units, but for those whose names are more often ordinary words, such as "point", "cup" and "stone".
_UNITS = {
    "area": "square-kilometer hectare square-meter square-centimeter square-mile acre square-foot",
    "concentr": "percent permille mole",
    "digital": "terabyte gigabyte gigabit megabyte megabit kilobyte kilobit byte",
    "duration": "year year-person month week day hour minute second millisecond microsecond",
    "electric": "ampere milliampere ohm volt",
    "energy": "kilocalorie calorie kilojoule joule kilowatt-hour",
    "frequency": "gigahertz megahertz kilohertz hertz",
    "length": "kilometer meter centimeter millimeter micrometer nanometer mile nautical-mile yard foot inch",
    "mass": "tonne ton kilogram gram milligram microgram pound ounce",
    "power": "gigawatt megawatt kilowatt watt horsepower",
    "speed": "kilometer-per-hour meter-per-second mile-per-hour",
    "temperature": "celsius fahrenheit",
    "volume": "cubic-meter hectoliter liter deciliter centiliter milliliter gallon pint",
}
# Writers use either name for either unit.
_SYNONYMS = {"mass-ton": "mass-tonne", "duration-year-person": "duration-year"}
# Text in these languages often has the words of another region or script.
_VARIANTS = {"en": ("en_GB", "en_IN"), "pt": ("pt_PT",), "sr": ("sr_Latn",), "zh": ("zh_Hant", "zh_Hans")}
# A word that this many currencies share, such as "dollar", names any of them.
_SHARED_CURRENCY = 4
_LEAST_LIKENESS = 0.7
_NUMERAL = re.compile(r"\d+(?:[.,٫]\d+)?")
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u061c"))

_Lexicon = dict[str, dict[str, Any]]


@cache
def describe(language: str) -> dict[str, Any] | None:
    """`None` if CLDR has no data for the language."""
    locale = _locale(language)
    if locale is None:
        return None
    magnitudes: _Lexicon = {"before": {}, "after": dict(_han_magnitudes())}
    names: _Lexicon = {"before": {}, "after": {}}
    symbols: _Lexicon = {"before": {}, "after": {}}
    for variant in (locale, *map(Locale.parse, _VARIANTS.get(locale.language, ()))):
        _add_magnitudes(variant, magnitudes)
        _add_units(variant, names, symbols)
    # French also shortens "mois" to "m", but a reader takes that for metres.
    for symbol, senses in symbols["after"].items():
        if symbol.isascii() and len(senses) > 1:
            senses[:] = [sense for sense in senses if not sense.startswith("duration-")]
    _add_currencies(locale, names, symbols)
    return {
        "notation": _notation(locale),
        "magnitudes": magnitudes,
        "unit_names": names,
        "unit_symbols": symbols,
        "written_magnitudes": _magnitudes(locale, "long"),
        "written_names": _units(locale, "long"),
        "written_symbols": _units(locale, "short"),
    }


def _locale(language: str) -> Locale | None:
    parts = re.split("[-_]", language)
    while parts:
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse("_".join(parts))
        parts.pop()
    return None


def _notation(locale: Locale) -> dict[str, Any]:
    return {
        "decimal": get_decimal_symbol(locale)[0],
        "group": get_group_symbol(locale)[0],
        "groups_pairs": locale.decimal_formats[None].grouping[1] == 2,
    }


def _pattern(text: str) -> str:
    """A formatted number with `{0}` in the place of its digits."""
    return re.sub(r"\s", " ", _NUMERAL.sub("{0}", text.translate(_DIRECTION_MARKS), count=1))


def _patterns(texts: Iterable[str]) -> list[str]:
    """Some languages leave out the number 1 or 2. Those forms give way to the last, which has it."""
    patterns = list(map(_pattern, texts))
    return [pattern if "{0}" in pattern else patterns[-1] for pattern in patterns]


def _words(patterns: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The words of patterns that have them on one side of the number, with that side."""
    for pattern in patterns:
        before, _, after = map(str.strip, pattern.partition("{0}"))
        if bool(before) != bool(after):
            yield ("before", before) if before else ("after", after)


@cache
def _magnitudes(locale: Locale, length: Literal["long", "short"]) -> dict[int, list[str]]:
    def compact(number: Decimal) -> str:
        return format_compact_decimal(number, format_type=length, locale=locale, fraction_digits=1)

    # A power of ten has a word of its own if five times it is written with a 5 alone.
    own = [power for power in _EXPONENTS if _NUMERAL.findall(compact(Decimal(5 * 10**power))) == ["5"]]
    return {power: _patterns(compact(sample * 10**power) for sample in _SAMPLES) for power in own}


def _add_magnitudes(locale: Locale, lexicon: _Lexicon) -> None:
    for side, word, exponent in (
        (side, word, exponent)
        for found in (_magnitudes(locale, "long"), _magnitudes(locale, "short"))
        for exponent, patterns in found.items()
        for side, word in _words(patterns)
    ):
        # The shortest abbreviations are also the symbols of units.
        if len(word.rstrip(".")) > 2 or word.lower() == word.upper():
            for form in (word.lower(), word.lower().rstrip(".")):
                lexicon[side].setdefault(form, exponent)


@cache
def _han_magnitudes() -> dict[str, int]:
    """The Han characters that Unicode gives a power of ten as their value. They multiply, as in 千万."""
    powers = {float(10**exponent): exponent for exponent in (2, *_EXPONENTS)}
    values = {char: unicodedata.numeric(char, 0.0) for char in map(chr, range(0x4E00, 0xA000))}
    # Chinese and Japanese give the larger ones different values, so those are left to CLDR.
    return {char: powers[value] for char, value in values.items() if value in powers and char != "兆"}


@cache
def _units(locale: Locale, length: Literal["long", "short"]) -> dict[str, list[str]]:
    found = {}
    for unit in (f"{kind}-{name}" for kind, names in _UNITS.items() for name in names.split()):
        with suppress(UnknownUnitError):
            patterns = _patterns(format_unit(sample, unit, length, locale=locale) for sample in _SAMPLES)
            # Where a language has no word, Babel writes the unit's identifier.
            if unit not in patterns[-1] and "{0}" in patterns[-1]:
                found[unit] = patterns
    return found


def _add_sense(lexicon: _Lexicon, side: str, word: str, sense: str) -> None:
    senses = lexicon[side].setdefault(word.replace("’", "'"), [])
    if sense not in senses:
        senses.append(sense)


def _add_units(locale: Locale, names: _Lexicon, symbols: _Lexicon) -> None:
    short = _units(locale, "short")
    for unit, patterns in _units(locale, "long").items():
        sense, own = _SYNONYMS.get(unit, unit), set(_words(patterns))
        abbreviated = set(_words(short.get(unit, ())))
        # A language without a name for the unit has its symbol in that place.
        is_symbol = own == abbreviated and own == set(_words(_units(Locale("root"), "short").get(unit, ())))
        for side, word in sorted(() if is_symbol else own):
            _add_sense(names, side, word.lower(), sense)
        for side, word in sorted(abbreviated if is_symbol else abbreviated - own):
            _add_sense(symbols, side, word.rstrip(".").replace("μ", "µ"), sense)


def _add_currencies(locale: Locale, names: _Lexicon, symbols: _Lexicon) -> None:
    """A currency is known by the last word of its English name, since running text says just "dollars"."""
    english = Locale("en")
    shared = Counter(word for name in locale.currencies.values() for word in set(name.lower().split()))
    for code in _current_currencies():
        noun = english.currencies.get(code, code).lower().split()[-1]
        sense = f"currency-{noun}"
        for symbol in {code, *filter(_is_sign, [english.currency_symbols.get(code, "")])}:
            for side in symbols:
                _add_sense(symbols, side, symbol, sense)
        forms = {get_currency_name(code, count, locale).lower() for count in (1, 2, 5)} - {code.lower()}
        for words in sorted(form.split() for form in forms):
            likeness = {word: SequenceMatcher(None, word, noun).ratio() for word in words}
            alike = [word for word in words if likeness[word] >= max(_LEAST_LIKENESS, *likeness.values())]
            stems = {
                word: max(shared[word[:end]] for end in (-2, -1, None)) for word in words if len(word) > 3
            }
            common = [word for word, count in stems.items() if count >= _SHARED_CURRENCY]
            for word in words if len(words) == 1 else alike[:1] or sorted(common, key=stems.__getitem__)[-1:]:
                _add_sense(names, "after", word, sense)


def _is_sign(symbol: str) -> bool:
    return len(symbol) == 1 and unicodedata.category(symbol) == "Sc"


@cache
def _current_currencies() -> list[str]:
    spans = (span for spans in get_global("territory_currencies").values() for span in spans)
    return sorted({code for code, _, end, is_tender in spans if is_tender and end is None})
