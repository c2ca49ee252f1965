"""Refuses text that was given for the wrong side of a model."""

from collections.abc import Sequence

import numpy as np

from ssmt.errors import InputError
from ssmt.semisupervised.monolingual import SOURCE, TARGET, Texts
from ssmt.translation.translator import Translator

_SIDES = ("source", "target")
_SAMPLE_LINES = 300
# A few words may all be names or loans.
_FEWEST_WORDS = 100
# Names, numbers and punctuation count for both sides; yet a text's own knows twice as much of it, or more.
_RATIO = 1.75
# Of a text in a third language, each side knows a little by chance.
_LEAST_KNOWN = 0.4


def check_sides(texts: Texts) -> None:
    """A language model of the wrong language fits its own text well, so no round's judge would notice."""
    for side, other in (SOURCE, TARGET), (TARGET, SOURCE):
        lines = texts.lines[side]
        known = _known_shares(texts.model, lines[:: 1 + len(lines) // _SAMPLE_LINES], texts.threads)
        if known and known[other] > max(_LEAST_KNOWN, _RATIO * known[side]):
            raise InputError(
                f"the {_SIDES[side]} text seems to be in the model's {_SIDES[other]} language "
                f"({known[other]:.0%} of its words are known as {_SIDES[other]} words, "
                f"{known[side]:.0%} as {_SIDES[side]} words); "
                f"give it as --{_SIDES[other]}-text, or use a model for the other direction"
            )


def _known_shares(model: Translator, lines: Sequence[str], threads: int | None) -> tuple[float, float] | None:
    """The shares of the words that the model knows as source and as target words, if they tell anything."""
    if not lines:
        return None
    both = Texts(model, lines, lines, threads)
    rows = list(both.rows(SOURCE))
    with both.job() as job:
        unknown, _ = both.core.unknown_shares(job, rows)
        scores = np.frombuffer(both.core.language_scores(job, both.model.core, rows))
    words = both.words(TARGET, rows)
    if words < _FEWEST_WORDS:
        return None
    # The first language model is of the corpus, as the source words are. It also scores each line's end.
    return 1 - unknown, (np.count_nonzero(scores[: words + len(rows)]) - len(rows)) / words
