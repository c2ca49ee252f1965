"""Finds the texts that differ from a given one in few words."""

import re
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein, Prefix

from ssmt import _core

# Translation tools show matches from this score, below which repairing one is more work than starting anew.
LOWEST_SCORE = 0.7
_CASE_PENALTY = 0.01
# Each differing punctuation mark costs this much, up to a limit.
_MARK_PENALTY, _MOST_MARKS = 0.02, 3
# Words are taken for forms of one word if they start with the same letters: this many, and this share.
_STEM_LETTERS, _STEM_SHARE = 3, 0.75
# One word in three is already too many for a match, so in texts of this many words each counts by its length.
_SHORT = 3
# Only the rarest words are looked up, this share of them. The others have long lists, and say little.
_RAREST = 0.6

_ACCELERATOR = re.compile(r"[&_](?=[^\W\d_])")
_WORD = re.compile(r"[^\W_]")
_DIGIT_OR_CODE = re.compile(r"[\d%{<$/]")


class _Tokens(NamedTuple):
    """In scripts without spaces, each character is a word."""

    words: list[str]
    marks: list[str]

    @classmethod
    def of(cls, text: str) -> "_Tokens":
        # The core refuses lone surrogates. An accelerator, as in E&xit, must not split its word.
        plain = _ACCELERATOR.sub("", text).encode(errors="replace").decode()
        tokens = cls([], _ACCELERATOR.findall(text))
        for start, end in _core.token_offsets(plain, "unicode-1"):
            token = plain[start:end]
            (tokens.words if token.isalpha() or _WORD.search(token) else tokens.marks).append(token)
        return tokens if tokens.words else cls(tokens.marks, [])

    def stems(self) -> list[str]:
        return [
            word.casefold()[:_STEM_LETTERS]
            if word.isalpha() or not _DIGIT_OR_CODE.search(word)
            else word.casefold()
            for word in self.words
        ]


def similarity(first: str, second: str) -> float:
    """One less the share of words that must be edited, and less small penalties. Only equal texts get 1."""
    return 1.0 if first == second else _similarity(_Tokens.of(first), _Tokens.of(second))


def _similarity(first: _Tokens, second: _Tokens) -> float:
    one, other = ([word.casefold() for word in tokens.words] for tokens in (first, second))
    if not one or not other:
        return 0.0
    edits, letters, edited_letters, differs_in_case = 0.0, 0, 0.0, False
    for block in Levenshtein.opcodes(first.stems(), second.stems()):
        spans = first.words[block.src_start : block.src_end], second.words[block.dest_start : block.dest_end]
        for old, new in zip_longest(*spans, fillvalue=""):
            cost, length = _substitution_cost(old, new), max(len(old), len(new))
            differs_in_case |= not cost and old != new
            edits, letters, edited_letters = edits + cost, letters + length, edited_letters + cost * length
    longest = max(len(one), len(other))
    share = min(edits, Levenshtein.distance(one, other)) / longest
    if longest == _SHORT and Levenshtein.distance(first.stems(), second.stems()) == 1:
        share = min(share, edited_letters / letters)
    marks = min(Levenshtein.distance(first.marks, second.marks), _MOST_MARKS)
    return round(min(1 - share - _MARK_PENALTY * marks - _CASE_PENALTY * differs_in_case, 0.99), 4)


def _substitution_cost(old: str, new: str) -> float:
    """Another form of the same word costs only the share of its letters that differ."""
    if (old := old.casefold()) == (new := new.casefold()):
        return 0
    shared, longest = Prefix.similarity(old, new), max(len(old), len(new))
    is_form = shared >= max(_STEM_LETTERS, _STEM_SHARE * longest) and not _DIGIT_OR_CODE.search(f"{old}{new}")
    return 1 - shared / longest if is_form else 1


class SimilarTexts:
    """An inverted index of stems. The edit distance of stems bounds the score, so few texts need scoring.

    The caller must not add while another thread searches.
    """

    def __init__(self) -> None:
        self._texts: list[str] = []
        # Each stem is written as one character, since rapidfuzz compares strings fastest.
        self._letters: dict[str, str] = {}
        self._spelled: list[str] = []
        self._lengths = array("i")
        self._postings: defaultdict[str, array[int]] = defaultdict(partial(array, "i"))

    def add(self, text: str) -> None:
        letters = self._letters
        # If the characters run out, stems share them, which only loosens the bound.
        spelled = "".join(
            [
                letters.get(stem) or letters.setdefault(stem, chr(1 + len(letters) % sys.maxunicode))
                for stem in _Tokens.of(text).stems()
            ]
        )
        number = len(self._texts)
        for letter in set(spelled):
            self._postings[letter].append(number)
        self._texts.append(text)
        self._spelled.append(spelled)
        self._lengths.append(len(spelled))

    def nearest(self, text: str, n: int) -> list[tuple[str, float]]:
        """Up to `n` different texts with their scores, best first. Of equals, the last added is first."""
        tokens = _Tokens.of(text)
        best: list[tuple[float, int]] = []
        seen = set()
        for bound, number in sorted(self._bounds(tokens), reverse=True):
            if len(best) == n and (bound, number) < best[-1]:
                break
            if (found := self._texts[number]) not in seen:
                seen.add(found)
                score = 1.0 if found == text else _similarity(tokens, _Tokens.of(found))
                if score >= LOWEST_SCORE:
                    best = sorted([*best, (score, number)], reverse=True)[:n]
        return [(self._texts[number], score) for score, number in best]

    def _bounds(self, tokens: _Tokens) -> Iterator[tuple[float, int]]:
        """The highest score that each text can have, for those that may be a match."""
        spelled = "".join(self._letters.get(stem, "\0") for stem in tokens.stems())
        numbers = self._candidates(spelled)
        for other, edits, at in process.extract(
            spelled, [self._spelled[number] for number in numbers], scorer=Levenshtein.distance, limit=None
        ):
            longest = max(len(spelled), len(other))
            bound = 1.0 if (longest, edits) == (_SHORT, 1) else round(1 - edits / longest, 4)
            if bound >= LOWEST_SCORE:
                yield bound, numbers[at]

    def _candidates(self, spelled: str) -> list[int]:
        """The texts that may share enough words with `spelled`, in any order."""
        counts = Counter(letter for letter in spelled if letter in self._postings)
        if not counts:
            return []
        shared = np.zeros(len(self._texts), np.int32)
        unread = counts.total()
        for letter in sorted(counts, key=lambda letter: len(self._postings[letter])):
            if unread < (1 - _RAREST) * len(spelled):
                break
            shared[np.array(self._postings[letter])] += counts[letter]
            unread -= counts[letter]
        (numbers,) = np.nonzero(shared > 0)
        lengths = np.array(self._lengths)[numbers]
        longest = np.maximum(lengths, len(spelled))
        needed = np.where(longest == _SHORT, _SHORT - 1, LOWEST_SCORE * longest - 1e-6)
        return list(numbers[np.minimum(shared[numbers] + unread, lengths) >= needed].tolist())
