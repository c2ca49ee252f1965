"""A bilingual dictionary, from word links."""

import json
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ssmt import _core
from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.alignment.linking import SOFT_THRESHOLD, Linking
from ssmt.alignment.untokenized import decide_raw
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError, warn
from ssmt.formats.tables.formulas import guarded
from ssmt.formats.tables.quoting import format_row
from ssmt.runtime.arguments import one_of, share, whole_number
from ssmt.runtime.files import StrPath
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import write_lines

if TYPE_CHECKING:
    from ssmt.translation.translator import Translator

FORMATS = ("tsv", "marian", "sockeye")

# A TSV dictionary drops rare and unlikely entries by default, since it should be accurate. The tables for
# Marian and Sockeye do not, since a shortlist should be complete.
DICTIONARY_MIN_COUNT = 0.5
DICTIONARY_MIN_PROBABILITY = 0.01
# A translator passes on to an aligner only the translations that reach this probability.
_LEAST_PASSED_ON = 0.1


class LexiconEntry(NamedTuple):
    """`probability` is p(target | source), and `count` is the expected number of links between the two."""

    source: str
    target: str
    probability: float
    reverse_probability: float
    count: float  # type: ignore[assignment]


class Lexicon:
    """The translations of each word. Made by `of_corpus` or `of_model`."""

    def __init__(self, translations: _core.Translations, *, lowercased: bool) -> None:
        self._translations = translations
        self._lowercased = lowercased

    @classmethod
    def of_corpus(
        cls,
        pairs: Pairs,
        aligner: "Aligner | Translator",
        *,
        raw: bool | None = None,
        threads: int | None = None,
    ) -> "Lexicon":
        """Sums link posteriors, multiplied by any pair weights. Words are spelled as in `pairs`."""
        counts = _core.LinkCounts()
        pairs, raw = decide_raw(pairs, raw)
        if not isinstance(aligner, Aligner):
            pairs = Corpus.of(pairs)
            aligner = aligner_for(pairs, aligner, raw=raw, threads=threads)
        linking = Linking(select="posterior", threshold=SOFT_THRESHOLD, raw=raw)
        with Job(threads) as job:
            for batch, aligned in aligner.aligned_batches(job, pairs, linking):
                counts.add(job, aligned, batch.weights or [])
            return cls(counts.finish(job), lowercased=False)

    @classmethod
    def of_model(cls, aligner: "Aligner | Translator", *, threads: int | None = None) -> "Lexicon":
        """Uses the counts that an aligner or a translator kept from training. Its words are in lower case."""
        with Job(threads) as job:
            if isinstance(aligner, Aligner):
                return cls(_core.LinkCounts.of_model(job, aligner.core).finish(job), lowercased=True)
            translations = _core.LinkCounts.of_translator(job, aligner.core).finish(job)
        if not translations.sources():
            raise InputError("the translator's phrase table has no counts or no word links; give its corpus")
        return cls(translations, lowercased=not aligner.core.tokenized)

    def translations(
        self, word: str, *, top: int | None = None, min_count: float = 0, min_probability: float = 0
    ) -> list[LexiconEntry]:
        """The `top` translations that reach both minimums, likeliest first. An unknown word has none."""
        return self._row(word, pruning_settings(top, min_count, min_probability))

    def entries(
        self, *, top: int | None = None, min_count: float = 0, min_probability: float = 0
    ) -> Iterator[LexiconEntry]:
        """Yields the `translations` of every word, with the words in code point order."""
        checked = pruning_settings(top, min_count, min_probability)
        return (entry for word in self._translations.sources() for entry in self._row(word, checked))

    def write(
        self,
        path: StrPath | None,
        format: str = "tsv",
        *,
        top: int | None = None,
        min_count: float | None = None,
        min_probability: float | None = None,
    ) -> None:
        """Writes `entries` as tsv, marian or sockeye. The minimums default to 0, except in tsv."""
        is_tsv = one_of("the format", format, FORMATS) == "tsv"
        if min_count is None:
            min_count = DICTIONARY_MIN_COUNT if is_tsv else 0
        if min_probability is None:
            min_probability = DICTIONARY_MIN_PROBABILITY if is_tsv else 0
        if self._lowercased and not is_tsv:
            warn("a model alone has its words in lower case; for a cased vocabulary, give the corpus too")
        entries = self.entries(top=top, min_count=min_count, min_probability=min_probability)
        write_lines(path, _dictionary_lines(entries) if is_tsv else _table_lines(entries, format))

    def _row(self, word: str, pruning: str) -> list[LexiconEntry]:
        return [LexiconEntry(word, *translation) for translation in self._translations.of(word, pruning)]


def aligner_for(
    corpus: Corpus, model: "Aligner | Translator | None", *, raw: bool | None, threads: int | None
) -> Aligner:
    """`model` if it is an aligner, or else one trained on `corpus`, starting from a translator's words."""
    if isinstance(model, Aligner):
        return model
    known = None
    if model is not None:
        entries = Lexicon.of_model(model, threads=threads).entries(min_probability=_LEAST_PASSED_ON)
        known = [(entry.source, entry.target, entry.probability) for entry in entries]
    return Aligner.train(corpus, raw=raw, dictionary=known, threads=threads)


def pruning_settings(top: int | None = None, min_count: float = 0, min_probability: float = 0) -> str:
    """Checks the pruning options, and returns them as the JSON that the core takes."""
    if not 0 <= min_count < math.inf:
        raise InputError(f"the minimum count must be a number, 0 or more, not {min_count}")
    return json.dumps(
        {
            "top": None if top is None else whole_number("the number of translations", top, 1, 10**9),
            "min_count": float(min_count),
            "min_probability": share("the minimum probability", min_probability),
        }
    )


def _dictionary_lines(entries: Iterator[LexiconEntry]) -> Iterator[str]:
    yield format_row(LexiconEntry._fields)
    for source, target, probability, reverse, count in entries:
        yield f"{format_row(map(guarded, (source, target)))}\t{probability:.6g}\t{reverse:.6g}\t{count:.3f}"


def _table_lines(entries: Iterator[LexiconEntry], format: str) -> Iterator[str]:
    for source, target, probability, _, _ in entries:
        # A tag in raw text may contain a space, which Marian and Sockeye do not allow in a token.
        if len(f"{source} {target}".split()) != 2:
            continue
        if format == "marian":
            yield f"{target} {source} {probability:.6g}"
        else:
            yield f"{source}\t{target}\t{math.log(probability):.6g}"
