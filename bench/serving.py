"""The words a second of `ssmt serve` with 32 clients, beside those of `ssmt translate` on the same text.

SSMT_DATA names the folder of data sets. The model is trained on 25,000 Europarl pairs. The command line's
start-up, which is its time for one line, is not counted. The clients run on the same machine.
"""

import http.client
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from data import bitext
from options import base_parser, count, parse
from ssmt import Translator
from ssmt.runtime.arguments import batched

CLIENTS = 32
PROGRAM = [sys.executable, "-m", "ssmt"]
Call = tuple[str, dict[str, object]]


def main() -> None:
    parser = base_parser(__doc__)
    parser.add_argument("--model", type=Path, help="a French to English model, instead of training one")
    parser.add_argument("--lines", type=count, default=3_200, help="lines of news to translate")
    parser.add_argument("--repeats", type=count, default=3, help="runs of each, for a median")
    options = parse(parser, lines=64)
    news = bitext("news/newstest2012", "fr", "en") + bitext("news/newstest2010", "fr", "en")
    lines, corrections = news.sources[: options.lines], news.pairs()[options.lines :]
    with tempfile.TemporaryDirectory() as folder:
        model = options.model or Path(folder, "fr-en.ssmt")
        if not options.model:
            corpus = bitext("europarl/train", "fr.xz", "en.xz", 300 if options.quick else 25_000)
            Translator.train(corpus.pairs(), tune=False).save(model)
        # Weblate sends 20 texts at a time.
        loads = {f"batches of {size}": batches(lines, size) for size in (100, 20)}
        loads["batches of 100, each with a correction, a completion and a search for matches"] = [
            call for pair in zip(batches(lines, 100), corrections, strict=False) for call in mixed(*pair)
        ]
        # A model that has learned is slower, on the command line too.
        learned = Path(folder, "learned.ssmt")
        Translator.load(model).learn(corrections[: len(batches(lines, 100))]).save(learned)
        commands = {"`ssmt translate`": model, "`ssmt translate`, after those corrections": learned}
        seconds = defaultdict(list)
        # The runs take turns, so that a busy spell of the machine slows them alike.
        for _ in range(options.repeats):
            with server(model) as port:
                for name, calls in loads.items():
                    seconds[f"`ssmt serve`, {name}"].append(load(port, calls))
            for name, path in commands.items():
                start_up = 0 if options.quick else command_line(path, lines[:1], Path(folder))
                seconds[name].append(command_line(path, lines, Path(folder)) - start_up)
    words, baseline = len(" ".join(lines).split()), statistics.median(seconds["`ssmt translate`"])
    print("| | Words a second | Slowest and fastest run | Share of `ssmt translate` |\n" + "|---" * 4 + "|")
    for name, runs in seconds.items():
        median, spread = statistics.median(runs), f"{words / max(runs):,.0f} to {words / min(runs):,.0f}"
        print(f"| {name} | {words / median:,.0f} | {spread} | {baseline / median:.0%} |")


def batches(lines: list[str], size: int) -> list[Call]:
    return [("/translate", {"q": batch}) for batch in batched(lines, size)]


def mixed(batch: Call, pair: tuple[str, str]) -> list[Call]:
    source, target = pair
    completion = {"q": source, "prefix": target[: len(target) // 2]}
    return [
        ("/complete", completion),
        ("/matches", {"q": source}),
        ("/suggest", {"q": source, "s": target}),
        batch,
    ]


def command_line(model: Path, lines: list[str], folder: Path) -> float:
    (folder / "text").write_text("\n".join(lines), encoding="utf-8")
    start = time.perf_counter()
    subprocess.run([*PROGRAM, "translate", model, folder / "text"], check=True, capture_output=True)
    return time.perf_counter() - start


@contextmanager
def server(model: Path) -> Iterator[int]:
    """Gives the port of a server that has no corrections yet."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*PROGRAM, "serve", str(model), "--port", "0", "--corrections", folder]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                assert process.stderr is not None
                found = (re.match(r"serving on .*:(\d+)/", line) for line in process.stderr)
                yield int(next(filter(None, found))[1])
            finally:
                process.kill()


def load(port: int, calls: list[Call]) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(partial(send, port), calls))
    return time.perf_counter() - start


def send(port: int, call: Call) -> None:
    path, values = call
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        body = json.dumps({"source": "fr", "target": "en", **values})
        connection.request("POST", path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = response.read()
    if response.status != 200:
        raise RuntimeError(f"{path} answered {response.status}: {answer.decode()}")


if __name__ == "__main__":
    main()
