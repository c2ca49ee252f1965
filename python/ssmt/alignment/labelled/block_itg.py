"""From a corpus and a few labelled pairs to a block ITG aligner."""

import json
import logging
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ssmt import _core
from ssmt.alignment import training as aligner_training
from ssmt.alignment.extra_features import ExtraFeatures, FeatureFunction
from ssmt.alignment.labelled.cross_validation import Choice, CrossValidation
from ssmt.alignment.labelled.entropy import (
    OPTIMIZERS,
    Forests,
    Objective,
    Vector,
    check_settings,
    entropy_regularization,
)
from ssmt.alignment.training import AlignerOptions
from ssmt.data.corpus import Batch, Corpus
from ssmt.data.dictionary import weighted_terms
from ssmt.data.gold import GoldCorpus
from ssmt.runtime.arguments import one_of, whole_number
from ssmt.runtime.jobs import Job

_FOLDS = 5
_UNLABELLED = 1_000
# An encoder is slow, and each unlabelled pair must go through it.
_UNLABELLED_WITH_ENCODER = 200

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class ItgOptions:
    """The keyword options of `Aligner.train` for `method="bitg"`.

    `alpha`, `gamma` and `l2` are chosen by cross-validation unless given. `unlabelled` pairs of the corpus
    are drawn for the entropy term. `encoder` is a model's name on Hugging Face, or its folder. `features`
    gives an array of further link features for a pair's source and target tokens.
    """

    alpha: float | None = None
    gamma: float | None = None
    l2: float | None = None
    optimizer: str = "lbfgs"
    unlabelled: int | None = None
    lexical_pairs: int = 100
    cluster_pairs: int = 50
    encoder: str | None = None
    features: FeatureFunction | None = None

    def __post_init__(self) -> None:
        check_settings(self.alpha, self.gamma, self.l2)
        one_of("the optimizer", self.optimizer, OPTIMIZERS)
        whole_number("the number of unlabelled pairs", self.unlabelled or 0, 0, 1_000_000)
        for pairs in (self.lexical_pairs, self.cluster_pairs):
            whole_number("the number of pair features", pairs, 0, 100_000)


class BlockItgTraining:
    """Trains the joint aligner and builds the forests, once. Weights can then be learned many times over."""

    def __init__(
        self, corpus: Corpus, labelled: GoldCorpus, options: AlignerOptions, itg: ItgOptions
    ) -> None:
        self._extras = ExtraFeatures(itg.encoder, itg.features, options.threads)
        self._labelled = labelled
        self._options = itg
        wanted = (
            (_UNLABELLED_WITH_ENCODER if itg.encoder else _UNLABELLED)
            if itg.unlabelled is None
            else itg.unlabelled
        )
        sample = Batch.of(compress(corpus, aligner_training.drawn(len(corpus), wanted, options.seed)))
        base = aligner_training.train(labelled.added_to(corpus), options)
        gold = [(sorted(links.sure), sorted(links.possible)) for links in labelled.links]
        folds = min(_FOLDS, len(labelled))
        settings = {
            "folds": folds,
            "lexical_pairs": itg.lexical_pairs,
            "cluster_pairs": itg.cluster_pairs,
            "seed": options.seed % 2**64,
        }
        pairs = Batch.of(labelled.pairs)
        extras = self._extras.of(pairs, raw=False), self._extras.of(sample, raw=options.raw)
        terms = Batch.of(weighted_terms(options.dictionary or ()))
        with Job(options.threads) as job:
            self.core = _core.ItgTraining(
                job, base, (pairs, extras[0], gold), (sample, extras[1]), terms, json.dumps(settings)
            )
        self.feature_names = self.core.feature_names
        # Without labels to say otherwise, a link's score is the trees' log odds.
        prior = np.array([float(name == "trees") for name in self.feature_names])
        self.objective = Objective(
            Forests(self.core.labelled, options.threads),
            Forests(self.core.unlabelled, options.threads),
            prior,
        )
        self.cross_validation = CrossValidation(self.objective, labelled.links, folds, itg.optimizer)

    def run(self) -> _core.Aligner:
        choice = self.cross_validation.choose(self._options.alpha, self._options.gamma, self._options.l2)
        _log.info(
            "chose L2 weight %g, gamma %g, threshold %g",
            choice.objective.l2,
            choice.objective.gamma,
            choice.threshold,
        )
        return self.model(entropy_regularization(choice.objective, optimizer=self._options.optimizer), choice)

    def model(self, theta: Vector, choice: Choice) -> _core.Aligner:
        objective = choice.objective
        notes = {
            "method": "bitg",
            "labelled_pairs": len(self._labelled),
            # As text, since JSON has no infinity.
            "alpha": f"{objective.alpha:g}" if objective.gamma else None,
            "gamma": objective.gamma,
            "l2": objective.l2,
            "blend": choice.blend,
            "threshold": choice.threshold,
            "cross_validated_aer": round(choice.aer, 2),
            "encoder": self._extras.encoder_name,
            "own_features": self._options.features is not None,
        }
        return self.core.finish(theta.tolist(), choice.blend, choice.threshold, json.dumps(notes))
