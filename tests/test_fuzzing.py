import json
import random
import subprocess
import sys

import fuzzing
import mutations
import pytest
import released
import ssmt


@pytest.mark.parametrize(
    ("target", "cases"), [("model", 1000), ("arpa", 1000), ("moses", 600), ("links", 300)]
)
def test_a_mutated_file_gives_an_error_or_some_output(target, cases):
    command = [sys.executable, fuzzing.__file__, target, "0", str(cases)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr[-2000:]
    assert f"seed {cases - 1}\n" in done.stderr


@pytest.mark.parametrize("name", released.NAMES)
def test_a_model_that_is_packed_again_passes_its_checksums(name, tmp_path):
    (tmp_path / "model").write_bytes(mutations.pack(*mutations.unpack(released.content(name))))
    assert released.output(released.load(name, tmp_path / "model")) == released.record(name)["output"]


@pytest.mark.parametrize("claim", [{"longest": 2**64 - 1}, {"limit": 0}])
def test_a_table_with_an_impossible_description_is_refused(tmp_path, claim):
    kind, sections = mutations.unpack(released.content("0.1.0-translator"))
    description = json.loads(sections["phrases"][1]) | claim
    sections["phrases"] = (1, json.dumps(description).encode())
    (tmp_path / "model").write_bytes(mutations.pack(kind, sections))
    with pytest.raises(ssmt.ModelError, match="phrases does not fit"):
        ssmt.Translator.load(tmp_path / "model")


def test_each_of_a_thousand_damaged_models_is_refused_or_gives_the_same_output(tmp_path):
    path, refused = tmp_path / "model", 0
    for seed in range(1000):
        name = released.NAMES[seed % len(released.NAMES)]
        path.unlink(missing_ok=True)
        path.write_bytes(mutations.damaged(random.Random(seed), released.content(name)))
        try:
            output = released.output(released.load(name, path))
        except ssmt.ModelError as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error), seed
            refused += 1
        else:
            assert output == released.record(name)["output"], seed
    # The rest hit padding.
    assert refused > 900
