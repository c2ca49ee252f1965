"""A corpus in translation units, each of which names its languages, as in TMX and XLIFF."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from ssmt.errors import InputError, warn
from ssmt.formats.gettext.po import warn_of_skipped
from ssmt.formats.languages import closest, normal_tag, script_difference
from ssmt.formats.pairs import Batch, Languages, MissingLanguageError, PairReader, blocks_of
from ssmt.formats.xml.parsing import FORBIDDEN
from ssmt.runtime.files import InputFile


class Unit(NamedTuple):
    """One text in several languages, with the source first. An unnamed language is the empty string."""

    line: int
    languages: tuple[str, ...]
    texts: tuple[str, ...]
    why_skipped: str = ""
    # This is False if the file does not say which language is the source, so their order means nothing.
    declares_source: bool = True


class _UnitSummary(NamedTuple):
    """A unit without its text, which is enough to choose the languages and to count skipped units."""

    languages: tuple[str, ...]
    filled: tuple[bool, ...]
    why_skipped: str
    declares_source: bool


class UnitFile(PairReader):
    """Reads the file through once, to learn its languages and count what it skips, and then streams it."""

    def __init__(
        self, file: InputFile, languages: Languages, units: Callable[[InputFile], Iterator[Unit]]
    ) -> None:
        self.name = file.name
        self._file = file
        self._units = units
        summaries = Counter(
            _UnitSummary(unit.languages, tuple(map(bool, unit.texts)), unit.why_skipped, unit.declares_source)
            for unit in self._checked_units()
        )
        source, target = _choose_languages(file, list(summaries), languages)
        spellings = {normal_tag(tag): tag or None for summary in summaries for tag in summary.languages}
        self.languages = Languages(spellings.get(source), spellings.get(target))
        self._positions = {tags: _positions(tags, source, target) for tags, *_ in summaries}
        skipped: Counter[str] = Counter()
        for (tags, filled, why_skipped, _), count in summaries.items():
            if why_skipped:
                skipped[why_skipped] += count
            elif len(tags) > 1 and not self._positions[tags]:
                skipped["in other languages"] += count
            elif not any(filled[i] and filled[j] for i, j in self._positions[tags]):
                skipped["untranslated" if any(filled) else "without text"] += count
        warn_of_skipped(file.name, skipped)

    def blocks(self) -> Iterator[Batch]:
        return blocks_of((source, target) for _, source, target in self._pairs())

    def line_number(self, index: int) -> int:
        return next(islice(self._pairs(), index, None))[0]

    def _checked_units(self) -> Iterator[Unit]:
        for unit in self._units(self._file):
            is_spoiled = FORBIDDEN in "".join(unit.texts)
            yield unit._replace(why_skipped="with a character that XML forbids") if is_spoiled else unit

    def _pairs(self) -> Iterator[tuple[int, str, str]]:
        for line, tags, texts, why_skipped, _ in self._checked_units():
            for i, j in self._positions.get(tags, []):
                if texts[i] and texts[j] and not why_skipped:
                    yield line, texts[i], texts[j]


def _positions(tags: tuple[str, ...], source: str, target: str) -> list[tuple[int, int]]:
    """The source and target index of each pair in a unit, which may hold several translations."""
    normal = list(enumerate(map(normal_tag, tags)))
    found = [(i, j) for i, one in normal if one == source for j, other in normal if other == target]
    return [(i, j) for i, j in found if source != target or i == 0 < j]


def _choose_languages(file: InputFile, summaries: list[_UnitSummary], asked: Languages) -> tuple[str, str]:
    """Returns the source and the target language, spelled as `normal_tag` spells them."""
    sides = (side for summary in summaries for side in zip(summary.languages, summary.filled, strict=True))
    spellings = {normal_tag(tag): tag for tag, is_filled in sides if tag or is_filled}
    if not spellings:
        return "", ""
    source, target = (_find_language(file, language, spellings) if language else None for language in asked)
    if len(spellings) == 1:
        (only,) = spellings
        return only, only
    if source is None:
        source = _default_source(file, summaries, spellings, target)
    if target is None and len(others := [tag for tag in spellings if tag != source]) == 1:
        target = others[0]
    if source is None or target is None or source == target:
        raise InputError(
            f"{file.name}: the languages are {_listing(spellings)}; "
            "choose two with --source-lang and --target-lang"
        )
    return source, target


def _default_source(
    file: InputFile, summaries: list[_UnitSummary], spellings: dict[str, str], target: str | None
) -> str | None:
    is_bilingual = len(spellings) == 2
    firsts = (
        summary.languages[0]
        for summary in summaries
        if len(summary.languages) > 1 and (summary.declares_source or is_bilingual)
    )
    others = [tag for tag in spellings if tag != target]
    choices = [tag for tag in dict.fromkeys(map(normal_tag, firsts)) if tag in others] or others
    if len(choices) > 1 and is_bilingual:
        warn(
            f"{file.name}: the units go in both directions, and {spellings[choices[0]]} is taken as the "
            "source; to choose, give --source-lang"
        )
    return choices[0] if len(choices) == 1 or is_bilingual else None


def _find_language(file: InputFile, language: str, spellings: dict[str, str]) -> str:
    matches = closest(language, list(spellings))
    if len(matches) > 1:
        varieties = _listing({tag: spellings[tag] for tag in matches})
        raise InputError(f"{file.name}: {language!r} has several varieties; choose from {varieties}")
    if not matches and "" not in spellings:
        script = next(filter(None, (script_difference(language, tag) for tag in spellings.values())), "")
        raise MissingLanguageError(
            f"{file.name}: nothing is in {language!r}{script}; choose from {_listing(spellings)}"
        )
    return matches[0] if matches else ""


def _listing(spellings: dict[str, str]) -> str:
    return ", ".join(spellings[tag] or "one that is not named" for tag in sorted(spellings))
