"""The file of corrections: a TSV corpus that only grows, and that a crash cannot spoil."""

import os
import re
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ssmt.errors import InputError, warn

# Without a header, a first pair such as "French" and "English" would be taken for one by `ssmt train`.
_HEADER = ("source", "target")
_QUOTED = rb'"[^"]*(?:""[^"]*)*'
_CELL = rb'%b"|[^"\t\r\n](?:[^\t\n]*[^\t\r\n])?' % _QUOTED
_ROW = re.compile(rb"(?:\A\xef\xbb\xbf)?(?:(%b)\t(%b))?\r?\n" % (_CELL, _CELL))
# A row that was cut short has no line break at all, or ends inside the quotes of a cell.
_TORN_ROW = re.compile(rb'[^\n]*|%b(?:"\t%b)?(?:"\t?)?\0*' % (_QUOTED, _QUOTED))
# The readers of corpora give up on a row that is longer than this.
_MOST_LINES_IN_ROW = 1_000


class CorrectionFile:
    """Only one process at a time can have a file open. Calls of `append` must not overlap."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        # The lock is a file of its own, since an editor replaces the file that it saves.
        self._lock = FileLock(f"{self.path}.lock", thread_local=False)

    def __enter__(self) -> "CorrectionFile":
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
            # This shows at the start, and not at the first correction, whether the file can be written.
            _append(self.path, b"")
        except Timeout:
            raise InputError(
                f"{self.path}: another server is using it; stop that one, or give --corrections FOLDER"
            ) from None
        except OSError as error:
            self._lock.release()
            raise InputError(
                f"{self.path}: cannot keep corrections there ({error.strerror}); give --corrections FOLDER"
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def recover(self) -> list[tuple[str, str]]:
        """Returns the pairs, oldest first. A last row that a crash cut short is moved to another file."""
        content, pairs, end = self.path.read_bytes(), [], 0
        while row := _ROW.match(content, end):
            if row[1]:
                try:
                    pairs.append((_unquoted(row[1].decode()), _unquoted(row[2].decode())))
                except UnicodeDecodeError:
                    raise self._error(content, end, "the text is not UTF-8; save it as UTF-8") from None
            end = row.end()
        if rest := content[end:]:
            if not _TORN_ROW.fullmatch(rest):
                raise self._error(content, end, "this is not a source, a tab and a target; mend or delete it")
            # The row was never acknowledged, but it is kept, in case a person typed it.
            aside = Path(f"{self.path}.torn")
            _append(aside, rest + b"\n")
            os.truncate(self.path, end)
            warn(f"{self.path}: its last row was unfinished, and was moved to {aside.name}")
        return pairs[1:] if pairs[:1] == [_HEADER] else pairs

    def append(self, source: str, target: str) -> None:
        """Returns once the pair is on the disk. Neither side may be empty, or have white space around it."""
        if source.count("\n") + target.count("\n") > _MOST_LINES_IN_ROW:
            raise InputError(f"a correction may have at most {_MOST_LINES_IN_ROW:,} lines; send it in parts")
        if "\0" in source + target:
            raise InputError("a correction cannot hold a NUL character; remove it")
        is_new = not self.path.exists() or not self.path.stat().st_size
        _append(self.path, (_row(*_HEADER) if is_new else b"") + _row(source, target))

    def _error(self, content: bytes, offset: int, problem: str) -> InputError:
        line = content.count(b"\n", 0, offset) + 1
        return InputError(f"{self.path}, line {line}: {problem}")


def _row(*cells: str) -> bytes:
    # Both cells are quoted or neither is, which leaves a reader no doubt that the quotes are not text.
    if any(re.search('["\t\n]', cell) for cell in cells):
        cells = tuple('"' + cell.replace('"', '""') + '"' for cell in cells)
    return ("\t".join(cells) + "\n").encode()


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell


def _append(path: Path, rows: bytes) -> None:
    """Writes all of `rows` or nothing. Only its owner can read a new file, which may hold secrets."""
    with open(path, "a+b", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        size = file.seek(0, os.SEEK_END)
        if rows and size:
            # An editor may have saved the file without its last line break.
            file.seek(size - 1)
            rows = rows if file.read(1) == b"\n" else b"\n" + rows
        try:
            while rows:
                rows = rows[file.write(rows) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise
    if not size:
        _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """Makes a new file's name durable. Windows and some network file systems cannot do that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
