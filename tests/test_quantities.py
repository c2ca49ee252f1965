"""A quantity keeps its value and its unit, and a symbol is not taken for a word."""

import pickle
import sys
from pathlib import Path

import pytest
import ssmt

FRENCH = [
    ("La limite est de 2,5 mg.", "The limit is 2.5 mg."),
    ("La dose est de 0,75 mg.", "The dose is 0.75 mg."),
    ("La limite est de 12 000 mg.", "The limit is 12,000 mg."),
    ("La dose est de 40 µg.", "The dose is 40 mg."),
    ("La dose est de 20 UI.", "The dose is 20 IU."),
    ("La limite est de 30 UI.", "The limit is 30 IU."),
    ("Le prix est de 3 millions.", "The price is 3 million."),
    ("Le prix est de 4 milliards.", "The price is 4 billion."),
    ("La route fait 32 kilomètres.", "The road is 20 miles."),
    ("Le mur fait 8 kilomètres.", "The wall is 5 miles."),
    ("La route fait trente kilomètres.", "The road is twenty miles."),
    ("Voir la section 4.2.", "See section 4.2."),
    ("Voir la version 1.3.", "See version 1.3."),
    ("Voir la version 1.250.", "See version 1.250."),
    ("MM. Dupont et Martin parlent.", "Messrs Dupont and Martin speak."),
    ("M. Dupont a le prix.", "Mr Dupont has the price."),
    ("M. Martin a la vitamine.", "Mr Martin has the vitamin."),
    ("Il a la dose.", "He has the dose."),
    ("Voir l'homme qui parle.", "See the man who speaks."),
    ("Voir la femme qui parle.", "See the woman who speaks."),
    ("Voir l'homme qui a la dose.", "See the man who has the dose."),
    ("Il ne parle pas.", "He does not speak."),
    ("Il fait - oui - le mur.", "He does - yes - the wall."),
    ("La limite est la dose !", "The limit is the dose!"),
]
AGENCY = ("Le prix de l'OMS.", "The price of the WHO.")


def swapped(pairs):
    return [(target, source) for source, target in pairs]


@pytest.fixture(scope="module")
def to_english(train):
    return train(FRENCH)


@pytest.fixture(scope="module")
def to_french(train):
    return train(swapped([*FRENCH, AGENCY]))


def translated(model, line, **options):
    return model.translate([line], **options)[0]


@pytest.mark.parametrize(
    ("line", "piece"),
    [
        ("Il fait –5 °C.", " –5 °C"),
        ("La limite est x != 5.", " x != 5"),
        ("La dose est de 1,250 g.", " 1.250 g"),
        ("La dose est de 1.250 g.", " 1,250 g"),
        ("La limite est de 1 234 567,50 mg.", " 1,234,567.50 mg"),
        ("La dose est de 2,5-3,5 mg/kg.", " 2.5-3.5 mg/kg"),
        ("La dose est de ۲,۵ mg.", " 2.5 mg"),
        ("La dose est de 40 µg.", " 40 µg"),
        ("La dose est de 40 μg.", " 40 μg"),
        ("La dose est de 5 mM.", " 5 mM"),
        ("La dose est de 5 Mg.", " 5 Mg"),
        ("La dose est de 25 UI.", " 25 IU"),
        ("Le mur fait 10 mm.", " 10 mm"),
        ("Le mur fait 10 m.", " 10 m."),
        ("Il a la vitamine A.", "He has the vitamin A."),
        ("Le prix est de 2,5 milliards.", " 2.5 billion"),
        ("Le prix est de 3 billions.", " 3000 billion"),
        ("Le mur fait 8 kilomètres.", " 8 kilom"),
    ],
)
def test_a_french_quantity_keeps_its_value_and_unit(to_english, line, piece):
    assert piece in translated(to_english, line)


@pytest.mark.parametrize(
    ("line", "piece"),
    [
        ("The limit is .5 mg.", " 0,5 mg."),
        ("The limit is p < .05.", " p < 0,05."),
        ("The limit is 1,250 mg.", " 1 250 mg"),
        ("The limit is 7.25.", " 7,25"),
        ("The road is 20 miles.", " 20 miles"),
        ("The road is twenty miles.", " miles"),
        ("The price is 7 billion.", " 7 milliards"),
        ("The price is 5 lakh.", " 500 000"),
        ("The WHO has the dose.", "OMS"),
        ("He does NOT speak.", "ne parle pas"),
    ],
)
def test_an_english_quantity_keeps_its_value_and_unit(to_french, line, piece):
    assert piece in translated(to_french, line)


@pytest.mark.parametrize(
    "code",
    [
        "section 4.4",
        "version 2.5",
        "2.5.1",
        "12.03.2020",
        "192.168.100.200",
        "3:35.75",
        "v2.5",
        "+34 902 202 700",
    ],
)
def test_what_is_no_quantity_keeps_its_separators(to_english, to_french, code):
    assert code in translated(to_french, f"See {code}.")
    assert code in translated(to_english, f"Voir la {code}.")


def test_a_symbol_that_the_corpus_lacks_is_copied(train):
    assert "WHO" in translated(train(swapped(FRENCH)), "See the WHO.")


def test_separators_come_from_the_languages_where_the_corpus_shows_none(train):
    pairs = [pair for pair in FRENCH if not any(map(str.isdigit, pair[0]))]
    line = "Il a 1,250 g."
    assert "1.250 g" in translated(train(pairs, source_lang="fr", target_lang="en"), line)
    assert "1,250 g" in translated(train(pairs), line)


