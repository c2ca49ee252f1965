"""What every kind of model does alike: load, save and pass between processes."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from ssmt import _core
from ssmt.errors import InputError, ModelError
from ssmt.formats.files import StrPath
from ssmt.formats.output import replacing
from ssmt.jobs import Job


class _Stored(Protocol):
    @staticmethod
    def read(job: _core.Job, file: _core.ModelFile) -> "_Stored": ...

    def write(self, job: _core.Job, write: Callable[[bytes], object]) -> None: ...


Core = TypeVar("Core", bound=_Stored)
AnyModel = TypeVar("AnyModel", bound="Model[Any]")


@contextmanager
def opened(path: StrPath) -> Iterator[_core.ModelFile]:
    """Faults in the file, found now or while the block reads it, are raised with its name."""
    try:
        yield _core.ModelFile.open(Path(path))
    except ModelError as error:
        raise ModelError(f"{os.fspath(path)}: {error}") from None
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: cannot open the model: {error}; check the path") from None


class Model(Generic[Core]):
    """An immutable model, which threads can share."""

    _core_type: ClassVar[type[_Stored]]

    def __init__(self, core: Core) -> None:
        self._core: Core = core

    @classmethod
    def load(cls: type[AnyModel], path: StrPath, *, threads: int | None = None) -> AnyModel:
        """Maps the file into memory and verifies its checksums."""
        with opened(path) as file:
            return cls._read(file, threads)

    def save(self, path: StrPath, *, threads: int | None = None) -> None:
        """Writes one file. An older file at `path` stays whole until the new one is."""
        with replacing(path) as file, Job(threads) as job:
            self._core.write(job, file.write)

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        buffer = io.BytesIO()
        with Job() as job:
            self._core.write(job, buffer.write)
        return self._from_bytes, (buffer.getvalue(),)

    @classmethod
    def _from_bytes(cls: type[AnyModel], data: bytes) -> AnyModel:
        return cls._read(_core.ModelFile.from_bytes(data), None)

    @classmethod
    def _read(cls: type[AnyModel], file: _core.ModelFile, threads: int | None) -> AnyModel:
        with Job(threads) as job:
            return cls(cls._core_type.read(job, file))
