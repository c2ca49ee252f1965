"""What each command does. `test_cli_conventions.py` has what they all do alike."""

import gzip
import json
import subprocess

import pytest
import ssmt
import toy

PAIRS = toy.pairs(toy.TRAIN)
SOURCES, REFERENCES = toy.sides(toy.pairs(toy.TEST))
DEV = "--dev-source dev.fr --dev-target dev.en"
ADAPT = "adapt model.ssmt -o new --method yarowsky --source-text extra.fr --corpus train.fr --corpus train.en"


def write_table(shell, name, pairs):
    """With the target first, so that only the languages can give the direction."""
    shell.write(name, ["en\tfr", *(f"{target}\t{source}" for source, target in pairs)])


def test_train_translate_and_evaluate(shell):
    out, err = shell.run(f"train train.fr train.en -o new {DEV}")
    assert out == []
    assert any(line.startswith("tuning round 0: dev BLEU") for line in err)
    assert shell.run("translate new test.fr -o output") == ([], [])
    assert shell.read("output") == shell.read("test.en")
    out, _ = shell.run("evaluate translation output test.en")
    assert [line.split()[:2] for line in out] == [["BLEU", "100.00"], ["chrF", "100.00"]]


def test_train_gives_the_model_of_the_python_call(shell, train, saved):
    lorries = [line.replace("truck", "lorry") for line in toy.sentences("en", toy.DEV)]
    shell.write("second.en", lorries)
    shell.run(
        "train --order 3 train.fr --phrase-length 2 train.en --distortion-limit 4 --optimizer mert --seed 7 "
        "--threads 1 --target-text extra.en --target-text second.en -o new "
        "--dev-source - --dev-target second.en --dev-target dev.en",
        toy.sentences("fr", toy.DEV),
    )
    dev = ssmt.DevSet(toy.sentences("fr", toy.DEV), lorries, toy.sentences("en", toy.DEV))
    options = {"order": 3, "phrase_length": 2, "distortion_limit": 4, "optimizer": "mert", "seed": 7}
    model = train(PAIRS, dev, target_text=toy.sentences("en", toy.EXTRA) + lorries, **options)
    assert shell.read("new") == saved(model)


def test_the_languages_choose_the_sides_and_the_model_remembers_them(shell):
    write_table(shell, "train.tsv", PAIRS)
    write_table(shell, "dev.tsv", toy.pairs(toy.DEV))
    shell.run("train train.tsv --dev dev.tsv --source-lang fr --target-lang en -o base")
    info = ssmt.Translator.load(shell.folder / "base").info()
    assert (info["source_lang"], info["target_lang"], info["dev_bleu"]) == ("fr", "en", 100)
    _, err = shell.run(
        "adapt base -o new --method yarowsky --source-text extra.fr --corpus train.tsv --nbest 1 -q"
    )
    assert err == []
    assert shell.run("translate new test.fr")[0] == REFERENCES


def test_a_corpus_may_come_through_a_pipe(shell):
    _, err = shell.run("train - -o new", [f"{source} ||| {target}" for source, target in PAIRS])
    assert any(line.startswith("ssmt: warning: 400 pairs are too few to tune on") for line in err)
    assert shell.run("translate new", SOURCES)[0] == REFERENCES


def test_input_may_be_compressed_or_in_another_encoding(shell):
    shell.write("train.ru", toy.sentences("ru", toy.TRAIN), "cp1251")
    (shell.folder / "test.gz").write_bytes(
        gzip.compress("\r\n".join(toy.sentences("ru", toy.TEST)).encode("utf-16"))
    )
    assert "train.ru, line 1: the text is not utf-8" in shell.refusal("train train.ru train.en -o new")
    shell.run("train train.ru train.en -o new --encoding cp1251 --no-tune")
    shell.run("translate new test.gz --encoding utf-16 -o output.gz")
    assert gzip.decompress(shell.read("output.gz")) == shell.read("test.en")


def test_no_tune_says_that_it_ignores_a_dev_set(shell):
    _, err = shell.run(f"train train.fr train.en -o new --no-tune {DEV}")
    assert "ssmt: warning: with --no-tune, the dev set is not used" in err
    assert ssmt.Translator.load(shell.folder / "new").info()["dev_bleu"] is None


def test_train_takes_links_for_tokenized_text(shell):
    shell.write("tokens", [f"{source}\t{target}" for source, target in toy.tokenized_pairs(toy.TRAIN)])
    shell.write("links", [toy.LINKS_LINE] * 400)
    command = "train tokens --alignments links --no-tune -o new"
    shell.run(f"{command} --tokenized")
    assert shell.run("translate new", ["le train noir !", "Le"])[0] == ["the black train !", "Le"]
    assert "--tokenized" in shell.refusal(command)
    shell.write("links", [toy.LINKS_LINE] * 399 + ["9-0"])
    assert "links: pair 400: link 9-0" in shell.refusal(f"{command} --tokenized")


def test_n_lines_in_give_n_lines_out(shell):
    lines = ["", SOURCES[0], " ", "a\u2028b", "Ζόργκ ||| <s>", ""]
    assert shell.run("translate model.ssmt -", lines) == (
        ["", REFERENCES[0], "", "a b", "Ζόργκ ||| <s>", ""],
        [],
    )
    assert shell.run("translate model.ssmt") == ([], [])


