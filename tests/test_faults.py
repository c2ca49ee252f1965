"""Every command that writes, against what can go wrong around it."""

import os
import shutil
import signal
import subprocess
import sys

import example_files
import pytest
from conftest import Shell
from ssmt.cli import COMMANDS, main

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.filterwarnings("ignore::ssmt.SsmtWarning")

# Each writes to a further `-o`. Every word with a dot in it is an input.
STREAMING = [
    "translate m.ssmt a.fr --glossary a.tsv --memory a.tmx",
    "translate en-fr.ssmt a.pot --memory a.po",
    "translate en-fr.ssmt a.xlf",
    "align a.fr a.en --model m.aligner --forced a.links",
    "symmetrize a.links b.links --corpus a.fr --corpus a.en",
    "lexicon a.fr a.en --dictionary a.tsv",
    "project a.conll a.fr --links a.links",
    "filter a.fr a.en --model m.aligner",
    "align-sentences a.fr a.en --dictionary a.tsv",
    "mine a.fr a.en --model m.aligner",
    "lm score m.lm a.en",
    "lm perplexity m.arpa a.en",
    "lm select a.en b.en --scores",
    "evaluate translation a.en b.en --baseline c.en",
    "evaluate alignment a.links a.gold",
    "evaluate sentences a.beads b.beads",
    "evaluate spans a.conll b.conll",
    "export m.ssmt --text a.fr",
    "info m.ssmt",
    "guesses m.ssmt a.fr",
    "pick a.fr --words 50 --model m.ssmt",
]
SAVING = [
    "train a.fr a.en --target-text b.en --dictionary a.tsv --no-tune",
    "adapt m.ssmt --method yarowsky --source-text b.fr --corpus a.fr --corpus a.en --rounds 1",
    "learn m.ssmt a.fr a.en",
    "label a.fr a.en --count 3",
    "lm train a.en b.en",
    "lm convert m.arpa",
    "import moses.ini",
]
WRITING = [*STREAMING, *SAVING]


@pytest.fixture
def prepared(tmp_path):
    """A folder with a command's inputs, and an older output, `out`."""

    def prepared(command):
        example_files.create(tmp_path, command)
        (tmp_path / "out").write_text("older")
        return Shell(tmp_path)

    return prepared


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys):
    """The message of a command that is run in this process, which is quicker."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ssmt.cli.report_to_standard_error", lambda quiet: None)

    def refusal(command):
        assert main(command.split()) == 2
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return refusal


def with_room(size):
    """Writing past the limit fails as it does on a full disk."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_every_command_is_covered():
    # The server has no output file, and its faults are tested with it.
    uncovered = [name for name in COMMANDS if not any(line.startswith(name) for line in WRITING)]
    assert uncovered == ["serve", "demo"]


@pytest.mark.parametrize("command", WRITING)
def test_no_input_can_be_the_output_by_any_name(prepared, refusal, command):
    shell = prepared(command)
    before = shell.files()
    for name in set(before) - {"out"}:
        (shell.folder / "soft").symlink_to(name)
        (shell.folder / "hard").hardlink_to(name)
        for spelling in (name, f"../{shell.folder.name}/./{name}", "soft", "hard"):
            assert "also an input" in refusal(f"{command} -o {spelling}")
        for link in ("soft", "hard"):
            (shell.folder / link).unlink()
    assert shell.files() == before


@pytest.mark.parametrize(
    "command",
    [
        "translate en-fr.ssmt a.pot --memory locale/ -o locale/fr/LC_MESSAGES/app.po",
        "train locale/ --target-lang fr -o locale/fr/LC_MESSAGES/app.po",
        "symmetrize parts -o parts.part000",
    ],
)
def test_a_file_that_an_input_stands_for_cannot_be_the_output(prepared, refusal, command):
    shell = prepared(f"{command} a.A3.final")
    shutil.copy(shell.folder / "a.A3.final", shell.folder / "parts.part000")
    assert "also an input" in refusal(command)


def test_standard_output_cannot_be_appended_to_an_input(prepared):
    shell = prepared(command := "translate m.ssmt a.fr")
    before = shell.files()
    with (shell.folder / "a.fr").open("ab") as output:
        status, _, err = shell.finish(shell.start(command, stdout=output))
    assert (status, shell.files()) == (2, before)
    assert "standard output: the output is also an input" in err[0]


@pytest.mark.parametrize("command", [line for line in WRITING if " m." in line or "-fr." in line])
def test_a_model_that_is_cut_short_is_refused_by_name(prepared, refusal, command):
    shell = prepared(command)
    (path,) = (path for path in shell.folder.iterdir() if path.stem in ("m", "en-fr"))
    path.write_bytes(path.read_bytes()[:-200])
    before = shell.files()
    assert refusal(f"{command} -o out").startswith(f"ssmt: error: {path.name}")
    assert shell.files() == before


@pytest.mark.parametrize("command", [*(f"{line} -o out" for line in WRITING), "align a.fr a.en --save out"])
def test_a_full_disk_is_named_and_leaves_the_older_output(prepared, command):
    shell = prepared(command)
    before = shell.files()
    status, _, err = shell.finish(shell.start(command, **with_room(10)))
    assert (status, shell.files()) == (2, before), err
    assert err[-1].startswith("ssmt: error: out: cannot write it")


def test_a_full_disk_leaves_no_part_of_an_export(prepared):
    shell = prepared(command := "export m.ssmt -o system")
    before = shell.files()
    status, _, err = shell.finish(shell.start(command, **with_room(1000)))
    assert (status, shell.files()) == (2, before)
    assert err[-1].startswith("ssmt: error: system: cannot write there")


def test_a_full_disk_replaces_neither_of_two_parallel_files(prepared):
    shell = prepared(command := "filter a.en a.fr --threshold -99 -o b.en -o out")
    before = shell.files()
    # The shorter side alone would fit.
    assert len(before["a.fr"]) < len(before["a.en"])
    status, _, _ = shell.finish(shell.start(command, **with_room(len(before["a.fr"]))))
    assert (status, shell.files()) == (2, before)


@pytest.mark.parametrize("command", [*STREAMING, "lm convert m.lm -o -"])
def test_a_closed_pipe_ends_a_command_quietly(prepared, command):
    shell = prepared(command)
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        status, _, err = shell.finish(shell.start(f"{command} --quiet", stdout=pipe))
    assert status == 141
    assert all(line.startswith("ssmt: warning: ") for line in err)


@pytest.mark.parametrize(
    "command",
    [*(f"{line} -o out" for line in SAVING), "align a.fr a.en --save out", f"{STREAMING[1]} -o out"],
)
def test_a_kill_in_the_middle_of_a_save_leaves_the_older_file(prepared, command):
    shell = prepared(command)
    before = shell.files()
    # With its default action, this signal kills the process at the 100th byte, with no chance to clean up.
    program = (
        "import resource, signal, ssmt.cli; resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); ssmt.cli.main()"
    )
    done = subprocess.run(
        [sys.executable, "-B", "-c", program, *command.split()],
        cwd=shell.folder,
        capture_output=True,
        **with_room(100),
    )
    assert done.returncode == -signal.SIGXFSZ
    (unfinished,) = shell.folder.glob(".ssmt-*.tmp")
    unfinished.unlink()
    assert shell.files() == before
