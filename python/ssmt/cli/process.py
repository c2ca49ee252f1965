"""How a command talks on standard error, and how it ends."""

import errno
import os
import signal
import sys
import warnings
from collections.abc import Callable
from types import FrameType
from typing import NoReturn

from ssmt.errors import InputError, SsmtWarning

_MISTAKE = 2
# A shell reports death by a signal as this plus the signal's number.
_SIGNALLED = 128
_CLOSED_PIPE = _SIGNALLED + 13


def exit_status(work: Callable[[], object]) -> int:
    """Runs `work` as the whole program. Only a bug gives a traceback."""
    _stop_on_signals()
    try:
        try:
            work()
        finally:
            _flush_output()
    except (InputError, OSError) as error:
        if isinstance(error, OSError) and _is_closed_pipe(error):
            return _CLOSED_PIPE
        _say("error", error)
        return _MISTAKE
    except MemoryError:
        _say("error", "out of memory; use less text or a larger machine")
        return _MISTAKE
    return 0


def report_to_standard_error(*, quiet: bool) -> None:
    import logging

    logging.basicConfig(format="%(message)s")
    logging.getLogger("ssmt").setLevel(logging.WARNING if quiet else logging.INFO)
    warnings.simplefilter("default", SsmtWarning)
    warnings.showwarning = lambda message, *_, **__: _say("warning", message)


def _is_closed_pipe(error: OSError) -> bool:
    # The C library of Windows has no better name for it than "invalid argument".
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def _say(kind: str, message: object) -> None:
    # A file's name may hold a line break.
    print(f"ssmt: {kind}:", *str(message).splitlines(), file=sys.stderr)


def _stop_on_signals() -> None:
    for number in signal.Signals:
        # `nohup` and background jobs start with a signal ignored, and mean it.
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)


def _stop(number: int, frame: FrameType | None) -> NoReturn:
    """Unwinds the stack, which cancels the core's work and removes unfinished files."""
    # A second Ctrl-C must not break off the cleaning, nor a reader that has paused delay the exit.
    signal.signal(number, signal.SIG_IGN)
    _discard_output()
    raise SystemExit(_SIGNALLED + number)


def _flush_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # The interpreter would try again as it exits, and complain in its own words.
        _discard_output()
        raise


def _discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
