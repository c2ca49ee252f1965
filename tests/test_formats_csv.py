import csv
import io
import random

import pytest
from ssmt import InputError, SsmtWarning
from ssmt.corpora.output_rows import output_rows

pytestmark = pytest.mark.filterwarnings("error")

PAIRS = [("oui, merci", "yes, thanks"), ("un chien", "a dog")]
COMMAS = '"oui, merci","yes, thanks"\nun chien,a dog\n'
SEMICOLONS = "oui, merci;yes, thanks\nun chien;a dog\n"


@pytest.mark.parametrize("name", ["pairs.csv", "pairs"])
@pytest.mark.parametrize(
    "text",
    [
        COMMAS,
        SEMICOLONS,
        SEMICOLONS.replace(";", "|"),
        SEMICOLONS.replace(";", "\t"),
        "\ufeffsep=;\r\n" + SEMICOLONS.replace("\n", "\r\n"),
        '"sep=,"\nsourceText,targetText\n' + COMMAS,
        "input;output\n" + SEMICOLONS,
        'source, target\n"oui, merci", "yes, thanks"\nun chien, a dog',
        "id;target;source;output\n1;yes, thanks;oui, merci;0,5\n2;a dog;un chien;0,7\n",
        SEMICOLONS.replace("\n", ";0,5\n"),
    ],
)
def test_exports_give_the_same_pairs(read, text, name):
    assert list(read(text, name)) == PAIRS


def test_a_title_is_skipped_and_lines_are_those_of_the_file(read):
    with pytest.warns(SsmtWarning, match="skipped line 4 as a header, and the lines above"):
        corpus = read('sep=;\nPhrases, 2024;\n;\nfr;en\n"un\ndeux";"one\ntwo"\n' + SEMICOLONS, "a.csv")
    assert list(corpus) == [("un\ndeux", "one\ntwo"), *PAIRS]
    assert [corpus.line_number(index) for index in range(3)] == [5, 8, 9]


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_cells_come_back_and_rows_can_be_written_again(read, separator, quoting):
    rng = random.Random(1)
    cells = ["x" + "".join(rng.choices('ab "\t\n,;|', k=rng.randrange(6))) for _ in range(100)]
    pairs = list(zip(cells[::2], cells[1::2], strict=True))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    writer.writerows([("source", "target"), *pairs])
    corpus = read(text.getvalue(), "a.csv")
    assert list(corpus) == pairs
    header, rows = output_rows(corpus, ["-"])
    written = [row for (row,) in rows]
    assert len(written) == len(pairs)
    assert "\n".join([*header, *written, ""]) == text.getvalue()


def test_excels_unicode_text_needs_its_encoding(read):
    data = ("source\ttarget\r\n" + COMMAS.replace('",', '"\t').replace("n,", "n\t")).encode("utf-16")
    with pytest.raises(InputError, match=r"line 1: .*--encoding"):
        read(data, "a.txt")
    assert list(read(data, "a.txt", encoding="utf-16")) == PAIRS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (COMMAS + "oui, merci,yes\nun,a\n", "line 3: the row has 3 columns instead of 2.*in quotes"),
        (COMMAS + '"Oui" dit-il,yes\n', "line 3: the row is not valid CSV"),
        (COMMAS + '"Oui,yes\nnon,no\n', "line 3: the row is not valid CSV"),
        ("Phrases\n" + SEMICOLONS, "line 1: 'Phrases' has no semicolon.*title"),
        ("chat;cat,feline\n", "either the comma or the semicolon.*sep="),
        ("chat\nchien\n", "line 1: 'chat' has no comma"),
    ],
)
def test_a_table_in_doubt_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        list(read(text, "a.csv"))


@pytest.mark.parametrize("text", ["Oui, merci.\nNon, merci.\n", "oui , merci\n", "Il mesure 1,80 m.\n"])
def test_one_side_of_a_corpus_is_not_taken_for_csv(read, text):
    with pytest.raises(InputError, match="there is no tab"):
        read(text, "train.fr")
