import json

import pytest
import toy

LINES = toy.sentences("fr", toy.TEST)


def test_translations_are_unchanged_and_rated_alike_in_any_company(model):
    lines = [*LINES, "", "%s", f"{LINES[0]} {LINES[1]}"]
    rated = model.translate_with_confidence(lines, threads=2)
    assert [text for text, _ in rated] == model.translate(lines)
    assert all(0 <= number <= 1 for _, number in rated)
    assert rated == [model.translate_with_confidence([line], threads=1)[0] for line in lines]


@pytest.mark.parametrize("unknown", ["zorglub", "ロケット"])
def test_an_untranslated_word_lowers_the_confidence_but_a_number_does_not(model, unknown):
    lines = [f"Le robot rouge voit le {word} noir." for word in ("train", unknown, "747")]
    known, lacking, number = (value for _, value in model.translate_with_confidence(lines))
    assert lacking < min(known, number) - 0.03


def test_a_line_of_unknown_words_is_rated_low(model):
    assert all(value < 0.4 for _, value in model.translate_with_confidence(["Zorglub", "Zorglub blip"]))


def test_a_match_in_the_memory_is_sure(model):
    rated = model.translate_with_confidence(["Merci.", LINES[0]], memory=[("Merci.", "Thanks.")])
    assert rated == [("Thanks.", 1.0), *model.translate_with_confidence(LINES[:1])]


def test_the_command_writes_it_after_a_tab_or_in_json(model, shell):
    rated = model.translate_with_confidence(LINES)
    out, _ = shell.run("translate model.ssmt test.fr --confidence")
    assert [(text, float(number)) for text, number in (line.split("\t") for line in out)] == rated
    out, _ = shell.run("translate model.ssmt test.fr --confidence --json --nbest 2")
    assert [(row["translations"][0]["text"], row["confidence"]) for row in map(json.loads, out)] == rated
    assert "add --json" in shell.refusal("translate model.ssmt test.fr --confidence --nbest 2")
