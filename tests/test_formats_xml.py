import gzip
import warnings

import pytest
from ssmt import Corpus, InputError, SsmtWarning
from ssmt.formats.xml import parsing as xml
from ssmt.runtime.files import InputFile

pytestmark = pytest.mark.filterwarnings("error")


def tmx(*units, srclang="en-US", prologue=""):
    body = "".join(
        "<tu>" + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit) + "</tu>\n"
        for unit in units
    )
    return f'{prologue}<tmx version="1.4"><header srclang="{srclang}"/><body>\n{body}</body></tmx>'


def pair(english, french="chat"):
    return [("en-US", english), ("fr-FR", french)]


def xliff1(*units, languages='source-language="en" target-language="fr"'):
    body = "".join(f"{unit}\n" for unit in units)
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" '
        f'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">'
        f"<file {languages}><body>\n{body}</body></file></xliff>"
    )


def unit(source="cat", target="chat", of_unit="", of_target="", more=""):
    sides = f"<source>{source}</source><target {of_target}>{target}</target>"
    return f"<trans-unit {of_unit}>{sides}{more}</trans-unit>"


def xliff2(content):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="fr">'
        f'<file id="f"><unit id="u">{content}</unit></file></xliff>'
    )


def segment(source="cat", target="chat", attributes=""):
    return f"<segment {attributes}><source>{source}</source><target>{target}</target></segment>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('a <bpt i="1">&lt;b></bpt>big<ept i="1">&lt;/b></ept> cat', "a big cat"),
        ("<it>&lt;i></it>c<bpt>{</bpt>at<ept>}</ept>", "cat"),
        ('Click <ph>&lt;img alt="<sub>Go</sub>"></ph> to <hi>start</hi>.', "Click to start."),
        ("a <ph/> <ph/> cat", "a cat"),
        ("one<ph>{1}</ph>two", "one two"),
        ("One.<ph>&lt;br/></ph>Two.", "One. Two."),
        ("cat<ph>{1}</ph>.", "cat."),
        ("猫<ph>{1}</ph>です", "猫です"),
        ("a <!-- note -->c<?pi?>at <![CDATA[<&]]> &amp;lt;", "a cat <& &lt;"),
        ("\n  two\nlines\u00a0\n", "two\nlines\u00a0"),
        ("a\u2028b", "a\u2028b"),
    ],
)
def test_tmx_markup_is_not_text(read, markup, text):
    assert list(read(tmx(pair(markup)))) == [(text, "chat")]


@pytest.mark.parametrize(
    ("document", "text"),
    [
        (xliff1(unit('a <g id="1">big <mrk mtype="term">cat</mrk></g><x id="2"/>!')), "a big cat!"),
        (xliff1(unit('<bx id="1"/>One.<x ctype="lb"/>Two.<ex id="1"/>')), "One. Two."),
        (xliff1(unit('a <mrk mtype="x-sdl-deleted">dog </mrk>cat')), "a cat"),
        (xliff1(unit("a\n   cat")), "a cat"),
        (xliff1(unit("a\n cat", of_unit='xml:space="preserve"')), "a\n cat"),
        (xliff1(unit(more="<alt-trans><source>cats</source><target>chats</target></alt-trans>")), "cat"),
        (
            xliff2(segment('<sc id="1"/>a <pc id="2">big</pc> <ph id="3"/> cat<ec startRef="1"/>')),
            "a big cat",
        ),
        (xliff2(segment('a<cp hex="0001"/>b<cp hex="D800"/>')), "a\x01b\ufffd"),
        (xliff2(segment() + "<ignorable><source>a</source><target>b</target></ignorable>"), "cat"),
    ],
)
def test_xliff_markup_is_not_text(read, document, text):
    assert list(read(document)) == [(text, "chat")]


