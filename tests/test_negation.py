"""A translation neither loses nor invents a negation, or else its confidence shows it."""

import pickle
import re
from itertools import islice
from pathlib import Path

import pytest
import ssmt
from ssmt.formats.lines import read_lines

# Every verb of this corpus is negative, so its likeliest translation is negative too.
MESSAGES = Path(__file__).parent / "faults/corpora/neg.tsv"
AFFIRMATIVE = ["open the window", "open the file", "read the file"]
NEGATIVE = ["cannot open the window", "cannot read the socket"]
FRENCH_NEGATION = re.compile(r"\b(ne|pas|non|jamais|rien|aucune?|ni|nulle|nul|sans)\b|\bn['’]", re.IGNORECASE)
# This restriction is rightly translated both by "only" and by "nothing but".
ONLY = re.compile(r"\bne \w+ que\b")
ENGLISH_NEGATION = re.compile(
    r"\b(not|no|never|nothing|none|nobody|nowhere|neither|nor|cannot|without)\b|n['’]t\b", re.IGNORECASE
)


@pytest.fixture(scope="module")
def japanese(train):
    return train(ssmt.Corpus.read(MESSAGES))


def negatives(translations):
    return ["ません" in translation for translation in translations]


def test_a_negative_ending_is_neither_invented_nor_lost(japanese):
    translations = japanese.translate(AFFIRMATIVE + NEGATIVE)
    assert negatives(translations) == [False, False, False, True, True]
    assert "ウィンドウ" in translations[0] and "開" in translations[0]


def test_no_entry_of_a_corrected_nbest_list_is_negative(japanese):
    (found,) = japanese.nbest(["open the window"], 10)
    assert len(found) > 1
    assert not any(negatives(translation.text for translation in found))


def test_each_sentence_of_a_line_keeps_its_own_polarity(japanese):
    (translation,) = japanese.translate(["Cannot open the file! Open the window!"])
    assert negatives(re.split("[!！]", translation)[:2]) == [True, False]


def test_the_markers_survive_saving_pickling_retraining_and_adapting(japanese, tmp_path):
    japanese.save(tmp_path / "model")
    models = [
        ssmt.Translator.load(tmp_path / "model"),
        pickle.loads(pickle.dumps(japanese)),
        japanese.retrain(ssmt.Corpus.read(MESSAGES)),
        ssmt.adapt(japanese, source_text=NEGATIVE),
    ]
    for model in models:
        assert negatives(model.translate([AFFIRMATIVE[0], NEGATIVE[0]])) == [False, True]


def head(data, name, count):
    return list(islice(read_lines(data / name), count))


@pytest.fixture(scope="module")
def europarl(data, train):
    sides = [head(data, f"europarl/train.{code}.xz", 4_000) for code in ("fr", "en")]
    return train(list(zip(*sides, strict=True)), tune=False)


@pytest.mark.parametrize(
    ("line", "is_negative"),
    [
        ("Vous n'êtes pas obligée de venir.", True),
        ("Vous ne pouvez pas venir.", True),
        ("Nous n'avons jamais voté.", True),
        ("Vous pouvez venir.", False),
        ("Il ne reste que deux jours.", False),
    ],
)
def test_a_french_sentence_keeps_its_polarity(europarl, line, is_negative):
    (translation,) = europarl.translate([line])
    assert bool(ENGLISH_NEGATION.search(translation)) == is_negative, translation


def test_few_real_sentences_change_polarity_and_those_have_a_low_confidence(data, europarl):
    sources, references = (head(data, f"tatoeba/test.{code}", 1_500) for code in ("fr", "en"))
    rated = europarl.translate_with_confidence(sources)
    negative, changed = 0, []
    for source, reference, (translation, confidence) in zip(sources, references, rated, strict=True):
        is_negative = bool(FRENCH_NEGATION.search(source))
        # A reference that differs from its source shows an idiom, which the patterns cannot judge.
        if is_negative == bool(ENGLISH_NEGATION.search(reference)) and not ONLY.search(source):
            negative += is_negative
            if is_negative != bool(ENGLISH_NEGATION.search(translation)):
                changed.append(confidence)
    assert negative > 250
    assert len(changed) <= 6
    first_decile = sorted(confidence for _, confidence in rated)[len(rated) // 10]
    assert sum(confidence < first_decile for confidence in changed) >= len(changed) / 2
