"""Picking the lines that are most worth translating."""

import random

import numpy as np
import pytest
import ssmt
import toy
from ssmt.corpora.picking import _DECAY, _greedy
from ssmt.corpora.pool import Pool, Rows

POOL = toy.sentences("fr", toy.TRAIN)
JUNK = [
    "",
    "* * *",
    "12 34 56 78 kg",
    "https://example.org/le/robot",
    "le rob\ufffdt noir",
    "le robot \ud800",
    "le " * 9,
    " ".join(f"mot{number}" for number in range(300)),
]


def words_in(lines):
    return sum(len(line.split()) for line in lines)


@pytest.mark.parametrize("has_model", [False, True])
@pytest.mark.parametrize("budget", [0, 1, 40, 300])
def test_the_budget_is_used_and_not_exceeded(model, has_model, budget):
    picked = ssmt.pick(iter(POOL), budget, model if has_model else None)
    assert 0 <= budget - words_in(picked) < max(len(line.split()) for line in POOL)
    assert len(set(picked)) == len(picked)
    assert set(picked) <= set(POOL)


def test_common_words_come_first_and_are_not_bought_twice():
    common = [f"the cat sleeps {end}" for end in ("here", "there", "now", "well")]
    other = ["a dog barks loudly", "a dog barks again"]
    picked = ssmt.pick(["zebras quietly graze outside", *other, *common], 100)
    assert picked[:2] == [common[0], other[0]]
    assert picked[-1] == "zebras quietly graze outside"


def test_repeats_and_junk_are_left_out_and_lines_are_unchanged():
    lines = [" Le  robot\tnoir. ", "le robot noir", "LE ROBOT, NOIR !", "Été", "E\u0301te\u0301", "फ़ाइलें खोलें"]
    assert sorted(ssmt.pick(JUNK + lines, 1000)) == sorted([lines[0], "Été", "फ़ाइलें खोलें"])
    assert ssmt.pick(JUNK, 1000) == []


def test_text_without_spaces_is_picked_by_its_characters():
    lines = ["天气很好", "打开文件", "打开文件夹", "关闭文件"]
    assert ssmt.pick(lines, 1) == ["打开文件"]


def test_a_model_turns_the_choice_to_what_it_lacks(model):
    new = [f"Chaque patient avale {what} comprimés." for what in ("deux", "trois", "quatre", "cinq")]
    pool = POOL[:12] + new
    assert ssmt.pick(pool, 12)[0] not in new
    assert ssmt.pick(pool, 12, model)[0] in new


def test_features_are_counted_once_a_line_and_stay_within_it():
    features, counts = Pool(["printing printing 7", "printers", "7 printers"], "unicode-1").features()
    # The first line has a stem, a word, two bigrams and a trigram. A number is no word.
    assert [sorted(counts[features.row(line)]) for line in range(3)] == [[1, 1, 1, 1, 3], [2, 3], [1, 2, 3]]


def test_the_search_picks_what_scoring_every_line_each_time_picks():
    generator = random.Random(1)
    rows = [generator.sample(range(300), generator.randint(1, 9)) for _ in range(500)]
    worth = np.array([generator.random() for _ in range(300)])
    lengths = np.array([generator.randint(1, 9) for _ in rows])
    features = Rows(np.cumsum([0, *map(len, rows)]), np.concatenate(rows))
    found = list(_greedy(features, worth.copy(), lengths + 1.0, lengths, 400))
    expected, budget = [], 400
    while fitting := [line for line in range(500) if line not in expected and lengths[line] <= budget]:
        expected.append(best := max(fitting, key=lambda line: worth[rows[line]].sum() / (lengths[line] + 1)))
        worth[rows[best]] *= _DECAY
        budget -= lengths[best]
    assert found == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("pool.fr", 5), "list of lines"),
        (([("a", "b")], 5), "give one side"),
        ((POOL, -1), "number of words"),
        ((POOL, 5, "model.ssmt"), "Translator.load"),
    ],
)
def test_mistakes_are_refused(arguments, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        ssmt.pick(*arguments)


def test_the_command_prints_what_the_function_returns(shell, model):
    assert shell.run("pick - --words 60", POOL) == (ssmt.pick(POOL, 60), [])
    assert shell.run("pick train.fr --words 60 --model model.ssmt")[0] == ssmt.pick(POOL, 60, model)
    assert "no line was picked" in shell.run("pick train.fr --words 1")[1][0]
    assert "also an input" in shell.refusal("pick train.fr --words 60 -o train.fr")
    assert "required: --words" in shell.refusal("pick train.fr")
