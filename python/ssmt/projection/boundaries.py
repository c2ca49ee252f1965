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
from ssmt.projection.pairs import LinkedSides

# This is added to probabilities before taking their log, so that no link counts as certain or impossible.
_SMOOTHING = 0.02
# This weights the log probability that the first and last tokens of a run are linked to the span.
_EDGE_WEIGHT = 0.5
# A run loses this much for each expected link from its tokens to source words outside the span.
_OUTSIDE_LINK_COST = 0.3


class ProjectedSpan(NamedTuple):
    """`end` is exclusive. `confidence`, from 0 to 1, is higher the likelier both boundaries are right."""

    start: int
    end: int
    confidence: float


class SoftLinks:
    """One pair's link posteriors."""

    def __init__(self, alignment: Alignment | LinkedSides) -> None:
        self._rows: list[dict[int, float]] = [{} for _ in alignment.source]
        for (source, target), posterior in zip(alignment.links, alignment.probabilities, strict=True):
            self._rows[source][target] = posterior
        linked = self.link_probabilities(range(len(self._rows)))
        self._linked = [linked.get(target, 0.0) for target in range(len(alignment.target))]
        self._linked_before = [0.0, *accumulate(self._linked)]

    def link_probabilities(self, sources: range) -> dict[int, float]:
        """For each target token, the probability that it is linked to one of these source tokens."""
        sums: dict[int, float] = {}
        for source in sources:
            for target, posterior in self._rows[source].items():
                sums[target] = sums.get(target, 0.0) + posterior
        return {target: min(probability, 1.0) for target, probability in sorted(sums.items())}

    def place(self, sources: range, taken: Container[int] = ()) -> ProjectedSpan | None:
        """Finds the best run that covers no token of `taken`. Its confidence is relative to all runs."""
        linked = self.link_probabilities(sources)
        # An open run has a start but no end yet. We keep the best score of these, and their log sum.
        best_open, best_start = -math.inf, 0
        all_open = total = -math.inf
        best = (-math.inf, 0, 0)
        for target, gap, gap_cost, inside, edge in self._steps(linked):
            best_open = -math.inf if any(token in taken for token in gap) else best_open - gap_cost
            all_open -= gap_cost
            # A run of one token gets the edge score only once.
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
        has_link = 1 - math.prod(1 - probability for probability in linked.values())
        return ProjectedSpan(start, end, math.exp(score - total) * has_link)

    def _steps(self, linked: dict[int, float]) -> Iterator[tuple[int, range, float, float, float]]:
        """Yields each linked token, the gap before it, the gap's cost, and its inside and edge scores."""
        after = next(iter(linked), 0)
        for target, own in linked.items():
            gap_cost = _OUTSIDE_LINK_COST * (self._linked_before[target] - self._linked_before[after])
            inside = -math.log(1 + _SMOOTHING - own) - _OUTSIDE_LINK_COST * (self._linked[target] - own)
            yield (
                target,
                range(after, target),
                gap_cost,
                inside,
                _EDGE_WEIGHT * math.log(own + _SMOOTHING),
            )
            after = target + 1


def _log_add(first: float, second: float) -> float:
    """Returns log(exp(first) + exp(second)). At least one of the two must be finite."""
    return max(first, second) + math.log1p(math.exp(-abs(first - second)))
