"""Pairs as Python programs hold them: lists of tokens, arrays, data frames and data sets."""

import itertools
import pickle
from importlib import import_module

import numpy as np
import pytest
import ssmt
import toy

pytestmark = pytest.mark.filterwarnings("error::ssmt.SsmtWarning")

PAIRS = toy.tokenized_pairs(toy.TEST)
FRENCH, ENGLISH = toy.sides(PAIRS)
# Each noun is one token of two words, with a comma that a check for raw text would object to.
TOKENS = [
    tuple(
        [f"{word} {word}," if at in nouns else word for at, word in enumerate(side.split())]
        for side, nouns in sides
    )
    for sides in (zip(pair, [(1, 5), (2, 6)], strict=True) for pair in PAIRS)
]
TABLES = {
    "pandas": lambda columns: import_module("pandas").DataFrame(columns),
    "polars": lambda columns: import_module("polars").DataFrame(columns),
    "polars lazy": lambda columns: import_module("polars").LazyFrame(columns),
    "pyarrow": lambda columns: import_module("pyarrow").table(columns),
    "datasets": lambda columns: import_module("datasets").Dataset.from_dict(columns),
    "datasets streamed": lambda columns: TABLES["datasets"](columns).to_iterable_dataset(),
    "builtins columns": dict,
    "builtins records": lambda columns: [
        dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
    ],
}


@pytest.fixture(params=TABLES)
def table(request):
    pytest.importorskip(request.param.split()[0])
    return TABLES[request.param]


@pytest.fixture(scope="module")
def aligner():
    return ssmt.Aligner.train(PAIRS)


@pytest.mark.parametrize("raw", [None, False, True])
def test_links_index_the_given_tokens(raw):
    aligner = ssmt.Aligner.train(TOKENS, raw=raw)
    (found,) = aligner.align(TOKENS[:1])
    assert (found.source, found.target, found.links) == (*TOKENS[0], toy.LINKS)
    assert [end - start for start, end in found.source_offsets] == list(map(len, found.source))
    assert pickle.loads(pickle.dumps(found)).as_dict() == found.as_dict()


@pytest.mark.parametrize("odd", ["", " ", "\n", "a\N{NO-BREAK SPACE}b", "\x1c"])
def test_an_empty_or_odd_token_keeps_its_place(aligner, odd):
    source = [odd, *FRENCH[0].split()]
    (found,) = aligner.align([(np.array(source), tuple(ENGLISH[0].split()))])
    assert found.source == source
    assert [link for link in found.links if link[0]] == [(i + 1, j) for i, j in toy.LINKS]


def test_raw_text_is_still_tokenised_beside_tokens(aligner):
    source, target = TOKENS[0][0], ENGLISH[0].replace(" .", ".").replace(" !", "!")
    mixed, plain = aligner.align([(source, target), (FRENCH[0], target)], raw=True)
    assert (mixed.source, mixed.target) == (source, ENGLISH[0].split())
    assert mixed.links == plain.links == toy.LINKS


def test_forced_and_gold_links_index_the_given_tokens(aligner):
    assert (7, 0) in aligner.align(TOKENS[:1], forced=np.array([[[7, 0]]]))[0].links
    with pytest.raises(ssmt.InputError, match="outside its 8 and 8"):
        ssmt.GoldCorpus(TOKENS[:1], [[(8, 8)]])
    with pytest.raises(ssmt.InputError, match="raw=False"):
        ssmt.Aligner.train(TOKENS[:1], forced=[[(0, 0)]], raw=True)
    gold = ssmt.GoldCorpus(TOKENS[:10], np.array([toy.LINKS] * 10))
    assert ssmt.Aligner.train(TOKENS, labelled=gold, l2=10).align(TOKENS[-1:])[0].links == toy.LINKS


def test_a_translator_gets_the_spaces_of_tokens(train):
    model = train(TOKENS, TOKENS[:5], tokenized=True, tune=False)
    assert model.translate([" ".join(TOKENS[0][0])]) == [" ".join(TOKENS[0][1])]
    assert model.learn([(["a b"], ["c d", ""])]).learned_pairs == [("a b", "c d")]
    assert ssmt.DevSet([["a b", "c"]], [["d"]]).sources == ["a b c"]


def test_columns_are_chosen_by_name(table):
    columns = {"id": list(range(len(PAIRS))), "target": ENGLISH, "source": FRENCH}
    assert list(ssmt.Corpus(table(columns))) == PAIRS
    corpus = ssmt.Corpus(
        table({"de": ENGLISH, "en": ENGLISH, "French": FRENCH}), source_lang="fr", target_lang="en"
    )
    assert (list(corpus), corpus.languages) == (PAIRS, ("fr", "en"))
    named = table({"Sentence 2": ENGLISH, "source": ENGLISH, "Sentence 1": FRENCH})
    assert list(ssmt.Corpus(named, source_lang="Sentence 1", target_lang="Sentence 2")) == PAIRS


@pytest.mark.parametrize("names", [("fr", "en"), ("left", "right")])
def test_two_columns_are_taken_in_order_unless_one_is_named(table, names):
    pairs = table(dict(zip(names, (FRENCH, ENGLISH), strict=True)))
    assert list(ssmt.Corpus(pairs)) == PAIRS
    assert list(ssmt.Corpus(pairs, source_lang=names[1]).swapped()) == PAIRS


