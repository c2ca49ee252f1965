"""The time and peak memory of every command and of the main Python calls, on inputs of several sizes.

SSMT_DATA names the folder of data sets. The text is Europarl, raw and tokenised. Each job runs once, in a
process of its own, so its time includes start-up. A job that takes a model gets the one that was trained at
the same size. A catalogue has a message for each line.
"""

import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import data
from options import base_parser, count, parse
from programs import Usage, Workspace, prepare, workspace

PYTHON = shlex.quote(sys.executable)


@dataclass(frozen=True)
class Job:
    """One of `flags` is appended: the first for raw text, the second for tokenised. None skips that run."""

    name: str
    command: str
    flags: tuple[str | None, str | None] = ("", "")


RAW_OPTION = ("--raw", "")
TOKENIZED_OPTION = ("", "--tokenized")
RAW_ONLY = ("", None)
TOKENIZED_ONLY = (None, "")


def command(name: str, arguments: str = "", flags: tuple[str | None, str | None] = ("", "")) -> Job:
    return Job(f"`ssmt {name}`", f"{PYTHON} -m ssmt {name} {arguments}", flags)


def call(name: str, code: str, flags: tuple[str | None, str | None] = ("raw", "")) -> Job:
    start = "import ssmt, sys; raw = 'raw' in sys.argv; corpus = ssmt.Corpus.read('train.src', 'train.tgt')"
    return Job(f"`{name}`", f"{PYTHON} -c {shlex.quote(f'{start}; {code}')}", flags)


def call_on_sides(name: str, code: str) -> Job:
    return call(name, f"sources, targets = map(list, zip(*corpus)); {code}", RAW_ONLY)


# The order matters, because later jobs read what earlier ones wrote.
JOBS = (
    command("train", "train.src train.tgt -o model", TOKENIZED_OPTION),
    command("translate", "model new.src -o output"),
    command("translate --nbest 10", "model part.src -o lists"),
    Job("`ssmt translate`, a PO file", f"{PYTHON} -m ssmt translate model new.pot -o new.po", RAW_ONLY),
    command("adapt --rounds 1", "model --source-text part.src --target-text part.tgt -o adapted"),
    command("guesses", "adapted -o guesses.tsv", RAW_ONLY),
    command("learn", "model part.src checked.tgt -o learned", RAW_ONLY),
    command("pick", "new.src --words 5000 --model model -o picked", RAW_ONLY),
    command("align-sentences", "train.src train.tgt --split lines --format beads -o beads", RAW_ONLY),
    command("align", "train.src train.tgt --save aligner -o links", RAW_OPTION),
    command("align --model", "aligner new.src new.tgt -o new.links"),
    command("mine", "new.src new.tgt --split lines --model aligner -o mined.tsv", RAW_ONLY),
    command("label", "train.src train.tgt --model aligner -o page.html"),
    command("symmetrize", "links links -o both", TOKENIZED_ONLY),
    command("lexicon", "train.src train.tgt -o lexicon.tsv", RAW_OPTION),
    command("lexicon --terms", "train.src train.tgt -o terms.tsv", RAW_ONLY),
    command("project", "new.jsonl new.tgt --model aligner -o projected.jsonl"),
    command("filter", "train.src train.tgt -o clean.src -o clean.tgt", RAW_OPTION),
    command("lm train", "train.tgt -o lm", TOKENIZED_OPTION),
    command("lm score", "lm new.tgt -o scores"),
    command("lm perplexity", "lm new.tgt"),
    command("lm convert", "lm -o lm.arpa", TOKENIZED_ONLY),
    command("lm select", "train.tgt new.tgt -o selected", TOKENIZED_OPTION),
    command("evaluate translation", "output new.tgt", RAW_ONLY),
    command("evaluate alignment", "both links", TOKENIZED_ONLY),
    command("evaluate sentences", "beads beads", RAW_ONLY),
    command("evaluate spans", "projected.jsonl projected.jsonl", RAW_ONLY),
    command("export", "model -o moses", TOKENIZED_ONLY),
    command("import", "moses/moses.ini -o imported", TOKENIZED_ONLY),
    command("info", "model"),
    call("Translator.train(tune=False)", "ssmt.Translator.train(corpus, tokenized=not raw, tune=False)"),
    call("Translator.translate", "ssmt.Translator.load('model').translate([line for line, _ in corpus])"),
    call("Aligner.train, align", "ssmt.Aligner.train(corpus, raw=raw).align(corpus)"),
    call("LanguageModel.train", "ssmt.LanguageModel.train((line for _, line in corpus), tokenized=not raw)"),
    call("filter_pairs", "list(ssmt.filter_pairs(corpus))", RAW_ONLY),
    call("extract_terms", "ssmt.extract_terms(corpus)", RAW_ONLY),
    call_on_sides("align_sentences", "ssmt.align_sentences(sources, targets)"),
    call_on_sides("mine_pairs", "ssmt.mine_pairs(sources, targets)"),
    call_on_sides("evaluate_translation", "ssmt.evaluate_translation(sources, targets)"),
)
WITHOUT_INPUT = (command("--help"), command("demo"))

