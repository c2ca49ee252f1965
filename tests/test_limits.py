import re
from pathlib import Path

import pytest

TABLE = (Path(__file__).parent.parent / "docs" / "limits.md").read_text(encoding="utf-8")
LIMITS = dict(re.findall(r"^\| `(--[a-z-]+)` \| ([0-9,]*[0-9])", TABLE, re.MULTILINE))
CORPUS = "train.fr train.en -o new"
COMMANDS = {
    f"train {CORPUS}": ["--threads", "--order", "--phrase-length", "--distortion-limit"],
    "translate model.ssmt test.fr": ["--beam", "--nbest"],
    f"align {CORPUS}": ["--max-length"],
    f"align {CORPUS} --labelled test.fr test.en links": ["--unlabelled"],
    f"label {CORPUS}": ["--count", "--max-tokens"],
    "adapt model.ssmt -o new --method yarowsky --source-text test.fr --corpus dev.fr --corpus dev.en": [
        "--rounds",
        "--samples",
    ],
}


@pytest.mark.parametrize(
    ("command", "option"), [(command, option) for command, options in COMMANDS.items() for option in options]
)
def test_an_option_is_refused_just_past_its_stated_limit(shell, command, option):
    shell.write("links", ["0-0"] * 40)
    past = int(LIMITS[option].replace(",", "")) + 1
    assert f"to {LIMITS[option]}, not {past}" in shell.refusal(f"{command} {option} {past}")
