"""The base class of models: loading, saving, and passing between processes."""

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from ssmt import _core
from ssmt._core import ModelFile
from ssmt.errors import InputError, ModelError
from ssmt.runtime.files import StrPath
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import atomic_output

# Verifying pages as they are read costs each line about as long as verifying this many bytes at once.
_BYTES_PER_LINE = 1 << 19


class _Stored(Protocol):
    @staticmethod
    def read(job: _core.Job, file: ModelFile) -> "_Stored": ...

    def write(self, job: _core.Job, write: Callable[[bytes], object]) -> None: ...


Core = TypeVar("Core", bound=_Stored)
AnyModel = TypeVar("AnyModel", bound="Model[Any]")


@contextmanager
def opened(path: StrPath) -> Iterator[ModelFile]:
    """Faults in the file, found now or while the block reads it, are raised with its name."""
    try:
        with _naming(path):
            yield ModelFile.open(Path(path))
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: cannot open the model: {error}; check the path") from None


@contextmanager
def _naming(path: StrPath) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise ModelError(f"{os.fspath(path)}: {error}") from None


class _Unverified(Generic[Core]):
    """A large model just after loading. Only the decoder, which verifies each page it reads, may use it."""

    def __init__(self, path: StrPath, whole: ModelFile, by_page: ModelFile, core: Core) -> None:
        self.path = path
        self.whole = whole
        self.by_page = by_page
        self.core = core
        self.lines_left = whole.size // _BYTES_PER_LINE


class Model(ABC, Generic[Core]):
    """An immutable model, which threads can share. `core` is its Rust object, for ssmt's own modules."""

    _core_type: ClassVar[type[_Stored]]
    _unverified: _Unverified[Core] | None = None

    def __init__(self, core: Core) -> None:
        self.core = core

    @cached_property
    def core(self) -> Core:
        """A large model that was loaded is verified whole on first use. Any other model sets this at once."""
        return self._verified(None)

    def _verified(self, threads: int | None) -> Core:
        if (unverified := self._unverified) is not None:
            with _naming(unverified.path):
                self.core = self._read(unverified.whole, threads).core
            self._unverified = None
        return self.core

    @property
    def unverified_core(self) -> Core:
        """The core without the wait for verification. Read only its names and settings."""
        return self.core if (unverified := self._unverified) is None else unverified.core

    def core_for_decoding(self, lines: int, threads: int | None) -> tuple[Core, Callable[[], None]]:
        """The core for translating that many lines, and a check to call before using any result."""
        if (unverified := self._unverified) is None or lines > unverified.lines_left:
            return self._verified(threads), lambda: None
        unverified.lines_left -= lines

        def check() -> None:
            with _naming(unverified.path):
                unverified.by_page.check()

        return unverified.core, check

    @classmethod
    def load(cls: type[AnyModel], path: StrPath, *, threads: int | None = None) -> AnyModel:
        """Maps the file into memory and verifies its checksums, those of a large translator as it is used."""
        with opened(path) as file:
            if (by_page := file.deferring()) is None:
                return cls._read(file, threads)
            model = cls.__new__(cls)
            model._unverified = _Unverified(path, file, by_page, cls._read(by_page, threads).core)
            return model

    def save(self, path: StrPath, *, threads: int | None = None) -> None:
        """Writes one file. An older file at `path` stays whole until the new one is."""
        with atomic_output(path) as file:
            self.write(file.write, threads=threads)

    def write(self, write: Callable[[bytes], object], *, threads: int | None = None) -> None:
        """Passes the bytes of the model's file to `write`."""
        with Job(threads) as job:
            self.core.write(job, write)

    @abstractmethod
    def info(self) -> dict[str, Any]:
        """The model's settings and sizes."""

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        buffer = io.BytesIO()
        self.write(buffer.write)
        return self._from_bytes, (buffer.getvalue(),)

    @classmethod
    def _from_bytes(cls: type[AnyModel], data: bytes) -> AnyModel:
        return cls._read(ModelFile.from_bytes(data), None)

    @classmethod
    def _read(cls: type[AnyModel], file: ModelFile, threads: int | None) -> AnyModel:
        with Job(threads) as job:
            model = cls(cls._core_type.read(job, file))
        try:
            # The core stores the notes on training as text, so damage to them only shows here.
            model.info()
        except (TypeError, ValueError):
            raise ModelError("the model is damaged (its notes); copy or train it again") from None
        return model
