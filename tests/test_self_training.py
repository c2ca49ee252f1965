import math
from collections import Counter

import numpy as np
import pytest
import ssmt
import toy
from ssmt.semisupervised import (
    ExtraTable,
    ImportanceSampling,
    Mixture,
    NbestLists,
    Sample,
    Threshold,
    TopK,
    confidence,
    keep_all,
    length_normalized,
    mt_yarowsky,
    per_word_score,
    self_train,
)
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training.nbest_lists import total_variation

LABELLED = toy.pairs(toy.TRAIN)
UNLABELLED = toy.sentences("fr", toy.EXTRA)
TOKENIZED = toy.sides(toy.tokenized_pairs(toy.TEST))[0][:6]
WITH_A_NAME = [line.replace("robot", "Zorg") for line in UNLABELLED]


@pytest.fixture(scope="module")
def tokenized(train):
    return train(toy.tokenized_pairs(toy.TRAIN), tokenized=True, tune=False)


@pytest.fixture(scope="module")
def lists(tokenized):
    text = MonolingualText(tokenized, [" ", *TOKENIZED])
    return NbestLists(text, text.model, 4, scale=0.3, beam=500)


def test_labels_of_raw_text_are_spelled_as_translations_are(model):
    text = MonolingualText(model, WITH_A_NAME)
    lists = NbestLists(text, text.model, 3)
    assert toy.sides(lists.pairs(lists.firsts)) == (WITH_A_NAME, model.translate(WITH_A_NAME))


def test_the_arrays_hold_the_nbest_lists_and_their_softmax(lists, tokenized):
    rows = tokenized.nbest(TOKENIZED, 4, beam=500)
    pairs = [(f, e.text) for f, row in zip(TOKENIZED, rows, strict=True) for e in row]
    assert lists.pairs(range(len(lists))) == pairs
    assert lists.lengths.tolist() == [e.length for row in rows for e in row]
    expected = [
        math.exp(0.3 * e.score) / sum(math.exp(0.3 * other.score) for other in row)
        for row in rows
        for e in row
    ]
    assert np.exp(lists.log_probabilities) == pytest.approx(expected)
    assert length_normalized(lists) == pytest.approx(np.power(expected, 1 / lists.lengths))
    per_word = np.exp([e.score / e.length for row in rows for e in row])
    assert per_word_score(lists) == pytest.approx(per_word / per_word.max())


def test_confidence_is_bleu_against_the_expected_ngrams(tokenized):
    text = MonolingualText(tokenized, TOKENIZED)
    lists = NbestLists(text, text.model, 12, scale=0.2)
    outputs = [target.split() for _, target in lists.pairs(range(len(lists)))]

    def grams(words, order):
        return Counter(zip(*(words[at:] for at in range(order)), strict=False))

    def bleu(at):
        peers = [(outputs[o], math.exp(lists.log_probabilities[o])) for o in range(len(lists))]
        peers = [peer for peer, own in zip(peers, lists.sentences, strict=True) if own == lists.sentences[at]]
        own, product = outputs[at], 1.0
        for order in range(1, 5):
            matches = sum(p * (grams(own, order) & grams(words, order)).total() for words, p in peers)
            product *= (matches + 1) / (grams(own, order).total() + 1)
        length = sum(p * len(words) for words, p in peers)
        return product**0.25 * min(1, math.exp(1 - (length + 1) / (len(own) + 1)))

    assert confidence(lists) == pytest.approx([bleu(at) for at in range(len(lists))])


def test_the_selection_rules(lists):
    scores, generator = np.full(24, 0.1), np.random.default_rng(1)
    scores[[1, 4, 11, 14, 20]] = 0.9, 0.5, 0.7, 0.8, 0.2
    assert keep_all(lists, scores, generator).tolist() == [1, 4, 11, 14, 16, 20]
    assert Threshold(0.7)(lists, scores, generator).tolist() == [1, 11, 14]
    assert TopK(2)(lists, scores, generator).tolist() == [1, 14]
    assert len(TopK()(lists, scores, generator)) == 3
    assert len(ImportanceSampling()(lists, scores, generator)) == 6
    drawn = np.bincount(ImportanceSampling(100_000)(lists, scores, generator)) / 100_000
    assert drawn == pytest.approx(scores / scores.sum(), abs=0.005)


