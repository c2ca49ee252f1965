import inspect
import json
import math
import pickle
import random
import re
from dataclasses import fields, replace

import mutations
import numpy as np
import pytest
import ssmt
from particles import error
from ssmt.alignment.training import METHOD_OPTIONS, AlignerOptions
from ssmt.formats.links import GoldLinks, format_links
from ssmt.semisupervised import BlockItgTraining, ItgOptions, entropy_regularization, renyi_entropy

LETTERS = "bcdfghjklmnpqrstvwxz"
WORDS = [
    (
        "".join(random.Random(n).choices(LETTERS, k=6)),
        "".join(random.Random(-n - 1).choices("абвгдежзик", k=5)),
    )
    for n in range(150)
]


def pairs_with_articles(count, seed, *, attached):
    """The source has an article that the target lacks. Whether it is linked is the annotator's choice."""
    generator = random.Random(seed)
    pairs, links = [], []
    for _ in range(count):
        source, row = [], []
        chosen = generator.sample(WORDS, generator.randint(3, 8))
        order = list(range(len(chosen)))
        if generator.random() < 0.4:
            order[1], order[2] = order[2], order[1]
        for j in order:
            if generator.random() < 0.35:
                row += [(len(source), j)] if attached else []
                source.append("the")
            row.append((len(source), j))
            source.append(chosen[j][0])
        pairs.append((" ".join(source), " ".join(word for _, word in chosen)))
        links.append(row)
    return ssmt.GoldCorpus(pairs, links)


CORPUS = pairs_with_articles(400, 1, attached=True).pairs
LABELLED = pairs_with_articles(20, 2, attached=True)
TEST = pairs_with_articles(60, 3, attached=True)


@pytest.fixture(scope="module")
def aligner():
    return ssmt.Aligner.train(CORPUS, labelled=LABELLED, alpha=0.01, gamma=5, unlabelled=60)


@pytest.fixture(scope="module")
def objective():
    # Some links are only possible, and some are outside the grammar.
    links = [GoldLinks(gold.sure | {(0, 2)}, frozenset({(1, 0)})) for gold in LABELLED.links]
    labelled = ssmt.GoldCorpus(LABELLED.pairs, links)
    return BlockItgTraining(
        ssmt.Corpus(CORPUS[:60]), labelled, AlignerOptions(), ItgOptions(unlabelled=20)
    ).objective


def random_weights(objective, seed):
    return 0.5 * objective.prior + np.random.default_rng(seed).normal(0, 0.1, len(objective.prior))


@pytest.mark.parametrize("attached", [True, False])
def test_links_follow_the_labels_convention(attached):
    labelled, test = (
        pairs_with_articles(count, seed, attached=attached) for count, seed in ((20, 2), (60, 3))
    )
    aligner = ssmt.Aligner.train(CORPUS, labelled=labelled, gamma=0, unlabelled=60)
    assert error(aligner, test) < 3
    assert error(aligner, pairs_with_articles(60, 3, attached=not attached)) > 10


@pytest.mark.parametrize("alpha", [0, 0.01, 0.5, 1, 2, math.inf])
def test_the_gradient_agrees_with_finite_differences(objective, alpha):
    objective = replace(objective, alpha=alpha, gamma=3.0, l2=2.0)
    for seed in range(3):
        theta, direction = (
            random_weights(objective, seed),
            np.random.default_rng(seed + 9).normal(size=len(objective.prior)),
        )
        slope = (objective(theta + 1e-7 * direction)[0] - objective(theta - 1e-7 * direction)[0]) / 2e-7
        assert objective(theta)[1] @ direction == pytest.approx(slope, rel=1e-4, abs=1e-4)


