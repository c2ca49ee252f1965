"""`train` with monolingual text, dictionaries alone, related forms, and the guesses that they all make."""

import json
import logging
import random

import inflected
import pytest
import ssmt
import toy
from ssmt.translation.monolingual_training import Label, select

CORPUS = inflected.pairs(2000, seed=1, with_new_words=False)
DEV = inflected.pairs(200, seed=4)
SOURCES, REFERENCES = toy.sides(inflected.pairs(1500, seed=2))
TARGETS = toy.sides(inflected.pairs(3000, seed=3))[1]
TEXTS = {"source_text": SOURCES, "target_text": TARGETS, "tokenized": True}
PLURAL, PLURAL_IN_ENGLISH = inflected.NEW["plurals"][0]

pytestmark = pytest.mark.filterwarnings("ignore:.*too small or too repetitive")


@pytest.fixture(scope="module")
def plain():
    return ssmt.Translator.train(CORPUS, DEV, target_text=TARGETS, tokenized=True)


@pytest.fixture(scope="module")
def with_text():
    return ssmt.Translator.train(CORPUS, DEV, **TEXTS)


def exact(model):
    return sum(map(str.__eq__, model.translate(SOURCES), REFERENCES)) / len(SOURCES)


def test_monolingual_text_helps_beyond_its_language_model(plain, with_text):
    assert exact(with_text) > exact(plain) + 0.1


def test_without_a_dev_set_the_held_out_pairs_are_learned_in_the_end():
    pairs = [(f"{f} f{at}", f"{e} e{at}") for at, (f, e) in enumerate(CORPUS[:1100])]
    model = ssmt.Translator.train(pairs, **TEXTS, max_rounds=1)
    output = model.translate(toy.sides(pairs)[0])
    assert model.guesses()
    assert sum(f"e{at}" in line.split() for at, line in enumerate(output)) > 0.97 * len(pairs)


def test_adapt_with_the_corpus_is_the_same_recipe(plain, with_text, saved):
    adapted = ssmt.adapt(plain, source_text=SOURCES, target_text=TARGETS, corpus=CORPUS, dev=DEV, threads=1)
    assert saved(adapted) == saved(with_text)
    with pytest.raises(ssmt.InputError, match="give that text again"):
        ssmt.adapt(plain, source_text=SOURCES, corpus=CORPUS)


def test_a_round_that_does_not_help_is_dropped(caplog):
    with caplog.at_level(logging.INFO, "ssmt"):
        texts = {"source_text": toy.sentences("fr", toy.EXTRA), "target_text": toy.sentences("en", toy.EXTRA)}
        model = ssmt.Translator.train(toy.pairs(toy.TRAIN), toy.pairs(toy.DEV), **texts)
    assert "round 1: dev BLEU 100.00, dropped" in caplog.messages
    assert "phrases.unattested" not in model.weights


def test_labels_that_are_mostly_copies_are_not_learned_from():
    assert list(select([Label("a b", "x y", 0.0), Label("c d", "c y", 0.5)])) == [("x y", "a b")]


def test_source_text_in_the_wrong_language_is_refused():
    with pytest.raises(ssmt.InputError, match="source text"):
        ssmt.Translator.train(CORPUS, source_text=TARGETS, tokenized=True, tune=False)


def test_an_unseen_form_is_read_by_its_stem_and_marked(train):
    plain = train(CORPUS, tokenized=True, tune=False)
    singular_in_english = PLURAL_IN_ENGLISH.removesuffix("s")
    ((found,),) = plain.nbest([f"lo {PLURAL} ."], 1)
    assert singular_in_english in found.text
    assert [(guess.source, guess.target) for guess in found.guesses] == [(PLURAL, singular_in_english)]
    assert plain.nbest([CORPUS[0][0]], 1)[0][0].guesses == []


def test_diacritics_are_no_part_of_the_stem(train):
    model = train(CORPUS, tune=False)
    noun, translation = inflected.NOUNS[50]
    accented, name = noun.replace("a", "á").replace("o", "ó"), f"{noun}ul".title().replace("l", "ł")
    assert translation in model.translate([f"lo {accented} ."])[0]
    assert name in model.translate([f"lo {name} ."])[0]


def test_a_guess_lowers_the_confidence(plain, with_text):
    known = next(pair for pair in CORPUS if any(f" {word} " in pair[0] for word, _ in inflected.PLURALS))[0]
    guessed = " ".join(PLURAL if at == 1 else word for at, word in enumerate(known.split()))
    (_, sure), (text, unsure) = with_text.translate_with_confidence([known, guessed])
    assert PLURAL not in text
    assert unsure < sure - 0.05


