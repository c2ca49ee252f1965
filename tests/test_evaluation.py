import json
import random

import pytest
import sacrebleu
from ssmt import Alignment, Corpus, GoldCorpus, evaluate_alignment, evaluate_translation
from ssmt.errors import InputError, SsmtWarning
from ssmt.formats.links import GoldLinks

pytestmark = pytest.mark.filterwarnings("error")

WORDS = ["the", "cat", "sat", "on", "a", "mat,", "dog", "ran", "home.", "Red"]
REFERENCE = [" ".join(random.Random(n).choices(WORDS, k=12)) for n in range(60)]


def noisy(rate, seed):
    rng = random.Random(seed)
    return [" ".join("x" if rng.random() < rate else word for word in line.split()) for line in REFERENCE]


@pytest.mark.parametrize(("tokenized", "tokenizer"), [(False, "13a"), (True, "none")])
def test_scores_are_those_of_sacrebleu(tokenized, tokenizer):
    output, references = noisy(0.2, 1), [REFERENCE, noisy(0.3, 2)]
    scores = evaluate_translation(output, references, tokenized=tokenized)
    assert scores.bleu == sacrebleu.corpus_bleu(output, references, tokenize=tokenizer).score
    assert scores.chrf == sacrebleu.corpus_chrf(output, references).score
    assert f"nrefs:2|case:mixed|eff:no|tok:{tokenizer}|" in scores.bleu_signature
    assert str(scores).startswith(f"BLEU {scores.bleu:6.2f}")


@pytest.mark.usefixtures("recwarn")
@pytest.mark.parametrize(("language", "tokenizer"), [(None, "13a"), ("zh", "zh"), ("ja", "char")])
@pytest.mark.parametrize("seed", range(20))
def test_scores_of_odd_text_are_those_of_sacrebleu(seed, language, tokenizer):
    rng = random.Random(seed)
    pieces = [*"aab11..,,-   \n\t\xa0\x1c\u2028(é好😀", "&amp;", "&quot;", "<skipped>", "long word"]
    output, *references = (
        ["".join(rng.choices(pieces, k=rng.randrange(25))) for _ in range(30)] for _ in range(2 + seed % 3)
    )
    # Some lines are near their references, so that long n-grams match too.
    output[:10] = [line[1:] for line in references[0][:10]]
    scores = evaluate_translation(output, references, target_lang=language)
    assert scores.bleu == sacrebleu.corpus_bleu(output, references, tokenize=tokenizer).score
    assert scores.chrf == sacrebleu.corpus_chrf(output, references).score


def test_one_reference_may_be_a_plain_list():
    assert evaluate_translation(noisy(0.2, 1), REFERENCE) == evaluate_translation(noisy(0.2, 1), [REFERENCE])


def test_only_a_real_difference_is_significant():
    output = noisy(0.2, 1)
    same = evaluate_translation(output, REFERENCE, baseline=output).baseline
    assert same.bleu_p_value == same.chrf_p_value == 1
    for baseline in (noisy(0.2, 2), ["x", *output[1:]]):
        assert evaluate_translation(output, REFERENCE, baseline=baseline).baseline.bleu_p_value > 0.05
    for baseline in (noisy(0.5, 2), noisy(0.05, 2)):
        scores = evaluate_translation(output, REFERENCE, baseline=baseline)
        assert max(scores.baseline.bleu_p_value, scores.baseline.chrf_p_value) < 0.01
        assert scores.baseline.bleu == evaluate_translation(baseline, REFERENCE).bleu
    assert json.loads(json.dumps(scores.as_dict()))["baseline"]["chrf"] == scores.baseline.chrf
    assert "p = 0.001" in str(scores)


def test_the_seed_fixes_the_resamples():
    runs = [
        evaluate_translation(noisy(0.2, 1), REFERENCE, baseline=noisy(0.2, 2), seed=s) for s in (1, 1, -1)
    ]
    assert runs[0] == runs[1] != runs[2]


