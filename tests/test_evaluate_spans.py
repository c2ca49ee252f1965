import json

import pytest
import ssmt
from ssmt import evaluate_spans
from ssmt.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")

WORDS = ["Ann", "Lee", "left", "New", "York", "for", "Rome"]
GOLD = ["B-PER", "I-PER", "O", "B-LOC", "I-LOC", "O", "B-LOC"]
OUTPUT = ["I-PER", "I-PER", "O", "B-LOC", "B-LOC", "O", "B-LOC"]
NAMES = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]


def conll(tags, words=WORDS):
    return [f"{word}\t{tag}" for word, tag in zip(words, tags, strict=True)]


def test_scores_by_hand():
    scores = evaluate_spans([OUTPUT], [GOLD])
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((50, 200 / 3, 400 / 7))
    assert {label: one.f1 for label, one in scores.labels.items()} == {"LOC": 40, "PER": 100}


def test_tags_integers_and_tuples_agree():
    scores = evaluate_spans([OUTPUT], [GOLD])
    ours, gold = (list(map(NAMES.index, tags)) for tags in (OUTPUT, GOLD))
    assert evaluate_spans([[3, *ours]], [[-100, *gold]], names=NAMES) == scores
    assert evaluate_spans([ours], [gold]).f1 == scores.f1
    shared = [(0, 2, "PER"), (6, 7, "LOC")]
    found, right = [*shared, (3, 4, "LOC"), None, (4, 5, "LOC")], [*shared, (3, 5, "LOC")]
    assert evaluate_spans([found], [right]) == scores


def test_what_a_projector_gives_is_scored():
    projector = ssmt.Projector([[(at, at) for at in range(len(WORDS))]])
    assert evaluate_spans(projector.tags([(WORDS, WORDS)], [GOLD]), [GOLD]).f1 == 100


@pytest.mark.parametrize(
    ("output", "gold", "cause"),
    [
        ([GOLD, GOLD], [GOLD], "2 sentences"),
        ([], [], "at least one"),
        ([GOLD[1:]], [GOLD], "6 tags"),
        (GOLD, GOLD, "give a list for each sentence"),
        ([["NOUN"]], [["NOUN"]], "neither O nor"),
        ("output.conll", [GOLD], "both as files"),
    ],
)
def test_mistakes(output, gold, cause):
    with pytest.raises(InputError, match=cause):
        evaluate_spans(output, gold)


def test_files_may_differ_in_format_and_tokens(tmp_path):
    (tmp_path / "gold").write_text("\n".join(conll(GOLD)))
    merged = conll(["S-PER\t0.9", "O\t_", "S-LOC\t0.8", "O\t_"], ["Ann_Lee", "left", "New York", "for Rome"])
    spans = [[0, 7, "PER"], {"start": 13, "end": 21, "label": "LOC"}]
    for text in ("\n".join(merged), json.dumps({"text": " ".join(WORDS), "spans": spans})):
        (tmp_path / "output").write_text(text)
        scores = evaluate_spans(tmp_path / "output", tmp_path / "gold")
        assert (scores.correct, scores.found, scores.gold) == (2, 2, 3)


def test_the_command(shell):
    shell.write("gold", conll(GOLD))
    shell.write("output", conll(OUTPUT))
    shell.write("other", conll(OUTPUT, WORDS[::-1]))
    out, _ = shell.run("evaluate spans output gold --json")
    assert json.loads("".join(out)) == evaluate_spans([OUTPUT], [GOLD]).as_dict()
    assert "is not the sentence at line 1 of gold" in shell.refusal("evaluate spans other gold")
