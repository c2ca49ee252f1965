import bz2
import gzip
import lzma
import os
import random
import subprocess
import sys

import pytest
from ssmt.errors import InputError
from ssmt.formats.lines import read_lines
from ssmt.runtime import files
from xopen import xopen

COMPRESSIONS = ["gz", "xz", "bz2", "zst"]


@pytest.fixture
def read(tmp_path):
    def read(data, name="text", **options):
        (tmp_path / name).write_bytes(data)
        return list(read_lines(tmp_path / name, **options))

    return read


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("", []),
        ("\n", [""]),
        ("\ufeff", []),
        ("a\nb", ["a", "b"]),
        ("a\r\n\r\nb\r\n", ["a", "", "b"]),
        ("a\r\r\nb\r\r\n", ["a", "b"]),
        ("\ufeffa\n\ufeffb\n", ["a", "b"]),
        ("a\u2028b\x0cc\x85d\x00e\rf\ng\n", ["a\u2028b\x0cc\x85d\x00e\rf", "g"]),
        ("BZh is text\n", ["BZh is text"]),
    ],
)
def test_only_lf_and_crlf_end_a_line(read, text, lines):
    assert read(text.encode()) == lines


@pytest.mark.parametrize("chunk", [1, 2, 3, 7, 64])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
def test_lines_do_not_depend_on_where_chunks_end(read, monkeypatch, chunk, encoding):
    monkeypatch.setattr(files, "_CHUNK_BYTES", chunk)
    rng = random.Random(chunk)
    lines = ["".join(rng.choices("aé中😀 ", k=rng.randrange(9))) for _ in range(60)]
    text = "".join(line + rng.choice(["\n", "\r\n"]) for line in lines)
    assert read(text.encode(encoding), encoding=encoding) == lines


def test_cr_ends_the_lines_of_a_file_with_no_lf(read):
    assert read(b"a\r\rb\r") == read(b"a\r\rb") == ["a", "", "b"]


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (b"a\n" * 100_000 + b"caf\xe9\n", 100_001),
        (b"a\ncaf\xc3", 2),
        ("one\ntwo\n".encode("utf-16"), 1),
        ("one\ntwo\n".encode("utf-16-le"), 1),
        ("one\r\ntwo".encode("utf-16-be"), 1),
        ("да и нет\nда\n".encode("utf-16-le"), 1),
    ],
    ids=["latin-1", "cut", "utf-16", "utf-16-le", "utf-16-be", "cyrillic"],
)
def test_another_encoding_is_refused_with_its_line(read, data, line):
    with pytest.raises(InputError, match=f"text, line {line}: .*--encoding"):
        read(data)


@pytest.mark.parametrize("encoding", ["utf-9", "hex", "utf-16"])
def test_a_wrong_encoding_name_is_refused(read, encoding):
    with pytest.raises(InputError, match="--encoding"):
        read(b"abc\n", encoding=encoding)


@pytest.mark.parametrize("compression", COMPRESSIONS)
def test_archives_are_read_whole_or_refused(read, tmp_path, compression):
    lines = [str(n * n) for n in range(5000)]
    name = f"text.{compression}"
    with xopen(tmp_path / name, "w", threads=0) as file:
        file.write("\n".join(lines))
    data = (tmp_path / name).read_bytes()
    assert read(data, name) == read(data, "no-extension") == lines
    for damaged in (data[:-5], data[: len(data) // 2], data[:4] + b"\xff" * 40, b"plain\n", b""):
        with pytest.raises(InputError, match=f"{name}: .*damaged"):
            read(damaged, name)


@pytest.mark.parametrize("library", [gzip, lzma, bz2])
def test_joined_archives_are_read_to_the_end(read, library):
    assert read(library.compress(b"a\n") + library.compress(b"b\n")) == ["a", "b"]


def test_what_is_not_a_text_file_is_named(read, tmp_path):
    with pytest.raises(InputError, match="absent: no such file"):
        read_lines(tmp_path / "absent")
    with pytest.raises(InputError, match="is a folder"):
        read_lines(tmp_path)
    with pytest.raises(InputError, match="zip archive"):
        read(b"PK\x03\x04abc")


@pytest.mark.skipif(os.name != "posix", reason="needs select on a pipe")
def test_standard_input_gives_each_line_as_it_arrives():
    import select

    script = (
        "from ssmt.formats.lines import read_lines; from ssmt.runtime.output import write_lines;"
        "write_lines(None, map(str.upper, read_lines('-')), flush=True)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
        for word in ("a", "été"):
            child.stdin.write(f"{word}\n".encode())
            assert select.select([child.stdout], [], [], 60)[0]
            assert child.stdout.readline().decode() == f"{word.upper()}\n"