def test_the_change_is_the_mean_total_variation_distance():
    before = np.array([1, 2, 3]), np.log([0.5, 0.5, 1])
    after = np.array([1, 4, 3]), np.log([0.75, 0.25, 1])
    assert total_variation(before, after, 2) == pytest.approx(0.25)
    assert total_variation(after, after, 2) == pytest.approx(0)


def test_each_round_labels_with_the_last_model_and_updates_the_first(model):
    calls, rounds = [], []

    def label(text, current, n, scale):
        calls.append(current.weights["extra"])
        return NbestLists(text, current, n, scale=scale, beam=500)

    def update(first, sample):
        assert first.weights == model.weights
        return first.with_weights({"extra": len(calls)})

    parts = {"label": label, "score": lambda found: -found.model_scores, "select": keep_all, "update": update}
    last = self_train(model, UNLABELLED[:3], n=2, tolerance=0, max_rounds=3, on_round=rounds.append, **parts)
    assert calls == [model.weights["extra"], 1, 2]
    assert [found.number for found in rounds] == [1, 2, 3]
    assert last is rounds[-1].model
    seconds = [row[1].text for row in model.nbest(UNLABELLED[:3], 2, beam=500)]
    assert list(rounds[0].sample) == list(zip(UNLABELLED, seconds, strict=False))


def test_a_model_with_other_word_ids_is_refused(model, train):
    stranger = train(toy.pairs(toy.DEV), tune=False)
    with pytest.raises(ssmt.InputError, match="numbers its words differently"):
        self_train(model, UNLABELLED, update=lambda *_: stranger)


def test_it_stops_when_the_labelling_no_longer_moves(model):
    rounds = []
    self_train(model, UNLABELLED, update=lambda first, _: first, on_round=rounds.append)
    assert [found.change for found in rounds] == [1]


@pytest.mark.parametrize(("weights", "best"), [([-50, 0, -50], 2), ([-50, -60, -50], 0)])
def test_a_dev_set_chooses_the_best_round_or_none(model, weights, best):
    start, rounds, script = model.with_weights({"distortion": 5}), [], iter(weights)
    chosen = self_train(
        start,
        UNLABELLED[:5],
        update=lambda first, _: first.with_weights(
            model.weights | ({"lm": w} if (w := next(script)) else {})
        ),
        dev=toy.pairs(toy.DEV),
        tolerance=0,
        max_rounds=3,
        on_round=rounds.append,
    )
    assert chosen is [start, *(found.model for found in rounds)][best]


def test_retraining_learns_from_the_sample_and_leaves_the_model_unchanged(model, saved):
    before, rounds = saved(model), []
    adapted = ssmt.adapt(
        model, source_text=iter(WITH_A_NAME), method="yarowsky", corpus=LABELLED, n=3, on_round=rounds.append
    )
    assert saved(model) == before
    assert (adapted.weights, adapted.info()["ngrams"]) == (model.weights, model.info()["ngrams"])
    assert [found.nbest(["Zorg"], 1)[0][0].features["copied"] for found in (model, adapted)] == [1, 0]
    assert len(rounds[0].sample) == len(WITH_A_NAME)


@pytest.fixture(scope="module")
def biased(train):
    """A model that prefers "x" for "a", and a sample that always has "y"."""
    model = train([("a", "x")] * 6 + [("a", "y")] * 2 + [("b", "z")], tokenized=True, tune=False)
    text = MonolingualText(model, ["a"] * 4 + ["a b"])
    lists = NbestLists(text, text.model, 5)
    wanted = [target in ("y", "y z") for _, target in lists.pairs(range(len(lists)))]
    return text.model, Sample(lists, np.flatnonzero(wanted))


def direct(model, source, table="phrases"):
    # A list has only the best way to each text, which must be that of one phrase.
    found = model.with_weights({"phrases": -10}).nbest([source], 9)[0]
    return {e.text: math.exp(e.features[f"{table}.direct"]) for e in found if e.features["phrases"] == 1}


