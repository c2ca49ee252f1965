"""The scoring step: from 0 to 1, how far each candidate of a labelling is trusted."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ssmt.semisupervised.self_training.nbest_lists import Floats, Labelling

Score: TypeAlias = Callable[[Labelling], Floats]


def length_normalized(labelling: Labelling) -> Floats:
    """π(e|f) to the power 1/|e|."""
    return np.exp(labelling.log_probabilities / np.maximum(labelling.lengths, 1))


def confidence(labelling: Labelling) -> Floats:
    """How far the posteriors of its list support a candidate's n-grams.

    The candidate of a list that scores highest is the consensus, or minimum Bayes risk, translation.
    """
    return labelling.consensus()
