"""The record of a run's rounds, from which it can be reported and resumed."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssmt.errors import InputError
from ssmt.runtime.files import StrPath
from ssmt.runtime.output import replacing
from ssmt.translation.translator import Translator

_INDEX = "checkpoint.json"


@dataclass(frozen=True)
class Round:
    """`model` has learned from `sample`. It is `kept` if it is the best so far.

    `change` is how far the labelling moved, from 0 to 1, where the method measures that.
    """

    number: int
    model: Translator
    sample: Sequence[tuple[str, str]]
    change: float | None
    dev_bleu: float | None
    kept: bool = True


@dataclass(frozen=True)
class Entry:
    """Round 0 is the model that was given. `value` is the journal's measure."""

    number: int
    description: str
    value: float | None
    kept: bool


class Journal:
    """With a `folder`, each round is saved there, and a run with the same `key` goes on from the last."""

    def __init__(
        self, on_round: Callable[[Round], object] | None = None, folder: StrPath | None = None, key: str = ""
    ) -> None:
        self.measure = ""
        self.entries: list[Entry] = []
        self.latest: Translator | None = None
        self.best: Translator | None = None
        self.arrays: list[NDArray[Any]] = []
        self._on_round, self._key = on_round, key
        self._folder = None if folder is None else Path(folder)
        if self._folder is not None:
            self._open(self._folder)

    @property
    def best_entry(self) -> Entry:
        return [entry for entry in self.entries if entry.kept][-1]

    def begin(self, measure: str, value: Callable[[], float | None]) -> None:
        self.measure = measure
        self.entries = self.entries or [Entry(0, "the model as it was", value(), kept=True)]

    def record(self, done: Round, description: str, value: float | None, *arrays: NDArray[Any]) -> None:
        """`arrays` are whatever else the next round needs."""
        self.entries.append(Entry(done.number, description, value, done.kept))
        self.latest, self.arrays = done.model, list(arrays)
        self.best = done.model if done.kept else self.best
        if self._folder is not None:
            self._save(self._folder, done)
        if self._on_round:
            self._on_round(done)

    def _open(self, folder: Path) -> None:
        index = folder / _INDEX
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not index.exists():
                if any(folder.glob("round-*")):
                    raise InputError(f"{folder}: it has files named round-*; give a new or an empty folder")
                return self._write_index(folder)
            saved = json.loads(index.read_bytes())
            if saved["key"] != self._key:
                raise InputError(
                    f"{folder}: the checkpoint is of another model, text, version or options; "
                    "repeat those, or give a new folder"
                )
            self.entries = [Entry(**entry) for entry in saved["entries"]]
            if last := len(self.entries[1:]):
                with np.load(folder / f"round-{last}.npz") as arrays:
                    self.arrays = list(arrays.values())
                best = self.best_entry.number
                self.latest = Translator.load(folder / f"round-{last}.ssmt")
                self.best = Translator.load(folder / f"round-{best}.ssmt") if best else None
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder}: cannot use the checkpoint: {error}; give a new folder") from None

    def _write_index(self, folder: Path) -> None:
        with replacing(folder / _INDEX) as file:
            file.write(json.dumps({"key": self._key, "entries": list(map(asdict, self.entries))}).encode())

    def _save(self, folder: Path, done: Round) -> None:
        # The index is written last, so a kill at any point leaves the round before whole.
        done.model.save(folder / f"round-{done.number}.ssmt")
        with replacing(folder / f"round-{done.number}.npz") as file:
            np.savez(file, *self.arrays)
        self._write_index(folder)
        for number in range(1, done.number):
            (folder / f"round-{number}.npz").unlink(missing_ok=True)
            if number != self.best_entry.number:
                (folder / f"round-{number}.ssmt").unlink(missing_ok=True)
