"""The rounds of a run, as immutable values, and the loop that every method shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from ssmt.translation.translator import Translator

MOST_ROUNDS = 10_000


@dataclass(frozen=True)
class Round:
    """`model` has learned from `sample`, and is `kept` if it is the best so far.

    `change` is how far the n-best lists moved since the round before, from 0 to 1, if the method measures
    that. `score` is the value of the history's measure, and `state` is whatever else the next round needs.
    """

    number: int
    model: Translator
    sample: Sequence[tuple[str, str]]
    change: float | None
    dev_bleu: float | None
    kept: bool
    description: str
    score: float | None
    state: tuple[NDArray[Any], ...] = field(default=(), repr=False, compare=False)


class Entry(NamedTuple):
    """What is remembered of a round. Round 0 is the model that was given."""

    description: str
    score: float | None
    kept: bool


@dataclass(frozen=True)
class History:
    """The rounds so far, scored by `measure`. `latest` and `best` are None until a round gives one."""

    measure: str
    entries: tuple[Entry, ...]
    latest: Translator | None = None
    best: Translator | None = None
    state: tuple[NDArray[Any], ...] = ()

    @classmethod
    def starting(cls, measure: str, score: float | None) -> "History":
        return cls(measure, (Entry("the model as it was", score, kept=True),))

    @property
    def best_round(self) -> int:
        return max(number for number, entry in enumerate(self.entries) if entry.kept)

    def is_beaten_by(self, score: float) -> bool:
        return score > (self.entries[self.best_round].score or 0)

    def after(self, done: Round) -> "History":
        entries = (*self.entries, Entry(done.description, done.score, done.kept))
        return History(self.measure, entries, done.model, done.model if done.kept else self.best, done.state)


class Method(Protocol):
    """A way to learn from monolingual text in rounds."""

    def start(self) -> History: ...

    def next_round(self, history: History) -> Round | None:
        """Gives None when the run is over."""


def run_rounds(
    method: Method,
    history: History,
    on_round: Callable[[Round], object] | None,
    save: Callable[[History], object] | None = None,
) -> History:
    while (done := method.next_round(history)) is not None:
        history = history.after(done)
        if save:
            save(history)
        if on_round:
            on_round(done)
    return history
