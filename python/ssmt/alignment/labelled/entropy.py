"""Entropy regularisation of a block ITG (Haffari, Razmara and Popowich).

The weights θ maximise the paper's objective (1), here with an L2 term:

    mean over labelled pairs of log P(y|x)  -  γ · mean over unlabelled pairs of R_α(P(·|x))
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ssmt import _core
from ssmt.alignment.training import OPTIMIZERS
from ssmt.errors import InputError
from ssmt.runtime.arguments import one_of
from ssmt.runtime.jobs import Job

Vector: TypeAlias = NDArray[np.float64]
Differentiated: TypeAlias = tuple[float, Vector]

# Optimisation takes at most this many steps, since it starts from good weights.
STEPS = 40
# It also stops once a step improves the objective by less than this share.
_TOLERANCE = 1e-5
# An α this near 1 gives Shannon's entropy, since the general formula would divide by nearly zero.
_SHANNON_WITHIN = 1e-6


class Forests:
    """The pruned forests of some sentence pairs. Each method gives a mean over them, and its gradient."""

    def __init__(self, core: _core.Forests, threads: int | None = None) -> None:
        self.core = core
        self._threads = threads

    def __len__(self) -> int:
        return len(self.core)

    def subset(self, indexes: list[int]) -> "Forests":
        return Forests(self.core.subset(indexes), self._threads)

    def log_partition(self, theta: Vector) -> Differentiated:
        return self._mean("partition", theta)

    def gold_log_partition(self, theta: Vector) -> Differentiated:
        """Sums over the alignments nearest to the gold links, which are often outside the grammar."""
        return self._mean("gold-partition", theta)

    def expected_score(self, theta: Vector) -> Differentiated:
        return self._mean("score", theta)

    def best_score(self, theta: Vector) -> Differentiated:
        return self._mean("best-score", theta)

    def posteriors(self, theta: Vector) -> list[list[tuple[tuple[int, int], float, float]]]:
        """For each pair, its links with their posteriors and their probabilities according to the trees."""
        with Job(self._threads) as job:
            return self.core.posteriors(job, theta.tolist())

    def _mean(self, what: str, theta: Vector) -> Differentiated:
        with Job(self._threads) as job:
            value, gradient = self.core.expect(job, what, theta.tolist())
        return value / max(len(self), 1), np.array(gradient) / max(len(self), 1)


def log_likelihood(labelled: Forests, theta: Vector) -> Differentiated:
    log_gold, expected_in_gold = labelled.gold_log_partition(theta)
    log_z, expected = labelled.log_partition(theta)
    return log_gold - log_z, expected_in_gold - expected


def renyi_entropy(unlabelled: Forests, theta: Vector, alpha: float) -> Differentiated:
    """R_α = log Σ P(y)^α / (1 - α), for any α from 0 to infinity."""
    log_z, expected = unlabelled.log_partition(theta)
    if alpha == math.inf:
        score, gradient = unlabelled.best_score(theta)
    elif abs(alpha - 1) < _SHANNON_WITHIN:
        score, gradient = unlabelled.expected_score(theta)
    else:
        log_z_alpha, expected_alpha = unlabelled.log_partition(alpha * theta)
        return (log_z_alpha - alpha * log_z) / (1 - alpha), alpha * (expected_alpha - expected) / (1 - alpha)
    return log_z - score, expected - gradient


@dataclass(frozen=True)
class Objective:
    """The function to maximise. `l2` pulls the weights towards `prior`, less so with more labelled pairs."""

    labelled: Forests
    unlabelled: Forests
    prior: Vector
    alpha: float = 0.01
    gamma: float = 0.0
    l2: float = 30.0

    def __post_init__(self) -> None:
        check_settings(self.alpha, self.gamma, self.l2)

    def __call__(self, theta: Vector) -> Differentiated:
        value, gradient = log_likelihood(self.labelled, theta)
        pull = self.l2 / len(self.labelled) * (theta - self.prior)
        value, gradient = value - float(pull @ (theta - self.prior)) / 2, gradient - pull
        if self.gamma:
            entropy, entropy_gradient = renyi_entropy(self.unlabelled, theta, self.alpha)
            value, gradient = value - self.gamma * entropy, gradient - self.gamma * entropy_gradient
        return value, gradient


def check_settings(alpha: float | None, gamma: float | None, l2: float | None) -> None:
    if alpha is not None and not (0 <= alpha <= 1e6 or alpha == math.inf):
        raise InputError(f"alpha must be from 0 to 1,000,000, or inf, not {alpha}")
    if gamma is not None and (isinstance(gamma, str) or not 0 <= gamma <= 1e6):
        raise InputError(f"gamma must be from 0 to 1,000,000, or auto, not {gamma}")
    if l2 is not None and not 0 < l2 <= 1e9:
        raise InputError(f"the L2 weight must be above 0, and at most 1e9, not {l2}")


def entropy_regularization(
    objective: Objective, *, start: Vector | None = None, optimizer: str = OPTIMIZERS[0], steps: int = STEPS
) -> Vector:
    """The weights that maximise `objective`.

    The entropy term makes it not concave, so the search starts from the supervised optimum, or `start`.
    """
    maximizers = dict(zip(OPTIMIZERS, (_lbfgs, _gradient_ascent), strict=True))
    maximize = maximizers[one_of("the optimizer", optimizer, OPTIMIZERS)]
    if start is None:
        start = maximize(replace(objective, gamma=0.0), objective.prior, steps)
        if not objective.gamma:
            return start
    return maximize(objective, start, steps)


def _lbfgs(objective: Callable[[Vector], Differentiated], theta: Vector, steps: int) -> Vector:
    from scipy.optimize import minimize

    def loss(theta: Vector) -> Differentiated:
        value, gradient = objective(theta)
        return -value, -gradient

    options = {"maxiter": steps, "maxfun": 2 * steps, "ftol": _TOLERANCE}
    return np.asarray(minimize(loss, theta, jac=True, method="L-BFGS-B", options=options).x)


def _gradient_ascent(objective: Callable[[Vector], Differentiated], theta: Vector, steps: int) -> Vector:
    """The paper's optimiser. The step size grows while steps help, and is halved when one does not."""
    rate, (value, gradient) = 0.01, objective(theta)
    # It gets five times the steps of L-BFGS, since each gains far less.
    for _ in range(5 * steps):
        tried = theta + rate * gradient
        tried_value, tried_gradient = objective(tried)
        if tried_value > value:
            theta, value, gradient, rate = tried, tried_value, tried_gradient, 1.2 * rate
        else:
            rate /= 2
    return theta
