import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import ssmt
import toy

SOURCES, REFERENCES = toy.sides(toy.pairs(toy.TEST))
ODD_LINES = ["", "Zorglub", "Le robot Zorglub voit 42 <b>camion</b> noir.", "camion " * 40]


def test_unseen_sentences_are_translated(model):
    assert not set(SOURCES) & set(toy.sentences("fr", toy.TRAIN))
    assert model.translate(iter(SOURCES)) == REFERENCES


def test_unknown_words_are_copied(model):
    mixed, foreign = model.translate(["Le robot McZorg voit le camion noir.", "Ζόργκ 3,14 км"])
    assert mixed in {f"The {subject} sees the black truck." for subject in ("robot McZorg", "McZorg robot")}
    assert foreign == "Ζόργκ 3,14 км"


def test_empty_lines_keep_their_places(model):
    assert model.translate(["", SOURCES[0], " \t", ""]) == ["", REFERENCES[0], "", ""]
    assert [[found.text for found in row] for row in model.nbest(["", " "], 5)] == [[""], [""]]
    assert model.translate([]) == model.nbest([], 5) == []


def test_a_translation_never_holds_a_line_break(model):
    (line,) = model.translate(["x\ny\rz\u2028w\x85v"])
    assert line.splitlines() == ["x y z w v"]


def test_a_sentence_may_have_thousands_of_words(model):
    assert model.translate([" ".join(SOURCES * 10)]) == [" ".join(REFERENCES * 10)]


def test_nbest_lists_are_distinct_and_ranked(model):
    lists = model.nbest(SOURCES + ODD_LINES, 10)
    assert [row[0].text for row in lists] == model.translate(SOURCES + ODD_LINES)
    assert max(map(len, lists)) == 10
    for row in lists:
        assert len({found.text for found in row}) == len(row)
        assert [found.score for found in row] == sorted((found.score for found in row), reverse=True)


def test_a_score_is_the_weights_times_the_features(model):
    uneven = model.with_weights({name: w + at / 50 for at, (name, w) in enumerate(model.weights.items())})
    for row in uneven.nbest(SOURCES + ODD_LINES, 10):
        for found in row:
            assert list(found.features) == list(uneven.weights)
            total = sum(uneven.weights[name] * value for name, value in found.features.items())
            assert found.score == pytest.approx(total, rel=1e-4, abs=1e-3)


def test_links_join_source_tokens_to_output_tokens(model):
    ((best,),) = model.nbest(["Le bateau lourd voit le camion noir."], 1)
    assert (best.length, sorted(best.links)) == (8, toy.LINKS)


def test_new_weights_make_a_new_model(model):
    weights = model.weights
    jumpy = model.with_weights({"distortion": 100})
    assert jumpy.weights == {**weights, "distortion": 100}
    assert jumpy.translate(SOURCES) != REFERENCES
    assert (model.weights, model.translate(SOURCES)) == (weights, REFERENCES)


def test_threads_can_share_a_model(model):
    with ThreadPoolExecutor(4) as pool:
        outputs = pool.map(lambda threads: model.translate(SOURCES, threads=threads), [1, 2] * 4)
        assert list(outputs) == [REFERENCES] * 8


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda model: model.translate("Le robot"), "list of lines"),
        (lambda model: model.translate(SOURCES, beam=0), "beam"),
        (lambda model: model.translate(SOURCES, threads=0), "threads"),
        (lambda model: model.nbest(SOURCES, 0), "n-best"),
        (lambda model: model.with_weights({"luck": 1}), "luck"),
        (lambda model: model.with_weights({"lm": float("nan")}), "weights must be numbers"),
    ],
)
def test_bad_arguments_are_refused(model, call, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        call(model)


@pytest.mark.parametrize("name", ssmt.__all__)
def test_every_export_can_be_reached(name):
    assert getattr(ssmt, name)
    assert name in dir(ssmt)
    assert not hasattr(ssmt, f"{name}x")


def test_importing_the_package_or_the_command_loads_nothing_heavy():
    def loaded(module):
        script = f"import sys, {module}; print(*sys.modules)"
        return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())

    assert not loaded("ssmt.cli") & {"ssmt._core", "ssmt.data.corpus"}
    assert not loaded("ssmt.cli.translate") & {"babel", "numpy", "sacrebleu", "tqdm", "xopen"}
