"""From a corpus and a few labelled pairs to a block ITG aligner."""

import json
import logging
from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np

from ssmt import _core
from ssmt.alignment import training
from ssmt.alignment.extra_features import ExtraFeatures
from ssmt.alignment.guide import with_guide
from ssmt.alignment.labelled.cross_validation import Choice, CrossValidation
from ssmt.alignment.labelled.entropy import Forests, Objective, Vector, check_settings, entropy_regularization
from ssmt.alignment.linking import FeatureFunction
from ssmt.alignment.training import OPTIMIZERS, UNLABELLED_PAIRS, AlignerOptions
from ssmt.data.corpus import Batch, Corpus
from ssmt.data.dictionary import weighted_terms
from ssmt.data.gold import GoldCorpus
from ssmt.data.tokenizers import WHITESPACE
from ssmt.runtime.arguments import one_of, whole_number
from ssmt.runtime.jobs import Job

# With an encoder fewer unlabelled pairs are drawn, since it is slow and each must go through it.
_UNLABELLED_WITH_ENCODER = 200

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class ItgOptions:
    """The keywords of `Aligner.train` for `method="bitg"`.

    The link scores also learn from `unlabelled` pairs drawn from the corpus, unless `gamma` is 0. A positive
    `gamma` adds their entropy of order `alpha` to the objective, with that weight. With `gamma="auto"`, or an
    `alpha` alone, it is cross-validated, as `l2` is unless given.
    `lexical_pairs` pairs of words and `cluster_pairs` pairs of clusters get a feature each. `encoder` is a
    model's name on Hugging Face, or its folder. `features` gives further link features for a pair's tokens.
    """

    alpha: float | None = None
    gamma: float | Literal["auto"] | None = None
    l2: float | None = None
    optimizer: str = OPTIMIZERS[0]
    unlabelled: int | None = None
    lexical_pairs: int = 100
    cluster_pairs: int = 50
    encoder: str | None = None
    features: FeatureFunction | None = None

    def __post_init__(self) -> None:
        check_settings(self.alpha, None if self.gamma == "auto" else self.gamma, self.l2)
        one_of("the optimizer", self.optimizer, OPTIMIZERS)
        whole_number("the number of unlabelled pairs", self.unlabelled or 0, 0, 1_000_000)
        for pairs in (self.lexical_pairs, self.cluster_pairs):
            whole_number("the number of pair features", pairs, 0, 100_000)


class BlockItgTraining:
    """Trains the joint aligner and builds the forests, once. Weights can then be learned many times over."""

    def __init__(
        self,
        corpus: Corpus,
        labelled: GoldCorpus,
        options: AlignerOptions | None = None,
        itg: ItgOptions | None = None,
    ) -> None:
        corpus, options, itg = Corpus.of(corpus), options or AlignerOptions(), itg or ItgOptions()
        self._extras = ExtraFeatures(itg.encoder, itg.features, options.threads)
        self._options = itg
        usual = _UNLABELLED_WITH_ENCODER if itg.encoder else UNLABELLED_PAIRS
        wanted = usual if itg.unlabelled is None else itg.unlabelled
        sample = Batch.of(compress(corpus, training.drawn(len(corpus), wanted, options.seed)))
        base = with_guide(training.train(labelled.added_to(corpus), options), self._extras.encoder_name)
        gold = [(sorted(links.sure), sorted(links.possible)) for links in labelled.links]
        seed = options.seed % 2**64
        settings = {"lexical_pairs": itg.lexical_pairs, "cluster_pairs": itg.cluster_pairs, "seed": seed}
        settings["self_training"] = self._self_training = itg.gamma != 0 and bool(sample.sources)
        pairs = Batch.of(labelled.pairs)
        extras = (
            self._extras.of(pairs, WHITESPACE, options.max_length),
            self._extras.of(sample, base.tokenizer, options.max_length),
        )
        terms = Batch.of(weighted_terms(options.dictionary))
        with Job(options.threads) as job:
            self.core = _core.ItgTraining(
                job, base, (pairs, extras[0], gold), (sample, extras[1]), terms, json.dumps(settings)
            )
        self.feature_names = self.core.feature_names
        # The L2 penalty pulls towards these weights, under which a link's score is the trees' log odds.
        prior = np.array([float(name == "trees") for name in self.feature_names])
        forests = Forests(self.core.labelled, options.threads), Forests(self.core.unlabelled, options.threads)
        self.objective = Objective(*forests, prior)
        self.cross_validation = CrossValidation(
            self.objective, labelled.links, self.core.folds, itg.optimizer
        )

    def run(self) -> _core.Aligner:
        choice = self.cross_validation.choose(self._options.alpha, self._options.gamma, self._options.l2)
        chosen = choice.objective
        _log.info("chose L2 weight %g, gamma %g, threshold %g", chosen.l2, chosen.gamma, choice.threshold)
        return self.model(entropy_regularization(chosen, optimizer=self._options.optimizer), choice)

    def model(self, theta: Vector, choice: Choice) -> _core.Aligner:
        objective = choice.objective
        notes = {
            "method": "bitg",
            "labelled_pairs": len(self.objective.labelled),
            "self_training": self._self_training,
            # It is stored as text, since JSON has no infinity.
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
