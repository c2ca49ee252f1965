"""Filling in XLIFF files."""

import re

import pytest
import ssmt
import toy
from lxml import etree

REVIEW = 'state="needs-review-translation" state-qualifier="mt-suggestion"'
REVIEW_2 = 'state="translated" subState="ssmt:needs-review"'
NOTES = re.compile(r'<(x:)?notes>.*?</(x:)?notes>\s*|\s*<note from="ssmt".*?</note>')


def version_1(body, languages='source-language="fr" target-language="en-GB"', encoding="UTF-8"):
    return (
        f"<?xml version='1.0' encoding='{encoding}'?>\n<!-- <source> -->\n"
        '<xliff version="1.2"\n  xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:my=\'mine\'>\n'
        f'<file original="a>b" {languages}><body>{body}</body></file></xliff>'
    )


def version_2(body, languages='srcLang="fr" trgLang="en"'):
    return (
        f'<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.0" {languages}>'
        f'<x:file id="f"><x:unit id="u">{body}</x:unit></x:file></x:xliff>'
    )


def unit(source, rest="", attributes=""):
    return f'<trans-unit id="1"{attributes}><source>{source}</source>{rest}</trans-unit>'


@pytest.fixture(scope="module")
def french(train):
    return train(toy.pairs(toy.TRAIN), toy.pairs(toy.DEV), source_lang="fr", target_lang="en")


@pytest.fixture
def fill(tmp_path, french):
    def fill(content, encoding="utf-8", model=french, notes=False, **options):
        (tmp_path / "app.xlf").write_bytes(content.encode(encoding))
        ssmt.translate_catalogue(model, tmp_path / "app.xlf", tmp_path / "filled.xlf", **options)
        etree.parse(tmp_path / "filled.xlf")
        text = (tmp_path / "filled.xlf").read_bytes().decode(encoding)
        return text if notes else NOTES.sub("", text)

    return fill


@pytest.mark.parametrize(
    ("start", "declared", "codec"),
    [("", "UTF-8", "utf-8"), ("\ufeff", "UTF-16", "utf-16-be"), ("", "ISO-8859-1", "latin-1")],
)
def test_only_what_is_missing_changes(fill, start, declared, codec):
    def document(added, empty, copied):
        body = (
            f'\r\n <trans-unit id="1" my:a="é">\r\n  <source>robot &amp; train</source>{added}\r\n'
            "  <alt-trans><target>x</target></alt-trans><note><![CDATA[<b>]]></note>\r\n </trans-unit>"
            + unit("bateau", empty)
            + unit("camion", copied)
            + unit("avion", '<target state="new">somebody\'s</target>')
            + unit("avion", '<target state="final"/>')
            + unit("avion", attributes=' translate="no"')
            + unit("")
        )
        return start + version_1(body, encoding=declared)

    filled = document(
        f"\r\n  <target {REVIEW}>robot &amp; train</target>",
        f"<target xml:lang='en' {REVIEW}>boat</target>",
        f"<target {REVIEW}>truck</target>",
    )
    assert (
        fill(document("", "<target xml:lang='en' />", '<target state="new">camion</target>'), codec) == filled
    )
    assert fill(filled, codec) == filled


@pytest.mark.parametrize(
    "template",
    [
        "<g id=\"1\" ctype='bold'>{}</g>",
        '<bpt id="1">&lt;b></bpt>{}<ept id="1">&lt;/b></ept>',
        '<bx id="1" rid="r"/>{}<ex id="2" rid="r"/>',
    ],
)
def test_inline_elements_move_with_their_words(fill, template):
    code, name = '<ph id="9">le <sub>train</sub></ph>', '<mrk mtype="protected">noir</mrk>'
    source = f"Le robot {template.format('noir')} voit {code} {name}\n    le train rouge."
    target = (
        f"<target {REVIEW}>The {template.format('black')} robot sees {code} {name} the red train.</target>"
    )
    assert fill(version_1(unit(source))) == version_1(unit(source, target))


def test_marked_sentences_are_filled_one_by_one(fill):
    def marks(*texts):
        return " ".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in enumerate(texts))

    def document(target):
        return version_1(
            unit("Bateau. Camion.", f"<seg-source>{marks('Bateau.', 'Camion.')}</seg-source>{target}")
        )

    assert fill(document("")) == document(f"<target {REVIEW}>{marks('Boat.', 'Truck.')}</target>")
    half = document(f"<target>{marks('Ship.', '')}</target>")
    assert fill(half) == document(f"<target {REVIEW}>{marks('Ship.', 'Truck.')}</target>")


def test_version_2_gets_targets_states_and_a_language(fill):
    source = '<x:source xml:space="preserve"> le robot <x:pc id="1">noir</x:pc> <x:ph id="2"/>\n</x:source>'
    target = '<x:target xml:space="preserve"> the <x:pc id="1">black</x:pc> robot <x:ph id="2"/>\n</x:target>'
    rest = "<x:ignorable><x:source> </x:source></x:ignorable>"
    filled = fill(version_2(f'<x:segment state="initial">{source}</x:segment>{rest}', 'srcLang="fr"'))
    assert filled == version_2(f"<x:segment {REVIEW_2}>{source}{target}</x:segment>{rest}")


def test_a_match_is_marked_as_one_and_stays_text(fill):
    filled = fill(version_1(unit("bateau")), memory=ssmt.Memory([("bateau", "<ship> & \x01co")]))
    assert 'state-qualifier="leveraged-tm">&lt;ship&gt; &amp;  co</target>' in filled


def test_what_was_filled_in_is_not_trained_on(fill, tmp_path):
    done = "<x:segment><x:source>a</x:source><x:target>b</x:target></x:segment>"
    fill(version_2(f"<x:segment><x:source>bateau</x:source></x:segment>{done}"))
    with pytest.warns(ssmt.SsmtWarning, match="1 to review"):
        assert list(ssmt.Corpus.read(tmp_path / "filled.xlf")) == [("a", "b")]


def test_a_file_of_other_languages_or_of_none_is_refused(fill, model):
    with pytest.raises(ssmt.InputError, match="from 'en' into 'fr', but the model"):
        fill(version_1(unit("a"), 'source-language="en" target-language="fr"'))
    with pytest.raises(ssmt.InputError, match="trgLang"):
        fill(version_2("<x:segment><x:source>a</x:source></x:segment>", 'srcLang="fr"'), model=model)