def test_nbest_lists_are_in_moses_format(shell, model):
    lines = [*SOURCES[:3], "", "Zorglub", " ".join(map(str, range(103)))]
    shell.write("input", lines)
    out, _ = shell.run("translate model.ssmt input --nbest 80 --beam 2")
    expected = [(at, found) for at, row in enumerate(model.nbest(lines, 80, beam=2)) for found in row]
    for line, (at, found) in zip(out, expected, strict=True):
        number, text, features, score, links = line.split(" ||| ")
        assert (int(number), text, float(score)) == (at, found.text, pytest.approx(found.score))
        assert features.split()[::2] == [f"{name.replace('_', '-')}=" for name in found.features]
        assert list(map(float, features.split()[1::2])) == pytest.approx(list(found.features.values()))
        assert links.split() == [f"{i}-{j}" for i, j in found.links]


def test_the_numbers_of_lists_run_on_across_batches(shell):
    shell.write("input", ["robot"] * 17_000)
    out, _ = shell.run("translate model.ssmt input --nbest 1 --threads 3")
    assert [int(line.split()[0]) for line in out] == list(range(17_000))


def test_moses_format_escapes_its_separator_in_the_text(shell):
    out, err = shell.run("translate model.ssmt --nbest 1", ["a ||| b | c"])
    assert (out[0].split(" ||| ")[1], err) == ("a &#124;&#124;&#124; b | c", [])


@pytest.mark.parametrize(("option", "n"), [("--nbest 3", 3), ("", 1)])
def test_json_gives_one_object_for_each_line(shell, model, option, n):
    lines = [*SOURCES[:3], "", 'é ||| "']
    out, _ = shell.run(f"translate model.ssmt --json {option}", lines)
    rows = list(map(json.loads, out))
    assert [row["source"] for row in rows] == lines
    assert model.nbest(lines, n) == [
        [
            ssmt.Translation(**found | {"links": list(map(tuple, found["links"]))})
            for found in row["translations"]
        ]
        for row in rows
    ]


def test_a_pipe_is_answered_line_by_line(shell):
    child = shell.start("translate model.ssmt")
    for source, reference in [*toy.pairs(toy.TEST)[:3], ("", "")]:
        print(source, file=child.stdin, flush=True)
        assert shell.wait_for(child, child.stdout.readline) == f"{reference}\n"
    assert shell.finish(child) == (0, [], [])


def test_a_long_file_is_translated_in_order(shell):
    lines = list(map(str, range(40_000)))
    shell.write("numbers", lines)
    with (shell.folder / "numbers").open() as file:
        child = shell.start("translate model.ssmt", stdin=file, stderr=subprocess.STDOUT)
    assert shell.wait_for(child, child.stdout.read).splitlines() == lines


def test_adapt_reports_each_round_and_gives_the_model_of_the_python_call(shell, model, saved):
    out, err = shell.run(
        f"{ADAPT} --source-text test.fr --nbest 4 --samples 50 --rounds 3 --scale 0.5 --tolerance 0 --seed 5"
    )
    assert out == []
    assert [line.split(",")[0] for line in err] == [f"round {n}: 50 pairs sampled" for n in (1, 2, 3)]
    options = {"n": 4, "k": 50, "max_rounds": 3, "scale": 0.5, "tolerance": 0, "seed": 5}
    text = toy.sentences("fr", toy.EXTRA) + SOURCES
    assert shell.read("new") == saved(
        ssmt.adapt(model, source_text=text, method="yarowsky", corpus=PAIRS, **options)
    )
    assert shell.read("model.ssmt") == saved(model)


def test_adapt_says_when_no_round_is_better_on_the_dev_set(shell):
    _, err = shell.run(f"{ADAPT} {DEV} --rounds 1")
    assert "dev BLEU" in err[1]
    assert err[-1] == "no round helped, so the model stays as it was"
    assert shell.read("new") == shell.read("model.ssmt")


def test_evaluate_translation_gives_the_scores_of_the_python_call(shell):
    output, baseline = ([line.replace(word, "x") for line in REFERENCES] for word in ("red", "new"))
    second = [line.replace("red boat", "x boat") for line in REFERENCES]
    shell.write("baseline", baseline)
    shell.write("second", second)
    out, _ = shell.run(
        "evaluate translation - --json test.en --baseline baseline second --tokenized --seed 3", output
    )
    scores = ssmt.evaluate_translation(
        output, [REFERENCES, second], baseline=baseline, tokenized=True, seed=3
    )
    assert list(map(json.loads, out)) == [scores.as_dict()]


def test_an_empty_reference_line_is_scored_with_a_warning(shell):
    shell.write("reference", ["a", ""])
    out, err = shell.run("evaluate translation - reference", ["a", "b"])
    assert out[0].startswith("BLEU")
    assert [line.split(",")[0] for line in err] == ["ssmt: warning: line 2 of the reference is empty"]


def test_evaluate_alignment(shell):
    shell.write("links", ["0-0 1-2", ""])
    shell.write("gold", ["0-0 1-1 1?2", ""])
    assert shell.run("evaluate alignment links gold")[0] == [
        "AER 25.00  precision 100.00  recall 50.00  F 66.67"
    ]
    shell.run("evaluate alignment links gold --json -o scores")
    assert json.loads(shell.read("scores"))["aer"] == 25
    assert "gold, line 1: '1?2' is a possible link" in shell.refusal("evaluate alignment gold links")
    shell.write("links", ["0-0"])
    assert "links, gold: the links have 1 lines" in shell.refusal("evaluate alignment links gold")


def test_info(shell, model):
    assert json.loads(shell.run("info model.ssmt --json")[0][0]) == model.info()
    assert {"kind: translator", "pairs: 400", "weights:"} <= set(shell.run("info model.ssmt")[0])


def test_the_demo_beats_copying_before_and_after_adapting(shell):
    pytest.importorskip("django")
    copying, *translating = (float(line.split()[1]) for line in shell.run("demo -q")[0][-3:])
    assert min(translating) > copying + 15
