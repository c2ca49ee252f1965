"""A folder that holds the history of a run, from which the run can be resumed."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.errors import InputError
from ssmt.runtime.files import StrPath
from ssmt.runtime.model_file import Model
from ssmt.runtime.output import atomic_output
from ssmt.semisupervised.history import Entry, History
from ssmt.translation.translator import Translator

_INDEX = "checkpoint.json"


class Checkpoint:
    """`inputs` are all that decides the rounds. A folder that was written with other inputs is refused."""

    def __init__(self, folder: StrPath, inputs: Iterable[object]) -> None:
        self._folder, self._key = Path(folder), _digest(inputs)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if not (self._folder / _INDEX).exists():
                if any(self._folder.glob("round-*")):
                    raise InputError(f"{folder}: it has files named round-*; give a new or an empty folder")
                self._write_index(History("", ()))
            self.saved = self._read()
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder}: cannot use the checkpoint: {error}; give a new folder") from None

    def save(self, history: History) -> None:
        # The index is written last, so a kill at any point leaves the round before whole.
        last = len(history.entries) - 1
        assert history.latest is not None
        history.latest.save(self._path(last, "ssmt"))
        with atomic_output(self._path(last, "npz")) as file:
            np.savez(file, *history.state)
        self._write_index(history)
        for number in range(1, last):
            self._path(number, "npz").unlink(missing_ok=True)
            if number != history.best_round:
                self._path(number, "ssmt").unlink(missing_ok=True)

    def _path(self, number: int, extension: str) -> Path:
        return self._folder / f"round-{number}.{extension}"

    def _write_index(self, history: History) -> None:
        with atomic_output(self._folder / _INDEX) as file:
            file.write(
                json.dumps(
                    {"key": self._key, "measure": history.measure, "entries": history.entries}
                ).encode()
            )

    def _read(self) -> History | None:
        index = json.loads((self._folder / _INDEX).read_bytes())
        if index["key"] != self._key:
            raise InputError(
                f"{self._folder}: the checkpoint is of another model, text, version or options; "
                "repeat those, or give a new folder"
            )
        if not index["entries"]:
            return None
        bare = History(index["measure"], tuple(Entry(*entry) for entry in index["entries"]))
        last, best = len(bare.entries) - 1, bare.best_round
        models = [Translator.load(self._path(number, "ssmt")) if number else None for number in (last, best)]
        with np.load(self._path(last, "npz")) as arrays:
            return History(bare.measure, bare.entries, models[0], models[1], tuple(arrays.values()))


def _digest(inputs: Iterable[object]) -> str:
    digest = hashlib.sha256(_core.__version__.encode())
    for part in inputs:
        if isinstance(part, Model):
            part.write(digest.update)
            continue
        for piece in part.batches(10_000) if isinstance(part, Corpus) else [part]:
            # A function is known by its name, since its address changes from run to run.
            digest.update(ascii(getattr(piece, "__qualname__", piece)).encode())
    return digest.hexdigest()
