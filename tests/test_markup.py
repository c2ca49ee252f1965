"""Whatever is not prose comes through a translation unchanged, and prose that looks like it is translated."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import polib
import pytest
import released
import ssmt
from ssmt.data.tokenizers import tokens

FAULTS = Path(__file__).parent / "faults"


@pytest.fixture(scope="module", params=["new", "stored"])
def translate(request, model, tmp_path_factory):
    """With a new model, and with one that has the first tokeniser."""
    if request.param == "stored":
        path = tmp_path_factory.mktemp("stored") / "model"
        path.write_bytes(released.content("0.3.0-translator"))
        model = ssmt.Translator.load(path)
    return lambda line, **options: model.translate([line], **options)[0]


# Each holds a word that the model would translate. A dot stands for a space.
CODE = r"""
%noir% %le.noir% :noir :Noir %#@noir@ %1$tY-%1$tm %qT %0:s %'*10s %<noir>s $noir $noir$ $(noir) #{noir}
@{noir} [[noir]] ((noir)) [NOIR] [le_noir] |noir| §noir§ __noir__ \(noir) $t(noir) <%=·noir·%>
[%·noir·%] {le·noir} {·noir·} {noir,·number,·::currency/EUR} '{noir}' @noir @noir@rouge.org @noir/rouge
#noir #NoirÉté #黑色 :noir: :+1: :-) -> /noir/rouge /noir ./noir ../le/noir ~/noir le/noir.txt
noir-rouge.md noir.org/rouge C:\noir\rouge $HOME/noir .noir *.noir --noir --noir=rouge -v noir=rouge
noir="rouge" noir::rouge noir->rouge noir() le.noir(rouge) noir[] Noir+R %%noir%% %(noir) $[noir] @:noir
<<noir>> ⟦noir⟧ @黑色 @5noir C:/noir/rouge le/noir/ le_noir-rouge [noir|rouge] \noir{rouge} $noir·+·rouge$
`le·noir` ``le·noir`` :func:`le·noir` `le·noir`_ <https://a.org/noir> [^noir]
<span·translate="no">le·<b>noir</b>.·Rouge</span> <i·class="a·notranslate">noir</i>
<code>noir.·Rouge</code> &copy;
%snoir !noir &1
"""


def test_code_comes_out_intact_and_in_its_place(translate):
    codes = [code.replace("·", " ") for code in CODE.split()]
    outputs = [translate(f"Le robot noir voit {code} le train rouge.") for code in codes]
    assert outputs == [f"The black robot sees {code} the red train." for code in codes]


def test_prose_with_symbols_is_translated(translate):
    lines = """
        noir/rouge noir/rouge/neuf {le·robot·noir} noir:rouge noir:·rouge noir-rouge (noir) [noir] noir(s)
        noir*
        *·*·noir 5·%·noir 5%-noir noir·&·rouge noir+rouge noir·-·rouge «noir» "noir" noir...rouge
        a·<noir·et·rouge>·b noir[1] noir·=·5 5·$·noir ((a)·noir) ``noir''·et·``rouge'' noir--rouge
        #1·noir noir·@·5
    """
    outputs = [translate(f"Le train voit {line}".replace("·", " ")) for line in lines.split()]
    assert [output for output in outputs if re.search("noir|rouge", output)] == []


def test_marks_go_around_the_translation_of_their_words(translate):
    pairs = """
        **…** *…* _…_ ***…*** ~~…~~ […](https://a.b/c) […](noir.md·"rouge") ![…](noir.png) […][rouge]
        […]{1} `…·<https://a.b>`_ :ref:`…·<rouge>` [b]…[/b] [url=noir]…[/url]
        <button·disabled>…</button> &quot;…&quot; <a·noir>…</a> %(link)s…%(end_link)s %1$s…%2$s %s…%s
        {0}…{1} {{#noir}}·…·{{/noir}} {linkStart}…{linkEnd}
    """
    marks = [pair.replace("·", " ").split("…") for pair in pairs.split()]
    outputs = [translate(f"Le robot {start}noir{end} voit le train rouge.") for start, end in marks]
    assert outputs == [f"The {start}black{end} robot sees the red train." for start, end in marks]


def test_indentation_and_list_markers_stay(translate):
    starts = ["  ", "\t", "- ", "   * ", "•", "1. ", "(a) ", "## ", "> > ", "- [ ] ", "✅ ", "@noir "]
    outputs = [translate(f"{start}Le robot noir voit le train rouge.  ") for start in starts]
    assert outputs == [f"{start}The black robot sees the red train.  " for start in starts]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("| Le robot noir | le train rouge |", "| The black robot | the red train |"),
        ("|:---|---:|", "|:---|---:|"),
        ("le robot noir|le train rouge", "the black robot|the red train"),
        (r"Le robot noir.\nL\'avion rouge", r"The black robot.\nThe red plane"),
        ("Le robot noir&nbsp;: le train rouge&hellip;", "The black robot&nbsp;: the red train&hellip;"),
        ("le robot noir](noir) voit le train rouge[^1]", "the black robot](noir) sees the red train[^1]"),
        ("**Le robot noir voit le train rouge.", "**The black robot sees the red train."),
        ("voit https://a.org/wiki/黑色", "sees https://a.org/wiki/黑色"),
        ("<input disabled> le robot noir", "<input disabled> the black robot"),
        ("L&#39;avion noir voit Andr&eacute;.", "The black plane sees Andr&eacute;."),
        (
            "{n, plural, offset:1 =0 {le robot noir} other {{g, select, noir-1 {#} other {'#' avion}}}}",
            "{n, plural, offset:1 =0 {the black robot} other {{g, select, noir-1 {#} other {'#' plane}}}}",
        ),
    ],
)
def test_the_syntax_around_prose_stays(translate, line, expected):
    assert translate(line) == expected


def test_a_glossary_may_translate_what_looks_like_code(translate):
    assert translate("voit le R&D", glossary={"R&D": "research"}) == "sees the research"


def test_a_bullet_is_not_taken_for_an_option(train):
    model = train(ssmt.Corpus.read(FAULTS / "corpora/bullet.tsv"))
    assert model.translate(["- Delete the file"]) == ["- Die Datei löschen"]


def test_no_phrase_adds_a_named_placeholder(train):
    pairs = [("field", "champ :attribute"), ("files", "%count% fichiers")] * 2
    assert train([*pairs, ("field", "champ"), ("files", "fichiers")] * 3).translate(["field", "files"]) == [
        "champ",
        "fichiers",
    ]


def test_entities_are_read_as_characters_and_written_as_the_source_has_them(train):
    model = train([("C'est", "It&apos;s"), ("est", "is"), ("&quot;oui&quot;", "&#34;yes&#34;")] * 5)
    assert model.translate(["C'est", "C&#39;est", '"oui"']) == ["It's", "It&#39;s", '"yes"']


def test_links_index_the_tokens_of_the_line_and_its_translation(model):
    line = "- Le robot **noir** voit /a/b"
    ((best,),) = model.nbest([line], 1)
    source, target = (tokens(text, model.core.tokenizer) for text in (line, best.text))
    words = {"Le": "The", "noir": "black", "voit": "sees"}
    assert best.length == len(target)
    assert [target[to] for _, to in sorted(best.links)] == [words.get(token, token) for token in source]


def test_random_marks_lose_no_symbol_and_leave_no_mask(model):
    marks = r"` * ** _ [ ] ( ) { } | \n \ / @ # $ % : ' &#39; <b> </b> {n,plural,a{ %s"
    parts = f"le robot noir é 好 k0_1 {marks}".split()
    rng = random.Random(1)
    lines = [
        "".join(rng.choice(["", "", " "]) + part for part in rng.choices(parts, k=10)) for _ in range(1000)
    ]
    for line, output in zip(lines, model.translate(lines), strict=True):
        assert sorted(re.findall(r"[`*\[\]{}|<>=]|k\d", output)) == sorted(
            re.findall(r"[`*\[\]{}|<>=]|k\d", line)
        )


@pytest.mark.parametrize("tokenized", [False, True])
def test_an_endless_sentence_is_cut_into_parts(train, tokenized):
    model = train([("a b", "x"), ("a", "y"), ("b", "z")] * 5, tokenized=tokenized)
    # Only a cut between the two words keeps them from being translated as a phrase.
    (output,) = model.translate(["c " + "a b " * 1200])
    assert output == " ".join(["c", *["x"] * 499, "y", "z", *["x"] * 499, "y", "z", *["x"] * 200])


def test_the_parts_of_an_endless_sentence_are_spaced_as_the_target_is(train):
    assert train([("好", "good")] * 5).translate(["好" * 1500])[0].lower() == " ".join(["good"] * 1500)


@pytest.fixture(scope="module")
def meddling(train):
    """Translates the letters and names inside placeholders, and moves `first` to the front."""
    words = "attribute:nom field:champ Y:A m:l T:U s:z days:jours password:passe select:choisir other:autre"
    pairs = [pair.split(":") for pair in f"{words} Yes:Oui No:Non progress:cours Enter:Saisir".split()]
    return train(
        [*map(tuple, pairs), ("of a", "d'a"), ("of e", "d'e"), ("a", "a"), ("e", "e"), ("it's", "c'est")] * 5
    )


def filled(model, path, folder):
    ssmt.translate_catalogue(model, path, output := folder / f"filled{path.suffix}")
    if path.suffix == ".xlf":
        return re.search("<target[^>]*>(.*)</target>", output.read_text(encoding="utf-8"))[1]
    if not shutil.which("msgfmt"):
        pytest.skip("needs gettext")
    subprocess.run(["msgfmt", "--check", "--use-fuzzy", "-o", folder / "app.mo", output], check=True)
    return polib.pofile(output)[0].msgstr


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("laravel.po", "The :attribute champ is required."),
        ("java-date.po", "Saisir a valid value %1$tY-%1$tm"),
        ("gcc.po", "Saisir a valid value for %qT"),
        ("pascal.po", "Saisir %0:s"),
        ("php.po", "Saisir %'*10s"),
        ("markdown.po", "See [the passe](https://a.b/c)."),
        ("xcode-plural.xlf", "%#@days@"),
        ("icu-hyphen.xlf", "{VAR_SELECT, select, in-progress {Oui} other {Non}}"),
    ],
)
def test_a_catalogue_keeps_its_placeholders(meddling, tmp_path, name, expected):
    assert filled(meddling, FAULTS / "catalogues" / name, tmp_path) == expected


@pytest.mark.parametrize(
    ("flag", "msgid", "expected"),
    [
        ("gcc-internal-format", "field %<other %s%> %+qD %m", "champ %<other %s%> %+qD %m"),
        ("java-printf-format", "field %,(.2f %<s%n", "champ %,(.2f %<s%n"),
        ("object-pascal-format", "field %1:-8.2m %0:s", "champ %1:-8.2m %0:s"),
        ("php-format", "field %2$'m8s %1$s", "champ %2$'m8s %1$s"),
        ("ruby-format", "field %<days>s", "champ %<days>s"),
        ("perl-format", "field %vd", "champ %vd"),
        ("", "{n, plural, other {it''s '{'field'}' #}}", "{n, plural, other {c''est '{'champ'}' #}}"),
        ("", "{n, plural, other {of #}}", "{n, plural, other {d’#}}"),
    ],
)
def test_the_directives_of_each_language_are_kept(meddling, tmp_path, flag, msgid, expected):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    (path := tmp_path / "app.po").write_text(f'{header}#, {flag}\nmsgid "{msgid}"\nmsgstr ""\n')
    assert filled(meddling, path, tmp_path) == expected


def test_a_closing_placeholder_never_comes_before_its_opening_one(train, tmp_path):
    pairs = [("Please %(link)ssign up%(end_link)s first.", "まず%(end_link)s登録%(link)sして。")]
    model = train([*pairs, ("sign up", "登録"), ("first", "まず"), ("Please", "して"), (".", "。")] * 5)
    assert "%(link)s登録%(end_link)s" in filled(model, FAULTS / "catalogues/link.po", tmp_path)
