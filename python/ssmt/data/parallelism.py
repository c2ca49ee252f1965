"""Notices sides that are not parallel, as when one file has lost a line."""

from collections.abc import Callable, Iterable, Iterator

from ssmt import _core
from ssmt.errors import InputError, warn
from ssmt.formats.pairs import Batch

# A shift must lower the cost of the lengths by this much. Chance does that in under one corpus in a thousand.
_LEAST_EVIDENCE = 20.0
# A corpus is refused if this share of its pairs is shifted, and gets a warning from the smaller share.
_REFUSED_SHARE = 0.2
_WARNED_SHARE = 0.05
# The lengths of translations correlate at 0.5 to 0.98. This many pairs rule out so low a figure by chance.
_LEAST_CORRELATION = 0.15
_FEWEST_CORRELATED = 300


def checked_as_parallel(
    batches: Iterable[Batch], place: Callable[[int], str], *, only_warn: bool = False
) -> Iterator[Batch]:
    """Passes the batches on, and raises after the last if their sides do not correspond.

    `place` names the file and line of the pair with an index, as `Corpus.place` does. `only_warn` is for work
    whose purpose is to find bad pairs.
    """
    search, pairs = _core.ShiftSearch(), 0
    for batch in batches:
        search.add(batch.sources, batch.targets)
        pairs += len(batch.sources)
        yield batch
    shifted, evidence, start, offset = search.best()
    if evidence >= _LEAST_EVIDENCE and shifted >= _WARNED_SHARE * pairs:
        lines, where = (
            "1 line" if abs(offset) == 1 else f"{abs(offset)} lines",
            "below" if offset > 0 else "above",
        )
        # A shift at the very start only shows once both of its lines have been read.
        first = 0 if start <= abs(offset) + 5 else start
        problem = (
            f"{place(first)}: the sides part at about this line, after which each translation stands {lines} "
            f"{where} its source ({shifted:,} of the {pairs:,} pairs are shifted); add or remove the odd "
            "line, or let 'ssmt align-sentences --split lines' pair them"
        )
        if shifted >= _REFUSED_SHARE * pairs and not only_warn:
            raise InputError(problem)
        warn(problem)
    elif pairs >= _FEWEST_CORRELATED and search.correlation() < _LEAST_CORRELATION:
        problem = (
            f"{place(0)}: the sides are not translations line by line, since long lines are paired with "
            "short ones throughout; check that the files belong together and are in the same order, "
            "or pair their sentences with 'ssmt align-sentences' or 'ssmt mine'"
        )
        if not only_warn:
            raise InputError(problem)
        warn(problem)
