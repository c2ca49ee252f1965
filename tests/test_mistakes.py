"""Ordinary mistakes in `train`, `adapt` and `translate` are mended or named."""

import re
import warnings
from itertools import islice

import pytest
import ssmt
import toy
from ssmt.data.parallelism import checked_as_parallel
from ssmt.formats.lines import read_lines


def head(path, count):
    return list(islice(read_lines(path), count))


@pytest.fixture(scope="module")
def europarl(data):
    """1,100 pairs to train on, and 150 others."""
    sides = [
        head(data / f"europarl/train.{code}.xz", 1100) + head(data / f"europarl/dev.{code}", 150)
        for code in ("fr", "en")
    ]
    pairs = list(zip(*sides, strict=True))
    return pairs[:1100], pairs[1100:]


@pytest.fixture(scope="module")
def french(europarl):
    return ssmt.Translator.train(europarl[0])


def test_a_doubled_corpus_gives_the_model_of_the_plain_one(europarl, french):
    corpus, new = europarl
    doubled = ssmt.Translator.train(corpus * 2)
    assert doubled.info()["dev_bleu"] == pytest.approx(french.info()["dev_bleu"], abs=0.5)
    assert doubled.dev_bleu(new) > french.dev_bleu(new) - 0.5


def test_repeats_still_choose_among_the_translations_of_one_source(train):
    others = [(f"s{number} t", f"u{number} v") for number in range(300)]
    for often, seldom in ["xy", "yx"]:
        model = train([("a", seldom), *[("a", often)] * 5, *others], tokenized=True, tune=False)
        assert model.translate(["a"]) == [often]


@pytest.mark.parametrize("place", ["corpus", "target text", "all of the corpus"])
def test_a_dev_set_inside_the_training_text_is_left_out_while_tuning(europarl, french, place):
    corpus, new = europarl
    if place == "target text":
        model = ssmt.Translator.train(corpus[:1000], corpus[1000:], target_text=toy.sides(corpus)[1])
    elif place == "corpus":
        model = ssmt.Translator.train(corpus, corpus[-100:])
    else:
        with pytest.warns(ssmt.SsmtWarning, match="holds most of the corpus"):
            model = ssmt.Translator.train(corpus, corpus)
    assert model.info()["dev_bleu"] < 30
    assert model.dev_bleu(new) > french.dev_bleu(new) - 1.5


@pytest.mark.parametrize(("lost", "side", "where"), [(0, 0, "below"), (600, 1, "above")])
def test_sides_that_shift_are_refused_with_the_line(europarl, shell, lost, side, where):
    for own, lines in enumerate(toy.sides(europarl[0])):
        del lines[lost if own == side else -1]
        shell.write(f"side{own}", lines)
    message = shell.refusal("train side0 side1 -o new")
    assert f"stands 1 line {where} its source" in message
    assert int(re.search(r"line (\d+): the sides part", message)[1]) == pytest.approx(lost + 1, abs=5)


def test_a_short_shift_is_a_warning_and_unrelated_sides_are_refused(europarl):
    sources, targets = toy.sides(europarl[0])

    def check(targets):
        corpus = ssmt.Corpus(zip(sources, targets, strict=True))
        list(checked_as_parallel(corpus.batches(64), corpus.place))

    with pytest.warns(ssmt.SsmtWarning, match="2 lines above"):
        check([*targets[:300], *targets[302:450], "a", "b", *targets[450:]])
    with pytest.raises(ssmt.InputError, match="not translations line by line"):
        check(targets[::-1])


def test_no_clean_corpus_is_taken_for_shifted(data):
    folders = [
        *(data / "small-languages").iterdir(),
        *(data / "gold").iterdir(),
        data / "tatoeba",
        data / "emea",
    ]
    checked = 0
    for folder in folders:
        for part in ("train", "dev", "test"):
            if paths := [
                path for path in sorted(folder.glob(f"{part}.*")) if not {".tok", ".gold"} & {*path.suffixes}
            ]:
                corpus = ssmt.Corpus.read(*paths)
                with warnings.catch_warnings():
                    warnings.simplefilter("error")
                    checked += len(list(checked_as_parallel(corpus.batches(10**6), corpus.place)))
    assert checked > 40


@pytest.mark.parametrize("code", ["de", "es", "cs"])
def test_target_text_in_a_third_language_is_refused(data, europarl, french, code):
    text = head(data / f"news/newstest2010.{code}", 200)
    with pytest.raises(
        ssmt.InputError, match="target text does not seem to be in the model's target language"
    ):
        ssmt.adapt(french, target_text=text)
    with pytest.warns(ssmt.SsmtWarning, match="does not seem to be in the model's source language"):
        french.translate(text[:40])


def test_training_checks_its_target_text_and_dev_set(europarl):
    corpus, new = europarl
    with pytest.raises(ssmt.InputError, match="target text seems to be in the model's source language"):
        ssmt.Translator.train(corpus, target_text=toy.sides(new)[0], tune=False)
    with pytest.raises(ssmt.InputError, match=r"dev set's source side .* target language.*swap"):
        ssmt.Translator.train(corpus, [pair[::-1] for pair in new])


def test_translating_the_wrong_language_is_named_and_other_domains_are_not(data, europarl, french):
    with pytest.warns(ssmt.SsmtWarning, match="text seems to be in the model's target language"):
        french.translate(toy.sides(europarl[1])[1][:2])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for name in ("emea/dev.fr", "multi30k/dev.fr", "tatoeba/test.fr"):
            french.translate(lines := head(data / name, 100), beam=1)
            for line in lines:
                french.translate([line], beam=1)


def test_raw_text_for_a_tokenised_model_is_named(data, europarl):
    sides = [head(data / f"europarl/train.tok.{code}.xz", 1000) for code in ("fr", "en")]
    model, raw = (
        ssmt.Translator.train(zip(*sides, strict=True), tokenized=True, tune=False),
        toy.sides(europarl[1])[0],
    )
    with pytest.warns(ssmt.SsmtWarning, match="not tokenised or cased as the model's corpus"):
        model.translate(raw[:5])
    with pytest.raises(ssmt.InputError, match="not tokenised"):
        ssmt.adapt(model, source_text=raw)


def test_training_ends_with_a_summary_and_names_an_overlong_pair(shell):
    pairs = [*toy.pairs(toy.TRAIN), ("", "Alone."), ("le robot " * 2100, "The robot.")]
    distinct = len(set(pairs))
    shell.write("pairs.tsv", map("\t".join, pairs + pairs[:7]))
    _, err = shell.run("train pairs.tsv -o new --dev-source dev.fr --dev-target dev.en")
    assert any(
        f"over 4,096 tokens, and give no phrases (the first: pairs.tsv, line {len(pairs)})" in line
        for line in err
    )
    assert err[-3:] == [
        f"pairs: {distinct - 2:,} used of {len(pairs) + 7:,}; "
        f"left out: 1 empty or of weight 0, {len(pairs) + 7 - distinct} repeated, 1 too long",
        f"held-out BLEU: 100.0, on the {len(toy.pairs(toy.DEV))} sentences that the weights were tuned on",
        "out-of-vocabulary rate: 0.0% of the words in those sentences",
    ]
