import math

import pytest
import ssmt
from particles import CORPUS, GOLD, TEST, assert_same_links, error, labelled_pairs
from ssmt.alignment.labelled.emd import _IBM4_WEIGHTS, _discriminate, _LogLinear
from ssmt.alignment.labelled.supervised_ibm4 import Ibm4Training, ScoredLinks, with_scoring
from ssmt.alignment.training import AlignerOptions


def emd(gold=GOLD, corpus=CORPUS, **options):
    return ssmt.Aligner.train(corpus, labelled=gold, method="emd", **options)


@pytest.fixture(scope="module")
def em():
    return Ibm4Training(ssmt.Corpus(CORPUS), GOLD, AlignerOptions())


def weighted(em, **weights):
    return with_scoring(em.ibm4(), {"weights": _IBM4_WEIGHTS | weights, "round": 1})


def test_links_follow_the_convention_of_the_labelled_pairs(em):
    aligner = emd()
    assert aligner.info()["method"] == "emd"
    assert error(aligner, TEST) < error(ssmt.Aligner(em.ibm4()), TEST) / 2


def test_the_d_step_repairs_a_bad_weight(em):
    bad = _LogLinear(em.ibm4(), _IBM4_WEIGHTS | {"translation": 0.0})
    trained = _discriminate(bad, GOLD, None)
    assert trained.weights["translation"] > 0
    before, after = (ssmt.Aligner(model.aligner()) for model in (bad, trained))
    assert error(after, TEST) < error(before, TEST, threshold=trained.threshold)


@pytest.mark.parametrize(("errors", "kept"), [([3, 4], 1), ([3, 2, 1, 1], 3), ([5, 4, 3, 2, 1], 5)])
def test_rounds_go_on_while_the_held_out_error_falls(monkeypatch, errors, kept):
    remaining = iter(errors)
    monkeypatch.setattr("ssmt.alignment.labelled.emd._discriminate", lambda model, *_: model)
    monkeypatch.setattr(ScoredLinks, "error", lambda *_: next(remaining))
    assert emd().info()["chosen"]["round"] == kept
    assert not list(remaining)


def test_ibm4_is_kept_where_it_makes_no_errors():
    chosen = emd(labelled_pairs(40, 1, link_particles=False)).info()["chosen"]
    assert (chosen["round"], chosen["weights"]) == (1, _IBM4_WEIGHTS)


def test_the_first_weights_are_ibm4(em):
    assert_same_links(ssmt.Aligner(weighted(em)), ssmt.Aligner(em.ibm4()), TEST.pairs)


@pytest.mark.parametrize("feature", _IBM4_WEIGHTS)
def test_each_weight_matters_and_none_breaks_the_posteriors(em, feature):
    low, high = (ssmt.Aligner(weighted(em, **{feature: weight})).align(TEST.pairs) for weight in (-50, 50))
    assert low != high
    assert all(0 < posterior <= 1 for row in low + high for posterior in row.probabilities)


def test_a_pass_of_em_replaces_the_counts_and_keeps_the_weights(em):
    before = weighted(em, links=2.0)
    after = ssmt.Aligner(em.step(before))
    assert after.info() == ssmt.Aligner(before).info()
    assert after.align(TEST.pairs) != ssmt.Aligner(before).align(TEST.pairs)


def test_a_saved_model_is_the_same_at_any_thread_count(saved, tmp_path):
    aligner = emd(threads=1)
    assert saved(aligner) == saved(emd(threads=3))
    aligner.save(tmp_path / "model")
    loaded = ssmt.Aligner.load(tmp_path / "model")
    assert loaded.info() == aligner.info()
    assert list(loaded.stream(TEST.pairs)) == aligner.align(TEST.pairs)


def test_two_labelled_pairs_alone_give_a_model_for_any_pair():
    pairs = [("w " * source, "v " * target) for source, target in [(1, 1), (1, 300), (300, 2), (99, 99)]]
    assert all(math.isfinite(row.score) for row in emd(GOLD.subset([0, 1]), []).align(pairs))
