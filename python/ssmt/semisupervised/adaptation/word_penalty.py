"""The weight of output words, which makes up for changes that lengthen or shorten translations."""

from collections.abc import Sequence

from ssmt.semisupervised.monolingual import SOURCE, Texts
from ssmt.semisupervised.self_training.nbest_lists import Labelling
from ssmt.semisupervised.self_training.updating import language_weight
from ssmt.translation.translator import Translator

_BEAM = 5
_STEPS = 4
_TOLERANCE = 0.003
# How much the weight must move, in language-model weights, to change the length by its own size.
_FIRST_SLOPE = 20.0
_LARGEST_STEP = 1.5


def output_words(texts: Texts, model: Translator, rows: Sequence[int], side: int = SOURCE) -> int:
    return int(Labelling(texts, model, beam=_BEAM, rows=rows, side=side).lengths.sum())


def with_length(
    texts: Texts, model: Translator, rows: Sequence[int], wanted: float, side: int = SOURCE
) -> Translator:
    """A model whose translations of the rows have about `wanted` words, found by the secant method."""
    unit = language_weight(model)
    slope = _FIRST_SLOPE * unit
    error = output_words(texts, model, rows, side) / max(wanted, 1) - 1
    for _ in range(_STEPS):
        if abs(error) <= _TOLERANCE:
            break
        step = max(-_LARGEST_STEP * unit, min(_LARGEST_STEP * unit, -error * slope))
        moved = model.with_weights({"words": model.weights["words"] + step})
        left = output_words(texts, moved, rows, side) / max(wanted, 1) - 1
        if abs(left) >= abs(error):
            break
        model, slope, error = moved, step / (left - error), left
    return model
