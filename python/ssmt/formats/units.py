"""A corpus in translation units, each of which names its languages, as in TMX and XLIFF."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from ssmt.errors import InputError, SsmtWarning
from ssmt.formats.files import InputFile
from ssmt.formats.languages import closest, normal_tag
from ssmt.formats.pairs import Batch, Languages, blocks_of
from ssmt.formats.po import warn_of_skipped


class Unit(NamedTuple):
    """One text in several languages, the original first. A language that is not named is ""."""

    line: int
    languages: tuple[str, ...]
    texts: tuple[str, ...]
    why_skipped: str = ""


class UnitFile:
    """Reads the file through once, to learn its languages and count what it skips, and then streams it."""

    def __init__(
        self, file: InputFile, languages: Languages, units: Callable[[InputFile], Iterator[Unit]]
    ) -> None:
        self.name = file.name
        self._file = file
        self._units = units
        kinds = Counter(
            (unit.languages, tuple(map(bool, unit.texts)), unit.why_skipped) for unit in units(file)
        )
        listed = [tags for tags, _, _ in kinds]
        source, target = _choose(file, listed, languages) if any(listed) else ("", "")
        self._positions = {tags: _positions(tags, source, target) for tags in listed}
        skipped: Counter[str] = Counter()
        for (tags, filled, why_skipped), count in kinds.items():
            if len(tags) > 1 and not self._positions[tags]:
                skipped["in other languages"] += count
            elif why_skipped or not any(filled[i] and filled[j] for i, j in self._positions[tags]):
                skipped[why_skipped or ("untranslated" if any(filled) else "without text")] += count
        warn_of_skipped(file.name, skipped)

    def blocks(self) -> Iterator[Batch]:
        return blocks_of((source, target) for _, source, target in self._pairs())

    def line_number(self, index: int) -> int:
        return next(islice(self._pairs(), index, None))[0]

    def _pairs(self) -> Iterator[tuple[int, str, str]]:
        for line, tags, texts, why_skipped in self._units(self._file):
            for i, j in self._positions.get(tags, []):
                if texts[i] and texts[j] and not why_skipped:
                    yield line, texts[i], texts[j]


def _positions(tags: tuple[str, ...], source: str, target: str) -> list[tuple[int, int]]:
    """Where a unit's pairs are. It has several if it has several translations into one language."""
    normal = list(enumerate(map(normal_tag, tags)))
    found = [(i, j) for i, one in normal if one == source for j, other in normal if other == target]
    return [(i, j) for i, j in found if source != target or i == 0 < j]


def _choose(file: InputFile, listed: list[tuple[str, ...]], asked: Languages) -> tuple[str, str]:
    """The source and the target language, as normal tags."""
    written = {normal_tag(tag): tag for tags in listed for tag in tags}
    source, target = (_find(file, language, written) if language else None for language in asked)
    if len(written) == 1 and not (asked.source and asked.target and source != target):
        (only,) = written
        return only, only
    if source is None:
        originals = list(dict.fromkeys(normal_tag(tags[0]) for tags in listed if len(tags) > 1))
        others = [tag for tag in written if tag != target]
        choices = [tag for tag in originals if tag != target] or others
        if len(choices) == 1 or len(written) == 2:
            source = choices[0]
        if len(choices) == len(written) == 2:
            warnings.warn(
                f"{file.name}: the units go in both directions, and {written[choices[0]]} is taken as the "
                "source; to choose, give --source-lang",
                SsmtWarning,
                stacklevel=2,
            )
    if target is None and len(others := [tag for tag in written if tag != source]) == 1:
        target = others[0]
    if source is None or target is None or source == target:
        raise InputError(
            f"{file.name}: the languages are {_listing(written)}; "
            "choose two with --source-lang and --target-lang"
        )
    return source, target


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
