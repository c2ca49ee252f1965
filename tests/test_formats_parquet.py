import sys
from unittest import mock

import pytest
import ssmt
import toy

pyarrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")

pytestmark = pytest.mark.filterwarnings("error::ssmt.SsmtWarning")

PAIRS = toy.tokenized_pairs(toy.TEST)
FRENCH, ENGLISH = toy.sides(PAIRS)


def content(**columns):
    stream = pyarrow.BufferOutputStream()
    parquet.write_table(pyarrow.table(columns), stream, row_group_size=7)
    return stream.getvalue().to_pybytes()


TABLE = content(id=range(len(PAIRS)), target=ENGLISH, source=FRENCH)


@pytest.mark.parametrize("name", ["pairs.parquet", "part-0"])
def test_a_file_is_known_by_its_content_and_read_again(read, name):
    corpus = read(TABLE, name)
    assert list(corpus) == list(corpus) == PAIRS


def test_a_sentence_may_start_with_the_formats_name(read):
    assert list(read("PAR1 gène ||| PAR1 gene\n")) == [("PAR1 gène", "PAR1 gene")]


def test_languages_choose_among_translations(read):
    table = content(translation=[None, *({"en": english, "fr": french} for french, english in PAIRS)])
    corpus = read(table, source_lang="French")
    assert (list(corpus), corpus.languages) == ([("", ""), *PAIRS], ("fr", "en"))
    with pytest.warns(ssmt.SsmtWarning, match="--source-lang"):
        read(table)


def test_columns_may_hold_tokens(read):
    corpus = read(content(source=[["New York", ""]], target=[["Nueva York"]]))
    assert ssmt.Aligner.train(corpus).align(corpus)[0].source == ["New York", ""]


def test_two_files_are_two_corpora_and_may_be_empty(tmp_path):
    (tmp_path / "0").write_bytes(TABLE)
    (tmp_path / "1").write_bytes(content(source=[], target=[]))
    assert list(ssmt.Corpus.read(tmp_path / "0", tmp_path / "1")) == PAIRS


def test_commands_read_a_file_or_a_pipe(shell):
    (shell.folder / "pairs.parquet").write_bytes(TABLE)
    assert shell.run("align pairs.parquet") == ([toy.LINKS_LINE] * len(PAIRS), [])
    child = shell.start("align -")
    child.stdin.buffer.write(TABLE)
    assert shell.finish(child) == (0, [toy.LINKS_LINE] * len(PAIRS), [])
    assert "Parquet" in shell.refusal("translate model.ssmt pairs.parquet")


@pytest.mark.parametrize("damaged", [TABLE[:-20], TABLE[:30] + bytes(60) + TABLE[90:], b"a\tb\n", b""])
def test_a_damaged_file_is_refused(read, damaged):
    with pytest.raises(ssmt.InputError, match=r"pairs\.parquet: the file is cut short"):
        len(read(damaged, "pairs.parquet"))


def test_the_missing_extra_is_named(read):
    with (
        mock.patch.dict(sys.modules, {"pyarrow.parquet": None}),
        pytest.raises(ssmt.InputError, match="extra"),
    ):
        read(TABLE)
