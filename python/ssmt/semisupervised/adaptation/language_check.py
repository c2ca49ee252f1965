"""Refuses text that was given for the wrong side of a model."""

from collections.abc import Sequence

import numpy as np

from ssmt.errors import InputError
from ssmt.semisupervised.monolingual import SOURCE, TARGET, MonolingualText
from ssmt.translation.translator import Translator

_SIDES = ("source", "target")
_SAMPLE_LINES = 300
# Fewer words than this may all be names or loanwords.
_FEWEST_WORDS = 100
# Both vocabularies have names, numbers and punctuation, yet a text's own covers at least twice as much of it.
_RATIO = 1.75
# Each vocabulary covers a little of a third language by chance, but less than this.
_LEAST_KNOWN = 0.4


def check_languages(text: MonolingualText) -> None:
    """A language model of the wrong language fits its own text well, so no criterion would notice."""
    for side, other in (SOURCE, TARGET), (TARGET, SOURCE):
        lines = text.lines[side]
        known = _known_shares(text.model, lines[:: 1 + len(lines) // _SAMPLE_LINES], text.threads)
        if known and known[other] > max(_LEAST_KNOWN, _RATIO * known[side]):
            raise InputError(
                f"the {_SIDES[side]} text seems to be in the model's {_SIDES[other]} language "
                f"({known[other]:.0%} of its words are known as {_SIDES[other]} words, "
                f"{known[side]:.0%} as {_SIDES[side]} words); "
                f"give it as --{_SIDES[other]}-text, or use a model for the other direction"
            )


def _known_shares(model: Translator, lines: Sequence[str], threads: int | None) -> tuple[float, float] | None:
    """The shares of the words that the model knows as source and as target words; None if too few."""
    if not lines:
        return None
    both = MonolingualText(model, lines, lines, threads)
    rows = both.rows(SOURCE)
    words = both.word_count(TARGET, rows)
    if words < _FEWEST_WORDS:
        return None
    # The first language model is the corpus's, as the phrase table is. It also scores each line's end.
    known_targets = np.count_nonzero(both.word_probabilities(both.model, rows)[0]) - len(rows)
    return 1 - both.out_of_vocabulary_rate(rows), int(known_targets) / words