def test_a_test_on_few_lines_is_flagged():
    with pytest.warns(SsmtWarning, match="p-values mean little"):
        evaluate_translation(["a b"], ["a b"], baseline=["a c"])


@pytest.mark.parametrize(
    ("output", "reference", "language", "tokenizer"),
    [
        ("我今天想去北京看朋友。", "我明天想去北京看朋友。", "zh_Hans", "zh"),
        ("私は今日東京へ行きます。", "私は明日東京へ行きます。", "ja", "char"),
        ("วันนี้ฉันจะไปกรุงเทพ", "พรุ่งนี้ฉันจะไปกรุงเทพ", "th", "char"),
    ],
)
def test_scripts_without_spaces_are_split(output, reference, language, tokenizer):
    scores = evaluate_translation([output], [reference])
    assert scores == evaluate_translation([output], [reference], target_lang=language)
    assert scores.bleu > 50
    assert f"tok:{tokenizer}" in scores.bleu_signature
    with pytest.warns(SsmtWarning, match="not split into words"):
        evaluate_translation([output], [reference], tokenized=True)


def test_chinese_that_is_split_already_is_left_alone():
    words = ["我 明天 想 去 北京 。"]
    assert evaluate_translation(words, words, tokenized=True).bleu == pytest.approx(100)


def test_an_empty_reference_has_no_words():
    with pytest.warns(SsmtWarning, match="line 2 of the reference is empty"):
        scores = evaluate_translation(["a b c d", "e"], ["a b c d", ""])
    assert scores.bleu == pytest.approx(100 * 0.8**0.25)


@pytest.mark.parametrize(
    ("output", "references", "baseline", "cause"),
    [
        (["a", "b"], ["a"], None, "2 lines but the reference has 1"),
        (["a"], [["a"], ["a", "b"]], None, "reference 2 has 2"),
        (["a"], ["a"], [], "the baseline has 0"),
        (["a"], [], None, "the reference has 0"),
        ([], [], None, "no lines"),
        ("ab", ["a", "b"], None, "list of strings"),
        (["a", "b"], "ab", None, "list of strings"),
    ],
)
def test_what_cannot_be_scored_is_refused(output, references, baseline, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_translation(output, references, baseline=baseline)


def test_alignment_scores_by_hand():
    gold = [GoldLinks({(0, 0), (1, 1)}, {(1, 2)}), GoldLinks({(0, 0)})]
    scores = evaluate_alignment([[(0, 0), (0, 0), (1, 2), (2, 2)], [(0, 0)]], gold)
    assert scores.as_dict() == pytest.approx(
        {"aer": 200 / 7, "precision": 75, "recall": 200 / 3, "f": 1200 / 17}
    )
    assert str(scores) == "AER 28.57  precision 75.00  recall 66.67  F 70.59"
    assert evaluate_alignment([[], []], gold).as_dict() == {"aer": 100, "precision": 0, "recall": 0, "f": 0}


def test_links_may_be_alignments_and_gold_may_be_a_corpus():
    found = [Alignment("a b", "c d", "whitespace", [(0, 0), (1, 0)], [1, 1], 0)]
    sure = [(0, 0), (1, 1)]
    for gold in (GoldCorpus(Corpus([("a b", "c d")]), [GoldLinks(sure)]), [sure]):
        assert evaluate_alignment(found, gold).aer == 50
    assert evaluate_alignment(found, found).aer == 0
    with pytest.raises(InputError, match=r"links\[0\] is '0-0'"):
        evaluate_alignment(["0-0"], [sure])


def test_links_need_matching_gold():
    with pytest.raises(InputError, match="2 lines but the gold links have 1"):
        evaluate_alignment([[], []], [GoldLinks({(0, 0)})])
    with pytest.raises(InputError, match="no sure link"):
        evaluate_alignment([[]], [GoldLinks(set())])
