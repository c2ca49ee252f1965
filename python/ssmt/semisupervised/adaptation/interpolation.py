"""Linear interpolation of language models."""

import numpy as np

from ssmt.semisupervised.monolingual import Floats

_ITERATIONS = 30
# A word that no model knows gets this probability.
_FLOOR = 1e-7


def interpolation_weights(probabilities: Floats) -> Floats:
    """The weights of the models (rows) that maximise the likelihood of the words (columns), found by EM."""
    known = probabilities[:, probabilities.any(axis=0)]
    weights = np.full(len(known), 1 / len(known))
    for _ in range(_ITERATIONS if known.size else 0):
        weighted = weights[:, None] * known
        weights = (weighted / weighted.sum(axis=0)).mean(axis=1)
    return weights


def mean_log_probability(probabilities: Floats, weights: Floats) -> float:
    return float(np.log((weights[:, None] * probabilities).sum(axis=0) + _FLOOR).mean())
