"""The default method: what has been found to help, in rounds that are kept only if they do."""

import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from ssmt.data.dev_set import DevSet
from ssmt.errors import warn
from ssmt.runtime.arguments import DEFAULT_SEED, one_of, whole_number
from ssmt.semisupervised.adaptation.back_translation import BackTranslator
from ssmt.semisupervised.adaptation.criteria import DevJudge, Judge, TextJudge
from ssmt.semisupervised.adaptation.domain_lm import DomainModel, trust, with_less_trust
from ssmt.semisupervised.history import Journal, Round
from ssmt.semisupervised.monolingual import SOURCE, TARGET, Texts
from ssmt.semisupervised.self_training.nbest_lists import Labelling, Sample
from ssmt.semisupervised.self_training.scoring import confidence
from ssmt.semisupervised.self_training.selection import keep_all
from ssmt.semisupervised.self_training.updating import Mixture
from ssmt.semisupervised.self_training.yarowsky import MOST_ROUNDS, SelfTraining
from ssmt.translation.translator import Translator

CLUES = ("morphology", "compounds", "spelling", "contexts")

_NBEST = 8
_BEAM = 10
# Of each text. A longer one is taken a part at a time.
_WORDS_PER_ROUND = {SOURCE: 150_000, TARGET: 300_000}
# Induced pairs count as the occurrences that they are given.
_BY_COUNTS = Mixture(share=0.5, by_counts=1, fill=1)
_BACK_TRANSLATION = SelfTraining(update=Mixture(share=0.2, by_counts=0.5, fill=0.02), select=keep_all)
# A model's own output can choose among its translations, but new phrases from it only repeat its mistakes.
_SELF_TRAINING = SelfTraining(
    update=Mixture(share=0.2, by_counts=0.5, fill=0), score=confidence, select=keep_all
)
# A dev set with less than this share of the text's unknown words is of another domain.
_LIKE_TEXT = 0.5
_FEW_UNKNOWN = 0.01

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """`clues` are the kinds of evidence for unknown words. `on_step` sees the model after each ingredient."""

    max_rounds: int = 2
    clues: Collection[str] = CLUES
    on_step: Callable[[str, Translator], object] | None = None
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        whole_number("the number of rounds", self.max_rounds, 1, MOST_ROUNDS)
        for clue in self.clues:
            one_of("a clue", clue, CLUES)


class Adaptation:
    """One run of the recipe. The rows of the source text are `own`; the dev set's sources follow them."""

    def __init__(self, recipe: Recipe, texts: Texts, own: range, dev: DevSet | None) -> None:
        self._recipe, self._texts, self._own = recipe, texts, own
        self._dev = dev if dev and _is_like_text(texts, own) else None
        self._trust = trust(texts, own) if own else 1.0
        with texts.job() as job:
            clues, seed = list(recipe.clues), recipe.seed % 2**64
            core, self._induced, self.words = texts.core.induce(job, texts.model.core, clues, seed)
        self._start = Translator(core)
        self._steps: list[str] = []
        self._domain: DomainModel | None = None
        if texts.rows(TARGET) and (domain := DomainModel(texts, self._start)).is_useful:
            self._domain = domain
        elif texts.rows(TARGET):
            warn("the target text is too small, or too unlike the source text, to be of use")

    @cached_property
    def judge(self) -> Judge:
        if self._dev:
            return DevJudge(self._dev, self._texts.threads)
        fluent = self._domain.weighted(self._trust) if self._domain else self._start
        return TextJudge(
            self._texts, self._own, fluent, _BY_COUNTS.mix(self._start, self._induced, self._texts)
        )

    def run(self, journal: Journal) -> None:
        """Leaves the result in the journal."""
        if not self._texts.rows(SOURCE):
            # Nothing can be translated, but the language model's share of held-out text has judged it.
            journal.begin("share of held-out text", lambda: 0.0)
            if self._domain and not journal.latest:
                self._record(journal, self._with_language_models(), self._domain.share, ())
            return
        # The first score also sets the judge's scale, so a resumed run asks for it again.
        before = self.judge.score(self._texts.model)
        journal.begin(self.judge.measure, lambda: before)
        _log.info("before adapting: %s %.2f", self.judge.measure, before)
        for number in range(len(journal.entries), self._recipe.max_rounds + 1):
            # Self-training alone has nothing to add in a second round.
            if number > 1 and not (journal.entries[-1].kept and self._domain):
                break
            model = journal.best or self._with_words(self._with_language_models())
            if self._domain:
                model = self._back_translated(model, turn=number - 1)
            model, sample = self._self_trained(model, turn=number - 1)
            model, score = self.judge.tuned(model)
            self._record(journal, model, score, sample)

    def _with_language_models(self) -> Translator:
        if self._domain:
            return self._step("domain language model", self._domain.weighted(self._trust))
        if self._trust < 1:
            distrustful = with_less_trust(self._texts, self._start, self._trust)
            return self._step("less weight for the language model", distrustful)
        return self._start

    def _with_words(self, model: Translator) -> Translator:
        return self._step("induced words", _BY_COUNTS.mix(model, self._induced, self._texts))

    def _back_translated(self, model: Translator, turn: int) -> Translator:
        rows = self._texts.spread(TARGET, _WORDS_PER_ROUND[TARGET], turn=turn)
        sample = _BACK_TRANSLATION.sample(BackTranslator()(self._texts, model, rows))
        return self._step("back-translation", _BACK_TRANSLATION.update(model, sample))

    def _self_trained(self, model: Translator, turn: int) -> tuple[Translator, Sample]:
        rows = self._texts.spread(SOURCE, _WORDS_PER_ROUND[SOURCE], turn=turn)
        sample = _SELF_TRAINING.sample(Labelling(self._texts, model, _NBEST, beam=_BEAM, rows=rows))
        return self._step("self-training", _SELF_TRAINING.update(model, sample)), sample

    def _step(self, name: str, model: Translator) -> Translator:
        self._steps.append(name)
        if self._recipe.on_step:
            self._recipe.on_step(name, model)
        return model

    def _record(self, journal: Journal, model: Translator, value: float, sample: Sample | tuple[()]) -> None:
        number, kept = len(journal.entries), value > (journal.best_entry.value or 0)
        description, self._steps = ", ".join(self._steps), []
        verdict = "kept" if kept else "dropped"
        _log.info("round %d (%s): %s %.2f, %s", number, description, journal.measure, value, verdict)
        dev_bleu = value if self._dev else None
        journal.record(Round(number, model, sample, None, dev_bleu, kept), description, value)


def _is_like_text(texts: Texts, own: range) -> bool:
    """Whether the dev set, whose rows follow `own`, can speak for the source text."""
    with texts.job() as job:
        parts = own, texts.rows(SOURCE)[len(own) :]
        in_text, in_dev = (texts.core.unknown_shares(job, list(rows))[0] for rows in parts)
    is_like = in_dev + _FEW_UNKNOWN >= _LIKE_TEXT * in_text
    if not is_like:
        warn(
            f"the model lacks {in_text:.0%} of the source text's words but {in_dev:.0%} of the dev set's, "
            "so that is of another domain; the rounds are judged on the source text instead"
        )
    return is_like
