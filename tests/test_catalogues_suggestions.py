"""Where the translations of a catalogue come from: notes, states, near matches and a person's work."""

import re
import shutil
import subprocess

import polib
import pytest
import ssmt
import toy
from lxml import etree
from ssmt.catalogues.checks import problem_with
from ssmt.catalogues.document import Message, Origin, Suggestion
from ssmt.catalogues.near_matches import matched_pieces
from ssmt.catalogues.prose import prose_of, split_message
from ssmt.catalogues.translation import open_catalogue, suggest
from test_catalogues_po import entry, header, plural
from test_catalogues_xliff import unit, version_1, version_2

EXACT = Suggestion("a", Origin.EXACT_MATCH)
NEAR = Suggestion("b", Origin.NEAR_MATCH, 0.857)
GUESS = Suggestion("c", Origin.MODEL, 0.4)
PERSON = Suggestion("d", Origin.PERSON)
ENGLISH = 'source-language="en" target-language="ru"'
ENGLISH_2 = 'srcLang="en" trgLang="ru"'


@pytest.fixture(scope="module")
def russian(train):
    return train(toy.pairs(toy.TRAIN, "en", "ru"), toy.pairs(toy.DEV, "en", "ru"))


@pytest.fixture
def opened(tmp_path, russian):
    def opened(text):
        path = tmp_path / ("app.xlf" if text.startswith("<") else "app.po")
        path.write_bytes(text.encode())
        return open_catalogue(russian, path)

    return opened


@pytest.fixture
def filled(opened):
    def filled(text, *suggestions):
        content = opened(text).document.filled(suggestions)
        if text.startswith("<"):
            etree.fromstring(content)
        elif shutil.which("msgfmt"):
            subprocess.run(
                ["msgfmt", "--check-format", "-o", "-", "-"], input=content, check=True, capture_output=True
            )
        return content.decode()

    return filled


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("suggestion", "note"),
    [(EXACT, "exact match, 100%"), (NEAR, "near match, 86%"), (GUESS, "machine translation, confidence 40%")],
)
def test_a_po_comment_replaces_the_last_one(filled, newline, suggestion, note):
    def catalogue(note, flags, text):
        gone = '# ssmt: exact match, 100%\n#~ msgid "gone"\n#~ msgstr "x"\n\n'
        body = f'# ssmt: ask Ann\n# ssmt: {note}\n#. hint\n#: a.c:1\n{flags}msgid "robot"\nmsgstr "{text}"\n'
        return (header() + gone + body).replace("\n", newline)

    assert filled(catalogue("near match, 70%", "", ""), suggestion) == catalogue(
        note, "#, fuzzy\n", suggestion.text
    )


def test_each_plural_form_has_its_own_comment(filled):
    first = filled(header() + plural("robot", "robots"), EXACT, NEAR, EXACT)
    (found,) = polib.pofile(filled(first.replace('msgstr[1] "b"', 'msgstr[1] ""'), GUESS))
    assert sorted(found.tcomment.splitlines()) == [
        "ssmt, form 0: exact match, 100%",
        "ssmt, form 1: machine translation, confidence 40%",
        "ssmt, form 2: exact match, 100%",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", ""),
        ("# ssmt: near match, 70%\n#, fuzzy\n", ""),
        ("#, c-format, fuzzy, range: 1..5\n", "#, c-format, range: 1..5\n"),
        ("#, fuzzy\n#, c-format\n", "#, c-format\n"),
    ],
)
def test_a_persons_po_entry_is_finished(filled, before, after):
    body = 'msgid "robot\\n"\nmsgstr "{}"\n'.format
    assert filled(header() + before + body(""), PERSON) == header() + after + body("d\\n")


def test_a_plural_is_finished_only_if_a_person_wrote_all_that_is_doubtful(filled):
    empty = header() + plural("robot", "robots")
    assert "fuzzy" not in filled(empty, PERSON, PERSON, PERSON)
    assert "fuzzy" in filled(empty, PERSON, GUESS, PERSON)
    assert "fuzzy" in filled(header() + plural("robot", "robots", "x", "y", "", flags="fuzzy"), PERSON)


