"""Runs every script in bench/ on tiny inputs, so that none of them falls behind the package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PATIENCE

BENCH = Path(__file__).parents[1] / "bench"
SOURCES = {path.name: path.read_text(encoding="utf-8") for path in sorted(BENCH.glob("*.py"))}
SCRIPTS = [name for name, source in SOURCES.items() if '__name__ == "__main__"' in source]
OPTIONAL_PACKAGES = ("distributed", "django", "transformers")

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("time"), reason="the benchmarks need Linux and GNU time"
)


def skip_without_requirements(source):
    for package in OPTIONAL_PACKAGES:
        if re.search(rf"^(from|import) {package}\b", source, re.MULTILINE):
            pytest.importorskip(package)
    if "msgfmt" in source and not shutil.which("msgfmt"):
        pytest.skip("needs msgfmt")


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_quick_run_prints_a_table_of_figures(script, data, tmp_path):
    skip_without_requirements(SOURCES[script])
    environment = os.environ | {"SSMT_DATA": str(data), "SSMT_PEERS": ""}
    command = [sys.executable, BENCH / script, "--quick"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr[-2000:]
    rule = re.search(r"^\| ?---.*", done.stdout, re.MULTILINE)
    assert rule, done.stdout
    # The first cell names the row, and may hold a number that was not measured.
    cells = " ".join(re.findall(r"^\|[^|]*\|(.*)\|$", done.stdout[rule.end() :], re.MULTILINE))
    assert any(map(float, re.findall(r"\d+(?:\.\d+)?", cells))), done.stdout
    assert not re.search(r"\b(nan|inf)\b", cells), done.stdout
