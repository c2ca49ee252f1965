"""Case, apostrophes, punctuation and word boundaries, in the scripts that do not work as English does."""

import json
import pickle
import random
import re
import unicodedata
from pathlib import Path

import pytest
import ssmt
import toy
from ssmt.data.tokenizers import RAW, tokenizer_for, tokens
from ssmt.projection.projector import Projector

CORPORA = Path(__file__).parent / "faults" / "corpora"
ENGLISH, ENGLISH_TEST = toy.sentences("en", toy.TRAIN), toy.sentences("en", toy.TEST)
FRENCH, FRENCH_TEST = toy.sentences("fr", toy.TRAIN), toy.sentences("fr", toy.TEST)
APOSTROPHES = ["'", "’", "ʼ", "ꞌ", "`", "´", "‘", "ʻ"]


def in_script(first_letter, space=" ", stop="."):
    """Writes English with the 26 letters from this one on, so that it has one right translation."""
    letters = {ord("a") + index: ord(first_letter) + index for index in range(26)}
    marks = {ord(" "): space, ord("."): stop}
    return lambda line: unicodedata.normalize("NFC", line.lower().translate(letters | marks))


def with_ejectives(apostrophe):
    """Respells English as K'iche' might be, with the letter inside words and at their ends."""
    return lambda line: re.sub("([tkp])(?!h)", rf"\1{apostrophe}", line)


cherokee, georgian = in_script("Ꭰ"), in_script("ა")
SPELLINGS = {
    "Cherokee": cherokee,
    "Georgian": georgian,
    "capitals": str.upper,
    "small letters": str.lower,
    "Ethiopic": in_script("ሀ", "፡", "።"),
    "Ethiopic with spaces": in_script("ሀ", "፡ ", "።"),
    "Tibetan": in_script("ཉ", "་", "།"),
    **{f"apostrophe {mark}": with_ejectives(mark) for mark in "'ʼ`"},
}


def learned(lines):
    return tokenizer_for(ssmt.Corpus([(line, "A Line") for line in lines]), raw=True)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_side_is_written_as_the_corpus_writes_it(train, spelling):
    lines, test = (list(map(SPELLINGS[spelling], part)) for part in (ENGLISH, ENGLISH_TEST))
    into = train(list(zip(FRENCH, lines, strict=True)), tune=False)
    assert pickle.loads(pickle.dumps(into)).translate(FRENCH_TEST) == test
    assert train(list(zip(lines, ENGLISH, strict=True)), tune=False).translate(test) == ENGLISH_TEST


@pytest.mark.parametrize("spell", [cherokee, georgian, str.lower])
def test_a_source_in_capitals_does_not_change_a_target_with_one_case(train, spell):
    model = train(list(zip(FRENCH, map(spell, ENGLISH), strict=True)), tune=False)
    assert model.translate([FRENCH_TEST[0].upper()]) == [spell(ENGLISH_TEST[0])]


def test_a_copied_name_keeps_its_case_in_cherokee(train):
    model = train([(line, cherokee(line)) for line in ENGLISH], tune=False)
    assert model.translate(["The red robot sees Mary."]) == [cherokee("The red robot sees ") + "Mary."]


def test_cherokee_in_two_cases_keeps_both(train):
    model = train([(line, cherokee(line).capitalize()) for line in ENGLISH], tune=False)
    assert model.translate(ENGLISH_TEST) == [cherokee(line).capitalize() for line in ENGLISH_TEST]


def test_a_lower_cased_corpus_still_carries_the_capitals_of_the_input(train):
    model = train([(source.lower(), target.lower()) for source, target in toy.pairs(toy.TRAIN)], tune=False)
    assert model.translate(FRENCH_TEST) == ENGLISH_TEST


def test_every_way_of_typing_the_letter_is_one_word(train):
    model = train([(with_ejectives("'")(line), line) for line in ENGLISH], tune=False)
    for mark in APOSTROPHES:
        assert model.translate(map(with_ejectives(mark), ENGLISH_TEST)) == ENGLISH_TEST, mark


def test_an_unknown_word_with_a_glottal_stop_is_copied_whole(train):
    model = train([("La", "Not"), ("la diak", "not good"), ("diak", "good"), ("la", "not")], tune=False)
    words = [f"la{mark}en" for mark in APOSTROPHES]
    assert model.translate(words) == words


def test_the_corpus_shows_whether_the_apostrophe_is_a_letter():
    kiche = learned(["K'o jun q'ij", "Ri tz'i' xub'ij", "Xb'e pa ri k'ayb'al", "Ri ch'ich' utz"])
    assert tokens("K'o ri jab' 'utz' q'aq'.", kiche) == ["K'o", "ri", "jab'", "'", "utz", "'", "q'aq'", "."]
    french = learned(["L'homme qu'il voit", "J'ai d'autres idées", "C'est l'eau", "Aujourd'hui"])
    assert tokens("l'arbre qu'on", french) == ["l'", "arbre", "qu'", "on"]
    italian = learned(["Un'ora dell'anno", "Un anno, una ora", "Nell'acqua sull'isola", "acqua e isola"])
    assert tokens("all'alba", italian) == ["all'", "alba"]
    assert tokens("Tom's", learned(["I don't", "We're O'Brien's", "It's five o'clock"])) == ["Tom", "'s"]


@pytest.mark.parametrize(
    ("name", "is_letter"),
    [
        ("small-languages/es-gn/dev.gn", True),
        ("small-languages/es-aym/dev.aym", True),
        ("europarl/dev.fr", False),
        ("europarl/dev.en", False),
    ],
)
def test_the_apostrophes_of_real_languages(data, name, is_letter):
    lines = (data / name).read_text(encoding="utf-8").splitlines()
    assert (tokens("ch'ama", learned(lines)) == ["ch'ama"]) == is_letter