def test_entropy_falls_with_alpha_and_meets_its_limits(objective):
    theta = random_weights(objective, 0)
    entropy = {
        alpha: renyi_entropy(objective.unlabelled, theta, alpha)
        for alpha in (0, 1e-7, 0.5, 0.9999, 1, 2, 1e5, math.inf)
    }
    values = [value for value, _ in entropy.values()]
    assert values == sorted(values, reverse=True)
    assert values[0] > values[-1] + 1 > 1
    for near, limit in ((1e-7, 0), (0.9999, 1), (1e5, math.inf)):
        assert entropy[near][0] == pytest.approx(entropy[limit][0], abs=1e-3)
        assert entropy[near][1] == pytest.approx(entropy[limit][1], abs=1e-2)


@pytest.mark.parametrize("optimizer", ["lbfgs", "gradient-descent"])
def test_the_entropy_term_makes_the_model_surer(objective, optimizer):
    supervised = entropy_regularization(objective, optimizer=optimizer)
    assert objective(supervised)[0] > objective(objective.prior)[0]
    regularised = entropy_regularization(replace(objective, alpha=1, gamma=2.0), optimizer=optimizer)
    assert (
        renyi_entropy(objective.unlabelled, regularised, 1)[0]
        < 0.8 * renyi_entropy(objective.unlabelled, supervised, 1)[0]
    )


@pytest.mark.parametrize(
    ("options", "tried", "gamma"),
    [
        ({}, [], 0),
        ({"gamma": 2}, [("0.01", "2")], 2),
        ({"gamma": "auto"}, [("0.01", "1"), ("0.01", "5"), ("1", "0.1"), ("1", "0.5")], 0),
        ({"alpha": 2}, [("2", "0.1"), ("2", "0.5")], 0),
    ],
)
def test_the_entropy_term_is_searched_only_on_request_and_kept_only_if_it_helps(
    options, tried, gamma, caplog
):
    with caplog.at_level("INFO", "ssmt"):
        info = ssmt.Aligner.train(CORPUS, labelled=LABELLED, unlabelled=30, **options).info()
    assert re.findall(r"alpha (\S+), gamma (\S+):", caplog.text) == tried
    assert (info["method"], info["gamma"], info["labelled_pairs"]) == ("bitg", gamma, 20)


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, True), ({"gamma": 1}, True), ({"gamma": 0}, False), ({"unlabelled": 0}, False)],
)
def test_self_training_is_the_default_and_gamma_0_is_supervised(options, expected, saved):
    aligner = ssmt.Aligner.train(CORPUS[:60], labelled=LABELLED, l2=50, **options)
    assert aligner.info()["self_training"] is expected
    _, sections = mutations.unpack(saved(aligner))
    assert ("itg.rescorer.associations" in sections) is expected
    assert error(aligner, TEST) < 5


def test_labelled_pairs_that_cannot_be_aligned_are_passed_over():
    labelled = ssmt.GoldCorpus(
        [("", "x"), ("a " * 30, "x"), *LABELLED.pairs], [[], [(0, 0)], *LABELLED.links]
    )
    aligner = ssmt.Aligner.train(CORPUS, labelled=labelled, l2=50, max_length=20)
    assert error(aligner, TEST) < 3


def test_training_in_parts_needs_no_options(saved):
    in_parts = ssmt.Aligner(BlockItgTraining(CORPUS[:30], LABELLED).run())
    assert saved(in_parts) == saved(ssmt.Aligner.train(CORPUS[:30], labelled=LABELLED))


def test_each_option_of_the_block_itg_is_a_keyword_of_train():
    names = {field.name for field in fields(ItgOptions)}
    assert names == set(METHOD_OPTIONS["bitg"])
    names |= {field.name for field in fields(AlignerOptions)}
    assert names <= set(inspect.signature(ssmt.Aligner.train).parameters)


def test_a_model_saves_loads_and_streams(aligner, tmp_path):
    aligner.save(tmp_path / "model")
    expected = aligner.align(TEST.pairs)
    for copy in (ssmt.Aligner.load(tmp_path / "model"), pickle.loads(pickle.dumps(aligner))):
        assert list(copy.stream(iter(TEST.pairs), threads=1)) == expected
        assert copy.info() == aligner.info()
    assert [aligner.align([pair])[0] for pair in TEST.pairs] == expected


