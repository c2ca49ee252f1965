"""The language models of a new domain: one of the target text, and less weight for the old ones."""

import math

import numpy as np

from ssmt.semisupervised.adaptation.interpolation import mixture_shares
from ssmt.semisupervised.adaptation.word_penalty import output_words, with_length
from ssmt.semisupervised.monolingual import SOURCE, TARGET, Texts
from ssmt.semisupervised.self_training.nbest_lists import Labelling
from ssmt.semisupervised.self_training.updating import free_name, language_weight, language_weights
from ssmt.translation.translator import Translator
from ssmt.translation.weight_equivalents import scaled_down

_ORDER = 5
_SAMPLE_WORDS = 8_000
# Neighbouring sentences share wording, so they are held out in runs.
_HELD_OUT_RUNS = 10
_LONGEST_RUN = 50
_FEWEST_SENTENCES = 20
# Translations favour the model that made them: on text of one domain, a share of 0.8 shows there as 0.35.
_OWN_BIAS = 2.5
_LEAST_SHARE = 0.05
# A language model of the right domain earns more weight than the one that it replaces had.
_GAIN = 1.25
# Text like the corpus has up to this many times the unknown words that the corpus predicts.
_USUAL_NOVELTY = 3.0
_NOVELTY_SMOOTHING = 0.005
_DISTRUST_PER_NOVELTY = 0.3
_LEAST_TRUST = 0.65


def trust(texts: Texts, rows: range) -> float:
    """Up to 1: how far the model's language models hold for source text, going by its unknown words."""
    with texts.job() as job:
        found, expected = texts.core.unknown_shares(job, list(rows))
    novelty = (found + _NOVELTY_SMOOTHING) / (expected + _NOVELTY_SMOOTHING) / _USUAL_NOVELTY
    return min(1.0, max(_LEAST_TRUST, 1 - _DISTRUST_PER_NOVELTY * math.log(novelty))) if expected else 1.0


def with_less_trust(texts: Texts, model: Translator, trust: float) -> Translator:
    """Scales the language models' weights, and keeps the length of the translations."""
    rows = texts.spread(SOURCE, _SAMPLE_WORDS)
    scaled = model.with_weights(_scaled(model, trust) | {"words": model.weights["words"]})
    return with_length(texts, scaled, rows, output_words(texts, model, rows))


def _scaled(model: Translator, factor: float) -> dict[str, float]:
    weights = {name: factor * weight for name, weight in language_weights(model).items()}
    return weights | scaled_down(model.weights, factor)


class DomainModel:
    """A language model of the target text. `share` is its part in the mixture that fits the domain best."""

    def __init__(self, texts: Texts, model: Translator) -> None:
        self._texts = texts
        self.name = free_name("domain_lm", set(language_weights(model)))
        self.model = self._added(model, list(texts.rows(TARGET)))
        self.share = self._held_out_share(model)
        if texts.rows(SOURCE):
            # The target text may be of another domain than the source text.
            translations = Labelling(texts, model, beam=5, rows=texts.spread(SOURCE, _SAMPLE_WORDS))
            own_share = mixture_shares(translations.word_probabilities(self.model))[-1]
            self.share = min(self.share, _OWN_BIAS * float(own_share))

    @property
    def is_useful(self) -> bool:
        return self.share >= _LEAST_SHARE

    def weighted(self, trust: float) -> Translator:
        shares = _scaled(self.model, (1 - self.share) * trust)
        return self.model.with_weights(shares | {self.name: language_weight(self.model) * self.share * _GAIN})

    def _added(self, model: Translator, rows: list[int]) -> Translator:
        with self._texts.job() as job:
            core = self._texts.core.with_language_model(job, model.core, self.name, (TARGET, rows), _ORDER)
        return Translator(core)

    def _held_out_share(self, model: Translator) -> float:
        rows = np.arange(len(self._texts.rows(TARGET)))
        if len(rows) < _FEWEST_SENTENCES:
            return 0.0
        period = max(_HELD_OUT_RUNS, len(rows) // _HELD_OUT_RUNS)
        is_held_out = rows % period < min(_LONGEST_RUN, period // _HELD_OUT_RUNS)
        trial = self._added(model, rows[~is_held_out].tolist())
        with self._texts.job() as job:
            scores = self._texts.core.language_scores(job, trial.core, rows[is_held_out].tolist())
        return float(mixture_shares(np.frombuffer(scores).reshape(len(language_weights(trial)), -1))[-1])
