"""The Yarowsky algorithm for classifiers, with the objective of Abney (2004)."""

import copy
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssmt.errors import InputError
from ssmt.runtime.arguments import share, whole_number
from ssmt.semisupervised.history import MOST_ROUNDS

_UNLABELLED = -1
# Keeps the objective finite for a classifier that rules a class out.
_LEAST_PROBABILITY = 1e-12

_log = logging.getLogger(__name__)


class Classifier(Protocol):
    """As in scikit-learn: the columns of `predict_proba` are the classes in sorted order."""

    def fit(self, examples: Any, labels: Any, /) -> Any: ...
    def predict_proba(self, examples: Any, /) -> Any: ...


C = TypeVar("C", bound=Classifier)


@dataclass(frozen=True)
class ClassifierRound(Generic[C]):
    """`labels` are those that `classifier` gives the unlabelled examples; `None` where it is not sure enough.

    `objective` is H: the sum over all examples of the cross-entropy, in nats, between the labelling that the
    classifier was trained on and its predictions. An example with no label counts as uniform.
    """

    number: int
    classifier: C
    labels: list[Any]
    objective: float


def classifier_yarowsky(
    classifier: C,
    examples: Any,
    labels: ArrayLike,
    unlabelled: Any,
    *,
    threshold: float = 0.9,
    max_rounds: int = 50,
    on_round: Callable[[ClassifierRound[C]], object] | None = None,
) -> C:
    """Trains copies of `classifier` until the labels with a probability above ζ no longer change.

    ζ is `threshold`. Examples are arrays, sparse matrices, data frames, or lists of whatever it takes.
    """
    share("the threshold", threshold)
    whole_number("the number of rounds", max_rounds, 1, MOST_ROUNDS)
    classes, given = np.unique(np.asarray(labels), return_inverse=True)
    if len(given) != _count(examples) or len(classes) < 2:
        raise InputError(
            f"there are {_count(examples)} examples and {len(given)} labels of {len(classes)} classes; "
            "give a label for each example, and at least two classes"
        )
    everything = _joined(examples, unlabelled)
    labelling = np.concatenate([given, np.full(_count(unlabelled), _UNLABELLED)])
    for number in range(1, max_rounds + 1):
        # Training step.
        rows = np.flatnonzero(labelling != _UNLABELLED)
        trained = copy.deepcopy(classifier)
        trained.fit(_rows(everything, rows), classes[labelling[rows]])
        predictions = np.asarray(trained.predict_proba(everything))
        objective = _objective(labelling, predictions)

        # Labelling step. Labels are not carried over: each round assigns them all anew.
        guessed = np.where(predictions.max(axis=1) > threshold, predictions.argmax(axis=1), _UNLABELLED)
        guessed = guessed[len(given) :]
        _log.info("round %d: H %.2f, %d examples labelled", number, objective, (guessed != _UNLABELLED).sum())
        if on_round:
            names = [*classes.tolist(), None]
            on_round(ClassifierRound(number, trained, [names[at] for at in guessed], objective))
        if np.array_equal(guessed, labelling[len(given) :]):
            break
        labelling = np.concatenate([given, guessed])
    return trained


def _objective(labelling: NDArray[Any], predictions: NDArray[Any]) -> float:
    costs = -np.log(np.maximum(predictions, _LEAST_PROBABILITY))
    own = costs[np.arange(len(labelling)), labelling]
    return float(np.where(labelling == _UNLABELLED, costs.mean(axis=1), own).sum())


def _count(examples: Any) -> int:
    return int(examples.shape[0]) if hasattr(examples, "shape") else len(examples)


def _joined(examples: Any, others: Any) -> Any:
    if hasattr(examples, "tocsr"):
        from scipy.sparse import vstack

        return vstack([examples, others], format="csr")
    if hasattr(examples, "iloc"):
        from importlib import import_module

        return import_module("pandas").concat([examples, others], ignore_index=True)
    return np.concatenate([examples, others]) if hasattr(examples, "shape") else [*examples, *others]


def _rows(examples: Any, rows: NDArray[Any]) -> Any:
    if isinstance(examples, list):
        return [examples[row] for row in rows]
    return getattr(examples, "iloc", examples)[rows]
