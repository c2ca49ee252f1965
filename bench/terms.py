"""How good the terms of `ssmt lexicon --terms` are, beside the commonest entries of its word lexicon.

SSMT_DATA names the folder of data sets. Lists are extracted from training pairs, and judged on other pairs.

`quality` looks for each of a list's first entries in the held-out sources. An occurrence is confirmed if the
reference has the entry's translation, letter for letter apart from case. An entry is typical if the held-out
sources have it at least five times as often as general text does. `glossary` translates EMEA with a model of
Europarl, and each list as its glossary. `speed` runs the command on Europarl.
"""

import re
import warnings
from argparse import Namespace
from collections import Counter
from itertools import islice
from statistics import mean

import data
import ours
import ssmt
from data import Bitext, bitext
from options import common_parser, count, parse
from programs import prepare, workspace
from report import OURS, Figure, Report

JOBS = ("quality", "glossary", "speed")
SETS = ("emea", "hsb-de", "fr-bam", "en-yor", "ind-mad")
ENTRIES = 500
TYPICAL_RATIO = 5
LONGEST_TERM = 12

Glossary = dict[str, str]


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    add = parser.add_argument
    add("--jobs", nargs="+", choices=JOBS, default=JOBS, help="what to measure")
    add("--sets", nargs="+", choices=SETS, default=SETS, help="where to find terms")
    add("--split", choices=("dev", "test"), default="test", help="the held-out pairs")
    add("--size", type=count, default=25_000, help="pairs of Europarl")
    add("--lines", type=count, help="use only this many lines of each other file")
    return parse(parser, sets=["emea"], size=200, lines=200)


def main() -> None:
    options = parse_options()
    warnings.simplefilter("ignore", ssmt.SsmtWarning)
    prepare(())
    report = Report(options.json)
    europarl = data.europarl(options.size, 1, 1, tokenized=False).train
    for name in options.sets if {"quality", "glossary"} & set(options.jobs) else ():
        train, held_out = read_set(name, options)
        lists = extract(train, europarl.sources if name == "emea" else None)
        if "quality" in options.jobs:
            measure_quality(report, name, lists, held_out)
        if "glossary" in options.jobs and name == "emea":
            measure_glossaries(report, lists, europarl, held_out)
    if "speed" in options.jobs:
        with workspace(text=europarl) as space:
            for kind, option in (("words", ""), ("terms", "--terms")):
                runs = [ours.lexicon(space, "text", option) for _ in range(options.repeats)]
                report.add_time(f"Europarl {options.size:,}, {kind}", "Time", OURS, runs)
                report.add_memory(f"Europarl {options.size:,}, {kind}", OURS, runs)
    print(report.table())


def read_set(name: str, options: Namespace) -> tuple[Bitext, Bitext]:
    if name == "emea":
        train, held_out = (bitext(f"emea/{part}", "fr", "en") for part in ("pool", options.split))
    else:
        source, target = name.split("-")
        train = bitext(f"small-languages/{name}/train", f"{source}.xz", f"{target}.xz")
        held_out = bitext(f"small-languages/{name}/{options.split}", source, target)
    return train[: options.lines], held_out[: options.lines]


def extract(train: Bitext, general_text: list[str] | None) -> dict[str, Glossary]:
    """Each list by its name. With general text, the other ways of extracting terms are tried too."""
    corpus = ssmt.Corpus(train.pairs())
    aligner = ssmt.Aligner.train(corpus, raw=True)
    entries = ssmt.Lexicon.of_corpus(corpus, aligner).entries(top=1, min_count=2)
    words = sorted(entries, key=lambda entry: -entry.count)
    lists = {
        "words": {entry.source: entry.target for entry in words if entry.source.isalpha()},
        "terms": ssmt.extract_terms(corpus, aligner).glossary(),
    }
    if general_text:
        ranked = ssmt.extract_terms(corpus, aligner, general_text=general_text)
        lists["terms, with general text"] = ranked.glossary()
        translator = ssmt.Translator.train(corpus, tune=False)
        lists["terms of a translator"] = ssmt.extract_terms(model=translator).glossary()
    return lists


def words_of(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[\w\u0300-\u036f]+", text.casefold()))


def phrases(line: str) -> set[tuple[str, ...]]:
    words = words_of(line)
    return {words[at : at + length] for at in range(len(words)) for length in range(1, LONGEST_TERM + 1)}


def rates(lines: list[str], wanted: set[tuple[str, ...]]) -> dict[tuple[str, ...], float]:
    counts = Counter(phrase for line in lines for phrase in phrases(line) & wanted)
    length = sum(len(words_of(line)) for line in lines)
    return {phrase: counts[phrase] / length for phrase in wanted}


def measure_quality(report: Report, name: str, lists: dict[str, Glossary], held_out: Bitext) -> None:
    pairs = [(phrases(source), phrases(target)) for source, target in held_out.pairs()]
    for kind, glossary in lists.items():
        case = f"{name}, {kind}"
        first = {words_of(source): words_of(target) for source, target in islice(glossary.items(), ENTRIES)}
        outcomes: dict[tuple[str, ...], list[bool]] = {}
        for sources, targets in pairs:
            for term in sources & first.keys():
                outcomes.setdefault(term, []).append(first[term] in targets)
        shares = {
            "Of several words": [" " in source for source in islice(glossary, ENTRIES)],
            "Confirmed": list(map(mean, outcomes.values())),
        }
        if name == "emea":
            news = data.lines("news/newstest2011.fr")
            own, general = (rates(lines, set(outcomes)) for lines in (held_out.sources, news))
            shares["Typical"] = [own[term] >= TYPICAL_RATIO * general[term] for term in outcomes]
        report.add(Figure(case, "Entries", OURS, len(glossary)))
        for measure, values in shares.items():
            report.add(Figure(case, measure, OURS, 100 * mean(values or [0]), "%"))


def measure_glossaries(report: Report, lists: dict[str, Glossary], general: Bitext, held_out: Bitext) -> None:
    model = ssmt.Translator.train(general.pairs(), tune=False)
    cases = {"no glossary": None, **{kind: lists[kind] for kind in ("words", "terms")}}
    cases |= {f"{ENTRIES} {kind}": dict(islice(lists[kind].items(), ENTRIES)) for kind in lists}
    for case, glossary in cases.items():
        output = model.translate(held_out.sources, glossary=glossary or None)
        report.add(
            Figure(f"EMEA, {case}", "BLEU", OURS, ssmt.evaluate_translation(output, held_out.targets).bleu)
        )


if __name__ == "__main__":
    main()
