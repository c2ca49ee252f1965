"""Completions by sil-thot, through sil-machine, with the settings of SIL's own training jobs.

SSMT_PEERS must hold a virtual environment `thot` that has sil-machine[thot]. The functions that import it run
there, in a process of their own, so this module imports nothing of ssmt's.
"""

import json
import os
import select
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

THOT = "sil-thot"

# For each prefix of a line: the text that is suggested after it, and the seconds that this took.
Completions = list[tuple[str, float]]


def train(folder: Path, pairs: Sequence[tuple[str, str]]) -> None:
    """Trains an engine in `folder`, unless one of the same pairs is there."""
    record, content = folder / "pairs.json", json.dumps(pairs)
    if record.exists() and record.read_text() == content:
        return
    with _start("_train", folder) as worker:
        worker.communicate(content)
    if worker.returncode:
        sys.exit(f"{THOT}'s training failed with status {worker.returncode}")
    record.write_text(content)


def complete(
    folder: Path, jobs: Sequence[tuple[str, list[str]]], limit: float
) -> Iterator[Completions | None]:
    """The completions of each line's prefixes, or None for a line that takes more than `limit` seconds."""
    remaining = list(reversed(jobs))
    while remaining:
        with _start("_complete", folder) as worker:
            try:
                # The time that it takes to load the engine does not count.
                if not worker.stdout.readline():
                    sys.exit(f"{THOT} could not load the engine in {folder}")
                answer = "ready"
                while remaining and answer:
                    print(json.dumps(remaining.pop()), file=worker.stdin, flush=True)
                    answer = select.select([worker.stdout], [], [], limit)[0] and worker.stdout.readline()
                    yield json.loads(answer) if answer else None
            finally:
                worker.kill()


def _start(function: str, folder: Path) -> subprocess.Popen[str]:
    python = Path(os.environ.get("SSMT_PEERS", ""), "thot/bin/python")
    if not python.exists():
        sys.exit("set SSMT_PEERS to a folder that holds `thot`, a virtual environment with sil-machine[thot]")
    # -I keeps this folder off the path, where this file would hide the package `thot`.
    code = "import runpy, sys; runpy.run_path(sys.argv[1])[sys.argv[2]](sys.argv[3])"
    command = [python, "-I", "-c", code, __file__, function, folder]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, text=True
    )


def _settings(folder: str) -> dict[str, Any]:
    from machine.tokenization import LatinWordTokenizer

    return {
        "word_alignment_model_type": "hmm",
        "config": Path(folder, "smt.cfg"),
        "source_tokenizer": LatinWordTokenizer(),
        "target_tokenizer": LatinWordTokenizer(),
        "lowercase_source": True,
        "lowercase_target": True,
    }


def _train(folder: str) -> None:
    import machine
    from machine.corpora import DictionaryTextCorpus, MemoryText, TextRow
    from machine.translation.thot import ThotSmtModelTrainer

    sources, targets = (
        DictionaryTextCorpus(MemoryText("1", [TextRow("1", at, [line]) for at, line in enumerate(side)]))
        for side in zip(*json.load(sys.stdin), strict=True)
    )
    shutil.copytree(Path(machine.__path__[0], "jobs/thot/thot-new-model"), folder, dirs_exist_ok=True)
    with ThotSmtModelTrainer(corpus=sources.align_rows(targets), **_settings(folder)) as trainer:
        trainer.train()
        trainer.save()


def _complete(folder: str) -> None:
    from machine.tokenization import LatinWordDetokenizer
    from machine.translation import InteractiveTranslatorFactory
    from machine.translation.thot import ThotSmtModel

    settings, detokenizer = _settings(folder), LatinWordDetokenizer()
    engine = ThotSmtModel(target_detokenizer=detokenizer, **settings)
    factory = InteractiveTranslatorFactory(engine, settings["target_tokenizer"], detokenizer)
    print("ready", flush=True)
    for job in sys.stdin:
        line, prefixes = json.loads(job)
        completions, start = [], time.perf_counter()
        # The first completion's time includes the search for the line's word graph.
        translator = factory.create(line)
        for prefix in prefixes:
            translator.set_prefix(prefix.lower())
            best = next(translator.get_current_results(), None)
            rest = best.target_tokens[len(translator.prefix_word_ranges) :] if best else []
            completions.append((detokenizer.detokenize(rest), time.perf_counter() - start))
            start = time.perf_counter()
        print(json.dumps(completions), flush=True)
