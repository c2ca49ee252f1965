"""The terms of a text, with their translations."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import groupby, islice
from typing import TYPE_CHECKING, NamedTuple

from ssmt import _core
from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.alignment.linking import Linking
from ssmt.alignment.training import BATCH
from ssmt.alignment.untokenized import decide_raw
from ssmt.corpora.lexicon import aligner_for, pruning_settings
from ssmt.data.corpus import Corpus
from ssmt.data.tokenizers import RAW, WHITESPACE
from ssmt.errors import InputError, warn
from ssmt.formats.tables.formulas import guarded
from ssmt.formats.tables.quoting import format_row
from ssmt.runtime.arguments import batched, sentences, whole_number
from ssmt.runtime.files import StrPath
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import write_lines

if TYPE_CHECKING:
    from ssmt.translation.translator import Translator

# This is low, since a compound's links to the words of its translation are seldom all sure.
_LINK_THRESHOLD = 0.3
_MOST_WORDS = 20


class Term(NamedTuple):
    """`probability` is p(target | source). `count` and `score` are the source term's."""

    source: str
    target: str
    probability: float
    count: float  # type: ignore[assignment]
    score: float


@dataclass(frozen=True, kw_only=True)
class TermOptions:
    """A term has from `min_words` to `max_words` words, and occurs `min_count` times outside longer terms.

    It gets up to `top` translations, none less likely than `min_probability`. `limit` keeps the best terms.
    """

    min_words: int = 1
    max_words: int = 6
    min_count: float = 2
    top: int = 1
    min_probability: float = 0.1
    limit: int | None = None

    def __post_init__(self) -> None:
        whole_number("the most words of a term", self.max_words, 1, _MOST_WORDS)
        whole_number("the fewest words of a term", self.min_words, 1, self.max_words)
        pruning_settings(self.top, self.min_count, self.min_probability)
        if self.limit is not None:
            whole_number("the number of terms", self.limit, 1, 10**9)


class Terms(list[Term]):
    """What `extract_terms` found, most typical first."""

    def glossary(self) -> dict[str, str]:
        """Each term's likeliest translation, as `Translator.translate` takes them."""
        return {source: next(group).target for source, group in groupby(self, lambda term: term.source)}

    def write(self, path: StrPath | None) -> None:
        """Writes a TSV file, which `--glossary`, `--dictionary` and spreadsheets read."""
        write_lines(path, self._lines())

    def _lines(self) -> Iterator[str]:
        yield format_row(Term._fields)
        for source, target, probability, count, score in self:
            numbers = f"{probability:.3f}\t{round(count, 1):.10g}\t{score:.3f}"
            yield f"{format_row(map(guarded, (source, target)))}\t{numbers}"


def extract_terms(
    pairs: Pairs | None = None,
    model: "Aligner | Translator | None" = None,
    *,
    general_text: Iterable[str] | None = None,
    min_words: int = TermOptions.min_words,
    max_words: int = TermOptions.max_words,
    min_count: float = TermOptions.min_count,
    top: int = TermOptions.top,
    min_probability: float = TermOptions.min_probability,
    limit: int | None = None,
    raw: bool | None = None,
    threads: int | None = None,
) -> Terms:
    """Finds the terms of `pairs`, or else those of a translator's phrase table.

    The pairs are linked by `model`, or by an aligner that is trained on them. `general_text` is lines in the
    source language, against which the terms are ranked. `TermOptions` explains the keywords after it.
    """
    options = TermOptions(
        min_words=min_words,
        max_words=max_words,
        min_count=min_count,
        top=top,
        min_probability=min_probability,
        limit=limit,
    )
    with Job(threads) as job:
        if pairs is not None:
            concordance = _concordance(job, Corpus.of_text(pairs), model, raw)
        elif model is None or isinstance(model, Aligner):
            raise InputError("terms need a corpus or a translator; an aligner alone knows only single words")
        else:
            concordance = _core.Concordance.of_translator(job, model.core)
        if general_text is not None:
            _add_general_text(job, concordance, general_text)
        entries = concordance.terms(job, json.dumps(asdict(options), default=float))
    by_term = islice(groupby(entries, key=lambda entry: entry[0]), limit)
    terms = Terms(Term(*entry) for _, group in by_term for entry in group)
    if not terms:
        warn("no terms were found; they must recur in different sentences, so give more text")
    return terms


def _concordance(
    job: _core.Job, corpus: Corpus, model: "Aligner | Translator | None", raw: bool | None
) -> _core.Concordance:
    _, raw = decide_raw(corpus, raw)
    aligner = aligner_for(corpus, model, raw=raw, threads=job.threads)
    tokenizer = aligner.core.tokenizer
    if raw is not None and raw != (tokenizer != WHITESPACE):
        tokenizer = RAW if raw else WHITESPACE
    concordance = _core.Concordance(tokenizer)
    linking = Linking(select="posterior", threshold=_LINK_THRESHOLD, tokenizer=tokenizer)
    for batch, aligned in aligner.aligned_batches(job, corpus, linking):
        concordance.add_pairs(job, batch, aligned)
    return concordance


def _add_general_text(job: _core.Job, concordance: _core.Concordance, lines: Iterable[str]) -> None:
    is_empty = True
    for batch in batched(sentences("general_text", lines), BATCH):
        concordance.add_general_text(job, batch)
        is_empty = False
    if is_empty:
        raise InputError("the general text is empty; give text in the source language, or leave it out")
