"""A phrase-based translator."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from ssmt import _core
from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.data.dictionary import Dictionary, weighted_terms
from ssmt.data.forced_links import LinkRows
from ssmt.errors import InputError
from ssmt.formats.languages import contradicts
from ssmt.formats.pairs import Languages
from ssmt.formats.token_line import text_lines
from ssmt.runtime.arguments import one_of, whole_number
from ssmt.runtime.jobs import Job
from ssmt.runtime.memory import memory_cap
from ssmt.runtime.model_file import Model
from ssmt.translation import monolingual_training, training
from ssmt.translation.corrections import checked_pairs, checked_text
from ssmt.translation.decoding import (
    Guess,
    Search,
    TranslatedLine,
    Translation,
    as_lines,
    as_moses_lists,
    decode,
    translations,
)
from ssmt.translation.glossary import Glossary
from ssmt.translation.monolingual_training import MOST_ROUNDS, labeller_of, text_of
from ssmt.translation.quantities import with_quantities
from ssmt.translation.training import Training, TrainingOptions
from ssmt.translation.translation_memory import Matches, Memory
from ssmt.translation.word_choices import CANDIDATES, Choices, RatedTranslation
from ssmt.translation.word_links import LinkSource, training_corpus

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")


class Translator(Model[_core.Translator]):
    """Made by `train` or `load`."""

    _core_type = _core.Translator

    @classmethod
    def train(
        cls,
        corpus: Pairs,
        dev: DevSet | Pairs | None = None,
        *,
        source_text: Iterable[str] = (),
        target_text: Iterable[str] = (),
        dictionary: Dictionary | None = None,
        aligner: str | Aligner | None = None,
        alignments: LinkRows | None = None,
        tokenized: bool = False,
        tune: bool = True,
        optimizer: str = TrainingOptions.optimizer,
        order: int = TrainingOptions.order,
        phrase_length: int = TrainingOptions.phrase_length,
        distortion_limit: int = TrainingOptions.distortion_limit,
        source_lang: str | None = None,
        target_lang: str | None = None,
        memory: int | None = None,
        max_rounds: int = MOST_ROUNDS,
        seed: int = TrainingOptions.seed,
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> "Translator":
        """Trains on `corpus` and tunes on `dev` or, without one, on a held-out part of the corpus.

        `target_text` is monolingual text, which gets a language model of its own. With `source_text`, words
        are induced, and the texts are back-translated in up to `max_rounds` rounds, on a Dask `client` if one
        is given. Word links come from `aligner`, a method's name or a trained aligner, or from `alignments`.
        `memory` is a cap in MB, beyond which training uses temporary files. With an empty corpus, the
        `dictionary` is learned from alone.
        """
        options = TrainingOptions(
            tokenized, tune, optimizer, order, phrase_length, distortion_limit, memory, seed, threads
        )
        links, pairs = LinkSource(aligner, alignments), training_corpus(corpus, alignments)
        dev_set = None if dev is None else DevSet.of(dev)
        terms = weighted_terms(dictionary)
        if len(terms) and not len(pairs):
            # A word list says nothing of how to weigh the features on sentences.
            pairs, options = terms, replace(options, tune=tune and dev_set is not None)
        with memory_cap(memory):
            if sources := text_of("source_text", source_text):
                whole_number("the number of rounds", max_rounds, 0, 100)
                targets = text_of("target_text", target_text)
                prepared = Training(pairs, dev_set, targets, terms, links, options)
                label = labeller_of(cls, threads, client)
                model = cls(monolingual_training.train(prepared, sources, targets, label, max_rounds))
            else:
                model = cls(training.train(Training(pairs, dev_set, target_text, terms, links, options)))
            source, target = pairs.languages
            model = model.with_notes(
                {"source_lang": source_lang or source, "target_lang": target_lang or target}
            )
            return cls(with_quantities(model.core, pairs, model.languages(), threads))

    def retrain(
        self,
        corpus: Pairs,
        *,
        extra_pairs: Pairs = (),
        aligner: str | Aligner | None = None,
        alignments: LinkRows | None = None,
        threads: int | None = None,
    ) -> "Translator":
        """A new model whose phrases and context model come from `corpus` and `extra_pairs`.

        The n-gram models, the weights and what adaptation has learned stay. Words are aligned by the method
        that trained this model. If that was a saved `aligner`, or `alignments` of `corpus`, give it again.
        """
        links = LinkSource.for_retraining(self.notes, aligner, alignments)
        corpus, extra = training_corpus(corpus, alignments), Corpus.of_text(extra_pairs)
        model = Translator(training.retrain(self.core, corpus, extra, links, threads))
        return model.with_notes({"pairs": len(corpus) + len(extra), "aligner": links.name, "dev_bleu": None})

    def learn(self, pairs: Pairs, *, threads: int | None = None) -> "Translator":
        """A new model that knows these checked pairs, and holds them in full. A later one wins."""
        with Job(threads) as job:
            return Translator(self.core.learn(job, checked_pairs(self.core, pairs)))

    @property
    def learned_pairs(self) -> list[tuple[str, str]]:
        """What `learn` has added, in order."""
        return self.core.learned_pairs()

    def translate(
        self,
        lines: Iterable[str],
        *,
        glossary: Glossary | Dictionary | None = None,
        memory: Memory | Matches | None = None,
        beam: int | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> list[str]:
        """One translation for each line. A wider `beam` searches longer.

        The terms of `glossary` are forced, an exact match in `memory` wins, and a near one is repaired.
        With a Dask `client`, its workers translate.
        """
        return self._each(lambda line: line.text, lines, Search(1, beam, glossary, memory), threads, client)

    def translate_with_confidence(
        self,
        lines: Iterable[str],
        *,
        glossary: Glossary | Dictionary | None = None,
        memory: Memory | Matches | None = None,
        beam: int | None = None,
        threads: int | None = None,
        client: "Client | None" = None,
    ) -> list[tuple[str, float]]:
        """What `translate` gives, each with a number from 0 to 1 that is higher for better translations."""
        search = Search(1, beam, glossary, memory, with_confidence=True)
        return self._each(lambda line: (line.text, line.confidence), lines, search, threads, client)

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
        return self._each(lambda line: line.nbest, lines, Search(n, beam, glossary), threads, client)

    def repair(
        self,
        lines: Iterable[str],
        matches: Iterable[Sequence[Any]],
        *,
        glossary: Glossary | Dictionary | None = None,
        beam: int | None = None,
        threads: int | None = None,
    ) -> list[str]:
        """Translates each line by changing the translation of its match, a similar source with its target."""
        lines, matches = list(text_lines("repairing", lines)), list(matches)
        if len(lines) != len(matches):
            raise InputError(
                f"there are {len(lines):,} lines but {len(matches):,} matches; give one for each"
            )
        triples = [(line, match[0], match[1]) for line, match in zip(lines, matches, strict=True)]
        with Job(threads) as job:
            found = self.core.repair(job, triples, Search(1, beam, glossary).for_core(self.core))
        return [nbest[0][0] for nbest, _ in found]

    def complete(
        self,
        line: str,
        prefix: str,
        *,
        glossary: Glossary | Dictionary | None = None,
        threads: int | None = None,
    ) -> str:
        """The best translation of `line` that starts with `prefix`, which may end inside a word."""
        return self._completions(line, prefix, 1, glossary, threads)[0].text

    def rate_words(
        self,
        line: str,
        prefix: str = "",
        *,
        glossary: Glossary | Dictionary | None = None,
        threads: int | None = None,
    ) -> RatedTranslation:
        """What `complete` gives, with each word's confidence and the span of `line` that it translates."""
        return Choices(self.core, line, self._completions(line, prefix, CANDIDATES, glossary, threads)).rated(
            len(prefix)
        )

    def alternatives(
        self, line: str, start: int, end: int, n: int = 5, *, threads: int | None = None
    ) -> list[str]:
        """Up to `n` translations of `line[start:end]`. Those that fit the whole line come first."""
        choices = Choices(self.core, line, self._completions(line, "", CANDIDATES, None, threads))
        whole_number("the span's end", end, whole_number("the span's start", start, 0, len(line)), len(line))
        span = choices.whole_words(start, end)
        alone = self._completions(
            span, "", 2 * whole_number("the number of alternatives", n, 1, 1000), None, threads
        )
        found: dict[str, str] = {}
        for text in filter(None, [*choices.translations_of(start, end), *(one.text for one in alone)]):
            found.setdefault(text.lower(), text)
        return list(found.values())[:n]

    def _completions(
        self, line: str, prefix: str, n: int, glossary: Glossary | Dictionary | None, threads: int | None
    ) -> list[Translation]:
        texts = checked_text("the line", line), checked_text("the prefix", prefix)
        with Job(threads) as job:
            entries = self.core.complete(job, *texts, Search(n, None, glossary).for_core(self.core))
        return translations(entries, self.core.feature_names)

    def guesses(self, lines: Iterable[str] | None = None, *, threads: int | None = None) -> list[Guess]:
        """The different guesses in the translations of `lines`, least probable first.

        Without `lines`, they are all the words that the model has learned from monolingual text.
        """
        if lines is None:
            found = Guess.all(self.core.guesses())
        else:
            found = [*chain(*self._each(lambda line: line.nbest[0].guesses, lines, Search(), threads, None))]
        return sorted(set(found), key=lambda guess: (guess.probability, guess))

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
        lines, first = text_lines("translating", lines), whole_number("first", first, 0, 1 << 48)
        search = Search(n, beam, glossary)
        return decode(self, lines, search, as_moses_lists, write, first=first, threads=threads, client=client)

    def _each(
        self,
        pick: Callable[[TranslatedLine], T],
        lines: Iterable[str],
        search: Search,
        threads: int | None,
        client: "Client | None",
    ) -> list[T]:
        results: list[T] = []
        lines = text_lines("translating", lines)
        decode(
            self,
            lines,
            search,
            as_lines,
            lambda part: results.extend(map(pick, part)),
            threads=threads,
            client=client,
        )
        return results

    @property
    def notes(self) -> dict[str, Any]:
        """What the model records of its training."""
        return dict(json.loads(self.unverified_core.notes))

    def with_notes(self, notes: Mapping[str, object]) -> "Translator":
        return Translator(self.core.revised(self.core.weights, json.dumps({**self.notes, **notes})))

    def languages(self, source_lang: str | None = None, target_lang: str | None = None) -> Languages:
        """The languages that training was given, or that its corpus declared.

        The arguments fill in a missing one, and must not contradict the others.
        """
        notes = self.notes
        for side, asked in (("source", source_lang), ("target", target_lang)):
            if contradicts(asked, own := notes.get(f"{side}_lang")):
                raise InputError(f"the model's {side} language is {own!r}, not {asked!r}; use another model")
        return Languages(source_lang or notes.get("source_lang"), target_lang or notes.get("target_lang"))

    @property
    def weights(self) -> dict[str, float]:
        return dict(zip(self.core.feature_names, self.core.weights, strict=True))

    @property
    def language_model_weights(self) -> dict[str, float]:
        """The weights of the language models of words."""
        weights = self.weights
        return {name: weights[name] for name, _, _ in self.core.language_models}

    @property
    def total_language_model_weight(self) -> float:
        """The weight of all n-gram models, expressed as the weight of one language model of words."""
        return self.core.language_model_weight

    def with_language_models_scaled(self, factor: float) -> "Translator":
        """A new model whose n-gram models count `factor` times as much, to make room for a new one."""
        return Translator(self.core.with_language_models_scaled(factor))

    def with_weights(self, weights: Mapping[str, float]) -> "Translator":
        """A new model in which the named features have these weights."""
        for name in weights:
            one_of("a feature's name", name, self.core.feature_names)
        return Translator(self.core.revised(list({**self.weights, **weights}.values()), self.core.notes))

    def dev_bleu(self, dev: DevSet | Pairs, *, threads: int | None = None) -> float:
        """BLEU on the model's own tokens."""
        dev = DevSet.of(dev)
        with Job(threads) as job:
            tuning = _core.Tuning(job, self.core, dev.sources, dev.references)
            return tuning.decode(job, self.core.weights, 1, None)[1]

    def info(self) -> dict[str, Any]:
        """The model's settings and sizes."""
        source_words, target_words = self.core.vocabulary_sizes
        return {
            "kind": "translator",
            "tokenized": self.core.tokenized,
            **self.notes,
            **({"learned_pairs": count} if (count := self.core.learned_count) else {}),
            "source_words": source_words,
            "target_words": target_words,
            "phrase_pairs": dict(self.core.tables),
            "ngrams": {name: counts for name, counts, _ in self.core.language_models}
            | dict(self.core.sequence_models),
            "weights": self.weights,
        }
