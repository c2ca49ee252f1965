import json

import pytest
from ssmt import InputError, SsmtWarning

pytestmark = pytest.mark.filterwarnings("error")

PAIRS = [("l'été", "summer"), ("un {chien}", "a\ndog")]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("name", ["pairs.jsonl", "pairs.json", "pairs"])
@pytest.mark.parametrize(
    "shape",
    [
        lambda fr, en: {"target": en, "source": fr},
        lambda fr, en: {"id": "a1", "src": fr, "tgt": en, "source_lang": "fr", "score": 0.5},
        lambda fr, en: {"en": en, "de": "Hund", "fr": fr, "source": "a crawl"},
        lambda fr, en: {"id": 1, "translation": {"en": en, "fr": fr}, "url": {"en": "a", "fr": "b"}},
        lambda fr, en: {"sentence_eng_Latn": en, "sentence_fra_Latn": fr},
        lambda fr, en: {"source": {"text": fr, "lang": "fr"}, "target": {"text": en, "lang": "en"}},
        lambda fr, en: {"instruction": "Translate.", "input": fr, "output": en},
        lambda fr, en: {"text": fr, "translation": en},
        lambda fr, en: [fr, en],
    ],
)
def test_shapes_give_the_same_pairs(read, shape, name):
    text = lines(*(shape(*pair) for pair in PAIRS))
    assert list(read(text, name, source_lang="fr", target_lang="en")) == PAIRS


def test_two_languages_go_in_order_with_a_warning(read):
    with pytest.warns(SsmtWarning, match="source is taken from 'fr' and the target from 'en'"):
        corpus = read(lines({"fr": "chat", "en": "cat"}, {"en": "dog", "fr": "chien"}))
    assert list(corpus) == [("chat", "cat"), ("chien", "dog")]


def test_any_keys_can_be_named(read):
    text = lines({"answer": "cat", "question": "chat"})
    with pytest.raises(InputError, match="line 1: the keys are 'answer', 'question'"):
        read(text)
    assert list(read(text, source_lang="question", target_lang="answer")) == [("chat", "cat")]


def test_every_line_gives_a_pair(read):
    text = '{"fr": 1.50, "en": null}\n\n{"fr": "a"}\n{"de": "b"}\n{"fr": NaN, "en": "c"}'
    pairs = list(read(text, source_lang="fr", target_lang="en"))
    assert pairs == [("1.50", ""), ("", ""), ("a", ""), ("", ""), ("", "c")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines({"fr": "a", "en": "b", "de": "c"}), "'fr', 'en', 'de'; choose two"),
        (lines(["a", "b"], {"id": 2, "title": "c"}), "line 2: there is no 'source' or 'target'"),
        (lines({"source": ["a"], "target": "b"}), "line 1: 'source' holds .* one string"),
        (lines({"source": "a", "target": "\ud83d"}), "line 1: 'target' has an escape for half a character"),
        (lines(["a", "b"]) + '{"source": "a", "tar', "line 2: .* is not a valid JSON object"),
        (json.dumps([{"source": "a", "target": "b"}]), "this is JSON, not JSON Lines"),
        (json.dumps({"source": "a", "target": "b"}, indent=2), "this is JSON, not JSON Lines"),
    ],
)
def test_faults_are_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        list(read(text, "pairs.json"))
