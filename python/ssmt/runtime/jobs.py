"""Threads and progress bars for calls into the core."""

import logging
import sys
import time
from typing import TYPE_CHECKING, NoReturn

from ssmt import _core
from ssmt.runtime.arguments import whole_number

if TYPE_CHECKING:
    from tqdm import tqdm

# A request for more threads than this is far more likely a typing error than a real machine.
_MAX_THREADS = 1024
# A progress bar appears only after this long, so that quick calls do not flicker.
_BAR_DELAY_SECONDS = 0.5


class Job:
    """Gives the handle that the core's long calls take, and draws their progress on a terminal.

    Setting the `ssmt` logger's level above INFO turns the bars off.
    """

    def __init__(self, threads: int | None = None) -> None:
        self._threads = None if threads is None else whole_number("threads", threads, 1, _MAX_THREADS)
        self._bar: tqdm[NoReturn] | None = None
        self._stage = ("", 0)
        self._start = time.monotonic()

    def __enter__(self) -> _core.Job:
        on_terminal = sys.stderr is not None and sys.stderr.isatty()
        wanted = logging.getLogger("ssmt").level <= logging.INFO
        return _core.Job(self._threads, self._draw if on_terminal and wanted else None)

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def _draw(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() - self._start < _BAR_DELAY_SECONDS:
            return
        if self._bar is None:
            from tqdm import tqdm

            layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}<{remaining}"
            # The size is fixed, because tqdm draws nothing on a terminal that reports no size.
            self._bar = tqdm(leave=False, bar_format=layout, ncols=64, nrows=24)
        if (stage, total) != self._stage or done < self._bar.n:
            self._stage = (stage, total)
            self._bar.set_description_str(stage, refresh=False)
            self._bar.reset(total)
        self._bar.update(min(done, total) - self._bar.n)
