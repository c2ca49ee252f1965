"""Monolingual text, encoded once for every round that works on it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ssmt import _core
from ssmt.errors import InputError
from ssmt.runtime.arguments import lines_argument
from ssmt.runtime.jobs import Job
from ssmt.translation.translator import Translator

if TYPE_CHECKING:
    from distributed import Client

SOURCE, TARGET = 0, 1


class Texts:
    """Sentences of the source and of the target language; a row is the index of one on its side.

    `model` is the translator that was given, with the texts' words in its vocabularies. Every model that
    works on the texts must descend from it. With a Dask `client`, its workers decode the large labellings.
    """

    def __init__(
        self,
        model: Translator,
        sources: Iterable[str] = (),
        targets: Iterable[str] = (),
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> None:
        if not model.core.language_models or "phrases.direct_lexical" not in model.weights:
            raise InputError("to be adapted, a model needs a language model and the four usual phrase scores")
        self.lines = [sentences("the source text", sources), sentences("the target text", targets)]
        self.threads, self.client = threads, client
        with self.job() as job:
            self.core = _core.Texts(job, model.core, self.lines)
        self.model = Translator(self.core.model)
        self._lengths = [np.diff(np.frombuffer(self.core.word_starts(side), np.int64)) for side in (0, 1)]

    def check(self, model: Translator, side: int = SOURCE) -> None:
        if not self.core.suits(model.core, side):
            raise InputError("this model numbers its words differently; make it from `texts.model`")

    def job(self) -> Job:
        return Job(self.threads)

    def rows(self, side: int) -> range:
        return range(len(self.lines[side]))

    def words(self, side: int, rows: Sequence[int]) -> int:
        return int(self._lengths[side][list(rows)].sum())

    def spread(self, side: int, words: int, among: Sequence[int] | None = None, turn: int = 0) -> list[int]:
        """Evenly spaced rows with about that many words. Each `turn` takes others, while there are any."""
        rows = self.rows(side) if among is None else among
        step = max(1, min(len(rows), round(self.words(side, rows) / words)))
        return list(rows[turn % step :: step])


def sentences(name: str, lines: Iterable[str]) -> list[str]:
    listed = list(lines_argument(name, lines))
    if not all(isinstance(line, str) for line in listed):
        raise InputError(f"{name} takes sentences in one language, as strings; of a corpus, give one side")
    return [line for line in listed if line.strip()]
