"""`--memory` of `ssmt train` and `ssmt lm train`."""

import filecmp
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import ssmt
import toy
from conftest import PATIENCE
from ssmt.runtime.memory import memory_cap

resource = pytest.importorskip("resource")
pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
    pytest.mark.filterwarnings("ignore:the text is too small"),
]

LM = "lm train text --tokenized --threads 2 --order 7"
TRANSLATOR = "train pairs.tsv --alignments links --tokenized --no-tune --threads 2 --phrase-length 15"
LM_CAP, TRANSLATOR_CAP = 115, 155


def random_lines(count, words):
    numbers = np.random.default_rng(count).integers(1000, size=(count, words))
    return [" ".join(map(str, row)) for row in numbers.tolist()]


@pytest.fixture
def inputs(shell, monkeypatch):
    """Small files that take much memory. With one link, any two spans around it are a phrase pair."""
    # An uncapped peak can be a third lower than usual, so both lie well above their caps.
    shell.write("text", random_lines(20_000, 50))
    lines = random_lines(900, 29)
    shell.write("pairs.tsv", map("\t".join, zip(lines[::2], lines[1::2], strict=True)))
    shell.write("links", ["14-14"] * (len(lines) // 2))
    (shell.folder / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(shell.folder / "scratch"))


def peak_megabytes(shell, command):
    script = "import ssmt.cli; assert not ssmt.cli.main(); print(open('/proc/self/status').read())"
    status = subprocess.check_output([sys.executable, "-c", script, *command.split()], cwd=shell.folder)
    return int(re.search(rb"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


@pytest.mark.parametrize(("command", "cap"), [(LM, LM_CAP), (TRANSLATOR, TRANSLATOR_CAP)])
def test_the_cap_holds_and_changes_no_byte(shell, inputs, command, cap):
    free = peak_megabytes(shell, f"{command} -o free")
    assert peak_megabytes(shell, f"{command} -o capped --memory {cap}M") <= cap < free
    assert filecmp.cmp(shell.folder / "free", shell.folder / "capped", shallow=False)


def test_a_full_temporary_disk_is_an_error(shell, inputs):
    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    child = shell.start(f"{LM} -o capped --memory {LM_CAP}M", preexec_fn=leave_little_room)
    status, _, errors = shell.finish(child)
    assert status == 2 and "set TMPDIR to a folder with room" in errors[-1]
    assert not (shell.folder / "capped").exists()


def test_ctrl_c_leaves_no_temporary_file(shell, inputs):
    child, deadline = shell.start(f"{LM} -o capped --memory {LM_CAP}M"), time.monotonic() + PATIENCE
    while str(shell.folder / "scratch") not in Path(f"/proc/{child.pid}/maps").read_text():
        assert child.poll() is None and time.monotonic() < deadline
        time.sleep(0.002)
    child.send_signal(signal.SIGINT)
    assert shell.finish(child)[0] == 130
    assert not any((shell.folder / "scratch").iterdir()) and not (shell.folder / "capped").exists()


def test_a_process_that_outgrows_its_cap_is_stopped_and_can_train_again():
    lines = toy.sentences("en", toy.TRAIN)
    with memory_cap(LM_CAP), pytest.raises(ssmt.InputError, match=f"outgrown the budget of {LM_CAP} MB"):
        ballast, deadline = np.ones(LM_CAP * 10**6, np.uint8), time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            ssmt.LanguageModel.train(lines)
    # What the program holds beforehand does not count.
    assert ssmt.LanguageModel.train(lines, memory=LM_CAP).info() and ballast.all()


def test_a_budget_that_cannot_hold_the_vocabulary_is_refused_before_the_text_ends(train):
    def endless():
        yield from (f"w{number}" for number in range(10**6))
        pytest.fail("the whole text was read")

    with pytest.raises(ssmt.InputError, match=r"needs more than \d+ MB .* budget is 160 MB; raise --memory"):
        train(toy.pairs(toy.TRAIN), target_text=endless(), memory=160)


def test_the_budget_that_a_refusal_names_is_enough(shell):
    shell.write("pairs.tsv", map("\t".join, toy.pairs(toy.TRAIN)))
    command = "train pairs.tsv --no-tune -o new.ssmt --memory"
    needed = int(re.search(r"needs at least (\d+) MB", shell.refusal(f"{command} 120M"))[1])
    assert peak_megabytes(shell, f"{command} {needed}M") <= needed


def test_a_budget_that_is_small_for_the_text_gets_a_warning():
    with pytest.warns(ssmt.SsmtWarning, match=r"less than about \d+ MB.* more slowly"):
        ssmt.LanguageModel.train(["a b c d e f g h i j"] * 20_000, order=1, memory=77)
