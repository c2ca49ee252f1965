import math

import pytest
import toy
from conftest import features

NAMES = ["class_lm", "bilingual_lm"]


@pytest.fixture(scope="module")
def homonyms(train):
    """`a` and `b` are both `x`, and decide what `c` is. Each phrase is one word, so only a link can tell."""
    pairs = [("a c", "x y"), ("b c", "x z")] * 20
    links = [[(0, 0), (1, 1)]] * len(pairs)
    return train(pairs, tokenized=True, tune=False, alignments=links, phrase_length=1)


def test_the_bilingual_model_sees_the_source_words_of_earlier_phrases(homonyms):
    assert homonyms.translate(["a c", "b c"]) == ["x y", "x z"]
    right, wrong = (features(homonyms, "a c", text) for text in ("x y", "x z"))
    assert {name for name in right if right[name] > wrong[name] + 0.01} == {"bilingual_lm", "context.choices"}


def test_the_features_of_a_translation_add_up_to_its_score(model):
    for found in model.nbest(toy.sentences("fr", toy.TEST)[:5], 20):
        for translation in found:
            assert all(translation.features[name] < 0 for name in NAMES)
            total = sum(model.weights[name] * value for name, value in translation.features.items())
            assert translation.score == pytest.approx(total, abs=1e-3)


def test_a_pair_without_links_scores_as_the_same_pair_of_the_table(homonyms):
    usual, forced = (features(homonyms, "a c", "x y", glossary=terms) for terms in (None, {"a c": "x y"}))
    assert (usual["phrases"], forced["phrases"]) == (2, 1)
    assert [forced[name] for name in NAMES] == pytest.approx([usual[name] for name in NAMES])


def test_an_unknown_word_costs_little_more_than_a_rare_one(homonyms):
    scores = features(homonyms, "a new", "x new")
    assert all(scores[name] > 3 * math.log(1e-3) for name in NAMES)


def test_the_class_model_learns_from_target_text(train):
    pairs = [(f"{word} c", f"{word} y") for word in "ab"] * 20
    options = {"tokenized": True, "tune": False, "alignments": [[(0, 0), (1, 1)]] * len(pairs)}
    plain, taught = (train(pairs, target_text=text, **options) for text in ([], ["y a"] * 40))
    before, after = (features(model, "c a", "y a") for model in (plain, taught))
    assert after["class_lm"] > before["class_lm"] + 1
    assert after["bilingual_lm"] == pytest.approx(before["bilingual_lm"])
