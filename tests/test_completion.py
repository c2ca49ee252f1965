"""`complete`, and the help with single words."""

import random

import pytest
import ssmt
import toy

LINE, WANTED = "Le robot noir voit le train rouge.", "The black robot sees the red train."


def test_every_start_of_the_right_translation_is_completed_to_it(model):
    for line, wanted in toy.pairs(toy.TEST)[:5]:
        assert {model.complete(line, wanted[:end]) for end in range(len(wanted) + 1)} == {wanted}


@pytest.mark.parametrize(
    ("prefix", "whole"),
    [
        ("the BLACK  ro", "the BLACK  robot sees the red train."),
        ("The black robot pul", "The black robot pulls the red train."),
        ("The black robot spies", "The black robot spies the red train."),
        ("The red train sees the bl", "The red train sees the black robot."),
    ],
)
def test_the_rest_translates_what_the_prefix_has_not(model, prefix, whole):
    assert model.complete(LINE, prefix) == whole


def test_whatever_is_typed_stays(model):
    generator = random.Random(0)
    pieces = [
        "The",
        " ",
        " ",
        "ro",
        "<b>",
        "</b>",
        "%s",
        "é",
        "e\u0301",
        "\t",
        "日本",
        ".",
        "İ",
        "ß",
        "`x`",
        "&amp;",
        "\n",
        "5",
    ]
    lines = [
        LINE,
        "",
        "  - Le <b>robot</b> voit `x` et %s &amp; 5,5 km. Le train !",
        "<i><b>Le</b> train</i>",
    ]
    for _ in range(400):
        line, prefix = generator.choice(lines), "".join(generator.choices(pieces, k=generator.randrange(7)))
        text, words = model.rate_words(line, prefix)
        assert text == model.complete(line, prefix)
        assert text.startswith(prefix)
        assert all(0 <= word.start < word.end <= len(text) and 0 <= word.confidence <= 1 for word in words)


def test_tags_code_and_placeholders_come_once(model):
    line = "Le <b>robot</b> noir voit `x` et %s."
    for prefix in ("The black ", "The black <b>ro", "The black <b>robot</b> sees `x` ", "The black robot s"):
        whole = model.complete(line, prefix)
        assert [whole.count(part) for part in ("<b>", "</b>", "`x`", "%s", "robot")] == [1] * 5, whole
        assert whole.index("<b>") < whole.index("</b>")


def test_sentences_keep_their_order_and_a_glossary_holds(model):
    two = f"{LINE} Le camion lourd tire le bateau neuf."
    assert model.complete(two, f"{WANTED} The h") == f"{WANTED} The heavy truck pulls the new boat."
    assert model.complete(LINE, "The black dro", glossary={"robot": "droid"}) == WANTED.replace(
        "robot", "droid"
    )


def test_a_learned_sentence_is_completed_as_it_was_corrected(model):
    better = model.learn([("Bonjour à tous.", "Hello, all.")])
    assert better.complete("Bonjour à tous.", "Hel") == "Hello, all."
    assert better.complete("Bonjour à tous.", "Good ").startswith("Good ")


def test_an_unknown_word_is_doubtful_and_each_word_names_its_source(model):
    line = "Le robot noir voit le zeppelin rouge."
    text, words = model.rate_words(line, "The bl")
    rated = {text[word.start : word.end]: word for word in words}
    assert rated["The"].confidence == 1
    assert rated["zeppelin"].confidence < 0.35 < rated["sees"].confidence < 1
    assert [line[slice(*rated[word].source)] for word in ("black", "sees", "red")] == [
        "noir",
        "voit",
        "rouge",
    ]


def test_alternatives_are_other_translations_of_a_span(train):
    varied = [
        (f, e.replace("truck", "lorry") if at % 3 == 0 else e)
        for at, (f, e) in enumerate(toy.pairs(toy.TRAIN))
    ]
    model, line = train(varied, tune=False), "Le camion noir voit le train rouge."
    assert model.alternatives(line, 4, 7, 2) == ["truck", "lorry"]
    assert model.alternatives(line, 3, 14)[:2] == ["black truck", "black lorry"]
    assert model.alternatives(line, 2, 3) == []
    with pytest.raises(ssmt.InputError, match="span's end"):
        model.alternatives(line, 5, 99)


def test_an_overlong_text_is_refused(model):
    with pytest.raises(ssmt.InputError, match="at most 10,000"):
        model.complete(LINE, "a " * 6000)
