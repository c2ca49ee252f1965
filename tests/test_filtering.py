import gzip
import json
import math

import pytest
import ssmt
import toy
from ssmt.corpora.cutoff import Cutoff
from ssmt.corpora.filtering import DEFAULT_THRESHOLD

GOOD = toy.tokenized_pairs(toy.TEST)[:4]
WRONG = ("le bateau rouge tire le camion neuf .", "nothing here is about that at all")
PAIRS = [*GOOD[:2], WRONG, *GOOD[2:]]

pytestmark = pytest.mark.filterwarnings("ignore:.*an empty side")


@pytest.fixture(scope="module")
def aligner():
    return ssmt.Aligner.train(toy.tokenized_pairs(toy.TRAIN))


@pytest.fixture
def folder(shell, aligner):
    aligner.save(shell.folder / "aligner")
    for name, side in zip("st", toy.sides(PAIRS), strict=True):
        shell.write(name, side)
    return shell


def test_a_saved_aligner_judges_a_handful_of_pairs(aligner):
    verdicts = list(ssmt.judge_pairs([*PAIRS, ("", "the")], aligner))
    assert [verdict.reason is None for verdict in verdicts] == [True, True, False, True, True, False]
    assert verdicts[-1] == (0, "empty")
    assert list(ssmt.score_pairs(PAIRS, aligner)) == [verdict.score for verdict in verdicts[:-1]]


def test_a_handful_of_pairs_without_an_aligner_get_the_other_checks_and_a_warning():
    with pytest.warns(ssmt.SsmtWarning, match="too few pairs"):
        assert list(ssmt.filter_pairs([*GOOD, GOOD[0], ("le train", "le train")])) == GOOD


@pytest.mark.parametrize("cutoff", [{}, {"share": 0.8}, {"count": 4}])
def test_the_wrong_pair_goes_and_the_order_stays(aligner, cutoff):
    assert list(ssmt.filter_pairs(iter(PAIRS), aligner, **cutoff)) == GOOD


@pytest.mark.parametrize("count", range(9))
def test_a_count_is_exact_despite_ties(count):
    scores = [1, 2, -math.inf, 1, 3, 1, -1]
    best = sorted(range(7), key=lambda index: -scores[index])[: min(count, 6)]
    assert list(Cutoff(count=count).keeps(scores)) == [index in best for index in range(7)]


def test_an_empty_corpus_keeps_nothing(aligner):
    assert list(ssmt.filter_pairs([], aligner, share=0.5)) == []


def test_two_files_go_to_two_files_or_to_a_table(folder):
    _, err = folder.run("filter s t --model aligner -o a -o b.gz --dropped c --dropped d")
    kept = folder.read("a"), gzip.decompress(folder.read("b.gz"))
    assert list(zip(*(side.decode().splitlines() for side in kept), strict=True)) == GOOD
    assert tuple(folder.read(name).decode().strip() for name in "cd") == WRONG
    assert err == ["kept 4 of 5 pairs, and dropped 1: 1 misaligned"]
    assert folder.run("filter s t --model aligner")[0] == list(map("\t".join, GOOD))


@pytest.mark.parametrize(
    ("header", "row", "separator"),
    [
        ([], "{0}  |||  {1}", " ||| "),
        (["sep=;", "id;source;target"], '7;"{0}";{1}', ";"),
        ([], '{{"id": 7, "source": "{0}", "target": "{1}"}}', None),
        (["id\ttarget\tsource\tnote"], '7\t{1}\t{0}\t"two\nlines, ""quoted"""', "\t"),
    ],
)
def test_one_file_keeps_its_rows_even_through_a_pipe(folder, header, row, separator):
    def lines(pairs):
        return "\n".join([*header, *(row.format(*pair) for pair in pairs)]).split("\n")

    assert folder.run("filter - --model aligner --dropped rest", lines(PAIRS))[0] == lines(GOOD)
    rest, expected = folder.read("rest").decode(), lines([WRONG])
    if separator is None:
        assert json.loads(rest) == {**json.loads(expected[0]), "reason": "misaligned"}
        return
    if header:
        expected[len(header) - 1] += f"{separator}reason"
    assert rest == "\n".join(expected) + f"{separator}misaligned\n"


@pytest.mark.filterwarnings("ignore:.*of 3 columns with no header")
@pytest.mark.parametrize("corpus", ["in.tsv", "in.csv", "in.jsonl", "in.txt"])
def test_a_file_has_the_format_of_its_name(aligner, tmp_path, corpus):
    source, target = pair = 'le "robot", rouge', "the red; robot"
    texts = {
        "tsv": f"{source}\t{target}\n",
        "csv": 'source,target\n"le ""robot"", rouge","the red; robot"\n',
        "jsonl": json.dumps({"source": source, "target": target}) + "\n",
        "txt": f"{source} ||| {target}\n",
    }
    (tmp_path / corpus).write_text(texts[corpus[3:]], encoding="utf-8")
    for kept, dropped in [("csv", "jsonl"), ("jsonl", "tsv"), ("tsv", "csv")]:
        for threshold, filled in [(0, kept), (1, dropped)]:
            outputs = [tmp_path / f"out.{kept}"], [tmp_path / f"out.{dropped}"]
            ssmt.filter_corpus(ssmt.Corpus.read(tmp_path / corpus), aligner, *outputs, threshold=threshold)
            assert list(ssmt.Corpus.read(tmp_path / f"out.{filled}")) == [pair]
            if filled == kept != "tsv":
                assert (tmp_path / f"out.{filled}").read_text(encoding="utf-8") == texts[filled]


def test_scores_come_a_line_each_from_a_model_trained_on_the_spot(folder):
    folder.write("all.tsv", map("\t".join, [*toy.tokenized_pairs(toy.TRAIN), ("", "")]))
    scores = list(map(float, folder.run("filter all.tsv --allow duplicate --scores")[0]))
    assert [score > DEFAULT_THRESHOLD for score in scores] == [True] * 400 + [False]


def test_a_line_break_is_not_written_to_parallel_files(aligner, tmp_path):
    with pytest.raises(ssmt.InputError, match="line break"):
        ssmt.filter_corpus(ssmt.Corpus([("le\nle", "the")]), aligner, [tmp_path / "a", tmp_path / "b"])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("-o a -o ./a", "two outputs"),
        ("-o a -o t", "also an input"),
        ("--dropped a --dropped b --dropped c", "or to two"),
        ("--threshold 2", "probabilities"),
        ("-o clean.tmx", "not written as TMX"),
        ("--keep-share 80", "from 0 to 1"),
        ("--threshold nan", "finite"),
        ("--scores --dropped c", "drops nothing"),
    ],
)
def test_mistakes(folder, command, cause):
    assert cause in folder.refusal(f"filter s t {command}")
