"""Checks of the pairs and prefixes that a person gives a trained translator."""

from ssmt import _core
from ssmt.alignment.aligner import Pairs
from ssmt.data.corpus import Corpus
from ssmt.data.parallelism import checked_as_parallel
from ssmt.data.sides import SOURCE
from ssmt.errors import InputError
from ssmt.translation.language_check import mismatch

# A pair or a line to complete is a sentence or a paragraph. Time grows with the square of its length.
LONGEST_TEXT = 10_000
_BATCH = 16_384
# Fewer pairs than this say too little about their language.
_FEWEST_FOR_CHECK = 20


def checked_text(name: str, text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"{name} must be a string, not {type(text).__name__}")
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"{name} has {len(text):,} characters; give at most {LONGEST_TEXT:,}, a sentence at a time"
        )
    return text


def checked_pairs(model: _core.Translator, pairs: Pairs) -> list[tuple[str, str]]:
    """A corpus may have blank pairs, as in training. In a list, one with a blank side is a mistake."""
    corpus, kept, index = Corpus.of_text(pairs), [], 0
    for sources, targets, weights in checked_as_parallel(corpus.batches(_BATCH), corpus.place):
        for source, target, weight in zip(sources, targets, weights or [1] * len(sources), strict=True):
            if max(len(source), len(target)) > LONGEST_TEXT:
                checked_text(f"{corpus.place(index)}: a side", max(source, target, key=len))
            if source.strip() and target.strip():
                kept += [(source, target)] if weight else []
            elif not isinstance(pairs, Corpus):
                raise InputError(f"pairs[{index}] has a blank side; give a sentence and its translation")
            index += 1
    sources = [source for source, _ in kept]
    if len(kept) >= _FEWEST_FOR_CHECK and (
        problem := mismatch(model, sources, SOURCE, f"{corpus.name}: the source side", "swap the sides")
    ):
        raise InputError(problem)
    return kept
