"""Finding the pairs of a corpus that are not worth training on, and why.

`judge` learns from a sample of the corpus, and then streams it. Rules, languages and numbers are in the core.
"""

import math
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.alignment.training import AlignerOptions
from ssmt.alignment.untokenized import decide_raw
from ssmt.corpora.cutoff import Cutoff
from ssmt.corpora.filtering.reasons import ALLOWABLE, CERTAIN, LOW_SCORE, Verdict
from ssmt.corpora.filtering.sampling import draw_sample
from ssmt.corpora.output_rows import check_output_format, output_rows, reason_column
from ssmt.data.corpus import Corpus, streamed
from ssmt.data.dictionary import Dictionary
from ssmt.errors import InputError
from ssmt.runtime.arguments import DEFAULT_SEED, one_of
from ssmt.runtime.files import StrPath
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import block_writers, check_outputs

# By default a pair is kept if it is likelier right than wrong.
DEFAULT_THRESHOLD = 0.5
# The filter learns from this many pairs by default, which bounds its memory. More would add little.
DEFAULT_SAMPLE = 100_000


class _Totals(NamedTuple):
    kept: int
    dropped: int


class FilterCounts(_Totals):
    """`reasons` counts the dropped pairs by their reason, the commonest first."""

    reasons: dict[str, int]


def judge_pairs(
    pairs: Pairs,
    aligner: Aligner | None = None,
    *,
    allow: Collection[str] = (),
    raw: bool | None = None,
    sample: int = DEFAULT_SAMPLE,
    dictionary: Dictionary | None = None,
    method: str = AlignerOptions.method,
    memory: int | None = None,
    max_length: int = AlignerOptions.max_length,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
) -> Iterator[Verdict]:
    """Streams each pair's score, which is the probability that it has no fault, and its likeliest fault.

    The filter learns from `sample` distinct pairs. An `aligner` of other text is a second opinion. Faults
    in `allow` are not held against a pair. The other keywords are those of `Aligner.train`, for the filter's
    own aligners.
    """
    # NumPy is slow to load, and the command line imports this module for its help.
    from ssmt.corpora.filtering.judge import Judge

    allowed = [
        one_of("a fault to allow", name, ALLOWABLE) for name in ([allow] if isinstance(allow, str) else allow)
    ]
    training: dict[str, Any] = {"method": method, "memory": memory, "max_length": max_length, "seed": seed}
    AlignerOptions(sample=sample, **training)
    corpus = _rereadable(pairs)
    # Each fold reads the dictionary again.
    entries = list(dictionary) if isinstance(dictionary, Iterator) else dictionary
    training |= {"raw": decide_raw(corpus, raw)[1], "dictionary": entries, "threads": threads}
    with Job(threads) as job:
        drawn = draw_sample(job, corpus, sample, allowed, seed)
        judge = Judge(job, drawn, allowed)
        judge.learn_links(drawn, aligner, corpus.name, training)
        del drawn
        yield from judge.verdicts(corpus)


