"""The selection step: the indexes of the candidates to learn from. An index may be repeated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ssmt.runtime.arguments import share, whole_number
from ssmt.semisupervised.self_training.nbest_lists import Floats, Indexes, Labelling

Select: TypeAlias = Callable[[Labelling, Floats, np.random.Generator], Indexes]

_LARGEST_SAMPLE = 10**8


@dataclass(frozen=True)
class _Counted:
    k: int | None = None

    def __post_init__(self) -> None:
        if self.k is not None:
            whole_number("the sample size", self.k, 1, _LARGEST_SAMPLE)


class ImportanceSampling(_Counted):
    """Draws `k` of all sentences' candidates, with replacement, in proportion to their scores.

    By default, `k` is the number of sentences.
    """

    def __call__(self, labelling: Labelling, scores: Floats, generator: np.random.Generator) -> Indexes:
        return generator.choice(len(scores), self.k or len(labelling.firsts), p=scores / scores.sum())


class TopK(_Counted):
    """The best candidates of the `k` sentences whose best score highest; by default, of half of them."""

    def __call__(self, labelling: Labelling, scores: Floats, generator: np.random.Generator) -> Indexes:
        best = labelling.best(scores)
        return best[np.argsort(-scores[best], kind="stable")[: self.k or (len(best) + 1) // 2]]


@dataclass(frozen=True)
class Threshold:
    """Each sentence's best candidate, if it scores at least `least`."""

    least: float

    def __post_init__(self) -> None:
        share("the threshold", self.least)

    def __call__(self, labelling: Labelling, scores: Floats, generator: np.random.Generator) -> Indexes:
        best = labelling.best(scores)
        return best[scores[best] >= self.least]


def keep_all(labelling: Labelling, scores: Floats, generator: np.random.Generator) -> Indexes:
    """Each sentence's best candidate."""
    return labelling.best(scores)
