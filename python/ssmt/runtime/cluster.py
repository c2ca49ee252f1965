"""Runs work in batches on the workers of a Dask cluster. Needs the 'cluster' extra."""

import logging
import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from ssmt import _core
from ssmt.errors import InputError

if TYPE_CHECKING:
    from distributed import Client, Future

Batch = TypeVar("Batch")
Result = TypeVar("Result")

# A few batches wait for each thread, so that no worker is idle while results travel.
_BATCHES_PER_THREAD = 3
# Dask refuses a value of over 2 GiB, and a model can be larger.
_PIECE_BYTES = 1 << 28
_ATTEMPTS = 3

_loading = threading.Lock()
_log = logging.getLogger(__name__)


@contextmanager
def connected(address: str | None) -> Iterator["Client | None"]:
    """A client of the scheduler at `address`, or None if there is no address."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs Dask; install ssmt with its 'cluster' extra") from None
    if not address.strip():
        raise InputError("the scheduler's address is empty; give one such as tcp://HOST:8786")
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({error}); check that it runs, "
            "and that the address is like tcp://HOST:8786"
        ) from None
    with client:
        yield client


def mapped(
    client: "Client", work: Callable[..., Result], batches: Iterable[Batch]
) -> Iterator[tuple[Batch, Result]]:
    """Yields each batch, in order, with the result of `work(batch, threads=...)` on a worker.

    `work`, which holds the model, reaches each worker once. Only a few batches a thread are read ahead.
    Dask repeats the batches of a worker that dies.
    """
    if not callable(getattr(client, "register_plugin", None)):
        raise InputError(f"client must be a Dask client, as from distributed.Client(ADDRESS), not {client!r}")
    task = _task(_core.__version__)
    running: deque[tuple[Batch, Future[bytes | str]]] = deque()

    def oldest() -> tuple[Batch, Result]:
        batch, future = running.popleft()
        if isinstance(answer := future.result(), str):
            raise InputError(answer)
        return batch, pickle.loads(answer)

    with _explaining_faults(client), _on_every_worker(client, work) as names:
        if not client.nthreads():
            _log.info("waiting for a worker to join the cluster")
        try:
            for batch in batches:
                # Dask would search a list, line by line, for tasks and arrays.
                running.append((batch, client.submit(task, names, pickle.dumps(batch), pure=False)))
                room = _BATCHES_PER_THREAD * max(1, sum(client.nthreads().values()))
                while len(running) >= room:
                    yield oldest()
            while running:
                yield oldest()
        finally:
            for _, future in running:
                future.release()


@contextmanager
def _explaining_faults(client: "Client") -> Iterator[None]:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    try:
        yield
    except KilledWorker:
        raise InputError(
            "several workers died on one batch; see their logs, and check that the model fits their memory"
        ) from None
    except (CancelledError, CommClosedError) as error:
        raise InputError(
            f"the Dask scheduler dropped the work or went away ({error}); run it again"
        ) from None


@contextmanager
def _on_every_worker(client: "Client", work: object) -> Iterator[list[str]]:
    """Gives the names of plugins that hold `work`. The scheduler also hands them to workers that join."""
    from uuid import uuid4

    import cloudpickle
    from distributed import SchedulerPlugin, WorkerPlugin

    # A local class is pickled by value, so it cannot stop a worker that lacks ssmt from starting.
    class Piece(WorkerPlugin):  # type: ignore[misc]
        def __init__(self, data: bytes) -> None:
            self.data = data

    class Sweeper(SchedulerPlugin):  # type: ignore[misc]
        """Clears up after a client that was killed, or closed before its job ended."""

        idempotent = True

        def remove_client(self, scheduler: Any, client: str) -> None:
            for name in scheduler.worker_plugins:
                if name.startswith(f"ssmt-{client}-"):
                    scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, name)

    client.register_plugin(Sweeper(), "ssmt-sweeper")
    data, job = cloudpickle.dumps(work), uuid4().hex
    names: list[str] = []
    try:
        for start in range(0, len(data), _PIECE_BYTES):
            names.append(f"ssmt-{client.id}-{job}-{len(names)}")
            _register(client, Piece(data[start : start + _PIECE_BYTES]), names[-1])
        del data
        yield names
    finally:
        for name in names if client.status == "running" else []:
            # The plugin may not have arrived, or a worker may be dying.
            with suppress(OSError, ValueError):
                client.unregister_worker_plugin(name)


def _register(client: "Client", plugin: Any, name: str) -> None:
    """Tries again, since registering fails if any worker dies during the call."""
    for _ in range(_ATTEMPTS - 1):
        with suppress(OSError):
            client.register_plugin(plugin, name)
            return
    client.register_plugin(plugin, name)


def _task(version: str) -> Callable[[list[str], bytes], bytes | str]:
    """A local function is pickled by value, so a worker with the wrong ssmt, or none, can report that."""

    def ssmt_batch(names: list[str], batch: bytes) -> bytes | str:
        from distributed import get_worker

        try:
            found = import_module("ssmt").__version__
        except ImportError:
            found = ""
        if found != version:
            has = f"ssmt {found}" if found else "no ssmt"
            return f"the worker at {get_worker().address} has {has}; install ssmt {version} on every worker"
        from ssmt.runtime.cluster import _work_on

        return _work_on(get_worker(), names, batch)

    return ssmt_batch


def _work_on(worker: Any, names: list[str], batch: bytes) -> bytes:
    first, *_ = pieces = [worker.plugins[name] for name in names]
    with _loading:
        if not hasattr(first, "work"):
            first.work = pickle.loads(b"".join(piece.data for piece in pieces))
            for piece in pieces:
                del piece.data
    # A process's calls share one pool of this size, however many batches Dask runs at once.
    return pickle.dumps(first.work(pickle.loads(batch), threads=worker.state.nthreads))
