"""Estimates the least memory in which a language model can be trained, from the size of its text."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from ssmt.runtime.memory import MB, MemoryNeeds, checked_budget

T = TypeVar("T")

# The interpreter, a batch of text and the threads' buffers.
_FIXED_BYTES = 100 * MB
# Each distinct word takes this much, in two vocabularies and several tables.
_WORD_BYTES = 150
# For each token, about this much is read or written at random.
_TOKEN_BYTES = 10


class TextBudget:
    """Compares a budget, if there is one, with what the text needs as it is read."""

    def __init__(self, megabytes: int | None) -> None:
        self._megabytes = None if megabytes is None else checked_budget(megabytes)
        self.check(0, 0)

    def check(self, tokens: int, words: int) -> None:
        self._needs = _needs(tokens, words)
        self._needs.check_so_far(self._megabytes)

    def watching(self, batches: Iterable[T]) -> Iterator[T]:
        """Passes the batches on, and checks what the whole text needs after the last one."""
        yield from batches
        self._needs.check(self._megabytes)


def _needs(tokens: int, words: int) -> MemoryNeeds:
    return MemoryNeeds("this language model", _FIXED_BYTES + words * _WORD_BYTES, tokens * _TOKEN_BYTES)
