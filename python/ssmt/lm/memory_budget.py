"""Estimates the least memory in which a language model can be trained, from the size of its text."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from ssmt.runtime.memory import MB, MemoryNeeds, checked_budget

T = TypeVar("T")

# The interpreter, a batch of text and the threads' buffers.
_FIXED_BYTES = 70 * MB
# Each order has six arrays, which stay in memory while they are small.
ORDER_BYTES = 6 * MB
# Each distinct word takes this much, in two vocabularies and several tables.
_WORD_BYTES = 150
# For each token, about this much is read or written at random.
_TOKEN_BYTES = 10


class TextBudget:
    """Compares a budget, if there is one, with what the text needs as it is read."""

    def __init__(self, megabytes: int | None, order: int) -> None:
        self._order = order
        self._megabytes = None if megabytes is None else checked_budget(megabytes)
        self.check(0, 0)

    def check(self, tokens: int, words: int) -> None:
        resident = _FIXED_BYTES + self._order * ORDER_BYTES + words * _WORD_BYTES
        self._needs = MemoryNeeds("this language model", resident, tokens * _TOKEN_BYTES)
        self._needs.check_so_far(self._megabytes)

    def watching(self, batches: Iterable[T]) -> Iterator[T]:
        """Passes the batches on, and checks what the whole text needs after the last one."""
        yield from batches
        self._needs.check(self._megabytes)
