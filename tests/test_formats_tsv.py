import csv
import io
import random

import pytest
from ssmt.errors import InputError, SsmtWarning

pytestmark = pytest.mark.filterwarnings("error")

PAIRS = [("le chat", "the cat"), ("un chien", "a dog")]
BODY = "le chat\tthe cat\nun chien\ta dog\n"
THREE_LANGUAGES = (
    "ID\tEnglish\tde-DE\tFrench (France)\n1\tthe cat\tdie Katze\tle chat\n2\ta dog\tein Hund\tun chien\n"
)


@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.txt"])
@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "\ufeff" + BODY.replace("\n", "\r\n"),
        BODY.replace("\n", "\t\t\n"),
        "source\ttarget\n" + BODY,
        " Source text \tTRANSLATION\n" + BODY,
        "src_fr\ttgt_en\n" + BODY,
        "Français\tTranslation\n" + BODY,
        "target\tnote\tsource\nthe cat\tchecked\tle chat\na dog\t\tun chien\n",
        "id\tsource\ttarget\tnote\n1\tle chat\tthe cat\n2\tun chien\ta dog\tchecked\n",
        "1\tle chat\tthe cat\t0.93\n2\tun chien\ta dog\t1e-3\n",
        "menu.cat\tle chat\tthe cat\nmenu.dog\tun chien\ta dog\n",
        "fra\teng\tle chat\tthe cat\nfra\teng\tun chien\ta dog\n",
        "\tle chat\tthe cat\n\tun chien\ta dog\n",
        '"source"\t"target"\n"le chat"\t"the cat"\n"un chien"\t"a dog"\n',
    ],
)
def test_tables_give_the_same_pairs(read, text, name):
    assert list(read(text, name)) == PAIRS


@pytest.mark.parametrize(
    ("top", "first_line"),
    [
        ("fr\ten\n", 2),
        ("French\tEnglish\n", 2),
        ("Pets\nsource\ttarget\n", 3),
        ("Pets\t\nExported\t2024-01-31\n\t\nfr-FR\ten_GB\n", 5),
    ],
)
def test_a_guessed_header_or_a_title_is_reported(read, top, first_line):
    with pytest.warns(SsmtWarning, match=f"skipped line {first_line - 1} as a header"):
        corpus = read(top + BODY)
    assert list(corpus) == PAIRS
    assert corpus.line_number(1) == first_line + 1


@pytest.mark.parametrize(
    "first",
    [("French", "Français"), ("source", "source"), ("de la", "of the"), ("en la", "in the"), ("no", "no")],
)
def test_a_pair_is_not_mistaken_for_a_header(read, first):
    assert list(read("\t".join(first) + "\n" + BODY)) == [first, *PAIRS]


def test_languages_choose_columns(read):
    assert list(read(THREE_LANGUAGES, source_lang="fr", target_lang="en")) == PAIRS
    assert next(iter(read(THREE_LANGUAGES, source_lang="English", target_lang="de"))) == (
        "the cat",
        "die Katze",
    )
    assert list(read("en\tfr\nthe cat\tle chat\n", source_lang="fr")) == PAIRS[:1]
    assert list(read("wo\tff\n" + BODY, source_lang="wo", target_lang="ff")) == PAIRS
    assert list(read("source\ttarget\n" + BODY, source_lang="fr", target_lang="en")) == PAIRS
    assert list(read(BODY, source_lang="fr", target_lang="en")) == PAIRS


@pytest.mark.parametrize("languages", [{}, {"source_lang": "fr"}, {"source_lang": "fr", "target_lang": "it"}])
def test_columns_in_doubt_are_listed(read, languages):
    with pytest.raises(InputError, match=r"line 1: .*'English', 'de-DE', 'French \(France\)'"):
        read(THREE_LANGUAGES, **languages)


def test_a_title_that_could_be_a_pair_is_kept_and_reported(read):
    with pytest.warns(SsmtWarning, match="line 1: 'Pets' .* if it is a title"):
        assert list(read("Pets\t\n" + BODY)) == [("Pets", ""), *PAIRS]


def test_a_third_column_of_text_is_reported(read):
    with pytest.warns(SsmtWarning, match="1 is taken as the source and 2 as the target"):
        assert list(read(BODY.replace("\n", "\tby a friend\n"))) == PAIRS


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_cells_that_the_csv_module_quotes_come_back(read, quoting):
    rng = random.Random(1)
    cells = ["x" + "".join(rng.choices('ab "\t\n,', k=rng.randrange(6))) for _ in range(100)]
    pairs = [('"Oui"', "yes"), *zip(cells[::2], cells[1::2], strict=True)]
    pairs = [pair for pair in pairs if not any("\t" in cell and "\n" in cell for cell in pair)]
    text = io.StringIO()
    csv.writer(text, delimiter="\t", quoting=quoting).writerows(pairs)
    assert list(read(text.getvalue())) == pairs


def test_excel_quotes_commas_and_line_breaks(read):
    assert list(read('"oui, merci"\t"yes, thanks"\n' + BODY)) == [("oui, merci", "yes, thanks"), *PAIRS]
    corpus = read('"un\r\ndeux"\t"one\r\ntwo"\r\n' + BODY)
    assert list(corpus) == [("un\ndeux", "one\ntwo"), *PAIRS]
    assert [corpus.line_number(index) for index in range(3)] == [1, 4, 5]


@pytest.mark.parametrize(
    "pairs",
    [
        [('"Oui", dit-il.', '"Yes," he said.')],
        [('"Bonjour"', '"Hello"')],
        [("« Oui, merci. »", '"Yes, thanks."')],
        [('"Il pleut.', '"It rains.')],
        [('"Il pleut.', "It rains."), ('Il neige."', "It snows.")],
        [("Il pleut.", '"It rains.'), ('Il neige."', "It snows.")],
        [("a ||| b", "x ||| y")],
        [("", "the"), ("", ""), ("le", "")],
    ],
)
def test_text_that_only_looks_like_markup_is_kept(read, pairs):
    text = "".join(f"{source}\t{target}\n" for source, target in pairs) + BODY
    assert list(read(text, "pairs.tsv")) == pairs + PAIRS


def test_mixed_quoting_is_reported(read):
    with pytest.warns(SsmtWarning, match="line 1 is quoted .* line 2 is not"):
        assert len(read('"a ""b"""\tc\n5" disk\td\n')) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Pets\n" + BODY, "line 1: 'Pets' has no tab.*title"),
        (BODY + "a\tstray\ttab\n", "line 3: the row has 3 columns instead of 2"),
        (BODY.replace("\t", "; "), "semicolons"),
        (BODY.replace("\t", ", "), "commas"),
    ],
)
def test_a_table_in_doubt_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        list(read(text))
