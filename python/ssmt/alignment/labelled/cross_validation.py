"""A block ITG's settings, chosen by how they align the labelled pairs that training did not see."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ssmt.alignment.labelled.entropy import STEPS, Objective, Vector, entropy_regularization
from ssmt.formats.links import GoldLinks

_L2_WEIGHTS = (10.0, 50.0, 250.0)
_ALPHAS = (0.01, 1.0)
# By α. Near zero, the entropy's gradient shrinks with α.
_SMALL_ALPHA_GAMMAS = (1.0, 5.0)
_GAMMAS = (0.1, 0.5)
_BLENDS = (0.0, 0.25, 0.5, 0.75)
_THRESHOLDS = np.arange(0.25, 0.76, 0.025)
# A link this near the threshold counts in part, so that a few links cannot decide the choice.
_SOFTNESS = 0.25
# From the supervised optimum, a few steps show whether the entropy term helps.
_ENTROPY_STEPS = 8
# How many standard errors the entropy term must gain.
_CONFIDENCE = 2.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Choice:
    """Settings, with their error rate in percent, and the parts of it that each held-out pair gave."""

    objective: Objective
    blend: float
    threshold: float
    aer: float
    errors: Vector
    sizes: Vector
    thetas: list[Vector]

    def is_surely_better(self, other: "Choice") -> bool:
        share = other.aer / 100
        gains = (other.errors - share * other.sizes) - (self.errors - share * self.sizes)
        return bool(gains.mean() > _CONFIDENCE * gains.std(ddof=1) / math.sqrt(len(gains)))


@dataclass(frozen=True)
class CrossValidation:
    """Labelled pair `n` is in fold `n % folds`."""

    objective: Objective
    gold: Sequence[GoldLinks]
    folds: int
    optimizer: str = "lbfgs"

    def choose(self, alpha: float | None, gamma: float | None, l2: float | None) -> Choice:
        """Settings that are `None` are chosen. Then γ is 0 unless another value is surely better."""
        weights = _L2_WEIGHTS if l2 is None else [l2]
        supervised = _best([self.score(replace(self.objective, gamma=0.0, l2=weight)) for weight in weights])
        tried = [
            self.score(replace(supervised.objective, alpha=a, gamma=g), supervised.thetas)
            for a in (_ALPHAS if alpha is None else [alpha])
            for g in ((_SMALL_ALPHA_GAMMAS if a < 0.1 else _GAMMAS) if gamma is None else [gamma])
            if g
        ]
        if gamma is None:
            tried = [choice for choice in tried if choice.is_surely_better(supervised)]
        return _best(tried or [supervised])

    def score(self, objective: Objective, starts: list[Vector] | None = None) -> Choice:
        thetas, rows = [], []
        for fold in range(self.folds):
            held_out = list(range(fold, len(self.gold), self.folds))
            rest = objective.labelled.subset([n for n in range(len(self.gold)) if n % self.folds != fold])
            start, steps = (starts[fold], _ENTROPY_STEPS) if starts else (None, STEPS)
            thetas.append(
                entropy_regularization(
                    replace(objective, labelled=rest), start=start, optimizer=self.optimizer, steps=steps
                )
            )
            for n, links in zip(
                held_out, objective.labelled.subset(held_out).posteriors(thetas[-1]), strict=True
            ):
                sure, possible = self.gold[n].sure, self.gold[n].possible
                rows += [
                    (n, posterior, trees, (link in sure) + (link in possible))
                    for link, posterior, trees in links
                ]
        pairs, posteriors, trees, hits = np.array(rows, dtype=float).reshape(-1, 4).T
        sure_links = np.array([len(gold.sure) for gold in self.gold])

        def choice(blend: float, threshold: float) -> Choice:
            kept = np.clip(((1 - blend) * posteriors + blend * trees - threshold) / _SOFTNESS + 0.5, 0, 1)
            sizes = np.bincount(pairs.astype(int), kept, len(self.gold)) + sure_links
            errors = sizes - np.bincount(pairs.astype(int), kept * hits, len(self.gold))
            aer = 100 * errors.sum() / max(sizes.sum(), 1)
            return Choice(objective, blend, round(float(threshold), 3), aer, errors, sizes, thetas)

        best = _best([choice(blend, threshold) for blend in _BLENDS for threshold in _THRESHOLDS])
        entropy = f"alpha {objective.alpha:g}, gamma {objective.gamma:g}" if objective.gamma else "gamma 0"
        _log.info("L2 weight %g, %s: cross-validated AER %.2f", objective.l2, entropy, best.aer)
        return best


def _best(choices: list[Choice]) -> Choice:
    return min(choices, key=lambda choice: choice.aer)
