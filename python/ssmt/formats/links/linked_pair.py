"""The links of one sentence pair, as all link formats read and write them."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Link: TypeAlias = tuple[int, int]

# A number has at most nine digits, so that it fits the 32 bits that a position has in the core.
NUMBER = "[0-9]{1,9}"


class LinkedPair(NamedTuple):
    """Links count from 0, source first. Only GIZA's format has the words and a score."""

    sure: Sequence[Link] = ()
    possible: Sequence[Link] = ()
    words: tuple[Sequence[str], Sequence[str]] | None = None
    score: float | None = None

    def inverted(self) -> "LinkedPair":
        sure, possible = (sorted([(j, i) for i, j in links]) for links in (self.sure, self.possible))
        return LinkedPair(sure, possible, self.words and (self.words[1], self.words[0]), self.score)

    def marked(self) -> list[tuple[Link, bool]]:
        """Returns every link in order, each with True if it is sure."""
        return sorted((dict.fromkeys(self.possible, False) | dict.fromkeys(self.sure, True)).items())
