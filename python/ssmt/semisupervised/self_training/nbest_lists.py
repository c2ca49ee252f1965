"""The labelling step: candidate translations of monolingual text, and the sample that is taken from them."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssmt import _core
from ssmt.runtime import cluster
from ssmt.runtime.arguments import batched
from ssmt.runtime.jobs import Job
from ssmt.semisupervised.monolingual import SOURCE, Texts
from ssmt.translation.translator import Translator

Floats: TypeAlias = NDArray[np.float64]
Indexes: TypeAlias = NDArray[np.int64]

# Less text, as is used to calibrate or to judge, is decoded in about the time that sending a model takes.
_LEAST_CLUSTER_WORDS = 50_000
_CLUSTER_BATCH = 512


class Labelling:
    """The n-best lists of some sentences, end to end.

    These arrays have an entry for each candidate:

    - `sentences`: which of the sentences it translates, counted from 0;
    - `lengths`: its words;
    - `model_scores`;
    - `log_probabilities`: log π(e|f), the softmax of `scale` times the model scores of its list.

    Each sentence's candidates are best first, and begin at its entry of `firsts`.
    """

    def __init__(
        self,
        texts: Texts,
        model: Translator,
        n: int = 1,
        *,
        scale: float = 1.0,
        beam: int | None = None,
        rows: Sequence[int] | None = None,
        side: int = SOURCE,
    ) -> None:
        self.texts, self._side = texts, side
        texts.check(model, side)
        every = texts.rows(side)
        self._rows = list(every) if rows is None else [every[row] for row in rows]
        self.core = _labelled(texts, model, side, self._rows, (n, beam))
        starts, word_starts, scores, keys = self.core.arrays()
        bounds = np.frombuffer(starts, np.int64)
        self.firsts: Indexes = bounds[:-1]
        self.sentences: Indexes = np.repeat(np.arange(len(self._rows)), np.diff(bounds))
        self.lengths: Indexes = np.diff(np.frombuffer(word_starts, np.int64)).astype(np.int64)
        self.model_scores: Floats = np.frombuffer(scores, np.float64)
        self.keys: Indexes = np.frombuffer(keys, np.int64)
        self.log_probabilities = log_softmax(scale * self.model_scores, self.firsts, self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def pairs(self, candidates: ArrayLike) -> list[tuple[str, str]]:
        """The (source, target) lines of the candidates with these indexes."""
        chosen = np.arange(len(self))[np.asarray(candidates, np.int64)]
        with self.texts.job() as job:
            translations = self.core.texts(job, chosen.tolist())
        originals = [self.texts.lines[self._side][self._rows[at]] for at in self.sentences[chosen]]
        sides = (originals, translations) if self._side == SOURCE else (translations, originals)
        return list(zip(*sides, strict=True))

    def best(self, scores: Floats) -> Indexes:
        """Each sentence's candidate with the highest of `scores`; of equal ones, the first."""
        return np.lexsort((-scores, self.sentences))[self.firsts]

    def consensus(self) -> Floats:
        """Each candidate's BLEU, from 0 to 1, against the n-grams that are expected under π."""
        with self.texts.job() as job:
            return np.frombuffer(self.core.consensus(job, np.exp(self.log_probabilities).tobytes()))

    def word_probabilities(self, model: Translator) -> Floats:
        """By each of a model's language models, those of all the candidates' words and ends."""
        with self.texts.job() as job:
            scores = self.core.language_scores(job, model.core)
        return np.frombuffer(scores).reshape(len(model.core.language_models), -1)

    def bleu(self, texts: Texts, rows: Sequence[int]) -> float:
        """Of back-translations, against these source sentences."""
        with self.texts.job() as job:
            return self.core.bleu(job, texts.core, list(rows))

    def phrases(self, weights: Floats) -> _core.Table:
        with self.texts.job() as job:
            return self.core.phrases(job, np.asarray(weights, np.float64).tobytes())


class Sample(Sequence[tuple[str, str]]):
    """Sentence pairs to learn from. `counts` says how often each candidate of the labelling is taken."""

    def __init__(self, labelling: Labelling, counts: Indexes) -> None:
        self.labelling, self.counts = labelling, counts

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        return self.labelling.pairs(np.repeat(np.arange(len(self.counts)), self.counts))

    def __len__(self) -> int:
        return int(self.counts.sum())

    @overload
    def __getitem__(self, index: int) -> tuple[str, str]: ...
    @overload
    def __getitem__(self, index: slice) -> list[tuple[str, str]]: ...
    def __getitem__(self, index: int | slice) -> tuple[str, str] | list[tuple[str, str]]:
        return self._pairs[index]

    def phrases(self) -> _core.Table:
        """The phrase pairs of the sample, by the links that the decoder gave it."""
        return self.labelling.phrases(self.counts.astype(np.float64))


def _labelled(
    texts: Texts, model: Translator, side: int, rows: list[int], search: tuple[int, int | None]
) -> _core.Labelling:
    with texts.job() as job:
        if texts.client is None or texts.words(side, rows) < _LEAST_CLUSTER_WORDS:
            return _core.Labelling(job, texts.core, model.core, (side, rows), search)
        inputs = (texts.core.packed_inputs(job, side, batch) for batch in batched(rows, _CLUSTER_BATCH))
        parts = [part for _, part in cluster.mapped(texts.client, partial(_decoded, model, search), inputs)]
        return _core.Labelling.joined(job, texts.core, model.core, (side, rows), parts)


def _decoded(model: Translator, search: tuple[int, int | None], inputs: bytes, threads: int) -> bytes:
    with Job(threads) as job:
        return _core.decode_packed(job, model.core, inputs, search)


def log_softmax(scores: Floats, firsts: Indexes, groups: Indexes) -> Floats:
    """Within each run of scores, which begins with its highest."""
    gaps = scores - scores[firsts][groups]
    return gaps - np.log(np.bincount(groups, np.exp(gaps)))[groups]


def distance(labelling: Sequence[NDArray[Any]], other: Sequence[NDArray[Any]], sentences: int) -> float:
    """The mean total variation distance between two labellings, given by their keys and log probabilities."""
    _, own, others = np.intersect1d(labelling[0], other[0], assume_unique=True, return_indices=True)
    shared = np.exp(np.minimum(labelling[1][own], other[1][others])).sum()
    return max(0.0, 1 - float(shared) / sentences)
