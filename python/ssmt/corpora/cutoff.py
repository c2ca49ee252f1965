"""The rule that decides which scored pairs or lines are kept."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ssmt.errors import InputError
from ssmt.runtime.arguments import share, whole_number


@dataclass(frozen=True, kw_only=True)
class Cutoff:
    """Keeps the items that score at least `threshold`, or the best `share` or `count` of them."""

    threshold: float | None = None
    share: float | None = None
    count: int | None = None

    def __post_init__(self) -> None:
        if [self.threshold, self.share, self.count].count(None) < 2:
            raise InputError("give only one of a threshold, a share and a count")
        if self.threshold is not None and not math.isfinite(self.threshold):
            raise InputError(f"the threshold must be a finite number, not {self.threshold}")
        if self.share is not None:
            share("the share to keep", self.share)
        if self.count is not None:
            whole_number("the count to keep", self.count, 0, 10**12)

    def keeps(self, scores: Iterable[float], default_threshold: float = 0) -> Iterator[bool]:
        """Yields whether each score is kept. `default_threshold` applies if no field is set."""
        if self.share is None and self.count is None:
            lowest_kept = default_threshold if self.threshold is None else self.threshold
            return (score >= lowest_kept for score in scores)
        all_scores = array("f", scores)
        count = (self.count or 0) if self.share is None else round(self.share * len(all_scores))
        return _among_best(all_scores, count)


def _among_best(scores: Sequence[float], count: int) -> Iterator[bool]:
    """Yields whether each score is among the `count` best. Earlier ones win ties; -inf is never kept."""
    import numpy

    values = numpy.asarray(scores)
    count = min(count, int(numpy.isfinite(values).sum()))
    lowest_kept = float(numpy.partition(values, -count)[-count]) if count else math.inf
    ties = count - int((values > lowest_kept).sum())
    for score in scores:
        ties -= score == lowest_kept
        yield score > lowest_kept or (score == lowest_kept and ties >= 0)
