"""Help with single words of a draft: how sure each one is, and what else a part of the source may mean."""

import math
from collections import Counter
from typing import NamedTuple

from ssmt import _core
from ssmt.translation.decoding import Translation

# Confidences and alternatives are read from an n-best list of this length.
CANDIDATES = 40
# A word with a lower confidence is doubtful.
DOUBTFUL = 0.35
# A logistic regression on `Choices.predictors`, fitted by `python bench/learning.py --split dev --fit`.
_WEIGHTS = (-3.96, 3.15, -1.37, -0.57, 1.19, 1.59, 0.11)


class RatedWord(NamedTuple):
    """A word's place, the chance that a person's translation has it, and its span of the source."""

    start: int
    end: int
    confidence: float
    source: tuple[int, int] | None


class RatedTranslation(NamedTuple):
    text: str
    words: list[RatedWord]


class Choices:
    """A line's n-best list, with the places of the words in characters."""

    def __init__(self, core: _core.Translator, line: str, nbest: list[Translation]) -> None:
        self._core, self._line, self._nbest = core, line, nbest
        self._sources = _core.token_offsets(line, core.tokenizer)
        self._targets = [_core.token_offsets(one.text, core.tokenizer, is_target=True) for one in nbest]

    def rated(self, typed: int) -> RatedTranslation:
        """The best translation. Its first `typed` characters are a person's, and so are certain."""
        text = self._nbest[0].text
        is_learned = (self._core.correction_of(self._line) or "").strip() == text.strip()
        words = []
        for (start, end), source, values in zip(
            self._targets[0], self._linked(), self.predictors(), strict=True
        ):
            odds = math.exp(sum(weight * value for weight, value in zip(_WEIGHTS, values, strict=True)))
            confidence = 1.0 if is_learned or end <= typed else round(odds / (1 + odds), 3)
            words.append(RatedWord(start, end, confidence, source))
        return RatedTranslation(text, words)

    def predictors(self) -> list[list[float]]:
        """For each word of the best translation, what its confidence is estimated from."""
        best = self._nbest[0]
        guessed = {guess.source: guess.probability for guess in best.guesses}
        counts = [
            Counter(one.text[start:end].lower() for start, end in places)
            for one, places in zip(self._nbest, self._targets, strict=True)
        ]
        spans = self._linked()
        words = [best.text[start:end] for start, end in self._targets[0]]
        sources = [self._line[slice(*span)] if span else "" for span in spans]
        rows = []
        for word, source, (probability, count) in zip(
            words, sources, self._core.word_probabilities(list(zip(sources, words, strict=True))), strict=True
        ):
            shares = (min(1, found[word.lower()] / counts[0][word.lower()]) for found in counts)
            is_copy = word == source
            is_untranslated = is_copy and not count and word.islower()
            doubt = 1 - guessed.get(source, 1)
            probability = 1.0 if is_copy and not is_untranslated else probability
            rows.append(
                [
                    1.0,
                    sum(shares) / len(counts),
                    doubt,
                    is_untranslated,
                    not source,
                    probability,
                    math.log1p(count),
                ]
            )
        return rows

    def _linked(self) -> list[tuple[int, int] | None]:
        spans: list[tuple[int, int] | None] = [None] * len(self._targets[0])
        for source, target in self._nbest[0].links:
            if source < len(self._sources) and target < len(spans):
                (start, end), old = self._sources[source], spans[target] or self._sources[source]
                spans[target] = min(start, old[0]), max(end, old[1])
        return spans

    def translations_of(self, start: int, end: int) -> list[str]:
        """What each entry makes of a source span, where that is one stretch of text."""
        inside = {at for at, (first, last) in enumerate(self._sources) if first < end and last > start}
        found = []
        for one, places in zip(self._nbest, self._targets, strict=True):
            linked = [target for source, target in one.links if source in inside and target < len(places)]
            between = range(min(linked, default=0), max(linked, default=-1) + 1)
            if linked and all(source in inside for source, target in one.links if target in between):
                found.append(one.text[places[between[0]][0] : places[between[-1]][1]])
        return found

    def whole_words(self, start: int, end: int) -> str:
        """The source span, widened to the tokens that it touches."""
        touched = [(first, last) for first, last in self._sources if first < end and last > start]
        return self._line[touched[0][0] : touched[-1][1]] if touched else ""