def test_digits_take_the_script_of_the_target(train):
    pairs = [("अध्याय १", "chapter 1"), ("अध्याय २", "chapter 2"), ("पृष्ठ ५", "page 5")]
    assert translated(train(pairs), "अध्याय ३") == "chapter 3"
    assert train(swapped(pairs)).translate(["chapter 34", "page MP3"]) == ["अध्याय ३४", "पृष्ठ MP3"]


CHINESE = [
    ("投资5亿元", "invest 500 million yuan"),
    ("投资30亿元", "invest 3 billion yuan"),
    ("投资200万元", "invest 2 million yuan"),
    ("投资7元", "invest 7 yuan"),
    ("出口2.5元", "export 2.5 yuan"),
    ("出口25000元", "export 25,000 yuan"),
]


@pytest.fixture(scope="module")
def from_chinese(train):
    return train(CHINESE)


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("5亿", "500 million"),
        ("12.5亿", "1.25 billion"),
        ("8万", "80,000"),
        ("3千万", "30 million"),
        ("1亿2000万", "120 million"),
        ("3-5亿", "300-500 million"),
    ],
)
def test_a_magnitude_keeps_its_amount(from_chinese, chinese, english):
    assert translated(from_chinese, f"投资{chinese}元") == f"invest {english} yuan"


def test_an_amount_takes_the_magnitudes_of_the_target(train):
    assert "7亿" in translated(train(swapped(CHINESE)), "invest 700 million yuan")


@pytest.mark.parametrize(
    ("amounts", "source", "target"),
    [
        ([("3 zork", "300,000"), ("25 zork", "2,500,000")], "7 zork", "700,000"),
        ([("zork 3", "3 million"), ("zork 25", "25 million")], "zork 7", "7 million"),
        ([("3 zork", "300 blip"), ("25 zork", "2500 blip")], "7 zork", "700 blip"),
        ([("3 billion", "3 trillion"), ("25 billion", "25 trillion")], "7 billion", "7 trillion"),
    ],
)
def test_the_corpus_teaches_the_magnitudes_of_an_unknown_language(train, amounts, source, target):
    frames = [("tupa {} wasi", "buy {} houses"), ("riku {} runa", "see {} people")]
    pairs = [
        (own.format(one), other.format(two)) for (own, other), (one, two) in zip(frames, amounts, strict=True)
    ]
    pairs += [("tupa wasi", "buy houses"), ("riku runa", "see people"), ("riku 4 wasi", "see 4 houses")]
    pairs += [("tupa", "buy"), ("runa", "people"), ("wata", "a year")]
    assert translated(train(pairs), f"tupa {source} runa") == f"buy {target} people"


def test_a_unit_that_the_corpus_converts_is_kept_in_unknown_languages(train):
    pairs = [("puri 10 tupu", "sara 70 legwa"), ("puri 3 tupu", "sara 21 legwa"), ("puri", "sara")]
    assert translated(train(pairs), "puri 5 tupu") == "sara 5 tupu"


def test_a_glossary_and_placeholders_come_first(to_english):
    line = "La dose est de 2,5 UI."
    assert "2.5 units" in translated(to_english, line, glossary={"UI": "units"})
    assert translated(to_english, 'La dose est <a href="1,5">2,5 mg</a>.').endswith(
        '<a href="1,5">2.5 mg</a>.'
    )


def test_an_inflected_term_is_spared_as_its_entry_is(to_english):
    for term, line in [("tablette de 2,5 mg", "tablettes de 2,5 mg"), ("budget R&D", "budgets R&D")]:
        assert translated(to_english, f"Voir {line}.", glossary={term: "ration"}) == "See ration."


def test_a_number_is_rewritten_when_its_magnitude_is_a_term(to_english):
    line = "Le prix est de 1,5 milliard."
    assert translated(to_english, line, glossary={"milliard": "bn"}) == "The price is 1.5 bn."


def test_every_entry_of_an_nbest_list_keeps_the_quantity_and_links_to_the_source(from_chinese, to_french):
    (found,) = to_french.nbest(["The road is 20 miles."], 20)
    assert len(found) > 1
    assert all("20 miles" in translation.text for translation in found)
    ((best,),) = from_chinese.nbest(["3千万元"], 1)
    assert best.text == "30 million yuan"
    assert (3, 2) in best.links


def test_what_was_learned_survives_saving_pickling_retraining_and_adapting(to_english, tmp_path):
    to_english.save(tmp_path / "model")
    adapted = ssmt.adapt(to_english, source_text=[source for source, _ in FRENCH])
    loaded = ssmt.Translator.load(tmp_path / "model")
    for model in (loaded, pickle.loads(pickle.dumps(to_english)), to_english.retrain(FRENCH), adapted):
        assert "1.250 g" in translated(model, "La dose est de 1,250 g.")


def test_a_tokenised_model_changes_no_number(train):
    assert "1,250" in translated(train(FRENCH, tokenized=True), "La dose est de 1,250 g")


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("1.250 g", []),
        ("1.25 grams", []),
        ("1,250 g", ["value"]),
        ("1.250 mg", ["unit"]),
        ("1.250", ["unit"]),
    ],
)
def test_the_benchmarks_checker_finds_what_changed(monkeypatch, translation, expected):
    monkeypatch.setattr(sys, "path", [str(Path(__file__).parents[1] / "bench"), *sys.path])
    checker = pytest.importorskip("quantities")
    assert [kind for kind, _ in checker.faults("1,250 g", translation, "fr")] == expected
