"""Models that a release saved must open, whole, in every later one, and work wherever Python runs them."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import mutations
import pytest
import released
import ssmt
from conftest import PATIENCE

can_fork = pytest.mark.skipif(os.name != "posix", reason="needs fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
OUTPUTS = [released.record(name)["output"] for name in released.NAMES]


@pytest.fixture
def models(tmp_path):
    """Loaded and not yet used."""
    for name in released.NAMES:
        (tmp_path / name).write_bytes(released.content(name))
    return [released.load(name, tmp_path / name) for name in released.NAMES]


def test_every_kind_of_model_is_kept():
    kinds = {"translator", "adapted", "imported", "learned", "joint", "ibm4", "bitg", "mixture", "emd", "lm"}
    assert {name.split("-")[1] for name in released.NAMES} >= kinds


def test_a_released_model_gives_what_it_gave(models):
    for name, model in zip(released.NAMES, models, strict=True):
        then = released.record(name)
        assert released.output(model) == then["output"], name
        assert {field: model.info()[field] for field in then["info"]} == then["info"]


def test_threads_can_share_a_model(models):
    with ThreadPoolExecutor(4) as pool:
        for model, output in zip(models, OUTPUTS, strict=True):
            assert list(pool.map(released.output, [model] * 8)) == [output] * 8


@pytest.mark.parametrize("method", [pytest.param("fork", marks=can_fork), "spawn"])
def test_a_worker_can_be_sent_a_model_that_its_parent_has_used(models, method):
    assert list(map(released.output, models)) == OUTPUTS
    # `multiprocessing.Pool` waits for ever if a worker has inherited a handler of SIGTERM, and survives it.
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(released.output, models, timeout=PATIENCE)) == OUTPUTS


@can_fork
def test_a_child_can_use_and_save_the_models_that_it_inherits_from_busy_threads(models, tmp_path):
    def work():
        assert list(map(released.output, models)) == OUTPUTS
        for model in models:
            model.save(tmp_path / "saved")

    work()
    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    with ThreadPoolExecutor(2) as pool:
        busy = pool.map(released.output, models * 4)
        child.start()
        assert list(busy) == OUTPUTS * 4
    child.join(PATIENCE)
    assert child.exitcode == 0


@pytest.mark.parametrize("name", released.NAMES)
def test_a_newer_version_of_any_section_says_to_upgrade(name, tmp_path):
    kind, sections = mutations.unpack(released.content(name))
    for section, (_, data) in sections.items():
        (tmp_path / "model").write_bytes(mutations.pack(kind, sections | {section: (99, data)}))
        with pytest.raises(ssmt.ModelError, match=r"model: written by a newer ssmt.*upgrade"):
            released.load(name, tmp_path / "model")


@pytest.mark.parametrize("part", ["context.", "related_forms", "word_scores", "guessed_words"])
def test_a_translator_that_has_lost_a_part_is_refused(tmp_path, part):
    kind, sections = mutations.unpack(released.content("0.4.0-translator"))
    rest = {name: section for name, section in sections.items() if not name.startswith(part)}
    (tmp_path / "model").write_bytes(mutations.pack(kind, rest))
    with pytest.raises(ssmt.ModelError, match="damaged"):
        ssmt.Translator.load(tmp_path / "model")
