"""Estimates the least memory in which a translator can be trained, from the size of its text."""

from collections.abc import Sequence

from ssmt.lm.memory_budget import ORDER_BYTES
from ssmt.runtime.memory import MB, MemoryNeeds

# The interpreter, a batch of text, and the aligner's first pass.
_FIXED_BYTES = 120 * MB
# Each distinct word takes this much, in the vocabularies and in the tables that are indexed by word.
_WORD_BYTES = 500
# Each word of the dev set takes this much, for the decoder's caches and the n-best lists of all rounds.
_TUNED_WORD_BYTES = 8_000
# For each token, on either side or in the target text, about this much is read or written at random.
_TOKEN_BYTES = 10


def memory_needs(order: int, sizes: Sequence[int] = (0, 0, 0), tuned_words: int = 0) -> MemoryNeeds:
    """`sizes` are those of the core's `TrainingData`."""
    tokens, text_tokens, words = sizes
    resident = _FIXED_BYTES + order * ORDER_BYTES + words * _WORD_BYTES + tuned_words * _TUNED_WORD_BYTES
    return MemoryNeeds("this translator", resident, (tokens + text_tokens) * _TOKEN_BYTES)
