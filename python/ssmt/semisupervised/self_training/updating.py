"""The update step: a new model from a model and a sample of its own translations."""

from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass
from typing import TypeAlias

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.data.dev_set import DevSet
from ssmt.data.forced_links import LinkRows
from ssmt.errors import InputError
from ssmt.runtime.arguments import DEFAULT_SEED, share
from ssmt.semisupervised.self_training.nbest_lists import Sample
from ssmt.translation.training import TrainingOptions
from ssmt.translation.translator import Translator
from ssmt.translation.tuning import tune
from ssmt.translation.word_links import training_corpus

Update: TypeAlias = Callable[[Translator, Sample], Translator]

# A small sample makes each of its pairs look certain. Their rarity is penalised by this many times the
# language models' weight to make up for that.
_RARE_PENALTY = 4.0


class Retraining:
    """Estimates links and phrases anew from the model's parallel text and the sample.

    `aligner` and `alignments` are as for `Translator.retrain`.
    """

    def __init__(
        self, labelled: Pairs, aligner: str | Aligner | None = None, alignments: LinkRows | None = None
    ) -> None:
        self.labelled, self.aligner = training_corpus(labelled, alignments), aligner
        self.alignments = None if alignments is None else list(map(list, alignments))
        len(self.labelled)  # Reads files to the end, so that a fault in them is raised before any decoding.

    def __call__(self, model: Translator, sample: Sample) -> Translator:
        return self.retrained(model, sample, sample.lists.text.threads)

    def retrained(self, model: Translator, pairs: Pairs, threads: int | None) -> Translator:
        return model.retrain(
            self.labelled,
            extra_pairs=pairs,
            aligner=self.aligner,
            alignments=self.alignments,
            threads=threads,
        )


@dataclass(frozen=True)
class Mixture:
    """Mixes the sample's phrase probabilities into the model's, which needs no retraining and no tuning.

    Where both have a source phrase, the sample's weight is `share`. Its odds are multiplied by the ratio of
    the phrase's two counts to the power `by_counts`. A phrase that only the sample has gets `fill` times its
    probabilities.
    """

    share: float = 0.1
    by_counts: float = 0.0
    fill: float = 0.1

    def __post_init__(self) -> None:
        if not 0 < self.share < 1:
            raise InputError(f"the share must be between 0 and 1, not {self.share}")
        share("by_counts", self.by_counts)
        share("fill", self.fill)

    def __call__(self, model: Translator, sample: Sample) -> Translator:
        return sample.lists.text.with_mixed_table(model, sample.phrases(), asdict(self))


@dataclass(frozen=True)
class ExtraTable:
    """Adds the sample's phrases as a second table with features of its own (Ueffing 2006).

    They start with the first table's weights and a penalty for rare pairs. With `dev`, all weights are tuned.
    """

    dev: DevSet | None = None
    seed: int = DEFAULT_SEED

    def __call__(self, model: Translator, sample: Sample) -> Translator:
        text, weights = sample.lists.text, model.weights
        name = free_name("adapted", model.info()["phrase_pairs"])
        extended = text.with_extra_table(model, sample.phrases(), name)
        scores = (feature.partition(".")[2] for feature in extended.weights if feature not in weights)
        start = {f"{name}.{score}": weights.get(f"phrases.{score}", 0.0) for score in scores}
        start[f"{name}.rarity"] -= _RARE_PENALTY * model.total_language_model_weight
        extended = extended.with_weights(start)
        if self.dev is None:
            return extended
        tuned = tune(extended.core, self.dev, TrainingOptions.optimizer, self.seed, text.threads)
        return extended.with_weights(dict(zip(extended.weights, tuned.weights, strict=True)))


def free_name(stem: str, taken: Collection[str]) -> str:
    names = (stem if number == 1 else f"{stem}{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
