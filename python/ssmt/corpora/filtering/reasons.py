"""Why a pair is dropped."""

from typing import NamedTuple

# Pairs with these faults score 0, and are never kept.
CERTAIN = ("empty", "junk", "copy", "duplicate", "too-long")
# A user may allow these faults.
ALLOWABLE = ("junk", "copy", "duplicate", "language", "swapped", "numbers", "truncated", "misaligned")
# The reason of a pair that is likelier right than wrong, but misses the user's cutoff.
LOW_SCORE = "low-score"


class Verdict(NamedTuple):
    """The probability that a pair has no fault and, if that is below a half, its likeliest fault."""

    score: float
    reason: str | None
