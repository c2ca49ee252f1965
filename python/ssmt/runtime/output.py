"""Atomic output: a file is either written completely, or its older version is left as it was."""

import errno
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ssmt.errors import InputError
from ssmt.runtime.files import StrPath, catalogue_paths, mgiza_parts, named_compression

_NO_SPACE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic_output(path: StrPath) -> Iterator[BinaryIO]:
    """Opens a temporary file that replaces `path` when the block ends, or is deleted if the block raises.

    Standard output (`-`), devices and pipes cannot be replaced, so they are written in place.
    """
    name = os.fspath(path)
    if name == "-":
        with naming_full_output(name):
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    old = _writable_status(name)
    with naming_full_output(name), ExitStack() as stack:
        with _reporting_write_errors(name):
            if (descriptor := _descriptor(name)) is not None:
                # Opening the name again would truncate a file that the shell is appending to.
                sys.stdout.flush()
                file: BinaryIO = stack.enter_context(open(descriptor, "wb", closefd=False))
            elif _is_device(old):
                file = stack.enter_context(Path(name).open("wb"))
            else:
                file = stack.enter_context(_atomic(name, old))
        yield file


@contextmanager
def naming_full_output(path: StrPath) -> Iterator[None]:
    """Turns the error of a full disk into one that names this output."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_SPACE_ERRORS:
            raise _unwritable(
                "standard output" if os.fspath(path) == "-" else os.fspath(path), error
            ) from None
        raise


def write_lines(path: StrPath | None, lines: Iterable[str], *, flush: bool = False) -> None:
    """Writes UTF-8 with LF, compressed as the extension says. `None` and `-` are standard output.

    With `flush`, and on a terminal, each line is sent at once, for a reader that waits for it.
    """
    with block_writer(path, flush=flush) as write:
        for line in lines:
            write(f"{line}\n".encode())


@contextmanager
def block_writer(path: StrPath | None, *, flush: bool = False) -> Iterator[Callable[[bytes], object]]:
    """Like `write_lines`, but gives a function that writes bytes, for lines that are already encoded."""
    with block_writers(["-" if path is None else path], flush=flush) as (write,):
        yield write


@contextmanager
def block_writers(
    paths: Sequence[StrPath], *, flush: bool = False
) -> Iterator[list[Callable[[bytes], object]]]:
    """Like `block_writer`, for files that belong together: none is replaced until all are written."""
    with ExitStack() as replacements:
        files = [replacements.enter_context(atomic_output(path)) for path in paths]
        with ExitStack() as compressors:
            writers: list[Callable[[bytes], object]] = [
                partial(_send, file)
                if not named_compression(path) and (flush or file.isatty())
                else compressors.enter_context(compressing(file, path)).write
                for file, path in zip(files, paths, strict=True)
            ]
            # Otherwise the last output would take the blame for any of them.
            yield (
                writers
                if len(paths) == 1
                else [partial(_named_write, *two) for two in zip(paths, writers, strict=True)]
            )
        for file, path in zip(files, paths, strict=True):
            with naming_full_output(path):
                file.flush()


def _named_write(path: StrPath, write: Callable[[bytes], object], block: bytes) -> None:
    try:
        write(block)
    except OSError:
        with naming_full_output(path):
            raise


def _send(file: BinaryIO, block: bytes) -> None:
    file.write(block)
    file.flush()


def compressing(file: BinaryIO, path: StrPath) -> AbstractContextManager[BinaryIO]:
    """Wraps `file` in the compression that the extension of `path` names. `file` is left open."""
    if not (compression := named_compression(path)):
        return nullcontext(file)
    from xopen import xopen

    return xopen(file, "wb", threads=0, format=compression)


def check_outputs(outputs: Sequence[StrPath], inputs: Sequence[StrPath | None] = ()) -> None:
    """Like `check_output`, and refuses outputs that would replace each other."""
    places = [Path(output).resolve() for output in outputs]
    for output, place in zip(outputs, places, strict=True):
        check_output(output, inputs)
        if places.count(place) > 1 and place != Path(os.devnull).resolve():
            raise InputError(f"{os.fspath(output)}: it is named for two outputs; give each its own file")


def check_output(output: StrPath | None, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuses, before long work, an output that could not be written or would destroy an input."""
    name = "-" if output is None else os.fspath(output)
    # A command that appended to its own input would never reach the end of it.
    old = os.fstat(1) if name == "-" else _writable_status(name)
    if _is_device(old):
        return
    if old is not None and any(_is_same_file(path, old) for path in _files_of(inputs)):
        shown = "standard output" if name == "-" else name
        raise InputError(f"{shown}: the output is also an input; choose another name")
    if name != "-" and _descriptor(name) is None:
        # Only creating a file reliably detects read-only mounts and access control lists.
        probe = _temporary_beside(Path(name).resolve())
        with _reporting_write_errors(name):
            probe.touch(mode=0o600, exist_ok=False)
            probe.unlink()


