"""Target text, labelled with source sentences by a model for the other direction."""

from collections.abc import Sequence

from ssmt.semisupervised.adaptation.word_penalty import output_words, with_length
from ssmt.semisupervised.monolingual import SOURCE, TARGET, Texts
from ssmt.semisupervised.self_training.nbest_lists import Labelling
from ssmt.semisupervised.self_training.updating import language_weight
from ssmt.translation.translator import Translator
from ssmt.translation.weight_equivalents import order_without_context

_ORDER = 4
_BEAM = 5
_CALIBRATION_WORDS = 5_000


class BackTranslator:
    """Turns a model's phrases round, and gives them a language model of the source text.

    The weights are the forward ones. That of the length is set on first use, and then stays.
    """

    def __init__(self) -> None:
        self._weights: dict[str, float] = {}

    def __call__(self, texts: Texts, model: Translator, rows: Sequence[int]) -> Labelling:
        with texts.job() as job:
            core = texts.core.reversed(job, model.core, list(rows))
            core = texts.core.with_language_model(job, core, "lm", (SOURCE, list(texts.rows(SOURCE))), _ORDER)
        unit = language_weight(model)
        forward = {"lm": unit} | order_without_context(model.weights, unit)
        reverse = Translator(core).with_weights(self._weights or forward)
        if not self._weights:
            sources = texts.spread(SOURCE, _CALIBRATION_WORDS)
            targets = texts.spread(TARGET, _CALIBRATION_WORDS, rows)
            ratio = texts.words(SOURCE, sources) / max(1, output_words(texts, model, sources))
            reverse = with_length(texts, reverse, targets, ratio * texts.words(TARGET, targets), TARGET)
            self._weights = reverse.weights
        return Labelling(texts, reverse, beam=_BEAM, rows=rows, side=TARGET)
