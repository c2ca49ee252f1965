import gzip
import json
import math
import os
import pickle
import random
import re
import subprocess
from pathlib import Path

import pytest
import ssmt
import toy
from ssmt import DomainSelector, InputError, LanguageModel, ModelError, SsmtWarning

pytestmark = pytest.mark.filterwarnings("ignore:the text is too small")

TRAIN, TEST = toy.sentences("en", toy.TRAIN), toy.sentences("en", toy.TEST)
ARPA = """\\data\\
ngram 1=5
ngram 2=2

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-3\t<unk>
-0.25\ta\t-0.125
-2\tb

\\2-grams:
-0.75\t<s> a
-0.5\ta b

\\end\\
"""


def zipf_lines(seed, count, words=2000):
    generator = random.Random(seed)
    lengths = [generator.randint(1, 30) for _ in range(count)]
    return [" ".join(f"w{int(words ** generator.random())}" for _ in range(length)) for length in lengths]


def arpa_entries(path):
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if "\t" in line)
    return {ngram: (float(score), float(*backoff)) for score, ngram, *backoff in rows}


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.arpa").write_text(ARPA)
    return LanguageModel.load(tmp_path / "small.arpa")


def test_scores_are_those_of_the_file(small):
    assert small.score(["a b", "", "a  c"]) == pytest.approx([-2.25, -1.5, -4.875])
    assert small.score(["a b"], start=False) == pytest.approx([-1.75])
    assert small.score(["a b", ""], start=False, end=False) == pytest.approx([-0.75, 0])
    (words,) = small.word_scores(["a b c"])
    assert [(word.word, round(word.score, 5), word.ngram_length, word.known) for word in words] == [
        ("a", -0.75, 2, True),
        ("b", -0.5, 2, True),
        ("c", -3, 1, False),
        ("</s>", -1, 1, True),
    ]
    assert (small.order, "a" in small, "c" in small) == (2, True, False)


def test_perplexity_with_and_without_unknown_words(small):
    result = small.perplexity(["a b", " ", "a c"])
    assert (result.sentences, result.tokens, result.unknown_words) == (2, 6, 1)
    assert result.perplexity == pytest.approx(10 ** (7.125 / 6))
    assert result.perplexity_without_unknown == pytest.approx(10 ** (4 / 5))


def test_scores_stream(small):
    assert next(small.iter_scores(iter(lambda: "a b", None))) == pytest.approx(-2.25)


def test_a_tiny_text_gets_a_warning_and_a_normalised_model():
    lines = ["this is a test", "this is another test", "a test", "this is it"]
    with pytest.warns(SsmtWarning, match="discounts at order"):
        model = LanguageModel.train(lines, order=3)
    endings = [*set(" ".join(lines).split()), "unseen", ""]
    rows = model.word_scores(f"this is {word}" for word in endings)
    assert sum(10 ** row[2].score for row in rows) == pytest.approx(1)


@pytest.mark.parametrize("name", ["model.lm", "model.arpa", "model.arpa.gz", "model.xz"])
@pytest.mark.parametrize("order", [1, 7])
def test_a_model_of_raw_text_comes_back_from_every_form(tmp_path, name, order):
    model = LanguageModel.train(TRAIN, order=order)
    model.save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(b"\x89SSMT") == (name == "model.lm")
    for back in (LanguageModel.load(tmp_path / name), pickle.loads(pickle.dumps(model))):
        assert back.info() == model.info()
        assert back.score(line.upper() for line in TEST) == pytest.approx(model.score(TEST), abs=1e-4)


def test_threads_budgets_and_blank_lines_change_no_byte(saved):
    lines = zipf_lines(1, 5000)
    spaced = [line for sentence in lines for line in (sentence, " ")]
    one, two = LanguageModel.train(lines, threads=1), LanguageModel.train(spaced, threads=2, memory=500)
    assert saved(one) == saved(two)
    assert one.perplexity(lines, threads=1) == one.perplexity(lines, threads=2)


def test_a_model_holds_neither_pruned_words_nor_the_order_of_a_sentence(saved):
    lines = [*TRAIN, "zulu yankee xray"]
    assert b"xrayyankeezulu" in saved(LanguageModel.train(lines))
    assert b"zulu" not in saved(LanguageModel.train(lines, prune=[1]))


def test_markers_in_the_text_are_words(tmp_path):
    with pytest.warns(SsmtWarning, match="<s> and <unk>, taken as ordinary words"):
        model = LanguageModel.train(["a <s> <unk> b", "a b"], tokenized=True)
    model.save(tmp_path / "model.arpa")
    lines = ["a <s> <unk>", "a </s> new"]
    assert LanguageModel.load(tmp_path / "model.arpa").score(lines) == pytest.approx(model.score(lines))


