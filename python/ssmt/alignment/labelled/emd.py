"""EM over IBM model 4's sub-models, in turns with training their weights (Fraser and Marcu 2006)."""

from dataclasses import dataclass, replace
from itertools import product

from ssmt import _core
from ssmt.alignment.labelled.supervised_ibm4 import MOST_SCORED_PAIRS, Em, Proposals, choosing, shuffled
from ssmt.alignment.training import AlignerOptions
from ssmt.data.corpus import Corpus
from ssmt.data.gold import GoldCorpus

_SUB_MODELS = ("translation", "null", "fertility", "insertion", "head", "non_head")
_OTHER_FEATURES = ("links", "unlinked", "reverse_translation", "reverse_hmm", "reverse_neighbour")
_IBM4_WEIGHTS = dict.fromkeys(_SUB_MODELS, 1.0) | dict.fromkeys(_OTHER_FEATURES, 0.0)

_HELD_OUT_SHARE = 0.25
_MOST_ROUNDS = 5
_SWEEPS = 2
_STEP = 0.25
# Of the squared distance from IBM model 4's weights, against the error summed over the pairs.
_PENALTY = 0.3


@dataclass(frozen=True)
class _LogLinear:
    tables: _core.Aligner
    weights: dict[str, float]
    threshold: float = 0.5
    round: int = 1

    def aligner(self) -> _core.Aligner:
        return choosing(self.tables, weights=self.weights, threshold=self.threshold, round=self.round)


def train_emd(corpus: Corpus, labelled: GoldCorpus, options: AlignerOptions) -> _core.Aligner:
    labelled = shuffled(labelled, options)
    em = Em(corpus, labelled, options)
    scored = range(min(len(labelled), MOST_SCORED_PAIRS))
    held = max(1, round(_HELD_OUT_SHARE * len(scored)))
    held_out, training = labelled.subset(scored[:held]), labelled.subset(scored[held:])

    best = model = _LogLinear(em.ibm4(), _IBM4_WEIGHTS)
    least_error = float("inf")
    for number in range(1, _MOST_ROUNDS + 1):
        if number > 1:
            model = replace(model, tables=em.step(model.aligner()), round=number)
        model = _discriminate(model, training, options.threads)
        error = Proposals.of(model.aligner(), held_out, options.threads).error(model.threshold)
        if error >= least_error:
            break
        best, least_error = model, error
    # Once the round is chosen, the held-out pairs are free to be trained on.
    return _discriminate(best, labelled.subset(scored), options.threads).aligner()


def _discriminate(model: _LogLinear, labelled: GoldCorpus, threads: int | None) -> _LogLinear:
    """The D-step, by coordinate descent: the links come from a search, so their error has no gradient."""

    def tried(weights: dict[str, float]) -> tuple[float, _LogLinear]:
        proposals = Proposals.of(replace(model, weights=weights).aligner(), labelled, threads)
        distance = sum((weights[feature] - usual) ** 2 for feature, usual in _IBM4_WEIGHTS.items())
        loss = proposals.least_error() + _PENALTY * distance / len(labelled)
        return loss, replace(model, weights=weights, threshold=proposals.best_threshold())

    least_loss, best = tried(model.weights)
    for _, feature in product(range(_SWEEPS), _IBM4_WEIGHTS):
        for step in (_STEP, -_STEP):
            loss, moved = tried(best.weights | {feature: best.weights[feature] + step})
            if loss < least_loss:
                least_loss, best = loss, moved
                break
    return best
