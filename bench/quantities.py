"""Counts the quantities whose value or unit changes in translations from French, German and Chinese.

The checker has its own rules and tables, and shares no code with ssmt.
SSMT_DATA names the folder of data sets.
"""

import re
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from data import Bitext, bitext
from options import base_parser

# The words for each power of ten, as regular expressions.
MAGNITUDES = {
    "en": {9: "billions?|bn|thousand million", 3: "thousand", 6: "millions?", 12: "trillions?"},
    "fr": {3: "mille", 6: "millions?", 9: "milliards?", 12: "billions?"},
    "de": {3: "tausend", 6: r"million(?:en)?|mio\b\.?", 9: r"milliarden?|mrd\b\.?", 12: "billion(?:en)?"},
    "zh": {12: "万亿", 11: "千亿", 10: "百亿", 7: "千万", 6: "百万", 8: "亿", 4: "万", 3: "千(?![米克瓦])"},
}
# Each unit's symbols, whose case matters, and its names in the four languages.
UNITS = {
    "%": ("%", "per ?cent|pour ?cents?|prozent"),
    "km/h": ("km/h|kph", "kilomet(?:re|er)s (?:per|an) hour|stundenkilometern?"),
    "km": ("km", "kilom[eè]t(?:re|er)[sn]?|公里|千米"),
    "m²": ("m²|m2", "square met(?:re|er)s?|mètres? carrés?|quadratmetern?|平方米"),
    "m": ("m", "m[eè]t(?:re|er)[sn]?|米"),
    "cm": ("cm", "[cz]entim[eè]t(?:re|er)[sn]?|厘米"),
    "mm": ("mm", "millim[eè]t(?:re|er)[sn]?|毫米"),
    "mile": ("mi", "miles?|meilen?|英里"),
    "foot": ("ft", "foot|feet|pieds?|fuß"),
    "inch": ("″", "inch(?:es)?|pouces?|zoll"),
    "ha": ("ha", "hectares?|hektar|公顷"),
    "t": ("t", "tons?|tonne[sn]?|吨"),
    "kg": ("kg", "kilos?|kilogramm?e?s?|公斤|千克"),
    "g": ("g", "gramm?e?s?"),
    "mg": ("mg", "milligramm?e?s?"),
    "µg": ("[µμ] ?g|mcg", "mi[ck]rogramm?e?s?"),
    "l": ("[lL](?!['’])", "lit(?:re|er)[sn]?"),
    "ml": ("m[lL]", "millilit(?:re|er)[sn]?"),
    "IU": ("UI|IU", "international units|unités internationales"),
    "°C": ("[°º] ?C", "degrees celsius|degrés celsius|grad celsius"),
    "year": ("yrs?", "years?|ans?(?= |$)(?<!an)|années?|jahr(?:en?)?|岁"),
    "month": ("mths?", "months?|mois|monat(?:en?)?|个 ?月"),
    "week": ("wks?", "weeks?|semaines?|wochen?"),
    "day": ("d(?!['’])", "days?|jours?|tag(?:en?)?|天"),
    "hour": ("h|hrs?", r"hours?|heures?|stunden?|小时|[ap]\.m|o['’] ?clock"),
    "minute": ("min|mn", "minute[sn]?|分钟"),
    "second": ("s(?!['’])|sec", "seconde?s?|sekunden?"),
    "euro": ("€|EUR", "euros?|欧元"),
    "dollar": (r"\$|USD", "(?:us[- ])?dollars?|美元"),
    "pound": ("£|GBP", "pounds?|livres?|pfund|英镑"),
    "crown": ("CZK", "crowns?|korunas?|couronnes?|kronen?"),
    "yuan": ("CNY|RMB", "yuans?|元"),
} | {
    symbol: (re.escape(symbol).replace("µ", "[µμ]"), "(?!)")
    for symbol in [
        "ng",
        "mmol",
        "µmol",
        "mol",
        "mM",
        "mmHg",
        "kDa",
        "kW",
        "MW",
        "kWh",
        "kV",
        "GHz",
        "MHz",
        "GB",
        "MB",
    ]
}
_END = r"(?![A-Za-zÀ-ÿ²])"
_UNITS = {unit: re.compile(f"(?:{signs}|(?i:{names})){_END}") for unit, (signs, names) in UNITS.items()}
_SPACE = "[ \u00a0\u202f]"
_NUMERAL = re.compile(
    rf"(?P<sign>(?<![^\s(])[-–−+](?=\d))?(?<![A-Za-z\d])"
    rf"(?P<digits>(?:(?<![^\s(])\.)?(?:(?<!\d )\d{{1,3}}(?:{_SPACE}\d{{3}})+(?! ?\d)|\d+)(?:[.,]\d+)*)"
)
# A translation may put a few words between a number and its unit, as in "20 long years".
_NEAR_WORDS = 3


@dataclass(frozen=True)
class Quantity:
    text: str
    # A numeral that its language cannot read, such as a section's number, has its own text as its value.
    value: Decimal | str
    unit: str | None
    units_nearby: frozenset[str]


