"""The update step: a new model from a model and a sample of its own translations."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import TypeAlias

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.errors import InputError
from ssmt.runtime.arguments import DEFAULT_SEED, share
from ssmt.semisupervised.monolingual import Texts
from ssmt.semisupervised.self_training.nbest_lists import Sample
from ssmt.translation.translator import Translator
from ssmt.translation.tuning import tune
from ssmt.translation.weight_equivalents import equivalent_weight

Update: TypeAlias = Callable[[Translator, Sample], Translator]

# In weights of the language models. Every pair of a small sample is certain, which its rarity must offset.
_RARE_PENALTY = 4.0


class Retraining:
    """Estimates links and phrases anew from the model's parallel text and the sample."""

    def __init__(self, labelled: Corpus | Iterable[tuple[str, str]]) -> None:
        self._labelled = Corpus.of(labelled)
        len(self._labelled)  # Reads files to the end, so that a fault in them is raised before any decoding.

    def __call__(self, model: Translator, sample: Sample) -> Translator:
        return model.retrain(self._labelled + Corpus(sample), threads=sample.labelling.texts.threads)


@dataclass(frozen=True)
class Mixture:
    """Mixes the sample's phrase probabilities into the model's, which needs no retraining and no tuning.

    They get `share` of a source phrase that both have, with the odds multiplied by the ratio of its two
    counts to the power `by_counts`. A phrase that only the sample has gets `fill` times its probabilities.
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
        return self.mix(model, sample.phrases(), sample.labelling.texts)

    def mix(self, model: Translator, table: _core.Table, texts: Texts) -> Translator:
        texts.check(model)
        with texts.job() as job:
            return Translator(table.mixed_into(job, model.core, json.dumps(asdict(self))))


@dataclass(frozen=True)
class ExtraTable:
    """Adds the sample's phrases as a second table with features of its own (Ueffing 2006).

    They start with the first table's weights and a penalty for rare pairs. With `dev`, all weights are tuned.
    """

    dev: DevSet | None = None
    seed: int = DEFAULT_SEED

    def __call__(self, model: Translator, sample: Sample) -> Translator:
        sample.labelling.texts.check(model)
        taken = {name for name, _ in model.core.tables}
        name = free_name("adapted", taken)
        weights, extended = model.weights, Translator(sample.phrases().added_to(model.core, name))
        scores = (feature.partition(".")[2] for feature in extended.weights if feature not in weights)
        start = {f"{name}.{score}": weights.get(f"phrases.{score}", 0.0) for score in scores}
        start[f"{name}.rarity"] -= _RARE_PENALTY * language_weight(model)
        extended = extended.with_weights(start)
        if self.dev is None:
            return extended
        tuned = tune(extended.core, self.dev, "mira", self.seed, sample.labelling.texts.threads)
        return extended.with_weights(dict(zip(extended.weights, tuned.weights, strict=True)))


def language_weights(model: Translator) -> dict[str, float]:
    return {name: model.weights[name] for name, _, _ in model.core.language_models}


def language_weight(model: Translator) -> float:
    """Of all models of the output, as if they were models of words."""
    return sum(map(abs, language_weights(model).values())) + abs(equivalent_weight(model.weights))


def free_name(stem: str, taken: set[str]) -> str:
    names = (stem if number == 1 else f"{stem}{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
