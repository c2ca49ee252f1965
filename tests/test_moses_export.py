import pytest
import ssmt
import toy
from moses_systems import FILES, SENTENCES, moses_lists, needs_moses, random_system, run, write

SOURCES = toy.sentences("fr", toy.TEST)[:20]


def assert_same_lists(first, second, sentences):
    for old, new in zip(*(model.nbest(sentences, 10, beam=1000) for model in (first, second)), strict=True):
        assert [found.score for found in new] == pytest.approx([found.score for found in old], 1e-5, 1e-4)
        assert (new[0].text, new[0].links) == (old[0].text, old[0].links)


@pytest.mark.parametrize(
    "types", [{}, {"hier-msd-bidirectional-fe": 6}, {"hier-mslr-backward-fe": 4}], ids=str
)
def test_an_imported_system_leaves_with_its_scores(tmp_path, types):
    files, sentences = random_system(0, types)
    model = ssmt.import_moses(write(tmp_path / "old", files))
    assert_same_lists(model, ssmt.import_moses(ssmt.export_moses(model, tmp_path / "new")), sentences)


def test_a_native_model_differs_only_in_reordering_and_the_models_that_moses_lacks(train, tmp_path):
    extra = toy.sentences("en", toy.EXTRA)
    model = train(toy.pairs(toy.TRAIN), target_text=extra, tokenized=True, tune=False)
    again = ssmt.import_moses(ssmt.export_moses(model, tmp_path / "new"))
    statements = [line for line in SOURCES if line.endswith(".")]
    assert again.translate(statements) == model.translate(statements)
    without = {name: 0 for name in model.weights if name.startswith("reordering.")}
    no_context = {"context.choices": 0, "context.jumps": 0, "distortion": again.weights["distortion"]}
    assert again.weights["distortion"] < model.weights["distortion"]
    moved = {name: again.weights[ours] for name, ours in [("lm", "lm"), ("target_text_lm", "lm2")]}
    assert all(weight > model.weights[name] for name, weight in moved.items())
    plain = (
        moved
        | dict.fromkeys({name: model.weights[name] for name in ("class_lm", "bilingual_lm")}, 0)
        | {"letters": 0, "omitted": -1000}
        | {"words": again.weights["words"]}
    )
    assert_same_lists(model.with_weights(without | no_context | plain), again.with_weights(without), SOURCES)


def test_only_what_moses_cannot_read_is_escaped(train, tmp_path):
    words = ["|", "&#124;", "a|||b", "<s>", "&apos;", "'", "[x]"]
    pairs = [(f"{word} {other}", f"{word}! {other}") for word in words for other in words]
    model = train(pairs, tokenized=True, tune=False, alignments=[[(0, 0), (1, 1)]] * len(pairs))
    (line,) = ssmt.moses_input(model, [" ".join([*words, "new|"])])
    assert line == "&amp;#124; &#124; a&#124;&#124;&#124;b &lt;s&gt; &apos; ' [x] new&#124;"
    again = ssmt.import_moses(ssmt.export_moses(model, tmp_path / "new"))
    assert again.info()["phrase_pairs"] == model.info()["phrase_pairs"]
    assert again.translate(["&apos; &lt;s&gt;"]) == ["&apos;! &lt;s&gt;"]


@pytest.mark.parametrize("name", ["moses.ini", "lm0.arpa"])
def test_no_file_is_replaced(shell, name):
    shell.write(name, ["mine"])
    assert f"{name}: the file exists" in shell.refusal("export model.ssmt -o .")
    assert "cannot write there" in shell.refusal(f"export model.ssmt -o {name}")


def test_an_export_that_fails_leaves_nothing(model, tmp_path, monkeypatch):
    monkeypatch.setattr("ssmt.moses.exporting._ini", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ssmt.export_moses(model, tmp_path / "new")
    assert not list(tmp_path.iterdir())


def test_the_commands_export_a_model_of_raw_text_and_its_input(shell):
    shell.run("export model.ssmt -o system")
    shell.run("import system/moses.ini -o again")
    (line,), _ = shell.run("export model.ssmt --text -", SOURCES[:1])
    (words,), _ = shell.run("translate again", [line])
    assert words.replace(" ￭", "") == toy.sentences("en", toy.TEST)[0].lower()


@needs_moses
@pytest.mark.parametrize("folder", ["plain", "with space"])
def test_moses2_runs_an_imported_system_again(tmp_path, folder):
    model = ssmt.import_moses(write(tmp_path / "old", FILES))
    sentences = [*filter(None, SENTENCES)]
    lists = moses_lists(ssmt.export_moses(model, tmp_path / folder), sentences, 1)
    for (best,), theirs in zip(model.nbest(sentences, 1), lists, strict=True):
        assert theirs[best.text][0] == pytest.approx(best.score, 1e-5)


@needs_moses
def test_moses2_runs_a_native_model(model, tmp_path):
    lists = moses_lists(ssmt.export_moses(model, tmp_path / "new"), [*ssmt.moses_input(model, SOURCES)], 1)
    assert [next(iter(found)).replace(" ￭", "") for found in lists] == [
        *map(str.lower, model.translate(SOURCES))
    ]


@needs_moses
def test_moses_tunes_on_the_lists_and_its_weights_come_back(model, tmp_path):
    sources, references = toy.sides(toy.pairs(toy.DEV))
    plain = model.with_weights(
        dict.fromkeys({name: model.weights[name] for name in ("class_lm", "bilingual_lm")}, 0)
    )
    bad = plain.with_weights({"lm": -0.2, "distortion": 0.1, "context.choices": 0, "context.jumps": 0})
    with (tmp_path / "nbest").open("wb") as file:
        bad.write_moses_lists(sources, 50, file.write)
    start = "".join(f"{name.replace('_', '-')}= {weight}\n" for name, weight in bad.weights.items())
    write(tmp_path, {"references": "\n".join([*references, ""]), "start": start})
    files = ["--ffile", "features", "--scfile", "counts"]
    run(tmp_path, "extractor", "--sctype", "BLEU", "-n", "nbest", "-r", "references", *files)
    run(tmp_path, "kbmira", "--random-seed", 1, "--dense-init", "start", *files, "-o", "tuned")
    tuned = map(float, (tmp_path / "tuned").read_text().split()[1::2])
    better = bad.with_weights(dict(zip(bad.weights, tuned, strict=True)))
    assert better.dev_bleu(toy.pairs(toy.DEV)) > bad.dev_bleu(toy.pairs(toy.DEV)) + 10
