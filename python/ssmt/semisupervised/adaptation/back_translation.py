"""Back-translation: a model for the other direction labels target text with source sentences."""

from collections.abc import Mapping, Sequence

from ssmt.data.sides import SOURCE, TARGET
from ssmt.semisupervised.adaptation.word_penalty import output_words, with_length
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training.nbest_lists import NbestLists
from ssmt.translation.translator import Translator

# The reverse model only has to label text, so it has a small language model and a narrow beam.
_ORDER = 4
_BEAM = 5
# This many words on each side are enough to set the reverse model's word penalty.
_CALIBRATION_WORDS = 5_000


def reverse_model(
    text: MonolingualText, model: Translator, rows: Sequence[int], weights: Mapping[str, float] | None = None
) -> Translator:
    """A translator of these target rows, from the model's phrases and a language model of the source text.

    Without `weights` it has the model's own, and a word penalty that keeps the two languages' length ratio.
    """
    reverse = text.with_language_model(text.reversed(model, rows), "lm", SOURCE, text.rows(SOURCE), _ORDER)
    if weights is not None:
        return reverse.with_weights(weights)
    sources, targets = text.sample(SOURCE, _CALIBRATION_WORDS), text.sample(TARGET, _CALIBRATION_WORDS, rows)
    ratio = text.word_count(SOURCE, sources) / max(1, output_words(text, model, sources))
    reverse = reverse.with_weights({"lm": model.total_language_model_weight})
    return with_length(text, reverse, targets, ratio * text.word_count(TARGET, targets), TARGET)


def back_translate(text: MonolingualText, reverse: Translator, rows: Sequence[int]) -> NbestLists:
    return NbestLists(text, reverse, beam=_BEAM, rows=rows, side=TARGET)
