"""Filling in gettext catalogues."""

import gzip
import re
import shutil
import subprocess

import polib
import pytest
import ssmt
import toy
from ssmt.formats.gettext.plurals import parse_plural_forms, usual_plural_forms

ROBOT, ROBOT_RU = "The black robot sees the red train.", "Чёрный автомат видит красный поезд."
RULE = usual_plural_forms("ru")


def header(language="ru", charset="UTF-8", rule=RULE):
    fields = [
        f"Language: {language}",
        f"Content-Type: text/plain; charset={charset}",
        f"Plural-Forms: {rule}",
    ]
    return 'msgid ""\nmsgstr ""\n' + "".join(f'"{field}\\n"\n' for field in fields) + "\n"


def entry(msgid, flags="", msgstr=""):
    return f'{flags and f"#, {flags}"}\nmsgid "{msgid}"\nmsgstr "{msgstr}"\n\n'


def plural(one, many, *forms, flags="c-format"):
    texts = "".join(f'msgstr[{form}] "{text}"\n' for form, text in enumerate(forms or ["", ""]))
    return f'#, {flags}\nmsgid "{one}"\nmsgid_plural "{many}"\n{texts}\n'


@pytest.fixture(scope="module")
def russian(train):
    extra = [
        ("one", "один"),
        ("robots", "автоматы"),
        ("percent", "%"),
        ("percent", "%"),
        ("percent", "процент"),
    ]
    pairs = toy.pairs(toy.TRAIN, "en", "ru") + extra * 5
    return train(pairs, toy.pairs(toy.DEV, "en", "ru"), source_lang="en", target_lang="ru")


@pytest.fixture
def fill(tmp_path, russian):
    """Gives the new file's bytes, which msgfmt must accept. Without msgfmt, that check ends as a skip."""
    unchecked = []

    def fill(content, *, memories=(), model=russian, notes=False, **options):
        paths = [tmp_path / f"{name}.po" for name in ["app", *range(len(memories))]]
        for path, text in zip(paths, [content, *memories], strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        output = tmp_path / "filled.po"
        ssmt.translate_catalogue(model, paths[0], output, memory=paths[1:], **options)
        # msgfmt refuses any file with a byte-order mark, or with lines that end in CR alone.
        is_checkable = re.match(rb"(?!\xef)[^\r]*\n", output.read_bytes())
        if is_checkable and not shutil.which("msgfmt"):
            unchecked.append(output)
        elif is_checkable:
            command = ["msgfmt", "--check", "--use-fuzzy", "-o", tmp_path / "app.mo", output]
            done = subprocess.run(command, capture_output=True, check=False)
            assert not done.returncode, done.stderr
        return (
            output.read_bytes() if notes else re.sub(rb"# ssmt[:,][^\r\n]*\r?\n?", b"", output.read_bytes())
        )

    yield fill
    # Skipping only now lets the test's own assertions run.
    if unchecked:
        pytest.skip("needs msgfmt to check the filled catalogue")


def texts(data):
    return [list(one.msgstr_plural.values()) or one.msgstr for one in polib.pofile(data.decode())]


@pytest.mark.parametrize(
    ("start", "newline", "end"), [("", "\n", "\n"), ("\ufeff", "\r\n", ""), ("", "\r", "\n")]
)
def test_only_what_is_missing_changes(fill, start, newline, end):
    def catalogue(fuzzy, flags, first, second):
        text = (
            f'# A title\n#, fuzzy\n{header()}#.note\n#: a.c:1\n{fuzzy}#| msgid "old"\nmsgctxt "menu"\n'
            f'msgid ""\n"The black robot "\n"sees the red train."\nmsgstr "{first}"\n\n\n'
            'msgid  "done"\nmsgstr ""\n  "го"\n  "тово"\n\n#, fuzzy\nmsgid "guess"\nmsgstr "догадка"\n\n'
            f'#~ msgid "gone"\n#~ msgstr ""\n\n#, {flags}\nmsgid "robot %s"\nmsgstr "{second}"{end}'
        )
        return (start + text.replace("\n", newline)).encode()

    filled = catalogue("#, fuzzy\n", "fuzzy, c-format", ROBOT_RU, "автомат %s")
    assert fill(catalogue("", "c-format", "", "")) == filled
    assert fill(filled) == filled


def test_a_template_gets_a_language_a_charset_and_its_plural_forms(fill):
    template = header("", "CHARSET", "nplurals=INTEGER; plural=EXPRESSION;")
    body = plural("%d robot", "%d robots")
    filled = fill(template + body)
    assert filled.decode().startswith(header())
    assert texts(filled) == [["%d автомат", "%d автоматы", "%d автоматы"]]
    assert texts(fill(body)) == texts(filled)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("de", ["один автомат", "%d автоматы"]),
        ("ru", ["%d автоматы"] * 3),
        ("ja", ["%d автоматы"]),
        ("ar", ["%d автоматы", "один автомат", *["%d автоматы"] * 4]),
    ],
)
def test_a_singular_without_the_number_serves_only_a_form_that_means_one(fill, rule, expected):
    assert texts(fill(header(rule=usual_plural_forms(rule)) + plural("one robot", "%d robots"))) == [expected]


