"""The default method of adaptation: the steps that help, in rounds that are kept only if they do."""

import logging
from collections.abc import Callable, Collection
from functools import cached_property, partial

from ssmt._core import CLUES
from ssmt.data.dev_set import DevSet
from ssmt.data.sides import SOURCE, TARGET
from ssmt.errors import warn
from ssmt.runtime.arguments import DEFAULT_SEED, one_of, whole_number
from ssmt.semisupervised.adaptation.criteria import Criterion, DevBleu, FluencyAndRoundTrip
from ssmt.semisupervised.adaptation.domain_lm import add_domain_model
from ssmt.semisupervised.adaptation.steps import Step, back_translation, self_training
from ssmt.semisupervised.history import MOST_ROUNDS, History, Round
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training.nbest_lists import Sample
from ssmt.translation.translator import Translator

DEFAULT_ROUNDS = 2

# A dev set is ignored if its out-of-vocabulary rate, plus a small margin, is under half the source text's.
_LEAST_RATE_RATIO = 0.5
_RATE_MARGIN = 0.01

_log = logging.getLogger(__name__)


class Recipe:
    """`clues` are the kinds of evidence for out-of-vocabulary words. `on_step` sees each step's model.

    The source side of `text` ends with the sources of `dev`, if there is one.
    """

    def __init__(
        self,
        text: MonolingualText,
        dev: DevSet | None = None,
        *,
        max_rounds: int = DEFAULT_ROUNDS,
        clues: Collection[str] = CLUES,
        on_step: Callable[[str, Translator], object] | None = None,
        seed: int = DEFAULT_SEED,
    ) -> None:
        self._text, self._on_step = text, on_step
        self._max_rounds = whole_number("the number of rounds", max_rounds, 1, MOST_ROUNDS)
        self._source_rows = range(len(text.rows(SOURCE)) - len(dev or ()))
        self._dev = dev if dev and _is_of_same_domain(text, self._source_rows) else None
        self.lexicon = text.induce_lexicon([one_of("a clue", clue, CLUES) for clue in clues], seed)
        domain = add_domain_model(text, text.model)
        self._in_domain: Translator | None = domain[0] if domain else None
        self._share = domain[1] if domain else 0.0
        if text.rows(TARGET) and self._in_domain is None:
            warn("the target text is too small, or too unlike the source text, to be of use")

    def steps(self, number: int, on_sample: Callable[[Sample], object]) -> dict[str, Step]:
        """The steps of this round, by name and in order. A round without steps ends the run."""
        text, in_domain, steps = self._text, self._in_domain, dict[str, Step]()
        if number == 1 and in_domain:
            steps["domain language model"] = lambda _: in_domain
        if text.rows(SOURCE):
            if number == 1:
                steps["induced words"] = partial(text.with_lexicon, lexicon=self.lexicon)
            if in_domain:
                steps["back-translation"] = partial(back_translation, text, number)
            # Self-training alone has nothing to add in a second round.
            if number == 1 or in_domain:
                steps["self-training"] = partial(self_training, text, number, on_sample)
        return steps

    @cached_property
    def criterion(self) -> Criterion | None:
        """None without source text: only the language model's fit to held-out target text is known then."""
        text = self._text
        if self._dev:
            return DevBleu(self._dev, text.threads)
        if not text.rows(SOURCE):
            return None
        faithful = text.with_lexicon(text.model, self.lexicon)
        return FluencyAndRoundTrip(text, self._source_rows, self._in_domain or text.model, faithful)

    def start(self) -> History:
        if self.criterion is None:
            return History.starting("share of held-out text", 0.0)
        score = self.criterion.score(self._text.model)
        _log.info("before adapting: %s %.2f", self.criterion.measure, score)
        return History.starting(self.criterion.measure, score)

    def next_round(self, history: History) -> Round | None:
        samples: list[Sample] = []
        steps = self.steps(number := len(history.entries), samples.append)
        if not steps or number > self._max_rounds or not history.entries[-1].kept:
            return None
        model = history.best or self._text.model
        for name, step in steps.items():
            model = step(model)
            if self._on_step:
                self._on_step(name, model)
        model, score = self.criterion.tuned(model) if self.criterion else (model, self._share)
        kept, description = history.is_beaten_by(score), ", ".join(steps)
        verdict = "kept" if kept else "dropped"
        _log.info("round %d (%s): %s %.2f, %s", number, description, history.measure, score, verdict)
        sample = samples[-1] if samples else ()
        return Round(number, model, sample, None, score if self._dev else None, kept, description, score)


def _is_of_same_domain(text: MonolingualText, source_rows: range) -> bool:
    """Whether the dev set, whose rows follow `source_rows`, is like the source text."""
    in_text, in_dev = map(text.out_of_vocabulary_rate, (source_rows, text.rows(SOURCE)[len(source_rows) :]))
    is_alike = in_dev + _RATE_MARGIN >= _LEAST_RATE_RATIO * in_text
    if not is_alike:
        warn(
            f"the dev set is ignored, as it seems to be of another domain: its out-of-vocabulary rate is "
            f"{in_dev:.0%}, and the source text's {in_text:.0%}; rounds are scored on the source text instead"
        )
    return is_alike
