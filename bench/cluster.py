"""Two Dask workers of one thread against one, and two local threads against one.

SSMT_DATA names the folder of data sets. The models are trained on the first pairs of Europarl, and work on
the pairs after them. Each time is that of one Python call, with the sending of the model. The scheduler, the
client and the workers all share two cores.
"""

import logging
import warnings
from argparse import Namespace
from collections.abc import Callable
from functools import partial

import data
from aligner_scale import seconds
from distributed import Client, LocalCluster
from options import common_parser, count, parse
from programs import THREADS, prepare
from report import OURS, Figure, Report
from ssmt import Aligner, SsmtWarning, Translator
from ssmt.semisupervised import NbestLists
from ssmt.semisupervised.monolingual import MonolingualText

# As in a round of `ssmt adapt`.
NBEST, BEAM = 8, 10

Jobs = dict[str, tuple[int, Callable[..., object]]]


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,))
    parser.set_defaults(repeats=1)
    add = parser.add_argument
    add("--pairs", type=count, default=10_000, metavar="SIZE", help="to train on")
    add(
        "--lines", type=count, default=24_000, metavar="SIZE", help="to translate; twice as many are labelled"
    )
    add("--aligned", type=count, default=400_000, metavar="SIZE", help="pairs to align")
    return parse(parser, pairs=200, lines=50, aligned=200)


def main() -> None:
    options = parse_options()
    prepare(())
    warnings.simplefilter("ignore", SsmtWarning)
    report, size = Report(options.json), options.pairs + max(2 * options.lines, options.aligned)
    pairs = data.europarl(size, 1, 1, tokenized=True).train.pairs()
    corpus, new = pairs[: options.pairs], pairs[options.pairs :]
    model, aligner = Translator.train(corpus, tokenized=True, tune=False), Aligner.train(corpus)
    labelled = [source for source, _ in new[: 2 * options.lines]]
    lines, new = labelled[: options.lines], new[: options.aligned]
    monolingual = MonolingualText(model, labelled, threads=1)

    def label(client: Client) -> None:
        monolingual.client = client
        NbestLists(monolingual, monolingual.model, NBEST, beam=BEAM)

    def measure(jobs: Jobs, kind: str, number: int, **where: object) -> None:
        for job, (items, call) in jobs.items():
            time = min(seconds(partial(call, **where)) for _ in range(options.repeats))
            report.add(Figure(job, f"Lines a second, {kind}={number}", OURS, items / time))
            if number > 1:
                gain = items / time / alone[job, kind]
                report.add(Figure(job, f"Gain from {number} {kind}", OURS, gain, "×"))
            else:
                alone[job, kind] = items / time

    alone: dict[tuple[str, str], float] = {}
    both: Jobs = {
        "translate": (len(lines), partial(model.translate, lines)),
        "pharaoh": (len(new), lambda **where: list(aligner.pharaoh(new, **where))),
    }
    some = new[:100_000]
    for threads in (1, THREADS):
        measure(
            both | {"align": (len(some), partial(aligner.align, some))}, "threads", threads, threads=threads
        )
    for workers in (1, THREADS):
        with local_cluster(workers) as cluster, Client(cluster) as client:
            # Workers import ssmt in their first job, which is not timed.
            model.translate(lines[:4096], client=client)
            measure(both | {"label": (len(labelled), label)}, "workers", workers, client=client)
    print(report.table())


def local_cluster(workers: int) -> LocalCluster:
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        silence_logs=logging.ERROR,
    )


if __name__ == "__main__":
    main()
