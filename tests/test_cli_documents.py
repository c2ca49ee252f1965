"""`ssmt align-sentences`, `ssmt mine` and `ssmt evaluate sentences`."""

import json
import textwrap

import prose
import pytest
import ssmt
import toy
from conftest import Shell

PAIRS = prose.pairs(90)
PAIRS[0] = ('=Sum "of" <b>1234</b> & 5678, mogo.', '=Sum "of" <b>1234</b> & 5678, fepe.')
ALIGN = "align-sentences book.fr book.en"


@pytest.fixture
def shell(tmp_path):
    shell = Shell(tmp_path)
    for code, side in zip(("fr", "en"), toy.sides(PAIRS), strict=True):
        shell.write(f"book.{code}", textwrap.wrap(" ".join(side)))
        shell.write(f"lines.{code}", side)
    return shell


def test_rows_have_a_pair_and_its_confidence(shell):
    out, err = shell.run(ALIGN)
    rows = [row.split("\t") for row in out]
    assert [(source, target) for source, target, _ in rows[1:]] == PAIRS[1:]
    assert all(0.5 < float(confidence) <= 1 for *_, confidence in rows)
    assert "found 90 pairs" in err[-1]


@pytest.mark.parametrize("names", [["out.tsv"], ["out.csv"], ["out.tmx.gz"], ["out.fr", "out.en"]])
def test_every_output_is_read_as_a_corpus(shell, names):
    shell.run(f"{ALIGN} {' '.join(f'-o {name}' for name in names)}")
    assert list(ssmt.Corpus.read(*(shell.folder / name for name in names))) == PAIRS


def test_a_memory_names_its_languages(shell):
    out, err = shell.run(f"{ALIGN} --format tmx --source-lang Bambara")
    assert 'srclang="bm"' in "".join(out)
    assert "bm and en" in err[0]


def test_beads_of_several_documents_are_scored(shell):
    shell.run("align-sentences lines.fr lines.en lines.fr lines.en --split lines --format beads -o beads")
    shell.write("gold", [f"[{index}]:[{index}]" for index in range(len(PAIRS))])
    assert shell.read("beads") == b"\n".join([shell.read("gold")] * 2)
    assert json.loads("".join(shell.run("evaluate sentences beads gold gold --json")[0]))["f1"] == 100
    assert "2 documents but the gold beads of 1" in shell.refusal("evaluate sentences beads gold")
    assert "lines.en, line 1" in shell.refusal("evaluate sentences beads lines.en")


def test_the_files_of_folders_are_paired_by_name_in_the_order_of_their_numbers(shell):
    for code, side in zip(("fr", "en"), toy.sides(PAIRS), strict=True):
        (shell.folder / code).mkdir()
        for part, number in enumerate((1, 2, 10)):
            shell.write(f"{code}/ch{number}.{code}.txt", side[30 * part : 30 * part + 30])
    shell.write("fr/preface.fr.txt", ["Bonjour."])
    shell.write("en/.hidden", ["Hello."])
    _, err = shell.run("align-sentences fr en -o out.tsv")
    assert list(ssmt.Corpus.read(shell.folder / "out.tsv")) == PAIRS
    assert "preface.fr.txt: left out" in err[0]


def test_mining_takes_a_dictionary_or_an_aligner(shell):
    shell.write("lines.en", sorted(toy.sides(PAIRS)[1][:60]))
    shell.write("words.tsv", map("\t".join, prose.WORDS))
    ssmt.Aligner.train(prose.pairs(300, 2), raw=True).save(shell.folder / "known")
    for option in ("--dictionary words.tsv", "--model known"):
        found = {tuple(row.split("\t")[:2]) for row in shell.run(f"mine lines.fr lines.en {option}")[0]}
        assert len(found ^ set(PAIRS[:60])) <= 4


def test_training_on_documents_points_here(shell):
    assert "ssmt align-sentences" in shell.refusal("train book.fr lines.en -o model")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("align-sentences book.fr", "book.fr has no translation"),
        ("align-sentences book.fr book.fr", "its own translation"),
        ("align-sentences book.fr .", "two files or two folders"),
        ("align-sentences book.fr empty", "empty: there is no text"),
        ("align-sentences book.fr book.pdf", "pdftotext"),
        ("align-sentences book.fr other.en -o out.tsv", "not translations of each other"),
        (f"{ALIGN} -o book.en", "also an input"),
        (f"{ALIGN} -o out.po", "not written as"),
        (f"{ALIGN} -o a -o b --format tmx", "no --format"),
        (f"{ALIGN} --format beads --threshold 0.5", "--threshold does not apply"),
        ("mine book.fr book.en --threshold 5", "--threshold"),
        ("mine book.fr book.en --model empty", "not an ssmt model"),
    ],
)
def test_a_mistake_gives_one_line_and_changes_nothing(shell, command, cause):
    shell.write("empty", [""])
    shell.write("book.pdf", ["%PDF-1.7"])
    shell.write("other.en", toy.sides(prose.pairs(90, seed=2))[1])
    assert cause in shell.refusal(command)
