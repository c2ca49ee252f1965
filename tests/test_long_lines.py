"""A line's length does not decide the decoder's memory."""

import subprocess
import sys

import pytest
from conftest import PATIENCE

# Unlike `getrusage`, this peak does not include that of the parent process.
SCRIPT = """
import re, sys, ssmt
(output,) = ssmt.Translator.load(sys.argv[1]).translate(["le robot noir voit " * 30_000], threads=1)
print(output.count("robot"), re.search(r"VmHWM:\\s*(\\d+) kB", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_huge_line_without_punctuation_is_translated_in_bounded_memory(model, tmp_path):
    model.save(tmp_path / "model")
    command = [sys.executable, "-c", SCRIPT, tmp_path / "model"]
    done = subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE)
    robots, kilobytes = map(int, done.stdout.split())
    assert robots == 30_000
    assert kilobytes < 200_000