def test_guesses_can_be_exported_corrected_and_given_back(with_text, shell):
    with_text.save(shell.folder / "text.ssmt")
    (line,), _ = shell.run("translate text.ssmt --json", [f"lo {PLURAL} ."])
    (guess,) = json.loads(line)["translations"][0]["guesses"]
    assert (guess["source"], guess["target"]) == (PLURAL, PLURAL_IN_ENGLISH)
    assert 0.2 <= guess["probability"] <= 1

    rows, _ = shell.run("guesses text.ssmt")
    assert f"{PLURAL}\t{PLURAL_IN_ENGLISH}\t{guess['probability']}" in rows
    shell.write("fixed.tsv", [row.replace(PLURAL_IN_ENGLISH, "corrected") for row in rows])
    shell.write("corpus.tsv", map("\t".join, CORPUS))
    shell.run("train corpus.tsv --tokenized --no-tune --dictionary fixed.tsv -o fixed.ssmt")
    shell.write("text.fr", [f"lo {PLURAL} ."])
    assert shell.run("translate fixed.ssmt text.fr")[0] == ["the corrected ."]
    assert shell.run("guesses fixed.ssmt text.fr")[0] == ["source\ttarget\tprobability"]


def test_a_word_list_alone_trains_a_model(shell):
    words = zip(*(" ".join(toy.LANGUAGES[code][:3]).split() for code in ("fr", "en")), strict=True)
    shell.write("words.tsv", map("\t".join, [*words, ("le", "the")]))
    shell.run("train --dictionary words.tsv --target-text train.en -o words.ssmt")
    assert shell.run("translate words.ssmt", ["Le camion suit le bateau."])[0] == [
        "The truck follows the boat."
    ]
    assert "a corpus, a --dictionary or both" in shell.refusal("train -o none.ssmt")


def test_a_word_without_a_counterpart_is_omitted_even_beside_an_unknown_one(train):
    model = train(toy.pairs(toy.TRAIN, "en", "ru"), tune=False)
    assert model.translate(["the zzz"]) == ["zzz"]
    assert model.translate(["the"]) != [""]


def test_no_word_is_omitted_between_numbers_or_guessed_after_one(train):
    model = train(toy.pairs(toy.TRAIN, "en", "ru") + [("the", "тот")] * 3, tune=False)
    assert model.translate(["75 the 600"]) != ["75 600"]
    noun, model = inflected.NEW["plurals"][0][0], train(CORPUS, tune=False)
    assert [noun in line for line in model.translate([f"lo {noun} .", f"lo 5 {noun} ."])] == [False, True]


def test_tuning_chooses_the_spelling_of_the_dev_set(train):
    old = [
        (source, target.replace("ck", "qq").replace("t", "þ"))
        for source, target in toy.pairs(slice(600, 1200))
    ]
    for dev in (toy.pairs(toy.DEV), old[:60]):
        model = train(toy.pairs(slice(1200, 1700)) + old[60:], dev)
        assert model.dev_bleu(dev) > 95


def test_diacritics_follow_the_dev_set_also_in_retraining(train):
    def spelled(part, letter):
        return [(source, target.replace("a", letter)) for source, target in toy.pairs(part)]

    corpus, (line, wanted) = spelled(toy.TRAIN, "ã"), spelled(toy.TEST, "â")[0]
    assert "â" in wanted
    model = train(corpus, spelled(toy.DEV, "â"))
    assert model.translate([line]) == model.retrain(corpus).translate([line]) == [wanted]
    assert "ã" in train(corpus, spelled(toy.DEV, "ã")).translate([line])[0]


def test_the_texts_may_be_iterators_and_their_repeats_count_once(with_text, saved):
    texts = {"source_text": iter(SOURCES * 2), "target_text": iter(["", *TARGETS])}
    assert saved(ssmt.Translator.train(CORPUS, DEV, **TEXTS | texts)) == saved(with_text)


def test_a_hyphenated_word_is_not_guessed_from_one_of_its_parts():
    words = [f"nu-{noun}" for noun, _ in inflected.NOUNS[50:90]]
    texts = TEXTS | {"source_text": SOURCES + [f"lo {word} ." for word in words]}
    model = ssmt.Translator.train(CORPUS, **texts, tune=False)
    assert PLURAL in {guess.source for guess in model.guesses()}
    bare = {(word, english) for word, (_, english) in zip(words, inflected.NOUNS[50:], strict=False)}
    assert not bare & {guess[:2] for guess in model.guesses()}


def test_apostrophes_and_spaces_of_tokenised_text_are_made_consistent(train):
    def varied(line):
        line = line.replace("robot", "ro'bot")
        return generator.choice(
            [line, line, line.replace("'", "’"), line.replace("'", " ’ ").replace(".", " .")]
        )

    generator = random.Random(0)
    model = train([(source, varied(target)) for source, target in toy.pairs(toy.TRAIN)], tune=False)
    texts = [one.text for one in model.nbest(["Le robot noir voit le train rouge."], 50)[0]]
    assert texts[0] == "The black ro'bot sees the red train."
    assert not any("’" in text or " ." in text for text in texts)
