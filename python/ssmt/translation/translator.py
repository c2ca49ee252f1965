"""A phrase-based translator."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.data.dictionary import Dictionary, weighted_terms
from ssmt.errors import InputError
from ssmt.formats.languages import contradicts
from ssmt.formats.links import Link
from ssmt.formats.pairs import Languages
from ssmt.runtime import cluster
from ssmt.runtime.arguments import batched, lines_argument, one_of, whole_number
from ssmt.runtime.jobs import Job
from ssmt.runtime.model_file import Model
from ssmt.translation import training
from ssmt.translation.confidence import CANDIDATES, confidences
from ssmt.translation.glossary import Glossary
from ssmt.translation.translation_memory import Memory

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

# Memory is bounded by this, and the decoder's caches last for a batch.
_BATCH = 16_384
# A fraction of a second's work, so that no worker waits long for the others at the end.
_CLUSTER_BATCH = 1_024
_MOST_TRANSLATIONS = 100_000


@dataclass(frozen=True, slots=True)
class Translation:
    """An entry of an n-best list. `links` pair source tokens with the output's `length` tokens."""

    text: str
    length: int
    score: float
    features: dict[str, float]
    links: list[Link]


class Translator(Model[_core.Translator]):
    """Made by `train` or `load`."""

    _core_type = _core.Translator

    @classmethod
    def train(
        cls,
        corpus: Corpus | Iterable[tuple[str, str]],
        dev: DevSet | Iterable[tuple[str, str]] | None = None,
        *,
        target_text: Iterable[str] = (),
        dictionary: Dictionary | None = None,
        alignments: Iterable[Iterable[Link]] | None = None,
        **options: Any,
    ) -> "Translator":
        """Trains on `corpus` and tunes on `dev` or, without one, on a part of the corpus.

        `target_text` gets a language model of its own. `alignments` gives each pair's links in place of the
        built-in aligner. `options` are the fields of `ssmt.training.TrainingOptions`.
        """
        checked = training.TrainingOptions(**options)
        dev_set = None if dev is None else DevSet.of(dev)
        terms = None if dictionary is None else weighted_terms(dictionary)
        return cls(training.train(Corpus.of(corpus), dev_set, target_text, terms, alignments, checked))

    def retrain(
        self, corpus: Corpus | Iterable[tuple[str, str]], *, threads: int | None = None
    ) -> "Translator":
        """A new model with the phrases and contexts of `corpus`, and this one's n-gram models and weights."""
        return Translator(training.retrain(self.core, Corpus.of(corpus), threads))

    def translate(
        self,
        lines: Iterable[str],
        *,
        glossary: Glossary | Dictionary | None = None,
        memory: Memory | Corpus | Iterable[tuple[str, str]] | None = None,
        beam: int | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> list[str]:
        """One translation for each line. A wider `beam` searches longer.

        The terms of `glossary` are forced, and an exact match in `memory` wins. With a Dask `client`, its
        workers translate.
        """
        work = partial(self._best, _Search.of(beam, glossary), None if memory is None else Memory.of(memory))
        return list(in_batches(work, lines_argument("translate", lines), threads=threads, client=client))

    def translate_with_confidence(
        self,
        lines: Iterable[str],
        *,
        glossary: Glossary | Dictionary | None = None,
        memory: Memory | Corpus | Iterable[tuple[str, str]] | None = None,
        beam: int | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> list[tuple[str, float]]:
        """What `translate` gives, each with a number from 0 to 1 that is higher for better translations."""
        work = partial(self._rated, _Search.of(beam, glossary), None if memory is None else Memory.of(memory))
        lines = lines_argument("translate_with_confidence", lines)
        return list(in_batches(work, lines, CANDIDATES, threads=threads, client=client))

    def nbest(
        self,
        lines: Iterable[str],
        n: int,
        *,
        glossary: Glossary | Dictionary | None = None,
        beam: int | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> list[list[Translation]]:
        """For each line, up to `n` translations with different texts, best first."""
        work = partial(self._lists, _Search.of(beam, glossary), nbest_length(n))
        return list(in_batches(work, lines_argument("nbest", lines), threads=threads, client=client))

    def write_moses_lists(
        self,
        lines: Iterable[str],
        n: int,
        write: Callable[[bytes], object],
        *,
        first: int = 0,
        glossary: Glossary | Dictionary | None = None,
        beam: int | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> int:
        """Writes what `nbest` gives, in Moses' format and UTF-8, with a binary file's `write`.

        The lines are numbered from `first`. Returns how many there were.
        """
        search, n = _Search.of(beam, glossary), nbest_length(n)
        size = _batch_size(n if client else 1, client)
        starts = count(whole_number("first", first, 0, 1 << 48), size)
        batches = zip(starts, batched(lines_argument("write_moses_lists", lines), size), strict=False)
        done = 0
        if client is None:
            for batch in batches:
                self._write_lists(search, n, batch, write, threads)
                done += len(batch[1])
        else:
            for batch, text in cluster.mapped(client, partial(self._written_lists, search, n), batches):
                write(text)
                done += len(batch[1])
        return done

    def _best(
        self, search: "_Search", memory: Memory | None, lines: list[str], threads: int | None
    ) -> list[str]:
        def translate(new: list[str]) -> list[str]:
            core, check = self._for_search(len(new), threads)
            with Job(threads) as job:
                texts = core.translate(job, new, *search.for_core(core))
            check()
            return texts

        return _unless_recalled(memory, lines, translate, str)

    def _rated(
        self, search: "_Search", memory: Memory | None, lines: list[str], threads: int | None
    ) -> list[tuple[str, float]]:
        def translate(new: list[str]) -> list[tuple[str, float]]:
            lists = self._lists(search, CANDIDATES, new, threads)
            core, check = self._for_search(len(new), threads)
            numbers = confidences(core, new, lists, threads)
            check()
            return [(found[0].text, number) for found, number in zip(lists, numbers, strict=True)]

        return _unless_recalled(memory, lines, translate, lambda match: (match, 1.0))

    def _lists(
        self, search: "_Search", n: int, lines: list[str], threads: int | None
    ) -> list[list[Translation]]:
        core, check = self._for_search(len(lines), threads)
        with Job(threads) as job:
            lists = core.nbest(job, lines, n, *search.for_core(core))
        check()
        names = core.feature_names
        return [
            [
                Translation(text, length, score, dict(zip(names, values, strict=True)), links)
                for text, length, score, values, links in found
            ]
            for found in lists
        ]

    def _write_lists(
        self,
        search: "_Search",
        n: int,
        batch: tuple[int, list[str]],
        write: Callable[[bytes], object],
        threads: int | None,
    ) -> None:
        core, check = self._for_search(len(batch[1]), threads)

        def write_checked(text: bytes) -> None:
            check()
            write(text)

        with Job(threads) as job:
            core.write_moses_lists(job, batch, write_checked, n, *search.for_core(core))

    def _written_lists(self, search: "_Search", n: int, batch: tuple[int, list[str]], threads: int) -> bytes:
        parts: list[bytes] = []
        self._write_lists(search, n, batch, parts.append, threads)
        return b"".join(parts)

    def languages(self, source_lang: str | None = None, target_lang: str | None = None) -> Languages:
        """Those that training was given, or that its corpus declared.

        The arguments add to them, and must not contradict them.
        """
        notes = json.loads(self._for_settings.notes)
        for side, asked in (("source", source_lang), ("target", target_lang)):
            if contradicts(asked, own := notes.get(f"{side}_lang")):
                raise InputError(f"the model's {side} language is {own!r}, not {asked!r}; use another model")
        return Languages(source_lang or notes.get("source_lang"), target_lang or notes.get("target_lang"))

    @property
    def weights(self) -> dict[str, float]:
        return dict(zip(self.core.feature_names, self.core.weights, strict=True))

    def with_weights(self, weights: Mapping[str, float]) -> "Translator":
        """A new model in which the named features have these weights."""
        for name in weights:
            one_of("a feature's name", name, self.core.feature_names)
        return Translator(self.core.revised(list({**self.weights, **weights}.values()), self.core.notes))

    def dev_bleu(self, dev: DevSet | Iterable[tuple[str, str]], *, threads: int | None = None) -> float:
        """BLEU over the model's own words, which is what tuning maximises."""
        dev = DevSet.of(dev)
        with Job(threads) as job:
            tuning = _core.Tuning(job, self.core, dev.sources, dev.references)
            return tuning.decode(job, self.core.weights, 1)[0]

    def info(self) -> dict[str, Any]:
        """The model's settings and sizes."""
        source_words, target_words = self.core.vocabulary_sizes
        return {
            "kind": "translator",
            "tokenized": self.core.tokenized,
            **json.loads(self.core.notes),
            "source_words": source_words,
            "target_words": target_words,
            "phrase_pairs": dict(self.core.tables),
            "ngrams": {name: counts for name, counts, _ in self.core.language_models}
            | dict(self.core.sequence_models),
            "weights": self.weights,
        }


def nbest_length(n: int) -> int:
    return whole_number("the length of an n-best list", n, 1, _MOST_TRANSLATIONS)


class _Search(NamedTuple):
    beam: int | None
    glossary: Glossary | None

    @classmethod
    def of(cls, beam: int | None, glossary: Glossary | Dictionary | None) -> "_Search":
        return cls(
            None if beam is None else whole_number("the beam", beam, 1, _core.WIDEST_BEAM),
            None if glossary is None else Glossary.of(glossary),
        )

    def for_core(self, core: _core.Translator) -> tuple[int | None, _core.Glossary | None]:
        return self.beam, None if self.glossary is None else self.glossary.indexed(tokenized=core.tokenized)


def in_batches(
    work: Callable[..., list[T]],
    lines: Iterable[str],
    n: int = 1,
    *,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Iterator[T]:
    """Streams the results of `work(batch, threads=...)`, which holds `n` translations a line in memory."""
    batches = batched(lines, _batch_size(n, client))
    if client is None:
        return (result for batch in batches for result in work(batch, threads=threads))
    return (result for _, results in cluster.mapped(client, work, batches) for result in results)


def _batch_size(n: int, client: "Client | None") -> int:
    return max(1, min(_BATCH // n, _BATCH if client is None else _CLUSTER_BATCH))


def _unless_recalled(
    memory: Memory | None,
    lines: list[str],
    translate: Callable[[list[str]], list[T]],
    recalled: Callable[[str], T],
) -> list[T]:
    if memory is None:
        return translate(lines)
    matches = list(map(memory.line, lines))
    results = iter(translate([line for line, match in zip(lines, matches, strict=True) if match is None]))
    return [next(results) if match is None else recalled(match) for match in matches]
