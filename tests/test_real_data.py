"""Small slices of real corpora. The floors only catch a broken stage; `bench/` has the measurements."""

from itertools import islice

import pytest
import ssmt
import toy
from ssmt.formats.lines import read_lines
from ssmt.semisupervised import mt_yarowsky


def head(path, count):
    return list(islice(read_lines(path), count))


def europarl(data, name, count):
    return list(
        zip(*(head(data / "europarl" / name.format(code), count) for code in ("fr", "en")), strict=True)
    )


def bleu(model, pairs, **options):
    sources, references = toy.sides(pairs)
    return ssmt.evaluate_translation(model.translate(sources), references, **options).bleu


def test_raw_europarl_gives_the_same_good_model_on_one_thread_and_two(data, saved):
    corpus, dev = europarl(data, "train.{}.xz", 3000), europarl(data, "dev.{}", 300)
    one, two = (ssmt.Translator.train(corpus, dev[:60], threads=n) for n in (1, 2))
    assert saved(one) == saved(two)
    sources = [source for source, _ in dev[60:]]
    output = two.translate(sources, threads=2)
    assert output == one.translate(sources, threads=1)
    assert bleu(two, dev[60:]) > 14
    assert sum(line[0].isupper() and " ," not in line and " ." not in line for line in output) > 0.9 * len(
        output
    )


def test_target_text_helps_and_self_training_does_not_break(data):
    pairs, dev = europarl(data, "train.tok.{}.xz", 22_000), europarl(data, "dev.tok.{}", 300)
    corpus, text = pairs[:2000], [target for _, target in pairs[2000:]]
    plain = ssmt.Translator.train(corpus, tokenized=True, tune=False)
    informed = ssmt.Translator.train(corpus, tokenized=True, tune=False, target_text=text)
    adapted = mt_yarowsky(plain, corpus, [source for source, _ in dev], max_rounds=2)
    before = bleu(plain, dev, tokenized=True)
    assert bleu(informed, dev, tokenized=True) > before > 14
    assert bleu(adapted, dev, tokenized=True) > before - 1.5


def test_the_default_adaptation_gains_on_raw_sorbian(data):
    def lines(name, count):
        return head(next((data / "small-languages/hsb-de").glob(f"{name}*")), count)

    corpus, (sources, references) = (
        zip(lines("train.hsb", 2000), lines("train.de", 2000), strict=True),
        (lines("dev.hsb", 300), lines("dev.de", 300)),
    )
    model = ssmt.Translator.train(corpus, tune=False)
    text = {"source_text": lines("mono.hsb", 3000) + sources, "max_rounds": 1}
    models = model, ssmt.adapt(model, **text), ssmt.adapt(model, target_text=lines("mono.de", 5000), **text)
    before, with_source, with_both = (
        ssmt.evaluate_translation(one.translate(sources), references).chrf for one in models
    )
    assert min(with_source, with_both) > before + 0.5


def test_back_translation_does_not_turn_guesses_into_copies(data):
    def lines(name, count):
        return head(next((data / "small-languages/hsb-de").glob(f"{name}*")), count)

    corpus, sources = (
        list(zip(lines("train.hsb", 1500), lines("train.de", 1500), strict=True)),
        lines("dev.hsb", 100),
    )
    dev = list(zip(sources, lines("dev.de", 100), strict=True))
    # These German sentences translate other Sorbian ones than the corpus and the dev set have.
    text = {"source_text": sources, "target_text": lines("train.de", 4500)[1500:]}
    models = [ssmt.Translator.train(corpus, dev, **text, max_rounds=rounds) for rounds in (0, 1)]
    assert "phrases.unattested" in models[1].weights
    before, after = (
        sum(
            word.islower() and word in source.split()
            for source, line in zip(sources, model.translate(sources), strict=True)
            for word in line.split()
        )
        for model in models
    )
    assert after <= 1.1 * before


@pytest.mark.parametrize("optimizer", ["mira", "mert"])
def test_tuning_on_several_references_raises_their_bleu(data, optimizer):
    corpus = [(target, source) for source, target in europarl(data, "train.{}.xz", 2000)]
    names = ["test.en", *(f"test.ref{n}.fr" for n in range(4))]
    dev = ssmt.DevSet(*(head(data / "multi-reference" / name, 200) for name in names))
    untuned = ssmt.Translator.train(corpus, tune=False)
    assert ssmt.Translator.train(corpus, dev, optimizer=optimizer).dev_bleu(dev) > untuned.dev_bleu(dev)


def test_a_word_with_a_meaning_is_not_omitted(data):
    sides = (islice(read_lines(data / f"europarl/train.{code}.xz"), 5000) for code in ("fr", "en"))
    model = ssmt.Translator.train(zip(*sides, strict=True), tune=False)
    (line,) = model.translate(["De 75 à 600 mg (sans méthotrexate)."])
    assert "without" in line
    assert "75 600" not in line
