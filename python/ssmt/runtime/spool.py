"""Items on disk that can be read any number of times, so that a long text need not be held in memory."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from ssmt.runtime.arguments import batched

T = TypeVar("T")

_BATCH = 4_096


class Spool(Generic[T]):
    """The file has no name, and is gone with this object or with the process."""

    def __init__(self, items: Iterable[T]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
        weakref.finalize(self, self._file.close)
        self._starts, self._length = list[int](), 0
        for batch in batched(items, _BATCH):
            self._starts.append(self._file.tell())
            self._length += len(batch)
            pickle.dump(batch, self._file)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        for start in self._starts:
            self._file.seek(start)
            yield from pickle.load(self._file)