def quantities(line: str, language: str) -> Iterator[Quantity]:
    for match in _NUMERAL.finditer(line):
        value, end = _value(match["digits"], language), match.end()
        for exponent, words in MAGNITUDES[language].items():
            if found := re.match(f"(?i)(?:{_SPACE}|-)?(?:[多余] ?)?(?:{words}){_END}", line[end:]):
                value, end = (
                    value.scaleb(exponent) if isinstance(value, Decimal) else value,
                    end + found.end(),
                )
                break
        if match["sign"] and match["sign"] != "+":
            value = -value if isinstance(value, Decimal) else f"-{value}"
        link = "(?:de |d['’] ?)?" if end > match.end() else ""
        after = re.sub(f"^(?:{_SPACE}|-)?{link}", "", line[end:])
        before = re.findall(r"[^\W\d]+|[$€£]", line[: match.start()])[-_NEAR_WORDS:]
        leading = re.search(r"([$€£]|EUR|USD|GBP|CZK) ?$", line[: match.start()])
        unit = _unit(leading[1] if leading else after)
        later = [after[word.start() :] for word in re.finditer(r"[^\W\d]+", after)][:_NEAR_WORDS]
        nearby = {_unit(text) for text in before + later} | {"year" for word in before if word[:3] == "age"}
        yield Quantity(line[match.start() : end + 12], value, unit, frozenset(filter(None, nearby)))


def _value(digits: str, language: str) -> Decimal | str:
    decimal, group = (",", r"\.") if language in ("fr", "de") else (r"\.", ",")
    integer = rf"[1-9]\d{{0,2}}(?:(?:{group}|{_SPACE})\d{{3}})+|\d*"
    match = re.fullmatch(rf"({integer})(?:{decimal}(\d+))?", digits)
    return Decimal(f"0{re.sub('[^0-9]', '', match[1])}.{match[2] or 0}") if match else digits


def _unit(text: str) -> str | None:
    return next((unit for unit, pattern in _UNITS.items() if pattern.match(text)), None)


def faults(source: str, translation: str, language: str) -> Iterator[tuple[str, Quantity]]:
    """The source's quantities that the English translation changes, each with "value" or "unit"."""
    offered = list(quantities(translation, "en"))
    for own in sorted(quantities(source, language), key=lambda quantity: quantity.unit is None):
        if language == "zh" and re.match(r"\d+ ?月", own.text):
            continue  # The number of a month becomes its name.
        same = [other for other in offered if _have_same_value(own, other)]
        kept = [other for other in same if own.unit in (None, other.unit)]
        kept += [other for other in same if other.unit is None and own.unit in other.units_nearby]
        if same:
            offered.remove((kept or same)[0])
        if not kept:
            yield "unit" if same else "value", own


def _have_same_value(own: Quantity, other: Quantity) -> bool:
    if isinstance(own.value, Decimal):
        return own.value == other.value
    return other.text.replace("–", "-").startswith(own.value)


def systems(*, develop: bool, quick: bool) -> Iterator[tuple[str, Bitext, dict[str, list[str]]]]:
    """Each source language, its corpus, and the lines to translate by the name of their set."""
    news = "news/newstest2010" if develop else "news/newstest2012"
    medicine = "emea/dev" if develop else "emea/test"
    chinese = bitext("gold/zh-en/test", "zh", "en")
    for language, corpus, sets in (
        ("fr", bitext("europarl/train", "fr.xz", "en.xz", 200 if quick else 25_000), (medicine, news)),
        ("de", bitext("news/newstest2011", "de", "en", 200 if quick else None), (news,)),
    ):
        yield language, corpus, {name: bitext(name, language, "en").sources for name in sets}
    # There is no other Chinese corpus, so the model has seen these lines.
    chinese = chinese[:150] if develop or quick else chinese
    yield "zh", chinese, {"gold/zh-en": chinese.sources}


def main() -> None:
    parser = base_parser(__doc__)
    parser.add_argument("--program", default=f"{shlex.quote(sys.executable)} -m ssmt", help="the ssmt to run")
    parser.add_argument("--develop", action="store_true", help="use the dev sets, and print each fault")
    options = parser.parse_args()

    def run(*arguments: str | Path, lines: list[str] | None = None) -> list[str]:
        command, text = [*shlex.split(options.program), *arguments], "\n".join([*(lines or []), ""])
        done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
        return done.stdout.split("\n")[:-1]

    print("| Set | Quantities | Value changed | Unit changed or lost |\n|---|---|---|---|")
    for language, corpus, sets in systems(develop=options.develop, quick=options.quick):
        with TemporaryDirectory() as folder:
            source, target, model = (Path(folder, name) for name in ("source", "target", "model"))
            source.write_text("\n".join([*corpus.sources, ""]), "utf-8")
            target.write_text("\n".join([*corpus.targets, ""]), "utf-8")
            run("train", source, target, "-o", model, "--no-tune")
            for name, lines in sets.items():
                lines = [line for line in lines if re.search(r"\d", line)][: 20 if options.quick else None]
                report(name, language, lines, run("translate", model, lines=lines), verbose=options.develop)


def report(name: str, language: str, lines: list[str], translations: list[str], *, verbose: bool) -> None:
    counts: Counter[str] = Counter()
    for line, translation in zip(lines, translations, strict=True):
        counts["all"] += len(list(quantities(line, language)))
        for kind, quantity in faults(line, translation, language):
            counts[kind] += 1
            if verbose:
                print(f"{kind} of {quantity.text!r}: {translation}", file=sys.stderr)
    print(f"| `{name}`, {language} | {counts['all']:,} | {counts['value']} | {counts['unit']} |", flush=True)


if __name__ == "__main__":
    main()
