"""Finding the pairs whose sides are not translations of each other."""

import math
from collections.abc import Iterator, Sequence
from itertools import tee
from typing import NamedTuple

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.alignment.linking import Linking
from ssmt.alignment.untokenized import decide_raw
from ssmt.corpora.cutoff import Cutoff
from ssmt.corpora.output_rows import check_output_format, output_rows
from ssmt.data.corpus import Corpus, streamed
from ssmt.errors import InputError
from ssmt.runtime.files import StrPath
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import block_writers, check_outputs

# Pairs that score less are dropped. Unrelated sentences score about 0; the threshold is a little higher
# because a model that was trained on a wrong pair has partly learnt it.
DEFAULT_THRESHOLD = 0.25


class FilterCounts(NamedTuple):
    kept: int
    dropped: int


def score_pairs(
    pairs: Pairs, aligner: Aligner, *, raw: bool | None = None, threads: int | None = None
) -> Iterator[float]:
    """Streams each pair's `Alignment.score`, with minus infinity for a pair that cannot be aligned."""
    pairs, raw = decide_raw(pairs, raw)
    with Job(threads) as job:
        for _, aligned in aligner.aligned_batches(job, pairs, Linking(raw=raw, noisy=True)):
            yield from (-math.inf if score is None else score for score in aligned.scores())


def filter_pairs(
    pairs: Pairs,
    aligner: Aligner,
    *,
    threshold: float | None = None,
    share: float | None = None,
    count: int | None = None,
    raw: bool | None = None,
    threads: int | None = None,
) -> Iterator[tuple[str, str]]:
    """Streams, in order, the pairs that score at least `threshold`, or the best `share` or `count`."""
    cutoff = Cutoff(threshold=threshold, share=share, count=count)
    pairs = streamed(pairs)
    scored, given = (pairs, pairs) if isinstance(pairs, Corpus) else tee(pairs)
    keeps = cutoff.keeps(score_pairs(scored, aligner, raw=raw, threads=threads), DEFAULT_THRESHOLD)
    return (pair for is_kept, pair in zip(keeps, given, strict=True) if is_kept)


def filter_corpus(
    corpus: Corpus,
    aligner: Aligner,
    kept: Sequence[StrPath],
    dropped: Sequence[StrPath] = (),
    *,
    threshold: float | None = None,
    share: float | None = None,
    count: int | None = None,
    raw: bool | None = None,
    threads: int | None = None,
) -> FilterCounts:
    """Filters as `filter_pairs` does, into `kept` and `dropped`: each lists one file or two parallel ones.

    A single file gets the corpus's own rows, with any header and other columns. If the corpus has no rows,
    or the file's extension asks for another format, it gets just the pairs: as CSV, JSON Lines or else TSV.
    """
    check_destinations(kept, dropped)
    cutoff = Cutoff(threshold=threshold, share=share, count=count)
    keeps = cutoff.keeps(score_pairs(corpus, aligner, raw=raw, threads=threads), DEFAULT_THRESHOLD)
    counts = {True: 0, False: 0}
    with block_writers([*kept, *dropped]) as writers:
        files = {True: writers[: len(kept)], False: writers[len(kept) :]}
        # The kept and the dropped pairs may be written in different formats.
        outputs = {True: output_rows(corpus, kept)}
        if dropped:
            outputs[False] = output_rows(corpus, dropped)
        for is_kept, (header, _) in outputs.items():
            for write in files[is_kept]:
                write("".join(f"{line}\n" for line in header).encode())
        for is_kept, *rows in zip(keeps, *(rows for _, rows in outputs.values()), strict=True):
            counts[is_kept] += 1
            for write, line in zip(files[is_kept], rows[0 if is_kept else -1], strict=False):
                write(f"{line}\n".encode())
    return FilterCounts(counts[True], counts[False])


def check_destinations(
    kept: Sequence[StrPath], dropped: Sequence[StrPath], inputs: Sequence[StrPath | None] = ()
) -> None:
    if not all(isinstance(paths, list | tuple) for paths in (kept, dropped)) or len(kept) not in (1, 2):
        raise InputError("the pairs go to a list of one file, or of two: the source's and the target's")
    if dropped and len(dropped) != len(kept):
        raise InputError("name as many files for the dropped pairs as for the kept ones")
    if len(kept) == 1:
        for path in (*kept, *dropped):
            check_output_format(path)
    check_outputs([*kept, *dropped], inputs)
