"""Training with monolingual text: induced words, and then rounds of label, select and retrain.

A model learns next to nothing from its own translations. So each direction's model labels text for the other
one, whose target side is then human text. This is iterative back-translation.
"""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.errors import SsmtWarning
from ssmt.runtime.arguments import batched, sentences
from ssmt.runtime.jobs import Job
from ssmt.runtime.model_file import Model
from ssmt.runtime.spool import Spool
from ssmt.translation.decoding import Batch, Search, decode
from ssmt.translation.training import Training
from ssmt.translation.tuning import Tuned
from ssmt.translation.word_links import LinkSource

if TYPE_CHECKING:
    from distributed import Client

MOST_ROUNDS = 2

# Labelling needs only a narrow search.
_BEAM = 4
# A label is dropped if a larger share of its words was copied. Such lines are lists, or of another language.
_MOST_COPIED = 0.3
# A machine-translated pair counts for this much of a pair of the corpus.
_SYNTHETIC_WEIGHT = 0.2
# A round must raise the tuning score by this much, since tuning once more gains a little by itself.
_LEAST_GAIN = 0.2
# The labeller is retrained only if the source text has this many lines for each pair of the corpus.
_LEAST_SOURCE_TEXT = 1

# This many lines are labelled before they move to disk. They are enough to keep a cluster busy.
_LINES_AT_ONCE = 65_536
# A text's language is checked on about this many of its lines.
_SAMPLE_LINES = 2_000

_log = logging.getLogger(__name__)


class Label(NamedTuple):
    line: str
    translation: str
    copied_share: float


Text: TypeAlias = Spool[str]
Labeller: TypeAlias = Callable[[_core.Translator, Iterable[str]], Iterator[Label]]


@dataclass(frozen=True)
class Learner:
    """A tuned model of one direction, with the synthetic pairs that it has learned from."""

    training: Training
    model: _core.Translator
    tuned: Tuned
    has_induced_words: bool = False
    synthetic: Corpus | None = None

    @classmethod
    def tuning(cls, training: Training, model: _core.Translator) -> "Learner":
        tuned = training.tune(model)
        return cls(training, model.revised(tuned.weights, model.notes), tuned)

    def with_induced_words(self, texts: list[Text]) -> "Learner":
        return replace(self._retuned(_induced(self.training, self.model, texts)), has_induced_words=True)

    def retrained(self, synthetic: Corpus) -> "Learner":
        model = self.training.with_synthetic_pairs(self.model, synthetic, holding_out=True)
        return replace(self._retuned(model), synthetic=synthetic)

    def _retuned(self, model: _core.Translator) -> "Learner":
        tuned = self.training.tune(model, again=True)
        return replace(self, model=model.revised(tuned.weights, model.notes), tuned=tuned)


def text_of(name: str, lines: Iterable[str]) -> Text:
    """The different lines that are not blank."""
    seen: set[bytes] = set()

    def is_new(line: str) -> bool:
        count = len(seen)
        seen.add(blake2b(line.encode(errors="replace"), digest_size=12).digest())
        return len(seen) > count

    return Spool(filter(is_new, sentences(name, lines)))


