"""A command's messages on standard error, its handling of signals, and its exit status."""

import errno
import gc
import os
import signal
import sys
import warnings
from collections.abc import Callable
from types import FrameType
from typing import NoReturn

from ssmt.errors import InputError, SsmtWarning

_USER_ERROR_STATUS = 2
# A shell reports a process killed by a signal as 128 plus the signal's number. SIGPIPE is 13.
_SIGNAL_STATUS_BASE = 128
_CLOSED_PIPE_STATUS = _SIGNAL_STATUS_BASE + 13
_OBJECTS_PER_COLLECTION = 20_000


def exit_status(work: Callable[[], object]) -> int:
    """Runs `work` as the whole program. Only a bug gives a traceback."""
    _stop_on_signals()
    _collect_garbage_seldom()
    try:
        try:
            work()
        finally:
            _flush_output()
    except (InputError, OSError) as error:
        if isinstance(error, OSError) and _is_closed_pipe(error):
            return _CLOSED_PIPE_STATUS
        _print_message("error", error)
        return _USER_ERROR_STATUS
    except MemoryError:
        _print_message("error", "out of memory; use less text or a larger machine")
        return _USER_ERROR_STATUS
    return 0


def report_to_standard_error(*, quiet: bool) -> None:
    import logging

    logging.basicConfig(format="%(message)s")
    logging.getLogger("ssmt").setLevel(logging.WARNING if quiet else logging.INFO)
    warnings.simplefilter("default", SsmtWarning)
    warnings.showwarning = lambda message, *_, **__: _print_message("warning", message)


def _is_closed_pipe(error: OSError) -> bool:
    # On Windows, writing to a closed pipe gives "invalid argument".
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def _print_message(kind: str, message: object) -> None:
    # A file's name may hold a line break.
    print(f"ssmt: {kind}:", *str(message).splitlines(), file=sys.stderr)


def _collect_garbage_seldom() -> None:
    """Otherwise modules are searched for cycles again and again as they load, which slows a short run."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)


def _stop_on_signals() -> None:
    for number in signal.Signals:
        # `nohup` and background jobs ignore a signal on purpose, so it stays ignored.
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)


def _stop(number: int, frame: FrameType | None) -> NoReturn:
    """Unwinds the stack, which cancels the core's work and removes unfinished files."""
    # A second Ctrl-C must not interrupt the clean-up, and a paused reader must not delay the exit.
    signal.signal(number, signal.SIG_IGN)
    _discard_output()
    raise SystemExit(_SIGNAL_STATUS_BASE + number)


def _flush_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        from ssmt.runtime.output import naming_full_output

        # Otherwise the interpreter would flush again as it exits, and print an error of its own.
        _discard_output()
        with naming_full_output("-"):
            raise


def _discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
