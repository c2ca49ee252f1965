import gzip
import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from ssmt.data.corpus import Batch, Corpus
from ssmt.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

PAIRS = [("le chat", "the cat"), ("", ""), ("", "y"), ("x", "")]


@pytest.fixture
def write(tmp_path):
    def write(text, name="corpus"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def test_a_generator_can_be_iterated_twice():
    corpus = Corpus(list(pair) for pair in PAIRS)
    assert list(corpus) == list(corpus) == PAIRS
    assert len(corpus) == 4


def test_arrays_are_accepted():
    corpus = Corpus(np.array([["a", "b"]]), np.array([2], dtype=np.float32))
    assert list(corpus.batches(5)) == [Batch(["a"], ["b"], [2.0])]


@pytest.mark.parametrize(
    "pair", ["ab", ("a",), ("a", "b", "c"), ("a", None), (b"a", b"b"), {"a": 1, "b": 2}, 3]
)
def test_a_pair_is_two_strings(pair):
    with pytest.raises(InputError, match=r"pairs\[1\]"):
        Corpus([("a", "b"), pair])


def test_a_path_is_not_pairs():
    with pytest.raises(InputError, match=r"Corpus\.read"):
        Corpus("train.tsv")


@pytest.mark.parametrize("weights", [[-1], [float("nan")], [float("inf")], [1e39], ["1"], [], [1, 1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="weights"):
        Corpus([("a", "b")], weights)


@pytest.mark.parametrize("size", [1, 2, 3, 100])
def test_joined_corpora_keep_order_weights_and_places(write, size):
    path = write("source\ttarget\na\tb\nc\td\n")
    corpus = Corpus.read(path) + Corpus([]) + Corpus(PAIRS, [0, 2, 3, 4])
    batches = list(corpus.batches(size))
    assert [len(batch.sources) for batch in batches] == [min(size, 6 - start) for start in range(0, 6, size)]
    pairs = [pair for batch in batches for pair in zip(batch.sources, batch.targets, strict=True)]
    assert pairs == list(corpus) == [("a", "b"), ("c", "d"), *PAIRS]
    assert [weight for batch in batches for weight in batch.weights] == [1, 1, 0, 2, 3, 4]
    assert [corpus.line_number(index) for index in range(len(corpus))] == [2, 3, 1, 2, 3, 4]
    assert corpus.place(1) == f"{path}, line 3"
    with pytest.raises(IndexError):
        corpus.line_number(6)


def test_changing_a_batch_leaves_the_corpus_alone():
    corpus = Corpus(PAIRS)
    batch = next(corpus.batches(10))
    batch.sources.clear()
    assert batch.weights is None
    assert list(corpus) == PAIRS


def test_two_files_stay_in_step_over_many_blocks(write):
    pairs = [(f"{n} |||\t" * 9, str(n)) for n in range(30_000)]
    source, target = ("\n".join(side) for side in zip(*pairs, strict=True))
    assert list(Corpus.read(write(source, "source"), write(target, "target"))) == pairs


def test_only_surplus_blank_lines_are_dropped(write):
    short, long = write("a\n\n", "short"), write("x\n\n\n \n", "long")
    assert list(Corpus.read(short, long)) == [("a", "x"), ("", "")]
    assert len(Corpus.read(long, short)) == 2


def test_unequal_files_are_refused_with_both_counts(write):
    short, long = write("a\n", "short"), write("x\n" * 100_000, "long")
    with pytest.raises(InputError, match=r"short has 1 lines? but .*long has 100000"):
        len(Corpus.read(short, long))
    with pytest.raises(InputError, match=r"long has 100000 lines but .*short has 1;"):
        list(Corpus.read(long, short).batches(10))


def test_files_are_found_again_from_another_folder(write, tmp_path, monkeypatch):
    write("a ||| b\n")
    monkeypatch.chdir(tmp_path)
    corpus = Corpus.read("corpus")
    monkeypatch.chdir(tmp_path.parent)
    assert (corpus.name, list(corpus)) == ("corpus", [("a", "b")])


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("", []),
        ("le chat ||| the cat\n\n||| y\nx |||\n", PAIRS),
        ("le chat  |||  the cat \n|||\n ||| y\nx ||| \n", PAIRS),
        ("a\t|||\tb\n", [("a", "b")]),
        ("a | b|||c ||| x\ty\nd ||| e\n", [("a | b|||c", "x\ty"), ("d", "e")]),
    ],
)
def test_bars_separate_the_sides(write, text, pairs):
    assert list(Corpus.read(write(text))) == pairs


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "In the past hour||| 1 時間 以内\n",
            r"line 1: .*space on each side.*'source \|\|\| target'.*two files",
        ),
        ("a ||| x\nb ||| y ||| 0-0\n", "line 2: 2 .* separators"),
        ("a ||| ||| x\n", "line 1: 2 .* separators"),
        ("a ||| x\n" * 50_000 + "b y\n", "line 50001: there is no"),
        ("a ||| b\tc\n", "line 1: both a tab and"),
        ("\njust one language\n", "line 2: .*two line-parallel files"),
    ],
    ids=range(6),
)
def test_a_line_in_doubt_is_refused(write, text, cause):
    with pytest.raises(InputError, match=cause):
        list(Corpus.read(write(text)))


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("book.XLS", "", "Excel"),
        ("terms.tbx", "", "TBX"),
        ("app.ts", '<?xml version="1.0"?>\n<TS>\n\t<context/>\n</TS>', "other XML"),
    ],
)
def test_other_formats_are_refused_by_name(write, name, text, kind):
    with pytest.raises(InputError, match=f"does not read {kind} files"):
        Corpus.read(write(text, name))


def test_two_catalogues_are_not_parallel_files(write):
    with pytest.raises(InputError, match="its target language is 'de', but an earlier file has 'fr'"):
        Corpus.read(write('msgid "a"\nmsgstr "b"\n', "fr.po"), write('msgid "a"\nmsgstr "c"\n', "de.po"))


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_can_be_read_many_times_at_once(tmp_path):
    pairs = [(str(n), str(-n)) for n in range(40_000)]
    os.mkfifo(tmp_path / "pipe")
    text = "".join(f"{source} ||| {target}\n" for source, target in pairs)
    threading.Thread(target=(tmp_path / "pipe").write_text, args=[text], daemon=True).start()
    corpus = Corpus.read(tmp_path / "pipe")
    assert list(zip(corpus, corpus, strict=True)) == list(zip(pairs, pairs, strict=True))


def test_standard_input_can_be_read_twice():
    script = "from ssmt.data.corpus import Corpus; c = Corpus.read('-'); print(c.name, *c, *c)"
    run = subprocess.run([sys.executable, "-c", script], input=gzip.compress(b"a\tb\n"), capture_output=True)
    assert run.stdout.decode().strip() == "standard input ('a', 'b') ('a', 'b')"
    with pytest.raises(InputError, match="both sides"):
        Corpus.read("-", "-")
