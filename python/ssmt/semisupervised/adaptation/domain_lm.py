"""A language model of the target text, weighted by how well it fits the domain."""

import numpy as np

from ssmt.data.sides import SOURCE, TARGET
from ssmt.semisupervised.adaptation.interpolation import interpolation_weights
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training.nbest_lists import NbestLists
from ssmt.semisupervised.self_training.updating import free_name
from ssmt.translation.translator import Translator

_ORDER = 5
# This many source words are translated to see whether the target text is of their domain.
_SAMPLE_WORDS = 8_000
# Neighbouring sentences share wording, so they are held out in runs.
_HELD_OUT_RUNS = 10
_LONGEST_RUN = 50
_FEWEST_SENTENCES = 20
# Translations favour the language model that made them: where held-out text gives the new model a share of
# 0.8, translations of the same domain give it 0.35. Their estimate is multiplied by this to correct for that.
_SELF_BIAS = 2.5
# A model with a smaller share than this is left out.
_LEAST_SHARE = 0.05
# On dev sets, an in-domain language model earns this many times the weight that it takes from the old ones.
_GAIN = 1.25


def add_domain_model(text: MonolingualText, model: Translator) -> tuple[Translator, float] | None:
    """The model with a language model of the target text, and that one's interpolation weight, or share.

    Gives None if the target text is too small, or of another domain than the source text.
    """
    rows, name = np.arange(len(text.rows(TARGET))), free_name("domain_lm", model.language_model_weights)
    if len(rows) < _FEWEST_SENTENCES:
        return None
    period = max(_HELD_OUT_RUNS, len(rows) // _HELD_OUT_RUNS)
    is_held_out = rows % period < min(_LONGEST_RUN, period // _HELD_OUT_RUNS)
    trial = text.with_language_model(model, name, TARGET, rows[~is_held_out].tolist(), _ORDER)
    share = float(interpolation_weights(text.word_probabilities(trial, rows[is_held_out].tolist()))[-1])
    del trial
    extended = text.with_language_model(model, name, TARGET, text.rows(TARGET), _ORDER)
    if text.rows(SOURCE):
        translations = NbestLists(text, model, beam=5, rows=text.sample(SOURCE, _SAMPLE_WORDS))
        share = min(
            share, _SELF_BIAS * float(interpolation_weights(translations.word_probabilities(extended))[-1])
        )
    if share < _LEAST_SHARE:
        return None
    weight = model.total_language_model_weight * share * _GAIN
    return extended.with_language_models_scaled(1 - share).with_weights({name: weight}), share
