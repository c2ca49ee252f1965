import gzip
import importlib.util
import os
from pathlib import Path

import pytest
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError, SsmtWarning

pytestmark = pytest.mark.filterwarnings("error")

CAT = 'msgid "cat"\nmsgstr "chat"\n'


def catalogue(body, language="fr", charset="UTF-8", plural="n > 1"):
    return (
        f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n"Content-Type: text/plain; charset={charset}\\n"\n'
        f'"Plural-Forms: nplurals=2; plural={plural};\\n"\n\n{body}'
    )


@pytest.fixture
def write(tmp_path):
    def write(content, name="app.po"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def test_entries_become_pairs_and_the_rest_is_counted(write):
    body = (
        '#: a.py:1\n#comment\nmsgctxt "pet"\nmsgid "cat"\nmsgstr "chat"\n\n'
        'msgid ""\n"one\\n"\n"\\"two\\""\nmsgstr "un\u2028deux"\n\n'
        '#, c-format, fuzzy\nmsgid "dog"\nmsgstr "loup"\n\nmsgid "bird"\nmsgstr ""\n\n'
        '#~ msgid "cow"\n#~ msgstr "vache"\n'
    )
    with pytest.warns(SsmtWarning, match=r"3 entries \(1 fuzzy, 1 obsolete, 1 untranslated\)") as caught:
        corpus = Corpus.read(write(catalogue(body)))
        assert list(corpus) == list(corpus) == [("cat", "chat"), ('one\n"two"', "un\u2028deux")]
    assert len(caught) == 1
    assert [corpus.line_number(0), corpus.line_number(1)] == [10, 13]


@pytest.mark.parametrize(
    ("plural", "forms", "pairs"),
    [
        ("n > 1", "ab", [("day", "a"), ("days", "b")]),
        ("0", "a", [("day", "a"), ("days", "a")]),
        ("n==1 ? 0 : n<5 ? 1 : 2", "abb", [("day", "a"), ("days", "b")]),
        ("n==0 ? 0 : n==1 ? 1 : 2", "abc", [("day", "b"), ("days", "a"), ("days", "c")]),
        ("EXPRESSION", "ab", [("day", "a"), ("days", "b")]),
    ],
)
def test_plural_forms_follow_the_header(write, plural, forms, pairs):
    body = 'msgid "day"\nmsgid_plural "days"\n' + "".join(f'msgstr[{n}] "{f}"\n' for n, f in enumerate(forms))
    assert list(Corpus.read(write(catalogue(body, plural=plural)))) == pairs


@pytest.mark.parametrize("name", ["app.po.gz", "no-extension"])
def test_the_header_names_the_charset(write, name):
    text = "# кот\r\n" + catalogue('msgid "cat"\nmsgstr "кот"\n', "ru", "KOI8-R")
    assert list(Corpus.read(write(gzip.compress(text.encode("koi8-r")), name))) == [("cat", "кот")]


def test_a_wrong_charset_can_be_overruled(write):
    path = write(catalogue('msgid "summer"\nmsgstr "été"\n').encode("cp1252"))
    with pytest.raises(InputError, match=r"line 8: .*--encoding"):
        Corpus.read(path)
    assert list(Corpus.read(path, encoding="cp1252")) == [("summer", "été")]


@pytest.mark.parametrize(
    ("language", "source", "target", "swapped"),
    [
        ("fr", "en", "fr", False),
        ("fr", "fr", "en", True),
        ("fr_CA", "FR", None, True),
        ("fr", "de", None, False),
        ("en_GB", "en-GB", "en-US", True),
        ("en_GB", "en", "en-GB", False),
    ],
)
def test_languages_choose_the_direction(write, language, source, target, swapped):
    corpus = Corpus.read(write(catalogue(CAT, language)), source_lang=source, target_lang=target)
    assert list(corpus) == [("chat", "cat") if swapped else ("cat", "chat")]


def test_a_direction_in_doubt_is_reported(write):
    with pytest.raises(InputError, match="in 'fr', not 'de'"):
        Corpus.read(write(catalogue(CAT)), target_lang="de")
    with pytest.warns(SsmtWarning, match="names no Language"):
        Corpus.read(write(CAT), source_lang="fr")
    assert list(Corpus.read(write(CAT, "fr.po"), source_lang="fr")) == [("chat", "cat")]


@pytest.mark.parametrize("line", ['msgstr "chi', "chien", 'msgstr "un "chien""', ""])
def test_a_broken_catalogue_is_refused_with_its_line(write, line):
    with pytest.raises(InputError, match=r"app\.po, line [45]: "):
        Corpus.read(write(f'{CAT}msgid "dog"\n{line}\nmsgid "cow"\nmsgstr "vache"\n'))


def test_a_folder_gives_the_catalogues_of_one_language(write, tmp_path):
    names = ["b/locale/fr/LC_MESSAGES/de.po", "a/po/fr.po", "c/fr/app.po", "d/app.fr.po"]
    for name in [*names, "a/po/fr_CA.po", "a/po/pt_BR.po", "a/po/es_ES.po", "a/po/es_MX.po", "a/po/fr.pot"]:
        write(f'msgid "path"\nmsgstr "{name}"\n', name)
    write(b"\x00\x05\x16\x07\xff", "b/locale/fr/LC_MESSAGES/._de.po")
    corpus = Corpus.read(tmp_path, target_lang="fr")
    assert list(corpus) == [("path", name) for name in sorted(names)]
    assert corpus.place(1) == f"{tmp_path / names[0]}, line 1"
    assert list(Corpus.read(tmp_path, source_lang="pt", target_lang="en")) == [("a/po/pt_BR.po", "path")]
    for languages, cause in [
        ({}, "one of es_ES, es_MX, fr, fr_CA, pt_BR$"),
        ({"target_lang": "de"}, "no translations for 'de'"),
        ({"target_lang": "es"}, "choose from es_ES, es_MX"),
        ({"source_lang": "fr", "target_lang": "pt"}, "only one of the two"),
    ]:
        with pytest.raises(InputError, match=cause):
            Corpus.read(tmp_path, **languages)


def test_a_folder_without_catalogues_is_refused(tmp_path):
    with pytest.raises(InputError, match="no catalogues"):
        Corpus.read(tmp_path, target_lang="fr")


@pytest.mark.filterwarnings("ignore::ssmt.errors.SsmtWarning")
@pytest.mark.skipif(not importlib.util.find_spec("django"), reason="needs Django")
def test_django_is_a_corpus():
    folder = Path(importlib.util.find_spec("django").origin).parent
    assert ("janvier", "January") in list(Corpus.read(folder, source_lang="fr", target_lang="en"))
    with pytest.raises(InputError, match="no translations"):
        Corpus.read(folder, source_lang="en", target_lang="zz")


@pytest.mark.skipif("SSMT_DATA" not in os.environ, reason="needs SSMT_DATA")
def test_a_real_catalogue():
    with pytest.warns(SsmtWarning, match="3 fuzzy, 3 untranslated"):
        pairs = list(
            Corpus.read(Path(os.environ["SSMT_DATA"], "translation-memories/okapi-plurals-fuzzy.po"))
        )
    assert len(pairs) == 6
    assert pairs[-1] == ("%d files", "%d fichiers")
