import textwrap

import prose
import pytest
import ssmt
import toy


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Smith met Dr. J. R. Jones, e.g. in the U.S. Senate.", "Then he left.", "Why?", "Nobody knows!"],
        ["It costs 3.50 at example.org/a?b=1 today.", "1. Pay first."],
        ["“Who is it?” she asked.", "“It is I.”", "She opened (slowly)."],
        ["« Qui est là ? » demanda-t-elle.", "« C'est moi. »", "Elle ouvrit."],
        ["Am 3. Mai stiegen wir auf.", "„Es schneit.“", "Wir blieben bis 1950.", "Niemand kam."],
        ["كيف حالك؟", "أنا بخير."],
        ["यह घर है।", "वह पेड़ है।"],
        ["ეს სახლია.", "ის ხეა."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    assert ssmt.split_sentences(" ".join(sentences)) == sentences


def test_chinese_needs_no_spaces():
    sentences = ["他说：“走吧。”", "“去哪儿？”", "我们走了。"]
    assert ssmt.split_sentences("".join(sentences)) == sentences


def test_abbreviations_are_learned_from_the_text():
    usual = "Die Route ist bzw. war schwer. " * 3
    assert ssmt.split_sentences(f"{usual}Wir sahen Eiger bzw. Mönch.")[3:] == ["Wir sahen Eiger bzw. Mönch."]
    assert len(ssmt.split_sentences("Wir sahen Eiger bzw. Mönch.")) == 2


def test_informal_text_starts_sentences_with_small_letters():
    sentences = [source.lower() if index % 2 else source for index, (source, _) in enumerate(prose.pairs(60))]
    assert ssmt.split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize("width", [40, 72, 110])
@pytest.mark.parametrize("case", [str, str.upper], ids=["mixed", "capitals"])
@pytest.mark.parametrize("between", ["\n\n", "\r\n\r\n", "\n    "], ids=["blank", "CRLF", "indented"])
def test_wrapped_text_has_the_same_sentences(width, case, between):
    sentences = [case(source) for source, _ in prose.pairs(60)]
    paragraphs = [textwrap.fill(" ".join(sentences[start : start + 6]), width) for start in range(0, 60, 6)]
    assert ssmt.split_sentences(f"\ufeffOne\n\n{between.join(paragraphs)}") == ["One", *sentences]


def test_wrapped_chinese_gains_no_spaces():
    sentences = toy.sentences("zh", toy.TEST)
    assert ssmt.split_sentences(textwrap.fill("".join(sentences), 30)) == sentences


def test_a_word_that_a_typesetter_divided_is_joined():
    lines = [
        "The expedition left early, and the whole expe-",
        "dition reached the well-known hut at the well-",
        "known pass before the weather had turned on us.",
    ]
    (sentence,) = ssmt.split_sentences("\n".join(lines))
    assert "whole expedition reached the well-known hut at the well-known pass" in sentence


def test_the_lines_of_a_list_stay_apart():
    lines = [source.rstrip(".") for source, _ in prose.pairs(40)]
    assert ssmt.split_sentences("\n".join(lines)) == lines


@pytest.mark.parametrize("text", ["", " \n\n", "...", "a", "? ! .", "\u0301.\u200d ¿", "-\n-\n-", "«»" * 50])
def test_no_character_is_lost(text):
    assert "".join("".join(ssmt.split_sentences(text)).split()) == "".join(text.split())
