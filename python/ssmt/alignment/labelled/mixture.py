"""λ times the tables of the gold links, plus 1 − λ times IBM model 4's (Callison-Burch and others 2004)."""

from ssmt import _core
from ssmt.alignment.labelled.supervised_ibm4 import (
    MOST_SCORED_PAIRS,
    Ibm4Training,
    ScoredLinks,
    shuffled,
    with_scoring,
)
from ssmt.alignment.linking import core_links
from ssmt.alignment.training import AlignerOptions
from ssmt.data.corpus import Batch, Corpus
from ssmt.data.gold import GoldCorpus
from ssmt.runtime.arguments import share
from ssmt.runtime.jobs import Job

# These values of λ are tried. They are denser near 0.9, which the paper found best.
_WEIGHTS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 1.0)
# With this many folds, the gold tables under test are nearly as large as the final ones.
_FOLDS = 5


def train_mixture(
    corpus: Corpus, labelled: GoldCorpus, options: AlignerOptions, weight: float | None = None
) -> _core.Aligner:
    """`weight` is λ, which by default is cross-validated."""
    weights = _WEIGHTS if weight is None else (share("the weight of the labelled pairs", weight),)
    labelled = shuffled(labelled, options)
    ibm4 = Ibm4Training(corpus, labelled, options).ibm4()
    held_out = _cross_validated(ibm4, labelled, weights, options.threads)
    weight = min(weights, key=lambda weight: held_out[weight].least_error())
    model = _with_gold(ibm4, labelled, options.threads)
    return with_scoring(model, {"weight": weight}, held_out[weight].best_threshold())


def _cross_validated(
    ibm4: _core.Aligner, labelled: GoldCorpus, weights: tuple[float, ...], threads: int | None
) -> dict[float, ScoredLinks]:
    """For each weight, the links that each labelled pair gets when it is held out of the gold tables."""
    folds: dict[float, list[ScoredLinks]] = {weight: [] for weight in weights}
    for fold in range(min(_FOLDS, len(labelled))):
        held = range(fold, min(len(labelled), MOST_SCORED_PAIRS), _FOLDS)
        model = _with_gold(ibm4, labelled.subset(n for n in range(len(labelled)) if n not in held), threads)
        held_out = labelled.subset(held)
        for weight in weights:
            folds[weight].append(ScoredLinks.of(with_scoring(model, {"weight": weight}), held_out, threads))
    return {weight: ScoredLinks.joined(parts) for weight, parts in folds.items()}


def _with_gold(model: _core.Aligner, labelled: GoldCorpus, threads: int | None) -> _core.Aligner:
    links = core_links(gold.sure for gold in labelled.links)
    with Job(threads) as job:
        return _core.with_gold(job, model, Batch.of(labelled.pairs), links)
