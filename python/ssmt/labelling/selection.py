"""Choosing the pairs whose links are most worth a person's time."""

import heapq
import math
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from hashlib import blake2b
from itertools import islice
from statistics import median
from typing import NamedTuple

from ssmt.alignment.aligner import Aligner, Pairs, _batches
from ssmt.alignment.linking import SOFT_THRESHOLD, Alignment
from ssmt.corpora.filtering import DEFAULT_THRESHOLD
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError, SsmtWarning
from ssmt.labelling.page import SPACE_IN_TOKEN
from ssmt.runtime.arguments import DEFAULT_SEED, batched, whole_number

DEFAULT_COUNT = 50
DEFAULT_MAX_TOKENS = 40

_MOST_PAIRS = 10_000
# Enough to tell which words are frequent, and to leave a wide choice.
_SAMPLE = 20_000
# A model is most in doubt about loose translations, which nobody can label well.
_LEAST_SHARE_OF_MEDIAN_SCORE = 0.5
# What starting on a pair costs a person, in tokens.
_OVERHEAD = 10

_Pair = tuple[str, str]


class _Candidate(NamedTuple):
    """`doubts` has each of `words` that may be linked wrongly, with its expected number of corrections."""

    pair: _Pair
    score: float
    words: list[str]
    doubts: dict[str, float]


def choose_pairs(
    pairs: Pairs,
    aligner: Aligner,
    count: int = DEFAULT_COUNT,
    *,
    skip: Pairs = (),
    max_tokens: int = DEFAULT_MAX_TOKENS,
    raw: bool | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
) -> list[_Pair]:
    """The `count` pairs with the most doubtful links of frequent and varied words, best first.

    `skip` holds pairs that are labelled already: they are left out, and their words count as covered.
    """
    check_limits(count, max_tokens)
    labelled = list(Corpus.of(skip))
    batches = _batches(pairs, _SAMPLE)
    streamed = (pair for batch in batches for pair in zip(batch.sources, batch.targets, strict=True))
    short = (pair for pair in streamed if _fits(map(str.split, pair), max_tokens))
    sample = _distinct_sample(short, {_fingerprint(pair, seed) for pair in labelled}, seed)
    with warnings.catch_warnings():
        # The aligner's remarks would give places in the sample, not in the corpus.
        warnings.simplefilter("ignore", SsmtWarning)
        candidates = [
            _candidate(found, found.score)
            for found in aligner.stream(sample, threshold=SOFT_THRESHOLD, raw=raw, threads=threads)
            if found.score is not None and _fits((found.source, found.target), max_tokens)
        ]
    frequencies = Counter(word for candidate in candidates for word in candidate.words)
    covered = Counter(word for pair in labelled for word in set(_words(*map(str.split, pair))))
    chosen = list(islice(_best_first(_translations(candidates), frequencies, covered), count))
    if len(chosen) < count:
        rest = (
            f"repeated, labelled already, empty, over {max_tokens:,} tokens a side (see --max-tokens), "
            "or unlike translations to the model"
        )
        if not chosen:
            raise InputError(f"no pair is fit to label: all are {rest}; give more text")
        message = f"found {len(chosen):,} of the {count:,} pairs asked for; any others are {rest}"
        warnings.warn(message, SsmtWarning, stacklevel=2)
    return chosen


def check_limits(count: int = DEFAULT_COUNT, max_tokens: int = DEFAULT_MAX_TOKENS) -> None:
    whole_number("the number of pairs to label", count, 1, _MOST_PAIRS)
    whole_number("the most tokens of a side", max_tokens, 1, 200)


def _fits(sides: Iterable[list[str]], max_tokens: int) -> bool:
    return all(0 < len(tokens) <= max_tokens for tokens in sides)


def _fingerprint(pair: _Pair, seed: int) -> bytes:
    """The same for a pair in any case, and for a raw pair and the tokens that a page saves of it."""
    letters = ["".join(side.replace(SPACE_IN_TOKEN, "").casefold().split()) for side in pair]
    return blake2b(ascii((seed, letters)).encode(), digest_size=16).digest()


def _distinct_sample(pairs: Iterable[_Pair], skipped: Set[bytes], seed: int) -> list[_Pair]:
    """The pairs with the lowest fingerprints are a random sample without repeats, found in one pass."""
    kept: dict[bytes, _Pair] = {}
    for batch in batched(pairs, _SAMPLE):
        for pair in batch:
            if (fingerprint := _fingerprint(pair, seed)) not in skipped:
                kept.setdefault(fingerprint, pair)
        kept = {fingerprint: kept[fingerprint] for fingerprint in sorted(kept)[:_SAMPLE]}
    return list(kept.values())


def _words(source: list[str], target: list[str]) -> list[str]:
    """Both sides' tokens in one list, marked with their side, and each stored once however often it comes."""
    sides = (("s", source), ("t", target))
    return [sys.intern(mark + token.casefold()) for mark, tokens in sides for token in tokens]


def _candidate(found: Alignment, score: float) -> _Candidate:
    words = _words(found.source, found.target)
    doubts: dict[str, float] = {}
    for (i, j), probability in zip(found.links, found.probabilities, strict=True):
        for word in (words[i], words[len(found.source) + j]):
            doubts[word] = doubts.get(word, 0) + min(probability, 1 - probability)
    # A word that is repeated in one sentence teaches little more than it does once.
    doubts = {word: min(doubt, 1) for word, doubt in doubts.items()}
    return _Candidate((found.source_text, found.target_text), score, words, doubts)


def _translations(candidates: list[_Candidate]) -> list[_Candidate]:
    typical = median([candidate.score for candidate in candidates] or [0])
    least = max(DEFAULT_THRESHOLD, _LEAST_SHARE_OF_MEDIAN_SCORE * typical)
    return [candidate for candidate in candidates if candidate.score >= least]


def _best_first(
    candidates: list[_Candidate], frequencies: Counter[str], covered: Counter[str]
) -> Iterator[_Pair]:
    """Greedy coverage. A pair's worth only falls as words are covered, so only the leader's is updated."""

    def entry(index: int) -> tuple[float, int]:
        _, _, words, doubts = candidates[index]
        gain = sum(
            doubt * math.log(frequencies[word]) / (1 + covered[word]) for word, doubt in doubts.items()
        )
        return -gain / (len(words) + _OVERHEAD), index

    queue = sorted(map(entry, range(len(candidates))))
    while queue:
        _, index = queue[0]
        if (current := entry(index)) == queue[0]:
            heapq.heappop(queue)
            covered.update(set(candidates[index].words))
            yield candidates[index].pair
        else:
            heapq.heapreplace(queue, current)