def test_labelled_pairs_count_once_when_the_corpus_holds_them():
    inside = ssmt.Aligner.train(CORPUS + LABELLED.pairs, labelled=LABELLED, gamma=0, unlabelled=10)
    assert inside.info()["pairs"] == len(CORPUS) + len(LABELLED)


def test_threads_do_not_change_the_model(saved):
    one, two = (
        ssmt.Aligner.train(CORPUS, labelled=LABELLED, alpha=2, gamma=1, unlabelled=40, threads=n)
        for n in (1, 2)
    )
    assert saved(one) == saved(two)


def test_viterbi_thresholds_and_forced_links(aligner):
    assert error(aligner, TEST, select="viterbi") < 3
    loose, strict = (
        sum(len(pair.links) for pair in aligner.align(TEST.pairs, threshold=t)) for t in (0.02, 0.999)
    )
    assert loose > strict
    assert (0, 2) in aligner.align(TEST.pairs[:1], forced=[[(0, 2)]])[0].links
    with pytest.raises(ssmt.InputError, match="posterior or viterbi"):
        aligner.align(TEST.pairs, select="union")


def test_every_pair_gets_its_line_however_long(aligner):
    gold = pairs_with_articles(300, 4, attached=True)
    long = tuple(" ".join(side) for side in zip(*gold.pairs, strict=True))
    with pytest.warns(ssmt.SsmtWarning, match="empty side"):
        empty, found = aligner.align([("", "x"), long])
    assert empty.links == []
    assert len(found.source) > 2000
    assert len(found.links) > 0.8 * len(found.source)


def test_a_users_features_are_learned_from():
    def shuffled(seed):
        """Words that occur once, in any order. Only the feature can tell which go together."""
        generator = random.Random(seed)
        order = generator.sample(range(3), 3)
        source = [f"{generator.random()}{'abc'[i]}" for i in range(3)]
        target = [f"{'xyz'[i]}{''.join(generator.choices(LETTERS, k=9))}" for i in order]
        return (" ".join(source), " ".join(target)), [(i, j) for j, i in enumerate(order)]

    def hint(source, target):
        return [["abc".index(a[-1]) == "xyz".index(b[0]) for b in target] for a in source]

    labelled, test = (
        ssmt.GoldCorpus(*zip(*map(shuffled, seeds), strict=True)) for seeds in (range(40), range(40, 80))
    )
    aligner = ssmt.Aligner.train(test.pairs, labelled=labelled, gamma=0, features=hint)
    assert error(aligner, test, features=hint) < 2
    assert error(ssmt.Aligner.train(test.pairs, labelled=labelled, gamma=0), test) > 30
    with pytest.raises(ssmt.InputError, match="features"):
        aligner.align(test.pairs)
    with pytest.raises(ssmt.InputError, match=r"shape \(3,\) for 3 source"):
        aligner.align(test.pairs, features=lambda source, target: [1, 2, 3])


