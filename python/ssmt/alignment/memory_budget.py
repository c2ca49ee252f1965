"""Shares an aligner's memory budget between the corpus, the longest pairs and the model."""

import heapq
import math
from collections.abc import Iterable, Iterator

from ssmt.data.corpus import Batch, Corpus
from ssmt.data.tokenizers import tokens
from ssmt.errors import InputError

_MB = 1_000_000
# A corpus moves to a temporary file past this size, or past one part in `_CORPUS_PARTS` of the budget.
# Reading it from there costs next to no time.
_CORPUS_BYTES = 256 * _MB
_CORPUS_PARTS = 10
# The interpreter, a batch of text and the threads' buffers for ordinary pairs take this much of the budget.
_FIXED_BYTES = 80 * _MB
SMALLEST_BUDGET = 2 * _FIXED_BYTES // _MB
# A thread needs this much for each source word times each target word of its pair. IBM model 4 needs more.
_BYTES_PER_CELL = 44
_IBM4_BYTES_PER_CELL = 60
# A pair is ordinary if neither side has more characters than this, and its tokens are then not counted.
_ORDINARY_CHARACTERS = 1_000
# A refusal asks for this many times what the long pairs take, since their words also enlarge the model.
_MARGIN = 1.5


class MemoryBudget:
    """`megabytes` is None if there is no budget."""

    def __init__(self, megabytes: int | None, method: str) -> None:
        self._bytes = None if megabytes is None else megabytes * _MB
        self._per_cell = _IBM4_BYTES_PER_CELL if method == "ibm4" else _BYTES_PER_CELL
        self.corpus_bytes = (
            _CORPUS_BYTES if self._bytes is None else min(_CORPUS_BYTES, self._bytes // _CORPUS_PARTS)
        )
        # The cells, the index and the longer side of each pair that is not ordinary.
        self._long_pairs: list[tuple[int, int, int]] = []

    def measuring(self, batches: Iterable[Batch], tokenizer: str, max_length: int) -> Iterator[Batch]:
        """Passes the batches on, and notes their long pairs."""
        first = 0
        for batch in batches:
            if self._bytes is not None:
                for index, (source, target) in enumerate(
                    zip(batch.sources, batch.targets, strict=True), first
                ):
                    if len(source) > _ORDINARY_CHARACTERS or len(target) > _ORDINARY_CHARACTERS:
                        sides = len(tokens(source, tokenizer)), len(tokens(target, tokenizer, is_target=True))
                        if max(sides) <= max_length:
                            self._long_pairs.append((math.prod(sides), index, max(sides)))
            first += len(batch.sources)
            yield batch

    def model_bytes(self, corpus: Corpus, threads: int) -> int | None:
        """What is left for the model while each thread works on one of the longest pairs."""
        if self._bytes is None:
            return None
        longest = heapq.nlargest(threads, self._long_pairs)
        taken = self._per_cell * sum(cells for cells, _, _ in longest)
        left = self._bytes - _FIXED_BYTES - self.corpus_bytes - taken
        if left <= 0:
            _, index, length = longest[0]
            raise InputError(
                f"{corpus.place(index)}: this pair of {length:,} tokens does not fit the memory budget, and "
                f"needs up to {math.ceil(_MARGIN * taken / _MB)} MB more; raise --memory by that much, "
                "split the pair into sentences, or leave it out with a lower --max-length"
            )
        return left