def test_a_mixture_interpolates_the_probabilities_and_keeps_the_weights(biased):
    model, sample = biased
    mixed, before = Mixture(share=0.25, fill=1)(model, sample), direct(model, "a")
    own = direct(ExtraTable()(model, sample).with_weights({"adapted.rarity": 100}), "a", "adapted")["y"]
    expected = {"x": 0.75 * before["x"], "y": 0.75 * before["y"] + 0.25 * own}
    assert direct(mixed, "a") == pytest.approx(expected, rel=0.01)
    assert mixed.weights == model.weights
    assert "y z" in direct(mixed, "a b")
    assert not direct(Mixture(fill=0)(model, sample), "a b")


def test_an_extra_table_gets_features_of_its_own_which_a_dev_set_tunes(biased):
    model, sample = biased
    assert ExtraTable()(model, sample).translate(["a"]) == ["x"]
    tuned = ExtraTable(dev := ssmt.DevSet(["a b a a b"] * 200, ["y z y y z"] * 200))(model, sample)
    assert tuned.dev_bleu(dev) > model.dev_bleu(dev)
    assert tuned.weights["adapted.rarity"] != ExtraTable()(model, sample).weights["adapted.rarity"]
    assert list(ExtraTable()(tuned, sample).info()["phrase_pairs"]) == ["phrases", "adapted", "adapted2"]


@pytest.mark.parametrize("method", ["mixture", "extra-table"])
def test_the_methods_that_do_not_retrain_give_a_model_that_can_be_saved(model, method, tmp_path):
    adapted = ssmt.adapt(model, source_text=WITH_A_NAME, method=method, select="all")
    adapted.save(tmp_path / "new")
    loaded = ssmt.Translator.load(tmp_path / "new")
    assert loaded.nbest(WITH_A_NAME, 3) == adapted.nbest(WITH_A_NAME, 3) != model.nbest(WITH_A_NAME, 3)
    assert loaded.info()["adapted"] == [method]


@pytest.mark.parametrize("method", ["mixture", "extra-table"])
def test_a_copied_name_keeps_its_capitals_in_learned_phrases(model, method):
    lines = [line.replace("rouge", "Rouge") for line in WITH_A_NAME]
    output = ssmt.adapt(model, source_text=lines, method=method, select="all").translate(lines)
    assert [line.count("Zorg") for line in output] == [line.count("Zorg") for line in lines]


def test_an_empty_sample_changes_no_translation(model):
    with pytest.warns(ssmt.SsmtWarning, match="selected no translation"):
        adapted = ssmt.adapt(
            model, source_text=UNLABELLED, method="mixture", select=lambda *_: np.zeros(0, int)
        )
    assert adapted.nbest(UNLABELLED, 2) == model.nbest(UNLABELLED, 2)


def test_the_seed_decides_the_result_and_the_threads_do_not(model, saved):
    def adapted(**options):
        return saved(mt_yarowsky(model, LABELLED, UNLABELLED, max_rounds=2, tolerance=0, **options))

    assert adapted(threads=1) == adapted(threads=2) != adapted(seed=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"source_text": ["", " "]}, "source text is empty"),
        ({"source_text": "news.fr"}, "list of lines"),
        ({"target_text": ["The robot."]}, "source text alone"),
        ({"corpus": None}, "--corpus"),
        ({"method": "magic"}, "method must be"),
        ({"k": 0}, "sample size"),
        ({"n": 0}, "n-best"),
        ({"max_rounds": 0}, "rounds"),
        ({"scale": math.nan}, "scale"),
        ({"tolerance": 10}, "tolerance"),
        ({"threshold": 0.5}, "no use for threshold"),
        ({"select": "threshold", "threshold": 2}, "from 0 to 1"),
        ({"method": "mixture", "corpus": None, "share": 1}, "between 0 and 1"),
    ],
)
def test_bad_input_is_refused(model, options, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        ssmt.adapt(model, **{"source_text": UNLABELLED, "corpus": LABELLED, "method": "yarowsky", **options})
