"""Each job on a real cluster of worker processes on loopback, against the same job done locally."""

import io
import logging
import os
import socket
import sys
import time

import pytest
import ssmt
import toy
from conftest import PATIENCE
from ssmt.alignment import aligner as aligner_module
from ssmt.data.sides import SOURCE, TARGET
from ssmt.runtime import cluster
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training import nbest_lists
from ssmt.translation import decoding

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.filterwarnings("ignore::ssmt.SsmtWarning")

PAIRS = toy.pairs(toy.TRAIN)[:60]
LINES = [*toy.sentences("fr", toy.TEST)[:30], "", "Le <b>zorglub</b> voit %s 25 fois. Le train suit."]


@pytest.fixture(scope="module")
def client():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
        "silence_logs": logging.CRITICAL,
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **options) as workers,
        distributed.Client(workers, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(decoding, "_CLUSTER_BATCH", 7)
    monkeypatch.setattr(aligner_module, "_BATCH", 16)
    monkeypatch.setattr(nbest_lists, "_CLUSTER_BATCH", 16)
    monkeypatch.setattr(nbest_lists, "_LEAST_CLUSTER_WORDS", 0)


@pytest.fixture
def jobs(monkeypatch):
    """Gains an entry for each job that goes to the cluster."""
    sent, mapped = [], cluster.mapped
    monkeypatch.setattr(cluster, "mapped", lambda *arguments: sent.append(None) or mapped(*arguments))
    return sent


def held(client):
    plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    return [name for names in plugins.values() for name in names if name.startswith("ssmt")]


def test_translations_equal_the_local_ones(model, client, jobs, monkeypatch):
    monkeypatch.setattr(cluster, "_PIECE_BYTES", 20_000)
    search = {"glossary": {"robot": "android"}, "beam": 5}
    for call in (model.translate, model.translate_with_confidence):
        given = search | {"memory": [(LINES[3], "Recalled.")]}
        assert call(iter(LINES), client=client, **given) == call(LINES, **given)
    assert model.nbest(LINES, 4, client=client, **search) == model.nbest(LINES, 4, **search)
    here, there = io.BytesIO(), io.BytesIO()
    model.write_moses_lists(LINES, 4, here.write, first=9)
    assert model.write_moses_lists(LINES, 4, there.write, first=9, client=client) == len(LINES)
    assert here.getvalue() == there.getvalue()
    assert model.translate([], client=client) == []
    assert (len(jobs), held(client)) == (5, [])


def test_links_and_warnings_equal_the_local_ones(client, jobs):
    aligner, pairs = ssmt.Aligner.train(PAIRS), [*PAIRS, ("", "alone")]
    forced = [[(0, 1)] if number % 7 == 0 else [] for number in range(len(pairs))]
    with pytest.warns(ssmt.SsmtWarning, match=rf"an empty side.*pairs\[{len(PAIRS)}\]"):
        found = aligner.align(pairs, forced=forced, client=client)
    assert found == aligner.align(pairs, forced=forced)
    links = list(aligner.pharaoh(pairs, select="union", client=client))
    assert links == list(aligner.pharaoh(pairs, select="union"))
    assert len(jobs) == 2


def test_nbest_lists_equal_the_local_ones_in_both_directions(train, client, jobs):
    # These terms have target ids past the end of the source vocabulary.
    model = train(PAIRS, dictionary={f"mot{n}": f"first{n} second{n} third{n}" for n in range(100)})
    results = []
    for where in (None, client):
        text = MonolingualText(model, LINES, toy.sentences("en", toy.EXTRA)[:40], client=where)
        reverse = text.reversed(text.model, text.rows(TARGET))
        for one, side in ((text.model, SOURCE), (reverse, TARGET)):
            found = nbest_lists.NbestLists(text, one, 3, side=side)
            results.append((found.core.arrays(), found.pairs(range(len(found)))))
    assert results[:2] == results[2:]
    assert len(jobs) == 2


def test_adapting_gives_the_same_model_and_keeps_small_nbest_lists_here(
    model, client, jobs, saved, monkeypatch
):
    options = {"source_text": LINES, "method": "mixture", "max_rounds": 2}
    local = saved(ssmt.adapt(model, **options))
    assert saved(ssmt.adapt(model, client=client, **options)) == local
    assert jobs
    jobs.clear()
    monkeypatch.setattr(nbest_lists, "_LEAST_CLUSTER_WORDS", 10_000)
    assert saved(ssmt.adapt(model, client=client, **options)) == local
    assert not jobs


def test_the_work_is_loaded_once_a_worker_and_the_input_streams(client):
    class Work:
        def __setstate__(self, state):
            self.loading = os.urandom(8)

        def __call__(self, batch, threads):
            return os.getpid(), self.loading, threads

    work, read, seen = Work(), [], set()
    work.loading = None
    for number, result in cluster.mapped(client, work, (read.append(n) or n for n in range(40))):
        assert len(read) - number <= 4 * cluster._BATCHES_PER_THREAD
        seen.add(result)
    assert len(seen) == len({process for process, _, _ in seen})
    assert {threads for _, _, threads in seen} == {2}


def test_the_commands_write_what_they_write_locally(client, shell):
    ssmt.Aligner.train(PAIRS).save(shell.folder / "saved.aligner")
    there = f" --scheduler {client.scheduler.address}"
    for command in (
        "translate model.ssmt test.fr --json --nbest 2 --confidence",
        "align test.fr test.en --model saved.aligner",
    ):
        assert shell.run(command + there) == shell.run(command)
    assert "does not train" in shell.refusal("align test.fr test.en" + there)


def test_a_worker_with_another_version_is_named(model, client, monkeypatch):
    monkeypatch.setattr(cluster._core, "__version__", "99.0")
    with pytest.raises(ssmt.InputError, match=r"worker at tcp://127\S+ has ssmt \S+; install ssmt 99\.0"):
        model.translate(LINES, client=client)
    assert held(client) == []


def test_a_client_that_leaves_halfway_leaves_no_model_behind(model, client):
    with cluster.connected(client.scheduler.address) as other:
        unfinished = cluster.mapped(other, model.translate, [LINES] * 30)
        next(unfinished)
        assert held(client)
    deadline = time.monotonic() + PATIENCE
    while held(client) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert held(client) == []
    unfinished.close()


def test_workers_that_are_killed_halfway_change_nothing(model, client):
    before = client.run(os.getpid)

    def lines():
        yield from LINES * 3
        # With both gone, only their replacements can finish.
        for process in before.values():
            os.kill(process, 9)
        yield from LINES * 3

    assert model.translate(lines(), client=client) == model.translate(LINES * 6)
    client.wait_for_workers(2, PATIENCE)
    assert not set(before.values()) & set(client.run(os.getpid).values())


def test_an_unreachable_scheduler_is_explained():
    import dask

    # The port is ours, and nothing listens on it.
    with socket.socket() as unused, dask.config.set({"distributed.comm.timeouts.connect": "200ms"}):
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ssmt.InputError, match=f"cannot reach .* {address}"), cluster.connected(address):
            pass


def test_a_missing_extra_and_a_wrong_client_are_explained(model, client, monkeypatch):
    with pytest.raises(ssmt.InputError, match="must be a Dask client"):
        model.translate(LINES, client=client.scheduler.address)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ssmt.InputError, match="'cluster' extra"), cluster.connected(client.scheduler.address):
        pass


def test_training_labels_its_text_on_the_cluster(client, jobs, saved):
    texts = {"source_text": toy.sentences("fr", toy.EXTRA), "target_text": toy.sentences("en", toy.EXTRA)}
    remote, local = (
        ssmt.Translator.train(PAIRS, toy.pairs(toy.DEV), **texts, client=one) for one in (client, None)
    )
    assert jobs
    assert saved(remote) == saved(local)
