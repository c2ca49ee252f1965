"""Word links in GIZA++'s A3 format, three lines for each sentence pair:

# Sentence pair (1) source length 2 target length 3 alignment score : 0.5
the red house
NULL ({ 1 }) maison ({ 3 }) rouge ({ 2 })
"""

import re
from collections.abc import Iterable, Iterator, KeysView, Sequence
from itertools import islice
from typing import NamedTuple

from ssmt.errors import InputError, warn
from ssmt.formats.lines import excerpt, lines_of
from ssmt.formats.links.linked_pair import NUMBER, LinkedPair
from ssmt.runtime.files import InputFile

HEADER = re.compile(
    rf"\s*# Sentence pair \(({NUMBER})\) source length ({NUMBER}) target length ({NUMBER})"
    r" alignment score : (-?(?:[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?|inf|nan))\s*"
)
# GIZA splits at plain spaces alone, so a word may hold a no-break one.
_SOURCE_WORD = re.compile(rf"([^ ]+) +\(\{{((?: +{NUMBER})*) *\}}\)")


class _Record(NamedTuple):
    file: InputFile
    line: int
    lengths: tuple[int, int]
    score: float
    target: str
    source: str


class GizaFiles:
    """The pairs of one or more A3 files. They are held in memory, since mgiza spreads them over its files."""

    def __init__(self, files: Sequence[InputFile]) -> None:
        self._records: dict[int, _Record] = {}
        for file in files:
            for number, record in _records(file):
                if self._records.setdefault(number, record) is not record:
                    raise file.error(
                        record.line, f"pair {number} comes twice; give the parts of one run in one direction"
                    )

    def numbers(self) -> KeysView[int]:
        return self._records.keys()

    def pair(self, number: int) -> LinkedPair:
        file, line, lengths, score, target_line, source_line = self._records[number]
        target = [word for word in target_line.split(" ") if word]
        # The first word is NULL, which holds the target words that have no link.
        entries = _SOURCE_WORD.findall(source_line)[1:]
        if (len(entries), len(target)) != lengths:
            raise file.error(
                line,
                f"the pair should have {lengths[0]} source and {lengths[1]} target words, but the next two "
                f"lines have {len(entries)} and {len(target)}; the file is damaged, so copy it again",
            )
        links = [(i, int(j) - 1) for i, (_, positions) in enumerate(entries) for j in positions.split()]
        if not all(0 <= j < len(target) for _, j in links):
            raise file.error(line + 2, f"a position is outside the target; they go from 1 to {len(target)}")
        return LinkedPair(links, (), ([word for word, _ in entries], target), score)


def _records(file: InputFile) -> Iterator[tuple[int, _Record]]:
    lines = enumerate(lines_of(file), 1)
    for line, text in lines:
        if not text.strip():
            continue
        if not (header := HEADER.fullmatch(text)):
            raise file.error(
                line,
                f"{excerpt(text)} does not start a pair; in GIZA's format each has three lines, "
                "the first of them '# Sentence pair (N) source length ...'",
            )
        sides = [side for _, side in islice(lines, 2)]
        if len(sides) < 2:
            raise file.error(line, "the file ends within this pair; copy it again")
        yield int(header[1]), _Record(file, line, (int(header[2]), int(header[3])), float(header[4]), *sides)


def write(pairs: Iterable[LinkedPair]) -> Iterator[str]:
    """A target word with several links is listed under each of its source words, which GIZA never does."""
    shared = 0
    for number, pair in enumerate(pairs, 1):
        if pair.words is None:
            raise InputError(f"GIZA's format needs the words, and pair {number} has none; give the --corpus")
        if pair.possible:
            raise InputError(f"pair {number} has possible links, which GIZA's format lacks; choose another")
        source, target = map(_unspaced, pair.words)
        positions = [""] * len(source)
        for i, j in pair.sure:
            positions[i] += f" {j + 1}"
        linked = {j for _, j in pair.sure}
        shared += len(linked) < len(pair.sure)
        unlinked = "".join([f" {j + 1}" for j in range(len(target)) if j not in linked])
        yield (
            f"# Sentence pair ({number}) source length {len(source)} target length {len(target)} "
            f"alignment score : {pair.score or 0:g}"
        )
        yield " ".join(target)
        entries = zip(["NULL", *source], [unlinked, *positions], strict=True)
        yield " ".join([f"{word} ({{{listed} }})" for word, listed in entries])
    if shared:
        warn(
            f"in {shared:,} of the pairs a target word is listed under several source words, and some "
            "readers of GIZA's format keep only one of those links; "
            "'ssmt align --select forward' gives at most one"
        )


def _unspaced(words: Sequence[str]) -> list[str]:
    """Replaces spaces in tokens, which a token of raw text such as a tag may contain."""
    return [word.replace(" ", "_").replace("\t", "_") for word in words]
