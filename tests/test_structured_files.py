"""Structured files are refused by name, and the commands in the refusal make a translated file."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import ssmt
from ssmt.formats.lines import read_lines
from ssmt.formats.structured import prose_blocks, structure_of
from ssmt.runtime.files import InputFile

DOCUMENTS = Path(__file__).parent / "faults/documents"
NAMES = {
    "a.html": "HTML",
    "a.md": "Markdown",
    "a.properties": "a properties file",
    "a.srt": "subtitles",
    "a.strings": "an Apple strings file",
    "a.usfm": "USFM",
    "app_de.ts": "a Qt Linguist file",
    "en.json": "JSON",
    "strings.xml": "Android string resources",
}


def refusal(path):
    with pytest.raises(ssmt.InputError) as error:
        list(prose_blocks(InputFile(path)))
    return str(error.value)


@pytest.mark.parametrize("name", NAMES)
def test_a_document_is_refused_by_name_whatever_it_is_called(name, tmp_path):
    (renamed := tmp_path / "text.en").write_bytes((DOCUMENTS / name).read_bytes())
    for path in (DOCUMENTS / name, renamed):
        assert f"{path.name}: this is {NAMES[name]}, which" in refusal(path)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('{"title": "Delete"}', "JSON"),
        ("{", "JSON"),
        ('{"text": "a"}\n{"text": "b"}', "JSON Lines"),
        ("en:\n  title: Delete the user", "YAML"),
        ("title: Delete the user\npassword: Enter it", "YAML"),
        ("[menu]\n; A comment\nopen = Open\nclose = Close", "a properties file"),
        ("WEBVTT\n\n00:01.000 --> 00:04.000\nHello", "subtitles"),
        ('/* A comment */\n"key" = "Delete";', "an Apple strings file"),
        ("<!-- A comment -->\n<!DOCTYPE html>\n<title>A</title>", "HTML"),
        ("Title\n=====\n\nSome text.", "reStructuredText"),
        ("---\ntitle: A\n---\n\nSome text.", "Markdown"),
        ("\\documentclass{article}", "LaTeX"),
        ("<?php\nreturn [", "PHP"),
    ],
)
def test_the_content_shows_the_format(text, name):
    assert structure_of(text.split("\n")).name == name


@pytest.mark.parametrize(
    "text",
    [
        "Note: this is prose.\nWarning: so is this.",
        "error: no such file\nwarning: disk full",
        "x = 5\ny = 6",
        "Dose = two tablets",
        "{name} is here.\n{0} files",
        "[1] A footnote.",
        "<p>A paragraph.</p>\n<p>Another.</p>",
        "<s snum=1> a b </s>",
        "# A heading\n\n- an **item**\n- [a link](a.md)",
        '"Yes," he said.',
        "1\n2\n10:30 is late.",
        "",
    ],
)
def test_lines_of_text_are_not_refused(text):
    assert structure_of(text.split("\n")) is None


def test_no_real_text_is_refused(data):
    paths = [path for path in data.rglob("*.*") if re.fullmatch(r"\.[a-z]{2,3}", path.suffix)]
    texts = [path for path in paths if path.suffix not in (".md", ".xz", ".tmx", ".po", ".xlf", ".tsv")]
    assert len(texts) > 100
    assert [path for path in texts if structure_of(path.read_text("utf-8")[:20_000].split("\n"))] == []


def test_an_office_file_is_known_by_its_extension(tmp_path):
    (path := tmp_path / "letter.docx").write_bytes(b"PK\x03\x04")
    assert "an office document" in refusal(path)


def test_the_commands_refuse_documents_in_files_and_pipes(shell):
    lines = list(read_lines(DOCUMENTS / "a.srt"))
    shell.write("film.txt", lines)
    assert "this is subtitles" in shell.refusal("translate model.ssmt film.txt -o out.txt")
    status, out, (error,) = shell.finish(shell.start("translate model.ssmt"), lines)
    assert (status, out) == (2, [])
    assert "standard input: this is subtitles" in error
    for inputs in ("film.txt", "film.txt film.txt", "train.fr train.en --target-text film.txt"):
        assert "film.txt: this is subtitles" in shell.refusal(f"train {inputs} -o new.ssmt")


def test_a_table_is_refused_but_a_single_column_is_read(tmp_path):
    (path := tmp_path / "text.csv").write_text('"Yes, he said."\n"A ""b"", c"\nNo.\n')
    assert [line for block in prose_blocks(InputFile(path)) for line in block] == [
        "Yes, he said.",
        'A "b", c',
        "No.",
    ]
    (path := tmp_path / "text.tsv").write_text("1\tYes\n2\tNo\n")
    assert "a table" in refusal(path)


FRENCH, ENGLISH = "Le robot noir voit le train rouge.", "The black robot sees the red train."
ROUND_TRIPS = {
    "my messages.json": json.dumps({"noir": {"rouge": f"{FRENCH} {{{{noir}}}}"}}, indent=4) + "\n",
    "strings.xml": '<?xml version="1.0" encoding="utf-8"?>\n<resources>\n'
    f'    <string name="noir">{FRENCH}\\n<b>%1$s</b> O\\\'Hara</string>\n</resources>\n',
    "app.ts": '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n<TS version="2.1" language="en">\n'
    f"<context>\n<name>noir</name>\n<message>\n<source>{FRENCH}</source>\n"
    '<translation type="unfinished"></translation>\n</message>\n</context>\n</TS>\n',
    "page.md": f"# {FRENCH}\n\n- [{FRENCH}](noir.md)\n- **{FRENCH}** `noir`\n\n```sh\nle robot noir\n```\n",
    "film.srt": f"1\n00:00:01,000 --> 00:00:04,500\n<i>{FRENCH}</i>\n",
    "page.html": f"<html><head><style>noir {{}}</style></head><body><p>{FRENCH}</p></body></html>\n",
    "app.yml": f"noir:\n  rouge: {FRENCH}\n",
    "app.properties": f"noir.rouge={FRENCH}\n",
    "app.strings": f'"noir" = "{FRENCH}";\n',
}


@pytest.mark.parametrize("name", ROUND_TRIPS)
def test_the_advice_gives_the_translated_file(model, tmp_path, monkeypatch, name):
    for module in ("translate", "aeidon", "mistletoe", "ruamel.yaml"):
        pytest.importorskip(module, reason="translate-toolkit and its extras are not installed")
    monkeypatch.chdir(tmp_path)
    Path(name).write_text(ROUND_TRIPS[name], encoding="utf-8")
    output = Path("output" + Path(name).suffix)
    export, translate, merge = refusal(name).partition("): ")[2].replace("OUTPUT", output.name).split(" && ")

    def run(command):
        program, *arguments = shlex.split(command)
        subprocess.run([Path(sys.executable).with_name(program), *arguments], check=True)

    run(export)
    assert translate == "ssmt translate MODEL app.pot -o app.po"
    ssmt.translate_catalogue(model, "app.pot", "app.po")
    run(merge)
    if name == "app.ts":
        assert re.search(
            f"<source>{FRENCH}</source>\\s*.*ssmt: .*\\s*<translation[^>]*>{ENGLISH}<",
            output.read_text("utf-8"),
        )
    else:
        assert output.read_text("utf-8").strip() == ROUND_TRIPS[name].replace(FRENCH, ENGLISH).strip()
