"""Wrong pairs that are made from a corpus's own, for the classifier to learn from."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ssmt.corpora.filtering.sampling import SampledPair
from ssmt.data.sides import SOURCE, TARGET

Pair = tuple[str, str]

# A small sample gives at most this many wrong pairs of a kind for each of its own.
_MOST_PER_PAIR = 3
# A truncated side keeps a share of its words from this range.
_KEPT_SHARES = (0.2, 0.7)
# A side that has more characters than this for each space is cut between characters.
_LONGEST_WORD = 25
# This share of truncated sides get their final mark back, so that the classifier does not go by it alone.
_CLOSED_SHARE = 0.2
# This share of extra sentences follow their side, and the others precede it.
_APPENDED_SHARE = 0.7
# A reworded side loses this share of its content words, which are taken to be those of this many characters.
_REWORDED_SHARE, _SHORTEST_CONTENT_WORD = 0.6, 4


class Noise(NamedTuple):
    """`spoil` changes one `side` of a pair, or either. It is given that side, and the same side of a partner.

    The partner is at most `reach` pairs away, in the corpus's order or when the pairs are sorted by `order`.
    """

    reason: str
    spoil: Callable[[str, str, random.Random], str]
    side: int | None = None
    order: Callable[[SampledPair], int | str] | None = None
    reach: int = 1

    @property
    def short_side(self) -> int | None:
        return self.side if self.spoil is _cut or self.side is None else 1 - self.side


def _cut(text: str, _: str, generator: random.Random) -> str:
    text = text.strip()
    pieces, space = (list(text), "") if len(text) > _LONGEST_WORD * text.count(" ") else (text.split(), " ")
    kept = space.join(pieces[: max(1, round(len(pieces) * generator.uniform(*_KEPT_SHARES)))])
    if generator.random() < _CLOSED_SHARE and kept[-1:].isalnum() and not text[-1].isalnum():
        return kept + (text[-2:] if text[-2].isspace() else text[-1])
    return kept


def _joined(text: str, other: str, generator: random.Random) -> str:
    return f"{text} {other}" if generator.random() < _APPENDED_SHARE else f"{other} {text}"


def _replaced(_: str, other: str, __: random.Random) -> str:
    return other


def _reworded(text: str, other: str, generator: random.Random) -> str:
    others = [word for word in other.split() if len(word) >= _SHORTEST_CONTENT_WORD] or [other]
    return " ".join(
        generator.choice(others)
        if len(word) >= _SHORTEST_CONTENT_WORD and generator.random() < _REWORDED_SHARE
        else word
        for word in text.split()
    )


# Sentence aligners wrongly pair neighbours, lines of like length, and lines from one template.
MISMATCHES = (
    Noise("misaligned", _replaced),
    Noise("misaligned", _replaced, order=lambda pair: len(pair.target), reach=10),
)
NEAR_MISSES = (
    Noise("misaligned", _replaced, order=lambda pair: pair.source),
    Noise("misaligned", _reworded, order=lambda pair: pair.rank),
)
NOISES = (
    *MISMATCHES,
    *NEAR_MISSES,
    Noise("truncated", _cut, SOURCE),
    Noise("truncated", _cut, TARGET),
    # A side that lacks a whole sentence is made by adding one to the other side.
    Noise("truncated", _joined, SOURCE),
    Noise("truncated", _joined, TARGET),
)


def spoiled(
    sample: Sequence[SampledPair], noise: Noise, count: int, generator: random.Random
) -> tuple[list[Pair], list[int]]:
    """Up to `count` wrong pairs, and the keys of the pairs that they were made from."""
    ordered = sample if noise.order is None else sorted(sample, key=noise.order)
    pairs, keys = [], []
    for _ in range(min(count, _MOST_PER_PAIR * len(sample))):
        index = generator.randrange(len(sample))
        step = generator.choice([-1, 1]) * generator.randint(1, noise.reach)
        pair, partner = ordered[index], ordered[(index + step) % len(sample)]
        # Pairs that share a side would give a right pair.
        if pair.source != partner.source and pair.target != partner.target:
            sides = [pair.source, pair.target]
            side = generator.randrange(2) if noise.side is None else noise.side
            sides[side] = noise.spoil(sides[side], (partner.source, partner.target)[side], generator)
            if sides != [pair.source, pair.target]:
                pairs.append((sides[0], sides[1]))
                keys.append(pair.key)
    return pairs, keys
