import logging
import math

import pytest
import ssmt
import toy

PAIRS = toy.pairs(toy.TRAIN)
SOURCES, REFERENCES = toy.sides(toy.pairs(toy.TEST))


def wordy(lines):
    return [line.replace("red", "bright red") for line in lines]


def lorries(lines):
    return [line.replace("truck", "lorry") for line in lines]


def in_two_styles(style, part=toy.TRAIN):
    """Every other target is restyled, so only a dev set or target text can tell which is wanted."""
    sources, targets = toy.sides(toy.pairs(part))
    targets[::2] = style(targets[::2])
    return list(zip(sources, targets, strict=True))


@pytest.mark.parametrize("optimizer", ["mira", "mert"])
@pytest.mark.parametrize("several_references", [False, True])
def test_tuning_learns_the_style_of_the_references(train, optimizer, several_references):
    sources, plain = toy.sides(toy.pairs(toy.DEV))
    # This reference matches nothing and is never the closest in length, so the other one decides.
    others = [["nothing " * 30] * len(sources)] if several_references else []
    for style in (list, wordy):
        dev = ssmt.DevSet(sources, *others, style(plain))
        model = train(in_two_styles(wordy), dev, optimizer=optimizer)
        scores = ssmt.evaluate_translation(model.translate(SOURCES), style(REFERENCES))
        assert scores.bleu > 95
        assert model.info()["dev_bleu"] == pytest.approx(model.dev_bleu(dev), abs=0.01)


def test_without_a_dev_set_pairs_are_set_aside_and_then_trained_on(train, caplog):
    pairs = in_two_styles(wordy, slice(1200))
    with caplog.at_level(logging.INFO, "ssmt"):
        tuned = train(pairs).info()
    untuned = train(pairs, tune=False).info()
    assert "setting 120 pairs aside" in caplog.text
    assert tuned["dev_bleu"] > 0
    assert untuned["dev_bleu"] is None
    assert [tuned[key] for key in ("phrase_pairs", "ngrams")] == [untuned["phrase_pairs"], untuned["ngrams"]]


def test_too_few_pairs_to_tune_on_says_so(train):
    with pytest.warns(ssmt.SsmtWarning) as warned:
        model = ssmt.Translator.train(PAIRS)
    assert any("400 pairs are too few to tune on" in str(warning.message) for warning in warned)
    assert model.weights == train(PAIRS, tune=False).weights


def test_one_pair_is_enough(train):
    assert train([("Bonjour", "Hello")]).translate(["Bonjour"]) == ["Hello"]


@pytest.mark.parametrize(
    ("style", "wanted", "other"), [(list, "truck", "lorry"), (lorries, "lorry", "truck")]
)
def test_target_text_chooses_between_translations(train, style, wanted, other):
    model = train(in_two_styles(lorries), target_text=iter(style(toy.sentences("en", toy.EXTRA))))
    assert "target_text_lm" in model.weights
    output = " ".join(model.translate(SOURCES))
    assert output.count(wanted) > 3 * output.count(other)


def test_a_pairs_weight_multiplies_its_counts(train):
    corpus = ssmt.Corpus(in_two_styles(lorries), [1, 0] * 200)
    assert train(corpus).translate(SOURCES) == lorries(REFERENCES)


def test_pairs_with_an_empty_side_do_no_harm(train):
    assert train([("", "The robot."), *PAIRS, ("Le robot.", " "), ("", "")]).translate(SOURCES) == REFERENCES


def test_given_links_are_used_as_they_are(train):
    pairs = toy.tokenized_pairs(toy.TRAIN)
    for links in (toy.LINKS, [(at, at) for at in range(8)]):
        model = train(pairs, alignments=[links] * len(pairs), tokenized=True)
        ((best,),) = model.nbest([pairs[0][0]], 1)
        assert (best.text, sorted(best.links)) == (pairs[0][1], links)


