"""Estimates the least memory in which a translator can be trained, from the size of its text."""

from collections.abc import Sequence

from ssmt.runtime.memory import MB, MemoryNeeds

# The interpreter, a batch of text, the aligner's first pass, the context networks and the decoder's caches.
_FIXED_BYTES = 250 * MB
# Each distinct word takes this much, in the vocabularies and in the tables that are indexed by word.
_WORD_BYTES = 500
# Each word of the dev set takes this much, for its n-best lists in all rounds.
_TUNED_WORD_BYTES = 5_000
# For each token, on either side or in the target text, about this much is read or written at random.
_TOKEN_BYTES = 10


def memory_needs(sizes: Sequence[int] = (0, 0, 0), tuned_words: int = 0) -> MemoryNeeds:
    """`sizes` are those of the core's `TrainingData`."""
    tokens, text_tokens, words = sizes
    resident = _FIXED_BYTES + words * _WORD_BYTES + tuned_words * _TUNED_WORD_BYTES
    return MemoryNeeds("this translator", resident, (tokens + text_tokens) * _TOKEN_BYTES)
