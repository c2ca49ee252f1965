"""The labelling step: n-best lists of monolingual text, and the sample that is taken from them."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssmt import _core
from ssmt.data.sides import SOURCE
from ssmt.runtime import cluster
from ssmt.runtime.arguments import batched
from ssmt.runtime.jobs import Job
from ssmt.semisupervised.monolingual import Floats, MonolingualText
from ssmt.translation.translator import Translator

Indexes: TypeAlias = NDArray[np.int64]

# Fewer words than this are decoded here, since that takes no longer than sending the model to a cluster.
_LEAST_CLUSTER_WORDS = 50_000
_CLUSTER_BATCH = 512


class NbestLists:
    """The n-best lists of some sentences, as flat arrays.

    These arrays have an entry for each candidate:

    - `sentences`: which of the sentences it translates, counted from 0;
    - `lengths`: its number of words;
    - `model_scores`: the decoder's score;
    - `log_probabilities`: log π(e|f), the softmax of `scale` times the model scores of its list;
    - `keys`: a hash of its sentence and its words.

    Each sentence's candidates are best first, and begin at its entry of `firsts`.
    """

    def __init__(
        self,
        text: MonolingualText,
        model: Translator,
        n: int = 1,
        *,
        scale: float = 1.0,
        beam: int | None = None,
        rows: Sequence[int] | None = None,
        side: int = SOURCE,
    ) -> None:
        self.text, self._side = text, side
        every = text.rows(side)
        self._rows = list(every) if rows is None else [every[row] for row in rows]
        self.core = _decoded_lists(text, model, side, self._rows, (n, beam))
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
        with Job(self.text.threads) as job:
            translations = self.core.texts(job, chosen.tolist())
        originals = [self.text.lines[self._side][self._rows[at]] for at in self.sentences[chosen]]
        sides = (originals, translations) if self._side == SOURCE else (translations, originals)
        return list(zip(*sides, strict=True))

    def best(self, scores: Floats) -> Indexes:
        """Each sentence's candidate with the highest of `scores`; of equal ones, the first."""
        return np.lexsort((-scores, self.sentences))[self.firsts]

    def consensus(self) -> Floats:
        """Each candidate's BLEU, from 0 to 1, against the n-grams that are expected under π."""
        with Job(self.text.threads) as job:
            return np.frombuffer(self.core.consensus(job, np.exp(self.log_probabilities).tobytes()))

    def word_probabilities(self, model: Translator) -> Floats:
        """For each language model, the probabilities of all the candidates' words and ends."""
        with Job(self.text.threads) as job:
            scores = self.core.word_probabilities(job, self.text.core_of(model))
        return np.frombuffer(scores).reshape(len(model.language_model_weights), -1)

    def bleu(self, text: MonolingualText, rows: Sequence[int]) -> float:
        """The BLEU of back-translations, with these source sentences of `text` as references."""
        with Job(self.text.threads) as job:
            return self.core.bleu(job, text.core, list(rows))

    def phrases(self, weights: Floats) -> _core.PhraseTable:
        with Job(self.text.threads) as job:
            return self.core.phrases(job, np.asarray(weights, np.float64).tobytes())


class Sample(Sequence[tuple[str, str]]):
    """Sentence pairs to learn from. `chosen` holds indexes of the candidates of `lists`, with any repeats."""

    def __init__(self, lists: NbestLists, chosen: Indexes) -> None:
        self.lists, self.counts = lists, np.bincount(chosen, minlength=len(lists))

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        return self.lists.pairs(np.repeat(np.arange(len(self.counts)), self.counts))

    def __len__(self) -> int:
        return int(self.counts.sum())

    @overload
    def __getitem__(self, index: int) -> tuple[str, str]: ...
    @overload
    def __getitem__(self, index: slice) -> list[tuple[str, str]]: ...
    def __getitem__(self, index: int | slice) -> tuple[str, str] | list[tuple[str, str]]:
        return self._pairs[index]

    def phrases(self) -> _core.PhraseTable:
        """The sample's phrase table, extracted with the links that the decoder gave it."""
        return self.lists.phrases(self.counts.astype(np.float64))


def _decoded_lists(
    text: MonolingualText, model: Translator, side: int, rows: list[int], search: tuple[int, int | None]
) -> _core.NbestLists:
    core = text.core_of(model, side)
    with Job(text.threads) as job:
        if text.client is None or text.word_count(side, rows) < _LEAST_CLUSTER_WORDS:
            return _core.NbestLists(job, text.core, core, (side, rows), search)
        inputs = (text.core.packed_inputs(job, side, batch) for batch in batched(rows, _CLUSTER_BATCH))
        parts = [part for _, part in cluster.mapped(text.client, partial(_decoded, model, search), inputs)]
        return _core.NbestLists.joined(job, text.core, core, (side, rows), parts)


def _decoded(model: Translator, search: tuple[int, int | None], inputs: bytes, threads: int) -> bytes:
    with Job(threads) as job:
        return _core.decode_packed(job, model.core, inputs, search)


def log_softmax(scores: Floats, firsts: Indexes, groups: Indexes) -> Floats:
    """The log softmax within each group of scores. A group begins with its highest score."""
    gaps = scores - scores[firsts][groups]
    return gaps - np.log(np.bincount(groups, np.exp(gaps)))[groups]


def total_variation(lists: Sequence[NDArray[Any]], other: Sequence[NDArray[Any]], sentences: int) -> float:
    """The mean total variation distance between two rounds' lists, given as keys and log probabilities."""
    _, own, others = np.intersect1d(lists[0], other[0], assume_unique=True, return_indices=True)
    shared = np.exp(np.minimum(lists[1][own], other[1][others])).sum()
    return max(0.0, 1 - float(shared) / sentences)
