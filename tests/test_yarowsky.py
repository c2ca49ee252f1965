import math
import random
from collections import Counter

import pytest
import ssmt
import toy
from ssmt.semisupervised import mt_yarowsky
from ssmt.semisupervised.yarowsky import Label, distance, importance_sample, softmax

LABELLED = toy.pairs(toy.TRAIN)
UNLABELLED = toy.sentences("fr", toy.EXTRA)


class Scripted:
    """A translator whose descendants follow a script of (translation of every sentence, dev BLEU)."""

    def __init__(self, script, corpus=None):
        (self.text, self.bleu), *self.rest = script
        self.corpus = corpus

    def nbest(self, lines, n, threads):
        return [[ssmt.Translation(self.text, 1, 0.0, {}, [])] for _ in lines]

    def retrain(self, corpus, threads):
        return Scripted(self.rest, list(corpus))

    def dev_bleu(self, dev, threads):
        return self.bleu


def follow(texts, scores=None, **options):
    first, rounds = Scripted(list(zip(texts, scores or [0] * len(texts), strict=True))), []
    return first, mt_yarowsky(first, [("l", "L")], ["u", " "], on_round=rounds.append, **options), rounds


def labels(**probabilities):
    return [Label(text, len(text), math.log(p)) for text, p in probabilities.items()]


def test_each_round_trains_on_the_labelled_pairs_and_its_own_sample_alone():
    _, last, rounds = follow("abcd", k=2, max_rounds=3)
    assert [found.model.corpus for found in rounds] == [[("l", "L"), ("u", e), ("u", e)] for e in "abc"]
    assert [found.number for found in rounds] == [1, 2, 3]
    assert last is rounds[-1].model


def test_it_stops_when_the_labelling_no_longer_moves():
    _, last, rounds = follow("abbcdef")
    assert [(found.sample, found.change) for found in rounds] == [([("u", "a")], 1), ([("u", "b")], 1)]
    assert last is rounds[-1].model
    assert len(follow("abbcdef", tolerance=0)[2]) == 5


@pytest.mark.parametrize(("scores", "best"), [([1, 2, 9, 3], 2), ([5, 4, 5, 3], 0), ([0, 0, 0, 1], 3)])
def test_a_dev_set_chooses_the_best_round_or_none(scores, best):
    first, chosen, rounds = follow("abcd", scores, max_rounds=3, dev=[("d", "D")])
    assert [found.dev_bleu for found in rounds] == scores[1:]
    assert chosen is [first, *(found.model for found in rounds)][best]


@pytest.mark.parametrize(("scale", "expected"), [(1, [3 / 4, 1 / 4]), (2, [9 / 10, 1 / 10]), (0, [0.5, 0.5])])
def test_the_prediction_is_a_softmax_of_scaled_scores(scale, expected):
    row = [ssmt.Translation("e", 1, score, {}, []) for score in (-5000, -5000 - math.log(3))]
    assert [math.exp(label.log_probability) for label in softmax(row, scale)] == pytest.approx(expected)


def test_samples_come_from_one_pool_in_proportion_to_length_normalised_probability():
    labelling = [labels(a=0.36, bb=0.64), labels(c=0.875, ddd=0.125)]
    weights = {("f", "a"): 0.36, ("f", "bb"): 0.8, ("g", "c"): 0.875, ("g", "ddd"): 0.5}
    drawn = Counter(importance_sample("fg", labelling, 100_000, random.Random(1)))
    assert {pair: count / 100_000 for pair, count in drawn.items()} == pytest.approx(
        {pair: weight / sum(weights.values()) for pair, weight in weights.items()}, abs=0.005
    )


def test_an_empty_translation_can_be_sampled():
    assert importance_sample("f", [[Label("", 0, 0.0)]], 1, random.Random(1)) == [("f", "")]


def test_the_change_is_the_mean_total_variation_distance():
    before, after = [labels(a=0.5, b=0.5), labels(c=1)], [labels(a=0.75, d=0.25), labels(c=1)]
    assert distance(before, after) == pytest.approx(0.25)
    assert distance(after, after) == pytest.approx(0)


def test_adapting_learns_from_the_sample_and_leaves_the_model_unchanged(model, saved):
    before, rounds = saved(model), []
    lines = [line.replace("robot", "Zorg") for line in UNLABELLED]
    adapted = ssmt.adapt(
        model, source_text=iter(lines), method="yarowsky", corpus=LABELLED, n=3, on_round=rounds.append
    )
    assert saved(model) == before
    assert (adapted.weights, adapted.info()["ngrams"]) == (model.weights, model.info()["ngrams"])
    assert [found.nbest(["Zorg"], 1)[0][0].features["copied"] for found in (model, adapted)] == [1, 0]
    candidates = {(f, e.text) for f, row in zip(lines, model.nbest(lines, 3), strict=True) for e in row}
    assert len(rounds[0].sample) == len(lines)
    assert set(rounds[0].sample) <= candidates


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
    ],
)
def test_bad_input_is_refused(model, options, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        ssmt.adapt(model, **{"source_text": UNLABELLED, "corpus": LABELLED, "method": "yarowsky", **options})