def test_unfinished_units_are_skipped_and_counted(read):
    document = xliff1(
        unit("a", of_target='state="final" state-qualifier="fuzzy-match"'),
        unit(of_target='state="needs-review-translation"'),
        unit(of_target='state-qualifier="fuzzy-match"'),
        unit(of_unit='approved="no"'),
        unit(target="cat", of_target='state="new"'),
        unit(target=" "),
        "<trans-unit><source>cat</source><alt-trans><target>chat</target></alt-trans></trans-unit>",
        unit("<x/>", "<x/>"),
        '<group translate="no">' + unit("ID", "ID") + unit("locked") + "</group>",
        unit("header", "header", of_unit='restype="x-gettext-domain-header"'),
    )
    counts = r"8 entries \(1 not to be translated, 3 to review, 3 untranslated, 1 without text\)"
    with pytest.warns(SsmtWarning, match=counts):
        corpus = read(document)
    assert list(corpus) == [("a", "chat"), ("locked", "chat")]
    assert corpus.line_number(1) == 10


def test_each_segment_of_version_2_has_its_own_state(read):
    states = ['state="initial"', "", 'state="translated" subState="my:needs-review"', 'state="reviewed"']
    with pytest.warns(SsmtWarning, match="2 to review"):
        corpus = read(xliff2("".join(segment(n, attributes=state) for n, state in enumerate(states))))
    assert list(corpus) == [("1", "chat"), ("3", "chat")]


def test_marked_sentences_are_paired_by_their_ids(read):
    def marks(*sentences):
        return " ".join(f'<mrk mtype="seg" mid="{key}">{text}</mrk>' for key, text in sentences)

    more = f"<seg-source>{marks('1A', '2B', '3C')}</seg-source>"
    more += '<sdl:seg-defs><sdl:seg id="1" conf="Translated"/><sdl:seg id="3" conf="Draft"/></sdl:seg-defs>'
    with pytest.warns(SsmtWarning, match="1 to review"):
        assert list(read(xliff1(unit("A B C", marks("2b", "1a", "3c"), more=more)))) == [
            ("A", "a"),
            ("B", "b"),
        ]


@pytest.mark.parametrize("document", [tmx(pair("cat")[::-1]), xliff1(unit()), xliff2(segment())])
def test_languages_choose_the_direction(read, document):
    for options in ({}, {"source_lang": "en"}, {"target_lang": "French"}):
        assert list(read(document, **options)) == [("cat", "chat")]
    for options in ({"source_lang": "fr"}, {"target_lang": "EN"}, {"source_lang": "fr", "target_lang": "en"}):
        assert list(read(document, **options)) == [("chat", "cat")]
    with pytest.raises(InputError, match=r"nothing is in 'de'; choose from en\S*, fr"):
        read(document, target_lang="de")


def test_an_ambiguous_language_lists_the_choices(read):
    document = tmx([*pair("color", "couleur"), ("en-GB", "colour")], pair("cat"))
    with pytest.raises(InputError, match="'en' has several varieties; choose from en-GB, en-US"):
        read(document, source_lang="en", target_lang="fr")
    with pytest.raises(InputError, match="the languages are en-GB, en-US, fr-FR; choose two"):
        read(document)
    assert list(read(document, target_lang="fr")) == [("color", "couleur"), ("cat", "chat")]
    with pytest.warns(SsmtWarning, match="1 in other languages"):
        assert list(read(document, source_lang="fr", target_lang="en_gb")) == [("couleur", "colour")]


def test_units_in_both_directions_are_read_in_one(read):
    with pytest.warns(SsmtWarning, match="en-US is taken as the source"):
        corpus = read(tmx(pair("cat"), pair("dog", "chien")[::-1], srclang="*all*"))
    assert list(corpus) == [("cat", "chat"), ("dog", "chien")]


def test_a_memory_with_no_original_needs_both_of_three_languages(read):
    document = tmx([*pair("cat"), ("de", "Katze")], srclang="*all*")
    with pytest.raises(InputError, match="de, en-US, fr-FR; choose two"):
        read(document, target_lang="fr")
    assert list(read(document, source_lang="de", target_lang="fr")) == [("Katze", "chat")]


def test_targets_may_name_their_own_language(read):
    units = unit(of_target='xml:lang="fr"'), "<trans-unit><source>dog</source></trans-unit>"
    with pytest.warns(SsmtWarning, match="1 untranslated"):
        assert list(read(xliff1(*units, languages='source-language="en"'), source_lang="fr")) == [
            ("chat", "cat")
        ]


def test_every_translation_in_a_unit_is_a_pair(read):
    assert list(read(tmx([*pair("cat"), ("fr-fr", "chatte")]))) == [("cat", "chat"), ("cat", "chatte")]


