"""What decides whether a round is kept."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ssmt.data.dev_set import DevSet
from ssmt.semisupervised.adaptation.back_translation import BackTranslator
from ssmt.semisupervised.adaptation.interpolation import mean_log_probability
from ssmt.semisupervised.monolingual import SOURCE, TARGET, Texts
from ssmt.semisupervised.self_training.nbest_lists import Labelling
from ssmt.semisupervised.self_training.updating import language_weight, language_weights
from ssmt.translation.translator import Translator

_JUDGED_WORDS = 20_000
# For the language model of the way back.
_CONTEXT_WORDS = 300_000
_ROUND_TRIP_WEIGHT = 2.5
# Of the weight of all language models: how far a step of tuning moves one weight.
_TILT = 0.15
_LENGTH_STEP = 0.4
_MOST_STEPS = 3


class Judge(Protocol):
    measure: str

    def score(self, model: Translator) -> float: ...

    def tuned(self, model: Translator) -> tuple[Translator, float]:
        """The best of the model's variants, and its score."""


class DevJudge:
    """BLEU on a dev set."""

    measure = "dev BLEU"

    def __init__(self, dev: DevSet, threads: int | None) -> None:
        self._dev, self._threads = dev, threads

    def score(self, model: Translator) -> float:
        return model.dev_bleu(self._dev, threads=self._threads)

    def tuned(self, model: Translator) -> tuple[Translator, float]:
        """Moves weight to or from the last language model, and then the length, while that helps.

        The other weights were tuned on such a set already, and tuning them again only fits its noise.
        """
        weights, unit = language_weights(model), language_weight(model)
        *others, last = weights
        rest = sum(abs(weights[name]) for name in others) or 1.0
        tilt = {name: -_TILT * unit * weights[name] / rest for name in others} | {last: _TILT * unit}
        best, best_score = model, self.score(model)
        for direction in ([tilt] if others else []) + [{"words": _LENGTH_STEP * unit}]:
            start = best
            for sign in (1, -1):
                for _ in range(_MOST_STEPS):
                    moved = {name: best.weights[name] + sign * step for name, step in direction.items()}
                    if any(moved.get(name, 0) < 0 for name in weights):
                        break
                    if (score := self.score(trial := best.with_weights(moved))) <= best_score:
                        break
                    best, best_score = trial, score
                if best is not start:
                    break
        return best, best_score


class TextJudge:
    """A criterion without references: translations should be fluent, and should lead back to their source.

    It is the mean log probability of their words under the language models of `fluent`, mixed by weight, plus
    2.5 times the log of the BLEU of a round trip. The way back is by the phrases of `faithful`.
    """

    measure = "criterion"

    def __init__(self, texts: Texts, rows: Sequence[int], fluent: Translator, faithful: Translator) -> None:
        self._texts, self._fluent, self._faithful = texts, fluent, faithful
        self._rows = texts.spread(SOURCE, _JUDGED_WORDS, rows)
        context = sorted({*self._rows, *texts.spread(SOURCE, _CONTEXT_WORDS)})
        self._context = [texts.lines[SOURCE][row] for row in context]
        self._back = BackTranslator()

    def score(self, model: Translator) -> float:
        forth = Labelling(self._texts, model, rows=self._rows)
        weights = np.abs(list(language_weights(self._fluent).values())) + 1e-6
        fluency = mean_log_probability(forth.word_probabilities(self._fluent), weights / weights.sum())
        # A blank line would be left out.
        translations = (target.strip() or "-" for _, target in forth.pairs(forth.firsts))
        trip = Texts(self._faithful, self._context, translations, self._texts.threads)
        back = self._back(trip, trip.model, trip.rows(TARGET))
        return fluency + _ROUND_TRIP_WEIGHT * math.log(max(back.bleu(self._texts, self._rows), 1.0) / 100)

    def tuned(self, model: Translator) -> tuple[Translator, float]:
        """Unchanged: the criterion is too coarse to tune on."""
        return model, self.score(model)
