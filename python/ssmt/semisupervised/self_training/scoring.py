"""The scoring step: how far each candidate of the n-best lists is trusted, from 0 to 1."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ssmt.semisupervised.monolingual import Floats
from ssmt.semisupervised.self_training.nbest_lists import NbestLists

Score: TypeAlias = Callable[[NbestLists], Floats]


def length_normalized(lists: NbestLists) -> Floats:
    """The paper's π(e|f) to the power 1/|e|, with π normalised within each sentence's list."""
    return np.exp(lists.log_probabilities / np.maximum(lists.lengths, 1))


def per_word_score(lists: NbestLists) -> Floats:
    """The paper's score with π left unnormalised: exp(model score / |e|), over the highest such value."""
    per_word = lists.model_scores / np.maximum(lists.lengths, 1)
    return np.asarray(np.exp(per_word - per_word.max()))


def confidence(lists: NbestLists) -> Floats:
    """How far the posteriors of its list support a candidate's n-grams.

    The candidate of a list that scores highest is the consensus, or minimum Bayes risk, translation.
    """
    return lists.consensus()