@pytest.mark.parametrize("prune", ["0", "0 0 1", "1 2"])
def test_the_model_is_that_of_lmplz(tmp_path, prune):
    lmplz = Path(os.environ.get("SSMT_PEERS", ""), "lmplz").absolute()
    if not lmplz.is_file():
        pytest.skip("SSMT_PEERS does not name a folder with lmplz")
    lines = zipf_lines(2, 3000)
    command = [lmplz, *f"-o 4 -S 50M -T . --arpa theirs.arpa --prune {prune}".split()]
    subprocess.run(command, cwd=tmp_path, input="\n".join([*lines, ""]).encode(), check=True)
    model = LanguageModel.train(lines, order=4, tokenized=True, prune=list(map(int, prune.split())))
    model.save(tmp_path / "ours.arpa")
    ours, theirs = arpa_entries(tmp_path / "ours.arpa"), arpa_entries(tmp_path / "theirs.arpa")
    assert ours.keys() == theirs.keys()
    # The probability of <s> is never used, and programs differ in what they write for it.
    theirs["<s>"] = (-99, theirs["<s>"][1])
    assert max(math.dist(weights, theirs[ngram]) for ngram, weights in ours.items()) < 1e-3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: LanguageModel.train("a b"), "list of lines"),
        (lambda: LanguageModel.train(["", " "]), "no words"),
        (lambda: LanguageModel.train(TRAIN, order=33), "order must be"),
        (lambda: LanguageModel.train(TRAIN, prune=[1, 0]), "none below"),
        (lambda: LanguageModel.train(TRAIN, order=1, prune=[0, 1]), "at most 1"),
        (lambda: LanguageModel.train((f"w{n}" for n in range(10**9)), memory=110), "needs more than"),
        (lambda: LanguageModel.train(TRAIN).perplexity([""]), "no words"),
        (lambda: LanguageModel.train(TRAIN).score("a b"), "list of lines"),
        (lambda: DomainSelector(["a b"], TRAIN), "no word occurs twice"),
        (lambda: DomainSelector(TEST, TRAIN).select(iter(TRAIN)), "twice"),
    ],
)
def test_mistakes_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_bad_file_is_named_once(tmp_path):
    (tmp_path / "bad.arpa").write_text(ARPA.replace("a b", "a c"))
    with pytest.raises(ModelError, match=r"bad\.arpa, line 14: 'c' is not among"):
        LanguageModel.load(tmp_path / "bad.arpa")
    (tmp_path / "cut.gz").write_bytes(gzip.compress(ARPA.encode())[:-4])
    with pytest.raises(InputError, match=f"^{re.escape(str(tmp_path / 'cut.gz'))}: the file is cut short"):
        LanguageModel.load(tmp_path / "cut.gz")


def test_selection_finds_the_domain_also_among_the_lines_that_it_sampled():
    wanted = toy.sentences("en", toy.EXTRA)
    # The same words in another order, so that only n-grams tell them apart.
    pool = [*wanted, *(" ".join(reversed(line.split())) for line in TRAIN), ""]
    random.Random(1).shuffle(pool)
    selector = DomainSelector(TRAIN, pool)
    expected = [line for line in pool if line in wanted]
    assert list(selector.select(pool)) == list(selector.select(pool, count=len(wanted))) == expected
    assert list(selector.select(pool, share=1)) == list(filter(None, pool))


def test_selection_does_not_punish_a_line_for_being_sampled():
    lines = zipf_lines(5, 3000, 200)
    scores = list(DomainSelector(lines[:1000], lines[1000:], order=3).scores(lines[1000:]))
    assert 0.4 < sum(score > 0 for score in scores) / len(scores) < 0.6


def test_the_commands_give_what_the_api_gives(shell):
    model = LanguageModel.train(TRAIN + TEST, order=3, prune=[0, 0, 1])
    shell.run("lm train train.en - --order 3 --prune 0,0,1 -o en.lm", TEST)
    shell.run("lm convert en.lm -o en.arpa.gz")
    assert json.loads(shell.run("info en.lm --json")[0][0]) == model.info()
    lines = [*TEST, "", "Unseen"]
    scores = list(map(float, shell.run("lm score en.arpa.gz --no-end", lines)[0]))
    assert scores == pytest.approx(model.score(lines, end=False), abs=1e-4)
    rows = list(map(json.loads, shell.run("lm score en.lm --words", lines)[0]))
    assert [row["score"] for row in rows] == pytest.approx(model.score(lines), abs=1e-5)
    assert [(word["word"], word["known"]) for word in rows[-1]["words"]] == [
        ("unseen", False),
        ("</s>", True),
    ]
    assert json.loads(shell.run("lm perplexity en.lm --json", lines)[0][0]) == vars(model.perplexity(lines))
    pool = [*toy.sentences("fr", toy.TEST), *TEST]
    assert shell.run(f"lm select train.en - --keep-count {len(TEST)}", pool)[0] == TEST
    scores = list(map(float, shell.run("lm select train.en - --scores", pool)[0]))
    assert scores == pytest.approx(list(ssmt.DomainSelector(TRAIN, pool).scores(pool)), abs=1e-4)


def test_scores_come_line_by_line_through_a_pipe(shell):
    shell.write("small.arpa", [ARPA])
    child = shell.start("lm score small.arpa")
    for line, answer in [("a b", "-2.250000\n"), ("", "-1.500000\n")]:
        print(line, file=child.stdin, flush=True)
        assert shell.wait_for(child, child.stdout.readline) == answer


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("lm train.en", "commands: lm train, lm score"),
        ("lm train train.en -o train.en", "also an input"),
        ("lm train train.en -o new --prune some", "such as 0,0,1"),
        ("lm train train.en -o new --memory 20M", "raise --memory"),
        ("lm score model.ssmt test.en", "model.ssmt: this model's kind is 'translator'"),
        ("lm score test.en test.en", "test.en, line 40: the file ends without"),
        ("lm convert absent -o new", "absent: no such file"),
    ],
)
def test_a_mistake_gives_one_line(shell, command, cause):
    assert cause in shell.refusal(command)
