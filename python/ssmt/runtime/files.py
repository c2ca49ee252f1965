"""Input as bytes: files, pipes and standard input, compressed or not."""

import glob
import io
import os
import re
import stat
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TypeAlias, cast

from ssmt.errors import InputError

StrPath: TypeAlias = str | os.PathLike[str]

# Files are read in chunks of this size, small enough to stay in the CPU's cache while decoded and split.
_CHUNK_BYTES = 1 << 17
# A file's format is guessed from this many bytes, which leaves room for comments before the content.
_HEAD_BYTES = 1 << 16

GETTEXT_EXTENSIONS = (".po", ".mo", ".gmo")
XLIFF_EXTENSIONS = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")
_CATALOGUE_EXTENSIONS = (*GETTEXT_EXTENSIONS, ".tmx", *XLIFF_EXTENSIONS)

# Compressed files start with these bytes. xopen knows them too, but importing it would slow every command.
_SIGNATURES = {
    "gz": re.compile(rb"\x1f\x8b"),
    "xz": re.compile(rb"\xfd7zXZ\x00"),
    "bz2": re.compile(rb"BZh[1-9]"),
    "zst": re.compile(rb"\x28\xb5\x2f\xfd"),
}


def named_compression(path: StrPath) -> str | None:
    """The compression that the extension of `path` stands for."""
    extension = Path(path).suffix[1:].lower()
    return extension if extension in _SIGNATURES else None


def plain_extension(path: StrPath) -> str:
    """The extension before any such as .gz, in lower case and with its dot."""
    return (Path(path).with_suffix("") if named_compression(path) else Path(path)).suffix.lower()


def input_name(path: StrPath) -> str:
    """The name by which messages refer to an input."""
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def mgiza_parts(path: StrPath) -> list[StrPath]:
    """The files `x.A3.final.part000` and so on that mgiza wrote, if `x.A3.final` itself does not exist."""
    if os.fspath(path) == "-" or os.path.lexists(path):
        return []
    return [*sorted(glob.glob(f"{glob.escape(os.fspath(path))}.part[0-9]*"))]  # noqa: PTH207 (a path's prefix)


def catalogue_paths(folder: Path) -> Iterator[Path]:
    """The catalogues and translation memories under a folder, in order."""
    found = [
        path
        for path in folder.rglob("*.*")
        # macOS leaves a hidden "._" file beside each file in archives and on shared drives.
        if plain_extension(path) in _CATALOGUE_EXTENSIONS and not path.name.startswith(".") and path.is_file()
    ]
    # A project that has its PO files has compiled its MO files from them, and these would count twice.
    has_sources = any(plain_extension(path) == ".po" for path in found)
    for path in sorted(found, key=lambda path: path.parts):
        if not has_sources or plain_extension(path) not in (".mo", ".gmo"):
            yield path


class InputFile:
    """A file, a pipe or standard input. A pipe can be read only once, unless `rereadable` copies it."""

    def __init__(self, path: StrPath, encoding: str = "utf-8", *, rereadable: bool = False) -> None:
        try:
            "".encode(encoding)
        except LookupError:
            raise InputError(
                f"unknown encoding {encoding!r}; give --encoding a name such as utf-8, utf-16 or cp1252"
            ) from None
        given = os.fspath(path)
        self.encoding = encoding
        self.name = input_name(path)
        # The path is made absolute, because the working folder may change between two readings.
        self.path = None if given == "-" else Path(given).absolute()
        self._copy: IO[bytes] | None = None
        self._copy_lock = threading.Lock()
        is_pipe = self._is_pipe()
        if is_pipe and rereadable:
            self._copy = self._copy_to_disk()

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    def chunks(self) -> Iterator[bytes]:
        """The decompressed bytes. Whatever has arrived through a pipe is given without waiting for more."""
        try:
            with ExitStack() as stack:
                stream = self._open(stack)
                head = stream.peek(6)
                if head.startswith(b"PK\x03\x04"):
                    raise InputError(
                        f"{self.name}: this is a zip archive or an office document; "
                        "unpack it, or save it as plain text"
                    )
                found = next((kind for kind, start in _SIGNATURES.items() if start.match(head)), None)
                if compression := found or named_compression(self.name):
                    yield from self._decompress(stream, compression)
                elif head:
                    yield from _read_chunks(stream)
        except OSError as error:
            raise self._unreadable(error) from None

    def head(self) -> bytes:
        """Returns the first bytes, from which the format is guessed. A pipe must be `rereadable`."""
        head = b""
        for chunk in self.chunks():
            head += chunk
            if len(head) >= _HEAD_BYTES:
                break
        return head

    @contextmanager
    def seekable(self) -> Iterator[io.BufferedReader]:
        """The bytes as they are, for a format that is read out of order. A pipe must be `rereadable`."""
        with ExitStack() as stack:
            try:
                stream = self._open(stack)
            except OSError as error:
                raise self._unreadable(error) from None
            yield stream

    def _decompress(self, stream: io.BufferedReader, compression: str) -> Iterator[bytes]:
        from xopen import xopen

        damaged = (
            f"{self.name}: the file is cut short, damaged or not {compression}; copy or download it again"
        )
        if not stream.peek(1):
            raise InputError(damaged)
        try:
            with xopen(stream, "rb", threads=0, format=compression) as plain:
                yield from _read_chunks(cast(io.BufferedReader, plain))
        except MemoryError:
            raise
        except Exception as error:  # The libraries behind xopen have no narrower error in common.
            raise InputError(damaged) from error

    def _is_pipe(self) -> bool:
        if self.path is None:
            return True
        try:
            mode = self.path.stat().st_mode
        except OSError as error:
            raise self._unreadable(error) from None
        if stat.S_ISDIR(mode):
            raise InputError(f"{self.name}: this is a folder; name a file")
        return not stat.S_ISREG(mode)

    def _open(self, stack: ExitStack) -> io.BufferedReader:
        if self._copy is not None:
            return stack.enter_context(io.BufferedReader(_Cursor(self._copy, self._copy_lock)))
        if self.path is None:
            return cast(io.BufferedReader, sys.stdin.buffer)
        return stack.enter_context(self.path.open("rb"))

    def _copy_to_disk(self) -> IO[bytes]:
        import tempfile

        try:
            copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
            weakref.finalize(self, copy.close)
            with ExitStack() as stack:
                copy.writelines(_read_chunks(self._open(stack)))
            copy.flush()
        except OSError as error:
            raise InputError(
                f"{self.name}: cannot copy it to a temporary file ({error.strerror}); "
                "name a file instead, or set TMPDIR to a folder with room"
            ) from None
        return copy

    def _unreadable(self, error: OSError) -> InputError:
        if isinstance(error, FileNotFoundError):
            return InputError(f"{self.name}: no such file; check the path")
        return InputError(
            f"{self.name}: cannot read it ({error.strerror}); check the path and its permissions"
        )


def _read_chunks(stream: io.BufferedReader) -> Iterator[bytes]:
    while chunk := stream.read1(_CHUNK_BYTES):
        yield chunk


class _Cursor(io.RawIOBase):
    """Reads a shared file from its own offset, so that two readings can overlap."""

    def __init__(self, file: IO[bytes], lock: threading.Lock) -> None:
        self._file = file
        self._lock = lock
        self._offset = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        with self._lock:
            self._file.seek(self._offset)
            self._offset = self._file.seek(offset, whence)
        return self._offset

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        with self._lock:
            self._file.seek(self._offset)
            data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._offset += len(data)
        return len(data)
