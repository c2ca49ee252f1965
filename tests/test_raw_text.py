"""Raw text in, natural text out, and no character special."""

import pytest
import toy

SPECIAL = ["|", "<", "[", "&", "<s>", "</s>", "<unk>", "|||", "&amp;", "￭"]
OTHERS = ["fr", "ru", "ar", "hi", "zh"]
both_modes = pytest.mark.parametrize("tokenized", [False, True])


@pytest.mark.parametrize(("source", "target"), [(c, "en") for c in OTHERS] + [("en", c) for c in OTHERS])
def test_spacing_and_case_are_those_of_the_target_language(train, source, target):
    model = train(toy.pairs(toy.TRAIN, source, target), toy.pairs(toy.DEV, source, target))
    assert model.translate(toy.sentences(source, toy.TEST)) == toy.sentences(target, toy.TEST)


def test_the_case_of_the_source_does_not_hide_words(model):
    assert model.translate(["LE ROBOT NOIR VOIT LE TRAIN ROUGE."]) == ["THE BLACK ROBOT SEES THE RED TRAIN."]


def test_a_tokenized_model_splits_on_whitespace_and_changes_nothing(train):
    model = train(toy.tokenized_pairs(toy.TRAIN), tokenized=True)
    lines = ["le robot noir\tvoit  le train rouge .", "Le", "rouge."]
    assert model.translate(lines) == ["the black robot sees the red train .", "Le", "rouge."]


@both_modes
def test_special_looking_tokens_are_copied_when_unknown(train, tokenized):
    model = train(toy.tokenized_pairs(toy.TRAIN), tokenized=tokenized)
    output = model.translate(f"le robot noir {token} voit le train rouge" for token in SPECIAL)
    assert output == [f"the black robot {token} sees the red train" for token in SPECIAL]


@both_modes
@pytest.mark.parametrize("token", SPECIAL)
def test_special_looking_tokens_are_learned_as_words(train, tokenized, token):
    def marked(part):
        return [
            (source.replace("voit", f"voit {token}"), target.replace("sees", f"sees {token}"))
            for source, target in toy.tokenized_pairs(part)
        ]

    sources, references = toy.sides(marked(toy.TEST))
    assert any(token in line for line in sources)
    assert train(marked(toy.TRAIN), tokenized=tokenized).translate(sources) == references


@pytest.mark.parametrize("token", SPECIAL)
def test_a_special_looking_token_can_translate_and_be_a_translation(train, token):
    pairs = [(f.replace("voit", token), e.replace("pulls", token)) for f, e in toy.tokenized_pairs(toy.TRAIN)]
    output = train(pairs, tokenized=True).translate([f"le robot noir {token} le train rouge .", "tire"])
    assert output == ["the black robot sees the red train .", token]


@both_modes
def test_moses_markup_is_plain_text(train, tokenized):
    line = '<np translation="哈哈">مەن</np>'
    model = train(toy.tokenized_pairs(toy.TRAIN), tokenized=tokenized)
    assert model.translate([line, "<np translation=", "robot"]) == [line, "<np translation=", "robot"]
