import pytest
import ssmt
import toy
from ssmt.semisupervised import co_train

# Each language's corpus lacks one noun, which the others have.
LACKING = {"fr": "boat", "ru": "truck", "ar": "plane"}
LABELLED = {
    code: [pair for pair in toy.pairs(toy.TRAIN, code) if noun not in pair[1]]
    for code, noun in LACKING.items()
}
UNLABELLED = {code: toy.sentences(code, slice(600, 1000)) for code in LACKING}


@pytest.fixture(scope="module")
def models(train):
    text = toy.sentences("en", toy.TRAIN)
    return {code: train(pairs, tune=False, target_text=text) for code, pairs in LABELLED.items()}


@pytest.mark.parametrize("dev", [None, {code: toy.pairs(toy.DEV, code) for code in LACKING}])
def test_each_language_learns_from_the_others_until_nothing_improves(models, dev):
    rounds = []
    trained = co_train(models, LABELLED, UNLABELLED, dev=dev, on_round=rounds.append)
    for code in LACKING:
        test = toy.pairs(toy.TEST, code)
        assert trained[code].dev_bleu(test) > 97 > 90 > models[code].dev_bleu(test)
    assert len(rounds) < 6
    assert not set(trained.values()) & set(rounds[-1].models.values())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"fr": UNLABELLED["fr"][1:]}, "399 in fr, 400 in ru"),
        ({"hi": []}, "the same ones"),
        ({"fr": [""] * 400}, "two"),
    ],
)
def test_text_that_is_not_parallel_is_refused(models, change, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        co_train(models, LABELLED, UNLABELLED | change)
