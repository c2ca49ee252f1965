"""A standalone n-gram language model. Scores are logarithms to base 10, as in ARPA files."""

import json
import math
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ssmt import _core
from ssmt.errors import InputError, ModelError, SsmtWarning
from ssmt.formats.token_line import text_lines
from ssmt.lm.markers import END, START, unmarked, unmarked_runs
from ssmt.lm.memory_budget import TextBudget
from ssmt.runtime.arguments import batched, whole_number
from ssmt.runtime.files import InputFile, StrPath, named_compression
from ssmt.runtime.jobs import Job
from ssmt.runtime.memory import memory_cap
from ssmt.runtime.model_file import Model
from ssmt.runtime.output import block_writer

DEFAULT_ORDER = 5

_BATCH_LINES = 4096
_MARKERS = (START, END, "<unk>")


class WordScore(NamedTuple):
    """`word` is spelled as the model spells it. `ngram_length` is that of the longest match."""

    word: str
    score: float
    ngram_length: int
    known: bool


@dataclass(frozen=True)
class Perplexity:
    """`tokens` are the words and one end for each sentence. `score` is that of the whole text."""

    perplexity: float
    perplexity_without_unknown: float
    unknown_words: int
    tokens: int
    sentences: int
    score: float

    def __str__(self) -> str:
        return (
            f"perplexity: {self.perplexity:.4f}\n"
            f"without unknown words: {self.perplexity_without_unknown:.4f}\n"
            f"unknown words: {self.unknown_words}\ntokens: {self.tokens}\nsentences: {self.sentences}"
        )