@contextmanager
def _atomic(name: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    target = Path(name).resolve()
    temporary = _temporary_beside(target)
    # The copy of an existing file is private until it is complete. The umask applies to both.
    mode = 0o666 if old is None else old.st_mode & 0o600
    try:
        with open(temporary, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
            yield file
            with _reporting_write_errors(name):
                file.flush()
                os.fsync(file.fileno())
        with _reporting_write_errors(name):
            if old is not None:
                _copy_permissions(temporary, old)
            temporary.replace(target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise


def _copy_permissions(path: Path, old: os.stat_result) -> None:
    if sys.platform != "win32":
        # The group and the owner are set separately, since only root may give a file to another owner.
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, owner, group)
    # The old group's rights must not pass to another group.
    lost = 0 if path.stat().st_gid == old.st_gid else stat.S_IRWXG
    with suppress(PermissionError):  # FAT and some network drives have no permissions.
        path.chmod(stat.S_IMODE(old.st_mode) & ~lost)


def _temporary_beside(target: Path) -> Path:
    return target.parent / f".ssmt-{os.urandom(8).hex()}.tmp"


def _writable_status(name: str) -> os.stat_result | None:
    """Returns the status of the file `name`, or None if there is none. Refuses one that is not writable."""
    status = None
    with _reporting_write_errors(name), suppress(FileNotFoundError):
        status = Path(name).stat()
    if name.endswith(("/", os.sep)) or (status is not None and stat.S_ISDIR(status.st_mode)):
        raise InputError(f"{name or '.'}: this is a folder; name a file to write")
    if status is not None and _descriptor(name) is None and not os.access(name, os.W_OK):
        raise InputError(f"{name}: the file is read-only; change its permissions or choose another name")
    return status


def _is_device(status: os.stat_result | None) -> bool:
    return status is not None and not stat.S_ISREG(status.st_mode)


def _descriptor(name: str) -> int | None:
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,9})", name)
    return int(numbered[1]) if numbered else {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


def _files_of(inputs: Iterable[StrPath | None]) -> Iterator[StrPath]:
    """Yields the files that the inputs stand for, including a folder's catalogues and mgiza's part files."""
    for path in filter(None, inputs):
        yield path
        yield from catalogue_paths(Path(path)) if os.path.isdir(path) else mgiza_parts(path)  # noqa: PTH112


def _is_same_file(path: StrPath, status: os.stat_result) -> bool:
    try:
        return os.path.samestat(os.fstat(0) if os.fspath(path) == "-" else Path(path).stat(), status)
    except OSError:
        return False  # Reading it will say what is wrong with it.


@contextmanager
def _reporting_write_errors(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(name, error) from None


def _unwritable(name: str, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"{name}: its folder does not exist; create it or choose another place")
    return InputError(f"{name}: cannot write it ({error.strerror}); choose another place")
