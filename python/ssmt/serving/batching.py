"""Translates the lines of waiting requests together, since the decoder's caches last for one batch."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

# No request joins a batch that has this many lines. Larger batches gain little, and delay the first answers.
_FULL_BATCH = 1_000


class Batcher:
    """A request never waits for others to arrive, so a lone one is answered at once."""

    def __init__(self, translate: Callable[[list[str]], list[str]]) -> None:
        self._translate = translate
        self._waiting: deque[tuple[list[str], Future[list[str]]]] = deque()
        self._worker = ThreadPoolExecutor(1)

    def submit(self, lines: list[str]) -> Future[list[str]]:
        future: Future[list[str]] = Future()
        self._waiting.append((lines, future))
        self._worker.submit(self._run_batch)
        return future

    def _run_batch(self) -> None:
        requests: list[tuple[int, Future[list[str]]]] = []
        batch: list[str] = []
        while self._waiting and len(batch) < _FULL_BATCH:
            lines, future = self._waiting.popleft()
            requests.append((len(lines), future))
            batch += lines
        try:
            results = iter(self._translate(batch) if batch else [])
        except BaseException as error:
            # A panic in the core is no Exception, and must not leave clients waiting either.
            for _, future in requests:
                future.set_exception(error)
        else:
            for length, future in requests:
                future.set_result(list(islice(results, length)))
