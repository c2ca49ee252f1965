"""What stands in for a translator's class, bilingual and context models where they are left out."""

from collections.abc import Mapping

# Both were chosen for dev BLEU without these models, on three language pairs. Only a translator of 0.2.0
# has the last model.
_WORTH = {"class_lm": 0.45, "bilingual_lm": 0.75, "bilingual_class_lm": 0.55}
_WORD_COST = 2.6
# Near the mean of those tuned without a context model, over the weight of the language models.
_ORDER_WEIGHTS = {
    "distortion": -0.42,
    "reordering.own_monotone": 0.63,
    "reordering.own_swap": 0.6,
    "reordering.own_forward": 0.8,
    "reordering.own_back": 0.77,
    "reordering.next_monotone": 0.15,
    "reordering.next_swap": 0.27,
    "reordering.next_forward": -0.17,
    "reordering.next_back": 0.54,
}


def sequence_weights(weights: Mapping[str, float]) -> dict[str, float]:
    return {name: weight for name, weight in weights.items() if name in _WORTH}


def equivalent_weight(weights: Mapping[str, float]) -> float:
    """The weight that a language model of words needs to stand in for them."""
    return sum(_WORTH[name] * weight for name, weight in sequence_weights(weights).items())


def scaled_down(weights: Mapping[str, float], factor: float) -> dict[str, float]:
    """Their weights times `factor`, and that of `words` at which a model of words can take up the rest."""
    words = weights["words"] - _WORD_COST * (1 - factor) * equivalent_weight(weights)
    return {name: factor * weight for name, weight in sequence_weights(weights).items()} | {"words": words}


def without_sequence_models(weights: Mapping[str, float], language_models: list[str]) -> dict[str, float]:
    """The language models share their weight."""
    equivalent = equivalent_weight(weights)
    shares = {name: weights[name] + equivalent / len(language_models) for name in language_models}
    return {**weights, **scaled_down(weights, 0), **shares}


def order_without_context(weights: Mapping[str, float], language_weight: float) -> dict[str, float]:
    """Weights of word order that were tuned beside a context model are of no use without it."""
    if "context.jumps" not in weights:
        return {}
    return {name: share * language_weight for name, share in _ORDER_WEIGHTS.items()}