def test_an_xliff_1_note_follows_the_target_and_is_replaced(filled):
    def document(target, note=""):
        return version_1(unit("robot", f"{target}{note}<note>mine</note><my:extra/>"), ENGLISH)

    note = '<note from="ssmt" annotates="target">ssmt: {}</note>'.format
    review = '<target state="needs-review-translation" state-qualifier="{}">{}</target>'.format
    assert filled(document(""), NEAR) == document(review("fuzzy-match", "b"), note("near match, 86%"))
    emptied = document(review("fuzzy-match", ""), note("near match, 86%"))
    assert filled(emptied, EXACT) == document(review("leveraged-tm", "a"), note("exact match, 100%"))
    assert filled(emptied, PERSON) == document('<target state="translated">d</target>')


@pytest.mark.parametrize("own", ["", "<x:note>mine</x:note>"])
def test_xliff_2_notes_come_first_and_name_their_segment(filled, own):
    def notes(text):
        holder = etree.fromstring(text)[0][0][0]
        return [note.text for note in holder] if holder.tag.endswith("notes") else None

    start = f"<x:notes>{own}</x:notes>" if own else ""
    segment = "<x:segment><x:source>robot</x:source></x:segment>"
    mine = ["mine"] if own else []
    first = filled(version_2(f"{start}<x:originalData/>{segment * 2}", ENGLISH_2), EXACT, NEAR)
    assert notes(first) == [*mine, "ssmt, segment 1: exact match, 100%", "ssmt, segment 2: near match, 86%"]
    second = filled(first.replace(">b<", "><"), EXACT)
    assert notes(second) == [
        *mine,
        "ssmt, segment 1: exact match, 100%",
        "ssmt, segment 2: exact match, 100%",
    ]
    last = filled(second.replace(">a<", "><"), PERSON, PERSON)
    assert notes(last) == (mine or None)
    assert last.count('<x:segment state="translated">') == 2


@pytest.mark.parametrize(
    "attributes",
    [
        ' xmlns:mq="MQXliff" mq:status="NotStarted"',
        ' xmlns:m="http://www.memsource.com/mxlf/2.0" m:confirmed="0"',
    ],
)
def test_the_tools_take_a_persons_target_as_confirmed(filled, read, attributes):
    text = version_1(unit("robot", attributes=attributes) + unit("train", attributes=attributes), ENGLISH)
    with pytest.warns(ssmt.SsmtWarning, match="to review"):
        assert list(read(filled(text, GUESS, PERSON), "done.xlf")) == [("train", "d")]


def test_a_unit_is_finished_with_its_last_sentence(filled):
    marks = '<mrk mtype="seg" mid="1">robot</mrk> <mrk mtype="seg" mid="2">train</mrk>'
    trados = '<seg-defs xmlns="http://sdl.com/FileTypes/SdlXliff/1.0"><seg id="1"/><seg id="2"/></seg-defs>'
    text = version_1(unit("robot train", f"<seg-source>{marks}</seg-source>{trados}"), ENGLISH)
    half = filled(text, PERSON, None)
    assert re.findall(r'(?:state|conf)="(.*?)"', half) == ["needs-review-translation", "Translated"]
    assert re.findall(r'(?:state|conf)="(.*?)"', filled(half, PERSON)) == ["translated", *["Translated"] * 2]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("{:m0_4} <m0_2>b</m0_2> <m0_0>a</m0_0><m0_5>", None),
        (" ", "empty"),
        ("<m0_0>a</m0_0> <m0_2>b</m0_2><m0_5>", "lacks {:m0_4}"),
        ("<m0_0>a</m0_0> <m0_2>b</m0_2>{:m0_4}{:m0_4}<m0_5>", "more often"),
        ("</m0_0>a<m0_0> <m0_2>b</m0_2>{:m0_4}<m0_5>", "out of order"),
        ("<m0_0>a <m0_2></m0_0>b</m0_2>{:m0_4}<m0_5>", "out of order"),
        ("<m0_0>a</m0_0> <m0_2>b<m0_5></m0_2>{:m0_4}", "out of order"),
    ],
)
def test_a_persons_text_must_keep_the_inline_elements(opened, text, problem):
    source = '<g id="1">a</g> <g id="2">b</g><x id="3"/><x id="4" ctype="lb"/>'
    (message,) = opened(version_1(unit(source), ENGLISH)).messages
    found = problem_with(message, text)
    assert problem in found if problem else found is None


