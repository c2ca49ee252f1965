import html.parser
import json

import inflected
import pytest
import ssmt
import toy

TEXT = inflected.pairs(2500, seed=2)
SOURCES, REFERENCES = toy.sides(TEXT)
TARGETS = toy.sides(inflected.pairs(4000, seed=3))[1]
CORPUS = inflected.pairs(2000, seed=1, with_new_words=False)


@pytest.fixture(scope="module")
def base(train):
    return train(CORPUS, tokenized=True, tune=False)


@pytest.fixture(scope="module")
def adapted(base):
    return ssmt.adapt(base, source_text=SOURCES, max_rounds=1)


def right(model, kind):
    """The share of the new words of a kind whose sentences get their translation."""
    output = model.translate(SOURCES)
    found = [
        f" {e} " in line
        for f, e in inflected.NEW[kind]
        for source, line in zip(SOURCES, output, strict=True)
        if f" {f} " in source
    ]
    return sum(found) / len(found)


@pytest.mark.parametrize(
    ("kind", "clue"), [("plurals", "morphology"), ("adjectives", "spelling"), ("compounds", "compounds")]
)
def test_source_text_gives_translations_by_the_clue_that_shows_them(base, adapted, kind, clue):
    others = {"morphology", "compounds", "spelling", "contexts"} - {clue}
    without = ssmt.adapt(base, source_text=SOURCES, max_rounds=1, clues=others)
    assert right(base, kind) == 0
    assert right(adapted, kind) > 0.5 > 0.2 > right(without, kind)


def test_target_text_gives_translations_that_only_contexts_show(base, adapted):
    steps = []
    both = ssmt.adapt(
        base, source_text=SOURCES, target_text=TARGETS, on_step=lambda name, _: steps.append(name)
    )
    assert right(both, "opaque") > 0.6 > 0.1 > right(adapted, "opaque")
    assert right(both, "names") == 1
    assert both.weights["domain_lm"] > both.weights["lm"] > 0
    assert steps[:2] == ["domain language model", "induced words"]
    assert "back-translation" in steps


def test_new_words_take_the_order_of_their_kind(adapted):
    new = {word for kind in ("plurals", "adjectives") for word, _ in inflected.NEW[kind]}
    pairs = [pair for pair in TEXT if set(pair[0].split()[1:3]) <= new]
    assert len(pairs) > 5
    assert adapted.dev_bleu(pairs) > 70


def test_names_numbers_and_codes_are_never_translated(base, train):
    lookalike = inflected.NEW["plurals"][0][0]
    codes = [f"{lookalike}2", "3,5", f"{lookalike}/x"]
    lines = [f"lo {code} {inflected.VERBS[0][0]} ." for code in codes]
    model = ssmt.adapt(base, source_text=SOURCES + lines * 3, max_rounds=1)
    assert right(model, "names") == 1
    assert all(code in line.split() for code, line in zip(codes, model.translate(lines), strict=True))


def test_in_raw_text_a_capital_marks_a_name(train):
    def raw(line):
        *words, name, _ = line.split()
        return f"{' '.join(words).capitalize()} {name.capitalize()}."

    (name, _), (brand, _), (word, translation) = inflected.NEW["plurals"][:3]
    lines = [raw(line) for line in SOURCES if name not in line and brand not in line]
    frame = raw(CORPUS[0][0]).split()
    new = [" ".join([frame[0], text, *frame[2:]]) for text in (name.capitalize(), brand.upper(), word)]
    model = train([(raw(f), raw(e)) for f, e in CORPUS], tune=False)
    output = ssmt.adapt(model, source_text=lines + new, max_rounds=1).translate(new)
    for line, expected in zip(output, [name.capitalize(), brand.upper(), translation], strict=True):
        assert expected in line.split()


def test_a_saved_model_serves_later_text_and_can_be_adapted_again(base, adapted, tmp_path):
    later = inflected.pairs(200, seed=9)
    adapted.save(tmp_path / "new")
    loaded = ssmt.Translator.load(tmp_path / "new")
    assert loaded.dev_bleu(later) == adapted.dev_bleu(later) > base.dev_bleu(later) + 5
    again = ssmt.adapt(loaded, target_text=TARGETS)
    assert again.dev_bleu(later) >= loaded.dev_bleu(later)
    assert again.info()["adapted"] == ["auto", "auto"]


def test_target_text_of_another_domain_is_not_used(base):
    other = toy.sides(toy.tokenized_pairs(toy.TRAIN))[1]
    with pytest.warns(ssmt.SsmtWarning, match="too unlike"):
        assert (
            "domain_lm" not in ssmt.adapt(base, source_text=SOURCES, target_text=other, max_rounds=1).weights
        )


def test_a_dev_set_judges_the_rounds(base):
    dev, rounds = inflected.pairs(100, seed=4), []
    model = ssmt.adapt(base, source_text=SOURCES[:500], dev=dev, on_round=rounds.append)
    assert model.dev_bleu(dev) == max(found.dev_bleu for found in rounds) > base.dev_bleu(dev)
    copied = list(zip(toy.sides(dev)[0], base.translate(toy.sides(dev)[0]), strict=True))
    assert ssmt.adapt(base, source_text=SOURCES[:500], dev=copied) is base


