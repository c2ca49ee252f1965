"""Word alignment with a pretrained encoder: its errors, its speed, and the fit of the guide's weights.

SSMT_DATA names the folder of data sets. The encoders are downloaded. As in alignment.py, the text of the test
pairs is part of the unlabelled text. XL-WA is labelled with its dev pairs. The first 150 pairs of zh-en and
ja-en are their dev pairs, and the rest are scored.
"""

import time
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import data
import numpy as np
import transformers
from data import XL_WA
from numpy.typing import NDArray
from options import common_parser, count, parse
from programs import THREADS, workspace
from report import OURS, Figure, Report
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from ssmt import Aligner, GoldCorpus, evaluate_alignment
from ssmt.alignment import guide
from ssmt.alignment.extra_features import ExtraFeatures
from ssmt.alignment.linking import LONGEST_SENTENCE, Linking
from ssmt.data.corpus import Batch
from ssmt.data.tokenizers import WHITESPACE
from ssmt.runtime.jobs import Job

JOBS = ("unlabelled", "labelled", "fit")
ENCODERS = ("sentence-transformers/LaBSE", "google-bert/bert-base-multilingual-cased")
ASIAN = ("zh-en", "ja-en")
ASIAN_DEV_PAIRS = 150
# Their sentences are long, and their links follow other conventions, so a link of theirs counts this much.
ASIAN_WEIGHT = 0.12
# A term is read from the probability under this weight, which is small enough not to saturate.
PROBE_WEIGHT = 0.25
QUICK_PAIRS = 8


class Task(NamedTuple):
    text: list[tuple[str, str]]
    dev: GoldCorpus
    test: data.AlignmentSet


class Candidates(NamedTuple):
    """A row of terms for each candidate link of some dev pairs, and how the gold links judge it."""

    name: str
    encoder: str
    terms: NDArray[np.float64]
    sure: NDArray[np.bool_]
    possible: NDArray[np.bool_]
    all_sure: int

    def aer(self, weights: NDArray[np.float64]) -> float:
        kept = expit(self.terms @ weights) > guide.THRESHOLD
        return 100 * (1 - (self.sure[kept].sum() + self.possible[kept].sum()) / (kept.sum() + self.all_sure))


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS[:2], help="what to measure")
    parser.add_argument("--encoders", nargs="+", default=ENCODERS, help="names or folders")
    parser.add_argument("--sets", nargs="+", choices=XL_WA + ASIAN, default=XL_WA + ASIAN, help="data sets")
    parser.add_argument("--threads", type=count, default=THREADS, help="threads to use")
    return parse(parser, jobs=JOBS, sets=XL_WA[:2])


def main() -> None:
    options = parse_options()
    report = Report(options.json)
    with workspace() as space:
        if options.quick:
            options.encoders = [tiny_encoder(space.folder)]
        run(report, options)
    print(report.table())


