"""The criteria that decide whether a round is kept: dev BLEU, or an estimate without references."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ssmt._core import WORD_PENALTY
from ssmt.data.dev_set import DevSet
from ssmt.data.sides import SOURCE, TARGET
from ssmt.semisupervised.adaptation.back_translation import back_translate, reverse_model
from ssmt.semisupervised.adaptation.interpolation import mean_log_probability
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training.nbest_lists import NbestLists
from ssmt.translation.translator import Translator

# The criterion without references translates this many words of the source text.
_SCORED_WORDS = 20_000
# The language model that translates them back is trained on this many words.
_REVERSE_MODEL_WORDS = 300_000
# With this weight of the round trip, the criterion followed BLEU best on dev sets.
_ROUND_TRIP_WEIGHT = 2.5
# A step of tuning moves a language model's weight, or the word penalty's, by this share of all the language
# models' weight. At most three steps are taken in each direction.
_LANGUAGE_MODEL_STEP = 0.15
_LENGTH_STEP = 0.4
_MOST_STEPS = 3


class Criterion(Protocol):
    measure: str

    def score(self, model: Translator) -> float: ...

    def tuned(self, model: Translator) -> tuple[Translator, float]:
        """The model with any weights that this criterion can tune, and its score."""


class DevBleu:
    """BLEU on a dev set."""

    measure = "dev BLEU"

    def __init__(self, dev: DevSet, threads: int | None) -> None:
        self._dev, self._threads = dev, threads

    def score(self, model: Translator) -> float:
        return model.dev_bleu(self._dev, threads=self._threads)

    def tuned(self, model: Translator) -> tuple[Translator, float]:
        """Tunes the newest language model's weight against the others', and then the word penalty.

        The other weights were tuned on such a set already, and tuning them again only fits its noise.
        """
        weights, unit = model.language_model_weights, model.total_language_model_weight
        *others, last = weights
        rest = sum(abs(weights[name]) for name in others) or 1.0
        shift = {name: -_LANGUAGE_MODEL_STEP * unit * weights[name] / rest for name in others} | {
            last: _LANGUAGE_MODEL_STEP * unit
        }
        best, best_score = model, self.score(model)
        for direction in ([shift] if others else []) + [{WORD_PENALTY: _LENGTH_STEP * unit}]:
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


class FluencyAndRoundTrip:
    """A criterion without references: translations should be fluent, and should lead back to their source.

    It is the mean log probability of their words under the language models of `fluent`, mixed by weight, plus
    2.5 times the log of the BLEU of a round trip. Translations go back through the phrases of `faithful`.
    """

    measure = "criterion"

    def __init__(
        self, text: MonolingualText, rows: Sequence[int], fluent: Translator, faithful: Translator
    ) -> None:
        self._text, self._fluent, self._faithful = text, fluent, faithful
        self._rows = text.sample(SOURCE, _SCORED_WORDS, rows)
        sources = sorted({*self._rows, *text.sample(SOURCE, _REVERSE_MODEL_WORDS)})
        self._sources = [text.lines[SOURCE][row] for row in sources]
        self._reverse_weights: dict[str, float] | None = None

    def score(self, model: Translator) -> float:
        forth = NbestLists(self._text, model, rows=self._rows)
        weights = np.abs(list(self._fluent.language_model_weights.values())) + 1e-6
        fluency = mean_log_probability(forth.word_probabilities(self._fluent), weights / weights.sum())
        # A blank translation would be dropped from the text, and shift the others against their sources.
        translations = (target.strip() or "-" for _, target in forth.pairs(forth.firsts))
        trip = MonolingualText(self._faithful, self._sources, translations, self._text.threads)
        # The weights found for the first model serve for all, so that their scores can be compared.
        reverse = reverse_model(trip, trip.model, trip.rows(TARGET), self._reverse_weights)
        self._reverse_weights, back = reverse.weights, back_translate(trip, reverse, trip.rows(TARGET))
        return fluency + _ROUND_TRIP_WEIGHT * math.log(max(back.bleu(self._text, self._rows), 1.0) / 100)

    def tuned(self, model: Translator) -> tuple[Translator, float]:
        """The criterion is too coarse to tune on."""
        return model, self.score(model)
