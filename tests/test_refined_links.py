"""The joint aligner's last step, which weighs each link's words and neighbours."""

import random

import pytest
import released
import ssmt
from particles import error

_NOUNS = 200


def pairs_with_a_function_word(count, seed, *, follows):
    """Some target nouns have a function word before them, or after them. It is linked as its noun is."""
    generator, pairs, rows = random.Random(seed), [], []
    for _ in range(count):
        nouns, target, links = generator.sample(range(_NOUNS), generator.randint(3, 5)), [], []
        for position, noun in enumerate(nouns):
            phrase = ["ка"] * (generator.random() < 0.5) + [f"{999 - noun}я"]
            links += [(position, len(target) + step) for step in range(len(phrase))]
            target += phrase[::-1] if follows else phrase
        pairs.append((" ".join(f"{noun}nounlike" for noun in nouns), " ".join(target)))
        rows.append(links)
    return ssmt.GoldCorpus(pairs, rows)


def swapped(gold):
    links = [[(j, i) for i, j in row.sure] for row in gold.links]
    return ssmt.GoldCorpus([pair[::-1] for pair in gold.pairs], links)


@pytest.mark.parametrize("follows", [False, True])
@pytest.mark.parametrize("in_source", [False, True])
def test_a_function_word_shares_the_link_of_the_word_that_it_leans_on(follows, in_source):
    gold = pairs_with_a_function_word(600, 1, follows=follows)
    gold = swapped(gold) if in_source else gold
    aligner = ssmt.Aligner.train(gold.pairs)
    assert error(aligner, gold) < 5 < 10 < error(aligner, gold, select="posterior")


def test_an_update_adds_to_what_the_model_knows_of_which_way_words_lean():
    gold = pairs_with_a_function_word(600, 1, follows=True)
    updated = ssmt.Aligner.train(gold.pairs).update([("other words", "другие слова")])
    assert error(updated, gold) < 5


def test_a_threshold_applies_to_the_refined_probabilities():
    pairs = pairs_with_a_function_word(100, 2, follows=False).pairs
    aligner = ssmt.Aligner.train(pairs)
    loose = aligner.align(pairs, threshold=0.01)
    assert loose == aligner.align(pairs, select="refined", threshold=0.01)
    for usual, more in zip(aligner.align(pairs), loose, strict=True):
        scored = dict(zip(more.links, more.probabilities, strict=True))
        assert usual.probabilities == [scored.pop(link) for link in usual.links]
        assert max(scored.values(), default=0) < min(usual.probabilities, default=1)


def test_other_models_have_no_refined_links(tmp_path):
    (tmp_path / "old").write_bytes(released.content("0.4.0-joint"))
    pairs, old = [("le robot", "the robot")], ssmt.Aligner.load(tmp_path / "old")
    for aligner in (old, old.update(pairs), ssmt.Aligner.train(pairs, method="hmm")):
        assert aligner.align(pairs) == aligner.align(pairs, select="posterior")
        with pytest.raises(ssmt.InputError, match="select posterior"):
            aligner.align(pairs, select="refined")


def test_refined_links_beat_the_posteriors_on_real_text(data):
    gold = ssmt.GoldCorpus.read(*(data / "gold" / "en-bg" / f"dev.{end}" for end in ("en", "bg", "gold")))
    corpus = ssmt.Corpus.read(*(data / "gold" / "en-bg" / f"train.{end}" for end in ("en", "bg")))
    aligner = ssmt.Aligner.train(corpus + ssmt.Corpus(gold.pairs))
    assert error(aligner, gold) < error(aligner, gold, select="posterior") - 1.5
