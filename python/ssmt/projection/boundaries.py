"""Where a span of source tokens lies in the translation.

Each run of target tokens that starts and ends with a link to the span is a candidate. Its score, a log
probability, rises with the links to the span that it covers and falls with the links to other words, so a
weak link far from the rest is left out. The weights were chosen on the dev sets of XL-WA.
"""

import math
from collections.abc import Container, Iterator
from itertools import accumulate
from typing import NamedTuple

from ssmt.alignment.linking import Alignment

# No posterior is taken as certain.
_DOUBT = 0.02
_EDGE_WEIGHT = 0.5
_FOREIGN_COST = 0.3


class ProjectedSpan(NamedTuple):
    """`end` is exclusive. `confidence`, from 0 to 1, is higher the likelier both boundaries are right."""

    start: int
    end: int
    confidence: float


class SoftLinks:
    """One pair's link posteriors."""

    def __init__(self, alignment: Alignment) -> None:
        self._rows: list[dict[int, float]] = [{} for _ in alignment.source]
        for (source, target), posterior in zip(alignment.links, alignment.probabilities, strict=True):
            self._rows[source][target] = posterior
        linked = self.masses(range(len(self._rows)))
        self._linked = [linked.get(target, 0.0) for target in range(len(alignment.target))]
        self._linked_before = [0.0, *accumulate(self._linked)]

    def masses(self, sources: range) -> dict[int, float]:
        """How surely each target token is linked to one of these source tokens."""
        sums: dict[int, float] = {}
        for source in sources:
            for target, posterior in self._rows[source].items():
                sums[target] = sums.get(target, 0.0) + posterior
        return {target: min(mass, 1.0) for target, mass in sorted(sums.items())}

    def place(self, sources: range, taken: Container[int] = ()) -> ProjectedSpan | None:
        """The best candidate that covers no token of `taken`, with its probability among all candidates."""
        masses = self.masses(sources)
        # Scores of the runs that are still open on the right: the best one's, and the log sum of all.
        best_open, best_start = -math.inf, 0
        all_open = total = -math.inf
        best = (-math.inf, 0, 0)
        for target, gap, gap_cost, inside, edge in self._steps(masses):
            best_open = -math.inf if any(token in taken for token in gap) else best_open - gap_cost
            all_open -= gap_cost
            # A run of one token has one edge.
            total = _log_add(total, _log_add(all_open, 0.0) + inside + edge)
            all_open = _log_add(all_open, edge) + inside
            if target in taken:
                best_open = -math.inf
                continue
            score, start = (best_open, best_start) if best_open > 0 else (0.0, target)
            if score + inside + edge > best[0]:
                best = (score + inside + edge, start, target + 1)
            if edge >= best_open:
                best_open, best_start = edge, target
            best_open += inside
        score, start, end = best
        if start == end:
            return None
        has_link = 1 - math.prod(1 - mass for mass in masses.values())
        return ProjectedSpan(start, end, math.exp(score - total) * has_link)

    def _steps(self, masses: dict[int, float]) -> Iterator[tuple[int, range, float, float, float]]:
        """Each linked token, the gap before it and its cost, and its scores inside a run and at an edge."""
        after = next(iter(masses), 0)
        for target, mass in masses.items():
            gap_cost = _FOREIGN_COST * (self._linked_before[target] - self._linked_before[after])
            inside = -math.log(1 + _DOUBT - mass) - _FOREIGN_COST * (self._linked[target] - mass)
            yield target, range(after, target), gap_cost, inside, _EDGE_WEIGHT * math.log(mass + _DOUBT)
            after = target + 1


def _log_add(first: float, second: float) -> float:
    """One of the two must be finite."""
    return max(first, second) + math.log1p(math.exp(-abs(first - second)))