def _judging_keywords(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of a function's arguments that it shares with `judge_pairs`."""
    return {name: arguments[name] for name in judge_pairs.__kwdefaults__ or ()}


def score_pairs(
    pairs: Pairs,
    aligner: Aligner | None = None,
    *,
    allow: Collection[str] = (),
    raw: bool | None = None,
    sample: int = DEFAULT_SAMPLE,
    dictionary: Dictionary | None = None,
    method: str = AlignerOptions.method,
    memory: int | None = None,
    max_length: int = AlignerOptions.max_length,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
) -> Iterator[float]:
    """Streams the scores of `judge_pairs`, which explains the keywords."""
    verdicts = judge_pairs(pairs, aligner, **_judging_keywords(locals()))
    return (verdict.score for verdict in verdicts)


def filter_pairs(
    pairs: Pairs,
    aligner: Aligner | None = None,
    *,
    threshold: float | None = None,
    share: float | None = None,
    count: int | None = None,
    allow: Collection[str] = (),
    raw: bool | None = None,
    sample: int = DEFAULT_SAMPLE,
    dictionary: Dictionary | None = None,
    method: str = AlignerOptions.method,
    memory: int | None = None,
    max_length: int = AlignerOptions.max_length,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
) -> Iterator[tuple[str, str]]:
    """Streams, in order, the pairs that score at least `threshold`, or the best `share` or `count`.

    `judge_pairs` explains the other keywords.
    """
    cutoff, corpus = checked_cutoff(threshold=threshold, share=share, count=count), _rereadable(pairs)
    verdicts = judge_pairs(corpus, aligner, **_judging_keywords(locals()))
    reasons = _reasons_to_drop(verdicts, cutoff)
    return (pair for reason, pair in zip(reasons, corpus, strict=True) if reason is None)


def filter_corpus(
    corpus: Corpus,
    aligner: Aligner | None = None,
    kept: Sequence[StrPath] = (),
    dropped: Sequence[StrPath] = (),
    *,
    threshold: float | None = None,
    share: float | None = None,
    count: int | None = None,
    allow: Collection[str] = (),
    raw: bool | None = None,
    sample: int = DEFAULT_SAMPLE,
    dictionary: Dictionary | None = None,
    method: str = AlignerOptions.method,
    memory: int | None = None,
    max_length: int = AlignerOptions.max_length,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
) -> FilterCounts:
    """Filters as `filter_pairs` does, into `kept` and `dropped`: each lists one file or two parallel ones.

    A single file gets the corpus's own rows, with any header and other columns. If the corpus has no rows,
    or the file's extension asks for another format, it gets just the pairs: as CSV, JSON Lines or else TSV.
    A single file of dropped pairs also gets their reasons, in a last column.
    """
    check_destinations(kept, dropped)
    cutoff, corpus = checked_cutoff(threshold=threshold, share=share, count=count), _rereadable(corpus)
    verdicts = judge_pairs(corpus, aligner, **_judging_keywords(locals()))
    reasons = _reasons_to_drop(verdicts, cutoff)
    tally = Counter[str | None]()
    with block_writers([*kept, *dropped]) as writers:
        files = [writers[: len(kept)], writers[len(kept) :]]
        # The kept and the dropped pairs may be written in different formats.
        headers, outputs = zip(
            *(output_rows(corpus, paths) for paths in (kept, dropped) if paths), strict=True
        )
        column = reason_column(corpus, dropped[0]) if len(dropped) == 1 else None
        if column is not None:
            headers = headers[0], column.in_header(headers[1])
        for group, header in zip(files, headers, strict=False):
            for write in group:
                write("".join(f"{line}\n" for line in header).encode())
        for reason, *rows in zip(reasons, *outputs, strict=True):
            tally[reason] += 1
            lines = rows[0] if reason is None else [column.in_row(rows[1][0], reason)] if column else rows[-1]
            for write, line in zip(files[reason is not None], lines, strict=False):
                write(f"{line}\n".encode())
    counts = FilterCounts(tally[None], tally.total() - tally[None])
    counts.reasons = {reason: number for reason, number in tally.most_common() if reason is not None}
    return counts


def checked_cutoff(**keywords: Any) -> Cutoff:
    cutoff = Cutoff(**keywords)
    if cutoff.threshold is not None and cutoff.threshold > 1:
        raise InputError(
            f"scores are probabilities, so none reaches {cutoff.threshold:g}; give a threshold up to 1"
        )
    return cutoff


def _rereadable(pairs: Pairs) -> Corpus:
    """The filter reads its pairs more than once, so those of an iterator go to a temporary file."""
    if not isinstance(pairs, Iterator):
        return Corpus.of(pairs)
    return Corpus.spooled("the pairs", streamed(pairs), 1.0)


def _reasons_to_drop(verdicts: Iterable[Verdict], cutoff: Cutoff) -> Iterator[str | None]:
    """Each pair's reason, or None if it is kept."""
    # A share or a count reads all the scores before it decides, and the reasons wait here.
    waiting = deque[str]()

    def scores() -> Iterator[float]:
        for score, reason in verdicts:
            waiting.append(reason or LOW_SCORE)
            yield -math.inf if reason in CERTAIN else score

    for is_kept in cutoff.keeps(scores(), DEFAULT_THRESHOLD):
        reason = waiting.popleft()
        yield None if is_kept else reason


def check_destinations(
    kept: Sequence[StrPath], dropped: Sequence[StrPath], inputs: Sequence[StrPath | None] = ()
) -> None:
    if not all(isinstance(paths, list | tuple) for paths in (kept, dropped)) or len(kept) not in (1, 2):
        raise InputError("the pairs go to a list of one file, or of two: the source's and the target's")
    if len(dropped) > 2:
        raise InputError("the dropped pairs go to one file, which also gets their reasons, or to two")
    for paths in (kept, dropped):
        if len(paths) == 1:
            check_output_format(paths[0])
    check_outputs([*kept, *dropped], inputs)
