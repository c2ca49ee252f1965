"""The examples in the README and the manual run, each in a folder of the toy files that it names.

An example is a fenced block of `sh` or `python`, or an indented block of commands. Of shell, the lines that
start with `ssmt` or `echo` run, except synopses, which have [options]. A page's Python blocks share their
variables, and start with those of `_variables`. A line `<!-- not run -->` exempts the block after it.
"""

import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import example_files
import pytest
import ssmt
import toy
from conftest import PATIENCE
from ssmt.formats.links import GoldLinks

ROOT = Path(__file__).parent.parent
NOT_RUN = {"benchmarks.md"}
BLOCK = re.compile(
    r"(?P<exempt><!-- not run -->\s*?)?"
    r"(?:^ *```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^ *```$|(?P<indented>(?:^ {4,}\S.*\n)+))",
    re.MULTILINE,
)
PROGRAMS = """
ssmt() { "$0" -m ssmt "$@"; }
ssmt-atools() { "$0" -c 'from ssmt.cli.atools import main; exit(main())' "$@"; }
ssmt-fast-align() { "$0" -c 'from ssmt.cli.fast_align import main; exit(main())' "$@"; }
moses2() { cat; }
"""

pytestmark = pytest.mark.filterwarnings("ignore::ssmt.SsmtWarning")


def examples(language):
    """The code of each block, by page."""
    pages = {}
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        for block in BLOCK.finditer(page.read_text(encoding="utf-8")):
            kind = "sh" if block["indented"] else block["language"]
            code = textwrap.dedent(block["indented"] or block["fenced"])
            if kind == "sh":
                lines = code.replace("\\\n", "").splitlines()
                code = "\n".join(line for line in lines if re.match(r"(ssmt|echo)[ -](?!.* \[-)", line))
            if kind == language and code and not block["exempt"] and page.name not in NOT_RUN:
                pages.setdefault(page.name, []).append(code)
    return pages


def _variables():
    labelled = example_files.PAIRS[: example_files.LABELLED]
    return {
        "ssmt": ssmt,
        "corpus": ssmt.Corpus(example_files.PAIRS),
        "gold": ssmt.GoldCorpus(ssmt.Corpus(labelled), [GoldLinks(toy.LINKS)] * len(labelled)),
        "aligner": example_files.aligner(),
        "model": example_files.translator(),
        "french_lines": example_files.FRENCH,
        **dict.fromkeys(["lines", "test_lines", "domain_lines", "pool_lines"], example_files.ENGLISH),
    }


def test_examples_are_found():
    assert "README.md" in examples("python")
    assert {"README.md", "lexicon.md"} <= set(examples("sh"))


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("page", examples("sh"))
def test_the_commands_of_a_page_succeed(page, tmp_path_factory):
    for code in examples("sh")[page]:
        example_files.create(folder := tmp_path_factory.mktemp("example"), code)
        command = ["bash", "-eo", "pipefail", "-c", PROGRAMS + code, sys.executable]
        done = subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=PATIENCE)
        assert done.returncode == 0, f"{code}\n{done.stderr.decode()}"


@pytest.mark.parametrize("page", examples("python"))
def test_the_python_of_a_page_raises_nothing(page, tmp_path_factory, monkeypatch):
    variables = _variables()
    for code in examples("python")[page]:
        example_files.create(folder := tmp_path_factory.mktemp("example"), code)
        monkeypatch.chdir(folder)
        exec(compile(code, page, "exec"), variables)
