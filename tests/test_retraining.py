"""Retraining keeps what a model has learned, and aligns words as its training did."""

import inflected
import pytest
import ssmt
import toy
from moses_systems import FILES, write
from ssmt.semisupervised import Retraining, co_train

pytestmark = pytest.mark.filterwarnings("ignore::ssmt.SsmtWarning")

CORPUS = inflected.pairs(2000, seed=1, with_new_words=False)
# No aligner would find these links, which join each word to the wrong one.
CROSSED = [("a b", "x y"), ("a c", "x z"), ("d b", "w y")] * 3
CROSSED_LINKS = [[(0, 1), (1, 0)]] * len(CROSSED)


def test_yarowsky_keeps_the_words_that_adaptation_induced(train):
    base, text = train(CORPUS, tokenized=True, tune=False), inflected.pairs(2500, seed=2)
    adapted = ssmt.adapt(base, source_text=toy.sides(text)[0], max_rounds=1)
    # This source text has none of the induced words, so the sample cannot bring them back.
    known = toy.sides(CORPUS)[0][:50]
    again = ssmt.adapt(adapted, source_text=known, method="yarowsky", corpus=CORPUS, max_rounds=1)
    assert again.dev_bleu(text) > adapted.dev_bleu(text) - 1 > base.dev_bleu(text) + 4


def test_retraining_aligns_by_the_method_that_trained_the_model(data, train):
    pairs = list(ssmt.Corpus.read(data / "europarl/dev.tok.fr", data / "europarl/dev.tok.en"))[:300]
    joint, ibm1 = (train(pairs, tokenized=True, tune=False, aligner=name) for name in ("joint", "ibm1"))
    sizes = [model.info()["phrase_pairs"] for model in (joint, ibm1)]
    assert sizes[0] != sizes[1]
    assert [model.retrain(pairs).info()["phrase_pairs"] for model in (joint, ibm1)] == sizes
    changed = ibm1.retrain(pairs, aligner="joint").info()
    assert (changed["phrase_pairs"], changed["aligner"]) == (sizes[0], "joint")


def test_given_links_are_asked_for_again_and_then_kept(train):
    model = train(CROSSED, tokenized=True, tune=False, alignments=CROSSED_LINKS)
    with pytest.raises(ssmt.InputError, match=r"trained with given links.*--alignments"):
        model.retrain(CROSSED)
    with pytest.raises(ssmt.InputError, match="8 lines of links for 9 pairs"):
        model.retrain(CROSSED, extra_pairs=[("e", "v")], alignments=CROSSED_LINKS[1:])
    kept = model.retrain(CROSSED, extra_pairs=[("e", "v")], alignments=CROSSED_LINKS)
    assert kept.translate(["c", "d", "e"]) == ["x", "y", "v"]
    assert model.retrain(CROSSED, aligner="joint").translate(["c", "d"]) == ["z", "w"]


def test_the_command_and_co_training_take_the_links_too(train, shell):
    model = train(CROSSED, tokenized=True, tune=False, alignments=CROSSED_LINKS)
    model.save(shell.folder / "crossed")
    shell.write("pairs", map(" ||| ".join, CROSSED))
    shell.write("links", ["0-1 1-0"] * len(CROSSED))
    shell.write("text", ["a"])
    command = "adapt crossed -q -o new --method yarowsky --source-text text --corpus pairs"
    assert "--alignments" in shell.refusal(command)
    shell.run(command + " --alignments links")
    assert shell.run("translate new", ["c"])[0] == ["x"]

    rounds, update = [], Retraining(CROSSED, alignments=CROSSED_LINKS)
    co_train(
        *(dict.fromkeys("fg", value) for value in (model, update, ["a", "b"] * 6)), on_round=rounds.append
    )
    assert rounds[0].models["f"].translate(["c"]) == ["x"]


def test_a_saved_aligner_is_asked_for_again_and_then_used(train):
    aligner = ssmt.Aligner.train(
        CROSSED, dictionary=[("c", "x", 1000), ("d", "y", 1000)], forced=CROSSED_LINKS
    )
    model = train(CROSSED, tokenized=True, tune=False, aligner=aligner)
    with pytest.raises(ssmt.InputError, match=r"trained with a saved aligner.*--aligner"):
        model.retrain(CROSSED)
    assert (
        model.retrain(CROSSED, aligner=aligner).translate(["c", "d"])
        == model.translate(["c", "d"])
        != ["z", "w"]
    )


def test_yarowsky_retrains_an_imported_table_of_four_scores(tmp_path):
    model = ssmt.import_moses(write(tmp_path / "system", FILES))
    corpus = [("la maison", "the house"), ("la fleur", "the flower"), ("une maison", "a house")]
    adapted = ssmt.adapt(model, source_text=["la maison"], method="yarowsky", corpus=corpus, max_rounds=1)
    assert adapted.translate(["fleur"]) == ["flower"] != model.translate(["fleur"])
    assert adapted.weights.items() >= model.weights.items()


def test_an_imported_score_that_retraining_would_lose_is_refused(tmp_path):
    ini = FILES["moses.ini"].replace("features=4", "features=5").replace("0.1 0.2 0.3 0.4", "1 " * 5)
    files = FILES | {"phrases": "la ||| the ||| 1 1 1 1 2\n", "moses.ini": ini}
    model = ssmt.import_moses(write(tmp_path / "system", files))
    with pytest.raises(ssmt.InputError, match=r"cannot compute.*phrases\.score5"):
        model.retrain([("la", "the")])
    assert model.with_weights({"phrases.score5": 0}).retrain([("la", "a")]).translate(["la"]) == ["a"]
