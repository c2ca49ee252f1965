"""Active learning: which lines of a pool a person should translate next.

The rule is feature decay (Biçici and Yuret 2011). A stem, word or n-gram is worth the number of other lines
that have it, and much less each time that it is picked. The line with the most worth per word goes next.
"""

from collections.abc import Iterable, Iterator
from math import isqrt

import numpy as np

from ssmt.corpora.pool import KINDS, TRIGRAM, Array, Pool, Rows
from ssmt.errors import InputError
from ssmt.runtime.arguments import sentences, whole_number
from ssmt.translation.translator import Translator

# These were chosen on dev sets. A feature keeps this share of its worth when a line with it is picked.
_DECAY = 0.2
_TRIGRAM_WEIGHT = 0.5
# A line costs this many words more than it has. Without that, fragments win, and they teach no word order.
_LINE_COST = 2
# A feature that no other line has is worth this much, so that any line is better than none.
_LEAST_WORTH = 0.01
# No feature is worth more than this share of the lines, or this many in a small pool. The commonest words
# will be picked anyway, and would put lines such as "in the" first.
_MOST_SHARE, _MOST_LINES = 0.01, 50
# With a model, lines for this many times the budget are translated, to find those that it is least sure of.
_CANDIDATES = 4
_LEAST_DOUBT = 0.01


def pick(
    lines: Iterable[str], words: int, model: Translator | None = None, *, threads: int | None = None
) -> list[str]:
    """The lines most worth translating, best first and unchanged, with at most `words` words in all.

    Words are what white space separates. Repeats and junk are never picked. With a `model`, lines that it
    can translate already are worth less.
    """
    words = whole_number("the number of words", words, 0, 1 << 48)
    if model is not None and not isinstance(model, Translator):
        raise InputError("pick takes a Translator as its model; for a file, call Translator.load")
    pool = Pool(sentences("pick", lines), "unicode-1" if model is None else model.core.tokenizer)
    if not pool.lines:
        return []
    features, counts = pool.features()
    worth = np.subtract(counts, 1 - _LEAST_WORTH, dtype=np.float32)
    worth.clip(max=max(_MOST_SHARE * len(pool.lines), _MOST_LINES), out=worth)
    worth[TRIGRAM :: len(KINDS)] *= _TRIGRAM_WEIGHT
    del counts
    lengths = np.array([len(line.split()) for line in pool.lines])
    # In a script without spaces, a whole line may count as one word, yet takes longer the longer it is.
    costs = np.maximum(lengths, np.diff(pool.tokens.starts) / 2) + _LINE_COST
    if model is None:
        return [pool.lines[line] for line in _greedy(features, worth, costs, lengths, words)]

    # A word that the model translates counts as picked once.
    known = np.flatnonzero([model.core.coverage(0, [word])[1] == 1 for word in pool.vocabulary])
    worth[pool.word_features(known)] *= _DECAY
    # A line that is longer than the budget could not be picked, so it must not take a candidate's place.
    lengths = np.where(lengths <= words, lengths, _CANDIDATES * words + 1)
    candidates = np.fromiter(_greedy(features, worth.copy(), costs, lengths, _CANDIDATES * words), np.int64)
    texts = [pool.lines[line] for line in candidates]
    doubts = [
        max(1 - sure, _LEAST_DOUBT) for _, sure in model.translate_with_confidence(texts, threads=threads)
    ]
    chosen = _greedy(features.of(candidates), worth, costs[candidates] / doubts, lengths[candidates], words)
    return [texts[line] for line in chosen]


def _greedy(features: Rows, worth: Array, costs: Array, lengths: Array, budget: int) -> Iterator[int]:
    """Yields the best line that fits, again and again, and lowers `worth` as it goes.

    Scores only fall, so an old one is an upper bound, and only the lines with the highest need scoring again.
    """
    bounds = np.full(len(costs), np.inf)
    # This balances the work of finding a shortlist against that of scoring it after each pick.
    size = 3 * isqrt(len(costs)) + 1
    while len(left := np.flatnonzero((bounds >= 0) & (lengths <= budget))):
        threshold = 0.0
        if len(left) > size:
            order = np.argpartition(-bounds[left], size)
            threshold, left = bounds[left[order[size]]], np.sort(left[order[:size]])
        shortlist = features.of(left)
        while True:
            scores = shortlist.sums(worth) / costs[left]
            bounds[left] = scores = np.where((bounds[left] >= 0) & (lengths[left] <= budget), scores, -1)
            if scores[best := scores.argmax()] < threshold:
                break
            line = int(left[best])
            yield line
            worth[features.row(line)] *= _DECAY
            bounds[line], budget = -1, budget - int(lengths[line])
            if 2 * len(rivals := left[scores >= threshold]) < len(left):
                left, shortlist = rivals, features.of(rivals)
