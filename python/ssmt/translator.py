"""A phrase-based translator."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ssmt import _core, training
from ssmt.arguments import batched, lines_argument, one_of, whole_number
from ssmt.corpus import Corpus
from ssmt.dev_set import DevSet
from ssmt.dictionary import Dictionary, weighted_terms
from ssmt.errors import InputError
from ssmt.formats.languages import contradicts
from ssmt.formats.links import Link
from ssmt.formats.pairs import Languages
from ssmt.glossary import Glossary
from ssmt.jobs import Job
from ssmt.memory import Memory
from ssmt.model_file import Model

_BATCH = 16_384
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
        """A new model with the links and phrases of `corpus`, and this one's language models and weights."""
        return Translator(training.retrain(self._core, Corpus.of(corpus), threads))

    def translate(
        self,
        lines: Iterable[str],
        *,
        glossary: Glossary | Dictionary | None = None,
        memory: Memory | Corpus | Iterable[tuple[str, str]] | None = None,
        beam: int | None = None,
        threads: int | None = None,
    ) -> list[str]:
        """One translation for each line. A wider `beam` searches longer.

        The terms of `glossary` are forced, and an exact match in `memory` wins.
        """
        lines = lines_argument("translate", lines)
        if memory is not None:
            lines = list(lines)
            matches = list(map(Memory.of(memory).line, lines))
            new = (line for line, match in zip(lines, matches, strict=True) if match is None)
            translations = iter(self.translate(new, glossary=glossary, beam=beam, threads=threads))
            return [next(translations) if match is None else match for match in matches]
        search = _checked(beam), self._terms(glossary)
        output = []
        with Job(threads) as job:
            for batch in batched(lines, _BATCH):
                core, check = self._for_search(len(batch), threads)
                output += core.translate(job, batch, *search)
                check()
        return output

    def nbest(
        self,
        lines: Iterable[str],
        n: int,
        *,
        glossary: Glossary | Dictionary | None = None,
        beam: int | None = None,
        threads: int | None = None,
    ) -> list[list[Translation]]:
        """For each line, up to `n` translations with different texts, best first."""
        search = _list_length(n), _checked(beam), self._terms(glossary)
        lines = list(lines_argument("nbest", lines))
        core, check = self._for_search(len(lines), threads)
        with Job(threads) as job:
            lists = core.nbest(job, lines, *search)
        check()
        names = core.feature_names
        return [
            [
                Translation(text, length, score, dict(zip(names, values, strict=True)), links)
                for text, length, score, values, links in found
            ]
            for found in lists
        ]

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
    ) -> None:
        """Writes what `nbest` gives, in Moses' format and UTF-8, with a binary file's `write`.

        The lines are numbered from `first`.
        """
        search = _list_length(n), _checked(beam), self._terms(glossary)
        lines = list(lines_argument("write_moses_lists", lines))
        core, check = self._for_search(len(lines), threads)

        def write_checked(text: bytes) -> None:
            check()
            write(text)

        with Job(threads) as job:
            core.write_moses_lists(
                job, (whole_number("first", first, 0, 1 << 48), lines), write_checked, *search
            )

    def languages(self, source_lang: str | None = None, target_lang: str | None = None) -> Languages:
        """Those that training was given. The arguments add to them, and must not contradict them."""
        notes = json.loads(self._for_settings.notes)
        for side, asked in (("source", source_lang), ("target", target_lang)):
            if contradicts(asked, own := notes.get(f"{side}_lang")):
                raise InputError(f"the model's {side} language is {own!r}, not {asked!r}; use another model")
        return Languages(source_lang or notes.get("source_lang"), target_lang or notes.get("target_lang"))

    def _terms(self, glossary: Glossary | Dictionary | None) -> _core.Glossary | None:
        return (
            None
            if glossary is None
            else Glossary.of(glossary).indexed(tokenized=self._for_settings.tokenized)
        )

    @property
    def weights(self) -> dict[str, float]:
        return dict(zip(self._core.feature_names, self._core.weights, strict=True))

    def with_weights(self, weights: Mapping[str, float]) -> "Translator":
        """A new model in which the named features have these weights."""
        for name in weights:
            one_of("a feature's name", name, self._core.feature_names)
        return Translator(self._core.revised(list({**self.weights, **weights}.values()), self._core.notes))

    def dev_bleu(self, dev: DevSet | Iterable[tuple[str, str]], *, threads: int | None = None) -> float:
        """BLEU over the model's own words, which is what tuning maximises."""
        dev = DevSet.of(dev)
        with Job(threads) as job:
            tuning = _core.Tuning(job, self._core, dev.sources, dev.references)
            return tuning.decode(job, self._core.weights, 1)[0]

    def info(self) -> dict[str, Any]:
        """The model's settings and sizes."""
        source_words, target_words = self._core.vocabulary_sizes
        return {
            "kind": "translator",
            "tokenized": self._core.tokenized,
            **json.loads(self._core.notes),
            "source_words": source_words,
            "target_words": target_words,
            "phrase_pairs": dict(self._core.tables),
            "ngrams": {name: counts for name, counts, _ in self._core.language_models},
            "weights": self.weights,
        }


def _list_length(n: int) -> int:
    return whole_number("the length of an n-best list", n, 1, _MOST_TRANSLATIONS)


def _checked(beam: int | None) -> int | None:
    return None if beam is None else whole_number("the beam", beam, 1, _core.WIDEST_BEAM)
