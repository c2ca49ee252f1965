"""Reads and writes word links in the Pharaoh, NAACL and GIZA formats."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ssmt.errors import InputError, warn
from ssmt.formats.lines import lines_of
from ssmt.formats.links import giza, naacl, pharaoh
from ssmt.formats.links.linked_pair import Link, LinkedPair
from ssmt.formats.links.pharaoh import format_links
from ssmt.runtime.arguments import whole_number
from ssmt.runtime.files import InputFile, StrPath, input_name, mgiza_parts

__all__ = [
    "WRITERS",
    "GoldLinks",
    "Link",
    "LinkFile",
    "check_counted_from_zero",
    "format_links",
    "pair_count",
    "read_gold",
    "read_links",
]

WRITERS: dict[str, Callable[[Iterable[LinkedPair]], Iterator[str]]] = {
    "pharaoh": pharaoh.write,
    "naacl": naacl.write,
    "giza": giza.write,
}

# Numbered files may skip at most this many pairs, so that one wrong number cannot create millions of them.
_MAX_MISSING_PAIRS = 1_000_000
# Nearly every pair links one of its two first words. Links that never do get a warning if there are this
# many, and are refused if they are of this many pairs.
_FEWEST_LINKS = 3
_FEWEST_PAIRS = 3


@dataclass(frozen=True)
class GoldLinks:
    """The reference links of one sentence pair. Every sure link is added to the possible ones."""

    sure: frozenset[Link]
    possible: frozenset[Link] = frozenset()

    def __post_init__(self) -> None:
        object.__setattr__(self, "sure", frozenset(self.sure))
        object.__setattr__(self, "possible", self.sure.union(self.possible))


def read_links(path: StrPath, encoding: str = "utf-8", *, pairs: int | None = None) -> Iterator[list[Link]]:
    """The links of each pair, from a Pharaoh, NAACL or GIZA file. The last two need not list every pair, so
    give the number of `pairs` if it is known.
    """
    return LinkFile(path, encoding).links(pairs)


def read_gold(
    path: StrPath, encoding: str = "utf-8", *, pairs: int | None = None, count_from: int | None = None
) -> list[GoldLinks]:
    """Like `read_links`, but allows possible links.

    `count_from` is the position of a sentence's first word in a Pharaoh file, 0 or 1. If it is not given it
    is 0, and links that seem to count from 1 are refused.
    """
    return LinkFile(path, encoding, gold=True, count_from=count_from).gold_links(pairs)


def check_counted_from_zero(name: str, rows: Iterable[Collection[Link]], remedy: str) -> None:
    """Notices links among which no first word of either side is ever linked."""
    linked = [row for row in rows if row]
    if sum(map(len, linked)) >= _FEWEST_LINKS and not any(0 in link for row in linked for link in row):
        problem = f"{name}: no link has the position 0, so they seem to count from 1; {remedy}"
        if len(linked) >= _FEWEST_PAIRS:
            raise InputError(f"{problem}, or give --count-from 0 if they do count from 0")
        warn(problem)


class LinkFile:
    """Links that can be read any number of times. Only a `gold` file may have possible ones."""

    def __init__(
        self, path: StrPath, encoding: str = "utf-8", *, gold: bool = False, count_from: int | None = None
    ) -> None:
        self._count_from = None if count_from is None else whole_number("count_from", count_from, 0, 1)
        self.name = input_name(path)
        self._gold = gold
        files = [InputFile(part, encoding, rereadable=True) for part in mgiza_parts(path) or [path]]
        self.file = files[0]
        first = next((line for file in files for line in lines_of(file) if line.strip()), "")
        self.format = "pharaoh"
        self._numbered: giza.GizaFiles | naacl.NaaclFile | None = None
        if first.lstrip().startswith("# Sentence pair") or len(files) > 1:
            self.format, self._numbered = "giza", giza.GizaFiles(files)
        elif naacl.LINE.fullmatch(first):
            self.format, self._numbered = "naacl", naacl.NaaclFile(self.file, gold=gold)
        self.numbers = self._numbered.numbers() if self._numbered else ()

    def links(self, count: int | None = None) -> Iterator[list[Link]]:
        return (list(pair.sure) for pair in self.pairs(count))

    def gold_links(self, count: int | None = None) -> list[GoldLinks]:
        gold = [GoldLinks(frozenset(pair.sure), frozenset(pair.possible)) for pair in self.pairs(count)]
        if self.format == "pharaoh" and self._count_from is None:
            check_counted_from_zero(self.name, (links.possible for links in gold), "give --count-from 1")
        return gold

    def pairs(self, count: int | None = None) -> Iterator[LinkedPair]:
        """Yields one pair per line of a Pharaoh file, or `count` pairs from a NAACL or GIZA file."""
        if self._numbered is None:
            lines = enumerate(lines_of(self.file), 1)
            first = self._count_from or 0
            return (pharaoh.parse(self.file, *line, gold=self._gold, count_from=first) for line in lines)
        expected = self._expected_numbers(pair_count(self) if count is None else count)
        self._warn_of_missing_pairs(expected)
        return map(self.numbered_pair, expected)

    def numbered_pair(self, number: int) -> LinkedPair:
        return self._numbered.pair(number) if self._numbered and number in self.numbers else LinkedPair()

    def _expected_numbers(self, count: int) -> Sequence[int]:
        # A set picked from a larger corpus keeps its numbers, as the shared task's trial data does.
        if len(self.numbers) == count:
            return sorted(self.numbers)
        lowest, highest = min(self.numbers, default=1), max(self.numbers, default=0)
        first = lowest if highest - lowest + 1 == count else min(lowest, 1)
        if highest >= first + count:
            raise InputError(
                f"{self.name} numbers its pairs from {lowest} to {highest}, but there are {count:,} pairs; "
                "give the links of the same corpus"
            )
        return range(first, first + count)

    def _warn_of_missing_pairs(self, expected: Sequence[int]) -> None:
        if self.format == "giza":
            missing = len(expected) - len(self.numbers)
            problem = "if they are in mgiza's other parts, give the name without .partNNN"
        else:
            # NAACL has no line for a pair without links, so only a gap at either end is suspect.
            missing = len(expected) - (max(self.numbers) - min(self.numbers) + 1)
            problem = "check that the links are of the same corpus"
        if missing > 0:
            warn(
                f"{self.name} leaves out {missing:,} of the {len(expected):,} pairs, "
                f"which get no links; {problem}"
            )


def pair_count(*files: LinkFile) -> int:
    """The number of pairs that files of links for one corpus cover."""
    for file in files:
        if file.format == "pharaoh":
            return sum(1 for _ in lines_of(file.file))
    spans = [(min(file.numbers, default=1), max(file.numbers, default=0)) for file in files]
    lowests, highests = zip(*spans, strict=True)
    if max(lowests) > min(highests):
        count = max(len(file.numbers) for file in files)
    else:
        count = max(highests) + (min(lowests) == 0)
    if count > _MAX_MISSING_PAIRS + sum(len(file.numbers) for file in files):
        names = ", ".join(file.name for file in files)
        raise InputError(f"{names}: few of {count:,} pairs are there; number the pairs in order from 1")
    return int(count)
