"""Which of many scored pairs or lines to keep."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ssmt.errors import InputError
from ssmt.runtime.arguments import share, whole_number


@dataclass(frozen=True, kw_only=True)
class Keeping:
    """Keeps those that score at least `threshold`, or the best `share` or `count` of them."""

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

    def verdicts(self, scores: Iterable[float], usual_threshold: float = 0) -> Iterator[bool]:
        """`usual_threshold` holds where no field is set."""
        if self.share is None and self.count is None:
            least = usual_threshold if self.threshold is None else self.threshold
            return (score >= least for score in scores)
        held = array("f", scores)
        return _best(held, round(self.share * len(held)) if self.share is not None else self.count or 0)


def _best(scores: Sequence[float], count: int) -> Iterator[bool]:
    """Of equal scores, the earlier are kept. Minus infinity never is."""
    import numpy

    values = numpy.asarray(scores)
    count = min(count, int(numpy.isfinite(values).sum()))
    least = float(numpy.partition(values, -count)[-count]) if count else math.inf
    ties = count - int((values > least).sum())
    for score in scores:
        ties -= score == least
        yield score > least or (score == least and ties >= 0)
