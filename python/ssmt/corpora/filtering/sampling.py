"""The pairs that the filter learns from."""

import heapq
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from ssmt import _core
from ssmt.alignment.sides_check import parallel_batches
from ssmt.alignment.training import BATCH
from ssmt.data.corpus import Batch, Corpus

_KEY_MASK = 2**64 - 1
# Multiplying by this odd number spreads the seed over all bits of a key (Fibonacci hashing).
_SPREAD = 0x9E3779B97F4A7C15


class SampledPair(NamedTuple):
    """Duplicates share their `key`. Any number of the pairs of lowest `rank` are a random sample too."""

    position: int
    key: int
    rank: int
    source: str
    target: str
    weight: float


def draw_sample(
    job: _core.Job, corpus: Corpus, size: int, allowed: list[str], seed: int
) -> list[SampledPair]:
    """Up to `size` distinct pairs that break no rule, in order. Only the sample is held in memory."""
    chosen: dict[int, SampledPair] = {}
    highest, first = _KEY_MASK, 0
    for batch in parallel_batches(corpus, BATCH, noisy=True):
        for index, (fault, key) in enumerate(zip(*_core.check_rules(job, batch, allowed), strict=True)):
            rank = (key + seed * _SPREAD) * (2 * seed + 1) & _KEY_MASK
            if fault is None and rank <= highest and key not in chosen:
                weight = batch.weights[index] if batch.weights else 1.0
                pair = composed(batch.sources[index]), composed(batch.targets[index])
                chosen[key] = SampledPair(first + index, key, rank, *pair, weight)
        first += len(batch.sources)
        if len(chosen) > size:
            chosen = {pair.key: pair for pair in subsample(list(chosen.values()), size)}
            highest = max(pair.rank for pair in chosen.values())
    return list(chosen.values())


def composed(line: str) -> str:
    """The line in NFC, so that its length does not depend on how its accents are encoded."""
    return line if unicodedata.is_normalized("NFC", line) else unicodedata.normalize("NFC", line)


def subsample(pairs: Sequence[SampledPair], size: int) -> list[SampledPair]:
    highest = max(heapq.nsmallest(size, [pair.rank for pair in pairs]), default=0)
    return [pair for pair in pairs if pair.rank <= highest]


def as_batch(pairs: Sequence[SampledPair]) -> Batch:
    return Batch([pair.source for pair in pairs], [pair.target for pair in pairs])