@pytest.mark.parametrize(
    ("alignments", "tokenized", "cause"),
    [
        ([toy.LINKS] * 400, False, "need --tokenized"),
        ([toy.LINKS] * 399, True, "399 lines of links for 400"),
        ([toy.LINKS] * 399 + [[(8, 0)]], True, "pair 400: link 8-0 is outside"),
    ],
)
def test_links_that_do_not_fit_are_refused(train, alignments, tokenized, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        train(toy.tokenized_pairs(toy.TRAIN), alignments=alignments, tokenized=tokenized)


def test_single_words_in_order_give_a_word_for_word_translation(train):
    model = train(PAIRS, phrase_length=1, distortion_limit=0)
    assert model.translate(["Le robot noir voit le train rouge."]) == ["The robot black sees the train red."]


def test_a_tiny_corpus_gets_fixed_discounts_and_a_warning():
    pairs = [("un chat", "a cat"), ("un chien", "a dog"), ("le chat", "the cat"), ("le chien", "the dog")]
    with pytest.warns(ssmt.SsmtWarning, match="discounts at order .*fixed ones are used"):
        model = ssmt.Translator.train(pairs, order=3, tune=False)
    ((best,),) = model.nbest(["un chien"], 1)
    assert best.text == "a dog"
    assert -math.inf < best.features["lm"] < 0


@pytest.mark.parametrize("order", [1, 7, 9])
def test_a_language_model_of_any_order_is_saved_and_loaded(train, tmp_path, order):
    model = train(PAIRS, order=order)
    model.save(tmp_path / "model")
    loaded = ssmt.Translator.load(tmp_path / "model")
    assert len(loaded.info()["ngrams"]["lm"]) == order
    assert loaded.nbest(SOURCES, 3) == model.nbest(SOURCES, 3)


@pytest.mark.parametrize("optimizer", ["mira", "mert"])
def test_one_thread_and_two_give_the_same_bytes(train, saved, optimizer):
    pairs = in_two_styles(wordy, slice(1500))
    one, two = (train(pairs, target_text=REFERENCES, optimizer=optimizer, threads=n) for n in (1, 2))
    assert saved(one, threads=1) == saved(two, threads=2)
    assert one.nbest(SOURCES, 10, threads=1) == two.nbest(SOURCES, 10, threads=2)


def test_retraining_replaces_the_phrases_and_keeps_the_rest(model):
    retrained = model.retrain(
        zip(toy.sentences("fr", toy.TRAIN), lorries(toy.sentences("en", toy.TRAIN)), strict=True)
    )
    assert (retrained.translate(["camion"]), model.translate(["camion"])) == (["lorry"], ["truck"])
    assert (retrained.weights, retrained.info()["ngrams"]) == (model.weights, model.info()["ngrams"])


@pytest.mark.parametrize(
    ("pairs", "options", "cause"),
    [
        ([], {}, "nothing to train on"),
        ([("a", ""), ("", "b")], {}, "nothing to train on"),
        (PAIRS, {"order": 0}, "order must be"),
        (PAIRS, {"phrase_length": 99}, "phrase length must be"),
        (PAIRS, {"distortion_limit": -1}, "distortion limit must be"),
        (PAIRS, {"optimizer": "pro"}, "mira, mert"),
        (PAIRS, {"target_text": "news.en"}, "list of lines"),
        (PAIRS, {"dev": [("a", "")]}, "no sentence with a reference"),
    ],
)
def test_bad_input_is_refused(train, pairs, options, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        train(pairs, **options)


def test_a_dev_set_leaves_out_blank_references_and_lines(tmp_path):
    for name, text in {"source": "a\nb\n\nc\n\n", "first": "x\n\nz\n\n", "second": "X\nY\n\n\n\n\n"}.items():
        (tmp_path / name).write_text(text)
    dev = ssmt.DevSet.read(tmp_path / "source", tmp_path / "first", tmp_path / "second")
    assert (dev.sources, dev.references) == (["a", "b"], [["x", "X"], ["Y"]])


def test_a_dictionarys_terms_survive_saving_and_retraining(train, tmp_path):
    train(toy.pairs(toy.TRAIN), dictionary={"zèbre": "zebra"}, tune=False).save(tmp_path / "model")
    retrained = ssmt.Translator.load(tmp_path / "model").retrain(toy.pairs(toy.EXTRA))
    assert retrained.translate(["zèbre"]) == ["zebra"]