@pytest.mark.parametrize(("kind", "number"), [("python", "%d"), ("qt", "%1"), ("lisp", "~D")])
def test_some_languages_demand_the_number_even_for_one(fill, kind, number):
    body = plural("one robot", f"{number} robots", flags=f"{kind}-format")
    assert texts(fill(header(rule=usual_plural_forms("de")) + body)) == [[f"{number} автоматы"] * 2]


def test_the_forms_that_have_text_are_kept(fill):
    filled = fill(header() + plural("%d robot", "%d robots", "%d раз", "", "%d три"))
    assert texts(filled) == [["%d раз", "%d автоматы", "%d три"]]
    assert b"#, fuzzy, c-format" in filled


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("ru", [2, 0, 1, 2, 0]),
        ("pl", [2, 0, 1, 2, 2]),
        ("fr_CA", [0, 0, 1, 1, 1]),
        ("Czech", [2, 0, 1, 2, 2]),
    ],
)
def test_the_usual_rules(language, forms):
    rule = parse_plural_forms(usual_plural_forms(language))
    assert [rule.form_of(number) for number in (0, 1, 2, 11, 21)] == forms


@pytest.mark.parametrize(
    ("msgid", "flags", "expected"),
    [
        (r"\n  robot:  \ttrain \n", "", "\n  автомат:  \tпоезд \n"),
        (r"robot \"%s\" \\ train", "c-format", 'автомат "%s" \\ поезд'),
        ("robot % d, 5%s, %'d, %<PRIu64> train", "c-format", "автомат % d, 5%s, %'d, %<PRIu64> поезд"),
        ("robot {a:{b}} {{ train", "python-brace-format", "автомат {a:{b}} {{ поезд"),
        ("robot %12 train", "qt-format", "автомат %12 поезд"),
        ("robot {0} o''clock '{' train", "java-format", "автомат {0} o''clock '{' поезд"),
        ("%d percent", "c-format", "%d процент"),
        (
            "{n, plural, one {# robot} other {{x} train}}",
            "",
            "{n, plural, one {# автомат} other {{x} поезд}}",
        ),
        ("&Robot", "", "&Автомат"),
        ("Red t_rain", "", "Красный t_rain"),
        ("Tr_ain...", "", "_Поезд..."),
        ("Robot model _meta", "", "Автомат model _meta"),
        ("train R&D", "", "поезд R&D"),
    ],
)
def test_layout_directives_and_accelerators_are_kept(fill, msgid, flags, expected):
    assert texts(fill(header() + entry(msgid, flags))) == [expected]


def test_numeric_escapes_are_kept(fill):
    assert r'msgstr "\033[1mавтомат\033[0m"' in fill(header() + entry(r"\033[1mrobot\x1b[0m")).decode()


def test_an_accelerator_goes_after_a_label_in_chinese(fill, train):
    model = train([("Open", "打开")] * 5)
    assert texts(fill(header("zh") + entry("&Open:"), model=model)) == ["打开(&O):"]


