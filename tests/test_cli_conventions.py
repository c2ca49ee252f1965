"""What all commands do alike: help, mistakes, standard error, closed pipes and signals."""

import os
import random
import re
import shlex
import signal
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import pytest
import ssmt
import toy
from ssmt.cli import COMMANDS
from ssmt.cli.parser import Parser

TRAIN = "train train.fr train.en -o new"
ADAPT = "adapt model.ssmt -o new --method yarowsky --source-text extra.fr"
CORPUS = "--corpus train.fr --corpus train.en"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_the_command_accepts(shell, name):
    text = "\n".join(shell.run(f"{name} --help")[0]).replace("\\\n", "")
    examples = re.findall(f"ssmt {name} (.*)", text.partition("\nexamples:\n")[2])
    assert examples
    # Windows writes to a pipe in a code page of its own.
    assert text.isascii()
    parser = Parser(name, "")
    import_module(f"ssmt.cli.{re.sub('[ -]', '_', name)}").add_arguments(parser)
    for example in examples:
        parser.parse_intermixed_args(shlex.split(example))


@pytest.mark.parametrize("name", ["atools", "fast-align"])
def test_the_other_programs_have_examples_that_they_accept(name):
    parser = import_module(f"ssmt.cli.{name.replace('-', '_')}")._parser()
    examples = re.findall(f"ssmt-{name} ([^>\n]*)", parser.format_help().partition("\nexamples:\n")[2])
    assert examples
    for example in examples:
        parser.parse_args(shlex.split(example))


def test_the_overview_lists_the_commands(shell):
    everything, evaluation = ("\n".join(shell.run(command)[0]) for command in ("--help", "evaluate -h"))
    assert all(summary in everything for summary in COMMANDS.values())
    assert [name for name, summary in COMMANDS.items() if summary in evaluation] == [
        name for name in COMMANDS if name.startswith("evaluate")
    ]
    assert shell.run("--version")[0] == [f"ssmt {ssmt.__version__}"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "commands: train, translate"),
        ("trans model.ssmt", "commands: train, translate"),
        ("evaluate test.en test.en", "commands: evaluate translation"),
        ("train train.fr train.en", "required: -o"),
        (f"{TRAIN} --token", "unrecognized arguments: --token"),
        (f"{TRAIN} --order five", "--order"),
        (f"{TRAIN} --order 0", "order must be from 1"),
        (f"{TRAIN} --threads 0", "--threads: give a whole number"),
        (f"{TRAIN} --encoding klingon", "unknown encoding"),
        (f"{TRAIN} dev.en", "too many files"),
        (f"{TRAIN} --dev-source dev.fr", "--dev-target FILE for each"),
        (f"{TRAIN} --dev dev.fr --dev dev.en", "one --dev FILE"),
        (f"{TRAIN} --dev-source dev.fr --dev-target test.en", "dev.fr has 60 lines but test.en has 40"),
        (f"{TRAIN} --target-text extra.en --target-text absent", "absent: no such file"),
        ("train train.fr test.en -o new", "train.fr has 400 lines but test.en has 40"),
        ("train train.fr -o new", "train.fr, line 1: there is no tab"),
        ("train - train.en --target-text - -o new", "only one of the inputs"),
        ("train train.fr train.en -o train.en", "train.en: the output is also an input"),
        # The corpus is wrong too, but is not read.
        ("train train.fr test.en -o absent/new", "absent/new: its folder does not exist"),
        ("translate absent test.fr", "absent: cannot open the model"),
        ("translate test.fr model.ssmt", "test.fr: not an ssmt model"),
        ("translate model.ssmt absent -o test.en", "absent: no such file"),
        ("translate model.ssmt test.fr -o model.ssmt", "also an input"),
        ("translate model.ssmt test.fr --nbest -1", "--nbest: give a whole number"),
        ("translate model.ssmt test.fr --beam 999999999999999999999", "beam must be"),
        (ADAPT, "--corpus"),
        (f"{ADAPT} {CORPUS} --method magic", "--method"),
        (f"{ADAPT} {CORPUS} --target-text extra.en", "source text alone"),
        (f"{ADAPT} {CORPUS} -o model.ssmt", "also an input"),
        (f"{ADAPT} --corpus train.fr --corpus test.en --dev-source dev.fr --dev-target dev.en", "400 lines"),
        ("evaluate translation test.en dev.en", "test.en, dev.en: the output has 40 lines"),
        ("evaluate translation test.en test.en -o test.en", "also an input"),
        ("info train.fr", "train.fr: not an ssmt model"),
    ],
)
def test_a_mistake_gives_one_line_and_changes_nothing(shell, command, cause):
    assert cause in shell.refusal(command)


