"""The default method: what has been found to help, in rounds that are kept only if they do."""

import logging
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ssmt.adaptation.back_translation import BackTranslator
from ssmt.adaptation.domain import DomainModel, trust, with_less_trust
from ssmt.adaptation.judges import DevJudge, Judge, TextJudge
from ssmt.arguments import DEFAULT_SEED, one_of, whole_number
from ssmt.dev_set import DevSet
from ssmt.errors import SsmtWarning
from ssmt.semisupervised.journal import Journal, Round
from ssmt.semisupervised.labelling import Labelling, Sample
from ssmt.semisupervised.scoring import confidence
from ssmt.semisupervised.selection import keep_all
from ssmt.semisupervised.texts import SOURCE, TARGET, Texts
from ssmt.semisupervised.updating import Mixture
from ssmt.semisupervised.yarowsky import MOST_ROUNDS, SelfTraining
from ssmt.translator import Translator

CLUES = ("morphology", "compounds", "spelling", "contexts")

_INDUCED = "induced words"
_NBEST = 8
_BEAM = 10
_SELF_TRAINED_WORDS = 400_000
_BACK_TRANSLATED_WORDS = 400_000
# Induced pairs count as the occurrences that they are given.
_BY_COUNTS = Mixture(share=0.5, by_counts=1, fill=1)
# A model's own output can choose among its translations, but new phrases from it mostly repeat its mistakes.
_GENTLY = SelfTraining(update=Mixture(share=0.2, by_counts=0.5, fill=0.02), score=confidence, select=keep_all)
# A dev set with less than this share of the text's unknown words is of another domain.
_LIKE_TEXT = 0.5
_FEW_UNKNOWN = 0.01

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """`clues` are the kinds of evidence for unknown words. `on_step` sees the model after each ingredient."""

    max_rounds: int = 3
    clues: Iterable[str] = CLUES
    on_step: Callable[[str, Translator], object] | None = None
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        whole_number("the number of rounds", self.max_rounds, 1, MOST_ROUNDS)
        for clue in self.clues:
            one_of("a clue", clue, CLUES)


class Adaptation:
    """One run of the recipe. The rows of the source text are `own`; the dev set's sources follow them."""

    def __init__(
        self, recipe: Recipe, texts: Texts, own: range, dev: DevSet | None, journal: Journal
    ) -> None:
        self._recipe, self._texts, self._journal = recipe, texts, journal
        self._dev = dev if dev and self._is_like_text(own) else None
        self._trust = trust(texts, own) if own else 1.0
        with texts.job() as job:
            clues, seed = list(recipe.clues), recipe.seed % 2**64
            core, self._induced, self.words = texts.core.induce(job, texts.model._core, clues, seed)
        self._start = Translator(core)
        self._domain = DomainModel(texts, self._start) if texts.rows(TARGET) else None
        self._own = own

    @property
    def kept_words(self) -> bool:
        return any(entry.kept and _INDUCED in entry.description for entry in self._journal.entries)

    def _is_like_text(self, own: range) -> bool:
        with self._texts.job() as job:
            rest = self._texts.rows(SOURCE)[len(own) :]
            in_text, in_dev = (self._texts.core.unknown_shares(job, list(rows))[0] for rows in (own, rest))
        if in_dev + _FEW_UNKNOWN >= _LIKE_TEXT * in_text:
            return True
        warnings.warn(
            f"the model lacks {in_text:.0%} of the source text's words but {in_dev:.0%} of the dev set's, "
            "so that is of another domain; the rounds are judged on the source text instead",
            SsmtWarning,
            stacklevel=4,
        )
        return False

    def run(self) -> None:
        """Leaves the result in the journal."""
        journal, domain = self._journal, self._domain
        with_domain = domain.weighted(self._trust) if domain and domain.is_useful else None
        if domain and not with_domain:
            _log.info("the target text is too small, or too unlike the source text, for a language model")
        if not self._texts.rows(SOURCE):
            # Nothing can be translated. The model's share of held-out target text has already judged it.
            journal.begin("share of held-out text", lambda: 0.0)
            if domain and with_domain and not journal.latest:
                self._record(with_domain, "domain language model", domain.share, ())
            return
        judge = self._judge(with_domain or self._start)
        # The first score also sets the judge's scale, so a resumed run asks for it again.
        before = judge.score(self._texts.model)
        journal.begin(judge.measure, lambda: before)
        _log.info("before adapting: %s %.2f", judge.measure, before)
        first = 2 if with_domain else 1
        for number in range(len(journal.entries), self._recipe.max_rounds + 1):
            if number > first and not journal.entries[-1].kept:
                break
            steps: list[str] = []
            model, sample = journal.best or self._start, None
            if with_domain and number < first:
                model = self._step(steps, "domain language model", with_domain)
            else:
                uses_target = bool(with_domain) and journal.entries[1].kept
                if number == first:
                    model = self._learn_words(steps, model, uses_target)
                model, sample = self._learn_phrases(steps, model, number - first, uses_target)
            model = judge.tuned(model)
            self._record(model, ", ".join(steps), judge.score(model), sample or ())

    def _judge(self, fluent: Translator) -> Judge:
        if self._dev:
            return DevJudge(self._dev, self._texts.threads)
        return TextJudge(
            self._texts, self._own, fluent, _BY_COUNTS.mix(self._start, self._induced, self._texts)
        )

    def _learn_words(self, steps: list[str], model: Translator, uses_target: bool) -> Translator:
        texts = self._texts
        if not uses_target and self._trust < 1:
            model = self._step(
                steps, "less weight for the language model", with_less_trust(texts, model, self._trust)
            )
        model = self._step(steps, _INDUCED, _BY_COUNTS.mix(model, self._induced, texts))
        with texts.job() as job:
            swaps = texts.core.swaps(job, model._core)
        return self._step(steps, "word order", _BY_COUNTS.mix(model, swaps, texts))

    def _learn_phrases(
        self, steps: list[str], model: Translator, turn: int, uses_target: bool
    ) -> tuple[Translator, Sample]:
        texts = self._texts
        if uses_target:
            labelling = BackTranslator()(
                texts, model, texts.spread(TARGET, _BACK_TRANSLATED_WORDS, turn=turn)
            )
            model = self._step(steps, "back-translation", _GENTLY.update(model, _GENTLY.sample(labelling)))
        rows = texts.spread(SOURCE, _SELF_TRAINED_WORDS, turn=turn)
        sample = _GENTLY.sample(Labelling(texts, model, _NBEST, beam=_BEAM, rows=rows))
        return self._step(steps, "self-training", _GENTLY.update(model, sample)), sample

    def _step(self, steps: list[str], name: str, model: Translator) -> Translator:
        steps.append(name)
        if self._recipe.on_step:
            self._recipe.on_step(name, model)
        return model

    def _record(self, model: Translator, description: str, value: float, sample: Sample | tuple[()]) -> None:
        journal = self._journal
        number, kept = len(journal.entries), value > (journal.best_entry.value or 0)
        verdict = "kept" if kept else "dropped"
        _log.info("round %d (%s): %s %.2f, %s", number, description, journal.measure, value, verdict)
        journal.record(
            Round(number, model, sample, None, value if self._dev else None, kept), description, value
        )
