"""The interface that every corpus reader has, and the batches of sentence pairs that it yields."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ssmt.errors import InputError
from ssmt.runtime.arguments import batched
from ssmt.runtime.spool import Spool

# The limit on a pair's weight is far above real use, and low enough to keep the core's 32-bit counts finite.
LARGEST_WEIGHT = 1e9
# Readers that parse row by row yield this many pairs at once, so that later steps do little work per pair.
_BLOCK_PAIRS = 1000


class Batch(NamedTuple):
    """Consecutive sentence pairs. `weights` is None when every pair counts once."""

    sources: list[str]
    targets: list[str]
    weights: list[float] | None = None

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Batch":
        """Makes one unweighted batch from all of `pairs`."""
        listed = list(pairs)
        return cls([source for source, _ in listed], [target for _, target in listed], None)


def blocks_of(pairs: Iterable[tuple[str, str]]) -> Iterator[Batch]:
    return map(Batch.of, batched(pairs, _BLOCK_PAIRS))


class Languages(NamedTuple):
    """The languages that a file declares or that the user asks for. None means not stated."""

    source: str | None
    target: str | None

    def swapped(self) -> "Languages":
        return Languages(self.target, self.source)


class MissingLanguageError(InputError):
    """A file has nothing in a language that was asked for."""


class PairReader(ABC):
    """Sentence pairs that can be read any number of times. `name` is how messages refer to them."""

    name: str
    languages = Languages(None, None)
    # Whether some sides were given as lists of tokens.
    has_tokens = False

    @abstractmethod
    def blocks(self) -> Iterator[Batch]:
        """Yields all the pairs, in batches of whatever size suits the reader."""

    def line_number(self, index: int) -> int:
        """The line, counted from 1, on which a pair starts. By default there is one pair per line."""
        return index + 1


class PairsInMemory(PairReader):
    def __init__(self, name: str, pairs: Batch) -> None:
        self.name, self.pairs = name, pairs

    def blocks(self) -> Iterator[Batch]:
        yield self.pairs


class SpooledPairs(PairReader):
    """Pairs that are read once and kept on disk. All have the same weight."""

    def __init__(self, name: str, pairs: Iterable[tuple[str, str]], weight: float) -> None:
        self.name, self._pairs, self._weight = name, Spool(pairs), weight

    def blocks(self) -> Iterator[Batch]:
        for block in blocks_of(self._pairs):
            yield block._replace(weights=[self._weight] * len(block.sources))


class SwappedPairs(PairReader):
    """The pairs of another reader, with the target as the source."""

    def __init__(self, reader: PairReader) -> None:
        self.name, self.languages = reader.name, reader.languages.swapped()
        self._reader, self.has_tokens = reader, reader.has_tokens

    def blocks(self) -> Iterator[Batch]:
        return (Batch(targets, sources, weights) for sources, targets, weights in self._reader.blocks())

    def line_number(self, index: int) -> int:
        return self._reader.line_number(index)


class RewrittenPairs(PairReader):
    """The pairs of another reader, with a function applied to each line of each side that has one."""

    def __init__(self, reader: PairReader, changes: Sequence[Callable[[str], str] | None]) -> None:
        self.name, self.languages = reader.name, reader.languages
        self._reader, self._changes = reader, changes

    def blocks(self) -> Iterator[Batch]:
        for block in self._reader.blocks():
            sides = zip(self._changes, (block.sources, block.targets), strict=True)
            sources, targets = (list(map(change, lines)) if change else lines for change, lines in sides)
            yield Batch(sources, targets, block.weights)

    def line_number(self, index: int) -> int:
        return self._reader.line_number(index)


class WeightedPairs(PairReader):
    """The pairs of another reader, with new weights."""

    def __init__(self, reader: PairReader, weights: Sequence[float]) -> None:
        self.name, self.languages = reader.name, reader.languages
        self._reader, self._weights, self.has_tokens = reader, weights, reader.has_tokens

    def blocks(self) -> Iterator[Batch]:
        first = 0
        for sources, targets, _ in self._reader.blocks():
            yield Batch(sources, targets, list(self._weights[first : first + len(sources)]))
            first += len(sources)

    def line_number(self, index: int) -> int:
        return self._reader.line_number(index)
