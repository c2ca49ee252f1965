"""Choosing the pairs whose links are most worth a person's time."""

import heapq
import math
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from hashlib import blake2b
from itertools import islice
from statistics import median
from typing import NamedTuple

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.alignment.linking import SOFT_THRESHOLD, Alignment
from ssmt.data.corpus import Corpus, streamed
from ssmt.errors import InputError, SsmtWarning, warn
from ssmt.labelling.page import SPACE_IN_TOKEN
from ssmt.runtime.arguments import DEFAULT_SEED, batched, whole_number

DEFAULT_COUNT = 50
DEFAULT_MAX_TOKENS = 40

# No more pairs than this can be asked for, since a page holds them all and a person labels them by hand.
_MAX_COUNT = 10_000
# Pairs are chosen from a sample of this size, which is enough to find the frequent words and leave a choice.
_SAMPLE_PAIRS = 20_000
# Pairs under this share of the median score are left out: they are loose translations, and hard to label.
_MIN_SHARE_OF_MEDIAN_SCORE = 0.5
# So are pairs under this score. Unrelated sentences score about 0, or a little more if they were trained on.
_MIN_SCORE = 0.25
# Each pair costs a person as much as this many extra tokens, so that very short pairs are not favoured.
_OVERHEAD_TOKENS = 10

_Pair = tuple[str, str]


class _Candidate(NamedTuple):
    """A pair to choose from. `expected_errors` gives the expected number of wrong links of each word."""

    pair: _Pair
    score: float
    words: list[str]
    expected_errors: dict[str, float]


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
    """Chooses `count` pairs, best first, that have uncertain links between frequent and varied words.

    `skip` holds pairs that are labelled already: they are left out, and their words count as covered.
    """
    check_limits(count, max_tokens)
    labelled = list(Corpus.of(skip))
    short = (pair for pair in streamed(pairs) if _within_length(map(str.split, pair), max_tokens))
    sample = _distinct_sample(short, {_fingerprint(pair, seed) for pair in labelled}, seed)
    # Candidates share one copy of each word. sys.intern would grow the interpreter's own table instead.
    vocabulary: dict[str, str] = {}
    with warnings.catch_warnings():
        # The aligner's warnings would give line numbers in the sample, not in the corpus.
        warnings.simplefilter("ignore", SsmtWarning)
        candidates = [
            _candidate(found, found.score, vocabulary)
            for found in aligner.stream(sample, threshold=SOFT_THRESHOLD, raw=raw, threads=threads)
            if found.score is not None and _within_length((found.source, found.target), max_tokens)
        ]
    frequencies = Counter(word for candidate in candidates for word in candidate.words)
    covered = Counter(word for pair in labelled for word in set(_words(*map(str.split, pair))))
    chosen = list(islice(_best_first(_well_aligned(candidates), frequencies, covered), count))
    if len(chosen) < count:
        rest = (
            f"repeated, labelled already, empty, over {max_tokens:,} tokens a side (see --max-tokens), "
            "or unlike translations to the model"
        )
        if not chosen:
            raise InputError(f"no pair is suitable for labelling: all are {rest}; give more text")
        warn(f"found {len(chosen):,} of the {count:,} pairs asked for; any others are {rest}")
    return chosen


def check_limits(count: int = DEFAULT_COUNT, max_tokens: int = DEFAULT_MAX_TOKENS) -> None:
    whole_number("the number of pairs to label", count, 1, _MAX_COUNT)
    whole_number("the maximum number of tokens in a side", max_tokens, 1, 200)


def _within_length(sides: Iterable[list[str]], max_tokens: int) -> bool:
    return all(0 < len(tokens) <= max_tokens for tokens in sides)


def _fingerprint(pair: _Pair, seed: int) -> bytes:
    """Hashes a pair without case and spaces, so that a raw pair equals the tokens that a page saves."""
    letters = ["".join(side.replace(SPACE_IN_TOKEN, "").casefold().split()) for side in pair]
    return blake2b(ascii((seed, letters)).encode(), digest_size=16).digest()


def _distinct_sample(pairs: Iterable[_Pair], skipped: Set[bytes], seed: int) -> list[_Pair]:
    """Draws a random sample without repeats in one pass, by keeping the lowest fingerprints."""
    kept: dict[bytes, _Pair] = {}
    for batch in batched(pairs, _SAMPLE_PAIRS):
        for pair in batch:
            if (fingerprint := _fingerprint(pair, seed)) not in skipped:
                kept.setdefault(fingerprint, pair)
        kept = {fingerprint: kept[fingerprint] for fingerprint in sorted(kept)[:_SAMPLE_PAIRS]}
    return list(kept.values())


def _words(source: list[str], target: list[str]) -> list[str]:
    """Returns both sides' tokens in one list, in lower case and with a prefix that tells their side."""
    sides = (("s", source), ("t", target))
    return [mark + token.casefold() for mark, tokens in sides for token in tokens]


def _candidate(found: Alignment, score: float, vocabulary: dict[str, str]) -> _Candidate:
    words = [vocabulary.setdefault(word, word) for word in _words(found.source, found.target)]
    expected_errors: dict[str, float] = {}
    for (i, j), probability in zip(found.links, found.probabilities, strict=True):
        for word in (words[i], words[len(found.source) + j]):
            expected_errors[word] = expected_errors.get(word, 0) + min(probability, 1 - probability)
    # A word that is repeated in one sentence teaches little more than it does once.
    expected_errors = {word: min(errors, 1) for word, errors in expected_errors.items()}
    return _Candidate((found.source_text, found.target_text), score, words, expected_errors)


def _well_aligned(candidates: list[_Candidate]) -> list[_Candidate]:
    median_score = median([candidate.score for candidate in candidates] or [0])
    min_score = max(_MIN_SCORE, _MIN_SHARE_OF_MEDIAN_SCORE * median_score)
    return [candidate for candidate in candidates if candidate.score >= min_score]


def _best_first(
    candidates: list[_Candidate], frequencies: Counter[str], covered: Counter[str]
) -> Iterator[_Pair]:
    """Lazy greedy coverage: a pair's gain only falls as words are covered, so only the best is rescored."""

    def entry(index: int) -> tuple[float, int]:
        _, _, words, expected_errors = candidates[index]
        gain = sum(
            errors * math.log(frequencies[word]) / (1 + covered[word])
            for word, errors in expected_errors.items()
        )
        return -gain / (len(words) + _OVERHEAD_TOKENS), index

    queue = sorted(map(entry, range(len(candidates))))
    while queue:
        _, index = queue[0]
        if (current := entry(index)) == queue[0]:
            heapq.heappop(queue)
            covered.update(set(candidates[index].words))
            yield candidates[index].pair
        else:
            heapq.heapreplace(queue, current)
