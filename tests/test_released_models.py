"""Models that a release saved must open, whole, in every later one.

`models/` holds them, trained on the toy corpus, each beside what it gave then. Never replace one: when a
section gets a new version, add a model that has it.
"""

import json
import lzma
from pathlib import Path

import pytest
import ssmt
import toy

MODELS = sorted((Path(__file__).parent / "models").glob("*.xz"))


def output_of(path, kind):
    if kind == "translator":
        model = ssmt.Translator.load(path)
        lines = toy.sentences("fr", toy.TEST)[:10]
        if "imported_from" in model.info():
            lines = list(map(str.lower, lines))
        return {"info": model.info(), "output": model.translate(lines)}
    if kind == "language model":
        model = ssmt.LanguageModel.load(path)
        scores = model.score(toy.sentences("en", toy.TEST)[:10])
        return {"info": model.info(), "output": [round(score, 4) for score in scores]}
    model = ssmt.Aligner.load(path)
    return {"info": model.info(), "output": list(model.pharaoh(toy.tokenized_pairs(toy.TEST)[:10]))}


def test_every_kind_of_model_is_kept():
    assert {path.stem.split("-")[1] for path in MODELS} == {
        "translator",
        "imported",
        "joint",
        "ibm4",
        "bitg",
        "mixture",
        "emd",
        "lm",
    }


@pytest.mark.parametrize("packed", MODELS, ids=lambda path: path.stem)
def test_a_released_model_gives_what_it_gave(packed, tmp_path):
    (tmp_path / "model").write_bytes(lzma.decompress(packed.read_bytes()))
    then = json.loads(packed.with_suffix(".json").read_text(encoding="utf-8"))
    now = output_of(tmp_path / "model", then["info"]["kind"])
    assert now["output"] == then["output"]
    assert {name: now["info"][name] for name in then["info"]} == then["info"]
