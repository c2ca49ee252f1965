"""The weights of a translator's class and bilingual models, in terms of a language model of words."""

from collections.abc import Mapping

# Both were chosen for dev BLEU without these models, on three language pairs.
_WORTH = {"class_lm": 0.45, "bilingual_lm": 0.75, "bilingual_class_lm": 0.55}
_WORD_COST = 2.6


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
