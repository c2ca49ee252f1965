"""`ssmt symmetrize`, `ssmt-fast-align` and `ssmt-atools`."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
import ssmt
from ssmt.alignment.linking import HEURISTICS
from ssmt.formats.links import format_links

FORWARD, REVERSE = "0-0 1-1 1-2 4-4 3-0", "0-0 1-1 4-6"
MERGED = {
    "intersect": "0-0 1-1",
    "union": "0-0 1-1 1-2 3-0 4-4 4-6",
    "grow-diag": "0-0 1-1 1-2",
    "grow-diag-final": "0-0 1-1 1-2 3-0 4-4 4-6",
    "grow-diag-final-and": "0-0 1-1 1-2 4-4",
}
CORPUS = ["a b c ||| y x", "a ||| x", "b ||| y", "c ||| y", "a ||| x z", "||| x"] * 5


@pytest.fixture
def program(shell):
    """Runs one of the two programs, and gives its status, output lines and standard error."""

    def program(module, command, text=""):
        script = f"import sys; from ssmt.cli.{module} import main; sys.exit(main())"
        arguments = [sys.executable, "-c", script, *command.split()]
        done = subprocess.run(arguments, cwd=shell.folder, input=text, capture_output=True, text=True)
        return done.returncode, done.stdout.splitlines(), done.stderr

    shell.write("forward", [FORWARD, ""])
    shell.write("reverse", [REVERSE, ""])
    shell.write("corpus", CORPUS)
    return program


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_both_commands_merge(shell, program, heuristic):
    expected = [MERGED[heuristic], ""]
    assert program("atools", f"-i - -j reverse -c {heuristic}", f"{FORWARD} ||| -1.5\n\n")[:2] == (
        0,
        expected,
    )
    assert shell.run(f"symmetrize forward reverse --heuristic {heuristic}")[0] == expected


def test_the_other_commands_of_atools(program):
    assert program("atools", "-i - -c convert", "1-0 0-2 1-0\n")[1] == ["0-2 1-0"]
    assert program("atools", "--input_1=- --command invert", "0-2 1-0\n")[1] == ["0-1 2-0"]
    assert program("atools", "-i - -c display", "1-2\n")[1] == [" 012", "0...0", "1..*1", " 012", "", "1-2"]
    assert program("atools", "-i forward -j reverse -c fmeasure")[1] == ["P: 0.4", "R: 0.666667", "F: 0.5"]


@pytest.mark.parametrize("command", [*HEURISTICS, "fmeasure", "convert", "invert", "display"])
def test_atools_prints_what_the_original_does(shell, program, command):
    original = Path(os.environ.get("SSMT_PEERS", "")).resolve() / "atools"
    if not original.exists():
        pytest.skip("SSMT_PEERS does not name a folder with atools")
    generator = random.Random(1)
    for name in ("forward", "reverse"):
        sizes = [generator.randrange(30) for _ in range(500)]
        rows = [[(generator.randrange(12), generator.randrange(12)) for _ in range(size)] for size in sizes]
        shell.write(name, map(format_links, rows))
    arguments = f"-c {command} -i forward" + (" -j reverse" if command in (*HEURISTICS, "fmeasure") else "")
    expected = subprocess.check_output([original, *arguments.split()], cwd=shell.folder, text=True)
    assert program("atools", arguments)[1] == expected.splitlines()


@pytest.mark.filterwarnings("ignore::ssmt.SsmtWarning")
@pytest.mark.parametrize(
    ("flags", "way"),
    [
        ("-d -o -v -I 5 -T 4 -t -4", "forward"),
        ("-dov", "forward"),
        ("-dovr", "reverse"),
        ("--reverse --favor_diagonal --iterations=3", "reverse"),
    ],
)
def test_fast_align_prints_one_direction_along_the_generated_side(shell, program, flags, way):
    corpus = ssmt.Corpus.read(shell.folder / "corpus")
    found = ssmt.Aligner.train(corpus).align(corpus, select=way)
    lines = [format_links(sorted(pair.links, key=lambda link: link[way == "forward"])) for pair in found]
    assert program("fast_align", f"-i corpus {flags}")[:2] == (0, lines)
    scored = [line.split(" ||| ") for line in program("fast_align", f"-s --input corpus {flags}")[1]]
    assert [links for links, _ in scored] == lines
    assert float(scored[0][1]) == pytest.approx(found[0].score, rel=1e-5)
    assert scored[-1] == ["", "-inf"]


@pytest.mark.parametrize(
    ("module", "command", "cause"),
    [
        ("fast_align", "-i corpus -p table", "-p (--conditional_probabilities) is not supported"),
        ("fast_align", "-i corpus -f table", "--model"),
        ("fast_align", "-i corpus -dovN", "-N"),
        ("fast_align", "-dov", "required: -i"),
        ("atools", "-i forward -c union", "two files"),
        ("atools", "-i forward -j reverse -c invert", "one file"),
        ("atools", "-i forward -j corpus -c union", "forward has fewer lines than corpus"),
        ("atools", "-i corpus -c convert", "corpus, line 1: 'y' is not a link"),
        ("atools", "-i absent -c convert", "no such file"),
    ],
)
def test_a_mistake_in_a_program(program, module, command, cause):
    status, out, err = program(module, command)
    assert (status, out, err.count("\n")) == (2, [], 1)
    assert cause in err


def test_formats_are_converted_and_merged(shell, program):
    shell.write("text", ["a b c d e ||| t u v w x y z", "|||"])
    shell.run("symmetrize forward --format giza --corpus text -o forward.a3")
    shell.run("symmetrize reverse --format giza --corpus text -o same.a3")
    shell.run("symmetrize same.a3 --format giza --invert -o swapped.a3")
    shell.run("symmetrize reverse --format naacl -o reverse.naacl")
    for files in (
        "forward.a3 same.a3",
        "forward.a3 swapped.a3",
        "forward reverse.naacl",
        "forward swapped.a3 --reverse-order target-first",
    ):
        assert shell.run(f"symmetrize {files}")[0] == [MERGED["grow-diag-final-and"], ""]
    assert "--reverse-order" in shell.refusal("symmetrize forward swapped.a3")
    assert "--corpus" in shell.refusal("symmetrize forward --format giza")
    assert "forward: pair 1: link 1-2 is outside" in shell.refusal("symmetrize forward --corpus corpus")
    assert "takes two files" in shell.refusal("symmetrize forward --heuristic union")


def test_possible_links_are_converted_or_refused(shell):
    shell.write("gold", ["0-0 0?1"])
    shell.write("text", ["a ||| x y"])
    naacl, _ = shell.run("symmetrize gold --format naacl")
    assert naacl == ["0001 1 1 S", "0001 1 2 P"]
    assert shell.run("symmetrize -", naacl)[0] == ["0-0 0?1"]
    assert "possible links" in shell.refusal("symmetrize gold --format giza --corpus text")
    assert "possible link" in shell.refusal("symmetrize gold gold")
