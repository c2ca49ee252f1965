"""EMD: EM over IBM model 4's sub-models, alternating with training their weights (Fraser and Marcu 2006)."""

import json
from dataclasses import dataclass, replace
from itertools import product

from ssmt import _core
from ssmt.alignment.labelled.supervised_ibm4 import (
    MOST_SCORED_PAIRS,
    Ibm4Training,
    ScoredLinks,
    shuffled,
    with_scoring,
)
from ssmt.alignment.training import AlignerOptions
from ssmt.data.corpus import Corpus
from ssmt.data.gold import GoldCorpus

_IBM4_WEIGHTS: dict[str, float] = json.loads(_core.ibm4_weights())

# This share of the labelled pairs is held out, to tell when further rounds stop helping.
_HELD_OUT_SHARE = 0.25
# There are at most this many rounds, since each costs a pass over the corpus.
_MOST_ROUNDS = 5
# Coordinate descent makes this many sweeps, with this step. A finer search would overfit a few pairs.
_SWEEPS = 2
_STEP = 0.25
# This L2 penalty on the distance from IBM model 4's weights counts against the error summed over the pairs.
_PENALTY = 0.3


@dataclass(frozen=True)
class _LogLinear:
    tables: _core.Aligner
    weights: dict[str, float]
    threshold: float = _core.DEFAULT_LINK_THRESHOLD
    round: int = 1

    def aligner(self) -> _core.Aligner:
        return with_scoring(self.tables, {"weights": self.weights, "round": self.round}, self.threshold)


def train_emd(corpus: Corpus, labelled: GoldCorpus, options: AlignerOptions) -> _core.Aligner:
    labelled = shuffled(labelled, options)
    em = Ibm4Training(corpus, labelled, options)
    scored = range(min(len(labelled), MOST_SCORED_PAIRS))
    held = max(1, round(_HELD_OUT_SHARE * len(scored)))
    held_out, training = labelled.subset(scored[:held]), labelled.subset(scored[held:])

    best = model = _LogLinear(em.ibm4(), _IBM4_WEIGHTS)
    least_error = float("inf")
    for number in range(1, _MOST_ROUNDS + 1):
        if number > 1:
            model = replace(model, tables=em.step(model.aligner()), round=number)
        model = _discriminate(model, training, options.threads)
        error = ScoredLinks.of(model.aligner(), held_out, options.threads).error(model.threshold)
        if error >= least_error:
            break
        best, least_error = model, error
    # Once the round is chosen, the held-out pairs are free to be trained on.
    return _discriminate(best, labelled.subset(scored), options.threads).aligner()


def _discriminate(model: _LogLinear, labelled: GoldCorpus, threads: int | None) -> _LogLinear:
    """The D-step, by coordinate descent: the links come from a search, so their error has no gradient."""

    def tried(weights: dict[str, float]) -> tuple[float, _LogLinear]:
        links = ScoredLinks.of(replace(model, weights=weights).aligner(), labelled, threads)
        distance = sum((weights[feature] - usual) ** 2 for feature, usual in _IBM4_WEIGHTS.items())
        loss = links.least_error() + _PENALTY * distance / len(labelled)
        return loss, replace(model, weights=weights, threshold=links.best_threshold())

    least_loss, best = tried(model.weights)
    for _, feature in product(range(_SWEEPS), _IBM4_WEIGHTS):
        for step in (_STEP, -_STEP):
            loss, moved = tried(best.weights | {feature: best.weights[feature] + step})
            if loss < least_loss:
                least_loss, best = loss, moved
                break
    return best
