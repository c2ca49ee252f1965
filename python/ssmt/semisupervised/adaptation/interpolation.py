"""How several language models share a text."""

import numpy as np

from ssmt.semisupervised.self_training.nbest_lists import Floats

_ITERATIONS = 30
# For a word that no model knows.
_FLOOR = 1e-7


def mixture_shares(probabilities: Floats) -> Floats:
    """The shares of the models (rows) in the mixture under which the words (columns) are likeliest, by EM."""
    known = probabilities[:, probabilities.any(axis=0)]
    shares = np.full(len(known), 1 / len(known))
    for _ in range(_ITERATIONS if known.size else 0):
        weighted = shares[:, None] * known
        shares = (weighted / weighted.sum(axis=0)).mean(axis=1)
    return shares


def mean_log_probability(probabilities: Floats, shares: Floats) -> float:
    return float(np.log((shares[:, None] * probabilities).sum(axis=0) + _FLOOR).mean())
