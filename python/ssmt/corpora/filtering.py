"""Finding the pairs whose sides are not translations of each other."""

import math
from collections.abc import Iterator, Sequence
from itertools import tee
from typing import Any, NamedTuple

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.alignment.linking import Linking
from ssmt.corpora.cutoff import Keeping
from ssmt.corpora.records import check_record_name, records
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.runtime.files import StrPath
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import block_writers, check_outputs

# At 0 the sides explain each other no better than chance. A little more is asked, since a model that was
# trained on a wrong pair has learnt something of it.
DEFAULT_THRESHOLD = 0.25


class FilterCounts(NamedTuple):
    kept: int
    dropped: int


def score_pairs(
    pairs: Pairs, aligner: Aligner, *, raw: bool | None = None, threads: int | None = None
) -> Iterator[float]:
    """Streams each pair's `Alignment.score`, with minus infinity for a pair that cannot be aligned."""
    with Job(threads) as job:
        for _, aligned in aligner.aligned_batches(job, pairs, Linking(raw=raw)):
            yield from (-math.inf if score is None else score for score in aligned.scores())


def filter_pairs(
    pairs: Pairs, aligner: Aligner, *, raw: bool | None = None, threads: int | None = None, **keeping: Any
) -> Iterator[tuple[str, str]]:
    """Streams the pairs that are kept, in order. `keeping` is one of the fields of `Keeping`."""
    rule = Keeping(**keeping)
    scored, given = (pairs, pairs) if isinstance(pairs, Corpus | str) else tee(pairs)
    verdicts = rule.verdicts(score_pairs(scored, aligner, raw=raw, threads=threads), DEFAULT_THRESHOLD)
    return (pair for is_kept, pair in zip(verdicts, given, strict=True) if is_kept)


def filter_corpus(
    corpus: Corpus,
    aligner: Aligner,
    kept: Sequence[StrPath],
    dropped: Sequence[StrPath] = (),
    *,
    raw: bool | None = None,
    threads: int | None = None,
    **keeping: Any,
) -> FilterCounts:
    """Writes the kept pairs, and perhaps the others, each to a list of one file or of two parallel ones.

    One file gets the corpus's own rows, with any header and further columns. Where there are none, or its
    name promises another format, it gets the pairs alone: as CSV or JSON Lines if so named, and else as TSV.
    """
    check_destinations(kept, dropped)
    verdicts = Keeping(**keeping).verdicts(
        score_pairs(corpus, aligner, raw=raw, threads=threads), DEFAULT_THRESHOLD
    )
    counts = {True: 0, False: 0}
    with block_writers([*kept, *dropped]) as writers:
        files = {True: writers[: len(kept)], False: writers[len(kept) :]}
        # The two may be of different formats.
        forms = {
            is_kept: records(corpus, paths) for is_kept, paths in ((True, kept), (False, dropped)) if paths
        }
        for is_kept, (header, _) in forms.items():
            for write in files[is_kept]:
                write("".join(f"{line}\n" for line in header).encode())
        for is_kept, *rows in zip(verdicts, *(rows for _, rows in forms.values()), strict=True):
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
            check_record_name(path)
    check_outputs([*kept, *dropped], inputs)
