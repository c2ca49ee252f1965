import random

import pytest
import ssmt
from ssmt.data.dictionary import weighted_terms
from ssmt.errors import InputError, SsmtWarning

TERMS = {
    "pression artérielle": "blood pressure",
    "chlorure de sodium": "sodium chloride",
    "notice": "package leaflet",
    "Royaume-Uni": "United Kingdom",
}
SYLLABLES = [first + second for first in "bcfgkmnprstv" for second in "aiou"]
RANDOM = random.Random(1)
NOUNS = [tuple("".join(RANDOM.choices(SYLLABLES, k=4)) for _ in range(2)) for _ in range(150)]
VERBS = [("voit", "sees"), ("a", "has"), ("est", "is"), ("suit", "follows")]
CLAUSES = [
    ("le {0} {2} le {1}.", "the {0} {2} the {1}."),
    ("un {0} {2} le {1}, et le {3}.", "a {0} {2} the {1}, and the {3}."),
    ("le {0} de ce {1} {2} un {3}.", "the {0} of this {1} {2} a {3}."),
    ("{0}: le {1} de la {3}", "{0}: the {1} from the {3}"),
]


def pair(nouns):
    first, second, third = RANDOM.sample(nouns, 3)
    parts = zip(RANDOM.choice(CLAUSES), first, second, RANDOM.choice(VERBS), third, strict=True)
    lines = (clause.format(*words) for clause, *words in parts)
    return tuple(line[0].upper() + line[1:] for line in lines)


PAIRS = [pair(NOUNS + [*TERMS.items()] * 5) for _ in range(800)]


@pytest.fixture(scope="module")
def aligner():
    return ssmt.Aligner.train(PAIRS, raw=True)


@pytest.fixture(scope="module")
def terms(aligner):
    return ssmt.extract_terms(PAIRS, aligner)


@pytest.fixture(scope="module")
def translator(train):
    return train(PAIRS, tune=False)


def test_whole_terms_come_first_and_their_parts_and_function_words_never(terms):
    assert dict(list(terms.glossary().items())[: len(TERMS)]) == TERMS
    assert not terms.glossary().keys() & {"pression", "chlorure de", "sodium", "le", "de", "et", "Le"}
    assert [term.score for term in terms] == sorted((term.score for term in terms), reverse=True)


def test_case_is_folded_and_a_repeated_pair_counts_once(aligner, terms):
    for term in terms[: len(TERMS)]:
        assert term.count == sum(source.lower().count(term.source.lower()) for source, _ in set(PAIRS))
    again = PAIRS + [(source.upper(), target.upper()) for source, target in PAIRS[:50]] + PAIRS[:50]
    assert ssmt.extract_terms(again, aligner) == terms


def test_threads_change_nothing(aligner):
    assert ssmt.extract_terms(PAIRS, aligner, threads=1) == ssmt.extract_terms(PAIRS, aligner, threads=3)


def test_options_narrow_the_list(aligner, terms):
    assert ssmt.extract_terms(PAIRS, aligner, limit=3) == terms[:3]
    assert {*ssmt.extract_terms(PAIRS, aligner, min_words=2, min_count=20).glossary()} == {
        "pression artérielle",
        "chlorure de sodium",
    }


def test_a_term_may_have_several_translations():
    pairs = [(a, b if at % 3 else b.replace("package leaflet", "insert")) for at, (a, b) in enumerate(PAIRS)]
    terms = ssmt.extract_terms(pairs, top=3)
    found = {term.target: term.probability for term in terms if term.source == "notice"}
    assert found == pytest.approx({"package leaflet": 2 / 3, "insert": 1 / 3}, abs=0.15)
    assert terms.glossary()["notice"] == "package leaflet"


def test_what_general_text_has_as_often_is_not_typical(aligner):
    general = [pair(NOUNS[:5] + [("pression artérielle", "")] * 3)[0] for _ in range(2000)]
    order = list(ssmt.extract_terms(PAIRS, aligner, general_text=general).glossary())
    assert order.index("chlorure de sodium") < len(TERMS) < 100 < order.index("pression artérielle")
    with pytest.raises(InputError, match="in the source language"):
        ssmt.extract_terms(PAIRS, aligner, general_text=["Nothing here resembles it."])


def test_a_translator_gives_terms_and_words(translator):
    found = ssmt.extract_terms(model=translator).glossary()
    assert {source: found[source.lower()] for source in TERMS} == TERMS
    assert ssmt.Lexicon.of_model(translator).translations("voit", top=1)[0].target == "sees"
    assert ssmt.Lexicon.of_corpus(PAIRS[:5], translator).translations("le", top=1)[0].target == "the"


def test_too_little_text_gives_a_warning():
    with pytest.warns(SsmtWarning, match="no terms were found"):
        assert ssmt.extract_terms([("le chat", "the cat")]) == []


def test_the_list_is_a_glossary_and_a_dictionary(shell, terms, translator):
    shell.write("pairs.tsv", map("\t".join, PAIRS))
    shell.run("lexicon pairs.tsv --terms -o terms.tsv")
    assert dict(ssmt.read_dictionary(shell.folder / "terms.tsv")) == terms.glossary()
    lines = ["Pression artérielle", "Le chlorure de sodium."]
    out, _ = shell.run("translate model.ssmt --glossary terms.tsv", lines)
    assert out == ["Blood pressure", "The sodium chloride."]
    translator.save(shell.folder / "own.ssmt")
    out, _ = shell.run("lexicon --model own.ssmt --min-words 3 --limit 1")
    assert [line.split("\t")[:2] for line in out[1:]] == [["chlorure de sodium", "sodium chloride"]]


def test_terms_and_a_lexicons_entries_are_dictionaries_as_they_are(aligner, terms, translator):
    assert translator.translate(["chat"], glossary=[terms[0]._replace(source="chat")]) == [terms[0].target]
    for entries in (terms, list(ssmt.Lexicon.of_corpus(PAIRS, aligner).entries(min_count=5))):
        ((sources, targets, weights),) = weighted_terms(entries).batches(len(entries))
        assert list(zip(sources, targets, strict=True)) == [entry[:2] for entry in entries]
        assert list(weights) == pytest.approx([entry.probability for entry in entries])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("train.fr train.en --terms --format marian", "single words"),
        ("train.fr train.en --min-words 4 --max-words 3", "the fewest words"),
        ("train.fr train.en --general-text dev.fr -o dev.fr", "also an input"),
        ("--model model.ssmt --terms --method hmm", "not for a translator"),
    ],
)
def test_mistakes(shell, options, cause):
    assert cause in shell.refusal(f"lexicon {options}")


def test_medical_terms_are_among_the_first(data):
    corpus = ssmt.Corpus.read(data / "emea/pool.fr", data / "emea/pool.en")
    found = ssmt.extract_terms(corpus, limit=200).glossary()
    assert found["autorisation de mise sur le marché"] == "marketing authorisation"
    assert found["pression artérielle"] == "blood pressure"
    assert "fois par jour" not in found
