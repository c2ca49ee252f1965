"""Each fault that the filter finds, and the right pairs that look like it."""

import random
import unicodedata

import numpy
import pytest
import ssmt
import toy
from ssmt.corpora.filtering.regression import fit_log_ratio

pytestmark = pytest.mark.filterwarnings("ignore:.*too few pairs")


def reasons(pairs, **options):
    return [verdict.reason for verdict in ssmt.judge_pairs(pairs, **options)]


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("Le train", " ", "empty"),
        ("Le train rouge.", "LE  TRAIN ROUGE !", "copy"),
        ("Die Straße", "DIE STRASSE", "copy"),
        ("Merci, Anna Karenina.", "Thanks, Anna Karenina.", None),
        ("Le train", "* * * 12", "junk"),
        ("Le site", "https://example.com/a?b=1", "junk"),
        ("Voyez donc le site https://example.com", "Please see the site https://example.com", None),
        ("Le train", "<div>The train</div>", "junk"),
        ("Le train", '<a href="x">The red train goes</a>', "junk"),
        ("Le <b>train</b> rouge", "The red <b>train</b>", None),
        ("Un Ã©tÃ© chaud", "A hot summer", "junk"),
        ("Un \ufffdt\ufffd chaud", "A hot summer", "junk"),
        ("„Groß“ und SÃO PAULO", "“Big” and SÃO PAULO", None),
        ("Le train", "the the the the the", "junk"),
        ("Il a 12 trains", "He has 21 trains", "numbers"),
        ("Il pèse 1,5 kilo", "It weighs 15 kilos", "numbers"),
        ("Il a 3 trains", "He has three trains", None),
        ("Il pèse 1 250,5 kilos", "It weighs 1,250.5 kilos", None),
        ("Il a 1 500 000 trains", "He has 1.5 million trains", None),
        ("他有150万本书", "He has 1.5 million books", None),
        ("لديه ١٢ قطارا", "He has 12 trains", None),
        ("Le 05.03.1998 à 15 h", "On 3/5/98 at 3 p.m.", None),
    ],
)
def test_faults_that_a_pair_shows_by_itself(source, target, reason):
    assert reasons([(source, target)]) == [reason]


def test_the_first_of_several_near_duplicates_stays():
    pairs = [("Où ça ?", "Where?"), ("OÙ ÇA", "where ?"), ("Ou ça ?", "Where?"), ("Où ça ?", "Where to?")]
    assert reasons(pairs) == [None, "duplicate", None, None]
    assert reasons(pairs, allow=["duplicate"]) == [None] * 4


def spoiled_toy_corpus():
    pairs = [pair for pair in toy.pairs(toy.TRAIN) if pair[0].endswith(".")]
    russian = toy.sentences("ru", toy.TRAIN)
    pairs[10] = pairs[10][::-1]
    pairs[20] = pairs[20][0], russian[20]
    pairs[40] = "Le camion neuf pousse le bateau noir.", "The fast robot sees the heavy plane."
    return pairs, {10: "swapped", 20: "language", 40: "misaligned"}


def test_faults_that_are_learned_from_the_corpus():
    pairs, faults = spoiled_toy_corpus()
    assert {index: reason for index, reason in enumerate(reasons(pairs)) if reason} == faults
    assert reasons(pairs, allow=[*faults.values(), "truncated"]) == [None] * len(pairs)


def test_scores_depend_neither_on_repeats_nor_on_threads():
    pairs, _ = spoiled_toy_corpus()
    once = list(ssmt.score_pairs(pairs, threads=1, sample=150))
    repeated = ssmt.score_pairs(pairs + [pairs[40]] * 50, allow=["duplicate"], threads=3, sample=150)
    assert list(repeated) == once + [once[40]] * 50


def test_scores_do_not_depend_on_how_accents_are_encoded():
    pairs = [(source.replace("o", "ô"), target) for source, target in spoiled_toy_corpus()[0]]
    decomposed = [(unicodedata.normalize("NFD", source), target) for source, target in pairs]
    assert list(ssmt.score_pairs(decomposed)) == list(ssmt.score_pairs(pairs))


