"""Sentences of varied length in two made-up languages that share no word and no cognate."""

import random
from itertools import accumulate, product


def _words(consonants, vowels):
    words = ["".join(letters) for letters in product(consonants, vowels, repeat=3)]
    return random.Random(0).sample(words, 600)


WORDS = list(zip(_words("bdgklmn", "aou"), _words("fhprstw", "ei"), strict=True))
_ZIPF = list(accumulate(1 / rank for rank in range(3, len(WORDS) + 3)))


def pairs(count, seed=1):
    generator, found = random.Random(seed), []
    for _ in range(count):
        words = generator.choices(WORDS, cum_weights=_ZIPF, k=generator.randint(4, 22))
        # The target leaves out a word here and there, so that lengths do not settle everything.
        sides = [word for word, _ in words], [word for _, word in words if generator.random() > 0.1]
        found.append(tuple(f"{' '.join(side).capitalize()}." for side in sides))
    return found


def documents(shapes, seed=1):
    """Two lists of sentences whose beads have these numbers of sentences, and those beads."""
    sides, beads = ([], []), []
    fresh = iter(pairs(sum(max(shape) for shape in shapes), seed))
    for shape in shapes:
        parts = [next(fresh) for _ in range(max(shape))]
        bead = []
        for side, count, texts in zip(sides, shape, zip(*parts, strict=True), strict=True):
            bead.append(tuple(range(len(side), len(side) + count)))
            side += [", ".join(texts).replace(".,", ",")] if count == 1 else texts[:count]
        beads.append(tuple(bead))
    return *sides, beads
