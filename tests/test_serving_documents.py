"""The files that the page opens and downloads."""

import gzip

import pytest
import ssmt
import toy
from lxml import etree
from servers import Server, folder_with

pytest.importorskip("starlette")
polib = pytest.importorskip("polib")

FRENCH, ENGLISH = toy.sides(toy.pairs(toy.TEST))
PO = f"""msgid ""
msgstr ""
"Language: en\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=2; plural=n != 1;\\n"

#, c-format
msgctxt "journal"
msgid "Copie de %s\\n"
msgstr ""

msgid "{FRENCH[0]}"
msgstr ""

msgid "Quitter"
msgstr ""

msgid "Fini"
msgstr "Done"

#, c-format
msgid "%d robot"
msgid_plural "%d robots"
msgstr[0] ""
msgstr[1] ""
"""
XLIFF = """<xliff version="1.2"><file source-language="fr" target-language="en"><body>
<trans-unit id="1"><source>Le robot <g id="1">noir</g></source></trans-unit>
</body></file></xliff>"""


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    with Server(folder_with(model, tmp_path_factory), "fr-en.ssmt") as server:
        yield server


def opened(server, name, content):
    """The path of the document's endpoints, and its segments."""
    answer = server.open(name, content).json
    return f"/documents/{answer['id']}", answer["segments"]


def revision(segment, text, *, confirmed=True):
    return {"segment": segment, "text": text, "confirmed": confirmed}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_text_keeps_its_layout_and_its_encoding(server, encoding):
    layout = "{}\r\n\r\n  {} \r\n"
    path, segments = opened(server, "a.txt", layout.format(*FRENCH).encode(encoding))
    assert [segment["source"] for segment in segments] == FRENCH[:2]
    assert server.ask(f"{path}/drafts", segments=[1])["drafts"][0]["text"] == ENGLISH[1]
    assert "one line" in server.post(f"{path}/confirm", segment=0, text="a\nb").json["error"]
    answer = server.post(f"{path}/file", revisions=[revision(1, "Mine")])
    assert answer.body == layout.format(ENGLISH[0], "Mine").encode(encoding)


def test_in_a_catalogue_only_confirmed_messages_are_finished(server):
    path, segments = opened(server, "a.po", PO)
    assert [segment["remark"] for segment in segments] == [
        "journal",
        "",
        "",
        "for n = 1",
        "for n = 0, 2, 3, 4, …",
    ]
    revisions = [revision(0, "Copying %s"), revision(2, "Quit", confirmed=False), revision(3, "One robot")]
    entries = polib.pofile(server.post(f"{path}/file", revisions=revisions).body.decode())
    assert [(entry.msgstr or entry.msgstr_plural[0], entry.fuzzy) for entry in entries] == [
        ("Copying %s\n", False),
        (ENGLISH[0], True),
        ("Quit", True),
        ("Done", False),
        ("One robot", True),
    ]
    assert not entries[2].tcomment
    half = server.post(f"{path}/file", revisions=[revision(3, "One robot"), revision(4, "", confirmed=False)])
    assert "segment 5: this plural form is empty" in half.json["error"]


def test_a_broken_format_string_is_neither_learned_nor_written(server):
    path, _ = opened(server, "a.po", PO)
    assert (
        "keep the placeholders %s" in server.post(f"{path}/confirm", segment=0, text="Oops %d").json["error"]
    )
    assert "Oops" not in server.translate("Copie de %s")
    assert "segment 1: " in server.post(f"{path}/file", revisions=[revision(0, "Oops %d")]).json["error"]


def test_xliff_gets_its_inline_elements_back(server):
    path, _ = opened(server, "a.xlf", XLIFF)
    text = server.ask(f"{path}/drafts", segments=[0])["drafts"][0]["text"].replace("robot", "R&D <robot>")
    for broken in ("The black robot", f"{text}\x07"):
        assert server.post(f"{path}/confirm", segment=0, text=broken).status == 400
    server.ask(f"{path}/confirm", segment=0, text=text)
    target = etree.fromstring(server.post(f"{path}/file", revisions=[revision(0, text)]).body).find(
        ".//target"
    )
    assert (target.get("state"), target[0].text, target[0].tail) == ("translated", "black", " R&D <robot>")
    tmx = etree.fromstring(server.post(f"{path}/tmx", revisions=[revision(0, text)]).body)
    assert ["".join(seg.itertext()) for seg in tmx.iter("seg")] == ["Le robot noir", "The black R&D <robot>"]
    assert len(tmx.findall(".//ph")) == 4


def test_the_tmx_is_a_corpus_of_the_confirmed_segments(server, read):
    path, _ = opened(server, "a.txt", "un\ndeux\ntrois")
    revisions = [revision(2, "<three> & more"), revision(1, "two", confirmed=False), revision(0, "one")]
    corpus = read(server.post(f"{path}/tmx", revisions=revisions).body, "a.tmx")
    assert (list(corpus), corpus.languages) == ([("un", "one"), ("trois", "<three> & more")], ("fr", "en"))
    assert ssmt.Memory(corpus).line("un") == "one"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "", "nothing left to translate"),
        ("a.txt", "é".encode("latin-1"), "a.txt, line 1"),
        ("a.txt.gz", gzip.compress(b"robot", mtime=0), "not utf-8"),
        ("a.txt", "a" * 10_001, "segment 1 has over"),
        ("a.txt", "a\n" * 20_001, "split the file"),
        ("a.json", '{"a": "b"}', "this is JSON"),
        ("a.tmx", "<tmx/>", "this is TMX"),
        ("a.xlf", "<xliff>", "a.xlf"),
        ("a.po", PO.replace("Language: en", "Language: de"), "into 'de'"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_file_that_cannot_be_translated_is_refused(server, name, content, cause):
    answer = server.open(name, content)
    assert (answer.status, cause in answer.json["error"]) == (400, True), answer.body


def test_old_documents_leave_the_cache_and_come_back_under_the_same_id(server):
    path, _ = opened(server, "a.txt", "premier")
    for number in range(100):
        server.open("a.txt", f"robot {number}")
    assert server.post(f"{path}/drafts", segments=[0]).status == 410
    assert opened(server, "a.txt", "premier")[0] == path
    assert server.post(f"{path}/drafts", segments=[1]).status == 400
