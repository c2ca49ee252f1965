"""Chooses a block ITG's settings by cross-validation on the labelled pairs."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ssmt.alignment.labelled.entropy import STEPS, Objective, Vector, entropy_regularization
from ssmt.alignment.labelled.supervised_ibm4 import credit
from ssmt.formats.links import GoldLinks

# These are the values that are tried. The L2 weights are large, since the trees leave little to learn.
_L2_WEIGHTS = (10.0, 50.0, 250.0)
_BLENDS = (0.0, 0.25, 0.5, 0.75)
_THRESHOLDS = np.arange(0.25, 0.76, 0.025)
# On a few dozen pairs, the best blend and threshold are mostly noise, and these do better. So each is charged
# this many errors, times the square of its distance from the usual value, counted in these steps.
_USUAL_BLEND, _USUAL_THRESHOLD = 0.5, 0.375
_BLEND_STEP, _THRESHOLD_STEP = 0.25, 0.1
_ERRORS_PER_STEP = 6.0
_ALPHAS = (Objective.alpha, 1.0)
_GAMMAS = (0.1, 0.5)
# Near zero the entropy's gradient shrinks with α, so a small α is tried with larger weights.
_SMALL_ALPHA_GAMMAS = (1.0, 5.0)
# Links in a band of this width around the threshold count in part, so that a few cannot decide the choice.
_SOFTNESS = 0.25
# From the supervised optimum, this many steps are enough to show whether the entropy term helps.
_ENTROPY_STEPS = 8
# The search keeps the entropy term only if it gains this many standard errors, since folds are noisy.
_STANDARD_ERRORS = 2.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Choice:
    """Settings with their AER in percent, its numerator and denominator by pair, and each fold's weights."""

    objective: Objective
    blend: float
    threshold: float
    aer: float
    errors: Vector
    sizes: Vector
    thetas: list[Vector]

    def penalised_error_rate(self) -> float:
        blend_steps = (self.blend - _USUAL_BLEND) / _BLEND_STEP
        threshold_steps = (self.threshold - _USUAL_THRESHOLD) / _THRESHOLD_STEP
        penalty = _ERRORS_PER_STEP * (blend_steps**2 + threshold_steps**2)
        return float((self.errors.sum() + penalty) / max(self.sizes.sum(), 1))

    def is_significantly_better(self, other: "Choice") -> bool:
        share = other.aer / 100
        gains = (other.errors - share * other.sizes) - (self.errors - share * self.sizes)
        return bool(gains.mean() > _STANDARD_ERRORS * gains.std(ddof=1) / math.sqrt(len(gains)))


@dataclass(frozen=True)
class CrossValidation:
    """`folds` has the fold of each labelled pair. The core assigns them, since its trees use them too."""

    objective: Objective
    gold: Sequence[GoldLinks]
    folds: Sequence[int]
    optimizer: str

    def choose(
        self,
        alpha: float | None = None,
        gamma: float | Literal["auto"] | None = None,
        l2: float | None = None,
    ) -> Choice:
        """Takes the settings as `ItgOptions` does. The blend and the threshold are always cross-validated."""
        weights = _L2_WEIGHTS if l2 is None else [l2]
        supervised = _best([self.score(replace(self.objective, gamma=0.0, l2=weight)) for weight in weights])

        def with_entropy(alpha: float, gamma: float) -> Choice:
            return self.score(replace(supervised.objective, alpha=alpha, gamma=gamma), supervised.thetas)

        if gamma == "auto" or (gamma is None and alpha is not None):
            alphas = _ALPHAS if alpha is None else [alpha]
            tried = [
                with_entropy(a, g) for a in alphas for g in (_SMALL_ALPHA_GAMMAS if a < 0.1 else _GAMMAS)
            ]
            return _best([one for one in tried if one.is_significantly_better(supervised)] or [supervised])
        return with_entropy(self.objective.alpha if alpha is None else alpha, gamma) if gamma else supervised

    def score(self, objective: Objective, starts: list[Vector] | None = None) -> Choice:
        """Cross-validates one objective. `starts` has weights to start from for each fold."""
        thetas, rows = [], []
        for fold in sorted(set(self.folds)):
            held_out = [n for n, own in enumerate(self.folds) if own == fold]
            rest = objective.labelled.subset([n for n, own in enumerate(self.folds) if own != fold])
            start, steps = (starts[fold], _ENTROPY_STEPS) if starts else (None, STEPS)
            without = replace(objective, labelled=rest)
            thetas.append(entropy_regularization(without, start=start, optimizer=self.optimizer, steps=steps))
            found = objective.labelled.subset(held_out).posteriors(thetas[-1])
            for n, links in zip(held_out, found, strict=True):
                rows += [(n, own, trees, credit(link, self.gold[n])) for link, own, trees in links]
        pairs, posteriors, trees, hits = np.array(rows, dtype=float).reshape(-1, 4).T
        sure_links = np.array([len(gold.sure) for gold in self.gold])

        def choice(blend: float, threshold: float) -> Choice:
            kept = np.clip(((1 - blend) * posteriors + blend * trees - threshold) / _SOFTNESS + 0.5, 0, 1)
            sizes = np.bincount(pairs.astype(int), kept, len(self.gold)) + sure_links
            errors = sizes - np.bincount(pairs.astype(int), kept * hits, len(self.gold))
            aer = 100 * errors.sum() / max(sizes.sum(), 1)
            return Choice(objective, blend, round(float(threshold), 3), aer, errors, sizes, thetas)

        choices = [choice(blend, threshold) for blend in _BLENDS for threshold in _THRESHOLDS]
        best = min(choices, key=Choice.penalised_error_rate)
        entropy = f"alpha {objective.alpha:g}, gamma {objective.gamma:g}" if objective.gamma else "gamma 0"
        _log.info("L2 weight %g, %s: cross-validated AER %.2f", objective.l2, entropy, best.aer)
        return best


def _best(choices: list[Choice]) -> Choice:
    return min(choices, key=lambda choice: choice.aer)
