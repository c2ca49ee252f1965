"""Chooses the sentences to tune on, and what to keep from the model that is tuned."""

import logging
import random
from collections.abc import Sequence

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.errors import warn
from ssmt.runtime.jobs import Job

# Without a dev set, one pair in this many is held out for tuning, within the two bounds below.
_HELD_OUT_SHARE = 10
_MOST_HELD_OUT = 1_000
_FEWEST_HELD_OUT = 100
# Neighbouring sentences share wording. Holding them out in runs keeps them as new as later text will be.
_HELD_OUT_RUN = 10
# New text repeats a little of any corpus, in set phrases. Up to this share of a dev set may be in it.
_NATURAL_OVERLAP = 0.03

_log = logging.getLogger(__name__)


def tuning_words(data: _core.TrainingData, pairs: int, dev: DevSet | None) -> int:
    """About how many source words will be tuned on."""
    if dev is None:
        return data.sizes[0] * min(_MOST_HELD_OUT, pairs // _HELD_OUT_SHARE) // (2 * pairs)
    return sum(len(line.split()) for line in dev.sources)


def tuning_split(
    data: _core.TrainingData,
    corpus: Corpus,
    candidates: Sequence[int],
    dev: DevSet | None,
    seed: int,
    threads: int | None,
) -> tuple[DevSet | None, list[int]]:
    """The set to tune on, if there is enough text, and the training data to leave out while tuning.

    A model that has seen the tuning sentences comes to trust long phrases, and fails on new text.
    Without `dev`, the set is drawn from the pairs whose indexes are `candidates`.
    """
    if dev is not None:
        with Job(threads) as job:
            held_out, share = data.overlap(job, dev.sources, dev.references)
        if share <= _NATURAL_OVERLAP:
            return dev, []
        if 2 * len(set(held_out).intersection(candidates)) <= len(candidates):
            _log.info(
                "%.0f%% of the dev set is in the training text, and is left out while tuning", 100 * share
            )
            return dev, held_out
        warn("the dev set holds most of the corpus, so a part of the corpus is held out instead")
    wanted = min(_MOST_HELD_OUT, len(candidates) // _HELD_OUT_SHARE)
    if wanted < _FEWEST_HELD_OUT:
        warn(
            f"{len(candidates):,} pairs are too few to tune on, so the model has default weights; "
            f"tuning needs {_FEWEST_HELD_OUT * _HELD_OUT_SHARE:,} different pairs or a dev set"
        )
        return None, []
    runs = random.Random(seed).sample(range(len(candidates) // _HELD_OUT_RUN), wanted // _HELD_OUT_RUN)
    chosen = {candidates[run * _HELD_OUT_RUN + step] for run in runs for step in range(_HELD_OUT_RUN)}
    _log.info("setting %d pairs aside to tune on", len(chosen))
    dev = DevSet.of([pair for index, pair in enumerate(corpus) if index in chosen])
    with Job(threads) as job:
        held_out, _ = data.overlap(job, dev.sources, dev.references)
    # With only a few different sources or translations, leaving out all their pairs would leave no corpus.
    return dev, held_out if 2 * len(set(held_out).intersection(candidates)) <= len(candidates) else sorted(
        chosen
    )
