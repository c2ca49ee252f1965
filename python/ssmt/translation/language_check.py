"""Notices text that does not suit a translator: in the wrong language, or wrongly tokenised."""

import json
import math
from collections.abc import Sequence
from typing import NamedTuple

from ssmt import _core
from ssmt.data.parallelism import checked_as_parallel
from ssmt.errors import InputError
from ssmt.formats.pairs import Batch

_SIDES = ("source", "target")
# The sample is this many lines, each cut to this many characters.
_SAMPLE_LINES = 300
_SAMPLE_CHARACTERS = 1_000
# Text is taken for the other side's if that side knows this many times as much of it, and a margin.
_OTHER_SIDE_RATIO = 1.75
# A model with a smaller vocabulary knows too little of its languages to rule out a third.
_FEWEST_MODEL_WORDS = 1_000
# Lists of terms lack common words in any language, so only lines of this many words on average are judged.
_SHORTEST_SENTENCES = 5
# Text of another domain has at least a quarter of the model's common words, and text in another language
# under a fifth. Both were measured on corpora in 12 languages.
_COMMON = 0.2
# The common words need this many words of text to show up, and the share of known words this many to settle.
_FEWEST_FOR_COMMON, _FEWEST_FOR_KNOWN = 300, 40
# Text is taken for a third language if less of it than this is known. If it also lacks the common words, the
# limit is higher, and higher again if the text is too long for that to be a matter of its topic.
_KNOWN, _KNOWN_WITHOUT_COMMON, _KNOWN_IN_LONG_TEXT, _LONG_TEXT_WORDS = 0.18, 0.38, 0.6, 2_000
# Text is taken for raw if this share of its words is unknown only for their case or punctuation.
_UNTOKENIZED = 0.06


class _Coverage(NamedTuple):
    """The fields are explained in rust/translate/src/coverage.rs."""

    words: int
    known: float
    common: float
    untokenized: float


def mismatch(model: _core.Translator, lines: Sequence[str], side: int, name: str, remedy: str) -> str | None:
    """What is wrong with `lines` as text of that side, if anything. `remedy` is for the other side's text."""
    spread = lines[:: 1 + len(lines) // _SAMPLE_LINES]
    sample = [line[:_SAMPLE_CHARACTERS] for line in spread if line.strip()]
    own = _Coverage(*model.coverage(side, sample))
    if not own.words:
        return None
    chance = 1 / math.sqrt(own.words)
    if own.untokenized > _UNTOKENIZED + chance / 2 and own.untokenized * own.words >= 3:
        return (
            f"{name} is not tokenised or cased as the model's corpus was ({own.untokenized:.0%} of its "
            "words are unknown only for their case or punctuation); prepare it in the same way, "
            "or train without --tokenized"
        )
    lacks_common = own.words >= _FEWEST_FOR_COMMON and own.common < _COMMON
    if own.known >= 0.5 and not lacks_common:
        return None
    other = _Coverage(*model.coverage(1 - side, sample))
    if other.known > _OTHER_SIDE_RATIO * own.known + max(0.2, 2 * chance) or (
        lacks_common and other.common > 0.5 > own.common and other.known > own.known
    ):
        return (
            f"{name} seems to be in the model's {_SIDES[1 - side]} language ({other.known:.0%} of its "
            f"words are known as {_SIDES[1 - side]} words, {own.known:.0%} as {_SIDES[side]} words); {remedy}"
        )
    # An imported model's words are not in order of frequency, so its common ones are not known.
    limit = _KNOWN
    if lacks_common and "imported_from" not in json.loads(model.notes):
        limit = _KNOWN_IN_LONG_TEXT if own.words >= _LONG_TEXT_WORDS else _KNOWN_WITHOUT_COMMON
    can_tell = model.vocabulary_sizes[side] >= _FEWEST_MODEL_WORDS and own.words >= max(
        _FEWEST_FOR_KNOWN, _SHORTEST_SENTENCES * len(sample)
    )
    if can_tell and own.known < limit - chance / 2:
        return (
            f"{name} does not seem to be in the model's {_SIDES[side]} language (only {own.known:.0%} of its "
            "words are known); check the file, its encoding and the model"
        )
    return None


def check_language(model: _core.Translator, lines: Sequence[str], side: int, name: str, remedy: str) -> None:
    if problem := mismatch(model, lines, side, name, remedy):
        raise InputError(problem)


def check_monolingual(model: _core.Translator, lines: Sequence[str], side: int) -> None:
    """A language model of the wrong language fits its own text well, so no later check would notice."""
    remedy = f"give it to adapt as --{_SIDES[1 - side]}-text, or use a model for the other direction"
    check_language(model, lines, side, f"the {_SIDES[side]} text", remedy)


def check_dev_set(
    model: _core.Translator, sources: Sequence[str], references: Sequence[Sequence[str]]
) -> None:
    pairs = Batch(list(sources), [found[0] for found in references], None)
    list(checked_as_parallel([pairs], lambda index: f"the dev set, sentence {index + 1}"))
    for side, lines in enumerate([sources, [line for found in references for line in found]]):
        check_language(model, lines, side, f"the dev set's {_SIDES[side]} side", "swap the dev set's sides")