def tiny_encoder(folder: Path) -> str:
    """An untrained BERT of letters, so that a quick run downloads nothing."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *ascii_lowercase, *(f"##{one}" for one in ascii_lowercase)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    config = transformers.BertConfig(
        vocab_size=len(pieces), hidden_size=24, intermediate_size=24, num_hidden_layers=3
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def run(report: Report, options: Namespace) -> None:
    tasks = {name: task_of(name, quick=options.quick) for name in options.sets}
    for encoder in options.encoders:
        for job in JOBS[:2]:
            if job in options.jobs:
                measure(report, tasks, encoder, job, options.threads)
    if "fit" in options.jobs:
        fit(report, tasks, options)


def task_of(name: str, *, quick: bool) -> Task:
    whole = data.small_set(name)
    if name in XL_WA:
        dev, scored = data.labelled(f"gold/{name}/dev", *name.split("-")), slice(None)
    else:
        dev = GoldCorpus(whole.test[:ASIAN_DEV_PAIRS].pairs(), whole.gold[:ASIAN_DEV_PAIRS])
        scored = slice(ASIAN_DEV_PAIRS, None)
    if quick:
        dev, scored = dev.subset(range(QUICK_PAIRS)), slice(QUICK_PAIRS)
    test = data.AlignmentSet(name, whole.unlabelled, whole.test[scored], whole.gold[scored])
    return Task(whole.text.pairs(), dev, test)


def measure(report: Report, tasks: dict[str, Task], encoder: str, job: str, threads: int) -> None:
    measure, pairs, seconds = f"AER, {job}, {encoder}", 0, 0.0
    for name, (text, dev, test) in tasks.items():
        labelled = dev if job == "labelled" else None
        aligner = Aligner.train(text, labelled=labelled, encoder=encoder, raw=False, threads=threads)
        start = time.process_time()
        links = [found.links for found in aligner.align(test.test.pairs(), raw=False, threads=threads)]
        if name in XL_WA:
            pairs, seconds = pairs + len(links), seconds + time.process_time() - start
        report.add(Figure(name, measure, OURS, evaluate_alignment(links, test.gold).aer))
    report.add_mean("XL-WA", XL_WA, measure)
    if pairs and job == "unlabelled":
        report.add(Figure("XL-WA", f"Pairs a second of CPU time, {encoder}", OURS, pairs / seconds))


def fit(report: Report, tasks: dict[str, Task], options: Namespace) -> None:
    """Prints weights for `guide.WEIGHTS`, and scores each dev set with weights fitted without it."""
    sets = []
    for encoder in options.encoders:
        features = ExtraFeatures(encoder, None, options.threads)
        sets += [candidates(name, task, features, options.threads) for name, task in tasks.items()]
    print({term: round(float(weight), 2) for term, weight in zip(guide.WEIGHTS, fitted(sets), strict=True)})
    for one in sets:
        weights = fitted([other for other in sets if other.name != one.name])
        report.add(Figure(one.name, f"dev AER, held out, {one.encoder}", OURS, one.aer(weights)))
    for encoder in dict.fromkeys(one.encoder for one in sets):
        report.add_mean("XL-WA", XL_WA, f"dev AER, held out, {encoder}")


def candidates(name: str, task: Task, features: ExtraFeatures, threads: int) -> Candidates:
    joint, batch = Aligner.train(task.text, raw=False, threads=threads).core, Batch.of(task.dev.pairs)
    text = batch, features.of(batch, WHITESPACE, LONGEST_SENTENCE)
    every_link = Linking(threshold=1e-9).core_settings(is_itg=False)
    columns = []
    with Job(threads) as job:
        for weights in PROBE_WEIGHT * np.eye(len(guide.WEIGHTS)):
            guided = guide.with_guide(joint, features.encoder_name, weights.tolist())
            rows = guided.align(job, text, WHITESPACE, every_link, None).rows()
            columns.append(logit(np.concatenate([row[1] for row in rows])) / PROBE_WEIGHT)
    links = [(link, gold) for row, gold in zip(rows, task.dev.links, strict=True) for link in row[0]]
    sure, possible = np.array([(link in gold.sure, link in gold.possible) for link, gold in links]).T
    all_sure = sum(len(gold.sure) for gold in task.dev.links)
    return Candidates(name, features.encoder_name, np.stack(columns, 1), sure, possible, all_sure)


def fitted(sets: Sequence[Candidates]) -> NDArray[np.float64]:
    # A link that is only possible hardly changes the error rate, so it is no example.
    weights = [(one.sure | ~one.possible) * (ASIAN_WEIGHT if one.name in ASIAN else 1.0) for one in sets]
    terms, labels = np.concatenate([one.terms for one in sets]), np.concatenate([one.sure for one in sets])
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    return model.fit(terms, labels, sample_weight=np.concatenate(weights)).coef_[0]


if __name__ == "__main__":
    main()
