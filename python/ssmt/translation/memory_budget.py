"""Estimates the memory that training a translator will take, from the size of its text.

The rates are a little above the peaks measured on Europarl, from 200 to 500,000 pairs. They leave out the
phrase table, which is the largest part: that gets what is left of the budget, and moves to disk beyond it.
"""

import math

from ssmt import _core
from ssmt.errors import InputError

_MB = 1_000_000
# The interpreter, a batch of text, the aligner's first pass, and what the allocator holds back.
_FIXED_BYTES = 350 * _MB
# Each distinct word takes this much, in the vocabularies and the aligner's tables.
_WORD_BYTES = 150
# Each word of the dev set takes this much, for its n-best lists in all rounds.
_TUNED_WORD_BYTES = 5_000
# Each token of the corpus, on either side, takes this much if phrases and n-grams have the usual length.
_TOKEN_BYTES = 66
_USUAL_LENGTH = 5
# The allocator keeps this much per token from a first model, which is trained to tune on held-out pairs.
_LEFT_OVER_BYTES = 3
# Each further word of phrase length adds this much per token.
_LONGER_PHRASE_BYTES = 12
# Each order of a language model takes this much per target token.
_NGRAM_BYTES = 35


def table_bytes(
    megabytes: int, data: _core.TrainingData, tuned_words: int, phrase_length: int, order: int, *, twice: bool
) -> int:
    """The bytes that a budget leaves for the phrase table. With `twice`, two models are trained in turn."""
    tokens, text_tokens, words = data.sizes
    longer_phrases, longer_ngrams = (max(0, length - _USUAL_LENGTH) for length in (phrase_length, order))
    needed = (
        _FIXED_BYTES
        + words * _WORD_BYTES
        + tuned_words * _TUNED_WORD_BYTES
        + tokens * (_TOKEN_BYTES + longer_phrases * _LONGER_PHRASE_BYTES + longer_ngrams * _NGRAM_BYTES / 2)
        + tokens * (_LEFT_OVER_BYTES if twice else 0)
        + text_tokens * (_USUAL_LENGTH + longer_ngrams) * _NGRAM_BYTES
    )
    if needed > megabytes * _MB:
        raise InputError(
            f"this translator needs about {math.ceil(needed / _MB)} MB to train, and the budget is "
            f"{megabytes} MB; raise --memory, or use less text"
        )
    return int(megabytes * _MB - needed)
