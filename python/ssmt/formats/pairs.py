"""What every corpus reader takes and gives."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from ssmt.runtime.arguments import batched

# Far above real use, and low enough that the core's 32-bit counts stay finite.
LARGEST_WEIGHT = 1e9

_BLOCK_PAIRS = 1000


class Batch(NamedTuple):
    """Consecutive sentence pairs. `weights` is None when every pair counts once."""

    sources: list[str]
    targets: list[str]
    weights: list[float] | None = None

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Batch":
        """All of `pairs`, without weights."""
        listed = list(pairs)
        return cls([source for source, _ in listed], [target for _, target in listed], None)


def blocks_of(pairs: Iterable[tuple[str, str]]) -> Iterator[Batch]:
    return map(Batch.of, batched(pairs, _BLOCK_PAIRS))


class Languages(NamedTuple):
    """Those that a file declares, or that the user asked for to choose columns, catalogues and direction."""

    source: str | None
    target: str | None


class Pairs(Protocol):
    """Sentence pairs that can be read any number of times."""

    @property
    def name(self) -> str: ...

    def blocks(self) -> Iterator[Batch]:
        """All the pairs, in batches of whatever size suits the reader."""

    def line_number(self, index: int) -> int:
        """The line, counted from 1, on which a pair starts."""


@runtime_checkable
class Declaring(Protocol):
    """Pairs in a format that can name their languages."""

    @property
    def languages(self) -> Languages: ...


def declared_languages(pairs: Pairs) -> Languages:
    return pairs.languages if isinstance(pairs, Declaring) else Languages(None, None)


class HeldPairs(NamedTuple):
    """Pairs in memory."""

    name: str
    pairs: Batch
    lines: list[int] | None = None

    def blocks(self) -> Iterator[Batch]:
        yield self.pairs

    def line_number(self, index: int) -> int:
        return index + 1 if self.lines is None else self.lines[index]


class WeightedPairs(NamedTuple):
    """Other pairs, with a weight for each in place of any that they had."""

    pairs: Pairs
    weights: Sequence[float]

    @property
    def name(self) -> str:
        return self.pairs.name

    @property
    def languages(self) -> Languages:
        return declared_languages(self.pairs)

    def blocks(self) -> Iterator[Batch]:
        first = 0
        for sources, targets, _ in self.pairs.blocks():
            yield Batch(sources, targets, list(self.weights[first : first + len(sources)]))
            first += len(sources)

    def line_number(self, index: int) -> int:
        return self.pairs.line_number(index)
