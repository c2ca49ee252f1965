"""`ssmt align`, and the aligner in other commands."""

import json
import os
import subprocess
import sys

import pytest
import ssmt
import toy

TRAIN, TEST = toy.tokenized_pairs(toy.TRAIN), toy.tokenized_pairs(toy.TEST)


def bars(pairs):
    return [f"{source} ||| {target}" for source, target in pairs]


@pytest.fixture
def shell(shell):
    shell.write("corpus", bars(TRAIN))
    shell.write("new", bars(TEST))
    ssmt.Aligner.train(TRAIN).save(shell.folder / "aligner")
    return shell


def test_a_saved_model_aligns_new_pairs_and_unknown_words(shell):
    assert shell.run("align corpus --save saved --threads 1") == ([toy.LINKS_LINE] * 400, [])
    assert shell.read("saved") == shell.read("aligner")
    out, _ = shell.run("align - --model saved", bars([*TEST, ("le zeppelin", "the zeppelin")]))
    assert out == [toy.LINKS_LINE] * 40 + ["0-0 1-1"]
    assert shell.run("align - --model saved", ["\t".join(TEST[0])])[0] == [toy.LINKS_LINE]
    assert {"kind: aligner", "method: joint", "pairs: 400"} <= set(shell.run("info saved")[0])


def test_training_links_its_corpus_as_the_saved_model_does(shell):
    """The first reads the text once, and links its word ids. The odd pairs lie in the second batch."""
    shell.write("long", [*bars(TRAIN * 42), "le ||| ", "le\u00a0zeppelin ||| the zeppelin", *bars(TEST)])
    out, err = shell.run("align long --save saved --threshold 0.9")
    assert (out, err) == shell.run("align long --model saved --threshold 0.9")
    assert [line.rpartition(" ")[2] for line in err] == ["16801", "16802"]


def test_standard_input_is_answered_before_it_ends(shell):
    child = shell.start("align - --model aligner")
    child.stdin.write("le ||| the\n" * 20_000)
    child.stdin.flush()
    assert shell.wait_for(child, child.stdout.readline) == "0-0\n"


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_does_not_grow_with_the_input(shell):
    script = "import sys, ssmt.cli; ssmt.cli.main(); print(open('/proc/self/status').read())"

    def peak(count):
        shell.write("input", (f"le w{n} ||| the w{n}" for n in range(count)))
        command = [sys.executable, "-c", script, "align", "input", "--model", "aligner", "-o", os.devnull]
        status = subprocess.run(command, cwd=shell.folder, capture_output=True, text=True, check=True).stdout
        return int(status.partition("VmHWM:")[2].split()[0])

    assert peak(400_000) < 1.3 * peak(40_000)


def test_an_empty_side_keeps_its_line_and_is_named(shell):
    out, err = shell.run("align - --format json", ["a ||| x", "||| y"])
    first, second = map(json.loads, out)
    assert first["links"] == [[0, 0]]
    assert second == {"source": [], "target": ["y"], "links": [], "probabilities": [], "score": None}
    assert "NaN" not in out[0]
    assert len(err) == 1 and "1 pair has an empty side" in err[0] and "line 2" in err[0]
    out, err = shell.run("align - --model aligner", ["le ||| the", "||| y", "le ||| the"])
    assert out == ["0-0", "", "0-0"] and "standard input, line 2" in err[0]


@pytest.mark.parametrize("lines", [[], [""], ["a |||", "||| x"]])
def test_a_corpus_with_nothing_to_align_keeps_its_lines(shell, lines):
    assert shell.run("align -", lines)[0] == [""] * len(lines)


def test_a_separator_without_spaces_is_refused(shell):
    shell.write("input", ["In the past hour||| 1 時間 以内"])
    message = shell.refusal("align input")
    assert "input, line 1" in message and "'source ||| target'" in message and "two files" in message


def test_the_only_limit_on_length_is_an_option(shell):
    shell.write("input", ["a ||| x", " ".join(map(str, range(1025))) + " ||| 1024"])
    out, err = shell.run("align input")
    assert "1024-0" in out[1].split() and not err
    out, err = shell.run("align input --max-length 510")
    assert out == ["0-0", ""] and "over 510 tokens" in err[0] and "line 2" in err[0]


def test_a_no_break_space_separates_tokens_with_a_warning(shell):
    out, err = shell.run("align - --format json", ["a \N{NO-BREAK SPACE} b ||| x y"])
    assert json.loads(out[0])["source"] == ["a", "b"]
    assert "no-break" in err[0] and "line 1" in err[0]


def test_two_commands_go_from_text_to_a_phrase_table(shell):
    shell.write("input", ["das haus ||| the house"])
    shell.run("align input --select grow-diag-final-and -o links")
    assert shell.read("links") == b"0-0 1-1\n"
    shell.run("train input --tokenized --alignments links -o translator")
    assert shell.run("translate translator", ["haus"])[0] == ["house"]


