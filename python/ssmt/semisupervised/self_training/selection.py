"""The selection step: the indexes of the candidates to learn from. An index may be repeated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ssmt.runtime.arguments import share, whole_number
from ssmt.semisupervised.monolingual import Floats
from ssmt.semisupervised.self_training.nbest_lists import Indexes, NbestLists

Select: TypeAlias = Callable[[NbestLists, Floats, np.random.Generator], Indexes]

_LARGEST_SAMPLE = 10**8


@dataclass(frozen=True)
class _Sized:
    k: int | None = None

    def __post_init__(self) -> None:
        if self.k is not None:
            whole_number("the sample size", self.k, 1, _LARGEST_SAMPLE)


class ImportanceSampling(_Sized):
    """Draws `k` of all sentences' candidates, with replacement, in proportion to their scores.

    By default, `k` is the number of sentences.
    """

    def __call__(self, lists: NbestLists, scores: Floats, generator: np.random.Generator) -> Indexes:
        return generator.choice(len(scores), self.k or len(lists.firsts), p=scores / scores.sum())


class TopK(_Sized):
    """Takes each sentence's best candidate, and keeps the `k` highest of those; by default, half of them."""

    def __call__(self, lists: NbestLists, scores: Floats, generator: np.random.Generator) -> Indexes:
        best = lists.best(scores)
        return best[np.argsort(-scores[best], kind="stable")[: self.k or (len(best) + 1) // 2]]


@dataclass(frozen=True)
class Threshold:
    """Each sentence's best candidate, if it scores at least `least`."""

    least: float

    def __post_init__(self) -> None:
        share("the threshold", self.least)

    def __call__(self, lists: NbestLists, scores: Floats, generator: np.random.Generator) -> Indexes:
        best = lists.best(scores)
        return best[scores[best] >= self.least]


def keep_all(lists: NbestLists, scores: Floats, generator: np.random.Generator) -> Indexes:
    """Each sentence's best candidate."""
    return lists.best(scores)
