"""Finding the lines of a large pool that resemble a domain's text (Moore and Lewis 2010)."""

import heapq
import random
from collections.abc import Iterable, Iterator
from itertools import compress

from ssmt import _core
from ssmt.corpora.cutoff import Cutoff
from ssmt.errors import InputError
from ssmt.lm.model import line_batches
from ssmt.runtime.arguments import DEFAULT_SEED, lines_argument, whole_number
from ssmt.runtime.jobs import Job

DEFAULT_ORDER = 2


class DomainSelector:
    """Scores lines by a language model of `domain` against one of an equally large sample of `pool`."""

    def __init__(
        self,
        domain: Iterable[str],
        pool: Iterable[str],
        *,
        order: int = DEFAULT_ORDER,
        tokenized: bool = False,
        seed: int = DEFAULT_SEED,
        threads: int | None = None,
    ) -> None:
        whole_number("the order", order, 1, _core.HIGHEST_ORDER)
        self._threads = threads
        lines = list(filter(str.strip, lines_argument("the domain", domain)))
        generator = random.Random(seed)
        candidates = filter(str.strip, lines_argument("the pool", pool))
        sample = heapq.nsmallest(2 * len(lines), candidates, key=lambda _: generator.random())
        with Job(threads) as job:
            self.core = _core.DomainSelector(job, lines, (sample[::2], sample[1::2]), tokenized, order)

    def scores(self, lines: Iterable[str]) -> Iterator[float]:
        """Streams each line's score: above 0 if it is likelier in the domain, minus infinity if blank."""
        with Job(self._threads) as job:
            for batch in line_batches("scores", lines):
                yield from self.core.scores(job, batch)

    def select(
        self,
        lines: Iterable[str],
        *,
        threshold: float | None = None,
        share: float | None = None,
        count: int | None = None,
    ) -> Iterator[str]:
        """The lines that score at least `threshold` (by default 0), or the best `share` or `count`, in order.

        `lines` is read twice.
        """
        if isinstance(lines, Iterator):
            raise InputError("select reads its lines twice; give a list, or use scores on an iterator")
        cutoff = Cutoff(threshold=threshold, share=share, count=count)
        return compress(lines, cutoff.keeps(self.scores(lines)))
