"""Training a translator and a language model with and without `--memory`. SSMT_DATA names the data.

The corpus is Europarl and then Hansards. The script stops if a cap changes a model's bytes. On a machine with
memory to spare, the system caches the temporary files. So the times leave out most of the disk's cost.
"""

import filecmp
import sys
from argparse import Namespace
from collections.abc import Callable

import data
import ours
from data import Bitext
from options import common_parser, count, parse
from programs import THREADS, Usage, Workspace, prepare, workspace
from report import OURS, Report


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    add = parser.add_argument
    add("--size", type=count, default=10**7, help="the most pairs of each corpus")
    add("--dev-size", type=count, default=1000, help="pairs to tune on")
    add("--memory", default="1500M", metavar="SIZE", help="the translator's cap")
    add("--lm-memory", default="600M", metavar="SIZE", help="the language model's cap")
    return parse(parser, size=100, dev_size=5)


def main() -> None:
    options = parse_options()
    prepare(())
    report = Report(options.json)
    europarl = data.europarl(options.size, options.dev_size, 1, tokenized=True)
    hansards = data.hansards(options.size).unlabelled
    corpus = europarl.train + Bitext(hansards.targets, hansards.sources)
    with workspace(train=corpus, dev=europarl.dev) as space:
        compare(report, space, f"Translator, {len(corpus):,} pairs", options.memory, translator)
        compare(report, space, f"Language model, {len(corpus):,} lines", options.lm_memory, language_model)
    print(report.table())


def translator(space: Workspace, model: str, memory: str) -> Usage:
    return ours.train(space, model, tokenized=True, tuning_seed=0, memory=memory)


def language_model(space: Workspace, model: str, memory: str) -> Usage:
    return ours.lm(
        space, f"train train.tgt --tokenized -o {model} {memory and f'--memory {memory}'}", THREADS
    )


def compare(
    report: Report, space: Workspace, case: str, cap: str, train: Callable[[Workspace, str, str], Usage]
) -> None:
    for model, memory in (("free", ""), ("capped", cap)):
        usage, name = train(space, model, memory), f"{case}, --memory {memory}" if memory else case
        report.add_time(name, "Time", OURS, [usage])
        report.add_memory(name, OURS, [usage])
    if not filecmp.cmp(space.folder / "free", space.folder / "capped", shallow=False):
        sys.exit(f"{case}: the cap changed the model")


if __name__ == "__main__":
    main()
