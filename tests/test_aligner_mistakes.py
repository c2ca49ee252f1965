"""Word order, raw text, swapped and shifted sides, and formats and budgets around the aligner."""

import json
import math
import random
import re
import subprocess
import sys
import warnings
from pathlib import Path
from unittest import mock

import moses_systems
import pytest
import released
import ssmt
import toy
from conftest import PATIENCE
from ssmt.cli import fast_align, main

CORPORA = Path(__file__).parent / "faults" / "corpora"
RAW, TOKENIZED = toy.pairs(toy.TRAIN), toy.tokenized_pairs(toy.TRAIN)
UNSPACED = toy.pairs(toy.TRAIN, "en", "zh")


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Runs a command in this process, on files given as lists of lines or of pairs."""
    monkeypatch.chdir(tmp_path)

    def run(command, program=main, **files):
        for name, lines in files.items():
            text = "".join((line if isinstance(line, str) else " ||| ".join(line)) + "\n" for line in lines)
            Path(name).write_text(text, encoding="utf-8")
        with warnings.catch_warnings():
            status = program(command.split())
        out, err = capfd.readouterr()
        return status, out.splitlines(), err

    return run


def fault(name):
    return (CORPORA / name).read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def aligner():
    return ssmt.Aligner.train(TOKENIZED)


def test_a_verb_final_language_is_not_linked_along_the_diagonal():
    pairs = list(zip(fault("verb-final.en"), fault("verb-final.tr"), strict=True))
    found = ssmt.Aligner.train(pairs).align(pairs)
    assert [pair.links for pair in found] == [[(0, 2), (1, 0), (2, 1)]] * 8


def test_longer_sentences_in_reverse_order_are_linked_by_their_words():
    generator = random.Random(1)
    rows = [[10 * slot + generator.randrange(4) for slot in range(14)] for _ in range(200)]
    pairs = [
        (" ".join(chr(0x3400 + n) for n in row), " ".join(chr(0xAC00 + 28 * n) for n in row[::-1]))
        for row in rows
    ]
    found = ssmt.Aligner.train(pairs).align(pairs)
    assert {tuple(pair.links) for pair in found} == {tuple((i, 13 - i) for i in range(14))}


def test_raw_text_gives_headwords_without_punctuation(run):
    _, inferred, _ = run("lexicon corpus", corpus=RAW)
    assert inferred == run("lexicon corpus --raw")[1]
    assert not re.search(r"\w[.!]\t", "\n".join(inferred))
    assert any(line.startswith("rouge.\t") for line in run("lexicon corpus --tokenized")[1])


def test_subwords_are_not_tokenised_again(run):
    _, lines, err = run("lexicon corpus", corpus=[("mai@@ son, oui.", "ho@@ use, yes.")] * 5)
    assert "mai@@" in {line.split("\t")[0] for line in lines} and not err


@pytest.mark.parametrize("pairs", [RAW, UNSPACED], ids=["raw", "unspaced"])
def test_raw_text_is_filtered_as_with_the_option(run, pairs):
    assert run("filter corpus --scores", corpus=pairs)[1] == run("filter corpus --scores --raw")[1]
    assert len(run("filter corpus --allow duplicate")[1]) == len(pairs)


def test_links_of_raw_text_come_with_the_cause(run):
    status, out, err = run("align corpus", corpus=[pair for pair in RAW if pair[0].endswith(".")])
    assert (status, err.count("\n")) == (0, 1)
    assert re.search(r"corpus: the source is not tokenised, so '\S+[.!]' counts as one word; give --raw", err)
    assert run("align corpus --tokenized") == (0, out, "")
    assert run("align corpus", corpus=TOKENIZED)[2] == ""


@pytest.mark.parametrize("command", ["align corpus", "align corpus --model saved", "label corpus -o page"])
def test_links_of_text_without_spaces_are_refused(run, aligner, command):
    aligner.save("saved")
    status, out, err = run(command, corpus=UNSPACED)
    assert (status, out) == (2, [])
    assert "the target has no spaces between its words; give --raw" in err


def test_spans_are_projected_to_words_of_text_without_spaces(run):
    files = {"in.jsonl": fault("unspaced.en.jsonl"), "in.zh": fault("unspaced.zh")}
    more = [("show alarms", "显示闹钟"), ("cancel reminders", "取消提醒"), ("all", "所有")]
    records = map(json.loads, run("project in.jsonl in.zh --corpus more", more=more, **files)[1])
    spans = [record["text"][start:end] for record in records for start, end, _ in record["label"]]
    assert len(spans) == 2 and set(spans) <= {"所有", "所有的"}


def test_tags_are_projected_to_the_tokens_of_a_raw_translation(run):
    tags = ["le O", "train B-X", "rouge I-X", "voit O", "le O", "bateau B-Y", "noir I-Y", ". O"]
    _, out, _ = run(
        "project tags text --corpus more", tags=tags, text=["The red train sees the black boat."], more=RAW
    )
    assert out[-4:] == ["black B-Y", "boat I-Y", ". O", ""]


def test_swapped_sides_are_refused_by_a_saved_model(run, aligner):
    aligner.save("saved")
    swapped = [(target, source) for source, target in TOKENIZED]
    for command in ("align", "filter", "lexicon", "align --update --save new"):
        status, out, err = run(f"{command} corpus --model saved", corpus=swapped)
        assert (status, out) == (2, [])
        assert "corpus: the sides are swapped" in err


def shifted(at):
    generator = random.Random(1)
    rows = [generator.choices(range(300), k=generator.randint(2, 25)) for _ in range(600)]
    sources, targets = ([" ".join(f"{mark}{n}" for n in row) for row in rows] for mark in "ab")
    del targets[at]
    return list(zip(sources, targets, strict=False))


@pytest.mark.parametrize("command", ["align", "lexicon", "align --model saved", "lexicon --model saved"])
def test_the_line_where_the_sides_part_is_named(run, aligner, command):
    aligner.save("saved")
    status, _, err = run(f"{command} corpus -o out", corpus=shifted(200))
    assert status == 2 and not Path("out").exists()
    assert int(re.search(r"corpus, line (\d+): the sides part", err)[1]) == pytest.approx(201, abs=5)


def test_shifted_translations_are_not_labelled(run):
    sources, targets = toy.sides(shifted(200))
    status, _, err = run(
        "project in out", **{"in": [json.dumps({"text": text, "spans": []}) for text in sources]}, out=targets
    )
    assert status == 2 and re.search(r"in and out, sentence (19|20)\d: the sides part", err)


def test_filter_warns_of_a_shift_once_and_drops_it(run):
    status, out, err = run("filter corpus --keep-count 200", corpus=shifted(200))
    assert (status, err.count("the sides part")) == (0, 1)
    assert out == [" ||| ".join(pair) for pair in shifted(200)[:200]]


def test_gold_links_that_count_from_one_need_the_option(run):
    files = {"links": ["0-0 1-1"] * 3, "gold": ["1-1 2p2"] * 3, "a": ["a b"] * 3, "x": ["x y"] * 3}
    for command in (
        "evaluate alignment links gold",
        "align a x --labelled a x gold",
        "label a x --gold gold -o page",
    ):
        status, _, err = run(command, **files)
        assert status == 2 and "gold: no link has the position 0" in err and "--count-from 1" in err
    assert run("evaluate alignment links gold --count-from 1")[1][0].startswith("AER 0.00")
    assert run("evaluate alignment links gold --count-from 0")[1][0].startswith("AER 33.33")
    assert run("label a x --gold gold -o page --count-from 1")[0] == 0
    assert run("symmetrize gold --count-from 1")[1] == ["0-0 1?1"] * 3
    assert ssmt.GoldCorpus.read("a", "x", "gold", count_from=1).links[0].possible == {(0, 0), (1, 1)}
    assert "line 1: '0-0' has the position 0" in run("evaluate alignment links links --count-from 1")[2]


def test_the_shared_tasks_wrappers_are_no_part_of_a_sentence(run):
    Path("e").write_text("<s snum=0001> the house </s> \n<s snum=0002> </s>\n")
    Path("f").write_text("<s>la</s> maison\nnon\n")
    assert list(ssmt.Corpus.read("e", "f")) == [("the house", "<s>la</s> maison"), ("", "non")]
    Path("e").write_text("<s snum=1> the house </s>\n<s snum=2> no\n")
    with pytest.raises(ssmt.InputError, match=r"e, line 2: .* is not wrapped"):
        list(ssmt.Corpus.read("e", "f"))


@pytest.mark.filterwarnings("ignore:.*too small or too repetitive")
@pytest.mark.parametrize("tokenized", [True, False])
def test_a_language_model_takes_markers_once(tokenized, saved):
    model = ssmt.LanguageModel.train(["a b", "b a a"], tokenized=tokenized)
    marked = ["<s> a b </s>", "a b </s>", " <s>\ta b", "a b"]
    assert model.score(marked) == model.score(["a b"] * 4)
    assert model.perplexity(marked) == model.perplexity(["a b"] * 4)
    assert model.score(marked[:1], start=False, end=False) == model.score(["a b"])
    assert [word.word for word in next(model.word_scores(marked))] == ["a", "b", "</s>"]
    assert saved(ssmt.LanguageModel.train(["<s> a b </s>", "<s> b a a </s>"], tokenized=tokenized)) == saved(
        model
    )


def test_conll_u_stays_conll_u(run):
    files = {"u.conllu": fault("u.conllu"), "text": ["la maison."], "links": ["0-0 1-1"]}
    assert run("project u.conllu text --links links --raw --label-column 4 --label-column 8", **files)[1] == [
        "# sent_id = 1",
        "# text = la maison.",
        "1\tla\t_\tDET\t_\t_\t_\tdet\t_\t_",
        "2\tmaison\t_\tNOUN\t_\t_\t_\troot\t_\tSpaceAfter=No",
        "3\t.\t_\t_\t_\t_\t_\t_\t_\t_",
        "",
    ]
    assert "column 7 is HEAD" in run("project u.conllu text --links links --label-column 7")[2]


def test_atools_answers_each_two_lines_as_they_arrive(shell):
    program = [sys.executable, "-c", "import sys; from ssmt.cli.atools import main; sys.exit(main())"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*program, "-i", "-", "-j", "-", "-c", "union"], text=True, **pipes) as child:
        for lines, merged in ("0-0\n1-1\n", "0-0 1-1\n"), ("\n\n", "\n"), ("2-0\n0-1\n3-3\n", "0-1 2-0\n"):
            child.stdin.write(lines)
            child.stdin.flush()
            assert shell.wait_for(child, child.stdout.readline) == merged
        assert "line 7: the other direction's line is missing" in child.communicate(timeout=PATIENCE)[1]


def test_a_negative_number_with_an_exponent_is_a_value(run):
    assert (
        run("-i corpus -t -1e6", fast_align.main, corpus=TOKENIZED)[1] == run("-i corpus", fast_align.main)[1]
    )
    assert len(run("filter corpus --allow duplicate --threshold -1e6")[1]) == len(TOKENIZED)


def test_sections_that_only_ask_for_output_are_imported(tmp_path):
    ini = (
        moses_systems.FILES["moses.ini"] + "\n[n-best-list]\nbest.txt\n100\ndistinct\n[report-segmentation]\n"
    )
    model = ssmt.import_moses(
        moses_systems.write(tmp_path / "system", moses_systems.FILES | {"moses.ini": ini})
    )
    assert model.translate(moses_systems.SENTENCES[:1]) == ["the blue island"]


def more_megabytes(pairs, **options):
    with pytest.raises(ssmt.InputError, match="MB more") as refusal:
        ssmt.Aligner.train(pairs, memory=160, **options)
    return int(re.search(r"(\d+) MB more", str(refusal.value))[1]), str(refusal.value)


def test_a_pair_too_long_for_the_budget_is_refused_before_training():
    more, message = more_megabytes([("a", "x"), ("a " * 19_000, "x " * 19_000)], max_length=20_000)
    assert "line 2: this pair of 19,000 tokens" in message and more > 40 * 19_000**2 / 1e6


@pytest.mark.parametrize("kind", ["many words", "a long pair"])
def test_the_memory_that_a_refusal_asks_for_is_enough(kind):
    generator = random.Random(1)

    def line(length):
        return " ".join(f"w{int(math.exp(generator.uniform(0, 12)))}" for _ in range(length))

    lengths = [10] * 20_000 if kind == "many words" else [10] * 100 + [1_300]
    pairs = [(text := line(length), text.replace("w", "v")) for length in lengths]
    more, _ = more_megabytes(pairs)
    assert more < 400
    assert ssmt.Aligner.train(pairs, memory=160 + more).info()["pairs"] == len(pairs)


@pytest.fixture
def hub():
    """Stands in for transformers and torch. It has no model, and records whether it may fetch one."""
    library = mock.MagicMock()
    library.AutoConfig.from_pretrained.side_effect = OSError("no such model")
    modules = {"torch": mock.MagicMock(), "transformers": library, "transformers.utils": library.utils}
    with mock.patch.dict(sys.modules, modules):
        yield library.AutoConfig.from_pretrained


def test_an_encoder_is_downloaded_only_if_the_user_names_it(run, hub):
    gold = ssmt.GoldCorpus(TOKENIZED[:4], [toy.LINKS] * 4)
    encoder = released.LetterEncoder()
    with mock.patch("ssmt.alignment.extra_features.load_encoder", return_value=encoder):
        ssmt.Aligner.train(TOKENIZED[:9], labelled=gold, encoder=encoder.name, l2=10).save("saved")
    status, _, err = run("align corpus --model saved", corpus=TOKENIZED[:2])
    assert status == 2 and "needs the encoder 'stranger/model'" in err and "--encoder" in err
    assert [call.kwargs["local_files_only"] for call in hub.call_args_list] == [True]
    run("align corpus --model saved --encoder mine/model")
    assert hub.call_args == mock.call("mine/model", trust_remote_code=False, local_files_only=False)
