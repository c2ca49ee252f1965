"""The lines of a pool that are fit to translate, and their stems, words and n-grams."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssmt import _core

Array = NDArray[Any]

# A feature's kind is the last two bits of its number.
KINDS = STEM, WORD, BIGRAM, TRIGRAM = range(4)

_STEM_LETTERS = 5
# A longer line is a paragraph or a table, and its words are too many to align well.
_MOST_TOKENS = 200
# These are control characters, and what a failed decoding leaves behind.
_DAMAGE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")
# Features are hashed into a table of at most this many bits, which bounds its memory in any pool.
_MOST_BITS = 25
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BATCH = 4_096


class Rows(NamedTuple):
    """A list of numbers for each line. Line i has `values[starts[i] : starts[i + 1]]`, and none is empty."""

    starts: Array
    values: Array

    def row(self, line: int) -> Array:
        return self.values[self.starts[line] : self.starts[line + 1]]

    def of(self, lines: Array) -> "Rows":
        lengths = self.starts[lines + 1] - self.starts[lines]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        places = np.repeat(self.starts[lines] - starts[:-1], lengths) + np.arange(starts[-1])
        return Rows(starts, self.values[places])

    def sums(self, weights: Array) -> Array:
        return np.add.reduceat(weights[self.values], self.starts[:-1])


class Pool:
    """Keeps the first of the lines that differ only in case, spacing and punctuation, and drops junk."""

    def __init__(self, lines: Iterable[str], tokenizer: str) -> None:
        self.lines: list[str] = []
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        starts, values, seen = array("q", [0]), array("i"), set()
        for line in lines:
            if _DAMAGE.search(line):
                continue
            # A model of tokenised text tells the cases apart.
            text = line if tokenizer == "whitespace" else unicodedata.normalize("NFC", line).lower()
            tokens = [text[start:end] for start, end in _core.token_offsets(text, tokenizer)]
            content = "".join([token for token in tokens if token.isalnum() or _has_content(token)]).lower()
            key = blake2b(content.encode(), digest_size=8).digest()
            if key not in seen and _is_prose(tokens):
                seen.add(key)
                self.lines.append(line)
                values.extend(map(numbers.__getitem__, tokens))
                starts.append(len(values))
        self.tokens = Rows(np.asarray(starts), np.asarray(values))
        self.vocabulary = list(numbers)
        self._is_word = np.array([_is_word(token) for token in numbers], bool)
        stems: defaultdict[str, int] = defaultdict(count().__next__)
        self._stems = np.array([stems[token[:_STEM_LETTERS]] for token in numbers], np.uint64)
        self._bits = min((256 * len(values) + 1024).bit_length(), _MOST_BITS)

    def features(self) -> tuple[Rows, Array]:
        """Each line's different features, and for each feature the number of lines that have it."""
        starts, values = array("q", [0]), array("i")
        counts = np.zeros(1 << self._bits, np.int32)
        for first in range(0, len(self.lines), _BATCH):
            batch = self.tokens.of(np.arange(first, min(first + _BATCH, len(self.lines))))
            pairs = _distinct(np.concatenate([*self._occurrences(batch)]))
            features = (pairs & (len(counts) - 1)).astype(np.int32)
            starts.extend((len(values) + np.cumsum(np.bincount(pairs >> self._bits))).tolist())
            values.frombytes(features.tobytes())
            np.add.at(counts, features, np.int32(1))
        return Rows(np.asarray(starts), np.asarray(values)), counts

    def word_features(self, words: Array) -> Array:
        """The features of these words of the vocabulary, and of their stems."""
        return np.concatenate([self._hashed(self._stems[words], STEM), self._hashed(words, WORD)])

    def _occurrences(self, batch: Rows) -> Iterator[Array]:
        """Numbers whose low bits are a feature, and whose high bits are its line."""
        lines = np.repeat(np.arange(len(batch.starts) - 1), np.diff(batch.starts)) << self._bits
        tokens, is_word = batch.values.astype(np.uint64), self._is_word[batch.values]
        yield np.tile(lines[is_word], 2) | self.word_features(batch.values[is_word])
        ngrams = tokens
        for more, kind in enumerate([BIGRAM, TRIGRAM], 1):
            ngrams = (ngrams[:-1] + np.uint64(1)) * _MULTIPLIER + tokens[more:]
            is_whole = lines[:-more] == lines[more:]
            yield lines[more:][is_whole] | self._hashed(ngrams[is_whole], kind)

    def _hashed(self, keys: Array, kind: int) -> Array:
        keys = keys.astype(np.uint64)
        mixed = (keys ^ keys >> np.uint64(29)) * _MULTIPLIER >> np.uint64(66 - self._bits)
        return np.asarray(mixed.astype(np.int64) << 2 | kind)


def _distinct(values: Array) -> Array:
    """Sorting is several times as fast as the hash table that np.unique may use."""
    values.sort()
    return values.compress(np.concatenate([[True], values[1:] != values[:-1]]))


def _has_content(token: str) -> bool:
    return len(token) > 1 and any(map(str.isalnum, token))


def _is_word(token: str) -> bool:
    """Numbers, markup, paths and addresses are copied, so there is nothing to learn about them."""
    return token[0].isalpha() and "/" not in token and "@" not in token


def _is_prose(tokens: list[str]) -> bool:
    """Whether at least half of a line is words, and it is not a few tokens over and over."""
    if not 0 < len(tokens) <= min(_MOST_TOKENS, 4 * len(set(tokens))):
        return False
    in_words = "".join([token for token in tokens if token.isalpha() or _is_word(token)])
    return 2 * len(in_words) >= sum(map(len, tokens))