class LanguageModel(Model[_core.LanguageModel]):
    """Made by `train`, `load` or `read_arpa`."""

    _core_type = _core.LanguageModel

    @classmethod
    def train(
        cls,
        lines: Iterable[str],
        *,
        order: int = DEFAULT_ORDER,
        tokenized: bool = False,
        prune: Sequence[int] = (),
        memory: int | None = None,
        threads: int | None = None,
    ) -> "LanguageModel":
        """Estimates a modified Kneser-Ney model from one sentence per line. Blank lines are left out.

        `prune` gives a count for each order, the last for all higher ones: an n-gram must occur more often to
        stay. `memory` is a cap in MB, beyond which training uses temporary files.
        """
        settings = {
            "tokenized": bool(tokenized),
            "order": whole_number("the order", order, 1, _core.HIGHEST_ORDER),
            "prune": [whole_number("a pruning threshold", count, 0, 10**9) for count in prune],
        }
        batches, budget = map(unmarked, line_batches("train", lines)), TextBudget(memory, order)
        with memory_cap(memory), Job(threads) as job:
            model = cls(
                _core.LanguageModel.train(job, budget.watching(batches), json.dumps(settings), budget.check)
            )
        model._warn_of_odd_text()
        return model

    @classmethod
    def load(cls, path: StrPath, *, threads: int | None = None) -> "LanguageModel":
        """Opens a saved model or an ARPA file. The contents show which it is."""
        if _is_model_file(path):
            return super().load(path, threads=threads)
        return cls.read_arpa(path, threads=threads)

    def save(self, path: StrPath, *, threads: int | None = None) -> None:
        """Writes ARPA if the name ends in `.arpa`, is that of a compressed file or is `-`; else a model."""
        if os.fspath(path) == "-" or Path(path).suffix.lower() == ".arpa" or named_compression(path):
            self.write_arpa(path, threads=threads)
        else:
            super().save(path, threads=threads)

    @classmethod
    def read_arpa(cls, path: StrPath, *, threads: int | None = None) -> "LanguageModel":
        """Reads an ARPA file, which may be compressed."""
        file = InputFile(path)
        try:
            with Job(threads) as job:
                return cls(_core.LanguageModel.read_arpa(job, file.chunks()))
        except InputError as error:
            if str(error).startswith(f"{file.name}: "):
                raise
            raise ModelError(f"{file.name}, {error}") from None

    def write_arpa(self, path: StrPath, *, threads: int | None = None) -> None:
        """Writes an ARPA file, compressed if its extension names a compression."""
        with block_writer(path) as write, Job(threads) as job:
            self.core.write_arpa(job, write)

    @property
    def order(self) -> int:
        return len(self.core.ngram_counts)

    def __contains__(self, word: str) -> bool:
        """Whether a word is in the vocabulary. A raw-text model has its words in lower case."""
        return self.core.knows(word)

    def score(
        self, lines: Iterable[str], *, start: bool = True, end: bool = True, threads: int | None = None
    ) -> list[float]:
        """Each line's log probability. `start` and `end` say whether a line starts and ends a sentence."""
        return list(self.iter_scores(lines, start=start, end=end, threads=threads))

    def iter_scores(
        self, lines: Iterable[str], *, start: bool = True, end: bool = True, threads: int | None = None
    ) -> Iterator[float]:
        """Like `score`, for any number of lines in constant memory."""
        with Job(threads) as job:
            for run in self._runs("score", lines, start, end):
                yield from self.core.score(job, *run)

    def word_scores(
        self, lines: Iterable[str], *, start: bool = True, end: bool = True, threads: int | None = None
    ) -> Iterator[list[WordScore]]:
        """Streams, for each line, the scores of its words and, with `end`, of `</s>`."""
        with Job(threads) as job:
            for run in self._runs("word_scores", lines, start, end):
                for row in self.core.score_words(job, *run):
                    yield list(map(WordScore._make, row))

    def perplexity(self, lines: Iterable[str], *, threads: int | None = None) -> Perplexity:
        """The perplexity of the whole text, in constant memory. Blank lines are left out."""
        with Job(threads) as job:
            totals = self.core.totals(job, (run for run, _, _ in self._runs("perplexity", lines, True, True)))
        sentences, tokens, unknown_words, known_score, unknown_score = totals
        if not tokens:
            raise InputError("the text has no words; give a sentence a line")
        score = known_score + unknown_score
        known = _perplexity(known_score, tokens - unknown_words)
        return Perplexity(_perplexity(score, tokens), known, unknown_words, tokens, sentences, score)

    def info(self) -> dict[str, Any]:
        """The model's settings and sizes."""
        counts = self.core.ngram_counts
        return {
            "kind": "language model",
            "tokenized": self.core.tokenized,
            "order": len(counts),
            "words": counts[0] - len(_MARKERS),
            "ngrams": counts,
        }

    def _runs(
        self, caller: str, lines: Iterable[str], start: bool, end: bool
    ) -> Iterator[tuple[list[str], bool, bool]]:
        for batch in line_batches(caller, lines):
            yield from unmarked_runs(batch, start=start, end=end)

    def _warn_of_odd_text(self) -> None:
        problems = []
        if orders := self.core.fallback_orders:
            problems.append(
                "the text is too small or too repetitive to estimate discounts "
                f"at order {', '.join(map(str, orders))}; fixed ones are used"
            )
        if markers := [marker for marker in _MARKERS if marker in self]:
            problems.append(
                f"the text has {' and '.join(markers)}, taken as ordinary words; "
                "remove them if they are markers, since the model adds its own"
            )
        for problem in problems:
            warnings.warn(problem, SsmtWarning, stacklevel=3)


def line_batches(caller: str, lines: Iterable[str]) -> Iterator[list[str]]:
    return batched(text_lines(caller, lines), _BATCH_LINES)


def _is_model_file(path: StrPath) -> bool:
    """Checks the first byte, which no UTF-8 text or compressed file shares. A pipe is left unread."""
    with suppress(OSError):  # The ARPA reader says what is wrong with the path.
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file.read(1) == b"\x89"
    return False


def _perplexity(score: float, tokens: int) -> float:
    return math.pow(10, -score / tokens) if -score / tokens < sys.float_info.max_10_exp else math.inf
