"""The same text, saved in the ways that people save it, in every format of a corpus."""

import gzip
import json
import sys
import unicodedata

import pytest
import ssmt
import toy
from ssmt.projection.conll import ConllFile
from ssmt.runtime.files import InputFile

PAIRS = [("le chat", "the cat"), ("l'été", "the summer"), ("un chien", "a dog")]

# Each format's start, the form of a pair, and its end.
FORMATS = {
    "bars": ("", "{} ||| {}\n", ""),
    "tsv": ("source\ttarget\n", "{}\t{}\n", ""),
    "csv": ("source;target\n", '"{}";{}\n', ""),
    "jsonl": ("", '{{"source": "{}", "target": "{}"}}\n', ""),
    "po": ("", 'msgid "{}"\nmsgstr "{}"\n', ""),
    "tmx": (
        "<tmx>\n",
        '<tu><tuv lang="fr"><seg>{}</seg></tuv><tuv lang="en"><seg>{}</seg></tuv></tu>\n',
        "</tmx>\n",
    ),
    "xliff": (
        "<xliff>\n",
        "<trans-unit><source>{}</source><target>{}</target></trans-unit>\n",
        "</xliff>\n",
    ),
}

SAVINGS = {
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "no last newline": bytes.rstrip,
    "gzip": gzip.compress,
}


def document(name, pairs):
    start, form, end = FORMATS[name]
    return start + "".join(form.format(*pair) for pair in pairs) + end


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FORMATS)
def test_the_way_of_saving_changes_nothing(read, name, saving):
    assert list(read(SAVINGS[saving](document(name, PAIRS).encode()))) == PAIRS


@pytest.mark.parametrize("character", "\u2028\u2029\x85\x0b\x0c\x1c\x00\u00a0’\u0301")
@pytest.mark.parametrize("name", [*FORMATS, "two files"])
def test_no_character_shifts_a_side(read, tmp_path, name, character):
    pairs = [(f"le{character}chat", "the cat"), *PAIRS]
    if name == "two files":
        (tmp_path / "target").write_text("".join(f"{target}\n" for _, target in pairs))
        text, options = "".join(f"{source}\n" for source, _ in pairs), {"target_path": tmp_path / "target"}
    else:
        text, options = document(name, pairs), {}
    if name in ("tmx", "xliff") and character < " ":
        with pytest.warns(ssmt.SsmtWarning, match="1 with a character that XML forbids"):
            assert list(read(text, f"pairs.{name}")) == PAIRS
    # Python 3.10's csv module forbids NUL.
    elif (name, character) == ("csv", "\0") and sys.version_info < (3, 11):
        with pytest.raises(ssmt.InputError, match="line 2: "):
            list(read(text, f"pairs.{name}"))
    else:
        assert list(read(text, **options)) == pairs


@pytest.mark.parametrize("name", FORMATS)
def test_another_encoding_is_refused_until_it_is_named(read, name):
    text = document(name, PAIRS)
    line = text[: text.index("é")].count("\n") + 1
    with pytest.raises(ssmt.InputError, match=f"pairs, line {line}: .*--encoding"):
        list(read(text.encode("cp1252")))
    for encoding in ("cp1252", "utf-16"):
        assert list(read(text.encode(encoding), encoding=encoding)) == PAIRS


@pytest.mark.parametrize("name", ["csv", "jsonl", "tmx", "xliff"])
def test_commands_take_a_corpus_on_standard_input(shell, name):
    lines = document(name, PAIRS).splitlines()
    aligned = map(json.loads, shell.run("align - --format json", lines)[0])
    assert [(" ".join(pair["source"]), " ".join(pair["target"])) for pair in aligned] == PAIRS


TYPINGS = {
    "nfd": lambda text: unicodedata.normalize("NFD", text),
    "curly": lambda text: text.replace("'", "’"),
    "no-break": lambda text: text.replace(" ", "\u00a0"),
}


@pytest.mark.parametrize("typing", TYPINGS)
def test_the_way_of_typing_changes_no_translation(train, typing):
    model = train(
        [*toy.pairs(toy.TRAIN), ("C'est l'été", "It is summer"), ("C'est", "It is"), ("l'été", "summer")],
        tune=False,
    )
    assert model.translate([TYPINGS[typing]("C'est l'été")]) == ["It is summer"]


def test_the_storing_of_accents_changes_no_score():
    text = ["c'est déjà l'été à Noël"]
    decomposed = list(map(TYPINGS["nfd"], text))
    for output, reference in ((text, decomposed), (decomposed, text)):
        assert ssmt.evaluate_translation(output, reference).chrf == pytest.approx(100)


def test_conll_may_have_every_cell_quoted(tmp_path):
    (tmp_path / "tags").write_text('"Zoé"\t"B-PER"\n""""\t"O"\n""\t""\n"dort"\t"O"\n', encoding="utf-8")
    assert ConllFile(InputFile(tmp_path / "tags")).texts == ['Zoé "', "dort"]


def test_a_memory_matches_whatever_the_typography():
    plain, typeset = 'L\'été "là" !', "L\u2019été\xa0\u201clà\u201d\u202f!"
    assert ssmt.Memory([(plain, "Summer")]).line(typeset) == "Summer"
    assert ssmt.Memory([(typeset, "Summer")]).line(plain) == "Summer"
    assert ssmt.Memory([(plain, "Summer")]).line("L'été là !") is None
