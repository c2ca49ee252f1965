"""What every corpus reader takes and gives."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol


class Batch(NamedTuple):
    """Consecutive sentence pairs. `weights` is None when every pair counts once."""

    sources: list[str]
    targets: list[str]
    weights: list[float] | None = None


class Languages(NamedTuple):
    """The languages that the user asked for, which choose columns, catalogues and direction."""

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


class HeldPairs(NamedTuple):
    """Pairs in memory."""

    name: str
    pairs: Batch
    lines: list[int] | None = None

    def blocks(self) -> Iterator[Batch]:
        yield self.pairs

    def line_number(self, index: int) -> int:
        return index + 1 if self.lines is None else self.lines[index]
