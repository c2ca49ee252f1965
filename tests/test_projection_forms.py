"""The forms in which a projector takes sentences and labels: tokens, tuples, integers and CoNLL targets."""

import numpy as np
import pytest
import ssmt
import toy
from ssmt.errors import InputError, SsmtWarning

pytestmark = pytest.mark.filterwarnings("error")

PAIR = "le bateau rouge tire le camion neuf .", "the red boat pulls the new truck ."
TOKENS = tuple(side.split() for side in PAIR)
NAMES = ["O", "B-SHIP", "I-SHIP", "B-CAR", "I-CAR"]
NUMBERS, PROJECTED = [0, 1, 2, 0, 0, 3, 0, 0], [0, 1, 2, 0, 0, 0, 3, 0]


def tags(row, **options):
    return next(ssmt.Projector([toy.LINKS]).tags([TOKENS], [row], **options)).tags


@pytest.mark.parametrize(
    ("pair", "span", "moved"),
    [
        (PAIR, (3, 9), (8, 12)),
        (TOKENS, (1, 2), (2, 3)),
        ((TOKENS[0], PAIR[1]), (1, 2), (8, 12)),
        ((PAIR[0], np.array(TOKENS[1])), (3, 9), (2, 3)),
    ],
)
def test_a_span_keeps_its_label_and_is_counted_in_the_units_of_its_side(pair, span, moved):
    ((labelled, bare),) = ssmt.Projector([toy.LINKS]).spans([pair], [[(*span, "SHIP"), span]])
    assert labelled == (*moved, "SHIP")
    assert bare == (*moved, labelled.confidence)


@pytest.mark.parametrize("raw", [False, True])
def test_tokens_with_spaces_stay_whole(raw):
    pairs = [
        (source.split(), [token.replace("boat", "sailing boat") for token in target.split()])
        for source, target in [PAIR, *toy.tokenized_pairs(toy.TRAIN)]
    ]
    lines = [
        (" ".join(source), " ".join(token if raw else token.replace(" ", "_") for token in target))
        for source, target in pairs
    ]
    projector = ssmt.Projector(ssmt.Aligner.train(lines, raw=raw))
    (found,) = projector.tags(pairs[:1], [[0, 1, 0, 0, 0, 3, 0, 0]], names=NAMES)
    assert found[:2] == (pairs[0][1], [0, 0, 1, 0, 0, 0, 3, 0])


def test_an_empty_token_keeps_its_place():
    pair = ["", "b"], ["x", "", "y"]
    assert list(ssmt.Projector([[(1, 2)]]).spans([pair], [[(1, 2, "X")]])) == [[(2, 3, "X")]]


@pytest.mark.parametrize("names", [NAMES, dict(enumerate(NAMES)), None])
def test_integer_tags_give_integers(names):
    found = tags(np.array(NUMBERS), names=names)
    assert found == PROJECTED
    assert {type(tag) for tag in found} == {int}


def test_integers_in_another_order_need_their_names():
    names = ["B-CAR", "B-SHIP", "I-CAR", "I-SHIP", "O"]
    row = [names.index(NAMES[number]) for number in NUMBERS]
    assert [names[number] for number in tags(row, names=names)] == [NAMES[number] for number in PROJECTED]
    with pytest.raises(InputError, match="give their names"):
        tags(row)


def test_integers_may_be_plain_classes():
    assert tags([4, 2, 6, 8, 4, 2, 6, 9], scheme="plain") == [4, 6, 2, 8, 4, 6, 2, 9]
    with pytest.warns(SsmtWarning, match="a class of its own"):
        assert tags([4, 2, 6, 4, 6, 2, 4, 2]) == [4, 6, 2, 4, 6, 4, 2, 2]


@pytest.mark.parametrize(
    ("row", "cause"),
    [([0, "O"] * 4, "all strings or all integers"), ([9] * 8, "9 is not among"), ("O O", "give a list")],
)
def test_mistakes_in_tags(row, cause):
    with pytest.raises(InputError, match=cause):
        tags(row, names=NAMES)


@pytest.mark.parametrize("name", ["target.conll", "target"])
@pytest.mark.parametrize("form", ["{1}", "{1}\tO", "{1} NN O", "{0}\t{1}" + "\t_" * 8])
def test_the_translations_may_be_conll(tmp_path, name, form):
    source = [f"{token}\t{NAMES[number]}" for token, number in zip(TOKENS[0], NUMBERS, strict=True)]
    target = [form.format(*row) for row in enumerate(TOKENS[1], 1)]
    (tmp_path / "source").write_text("\n".join([*source, "", *source]))
    (tmp_path / name).write_bytes("\r\n".join(["\ufeff# id = 1", *target, "", "", *target]).encode())
    text = ssmt.LabelledText(tmp_path / "source", tmp_path / name)
    text.project(ssmt.Projector([toy.LINKS] * 2), tmp_path / "out")
    expected = [f"{token}\t{NAMES[number]}" for token, number in zip(TOKENS[1], PROJECTED, strict=True)]
    assert (tmp_path / "out").read_text().splitlines() == [*expected, ""] * 2


def test_a_conll_target_keeps_its_tokens_and_needs_every_sentence(tmp_path):
    (tmp_path / "source").write_text("in O\nNYC B-LOC\n")
    (tmp_path / "target.conll").write_text("à\nNew York\n")
    files = tmp_path / "source", tmp_path / "target.conll"
    ssmt.LabelledText(*files).project(ssmt.Projector([[(0, 0), (1, 1)]]), tmp_path / "out")
    assert (tmp_path / "out").read_text() == "à\tO\nNew York\tB-LOC\n\n"
    files[1].write_text("à\n\nNew York\n")
    with pytest.raises(InputError, match=r"has 1 sentences but .* has 2"):
        ssmt.LabelledText(*files)
