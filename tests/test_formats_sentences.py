import pytest
import ssmt
from ssmt.formats.readers import read_sentences


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('# A comment\nmsgid "Save"\nmsgstr ""\n', "PO"),
        ('<?xml version="1.0"?>\n<tmx version="1.4"></tmx>\n', "TMX"),
        ('{"text": "le chat"}\n', "JSON Lines"),
        ("le chat\tthe cat\n" * 5, "a table"),
        ("A title\n\n" + "le chat ||| the cat\n" * 20, "a table"),
    ],
)
def test_a_corpus_does_not_pass_for_sentences(tmp_path, content, kind):
    (tmp_path / "text").write_text(content)
    with pytest.raises(ssmt.InputError, match=f"text: this is {kind}"):
        list(read_sentences(tmp_path / "text", "utf-8"))


@pytest.mark.parametrize(
    "lines", [[], ["a\tb"], ["\tindented"] * 9, ["<b>Bold</b>", "", "1.\tFirst", "{0} files"] * 100]
)
def test_sentences_are_read_as_they_are(tmp_path, lines):
    (tmp_path / "text").write_text("".join(f"{line}\n" for line in lines))
    assert list(read_sentences(tmp_path / "text", "utf-8")) == lines


def test_adapt_refuses_a_table_as_text(shell):
    shell.write("pairs.tsv", ["le chat\tthe cat"] * 5)
    assert "pairs.tsv: this is a table" in shell.refusal("adapt model.ssmt --source-text pairs.tsv -o new")