def test_a_dictionary_is_a_feature():
    aligner = ssmt.Aligner.train(CORPUS[:5], labelled=LABELLED, gamma=0, dictionary=WORDS)
    assert aligner.weights["link.in_dictionary"] > 0
    assert error(aligner, TEST) < 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labelled": LABELLED.subset([0])}, "at least 2 labelled"),
        ({"labelled": LABELLED, "alpha": -1}, "alpha must be"),
        ({"labelled": LABELLED, "gamma": math.nan}, "gamma must be"),
        ({"labelled": LABELLED, "method": "hmm"}, "one of bitg, mixture, emd"),
        ({"labelled": LABELLED, "method": "emd", "gamma": 1}, "option of the method bitg"),
        ({"labelled": LABELLED, "gamma": "best"}, "or auto"),
        ({"method": "bitg"}, "--labelled"),
        ({"gamma": 1}, "option of the method bitg"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(ssmt.InputError, match=message):
        ssmt.Aligner.train(CORPUS, **options)


def test_gold_links_must_fit_their_pairs():
    with pytest.raises(ssmt.InputError, match="pair 2: link 1-1 is outside"):
        ssmt.GoldCorpus([("a", "x"), ("a b", "x")], [[(0, 0)], [(1, 1)]])
    with pytest.raises(ssmt.InputError, match="1 lines of links for 2 pairs"):
        ssmt.GoldCorpus([("a", "x"), ("a b", "x")], [[(0, 0)]])


@pytest.mark.parametrize(("text_end", "links_end"), [("", "\n \n"), ("\n\n", "")])
def test_blank_lines_at_the_end_of_gold_files_are_harmless(tmp_path, text_end, links_end):
    for name, text in {"s": "a b\n" + text_end, "t": "x\n" + text_end, "g": "1-0\n" + links_end}.items():
        (tmp_path / name).write_text(text)
    gold = ssmt.GoldCorpus.read(*(tmp_path / name for name in "stg"))
    assert list(gold) == [(("a b", "x"), GoldLinks(frozenset({(1, 0)})))]


def test_the_command_line_trains_saves_and_feeds_a_translator(shell):
    for name, pairs in (("text", CORPUS), ("gold", LABELLED.pairs)):
        shell.write(f"{name}.s", [source for source, _ in pairs])
        shell.write(f"{name}.t", [target for _, target in pairs])
    shell.write("gold.links", [format_links(sorted(gold.sure)) for gold in LABELLED.links])
    links, _ = shell.run(
        "align text.s text.t --labelled gold.s gold.t gold.links --alpha inf --gamma 1 "
        "--unlabelled 30 --save m"
    )
    assert shell.run("align text.s text.t --model m")[0] == links
    assert len(links) == len(CORPUS)
    assert json.loads("".join(shell.run("info m --json")[0]))["alpha"] == "inf"
    shell.run("train text.s text.t --tokenized --no-tune --aligner m -o t")
    translator = ssmt.Translator.load(shell.folder / "t")
    assert translator.translate([f"the {WORDS[0][0]}"]) == [WORDS[0][1]]


def test_labels_beat_the_unsupervised_default_on_real_text(data):
    folder = data / "gold" / "en-es"
    gold = ssmt.GoldCorpus.read(*(folder / f"dev.{end}" for end in ("en", "es", "gold")))
    held_out = gold.subset(range(60, len(gold)))
    corpus = ssmt.Corpus.read(folder / "train.en", folder / "train.es") + ssmt.Corpus(held_out.pairs)
    learned = ssmt.Aligner.train(corpus, labelled=gold.subset(range(60)), gamma=0, unlabelled=100)
    assert error(learned, held_out) < error(ssmt.Aligner.train(corpus), held_out) - 2


def test_self_training_beats_the_supervised_model_on_real_text(data):
    folder = data / "gold" / "en-hu"
    gold = ssmt.GoldCorpus.read(*(folder / f"dev.{end}" for end in ("en", "hu", "gold")))
    few, held_out = gold.subset(range(30)), gold.subset(range(30, len(gold)))
    corpus = ssmt.Corpus.read(folder / "train.en", folder / "train.hu") + ssmt.Corpus(held_out.pairs)
    default, supervised = (ssmt.Aligner.train(corpus, labelled=few, l2=50, gamma=g) for g in (None, 0))
    assert error(default, held_out) < error(supervised, held_out)


def test_a_long_pair_that_is_no_translation_scores_low(aligner):
    sources, targets = (pairs_with_articles(150, seed, attached=True).pairs for seed in (5, 6))
    (found,) = aligner.align(
        [(" ".join(source for source, _ in sources), " ".join(target for _, target in targets))]
    )
    assert found.score < aligner.align(TEST.pairs[:1])[0].score
    assert all(0 <= probability <= 1 for probability in found.probabilities)


def test_a_fault_in_the_gold_links_names_their_file_alone(shell):
    shell.write("text", ["a b", "c d"])
    shell.write("gold", ["0-0", "9-9"])
    shell.write("forced", ["0-0", ""])
    assert "error: gold: pair 2" in shell.refusal("align text text --labelled text text gold --forced forced")
