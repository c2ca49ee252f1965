"""Aligners that have not seen the pairs that they score.

An aligner learns a wrong pair as readily as a right one, and then scores it well. So the sample is cut into
folds, and the pairs of each are scored by an aligner of the others (cross-fitting).
"""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy
from numpy.typing import NDArray

from ssmt import _core
from ssmt.alignment.aligner import Aligner
from ssmt.alignment.linking import Linking
from ssmt.alignment.sides_check import check_direction
from ssmt.corpora.filtering.sampling import SampledPair
from ssmt.data.corpus import Batch, Corpus
from ssmt.errors import SsmtWarning

# More folds give each aligner more of the sample, which matters for a small one. The folds beyond the fewest
# may add this many pairs of training.
_EXTRA_PAIRS = 2_000
_FEWEST_FOLDS, _MOST_FOLDS = 2, 4
# Weaker links add little to the share of a side that is linked.
_LINK_THRESHOLD = 0.05

# An array with a row for each pair, whose two items hold the `PAIR_MEASURES` of the source and the target.
Measures = NDArray[numpy.float32]


class FoldAligners:
    """A pair's fold is its key modulo the number of aligners. `checks` knows how numbers are converted."""

    def __init__(self, aligners: Sequence[Aligner], raw: bool | None, checks: _core.PairChecks) -> None:
        self._aligners, self._checks = aligners, checks
        self._linking = Linking(select="posterior", threshold=_LINK_THRESHOLD, raw=raw, noisy=True)

    @classmethod
    def train(
        cls, sample: Sequence[SampledPair], training: Mapping[str, Any], checks: _core.PairChecks
    ) -> "FoldAligners":
        """`training` holds keywords of `Aligner.train`."""
        raw = bool(training["raw"])
        folds = min(_FEWEST_FOLDS + _EXTRA_PAIRS // len(sample), _MOST_FOLDS)
        aligners = []
        for fold in range(folds):
            others = [pair for pair in sample if pair.key % folds != fold]
            corpus = Corpus([(pair.source, pair.target) for pair in others], [pair.weight for pair in others])
            with _without_warnings():
                aligners.append(Aligner.train(corpus, noisy=True, **{**training, "raw": raw}))
        return cls(aligners, raw, checks)

    def measure(self, job: _core.Job, pairs: Sequence[tuple[str, str]], keys: Sequence[int]) -> Measures:
        measures = numpy.empty((len(pairs), 2, len(_core.PAIR_MEASURES)), numpy.float32)
        folds = numpy.array(keys, numpy.uint64) % numpy.uint64(len(self._aligners))
        for fold, aligner in enumerate(self._aligners):
            indexes = numpy.flatnonzero(folds == fold).tolist()
            with _without_warnings():
                batches = aligner.aligned_batches(job, [pairs[index] for index in indexes], self._linking)
                rows = b"".join(self._checks.measures(job, *batch) for batch in batches)
            measures[indexes] = numpy.frombuffer(rows, numpy.float32).reshape(-1, *measures.shape[1:])
        return measures


def refuse_if_reversed(job: _core.Job, aligner: Aligner, pairs: Batch, raw: bool | None, name: str) -> None:
    """Refuses an aligner of the opposite direction."""

    def scores(batch: Batch) -> list[float | None]:
        pairs = list(zip(batch.sources, batch.targets, strict=True))
        with _without_warnings():
            batches = aligner.aligned_batches(job, pairs, Linking(select="posterior", raw=raw))
            return [score for _, aligned in batches for score in aligned.scores()]

    check_direction(pairs, scores, name)


@contextmanager
def _without_warnings() -> Iterator[None]:
    """The aligner's warnings would name lines of a fold, and the filter gives its own reasons."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SsmtWarning)
        yield
