"""Weights of the log-linear model, tuned towards BLEU."""

import logging
import os
import random
from typing import NamedTuple

from ssmt import _core
from ssmt.dev_set import DevSet
from ssmt.jobs import Job

OPTIMIZERS = ("mira", "mert")

_NBEST = int(os.environ.get("NBEST", 100))
_ROUNDS = int(os.environ.get("ROUNDS", 6))

_DEFAULT_WEIGHTS = {
    "words": 1.0,
    "phrases": 0.0,
    "distortion": -0.2,
    "copied": -3.0,
    "extra": 1.0,
    "phrases.inverse": 0.2,
    "phrases.inverse_lexical": 0.2,
    "phrases.direct": 0.2,
    "phrases.direct_lexical": 0.2,
    "phrases.rarity": 0.0,
    "phrases.dropped": 0.0,
    "phrases.inserted": 0.0,
}
_DEFAULT_REORDERING_WEIGHT = 0.2
_DEFAULT_LANGUAGE_WEIGHT = 0.5

_log = logging.getLogger(__name__)


class Tuned(NamedTuple):
    bleu: float
    weights: list[float]


def default_weights(model: _core.Translator) -> list[float]:
    """Where tuning starts, and what a model gets without it."""
    language_models = [name for name, _, _ in model.language_models]
    weights = _DEFAULT_WEIGHTS | dict.fromkeys(
        language_models, _DEFAULT_LANGUAGE_WEIGHT / len(language_models)
    )
    return [weights.get(name, _DEFAULT_REORDERING_WEIGHT) for name in model.feature_names]


def tune(model: _core.Translator, dev: DevSet, optimizer: str, seed: int, threads: int | None) -> Tuned:
    """Alternates decoding with optimising over all n-best lists so far, and keeps the best round."""
    seeds = random.Random(seed)
    with Job(threads) as job:
        tuning = _core.Tuning(job, model, dev.sources, dev.references)
    weights = model.weights
    rounds: list[Tuned] = []
    for number in range(_ROUNDS + 1):
        with Job(threads) as job:
            bleu, new = tuning.decode(job, weights, _NBEST if number < _ROUNDS else 1)
        _log.info("tuning round %d: dev BLEU %.2f", number, bleu)
        rounds.append(Tuned(bleu, weights))
        if not new or number == _ROUNDS:
            break
        with Job(threads) as job:
            weights = tuning.optimize(job, optimizer, weights, seeds.getrandbits(64))
    return max(rounds, key=lambda tuned: tuned.bleu)