def test_json_has_the_values_of_the_python_call(shell):
    options = {"threshold": 0.01, "select": "union"}
    found = ssmt.Aligner.load(shell.folder / "aligner").align(TEST, **options)
    out, _ = shell.run("align new --model aligner --format json --threshold 0.01 --select union")
    for row, pair in zip(map(json.loads, out), found, strict=True):
        assert row == {
            "source": pair.source,
            "target": pair.target,
            "links": [list(link) for link in pair.links],
            "probabilities": pytest.approx(pair.probabilities, abs=1e-6),
            "score": pytest.approx(pair.score, abs=1e-6),
        }


def test_raw_text_gets_offsets_and_the_model_remembers(shell):
    out, _ = shell.run("align train.fr train.en --raw --format json --save raw")
    row, text = json.loads(out[0]), toy.sentences("en", toy.TRAIN)[0]
    assert [text[start:end] for start, end in row["target_offsets"]] == row["target"]
    assert len(row["target"]) == 8
    assert shell.run("align train.fr train.en --model raw --format json")[0] == out


@pytest.mark.parametrize("form", ["naacl", "giza"])
def test_other_formats_are_read_by_evaluate_train_and_forced(shell, form):
    shell.write("input", bars([*TEST, ("", "")]))
    shell.write("gold", [toy.LINKS_LINE] * 40 + [""])
    shell.run(f"align input --model aligner --format {form} -o links")
    for files in ("links gold", "gold links", "links links"):
        assert shell.run(f"evaluate alignment {files}")[0][0].startswith("AER 0.00")
    shell.run("train input --tokenized --alignments links -o one")
    shell.run("train input --tokenized --alignments gold -o other")
    assert shell.read("one") == shell.read("other")
    assert shell.run("align input --forced links")[0] == [toy.LINKS_LINE] * 40 + [""]


def test_a_dictionary_is_a_prior(shell):
    shell.write("terms", ["a\ty\t100"])
    (line,), _ = shell.run("align - --dictionary terms", ["a b ||| x y"])
    assert "0-1" in line.split()


def test_training_options_give_the_model_of_the_python_call(shell, saved):
    weights, forced = [index % 4 / 2 for index in range(400)], [[(1, 1)]] + [[]] * 399
    shell.write("weights", weights)
    shell.write("forced", ["1-1"] + [""] * 399)
    shell.write("terms", ["voiture ||| car"])
    common = "--weights weights --forced forced --dictionary terms --sample 300 --seed 5 --memory 0.5G"
    out, _ = shell.run(f"align corpus {common} --method hmm --max-length 99 --save first")
    assert len(out) == 400 and "1-1" in out[0].split()
    options = {"forced": forced, "dictionary": {"voiture": "car"}, "sample": 300, "seed": 5}
    first = ssmt.Aligner.train(ssmt.Corpus(TRAIN, weights), method="hmm", max_length=99, **options)
    assert shell.read("first") == saved(first)
    shell.run(f"align corpus {common} --model first --update --save second")
    assert shell.read("second") == saved(first.update(ssmt.Corpus(TRAIN, weights), **options))


def test_train_takes_a_dictionary_and_an_aligner(shell, train, saved):
    shell.write("terms", ["voiture car"])
    for name, aligner in ("ibm2", "ibm2"), ("aligner", ssmt.Aligner.load(shell.folder / "aligner")):
        shell.run(f"train corpus --tokenized --no-tune --dictionary terms --aligner {name} -o translator")
        expected = train(TRAIN, tokenized=True, tune=False, dictionary={"voiture": "car"}, aligner=aligner)
        assert shell.read("translator") == saved(expected)
    assert expected.translate(["voiture"]) == ["car"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        *((f"align new --model aligner --{o}", "is for training") for o in ("method hmm", "sample 5")),
        ("align new --model aligner --save copy", "no --update"),
        ("align new --update --save other", "--update needs --model"),
        ("align new --model aligner --update --save other --method hmm", "--method cannot change"),
        ("align new --model aligner --update --save aligner", "also an input"),
        ("align new --model model.ssmt", "model.ssmt: "),
        # The corpus is wrong too, but is not read.
        ("align train.fr test.en --save absent/model", "its folder does not exist"),
        ("align train.fr test.en --threshold 2", "threshold is a probability"),
        ("align new --save same -o ./same", "one place"),
        ("align new --save -", "one place"),
        ("align new --memory 500", "such as 500M"),
        ("align new --memory 5M", "memory budget"),
        ("align new --weights two", "two has 2 weights for the 40 pairs"),
        ("align new --weights far", "far, line 1: '0-99' is not a weight"),
        ("align new --forced far --save other", "far: pair 1: link 0-99 is outside"),
        ("align corpus --forced far --model aligner", "far: the forced links end after 40"),
        ("train corpus -o other --aligner ibm9", "give a saved aligner, or one of joint"),
        ("train corpus -o aligner --aligner aligner", "also an input"),
        ("train corpus -o other --tokenized --aligner hmm --alignments far", "--aligner has no work"),
    ],
)
def test_a_mistake_is_refused(shell, command, cause):
    shell.write("two", [1, 2])
    shell.write("far", ["0-99"] * 40)
    assert cause in shell.refusal(command)
