"""Notices sides that do not suit an aligner: swapped against the model's, or shifted against each other."""

from collections.abc import Callable, Iterable, Iterator
from statistics import median
from weakref import WeakSet

from ssmt.data.corpus import Batch, Corpus
from ssmt.data.parallelism import checked_as_parallel
from ssmt.errors import InputError

# This many pairs are aligned both ways round. Those of more characters than this would take too long.
_SAMPLE_PAIRS = 32
_LONGEST_PAIR = 2_000
# Swapped pairs score near 0, or a little more for their names and numbers. They never reach this.
_CLEARLY_RIGHT = 1.5
# The sides are swapped if the typical score rises by this much the other way round, and most pairs gain.
_LEAST_GAIN = 0.3
_GAINING_SHARE = 0.8

# A corpus is often trained on and then aligned, and need not be checked twice.
_checked: WeakSet[Corpus] = WeakSet()


def parallel_batches(
    corpus: Corpus, size: int, *, noisy: bool = False, place: Callable[[int], str] | None = None
) -> Iterator[Batch]:
    """The corpus's batches. If its sides are shifted, an error follows the last, or for `noisy` a warning."""
    batches = corpus.batches(size)
    if corpus in _checked:
        yield from batches
    else:
        yield from checked_as_parallel(batches, place or corpus.place, only_warn=noisy)
        _checked.add(corpus)


def check_direction(batch: Batch, score: Callable[[Batch], Iterable[float | None]], name: str) -> None:
    """Refuses pairs to which `score` gives clearly higher scores with their sides swapped."""
    step = 1 + len(batch.sources) // _SAMPLE_PAIRS
    spread = zip(batch.sources[::step], batch.targets[::step], strict=True)
    sample = Batch.of(pair for pair in spread if sum(map(len, pair)) <= _LONGEST_PAIR)
    given = [one for one in score(sample) if one is not None]
    if not given or median(given) >= _CLEARLY_RIGHT:
        return
    swapped = [one for one in score(Batch(sample.targets, sample.sources)) if one is not None]
    gaining = sum(after > before for before, after in zip(given, swapped, strict=False))
    if median(swapped or [0]) > max(median(given), 0) + _LEAST_GAIN and gaining >= _GAINING_SHARE * len(
        given
    ):
        raise InputError(
            f"{name}: the sides are swapped against the model's (a typical pair scores {median(given):.1f}, "
            f"and {median(swapped):.1f} the other way round); give the model's source language first"
        )
