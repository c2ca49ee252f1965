"""Weights of the log-linear model, tuned towards BLEU."""

import logging
import random
from typing import NamedTuple

from ssmt import _core
from ssmt.data.dev_set import DevSet
from ssmt.runtime.jobs import Job

# Each round adds lists of this length to those that the optimizer sees. More rounds gain nothing on dev sets.
_NBEST = 100
_ROUNDS = 6

_log = logging.getLogger(__name__)


class Tuned(NamedTuple):
    bleu: float
    weights: list[float]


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
        # MERT overfits the lists so far, so it moves only halfway from the best round's weights.
        is_damped = optimizer == "mert"
        start = _best(rounds).weights if is_damped else weights
        with Job(threads) as job:
            weights = tuning.optimize(job, optimizer, start, seeds.getrandbits(64))
        if is_damped:
            weights = [(old + new) / 2 for old, new in zip(start, weights, strict=True)]
    best = _best(rounds)
    # Scaling the weights changes no translation, but it changes posteriors, so their total size is kept.
    shrink = sum(map(abs, model.weights)) / sum(map(abs, best.weights))
    return Tuned(best.bleu, [weight * shrink for weight in best.weights])
