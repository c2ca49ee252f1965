import pytest
import ssmt

TMX = """<tmx version="1.4"><header srclang="fr-CA"/><body><tu>
<tuv xml:lang="en"><seg>cat</seg></tuv><tuv xml:lang="fr-CA"><seg>chat</seg></tuv></tu></body></tmx>"""
XLIFF = """<xliff version="1.2"><file source-language="fr"><body>
<trans-unit id="1"><source>chat</source><target>cat</target></trans-unit></body></file></xliff>"""
PO = 'msgid ""\nmsgstr "Language: fr\\n"\n\nmsgid "cat"\nmsgstr "chat"\n'


@pytest.mark.filterwarnings("ignore::ssmt.SsmtWarning")
@pytest.mark.parametrize(
    ("name", "content", "asked", "recorded"),
    [
        ("a.tmx", TMX, {}, ("fr-CA", "en")),
        ("a.tmx", TMX, {"target_lang": "fr"}, ("en", "fr")),
        ("a.xlf", XLIFF, {}, ("fr", None)),
        ("a.po", PO, {}, (None, "fr")),
        ("a.po", PO, {"source_lang": "fr"}, ("fr", None)),
        ("a.tsv", "French\ten_gb\nchat\tcat\n", {}, ("fr", "en-GB")),
        ("a.csv", "source,target\nchat,cat\n", {}, (None, None)),
        ("a.jsonl", '{"fr": "chat", "en": "cat"}\n', {"source_lang": "en"}, ("en", "fr")),
    ],
)
def test_training_records_the_languages_of_its_corpus(tmp_path, name, content, asked, recorded):
    (tmp_path / name).write_text(content, encoding="utf-8")
    corpus = ssmt.Corpus.read(tmp_path / name, **asked).weighted([2])
    assert ssmt.Translator.train(corpus, tune=False, **asked).languages() == recorded


def test_files_that_disagree_declare_nothing(tmp_path):
    for language in ("fr", "de"):
        (tmp_path / language).write_text(f"source_en\ttarget_{language}\ncat\tchat\n", encoding="utf-8")
    corpus = ssmt.Corpus.read(tmp_path / "fr") + ssmt.Corpus.read(tmp_path / "de") + ssmt.Corpus([("a", "b")])
    assert corpus.languages == ("en", None)