def test_a_persons_text_must_keep_the_directives():
    message = Message("%s of %d", flags=("c-format",))
    assert problem_with(message, "%2$d: %1$s") is None
    assert "keep the placeholders %s %d" in problem_with(message, "%d: %s")


@pytest.mark.parametrize(
    ("text", "source", "target", "pairs"),
    [
        ("&Open the red door", "&Open the old door", "打开旧门(&O)", [("Open the old door", "打开旧门")]),
        ("Open the red door", "Open the old\ndoor", "a\nb\nc", [("Open the old door", "a b c")]),
        (
            "Go\nNow open the red door",
            "Go\nNow open the old door",
            "a\nb",
            [("Go", "a"), ("Now open the old door", "b")],
        ),
        ("Stop\nNow open the door", "Go\nNow open the door", "a\nb", [None, ("Now open the door", "b")]),
        ("Go\nNow open the red door", "Go\nNow open the old door", "a b", None),
        (
            "Put ~a in ~s and go home now",
            "Put ~d in ~s and go home now",
            "~s a ~d",
            [("Put {:m0_3132810182} in {:m0_1} and go home now", "{:m0_1} a {:m0_3132810182}")],
        ),
    ],
)
def test_a_match_is_split_and_masked_like_the_message(text, source, target, pairs):
    message = Message(text, flags=("lisp-format",))
    found = matched_pieces(ssmt.Memory([(source, target)]), message, prose_of(split_message(message)))
    assert (found and found.pairs) == pairs


def test_a_near_match_keeps_its_wording_and_gets_the_new_word(russian):
    memory = ssmt.Memory(
        [("The &black robot sees the red train.", "&Чёрный андроид замечает красный поезд.")]
    )
    texts = ["The &black robot sees the red boat.\n", "The &black robot sees the red train.", "robot"]
    near, exact, guess = suggest(russian, [Message(text) for text in texts], memory)
    (boat,) = russian.translate(["boat"])
    assert near == (f"&Чёрный андроид замечает красный {boat}.\n", Origin.NEAR_MATCH, 0.8571)
    assert (exact.origin, exact.score) == (Origin.EXACT_MATCH, 1)
    assert (guess.text, guess.score) == pytest.approx(russian.translate_with_confidence(["robot"])[0])
    assert guess.origin is Origin.MODEL


def test_a_near_match_gives_each_plural_form_its_own(opened, read, russian):
    forms = ["%d новый файл", "%d новых файла", "%d новых файлов"]
    memory = ssmt.Memory(read(header() + plural("%d New File", "%d New Files", *forms), "memory.po"))
    messages = opened(header() + plural("%d new file", "%d new files")).messages
    assert [one.text for one in suggest(russian, messages, memory)] == forms


def test_a_repair_that_is_no_valid_format_string_gives_way_to_the_model(opened, russian, monkeypatch):
    memory = ssmt.Memory([("The black robot sees %s", "Чёрный андроид видит %s")])
    messages = opened(header() + entry("The Black Robot sees %s", "c-format")).messages
    assert suggest(russian, messages, memory)[0].origin is Origin.NEAR_MATCH
    for broken in ("%s 100 %", "%s {:m0_123}"):
        monkeypatch.setattr(ssmt.Translator, "repair", lambda *_, text=broken, **__: [text])
        assert suggest(russian, messages, memory) == suggest(russian, messages)


def test_a_match_without_tags_serves_a_source_that_has_them(opened, russian):
    memory = ssmt.Memory([("The robot sees the train", "Андроид замечает поезд")])
    document, messages, _ = opened(version_1(unit('The robot sees the <g id="1">train</g>'), ENGLISH))
    content = document.filled(suggest(russian, messages, memory)).decode()
    assert 'Андроид замечает <g id="1">поезд</g>' in content
    assert "near match, 99%" in content
