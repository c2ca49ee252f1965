"""Dictionaries and sentence weights."""

import pytest
import ssmt
from ssmt.formats.weights import read_weights


@pytest.fixture
def file(tmp_path):
    def file(text, name="terms"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return file


def entries(path, **options):
    return list(zip(*next(ssmt.read_dictionary(path, **options).batches(100)), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "chat\tcat\t2.5\nchien\tdog\n",
        "chat ||| cat ||| 2.5\nchien|||dog",
        "chat  cat 2.5\n\nchien dog\n",
        "\ufeffchat\tcat\t2.5\t\r\n\t\t\r\nchien\tdog\t\r\nloup\t\t\r\n",
        '"chat"\t"cat"\t2.5\n"chien"\t"dog"\t1\n',
        "chat;cat;2.5\nchien;dog;\n",
        'sep=,\n"chat",cat,2.5\nchien,dog\n',
        '{"source": "chat", "target": "cat", "count": 2.5}\n\n{"source": "chien", "target": "dog"}\n',
        "source target weight\nchat cat 2.5\nchien dog\n",
        "source\ttarget\nchat\tcat\t2.5\nchien\tdog\n",
        "id\tCount\tTarget\tSource\tnote\n1\t2.5\tcat\tchat\ta pet\n2\t\tdog\tchien\n",
    ],
)
def test_every_layout_gives_the_same_entries(file, text):
    assert entries(file(text)) == [("chat", "cat", 2.5), ("chien", "dog", 1)]


def test_a_header_of_languages_under_a_title(file):
    with pytest.warns(ssmt.SsmtWarning, match="skipped line 2"):
        found = entries(
            file("Glossary\nen\tfr\npotato\tpomme de terre\n"), source_lang="fr", target_lang="en"
        )
    assert found == [("pomme de terre", "potato", 1)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("terms.csv", "fr, en\nchat, cat\n"),
        ("terms.po", 'msgid ""\nmsgstr "Language: fr\\n"\n\nmsgid "cat"\nmsgstr "chat"\n'),
        (
            "terms.tmx",
            '<tmx><tu><tuv lang="EN"><seg>cat</seg></tuv><tuv lang="FR"><seg>chat</seg></tuv></tu></tmx>',
        ),
    ],
)
def test_a_glossary_may_be_in_the_format_of_a_corpus(file, name, text):
    assert entries(file(text, name), source_lang="fr", target_lang="en") == [("chat", "cat", 1)]


def test_punctuation_may_be_an_entry(file):
    assert entries(file(", ,\n; ;\nchat cat\n")) == [(",", ",", 1), (";", ";", 1), ("chat", "cat", 1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("chat, cat\nchien, dog\n", "line 1: .* by commas"),
        ("chat; cat; 2\n", "by semicolons"),
        ("chat = cat\n", "by equals signs"),
        ("chat - cat\n", "by dashes"),
        ("chat cat\npomme de terre potato\n", "line 2: the entry has 4 fields; .* tabs"),
        ("chat cat\nNew York NYC\n", "line 2: 'NYC' is not a weight"),
        ("chat\tcat\t0,5\n", "'0,5' is not a weight"),
        ("chat\tcat\t-1\n", "'-1' is not a weight"),
        ("chat\tcat\tnan\n", "'nan' is not a weight"),
        ("My terms\nchat\tcat\n", "line 1: 'My terms' has no translation"),
        ("chat\t12\nchien\t7\n", "one side holds numbers"),
        ("\n", "no entries"),
        ('{"chat": "cat", "chien": "dog"}\n', "the keys are 'chat', 'chien'"),
        ("chat;cat;0,5\n", "'0,5' is not a weight"),
        ('{"source": "chat", "target": "cat", "weight": -1}', "line 1: '-1' is not a weight"),
    ],
)
def test_a_doubtful_dictionary_is_refused(file, text, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        ssmt.read_dictionary(file(text))


def test_weights(file):
    with pytest.warns(ssmt.SsmtWarning, match="header"):
        assert list(read_weights(file("\ufeffWeight\r\n1\r\n 0.5 \r\n2e0\r\n\r\n"))) == [1, 0.5, 2]
    with pytest.raises(ssmt.InputError, match="line 2: the line is blank"):
        read_weights(file("1\n\n2\n"))