def test_a_dev_set_of_the_old_domain_does_not_judge(base):
    rounds = []
    with pytest.warns(ssmt.SsmtWarning, match="another domain"):
        model = ssmt.adapt(base, source_text=SOURCES, dev=CORPUS[:50], max_rounds=1, on_round=rounds.append)
    assert rounds[0].dev_bleu is None
    assert right(model, "plurals") > 0.7


def test_the_threads_do_not_change_the_result(base, saved):
    one, two = (
        ssmt.adapt(base, source_text=SOURCES[:400], target_text=TARGETS[:400], threads=n) for n in (1, 2)
    )
    assert saved(one) == saved(two)


@pytest.mark.parametrize(
    "options",
    [{"target_text": TARGETS[:600]}, {"method": "mixture", "n": 3, "tolerance": 0, "max_rounds": 3}],
)
def test_a_stopped_run_goes_on_from_its_checkpoint(base, saved, tmp_path, options):
    def stop(done):
        raise KeyboardInterrupt

    options, rounds = {"source_text": SOURCES[:400], **options}, []
    whole = ssmt.adapt(base, report=tmp_path / "whole.html", **options)
    with pytest.raises(KeyboardInterrupt):
        ssmt.adapt(base, checkpoint=tmp_path / "run", on_round=stop, **options)
    resumed = ssmt.adapt(
        base, checkpoint=tmp_path / "run", on_round=rounds.append, report=tmp_path / "resumed.html", **options
    )
    assert rounds[0].number == 2
    assert saved(resumed) == saved(whole)
    assert (tmp_path / "resumed.html").read_bytes() == (tmp_path / "whole.html").read_bytes()
    assert len(list((tmp_path / "run").glob("*.ssmt"))) <= 2
    kept = json.loads((tmp_path / "run" / "checkpoint.json").read_text())
    with pytest.raises(ssmt.InputError, match="another model, text"):
        ssmt.adapt(base, checkpoint=tmp_path / "run", **(options | {"source_text": SOURCES[:9]}))
    assert json.loads((tmp_path / "run" / "checkpoint.json").read_text()) == kept


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text.append(data.strip())


def test_the_report_shows_what_was_learned_and_keeps_text_as_text(base, tmp_path):
    markup = "<script>alert(1)</script>&amp;$rounds"
    ssmt.adapt(
        base,
        source_text=[*SOURCES[:900], f"{SOURCES[0]} {inflected.NEW['plurals'][0][0]} {markup}"][::-1],
        max_rounds=1,
        report=tmp_path / "r",
    )
    page = Page((tmp_path / "r").read_text("utf-8"))
    assert {"svg", "ins", "del"} <= page.tags
    assert "script" not in page.tags
    assert any(markup in text for text in page.text)
    assert any(f in page.text and e in page.text for f, e in inflected.NEW["plurals"])


@pytest.mark.filterwarnings("ignore:the target text is too small")
@pytest.mark.parametrize("text", [["Le robot."], ["x"], ["%s {0}", "🙂"], ["a " * 3000]])
def test_any_small_text_can_be_adapted_to(model, text, tmp_path):
    for options in (
        {"source_text": text},
        {"target_text": text},
        {"source_text": text, "target_text": text * 30},
    ):
        new = ssmt.adapt(model, report=tmp_path / "report", **options)
        assert new.dev_bleu(toy.pairs(toy.TEST)) == 100


def test_text_for_the_wrong_side_is_refused(base):
    with pytest.raises(ssmt.InputError, match="source text seems to be in the model's target language"):
        ssmt.adapt(base, source_text=TARGETS, target_text=SOURCES)
    with pytest.raises(ssmt.InputError, match="target text seems to be in the model's source language"):
        ssmt.adapt(base, target_text=SOURCES)


def test_a_run_that_changes_nothing_says_so(model, caplog):
    with caplog.at_level("INFO", "ssmt"):
        assert ssmt.adapt(model, source_text=["x"]) is model
    assert "the model stays as it was" in caplog.text


def test_bad_input_is_refused_and_unused_input_is_named(model):
    with pytest.raises(ssmt.InputError, match="no text to adapt to"):
        ssmt.adapt(model, source_text=[" "])
    with pytest.raises(ssmt.InputError, match="of a corpus, give one side"):
        ssmt.adapt(model, source_text=ssmt.Corpus(CORPUS))
    with pytest.raises(ssmt.InputError, match="a clue must be"):
        ssmt.adapt(model, source_text=["x"], clues=["luck"])
    with pytest.warns(ssmt.SsmtWarning, match="corpus is not used"):
        ssmt.adapt(model, source_text=["x"], method="mixture", corpus=CORPUS)
    with pytest.warns(ssmt.SsmtWarning, match="no use for n"):
        ssmt.adapt(model, source_text=["x"], n=3)


def test_the_commands_give_the_translations_of_the_python_call(shell, base, saved):
    base.save(shell.folder / "base")
    document = [*SOURCES[:300], ""]
    shell.write("document", document)
    shell.write("targets", TARGETS[:500])
    expected = ssmt.adapt(base, source_text=document, target_text=TARGETS[:500])
    shell.run(
        "adapt base -o new --source-text document --target-text targets --report r.html --checkpoint run"
    )
    assert shell.read("new") == saved(expected)
    assert b"Words learned" in shell.read("r.html")
    output, _ = shell.run("translate base --adapt --target-text targets", document)
    assert output == expected.translate(document) != base.translate(document)
