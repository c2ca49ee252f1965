"""The steps of the default recipe. Each takes a model and gives a new one."""

from collections.abc import Callable
from typing import TypeAlias

from ssmt.data.sides import SOURCE, TARGET
from ssmt.semisupervised.adaptation.back_translation import back_translate, reverse_model
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training.nbest_lists import NbestLists, Sample
from ssmt.semisupervised.self_training.scoring import confidence
from ssmt.semisupervised.self_training.updating import Mixture
from ssmt.translation.translator import Translator

Step: TypeAlias = Callable[[Translator], Translator]

# A round labels at most this many words of each text. The next round takes other sentences.
_SOURCE_WORDS = 150_000
_TARGET_WORDS = 300_000
_NBEST = 8
_BEAM = 10
_FROM_BACK_TRANSLATIONS = Mixture(share=0.2, by_counts=0.5, fill=0.02)
# A model's own output can choose among its translations, but new phrases from it only repeat its mistakes.
_FROM_OWN_OUTPUT = Mixture(share=0.2, by_counts=0.5, fill=0)


def back_translation(text: MonolingualText, number: int, model: Translator) -> Translator:
    """Mixes in the phrases of back-translated target text. `number` counts the rounds from 1."""
    rows = text.sample(TARGET, _TARGET_WORDS, offset=number - 1)
    lists = back_translate(text, reverse_model(text, model, rows), rows)
    return _FROM_BACK_TRANSLATIONS(model, Sample(lists, lists.firsts))


def self_training(
    text: MonolingualText, number: int, on_sample: Callable[[Sample], object], model: Translator
) -> Translator:
    """Mixes in the phrases of the source text's consensus translations."""
    lists = NbestLists(
        text, model, _NBEST, beam=_BEAM, rows=text.sample(SOURCE, _SOURCE_WORDS, offset=number - 1)
    )
    on_sample(sample := Sample(lists, lists.best(confidence(lists))))
    return _FROM_OWN_OUTPUT(model, sample)
