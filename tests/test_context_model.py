import random

import pytest
import ssmt
import toy
from conftest import features

FILLERS = "pqrs"


@pytest.fixture(scope="module")
def looks_ahead(train):
    """`a` is `x` or `y` by an untranslated word that follows it, which no phrase and no n-gram can see."""
    rng, pairs = random.Random(0), []
    for _ in range(400):
        filler, (cue, sense) = rng.choice(FILLERS), rng.choice([("b", "x"), ("c", "y")])
        pairs.append((f"a {filler} {cue} {filler}", f"{sense} {filler} z {filler}"))
    links = [[(at, at) for at in range(4)]] * len(pairs)
    return train(pairs, tokenized=True, tune=False, alignments=links, phrase_length=1)


def test_later_source_words_choose_a_translation(looks_ahead):
    lines = ["a p b p", "a p c p"]
    right = [features(looks_ahead, line, f"{sense} p z p") for line, sense in zip(lines, "xy", strict=True)]
    assert all(found["context.choices"] > 0.2 for found in right)
    assert looks_ahead.with_weights({"bilingual_lm": 0}).translate(lines) == ["x p z p", "y p z p"]


def test_the_next_source_word_decides_the_order(train):
    pairs = [("a b", "x y"), ("a c", "z x")] * 200
    links = [[(0, 0), (1, 1)], [(0, 1), (1, 0)]] * 200
    model = train(pairs, tokenized=True, tune=False, alignments=links, phrase_length=1)
    alone = model.with_weights(dict.fromkeys(model.weights, 0) | {"context.jumps": 1})
    assert alone.translate(["a b", "a c", "d e f g"]) == ["x y", "z x", "d e f g"]


def test_a_term_or_a_copy_is_neither_favoured_nor_held_back(looks_ahead):
    assert features(looks_ahead, "a new", "w new", glossary={"a": "w"})["context.choices"] == 0


def test_a_line_scores_the_same_whatever_was_translated_before_it(model):
    lines = toy.sentences("fr", toy.TEST)[:30]
    assert model.nbest(lines, 5, threads=1) == [model.nbest([line], 5)[0] for line in lines]


def test_new_words_of_a_retrained_model_are_translated(looks_ahead, tmp_path):
    looks_ahead.retrain([("a d", "x w"), ("d", "w")] * 20, aligner="joint").save(tmp_path / "model")
    assert ssmt.Translator.load(tmp_path / "model").translate(["a d"]) == ["x w"]
