"""Models that a release saved, one of each kind, trained on the toy corpus, each beside what it gave then.

Never replace one: when a section gets a new version, add a model that has it.
"""

import json
import lzma
from functools import cache
from pathlib import Path

import numpy as np
import ssmt
import toy

_FOLDER = Path(__file__).parent / "models"
NAMES = sorted(path.stem for path in _FOLDER.glob("*.xz"))


class LetterEncoder:
    """Stands in for an encoder, which would need torch. Words are as similar as their sets of letters."""

    name = "stranger/model"

    def similarities(self, pairs, threads):
        for source, target in pairs:
            shared = [[len({*a} & {*b}) / len({*a, *b}) for b in target] for a in source]
            yield np.array([shared, np.square(shared)], dtype=np.float32)


@cache
def content(name):
    return lzma.decompress((_FOLDER / f"{name}.xz").read_bytes())


@cache
def record(name):
    return json.loads((_FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def load(name, path):
    """What is at `path`, as a model of the kind that `name` is."""
    kinds = {"translator": ssmt.Translator, "aligner": ssmt.Aligner, "language model": ssmt.LanguageModel}
    return kinds[record(name)["info"]["kind"]].load(path)


def output(model):
    if isinstance(model, ssmt.Translator):
        lines = toy.sentences("fr", toy.TEST)[:10]
        return model.translate(map(str.lower, lines) if "imported_from" in model.info() else lines)
    if isinstance(model, ssmt.LanguageModel):
        return [round(score, 4) for score in model.score(toy.sentences("en", toy.TEST)[:10])]
    if model.info().get("encoder") == LetterEncoder.name:
        model._encoder = LetterEncoder()
    return list(model.pharaoh(toy.tokenized_pairs(toy.TEST)[:10]))