def test_a_capital_follows_an_apostrophe_that_starts_the_word(train):
    def spell(line):
        return re.sub(r"\b([Tt]he)\b", r"'\1", re.sub("(?<=[aeiou])(?=[aeioub-d])", "'", line))

    model = train([(line, spell(line)) for line in ENGLISH], tune=False)
    assert model.translate(ENGLISH_TEST) == list(map(spell, ENGLISH_TEST))


def test_a_language_model_keeps_its_tokeniser_in_an_arpa_file(tmp_path):
    lines = list(map(with_ejectives("'"), ENGLISH))
    with pytest.warns(ssmt.SsmtWarning):
        model = ssmt.LanguageModel.train(lines, order=3)
    model.write_arpa(tmp_path / "model.arpa")
    again = ssmt.LanguageModel.read_arpa(tmp_path / "model.arpa")
    assert "robot'" in again
    assert again.score(lines[:5]) == pytest.approx(model.score(lines[:5]), abs=1e-3)


@pytest.mark.parametrize(
    ("marks", "latin"),
    [
        ("،።", ",."),
        ("፣፡፡", ",."),
        ("؛؟", ";?"),
        ("、。", ",."),
        ("，！", ",!"),
        ("၊။", ",."),
        ("՝։", ",."),
        ("፤।", ";."),
    ],
)
def test_the_marks_of_other_scripts_are_not_copied(model, marks, latin):
    line = f"Le robot noir voit le train rouge{marks[0]} le bateau neuf suit le camion lourd{marks[1:]}"
    right = f"The black robot sees the red train{latin[0]} the new boat follows the heavy truck{latin[1]}"
    assert model.translate([line]) == [right]


def test_quotation_marks_become_latin_ones_except_in_code(model):
    lines = ["Le robot noir voit「le train rouge」。", "Le robot noir voit <code>a，b</code>。"]
    right = ['The black robot sees "the red train".', "The black robot sees <code>a，b</code>."]
    assert model.translate(lines) == right


def test_a_mark_that_the_target_uses_is_copied(train):
    model = train([(line, line.replace(" sees", "؛ sees")) for line in ENGLISH], tune=False)
    assert model.translate(["The red robot pulls the new boat؛"]) == ["The red robot pulls the new boat؛"]


def test_word_spaces_are_read_by_a_model_whose_corpus_has_spaces(train):
    model = train([(in_script("ሀ")(line), line) for line in ENGLISH], tune=False)
    for space in ("፡", "፡ ", " ፡ "):
        assert model.translate(map(in_script("ሀ", space, "።"), ENGLISH_TEST)) == ENGLISH_TEST


def test_the_armenian_mark_inside_a_word_ends_the_sentence(train):
    armenian = in_script("ա", stop="։")
    model = train([(armenian(line), line) for line in ENGLISH], tune=False)
    line = armenian("The red ro՜bot sees the new boat.")
    assert model.translate([line]) == ["The red robot sees the new boat!"]


@pytest.mark.parametrize(
    "words",
    [
        "今天 会 下雨 吗 ？",
        "我 用 iPhone 看 新聞",
        "3月 17日 下午 4点 去 卢旺达",
        "すべて の リマインダー を 表示",
        "ภาษา ไทย ง่าย มาก",
    ],
)
def test_text_without_spaces_is_cut_into_words(words):
    assert tokens(words.replace(" ", ""), RAW) == words.split()


def test_latin_words_are_cut_only_in_a_corpus_that_has_lost_all_its_spaces():
    line = "用iPhone播放GrooveShark"
    assert tokens(line, learned([line])) == ["用", "iPhone", "播放", "Groove", "Shark"]
    assert tokens(line, learned([line, "播放 La Mer"])) == ["用", "iPhone", "播放", "GrooveShark"]


def test_stored_models_keep_their_tokens():
    assert tokens("la'en 所有 ሰላም፡ዓለም", "unicode-1") == ["la", "'en", "所", "有", "ሰላም", "፡", "ዓለም"]


def test_a_span_is_projected_onto_a_word():
    records = list(map(json.loads, (CORPORA / "unspaced.en.jsonl").read_text(encoding="utf-8").splitlines()))
    targets = (CORPORA / "unspaced.zh").read_text(encoding="utf-8").splitlines()
    pairs = [(record["text"], target) for record, target in zip(records, targets, strict=True)]
    projector = Projector(ssmt.Aligner.train(pairs, raw=True), min_confidence=0)
    places = projector.spans(pairs, [[span[:2] for span in record["label"]] for record in records])
    found = [target[span.start : span.end] for target, (span,) in zip(targets, places, strict=True)]
    assert set(found) <= {"所有", "所有的"}


def test_tokens_cover_any_text_in_order():
    pieces = [*APOSTROPHES, *"aAqu1. ፡ሀ་ཀ།՞ա会下雨点ー゙かカกั่\u200b「", "%s", "GrooveShark", "𠮷"]
    names = [RAW, f"{RAW} source:apostrophe-letter source:separators source:no-spaces"]
    generator = random.Random(1)
    for _ in range(5_000):
        line = "".join(generator.choices(pieces, k=generator.randint(1, 12)))
        for name in names:
            found = tokens(line, name)
            assert all(found), line
            assert re.sub("[ ፡་]", "", "".join(found)) == re.sub("[ ፡་]", "", line)