@pytest.mark.parametrize(
    "languages", ["", 'source-language="en"', 'source-language="en" target-language="en"']
)
def test_xliff_needs_no_second_language(read, languages):
    assert list(read(xliff1(unit(), languages=languages))) == [("cat", "chat")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252", "iso-8859-15"])
@pytest.mark.parametrize("option", ["utf-8", "cp1251"])
def test_the_declared_encoding_wins(read, encoding, option):
    document = tmx(pair("5 €", "été"), prologue=f'<?xml version="1.0" encoding="{encoding}"?><!-- a > b -->')
    assert list(read(gzip.compress(document.encode(encoding)), encoding=option)) == [("5 €", "été")]


def test_an_undeclared_encoding_needs_the_option(read):
    document = tmx(pair("cat"), pair("summer", "été")).encode("cp1252")
    with pytest.raises(InputError, match=r"pairs, line 3: .*--encoding"):
        read(document)
    assert list(read(document, encoding="cp1252"))[1] == ("summer", "été")


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY word SYSTEM "{folder}/word.txt">]',
        'SYSTEM "{folder}/words.dtd"',
        '[<!ENTITY % words SYSTEM "{folder}/words.dtd"> %words;]',
    ],
)
def test_outside_entities_are_never_loaded(read, tmp_path, doctype):
    (tmp_path / "word.txt").write_text("outside")
    (tmp_path / "words.dtd").write_text('<!ENTITY word "outside">')
    prologue = f"<!DOCTYPE tmx {doctype.format(folder=tmp_path.as_uri())}>"
    with pytest.raises(InputError, match="no other file is ever loaded"):
        read(tmx(pair("a &word;"), prologue=prologue))


def test_entities_are_expanded_within_a_bound(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    prologue = f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{entities}]>'
    assert list(read(tmx(pair("&e1;"), prologue=prologue))) == [("ha" * 10, "chat")]
    with pytest.raises(InputError, match="expand without bound"):
        read(tmx(pair("&e7;"), prologue=prologue))


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (tmx(pair("cat"), pair("R&D")), "line 3: this is not well-formed XML"),
        (tmx(pair("cat"), pair("dog"))[:-20], "line 3: this is not well-formed XML"),
        (tmx([("", "cat")]), "line 2: a <tuv> has no language"),
        ("", "line 1: this is not well-formed XML"),
        ("<html/>", "the document is <html>, not <tmx>"),
    ],
)
def test_faults_are_named(read, document, message):
    with pytest.raises(InputError, match=message):
        read(document, "memory.tmx")


def test_streaming_lets_go_of_what_it_has_read(tmp_path):
    path = tmp_path / "long.xlf"
    path.write_text(xliff1(*[f"<group>{unit()}</group>"] * 20_000))
    for number, element in enumerate(xml.stream(InputFile(path), "xliff", ["trans-unit"]), 1):
        if number % 5000 == 0:
            assert len(element.getparent().getparent()) < 2000
    assert number == 20_000


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("lisa-region-codes.tmx", 1, ("Click to start.", "Cliquez pour commencer.")),
        ("omegat-inline-tags.tmx", 25, ("Elephants cannot fly.", "Les éléphants ne peuvent pas voler.")),
        ("trados7-utf16le-bom.tmx", 11, ("start &lt; of &lt; body text", "stXrt &lt; Xf &lt; bXdy tXxt")),
        ("okapi-xliff20.xlf", 4, ("Some source information.", "Certaines sources informations.")),
    ],
)
def test_the_files_of_real_tools(data, name, count, first):
    warnings.filterwarnings("ignore", ".*1 untranslated")
    pairs = list(Corpus.read(data / "translation-memories" / name, target_lang="fr"))
    assert (len(pairs), pairs[0]) == (count, first)
    assert not any("<" in side for pair in pairs for side in pair)


def test_a_whole_document_keeps_its_comments(tmp_path):
    path = tmp_path / "whole.xlf"
    path.write_text(xliff1("<!-- note -->", unit(), unit()))
    assert [xml.local_name(element) for element in xml.parse(InputFile(path), "xliff")[0][0][1:]] == [
        "trans-unit"
    ] * 2