def test_a_column_of_translations_is_read(table):
    pairs = table({"translation": [{"en": english, "fr": french} for french, english in PAIRS]})
    assert list(ssmt.Corpus(pairs, source_lang="fr")) == PAIRS
    with pytest.warns(ssmt.SsmtWarning, match="source is taken from 'en'.*source_lang"):
        assert list(ssmt.Corpus(pairs).swapped()) == PAIRS


def test_a_missing_cell_is_an_empty_side(table):
    assert list(ssmt.Corpus(table({"source": ["a", None], "target": [None, "b"]}))) == [("a", ""), ("", "b")]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"a": ["x"], "b": ["y"], "c": ["z"]}, "the keys are 'a', 'b', 'c'"),
        ({"fr": ["x"], "en": ["y"], "de": ["z"]}, "choose two with Corpus"),
        ({"id": ["x"], "sentence": ["y"]}, "the keys are"),
        ({"text": ["x"], "label": [1]}, "'label' holds no text"),
        ({"source": [[101, 7]], "target": [[101, 8]]}, "'source' holds no text"),
        ({"translation": [{"language": ["fr", "en"], "translation": ["x", "y"]}]}, "the keys are"),
    ],
)
def test_an_unclear_table_is_refused(table, columns, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        ssmt.Corpus(table(columns))


def test_every_function_takes_a_table(table, aligner):
    pairs = table({"source": FRENCH, "target": ENGLISH})
    assert aligner.align(pairs) == aligner.align(PAIRS)
    assert aligner.update(pairs).info()["pairs"] == 2 * len(PAIRS)
    assert list(ssmt.score_pairs(pairs, aligner)) == list(ssmt.score_pairs(PAIRS, aligner))
    assert list(ssmt.filter_pairs(pairs, aligner)) == list(ssmt.filter_pairs(PAIRS, aligner))
    assert ssmt.DevSet.of(pairs).sources == FRENCH
    tokens = table(dict(zip(("src_tokens", "tgt_tokens"), toy.sides(TOKENS), strict=True)))
    assert [(found.source, found.target) for found in aligner.stream(tokens)] == TOKENS


def test_records_are_streamed(aligner):
    endless = itertools.repeat({"source": FRENCH[0], "target": ENGLISH[0]})
    assert next(aligner.stream(endless)).links == toy.LINKS


def test_pandas_gives_what_spreadsheets_hold():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([("a", 2024), (pandas.NA, "b")], index=[7, 3])
    assert list(ssmt.Corpus(frame)) == [("a", "2024"), ("", "b")]


def test_a_dictionary_may_be_a_table_or_an_array():
    pandas = pytest.importorskip("pandas")

    def links(dictionary):
        return ssmt.Aligner.train([("a c", "d b")], dictionary=dictionary).align([("a c", "d b")])

    terms = pandas.DataFrame({"source": ["a"], "target": ["b"], "weight": [3]})
    assert links(terms) == links([("a", "b", 3)]) != links(np.array([("a", "b")])) == links({"a": "b"})


def test_synonyms_and_several_references_are_not_taken_for_tokens():
    with pytest.raises(ssmt.InputError, match="one string for each term"):
        ssmt.Aligner.train(PAIRS, dictionary={"chat": ["cat", "tomcat"]})
    with pytest.raises(ssmt.InputError, match="several references"):
        ssmt.DevSet.of([("un chat", ["a cat", "one cat"])])


def test_arrays_are_read_by_row():
    assert list(ssmt.Corpus(np.array(PAIRS))) == PAIRS
    named = np.array([pair[::-1] for pair in PAIRS], dtype=[("target", "U99"), ("source", "U99")])
    assert list(ssmt.Corpus(named)) == PAIRS


def test_lines_to_translate_or_to_model_may_be_lists_of_tokens(model):
    assert model.translate([line.split() for line in FRENCH]) == model.translate(FRENCH)
    tokens = [np.array(line.split()) for line in ENGLISH]
    with pytest.warns(ssmt.SsmtWarning, match="too small"):
        of_tokens, of_text = map(ssmt.LanguageModel.train, (tokens, ENGLISH))
    assert of_tokens.score(tokens) == of_text.score(ENGLISH)


@pytest.mark.parametrize("item", [None, float("nan"), PAIRS[0], [1, 2]])
def test_a_line_that_is_not_text_is_named(model, item):
    for function in (model.translate, ssmt.LanguageModel.train):
        with pytest.raises(ssmt.InputError, match="item 1 is"):
            function([FRENCH[0], item])


def test_what_is_not_pairs_or_lines_is_refused(model):
    datasets = pytest.importorskip("datasets")
    pairs = datasets.Dataset.from_dict({"source": FRENCH, "target": ENGLISH})
    with pytest.raises(ssmt.InputError, match=r"dataset\['train'\]"):
        ssmt.Corpus(datasets.DatasetDict(train=pairs))
    with pytest.raises(ssmt.InputError, match=r"\.items\(\)"):
        ssmt.Corpus(dict(PAIRS))
    for lines in (pairs, pairs.to_pandas()):
        with pytest.raises(ssmt.InputError, match="one of its columns"):
            model.translate(lines)
