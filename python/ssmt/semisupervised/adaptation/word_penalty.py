"""Sets the word penalty so that translations have a given length."""

from collections.abc import Sequence

from ssmt._core import WORD_PENALTY
from ssmt.data.sides import SOURCE
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training.nbest_lists import NbestLists
from ssmt.translation.translator import Translator

_BEAM = 5
_STEPS = 4
_TOLERANCE = 0.003
# The first guess: the output's length doubles when the weight rises by this many times the language models'.
_FIRST_SLOPE = 20.0
# No step moves the weight by more than this many times the language models'.
_LARGEST_STEP = 1.5


def output_words(text: MonolingualText, model: Translator, rows: Sequence[int], side: int = SOURCE) -> int:
    return int(NbestLists(text, model, beam=_BEAM, rows=rows, side=side).lengths.sum())


def with_length(
    text: MonolingualText, model: Translator, rows: Sequence[int], wanted: float, side: int = SOURCE
) -> Translator:
    """A model whose translations of the rows have about `wanted` words, found by the secant method."""
    unit = model.total_language_model_weight
    slope = _FIRST_SLOPE * unit
    error = output_words(text, model, rows, side) / max(wanted, 1) - 1
    for _ in range(_STEPS):
        if abs(error) <= _TOLERANCE:
            break
        step = max(-_LARGEST_STEP * unit, min(_LARGEST_STEP * unit, -error * slope))
        moved = model.with_weights({WORD_PENALTY: model.weights[WORD_PENALTY] + step})
        left = output_words(text, moved, rows, side) / max(wanted, 1) - 1
        if abs(left) >= abs(error):
            break
        model, slope, error = moved, step / (left - error), left
    return model
