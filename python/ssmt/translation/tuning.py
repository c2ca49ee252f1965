"""Weights of the log-linear model, tuned towards BLEU."""

import logging
import random
from typing import NamedTuple

from ssmt import _core
from ssmt.data.dev_set import DevSet
from ssmt.runtime.jobs import Job

OPTIMIZERS = ("mira", "mert")

_NBEST = 100
_ROUNDS = 6

# Near the mean of weights tuned on three language pairs.
_DEFAULT_WEIGHTS = {
    "words": 1.15,
    "phrases": 0.6,
    "distortion": -0.02,
    "copied": -1.0,
    "extra": 0.25,
    "reordering.own_monotone": 0.33,
    "reordering.own_swap": 0.25,
    "reordering.own_forward": 0.33,
    "reordering.own_back": 0.3,
    "reordering.next_monotone": 0.03,
    "reordering.next_swap": 0.1,
    "reordering.next_forward": -0.1,
    "reordering.next_back": 0.22,
    "phrases.inverse": 0.45,
    "phrases.inverse_lexical": 0.15,
    "phrases.direct": 0.45,
    "phrases.direct_lexical": 0.12,
    "phrases.rarity": -0.42,
    "phrases.dropped": -0.15,
    "phrases.inserted": 0.28,
    "class_lm": 0.27,
    "bilingual_lm": 0.15,
    "context.choices": 0.62,
    "context.jumps": 0.4,
}
_DEFAULT_LANGUAGE_WEIGHT = 0.44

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
    return [weights[name] for name in model.feature_names]


def _best(rounds: list[Tuned]) -> Tuned:
    return max(rounds, key=lambda tuned: tuned.bleu)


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
        # MERT leaps to weights that only suit the lists so far, so it goes halfway there from the best round.
        is_damped = optimizer == "mert"
        start = _best(rounds).weights if is_damped else weights
        with Job(threads) as job:
            weights = tuning.optimize(job, optimizer, start, seeds.getrandbits(64))
        if is_damped:
            weights = [(old + new) / 2 for old, new in zip(start, weights, strict=True)]
    best = _best(rounds)
    # BLEU does not depend on the size of the weights, but a softmax of model scores does.
    shrink = sum(map(abs, model.weights)) / sum(map(abs, best.weights))
    return Tuned(best.bleu, [weight * shrink for weight in best.weights])
