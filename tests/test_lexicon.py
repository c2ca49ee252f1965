import csv
import math
from collections import Counter

import pytest
import ssmt
import toy
from ssmt.alignment.linking import SOFT_THRESHOLD

PAIRS = [(source.capitalize(), target.capitalize()) for source, target in toy.tokenized_pairs(toy.TRAIN)]


@pytest.fixture(scope="module")
def aligner():
    return ssmt.Aligner.train(PAIRS)


@pytest.fixture
def folder(shell, aligner):
    shell.write("pairs.tsv", map("\t".join, PAIRS))
    aligner.save(shell.folder / "aligner")
    return shell


def test_entries_are_weighted_sums_of_posteriors(aligner):
    weights = [index % 3 for index in range(len(PAIRS))]
    counts, sources, targets = Counter(), Counter(), Counter()
    alignments = aligner.align(PAIRS, select="posterior", threshold=SOFT_THRESHOLD)
    for alignment, weight in zip(alignments, weights, strict=True):
        for (i, j), posterior in zip(alignment.links, alignment.probabilities, strict=True):
            source, target = alignment.source[i], alignment.target[j]
            for sums, key in ((counts, (source, target)), (sources, source), (targets, target)):
                sums[key] += posterior * weight
    entries = list(ssmt.Lexicon.of_corpus(ssmt.Corpus(PAIRS, weights), aligner).entries())
    assert [entry[:2] for entry in entries] == sorted(+counts, key=lambda key: (key[0], -counts[key], key[1]))
    for source, target, *numbers in entries:
        count = counts[source, target]
        assert numbers == pytest.approx([count / sources[source], count / targets[target], count])


def test_threads_change_nothing(aligner):
    one, two = (list(ssmt.Lexicon.of_corpus(PAIRS, aligner, threads=n).entries()) for n in (1, 2))
    assert one == two


def test_a_corpus_keeps_case_and_a_model_alone_folds_it(aligner):
    cased, folded = ssmt.Lexicon.of_corpus(PAIRS, aligner), ssmt.Lexicon.of_model(aligner)
    assert [cased.translations(word)[0].target for word in ("Le", "le")] == ["The", "the"]
    assert folded.translations("Le") == []
    assert folded.translations("le", top=1)[0].target == "the"


def test_pruning_keeps_the_likeliest_with_their_probabilities(aligner):
    lexicon = ssmt.Lexicon.of_corpus([("le", "the")] * 3 + [("le", "The")], aligner)
    best, second = lexicon.translations("le")
    for pruning in ({"top": 1}, {"min_count": 1.5}, {"min_probability": 0.5}):
        assert lexicon.translations("le", **pruning) == [best]
    assert (best.probability, second.probability) == pytest.approx((0.75, 0.25))


def test_the_dictionary_reads_back_with_its_text_unchanged(tmp_path):
    words = ['"', '"a', 'b"', "007", "1e5", "NULL", "nan", "|||", "#", "=1", "source", "a,b"]
    pairs = [(word, word) for word in words] * 5
    ssmt.Lexicon.of_corpus(pairs, ssmt.Aligner.train(pairs)).write(tmp_path / "words.tsv")
    expected = sorted(set(pairs))
    assert list(ssmt.read_dictionary(tmp_path / "words.tsv")) == expected
    with (tmp_path / "words.tsv").open(newline="") as file:
        cells = [(row["source"], row["target"]) for row in csv.DictReader(file, delimiter="\t")]
    assert cells == [("'=1", "'=1") if pair[0] == "=1" else pair for pair in expected]
    assert list(ssmt.Corpus.read(tmp_path / "words.tsv")) == expected


def test_one_command_gives_the_shortlists_of_sockeye_and_marian(folder):
    """https://github.com/awslabs/sockeye/pull/440"""
    sockeye = [line.split("\t") for line in folder.run("lexicon pairs.tsv --format sockeye --top 200")[0]]
    marian = [line.split(" ") for line in folder.run("lexicon pairs.tsv --format marian --top 200")[0]]
    assert [row[:2] for row in sockeye] == [row[1::-1] for row in marian]
    assert [math.exp(float(row[2])) for row in sockeye] == pytest.approx([float(r[2]) for r in marian], 1e-4)
    # Sockeye takes only the last run of lines of a source word.
    sources = [row[0] for row in sockeye]
    assert sources == sorted(sources)
    assert set(sources) == {word for source, _ in PAIRS for word in source.split()}
    assert sockeye[sources.index("bateau")][1] == "boat"


def test_the_command_takes_a_model_alone_and_feeds_the_aligner(folder):
    folder.run("lexicon --model aligner --top 1 -o words.tsv")
    assert b"\nbateau\tboat\t" in folder.read("words.tsv")
    folder.write("new.tsv", ["bateau camion\ttruck boat"])
    assert folder.run("align new.tsv --dictionary words.tsv") == (["0-1 1-0"], [])
    assert "lower case" in folder.run("lexicon --model aligner --format marian")[1][0]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "a corpus, a --model or both"),
        ("pairs.tsv --min-count nan", "minimum count"),
        ("pairs.tsv --min-probability 2", "from 0 to 1"),
        ("--model aligner -o aligner", "also an input"),
    ],
)
def test_mistakes(folder, command, cause):
    assert cause in folder.refusal(f"lexicon {command}")