def test_a_fault_late_in_the_input_leaves_the_older_output(shell):
    (shell.folder / "input").write_bytes(b"robot\n" * 30_000 + b"\xff\n")
    assert "input, line 30001" in shell.refusal("translate model.ssmt input -o test.en")


def test_quiet_leaves_only_warnings(shell):
    command = f"{TRAIN} --dev-source dev.fr --dev-target dev.en"
    loud, quiet = shell.run(command)[1], shell.run(f"{command} --quiet")[1]
    assert quiet == [line for line in loud if line.startswith("ssmt: warning: ")]
    assert 0 < len(quiet) < len(loud)


@posix
@pytest.mark.parametrize("command", ["translate model.ssmt train.fr", "info model.ssmt", "--help"])
def test_a_closed_pipe_is_quiet(shell, command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert shell.finish(shell.start(command, stdout=pipe)) == (141, [], [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gives_one_line(shell):
    with Path("/dev/full").open("wb") as full:
        status, _, err = shell.finish(shell.start("translate model.ssmt test.fr", stdout=full))
    assert (status, len(err)) == (2, 1)
    assert "standard output: cannot write it (No space left" in err[0]


@pytest.fixture
def endless(shell, train):
    """A command that spends many minutes in one call of the core."""
    model = train(toy.pairs(toy.TRAIN), distortion_limit=31)
    model.with_weights(dict.fromkeys(model.weights, 0)).save(shell.folder / "flat.ssmt")
    words, generator = " ".join(toy.sentences("fr", toy.TEST)).split(), random.Random(1)
    shell.write("jumble", [" ".join(generator.choices(words, k=60))] * 5000)
    shell.write("english", [" ".join(toy.sentences("en", toy.TEST)[:8])] * 5000)
    return "translate flat.ssmt jumble --beam 3000 --threads 1"


def wait_for_temporary_file(shell, child):
    """Returns when the work has begun: the check of the output makes a file too, but does not keep it."""

    def temporaries():
        return set(shell.folder.glob(".ssmt-*"))

    seen = set()
    while child.poll() is None and not seen & temporaries():
        seen = temporaries()
        time.sleep(0.1)


@posix
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_signal_stops_the_core_and_removes_the_unfinished_file(shell, endless, name, status):
    before = shell.files()
    child = shell.start(f"{endless} -o test.en")
    shell.wait_for(child, lambda: wait_for_temporary_file(shell, child))
    child.send_signal(signal.Signals[name])
    assert shell.finish(child) == (status, [], [])
    assert shell.files() == before


@posix
@pytest.mark.parametrize(
    "command",
    [
        "train train.fr train.en -o older --dev-source jumble --dev-target english --distortion-limit 31",
        f"{ADAPT} {CORPUS} -o older --rounds 10000 --tolerance 0",
    ],
)
def test_ctrl_c_leaves_an_older_model_intact(shell, model, endless, command):
    model.save(shell.folder / "older")
    # The signal is sent after the first round of tuning, which would take long on all the lines.
    for name in ("jumble", "english"):
        shell.write(name, shell.read(name).decode().splitlines()[:300])
    before = shell.files()
    child = shell.start(command)
    assert shell.wait_for(child, child.stderr.readline)
    child.send_signal(signal.SIGINT)
    status, _, err = shell.finish(child)
    assert status == 130
    assert all("round" in line for line in err)
    assert shell.files() == before


@posix
def test_ctrl_c_stops_a_wait_for_input(shell):
    child = shell.start("translate model.ssmt")
    print("robot", file=child.stdin, flush=True)
    shell.wait_for(child, child.stdout.readline)
    child.send_signal(signal.SIGINT)
    assert shell.wait_for(child, child.wait) == 130
    assert child.stderr.read() == ""


def start_on_terminal(shell, command):
    """The child, and the screen that shows its standard error. Reading it fails once the child has gone."""
    screen, device = os.openpty()
    child = shell.start(command, stderr=device)
    os.close(device)
    return child, os.fdopen(screen, "rb", buffering=0)


def watch(screen, frames):
    shown = b""
    with suppress(OSError):
        while shown.count(b"\rtranslating") < frames and (more := screen.read(4096)):
            shown += more
    return shown


@posix
def test_a_progress_bar_is_drawn_only_on_a_terminal(shell, endless):
    piped = shell.start(endless)
    quiet, quiet_screen = start_on_terminal(shell, f"{endless} --quiet")
    drawing, screen = start_on_terminal(shell, endless)
    with screen, quiet_screen:
        # Several frames, so that the other two have had the time to draw as well.
        assert re.search(rb"translating +\d+% \|", shell.wait_for(drawing, lambda: watch(screen, 3)))
        for child in (piped, quiet, drawing):
            child.send_signal(signal.SIGINT)
            assert shell.finish(child) == (130, [], [])
        assert watch(quiet_screen, 1) == b""
