"""Warns of the pairs that an aligner skipped, or split in a way that other tools would not."""

import warnings

from ssmt.data.corpus import Corpus, Pairs
from ssmt.errors import SsmtWarning

# A warning names this many pairs, so that it fits a line.
_PAIRS_NAMED = 3


class PairProblems:
    def __init__(self, max_length: int) -> None:
        self._descriptions = (
            "an empty side, and no links",
            f"a side of over {max_length:,} tokens, and no links (train with a higher --max-length)",
            "a no-break or other Unicode space, which separates tokens as any space does",
        )
        self._counts = [0 for _ in self._descriptions]
        self._examples: list[list[int]] = [[] for _ in self._descriptions]
        self._pairs = 0

    def add_batch(self, pairs: int, found: list[list[int]]) -> None:
        """`found` lists the batch's pairs that are empty, those that are too long, and those oddly spaced."""
        for kind, indexes in enumerate(found):
            self._counts[kind] += len(indexes)
            wanted = _PAIRS_NAMED - len(self._examples[kind])
            self._examples[kind] += (self._pairs + index for index in indexes[:wanted])
        self._pairs += pairs

    def warn(self, pairs: Pairs) -> None:
        place = pairs.place if isinstance(pairs, Corpus) else "pairs[{}]".format
        for problem, count, examples in zip(self._descriptions, self._counts, self._examples, strict=True):
            if count:
                subject = "1 pair has" if count == 1 else f"{count:,} pairs have"
                places = "; ".join(map(place, examples)) + ("; ..." if count > len(examples) else "")
                warnings.warn(f"{subject} {problem}: {places}", SsmtWarning, stacklevel=4)
