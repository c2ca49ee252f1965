"""A corpus in translation units, each of which names its languages, as in TMX and XLIFF."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from ssmt.errors import InputError, SsmtWarning
from ssmt.formats.gettext.po import warn_of_skipped
from ssmt.formats.languages import closest, normal_tag
from ssmt.formats.pairs import Batch, Languages, blocks_of
from ssmt.runtime.files import InputFile


class Unit(NamedTuple):
    """One text in several languages, the original first. A language that is not named is ""."""

    line: int
    languages: tuple[str, ...]
    texts: tuple[str, ...]
    why_skipped: str = ""
    # Otherwise the first language is only the first.
    names_original: bool = True


class _Kind(NamedTuple):
    """All that matters of a unit until its text is wanted."""

    languages: tuple[str, ...]
    filled: tuple[bool, ...]
    why_skipped: str
    names_original: bool


class UnitFile:
    """Reads the file through once, to learn its languages and count what it skips, and then streams it."""

    def __init__(
        self, file: InputFile, languages: Languages, units: Callable[[InputFile], Iterator[Unit]]
    ) -> None:
        self.name = file.name
        self._file = file
        self._units = units
        kinds = Counter(
            _Kind(unit.languages, tuple(map(bool, unit.texts)), unit.why_skipped, unit.names_original)
            for unit in units(file)
        )
        source, target = _choose(file, list(kinds), languages)
        written = {normal_tag(tag): tag or None for kind in kinds for tag in kind.languages}
        self.languages = Languages(written.get(source), written.get(target))
        self._positions = {kind.languages: _positions(kind.languages, source, target) for kind in kinds}
        skipped: Counter[str] = Counter()
        for (tags, filled, why_skipped, _), count in kinds.items():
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

    def _pairs(self) -> Iterator[tuple[int, str, str]]:
        for line, tags, texts, why_skipped, _ in self._units(self._file):
            for i, j in self._positions.get(tags, []):
                if texts[i] and texts[j] and not why_skipped:
                    yield line, texts[i], texts[j]


def _positions(tags: tuple[str, ...], source: str, target: str) -> list[tuple[int, int]]:
    """Where a unit's pairs are. It has several if it has several translations into one language."""
    normal = list(enumerate(map(normal_tag, tags)))
    found = [(i, j) for i, one in normal if one == source for j, other in normal if other == target]
    return [(i, j) for i, j in found if source != target or i == 0 < j]


def _choose(file: InputFile, kinds: list[_Kind], asked: Languages) -> tuple[str, str]:
    """The source and the target language, as normal tags."""
    sides = (side for kind in kinds for side in zip(kind.languages, kind.filled, strict=True))
    written = {normal_tag(tag): tag for tag, is_filled in sides if tag or is_filled}
    if not written:
        return "", ""
    source, target = (_find(file, language, written) if language else None for language in asked)
    if len(written) == 1:
        (only,) = written
        return only, only
    if source is None:
        source = _usual_source(file, kinds, written, target)
    if target is None and len(others := [tag for tag in written if tag != source]) == 1:
        target = others[0]
    if source is None or target is None or source == target:
        raise InputError(
            f"{file.name}: the languages are {_listing(written)}; "
            "choose two with --source-lang and --target-lang"
        )
    return source, target


def _usual_source(
    file: InputFile, kinds: list[_Kind], written: dict[str, str], target: str | None
) -> str | None:
    is_bilingual = len(written) == 2
    firsts = (
        kind.languages[0]
        for kind in kinds
        if len(kind.languages) > 1 and (kind.names_original or is_bilingual)
    )
    others = [tag for tag in written if tag != target]
    choices = [tag for tag in dict.fromkeys(map(normal_tag, firsts)) if tag in others] or others
    if len(choices) > 1 and is_bilingual:
        warnings.warn(
            f"{file.name}: the units go in both directions, and {written[choices[0]]} is taken as the "
            "source; to choose, give --source-lang",
            SsmtWarning,
            stacklevel=2,
        )
    return choices[0] if len(choices) == 1 or is_bilingual else None


def _find(file: InputFile, language: str, written: dict[str, str]) -> str:
    matches = closest(language, list(written))
    if len(matches) > 1:
        varieties = _listing({tag: written[tag] for tag in matches})
        raise InputError(f"{file.name}: {language!r} has several varieties; choose from {varieties}")
    if not matches and "" not in written:
        raise InputError(f"{file.name}: nothing is in {language!r}; choose from {_listing(written)}")
    return matches[0] if matches else ""


def _listing(written: dict[str, str]) -> str:
    return ", ".join(written[tag] or "one that is not named" for tag in sorted(written))
