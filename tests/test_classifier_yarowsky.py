import math
from itertools import pairwise

import numpy as np
import pytest
import ssmt
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from ssmt.semisupervised import classifier_yarowsky

# Each context shares a word with the one before, so a label has to travel along the chain.
CHAINS = {
    sense: [f"{a} {b}" for a, b in pairwise(words.split()) for _ in range(6)]
    for sense, words in {"factory": "steel worker union strike", "flora": "leaf root soil seed"}.items()
}
SEEDS, SENSES = ["steel"] * 9 + ["leaf"] * 9, ["factory"] * 9 + ["flora"] * 9
UNLABELLED = CHAINS["factory"] + CHAINS["flora"]


@pytest.mark.parametrize("form", ["text", "sparse", "dense"])
def test_labels_spread_from_the_seeds_until_they_no_longer_change(form):
    examples, classifier, rounds = SEEDS + UNLABELLED, MultinomialNB(alpha=0.1), []
    if form == "text":
        classifier = make_pipeline(CountVectorizer(), classifier)
    else:
        examples = CountVectorizer().fit_transform(examples)
        examples = examples.toarray() if form == "dense" else examples
    trained = classifier_yarowsky(classifier, examples[:18], SENSES, examples[18:], on_round=rounds.append)
    assert [found.labels.count(None) for found in rounds] == [24, 12, 0, 0]
    assert rounds[-1].labels == trained.predict(examples[18:]).tolist() == ["factory"] * 18 + ["flora"] * 18
    assert not hasattr(classifier, "classes_")


def test_the_objective_is_the_cross_entropy_with_no_label_as_uniform():
    rounds, points = [], np.array([[-2.0], [2.0], [0.1], [3.0]])
    classifier_yarowsky(
        LogisticRegression(), points[:2], [5, 7], points[2:], threshold=0.8, on_round=rounds.append
    )
    assert rounds[0].labels == [None, 7]
    for found, last in zip(rounds, ([0.5, 0.5], [0, 1]), strict=True):
        labelling = [[1, 0], [0, 1], [0.5, 0.5], last]
        predicted = found.classifier.predict_proba(points)
        costs = (
            -p * math.log(q)
            for row in zip(labelling, predicted, strict=True)
            for p, q in zip(*row, strict=True)
        )
        assert found.objective == pytest.approx(sum(costs))
    assert rounds[1].objective < rounds[0].objective


@pytest.mark.parametrize(
    ("labels", "options", "cause"),
    [
        ([0], {}, "2 examples and 1 labels"),
        ([0, 0], {}, "two classes"),
        ([0, 1], {"threshold": 2}, "threshold"),
    ],
)
def test_bad_input_is_refused(labels, options, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        classifier_yarowsky(LogisticRegression(), [[0], [1]], labels, [[2]], **options)
