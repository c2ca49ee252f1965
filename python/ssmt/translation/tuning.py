"""Weights of the log-linear model, tuned towards BLEU and chrF."""

import logging
import random
from typing import NamedTuple

from ssmt import _core
from ssmt.data.dev_set import DevSet
from ssmt.runtime.jobs import Job

# Each round adds lists of this length to those that the optimizer sees. More rounds gain nothing on dev sets.
_NBEST = 100
_ROUNDS = 4
_ROUNDS_AGAIN = 2
# A narrower search than translation's gives as good weights.
_BEAM = 16
# An n-best list varies little in length, so an optimizer that wants longer output overshoots. The pool
# therefore starts with short lists that were found with these weights raised, and with them lowered.
_LENGTH_STEPS = {_core.WORD_PENALTY: 1.0, "letters": 0.5}
_PROBE_NBEST = 30

_log = logging.getLogger(__name__)


class Tuned(NamedTuple):
    """`score` is the metric that tuning maximises."""

    score: float
    bleu: float
    weights: list[float]


def _best(rounds: list[Tuned]) -> Tuned:
    return max(rounds, key=lambda tuned: tuned.score)


def tune(
    model: _core.Translator,
    dev: DevSet,
    optimizer: str,
    seed: int,
    threads: int | None,
    *,
    again: bool = False,
) -> Tuned:
    """Alternates decoding with optimising over all n-best lists so far, and keeps the best round.

    With `again`, most of the model's weights have been tuned before, and fewer rounds are run.
    """
    seeds, weights, last = random.Random(seed), model.weights, _ROUNDS_AGAIN if again else _ROUNDS
    with Job(threads) as job:
        tuning = _core.Tuning(job, model, dev.sources, dev.references)
        for sign in (1, -1):
            named = zip(model.feature_names, weights, strict=True)
            moved = [weight + sign * _LENGTH_STEPS.get(name, 0) for name, weight in named]
            tuning.decode(job, moved, _PROBE_NBEST, _BEAM)
    rounds: list[Tuned] = []
    for number in range(last + 1):
        with Job(threads) as job:
            score, bleu, new = tuning.decode(job, weights, _NBEST if number < last else 1, _BEAM)
        _log.info("tuning round %d: dev BLEU %.2f", number, bleu)
        rounds.append(Tuned(score, bleu, weights))
        if not new or number == last:
            break
        # MERT overfits the lists so far, so it moves only halfway from the best round's weights.
        is_damped = optimizer == "mert"
        start = _best(rounds).weights if is_damped else weights
        with Job(threads) as job:
            weights = tuning.optimize(job, optimizer, start, seeds.getrandbits(64))
        if is_damped:
            weights = [(old + new) / 2 for old, new in zip(start, weights, strict=True)]
    best = _best(rounds)
    if optimizer == "risk":
        return best
    # Scaling the weights changes posteriors, and only minimum risk training takes account of those.
    shrink = sum(map(abs, model.weights)) / sum(map(abs, best.weights))
    return best._replace(weights=[weight * shrink for weight in best.weights])
