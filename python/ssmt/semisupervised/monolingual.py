"""Monolingual text, encoded once for every round that works on it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ssmt import _core
from ssmt.data.sides import SOURCE
from ssmt.errors import InputError
from ssmt.runtime.arguments import sentences
from ssmt.runtime.jobs import Job
from ssmt.translation.translator import Translator

if TYPE_CHECKING:
    from distributed import Client

Floats: TypeAlias = NDArray[np.float64]


class MonolingualText:
    """Sentences in the source and in the target language. A row is a sentence's index on its side.

    `model` is the given translator with the text's words added to its vocabularies. The methods take models
    that descend from it, and give new ones. With a Dask `client`, its workers decode large n-best lists.
    """

    def __init__(
        self,
        model: Translator,
        sources: Iterable[str] = (),
        targets: Iterable[str] = (),
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> None:
        if not model.core.can_adapt:
            raise InputError("to be adapted, a model needs a language model and the four usual phrase scores")
        self.lines = ([*sentences("the source text", sources)], [*sentences("the target text", targets)])
        self.threads, self.client = threads, client
        with Job(threads) as job:
            self.core = _core.MonolingualText(job, model.core, self.lines)
        self.model = Translator(self.core.model)
        self._lengths = [np.diff(np.frombuffer(self.core.word_starts(side), np.int64)) for side in (0, 1)]

    def core_of(self, model: Translator, side: int = SOURCE) -> _core.Translator:
        """The core of a model that translates from `side`, once it is known to have the text's word ids."""
        if not self.core.shares_ids_with(model.core, side):
            raise InputError("this model numbers its words differently; make it from `text.model`")
        return model.core

    def rows(self, side: int) -> range:
        return range(len(self.lines[side]))

    def word_count(self, side: int, rows: Sequence[int]) -> int:
        return int(self._lengths[side][list(rows)].sum())

    def sample(self, side: int, words: int, among: Sequence[int] | None = None, offset: int = 0) -> list[int]:
        """Evenly spaced rows with about that many words. Another `offset` gives other rows if it can."""
        rows = self.rows(side) if among is None else among
        step = max(1, min(len(rows), round(self.word_count(side, rows) / words)))
        return list(rows[offset % step :: step])

    def out_of_vocabulary_rate(self, rows: Sequence[int]) -> float:
        """The share of these source sentences' words that the model cannot translate."""
        with Job(self.threads) as job:
            return self.core.out_of_vocabulary_rate(job, list(rows))

    def word_probabilities(self, model: Translator, rows: Sequence[int]) -> Floats:
        """For each language model, the probabilities of these target sentences' words and ends."""
        with Job(self.threads) as job:
            scores = self.core.word_probabilities(job, self.core_of(model), list(rows))
        return np.frombuffer(scores).reshape(len(model.language_model_weights), -1)

    def with_language_model(
        self, model: Translator, name: str, side: int, rows: Sequence[int], order: int
    ) -> Translator:
        """Adds a language model of these rows, with the weight 0, to a model that translates into `side`."""
        with Job(self.threads) as job:
            return Translator(
                self.core.with_language_model(
                    job, self.core_of(model, 1 - side), name, (side, list(rows)), order
                )
            )

    def with_mixed_table(
        self, model: Translator, table: _core.PhraseTable, blend: Mapping[str, float]
    ) -> Translator:
        with Job(self.threads) as job:
            return Translator(table.mixed_into(job, self.core_of(model), json.dumps(blend)))

    def with_extra_table(self, model: Translator, table: _core.PhraseTable, name: str) -> Translator:
        return Translator(table.added_to(self.core_of(model), name))

    def induce_lexicon(self, clues: Sequence[str], seed: int) -> _core.InducedLexicon:
        with Job(self.threads) as job:
            return self.core.induce(job, clues, seed % 2**64)

    def with_lexicon(self, model: Translator, lexicon: _core.InducedLexicon) -> Translator:
        with Job(self.threads) as job:
            return Translator(lexicon.added_to(job, self.core_of(model)))

    def reversed(self, model: Translator, rows: Sequence[int]) -> Translator:
        """A model that translates these target sentences back. It has no language model yet."""
        with Job(self.threads) as job:
            return Translator(self.core.reversed(job, self.core_of(model), list(rows)))

    def changed_phrases(self, model: Translator, count: int) -> list[tuple[str, int, str | None, str]]:
        """Frequent source phrases that `model` translates anew: their count, and old and new translations."""
        with Job(self.threads) as job:
            return self.core.changed_phrases(job, self.core_of(model), count)