def train(
    training: Training, source_text: Text, target_text: Text, label: Labeller, rounds: int
) -> _core.Translator:
    """A step is kept only if it helps on the tuning set."""
    texts = [source_text, Spool(training.prepared_text(target_text))]
    model = training.first_model(list(islice(source_text, 0, None, 1 + len(source_text) // _SAMPLE_LINES)))
    if training.tuning_set is None:
        return training.finished(_induced(training, model, texts), None)
    best = Learner.tuning(training, model)
    _log.info("without the source text: dev BLEU %.2f", best.tuned.bleu)
    best = _better(best, best.with_induced_words(texts), "induced words", -_LEAST_GAIN)
    if target_text and rounds:
        best = _back_translating(best, texts, label, rounds)
    return training.finished(_on_all_pairs(best, texts) if training.held_out else best.model, best.tuned)


def _back_translating(first: Learner, texts: list[Text], label: Labeller, rounds: int) -> Learner:
    """Each round retrains the first models, so that newer labels replace the older ones."""
    training, (source_text, target_text) = first.training, texts
    assert training.tuning_set is not None
    # Tuning would favour the phrases of its own references.
    references = {line.strip() for found in training.tuning_set.references for line in found}
    best, labeller = first, (first_labeller := _reverse_learner(training, texts))
    for number in range(
        1, 1 + (rounds if len(source_text) >= _LEAST_SOURCE_TEXT * len(training.corpus) else 1)
    ):
        if number > 1:
            labeller = first_labeller.retrained(select(label(best.model, source_text)))
        sample = select(
            label(labeller.model, (line for line in target_text if line.strip() not in references))
        )
        before, best = best, _better(best, first.retrained(sample), f"round {number}", _LEAST_GAIN)
        if best is before:
            break
    return best


def select(labels: Iterable[Label]) -> Corpus:
    """The pairs that the other direction learns from."""
    pairs = ((label.translation, label.line) for label in labels if label.copied_share <= _MOST_COPIED)
    return Corpus.spooled("the machine translations", pairs, _SYNTHETIC_WEIGHT)


def labeller_of(
    as_model: Callable[[_core.Translator], Model[_core.Translator]],
    threads: int | None,
    client: "Client | None",
) -> Labeller:
    """Labels in batches, here or on a Dask cluster."""

    def label(core: _core.Translator, lines: Iterable[str]) -> Iterator[Label]:
        model, search = as_model(core), Search(beam=_BEAM)
        for batch in batched(lines, _LINES_AT_ONCE):
            labels: list[Label] = []
            decode(model, batch, search, _as_labels, labels.extend, threads=threads, client=client)
            yield from labels

    return label


def _as_labels(
    core: _core.Translator,
    job: _core.Job,
    search: Search,
    batch: Batch,
    take: Callable[[list[Label]], object],
) -> None:
    copied, lines = core.feature_names.index(_core.UNKNOWN_WORD_PENALTY), batch[1]
    best = (nbest[0] for nbest, _ in core.translate(job, lines, search.for_core(core)))
    take(
        [Label(line, one[0], one[3][copied] / max(one[1], 1)) for line, one in zip(lines, best, strict=True)]
    )


def _better(old: Learner, new: Learner, step: str, least_gain: float) -> Learner:
    is_kept = new.tuned.score >= old.tuned.score + least_gain
    _log.info("%s: dev BLEU %.2f, %s", step, new.tuned.bleu, "kept" if is_kept else "dropped")
    return new if is_kept else old


def _induced(training: Training, model: _core.Translator, texts: list[Text]) -> _core.Translator:
    """The tuning set's sources join the text, or tuning could not tell what induced words are worth."""
    sources = [*texts[0], *(training.tuning_set.sources if training.tuning_set else [])]
    with Job(training.options.threads) as job:
        text = _core.MonolingualText(job, model, (sources, list(texts[1])))
        return text.induce(job, _core.CLUES, training.options.seed % 2**64).added_to(job, text.model)


def _reverse_learner(training: Training, texts: list[Text]) -> Learner:
    dev, links = training.tuning_set, training.links_from
    assert dev is not None
    with warnings.catch_warnings():
        # The corpus's faults have been reported for the first direction.
        warnings.simplefilter("ignore", SsmtWarning)
        reverse = Training(
            training.corpus.swapped(),
            DevSet([found[0] for found in dev.references], dev.sources),
            texts[0],
            training.dictionary.swapped(),
            links if links.is_method else LinkSource(None, None),
            training.options,
        )
    # Tuning comes last, since only a better labeller is wanted of it, and no verdict on the induced words.
    return Learner.tuning(reverse, _induced(reverse, reverse.first_model(), texts[::-1]))


def _on_all_pairs(best: Learner, texts: list[Text]) -> _core.Translator:
    """Repeats the steps that were kept, with the pairs that were held out."""
    training = best.training
    model = training.whole_model()
    if best.has_induced_words:
        model = _induced(training, model, texts)
    if best.synthetic is not None:
        model = training.with_synthetic_pairs(model, best.synthetic, holding_out=False)
    return model