def test_an_allowed_change_of_numbers_costs_a_pair_nothing():
    pairs = [(f"{source} {n}", f"{target} {n}") for n, (source, target) in enumerate(toy.pairs(slice(100)))]
    changed = [(pairs[0][0], pairs[0][1].replace("0", "7")), *pairs[1:]]
    assert reasons(changed) == ["numbers"] + [None] * 99
    assert reasons(changed, allow=["numbers"]) == [None] * 100


def test_a_conversion_that_the_corpus_makes_often_is_no_changed_number():
    def priced(prices):
        pairs = toy.pairs(slice(100))
        for index, (francs, fives) in enumerate(prices):
            pairs[index] = f"{pairs[index][0]} {francs}", f"{pairs[index][1]} {fives}"
        return reasons(pairs)[: len(prices)]

    converted = [("3 500", "700"), ("115.000", "23,000"), ("900", "180"), ("5003", "1000")]
    assert priced([*converted, ("600", "300"), ("80", "400")]) == [None] * 4 + ["numbers"] * 2
    assert priced(converted[:2]) == ["numbers"] * 2
    assert priced([("2001", "2002"), ("1998", "1999"), ("2010", "2012")]) == ["numbers"] * 3


def test_a_few_short_lines_are_not_taken_for_other_languages(data):
    folder = data / "small-languages/es-shp"
    pairs = list(ssmt.Corpus.read(folder / "train.es.xz", folder / "train.shp.xz"))
    found = [reason for start in range(0, 12_000, 1_000) for reason in reasons(pairs[start : start + 40])]
    assert found.count("language") < 0.03 * len(found)


def test_subjects_of_a_language_without_spaces_are_not_other_languages(data):
    corpus = ssmt.Corpus.read(data / "gold/zh-en/test.zh", data / "gold/zh-en/test.en")
    pairs = [(source.replace(" ", ""), target) for source, target in corpus][:200]
    japanese = (data / "gold/ja-en/test.ja").read_text(encoding="utf-8").replace(" ", "").splitlines()
    pairs[0] = next(line for line in japanese if line.endswith("である。")), pairs[0][1]
    assert [index for index, reason in enumerate(reasons(pairs)) if reason == "language"] == [0]


def test_a_pair_too_long_to_align_is_dropped():
    pairs = toy.pairs(slice(60))
    long = tuple(" ".join(side) for side in toy.sides(pairs[:3]))
    assert reasons([*pairs, long], max_length=12)[-1] == "too-long"


def test_an_unknown_fault_cannot_be_allowed():
    with pytest.raises(ssmt.InputError, match="a fault to allow"):
        reasons([], allow=["typos"])


def test_the_log_ratio_of_two_normal_distributions_is_recovered():
    generator = numpy.random.default_rng(1)
    real, wrong = (
        numpy.column_stack([numpy.ones(size), generator.normal(mean, 1, size)])
        for mean, size in ((0, 9_000), (2, 3_000))
    )
    weights = fit_log_ratio(real, numpy.ones(len(real)), wrong, numpy.zeros(2), numpy.zeros(2))
    assert weights == pytest.approx([-2, 2], abs=0.15)


def test_the_default_suits_a_small_language_in_raw_text(data):
    folder = data / "small-languages/hsb-de"
    pairs = list(ssmt.Corpus.read(folder / "dev.hsb", folder / "dev.de"))[:800]
    czech = (data / "news/newstest2011.cs").read_text(encoding="utf-8").splitlines()
    czech = random.Random(1).sample([line for line in czech if 40 < len(line) < 150], 20)
    for index in range(20):
        pairs[index] = czech[index], pairs[index][1]
        pairs[20 + index] = pairs[20 + index][::-1]
        pairs[40 + index] = pairs[40 + index][0], pairs[400 + index][1]
        words = pairs[60 + index][1].split()
        pairs[60 + index] = pairs[60 + index][0], " ".join(words[: len(words) * 2 // 5])
    found = reasons(pairs)
    assert found[:20].count("language") >= 18
    assert found[20:40] == ["swapped"] * 20
    assert found[40:60].count(None) <= 4
    assert found[60:80].count("truncated") >= 15
    assert found[80:].count(None) > 0.98 * len(found[80:])
