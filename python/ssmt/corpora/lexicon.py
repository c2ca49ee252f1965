"""A bilingual dictionary, from word links."""

import json
import math
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from ssmt import _core
from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.alignment.linking import SOFT_THRESHOLD, Linking
from ssmt.errors import InputError, SsmtWarning
from ssmt.formats.tables.quoting import format_row
from ssmt.runtime.arguments import one_of, share, whole_number
from ssmt.runtime.files import StrPath
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import write_lines

FORMATS = ("tsv", "marian", "sockeye")

# A dictionary should be right, and a shortlist complete, so only the first is pruned unasked.
DICTIONARY_PRUNING = {"min_count": 0.5, "min_probability": 0.01}


class LexiconEntry(NamedTuple):
    """`probability` is of the target given the source. `count` is the expected number of their links."""

    source: str
    target: str
    probability: float
    reverse_probability: float
    count: float  # type: ignore[assignment]


class Lexicon:
    """The translations of each word. Made by `of_corpus` or `of_model`."""

    def __init__(self, translations: _core.Translations, *, folded: bool) -> None:
        self._translations = translations
        self._folded = folded

    @classmethod
    def of_corpus(
        cls, pairs: Pairs, aligner: Aligner, *, raw: bool | None = None, threads: int | None = None
    ) -> "Lexicon":
        """Sums link posteriors, times any weights of the pairs. Words are spelled as in `pairs`."""
        counts = _core.LinkCounts()
        linking = Linking(threshold=SOFT_THRESHOLD, raw=raw)
        with Job(threads) as job:
            for batch, aligned in aligner.aligned_batches(job, pairs, linking):
                counts.add(job, aligned, batch.weights or [])
            return cls(counts.finish(job), folded=False)

    @classmethod
    def of_model(cls, aligner: Aligner, *, threads: int | None = None) -> "Lexicon":
        """The counts that the model holds. Its words are in lower case."""
        with Job(threads) as job:
            return cls(_core.LinkCounts.of_model(job, aligner.core).finish(job), folded=True)

    def translations(self, word: str, **pruning: Any) -> list[LexiconEntry]:
        """Likeliest first; none for an unknown word. `pruning` is `top`, `min_count` or `min_probability`."""
        return self._row(word, checked_pruning(**pruning))

    def entries(self, **pruning: Any) -> Iterator[LexiconEntry]:
        """The translations of every word, in order of the words' code points."""
        checked = checked_pruning(**pruning)
        return (entry for word in self._translations.sources() for entry in self._row(word, checked))

    def write(self, path: StrPath | None, format: str = "tsv", **pruning: Any) -> None:
        """Writes one of `FORMATS`. With `top`, Marian's and Sockeye's tables are shortlists."""
        if one_of("the format", format, FORMATS) == "tsv":
            write_lines(path, _dictionary_lines(self.entries(**DICTIONARY_PRUNING | pruning)))
            return
        if self._folded:
            warnings.warn(
                "a model alone has its words in lower case; for a cased vocabulary, give the corpus too",
                SsmtWarning,
                stacklevel=2,
            )
        write_lines(path, _table_lines(self.entries(**pruning), format))

    def _row(self, word: str, pruning: str) -> list[LexiconEntry]:
        return [LexiconEntry(word, *translation) for translation in self._translations.of(word, pruning)]


def checked_pruning(*, top: int | None = None, min_count: float = 0, min_probability: float = 0) -> str:
    """The core's settings."""
    if not 0 <= min_count < math.inf:
        raise InputError(f"the least count must be a number, 0 or more, not {min_count}")
    return json.dumps(
        {
            "top": None if top is None else whole_number("the number of translations", top, 1, 10**9),
            "min_count": float(min_count),
            "min_probability": share("the least probability", min_probability),
        }
    )


def _dictionary_lines(entries: Iterator[LexiconEntry]) -> Iterator[str]:
    yield format_row(LexiconEntry._fields)
    for source, target, probability, reverse, count in entries:
        yield f"{format_row((source, target))}\t{probability:.6g}\t{reverse:.6g}\t{count:.3f}"


def _table_lines(entries: Iterator[LexiconEntry], format: str) -> Iterator[str]:
    for source, target, probability, _, _ in entries:
        # A tag in raw text may hold a space, which no token of these programs can.
        if len(f"{source} {target}".split()) != 2:
            continue
        if format == "marian":
            yield f"{target} {source} {probability:.6g}"
        else:
            yield f"{source}\t{target}\t{math.log(probability):.6g}"
