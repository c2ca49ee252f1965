"""Runs ssmt through its command line, so that times include start-up, loading and saving."""

import shlex
import sys

from programs import THREADS, Usage, Workspace
from ssmt.formats.beads import Indexes, read_beads


def align(space: Workspace, text: str, links: str, options: str = "") -> Usage:
    return _run(space, f"align {text}.src {text}.tgt {options} > {links}")


def align_sentences(space: Workspace, texts: list[str], options: str) -> tuple[list[list[Indexes]], Usage]:
    files = " ".join(f"{text}.src {text}.tgt" for text in texts)
    usage = _run(space, f"align-sentences {files} --split lines --format beads {options} > beads")
    return read_beads(space.folder / "beads"), usage


def mine(space: Workspace, text: str, found: str, options: str) -> Usage:
    return _run(space, f"mine {text}.src {text}.tgt --split lines -o {found}.src -o {found}.tgt {options}")


def project(space: Workspace, labelled: str, translations: str, text: str | None, output: str) -> Usage:
    corpus = "" if text is None else f"--corpus {text}.src --corpus {text}.tgt"
    return _run(space, f"project {labelled} {translations} {corpus} > {output}")


def lexicon(space: Workspace, text: str, options: str) -> Usage:
    return _run(space, f"lexicon {text}.src {text}.tgt {options} > lexicon.tsv")


def score_pairs(space: Workspace, text: str, scores: str) -> Usage:
    return _run(space, f"filter {text}.src {text}.tgt --scores > {scores}")


def train(
    space: Workspace, model: str, *, tokenized: bool, tuning_seed: int | None = None, memory: str = ""
) -> Usage:
    """Trains on the bitext `train` and, given a seed, tunes on `dev`."""
    tuning = f"--dev-source dev.src --dev-target dev.tgt --seed {tuning_seed}"
    options = ["--no-tune" if tuning_seed is None else tuning, "--tokenized" if tokenized else ""]
    options += [memory and f"--memory {memory}"]
    return _run(space, f"train train.src train.tgt -o {model} {' '.join(options)}")


def translate(
    space: Workspace, model: str, source: str, output: str, options: str = "", threads: int = THREADS
) -> Usage:
    return _run(space, f"translate {model} {source} {options} > {output}", threads)


def export_moses(space: Workspace, model: str, folder: str) -> Usage:
    return _run(space, f"export {model} -o {folder}")


def import_moses(space: Workspace, ini: str, model: str) -> Usage:
    return _run(space, f"import {ini} -o {model}")


def yarowsky_round(space: Workspace, model: str, source: str, nbest: int, samples: int) -> Usage:
    return _run(
        space,
        f"adapt {model} -o adapted.ssmt --source-text {source} --corpus train.src --corpus train.tgt "
        f"--method yarowsky --nbest {nbest} --samples {samples} --rounds 1",
    )


def lm(space: Workspace, arguments: str, threads: int) -> Usage:
    return _run(space, f"lm {arguments}", threads)


def _run(space: Workspace, arguments: str, threads: int = THREADS) -> Usage:
    return space.run(f"{shlex.quote(sys.executable)} -m ssmt {arguments} --threads {threads}")
