import pytest
import ssmt
from particles import CORPUS, GOLD, TEST, assert_same_links, error, labelled_pairs
from ssmt.formats.links import GoldLinks


def mixture(gold=GOLD, corpus=CORPUS, **options):
    return ssmt.Aligner.train(corpus, labelled=gold, method="mixture", **options)


def ibm4(gold=GOLD):
    return ssmt.Aligner.train(gold.added_to(ssmt.Corpus(CORPUS)), method="ibm4")


@pytest.mark.parametrize("link_particles", [False, True])
def test_links_follow_the_convention_of_the_labelled_pairs(link_particles):
    gold, test = (labelled_pairs(60, seed, link_particles=link_particles) for seed in (1, 2))
    assert error(mixture(gold), test) < 2


def test_the_chosen_weight_does_more_than_the_threshold():
    aligner = mixture()
    chosen = aligner.info()["chosen"]
    assert aligner.info()["method"] == "mixture" and chosen["weight"] > 0
    assert error(aligner, TEST) < error(ibm4(), TEST, threshold=chosen["threshold"])


def test_a_weight_of_zero_is_ibm4():
    assert_same_links(mixture(mixture_weight=0), ibm4(), TEST.pairs)


def test_only_the_words_of_the_labelled_pairs_change_their_translations():
    gold = ssmt.GoldCorpus([("1w 2w", "998я 997я")] * 20, [[(0, 1), (1, 0)]] * 20)
    pairs = [gold.pairs[0], ("4w 5w", "995я 994я")]
    (taught, other), (untaught, plain) = mixture(gold, mixture_weight=1).align(pairs), ibm4(gold).align(pairs)
    assert (taught.links, untaught.links) == ([(0, 1), (1, 0)], [(0, 0), (1, 1)])
    assert other.score == plain.score


def test_labelled_words_are_learnt_even_if_the_sample_lacks_them():
    gold = ssmt.GoldCorpus([("p q", "x y")] * 5, [[(0, 1), (1, 0)]] * 5)
    assert mixture(gold, mixture_weight=0.9, sample=3).align(gold.pairs)[0].links == [(0, 1), (1, 0)]


def test_a_saved_model_is_the_same_at_any_thread_count(saved, tmp_path):
    aligner = mixture(mixture_weight=0.9, threads=1)
    assert saved(aligner) == saved(mixture(mixture_weight=0.9, threads=3))
    aligner.save(tmp_path / "model")
    loaded = ssmt.Aligner.load(tmp_path / "model")
    assert loaded.info() == aligner.info() and loaded.info()["chosen"]["weight"] == 0.9
    assert list(loaded.stream(TEST.pairs)) == aligner.align(TEST.pairs)


def test_forced_links_overrule_the_gold_tables():
    crossed = [(0, 1), (1, 0)]
    assert mixture(mixture_weight=1).align([("1w 2w", "998я 997я")], forced=[crossed])[0].links == crossed


@pytest.mark.parametrize("weight", [-0.1, 1.5, float("nan")])
def test_the_weight_is_a_share(weight):
    with pytest.raises(ssmt.InputError, match="from 0 to 1"):
        mixture(mixture_weight=weight)


def test_possible_links_are_not_enough():
    gold = ssmt.GoldCorpus(GOLD.pairs, [GoldLinks(frozenset(), links.sure) for links in GOLD.links])
    with pytest.raises(ssmt.InputError, match="need a sure link"):
        mixture(gold)