def test_a_message_with_no_valid_translation_stays_empty(fill, train):
    with pytest.warns(ssmt.SsmtWarning, match="1 left empty"):
        filled = fill(header() + entry("percent", "c-format"), model=train([("percent", "%")] * 5))
    assert filled.decode() == header() + entry("percent", "c-format")


def test_long_translations_are_wrapped_unless_the_file_is_not(fill):
    wrapped = fill(header() + entry('"\n"'.join(["", *[f"{ROBOT} "] * 4]))).decode()
    assert max(map(len, wrapped.removeprefix(header()).splitlines())) <= 79
    assert f'msgstr "{f"{ROBOT_RU} " * 4}"' in fill(header() + entry(f"{ROBOT} " * 4)).decode()


def test_the_encoding_is_kept_if_it_can_hold_the_translations(fill):
    body = entry("train", msgstr="") + entry("boat", msgstr="судно")
    assert "поезд" in fill((header(charset="KOI8-R") + body).encode("koi8-r")).decode("koi8-r")
    with pytest.warns(ssmt.SsmtWarning, match="written in UTF-8"):
        filled = fill(
            (header(charset="ISO-8859-1") + entry("train") + entry("a", msgstr="é")).encode("latin-1")
        )
    assert texts(filled) == ["поезд", "é"]
    assert b"charset=UTF-8" in filled


def test_a_memory_matches_by_context_and_plural_form(fill):
    def in_context(context, text=""):
        return f'msgctxt "{context}"\nmsgid "train"\nmsgstr "{text}"\n\n'

    first = in_context("verb", "учить") + plural("%d robot", "%d robots", "%d а", "%d б", "%d в")
    second = in_context("verb", "нет") + entry("boat", msgstr="судно") + entry("%s robot", msgstr="сломан")
    body = in_context("verb") + in_context("noun") + plural("%d robot", "%d robots")
    body += entry(r"boat\n") + entry("%s robot", "c-format")
    filled = fill(header() + body, memories=[header() + first, header() + second])
    assert texts(filled) == ["учить", "поезд", ["%d а", "%d б", "%d в"], "судно\n", "%s автомат"]
    assert filled.count(b"fuzzy") == 5


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (header("de") + entry("a"), {}, "into 'de', but the model translates from 'en' into 'ru'"),
        (header() + entry("a"), {"target_lang": "de"}, "target language is 'ru', not 'de'"),
        (header() + entry("a"), {"memories": [header("de") + entry("a", msgstr="b")]}, "in 'de', not 'ru'"),
        (header() + 'msgid "a\nmsgstr ""', {}, "line 7"),
        ("", {}, "empty"),
    ],
)
def test_mistakes_are_refused(fill, content, options, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        fill(content, **options)


def test_a_model_must_suit_the_catalogue(fill, train, model):
    with pytest.raises(ssmt.InputError, match="translates from 'ru'"):
        fill(header() + entry("a"), model=train([("a", "b")], source_lang="ru"))
    with pytest.raises(ssmt.InputError, match="--tokenized"):
        fill(header() + entry("a"), model=train([("a", "b")], tokenized=True))
    with pytest.raises(ssmt.InputError, match="--target-lang"):
        fill(plural("a", "b"), model=model)


def test_the_command_knows_a_catalogue_by_its_name_or_its_start(shell):
    lines = ['msgid "Le robot noir voit le train rouge."', 'msgstr ""']
    shell.write("app.pot", lines)
    shell.run("translate model.ssmt app.pot -o en.po.gz --target-lang en")
    piped, _ = shell.run("translate model.ssmt --target-lang en", lines)
    assert gzip.decompress(shell.read("en.po.gz")).decode().splitlines() == piped
    assert piped[-3:] == ["#, fuzzy", lines[0], f'msgstr "{ROBOT}"']
    assert "--nbest" in shell.refusal("translate model.ssmt app.pot --nbest 2")
    assert "also an input" in shell.refusal("translate model.ssmt app.pot -o app.pot")
