"""The accuracy of projecting labelled spans, compared with eflomal.

SSMT_DATA names the folder of data sets. SSMT_PEERS names that of the peers' programs; without it, only ssmt
is measured.

`project` takes every source span of 1 to 4 words that has gold links in XL-WA's test pairs. The right answer
is the smallest target span that covers those links; eflomal's answer is the same for its own links, with
the symmetrisation that is best on the test pairs. `spans` projects the slots of xSID and the entities of
Europarl, with no other text to train on, and scores them against the translations' own labels.
"""

import json
import re
from argparse import Namespace
from collections.abc import Iterable
from itertools import accumulate, groupby

import data
import eflomal
import fast_align
import ours
from alignment import keep_test_lines
from data import XL_WA, AlignmentSet
from options import common_parser, parse
from programs import prepare, workspace
from report import OURS, Figure, Report
from ssmt.formats.links import Link, read_links
from ssmt.projection import schemes

JOBS = ("project", "spans")
STEM_LENGTHS = {"eflomal": 0, "eflomal-stems": 4}
UNSPACED_SETS = ("slots-zh", "slots-ja")
LONGEST_SPAN = 4
SPAN_F1 = "F1 of spans"

# Maps a test pair's index and a source span to a target span. Spans count tokens, and exclude their end.
Projections = dict[tuple[int, int, int], tuple[int, int]]


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,), peers=tuple(STEM_LENGTHS))
    add = parser.add_argument
    add("--jobs", nargs="+", choices=JOBS, default=JOBS, help="what to measure")
    add("--sets", nargs="+", choices=XL_WA, default=XL_WA, help="what to project")
    add("--span-sets", nargs="+", choices=data.SPAN_SETS, default=data.SPAN_SETS, help="labels to project")
    return parse(parser, sets=["en-es"], span_sets=["slots-ja"])


def main() -> None:
    options = parse_options()
    peers = [name for name in STEM_LENGTHS if name in options.systems and "project" in options.jobs]
    prepare(eflomal.PROGRAMS if peers else ())
    report = Report(options.json)
    if "project" in options.jobs:
        for task in map(data.small_set, options.sets):
            gold = project_through_links(task, [links.sure for links in task.gold])
            if OURS in options.systems:
                report.add(Figure(task.name, SPAN_F1, OURS, f1(project(task, gold), gold)))
            for name in peers:
                measure_peer(report, task, name, gold)
        report.add_mean("XL-WA", XL_WA, SPAN_F1)
    if "spans" in options.jobs and OURS in options.systems:
        for name in options.span_sets:
            measure_spans(report, name)
    print(report.table())


def project_through_links(task: AlignmentSet, links: Iterable[Iterable[Link]]) -> Projections:
    found = {}
    for index, (source, row) in enumerate(zip(task.test.sources, links, strict=True)):
        length = len(source.split())
        for start in range(length):
            for end in range(start + 1, min(start + LONGEST_SPAN, length) + 1):
                if targets := [j for i, j in row if start <= i < end]:
                    found[index, start, end] = (min(targets), max(targets) + 1)
    return found


def f1(found: Projections, gold: Projections) -> float:
    """F1 in percent. A missing span lowers recall, and a wrong one lowers both recall and precision."""
    answers = [found[span] == right for span, right in gold.items() if span in found]
    return 200 * sum(answers) / (len(answers) + len(gold))


def project(task: AlignmentSet, spans: Iterable[tuple[int, int, int]]) -> Projections:
    asked: list[list[object]] = [[] for _ in task.test.sources]
    for index, start, end in spans:
        words = list(re.finditer(r"\S+", task.test.sources[index]))
        asked[index].append([words[start].start(), words[end - 1].end(), start, end])
    records = ({"text": text, "spans": row} for text, row in zip(task.test.sources, asked, strict=True))
    with workspace(train=task.unlabelled, test=task.test) as space:
        space.write("test.jsonl", map(json.dumps, records))
        ours.project(space, "test.jsonl", "test.tgt", "train", "projected")
        return {
            (index, start, end): (len(record["text"][:first].split()), len(record["text"][:last].split()))
            for index, record in enumerate(map(json.loads, space.read("projected")))
            for first, last, start, end in record["spans"]
        }


def measure_peer(report: Report, task: AlignmentSet, name: str, gold: Projections) -> None:
    scores = []
    with workspace(text=task.text.lowercased()) as space:
        eflomal.align(space, "text", STEM_LENGTHS[name])
        for direction in ("forward", "reverse"):
            keep_test_lines(space, direction, task)
        for method in fast_align.SYMMETRISATIONS:
            fast_align.symmetrise(space, method, method)
            scores.append((f1(project_through_links(task, read_links(space.folder / method)), gold), method))
    score, best = max(scores)
    report.add(Figure(task.name, SPAN_F1, name, score, note=best))


def measure_spans(report: Report, name: str) -> None:
    """A span is right if its label and both ends are. Text without spaces is also tried as it is written."""
    labelled, translations, gold = data.span_set(name)
    cases = {name: translations}
    if name in UNSPACED_SETS:
        cases[f"{name}, spaces removed"] = [line.replace(" ", "") for line in translations]
    right = labelled_spans(gold)
    for case, lines in cases.items():
        with workspace() as space:
            space.write("source.conll", labelled)
            space.write("target.txt", lines)
            ours.project(space, "source.conll", "target.txt", None, "projected")
            found = labelled_spans(space.read("projected"))
        report.add(Figure(case, SPAN_F1, OURS, 200 * len(found & right) / (len(found) + len(right))))


def labelled_spans(conll: Iterable[str]) -> set[tuple[int, int, int, str]]:
    """Each span's sentence, start, end and label. Positions count characters, so any tokens will do."""
    sentences = (list(rows) for has_text, rows in groupby(conll, bool) if has_text)
    spans = set()
    for index, rows in enumerate(sentences):
        tokens, tags = zip(*(row.split("\t") for row in rows), strict=True)
        offsets = [0, *accumulate(map(len, tokens))]
        spans |= {(index, offsets[start], offsets[end], label) for start, end, label in schemes.decode(tags)}
    return spans


if __name__ == "__main__":
    main()
