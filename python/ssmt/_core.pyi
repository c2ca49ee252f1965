"""The Rust core. It is private: the package's modules are its only callers."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Final, TypeAlias, final

__all__ = ["VERSION", "Aligner", "Job", "Links", "ModelFile", "TrainingData", "Translator", "Tuning"]

# Text, length in tokens, score, feature values and links.
_Hypothesis: TypeAlias = tuple[str, int, float, list[float], list[tuple[int, int]]]

VERSION: Final[str]

@final
class Job:
    """`report` gets a stage's name, the work done and its total."""

    def __new__(cls, threads: int | None, report: Callable[[str, int, int], object] | None) -> Job: ...

@final
class ModelFile:
    @staticmethod
    def open(path: str | PathLike[str]) -> ModelFile: ...
    @staticmethod
    def from_bytes(data: bytes) -> ModelFile: ...
    @property
    def kind(self) -> str: ...

@final
class Aligner: ...

@final
class Links:
    def __new__(cls) -> Links: ...
    def append(self, links: Sequence[tuple[int, int]]) -> None: ...

@final
class Translator:
    @staticmethod
    def read(job: Job, file: ModelFile) -> Translator: ...
    def write(self, job: Job, write: Callable[[bytes], object]) -> None: ...
    @property
    def tokenized(self) -> bool: ...
    @property
    def feature_names(self) -> list[str]: ...
    @property
    def weights(self) -> list[float]: ...
    @property
    def notes(self) -> str: ...
    @property
    def vocabulary_sizes(self) -> tuple[int, int]: ...
    @property
    def tables(self) -> list[tuple[str, int]]:
        """Each table's name and number of phrase pairs."""

    @property
    def language_models(self) -> list[tuple[str, list[int], list[int]]]:
        """Each model's name, n-grams by order, and orders with fixed discounts."""

    def revised(self, weights: Sequence[float], notes: str) -> Translator: ...
    def translate(self, job: Job, lines: Sequence[str], beam: int | None) -> list[str]: ...
    def nbest(
        self, job: Job, lines: Sequence[str], count: int, beam: int | None
    ) -> list[list[_Hypothesis]]: ...

@final
class TrainingData:
    def __new__(cls, tokenized: bool) -> TrainingData: ...
    @staticmethod
    def extending(model: Translator) -> TrainingData: ...
    def add_pairs(
        self, job: Job, sources: Sequence[str], targets: Sequence[str], weights: Sequence[float] | None
    ) -> None: ...
    def add_target_text(self, job: Job, lines: Sequence[str]) -> None: ...
    def align(self, job: Job, settings: str, threshold: float) -> Links: ...
    def train(self, job: Job, links: Links, held_out: Sequence[int], settings: str) -> Translator: ...
    def retrain(self, job: Job, model: Translator, links: Links) -> Translator: ...

@final
class Tuning:
    def __new__(
        cls, job: Job, model: Translator, sources: Sequence[str], references: Sequence[Sequence[str]]
    ) -> Tuning: ...
    def decode(self, job: Job, weights: Sequence[float], count: int) -> tuple[float, int]:
        """The BLEU of the best translations, and how many candidates are new."""

    def optimize(self, job: Job, optimizer: str, weights: Sequence[float], seed: int) -> list[float]: ...