# Maps a job's name, and then whether the text is tokenised, to the usage at each size.
Usages = dict[str, dict[bool, list[Usage]]]


def parse_options() -> Namespace:
    parser = base_parser(__doc__)
    parser.add_argument("--sizes", nargs="+", type=count, default=[10, 2_000, 20_000], help="pairs or lines")
    return parse(parser, sizes=[20])


def main() -> None:
    sizes = parse_options().sizes
    prepare(())
    usages: Usages = {job.name: {} for job in JOBS}
    for tokenized in False, True:
        text = data.europarl(2 * max(sizes), 0, 0, tokenized=tokenized).train
        for size in sizes:
            print(f"{size:,} pairs, {'tokenised' if tokenized else 'raw'}", file=sys.stderr)
            new = text[size : 2 * size]
            # The slowest jobs get this smaller text, whose sides are not translations of each other.
            part = data.Bitext(new.sources[: size // 5], new.targets[-(size // 5) :])
            with workspace(train=text[:size], new=new, part=part) as space:
                space.write("checked.tgt", new.targets[: size // 5])
                write_documents(space, new.sources)
                for job in JOBS:
                    if (flag := job.flags[tokenized]) is not None:
                        usages[job.name].setdefault(tokenized, []).append(space.run(f"{job.command} {flag}"))
    with workspace() as space:
        alone = {job.name: space.run(job.command) for job in WITHOUT_INPUT}
    print(*(f"| {' | '.join(row)} |" for row in table(sizes, usages, alone)), sep="\n")
    print(
        "\nTimes are of raw text if a job takes it. `adapt`, `learn` and `--nbest` get a fifth as many lines."
    )


def write_documents(space: Workspace, lines: list[str]) -> None:
    """Writes the lines as a catalogue's messages, and as texts whose first word is a labelled span."""
    quoted = (json.dumps(line, ensure_ascii=False) for line in lines)
    entries = (f'msgctxt "{number}"\nmsgid {text}\nmsgstr ""\n' for number, text in enumerate(quoted))
    space.write("new.pot", entries)
    records = ({"text": line, "spans": [[0, len(line.partition(" ")[0]), "WORD"]]} for line in lines)
    space.write("new.jsonl", map(json.dumps, records))


def table(sizes: Sequence[int], usages: Usages, alone: dict[str, Usage]) -> Iterator[list[str]]:
    names = [f"{size:,}" for size in sizes]
    header = ["Job", *names, *(f"Raw over tokenised, at {name}" for name in names)]
    header += (f"Growth from {smaller} to {larger}" for smaller, larger in pairwise(names))
    yield header
    yield ["---"] * len(header)
    for name, forms in usages.items():
        runs = forms.get(False) or forms[True]
        ratios = map(ratio, runs, forms[True]) if len(forms) == 2 else [""] * len(sizes)
        yield [name, *map(cell, runs), *ratios, *map(ratio, runs[1:], runs)]
    for name, usage in alone.items():
        yield [name, cell(usage), *[""] * (len(header) - 2)]


def cell(usage: Usage) -> str:
    return f"{usage.seconds:.2f} s, {usage.megabytes:,.0f} MB"


def ratio(usage: Usage, other: Usage) -> str:
    return f"{usage.seconds / other.seconds:.2f}×"


if __name__ == "__main__":
    main()
