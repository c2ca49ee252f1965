"""The Rust core. It is private: the package's modules are its only callers."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Final, TypeAlias, final

__all__ = [
    "ALIGNER_METHODS",
    "CLUES",
    "DEFAULT_LINK_THRESHOLD",
    "DEFAULT_MAX_LENGTH",
    "HIGHEST_ORDER",
    "LINK_SELECTIONS",
    "LINK_THRESHOLD",
    "LONGEST_JUMP",
    "LONGEST_PHRASE",
    "MOST_LANGUAGE_MODELS",
    "SYMMETRIZATION_HEURISTICS",
    "TUNING_OPTIMIZERS",
    "UNKNOWN_WORD_PENALTY",
    "WIDEST_BEAM",
    "WORD_PENALTY",
    "AlignedBatch",
    "Aligner",
    "AlignerData",
    "DomainSelector",
    "Forests",
    "Glossary",
    "InducedLexicon",
    "ItgTraining",
    "Job",
    "LanguageModel",
    "LinkCounts",
    "Links",
    "ModelFile",
    "MonolingualText",
    "MosesExport",
    "MosesImport",
    "NbestLists",
    "PhraseTable",
    "TrainingData",
    "Translations",
    "Translator",
    "Tuning",
    "__version__",
    "check_bounds",
    "decode_packed",
    "ibm4_weights",
    "merge_pharaoh",
    "symmetrize",
    "token_offsets",
    "with_gold",
    "with_scoring",
    "without_counts",
]

_Extras: TypeAlias = tuple[int, Sequence[bytes]]
_Link: TypeAlias = tuple[int, int]
# Sources, targets and perhaps weights, equally many.
_Pairs: TypeAlias = tuple[Sequence[str], Sequence[str], Sequence[float] | None]
# A translation's text, length in tokens, score, feature values and links.
_Entry: TypeAlias = tuple[str, int, float, list[float], list[_Link]]
# The length of the n-best lists, the beam, the glossary, and whether to estimate the confidence.
_Search: TypeAlias = tuple[int, int | None, Glossary | None, bool]

__version__: Final[str]
ALIGNER_METHODS: Final[list[str]]
DEFAULT_LINK_THRESHOLD: Final[float]
DEFAULT_MAX_LENGTH: Final[int]
LINK_SELECTIONS: Final[list[str]]
SYMMETRIZATION_HEURISTICS: Final[list[str]]
CLUES: Final[Sequence[str]]
TUNING_OPTIMIZERS: Final[Sequence[str]]
LINK_THRESHOLD: Final[float]
UNKNOWN_WORD_PENALTY: Final[str]
WORD_PENALTY: Final[str]
HIGHEST_ORDER: Final[int]
LONGEST_JUMP: Final[int]
LONGEST_PHRASE: Final[int]
MOST_LANGUAGE_MODELS: Final[int]
WIDEST_BEAM: Final[int]

@final
class Job:
    def __new__(cls, threads: int | None, report: Callable[[str, int, int], object] | None) -> Job:
        """`report` gets a stage's name, the work done and its total."""

    @property
    def threads(self) -> int: ...

@final
class ModelFile:
    @staticmethod
    def open(path: str | PathLike[str]) -> ModelFile: ...
    @staticmethod
    def from_bytes(data: bytes) -> ModelFile: ...
    def deferring(self) -> ModelFile | None:
        """The same file with its large sections verified as they are read, if it has any."""

    def check(self) -> None:
        """Raises if a damaged page has been read."""

    @property
    def size(self) -> int: ...
    @property
    def kind(self) -> str: ...

@final
class LanguageModel:
    @staticmethod
    def train(job: Job, batches: Iterable[Sequence[str]], settings: str) -> LanguageModel: ...
    @staticmethod
    def read(job: Job, file: ModelFile) -> LanguageModel: ...
    def write(self, job: Job, write: Callable[[bytes], object]) -> None: ...
    @staticmethod
    def read_arpa(job: Job, chunks: Iterable[bytes]) -> LanguageModel: ...
    def write_arpa(self, job: Job, write: Callable[[bytes], object]) -> None: ...
    @property
    def tokenized(self) -> bool: ...
    @property
    def ngram_counts(self) -> list[int]: ...
    @property
    def fallback_orders(self) -> list[int]: ...
    def knows(self, word: str) -> bool: ...
    def score(self, job: Job, lines: Sequence[str], start: bool, end: bool) -> list[float]: ...
    def score_words(
        self, job: Job, lines: Sequence[str], start: bool, end: bool
    ) -> list[list[tuple[str, float, int, bool]]]: ...
    def totals(self, job: Job, batches: Iterable[Sequence[str]]) -> tuple[int, int, int, float, float]: ...

@final
class DomainSelector:
    def __new__(
        cls,
        job: Job,
        domain: Sequence[str],
        samples: tuple[Sequence[str], Sequence[str]],
        tokenized: bool,
        order: int,
    ) -> DomainSelector: ...
    def scores(self, job: Job, lines: Sequence[str]) -> list[float]: ...

@final
class AlignerData:
    def __new__(cls, method: str, raw: bool, max_length: int, corpus_bytes: int) -> AlignerData: ...
    def add_pairs(self, job: Job, pairs: _Pairs) -> None: ...
    def add_dictionary(self, job: Job, pairs: _Pairs) -> None: ...
    def train(self, job: Job, forced: Links, start: Aligner | None, model_bytes: int | None) -> Aligner: ...

@final
class Aligner:
    @staticmethod
    def read(job: Job, file: ModelFile) -> Aligner: ...
    def write(self, job: Job, write: Callable[[bytes], object]) -> None: ...
    @property
    def settings(self) -> str: ...
    @property
    def pairs(self) -> int: ...
    @property
    def raw(self) -> bool: ...
    @property
    def vocabulary_sizes(self) -> tuple[int, int]: ...
    @property
    def itg_notes(self) -> str | None: ...
    @property
    def itg_weights(self) -> list[tuple[str, float]]: ...
    def align(
        self,
        job: Job,
        text: tuple[_Pairs, _Extras],
        raw: bool,
        linking: str,
        forced: tuple[Links, int] | None,
    ) -> AlignedBatch:
        """`forced` comes with the number of pairs before these."""

def ibm4_weights() -> str:
    """The weights, as JSON, under which EMD's log-linear model is IBM model 4."""

def with_scoring(model: Aligner, chosen: str) -> Aligner:
    """The tables of an IBM model 4, scored as a mixture or as a log-linear model."""

def with_gold(job: Job, model: Aligner, pairs: _Pairs, links: Links) -> Aligner:
    """Adds tables counted from `links`, for a mixture to draw on."""

def without_counts(model: Aligner) -> Aligner:
    """The same parameters, so that an update is a pass of EM."""

@final
class ItgTraining:
    def __new__(
        cls,
        job: Job,
        base: Aligner,
        labelled: tuple[_Pairs, _Extras, Sequence[tuple[list[_Link], list[_Link]]]],
        unlabelled: tuple[_Pairs, _Extras],
        dictionary: _Pairs,
        settings: str,
    ) -> ItgTraining: ...
    @property
    def feature_names(self) -> list[str]: ...
    @property
    def folds(self) -> list[int]: ...
    @property
    def labelled(self) -> Forests: ...
    @property
    def unlabelled(self) -> Forests: ...
    def finish(self, weights: Sequence[float], blend: float, threshold: float, notes: str) -> Aligner: ...

@final
class Forests:
    def __len__(self) -> int: ...
    def subset(self, indexes: Sequence[int]) -> Forests: ...
    def expect(self, job: Job, what: str, weights: Sequence[float]) -> tuple[float, list[float]]: ...
    def posteriors(self, job: Job, weights: Sequence[float]) -> list[list[tuple[_Link, float, float]]]: ...

@final
class AlignedBatch:
    @property
    def unusual_spaces(self) -> list[int]: ...
    def rows(self) -> list[tuple[list[_Link], list[float], float | None]]:
        """Each pair's links, their probabilities and its score."""

    def scores(self) -> list[float | None]: ...
    def skipped(self) -> tuple[list[int], list[int]]:
        """The pairs with an empty side, and those with too long a one."""

    def pharaoh(self, job: Job, by_target: bool) -> str: ...

@final
class LinkCounts:
    def __new__(cls) -> LinkCounts: ...
    @staticmethod
    def of_model(job: Job, model: Aligner) -> LinkCounts: ...
    def add(self, job: Job, aligned: AlignedBatch, weights: Sequence[float]) -> None: ...
    def finish(self, job: Job) -> Translations: ...

@final
class Translations:
    def sources(self) -> list[str]: ...
    def of(self, source: str, pruning: str) -> list[tuple[str, float, float, float]]:
        """Each target, its probability, the source's given it, and their count."""

@final
class Links:
    def __new__(cls) -> Links: ...
    def append(self, links: Sequence[_Link]) -> None: ...
    def extend(self, aligned: AlignedBatch) -> None: ...
    def __len__(self) -> int: ...

def merge_pharaoh(
    job: Job, first: Sequence[str], second: Sequence[str], heuristic: str, invert: bool
) -> str | None:
    """None if a line holds more than links."""

def check_bounds(links: Sequence[_Link], lengths: Sequence[int], number: int) -> None: ...
def symmetrize(first: Sequence[_Link], second: Sequence[_Link], heuristic: str) -> list[_Link]: ...
def token_offsets(line: str, raw: bool) -> list[tuple[int, int]]:
    """The start and end of each token, in characters."""

@final
class Glossary:
    def __new__(cls, entries: Sequence[tuple[str, str]], tokenized: bool) -> Glossary: ...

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
    def table_features(self) -> list[tuple[str, list[str], int]]:
        """Each table's name, the names of its scores, and how many translations of a phrase are tried."""

    @property
    def longest_phrase(self) -> int: ...
    @property
    def search(self) -> str: ...
    @property
    def language_models(self) -> list[tuple[str, list[int], list[int]]]:
        """Each model's name, n-grams by order, and orders with fixed discounts."""

    @property
    def sequence_models(self) -> list[tuple[str, list[int]]]:
        """Each model's name and n-grams by order."""

    def revised(self, weights: Sequence[float], notes: str) -> Translator: ...
    def with_language_models_scaled(self, factor: float) -> Translator: ...
    def with_moses_features(self) -> Translator: ...
    @property
    def language_model_weight(self) -> float: ...
    @property
    def can_adapt(self) -> bool: ...
    def translate(
        self, job: Job, lines: Sequence[str], search: _Search
    ) -> list[tuple[list[_Entry], tuple[float, list[float]] | None]]:
        """Each line's n-best list, and any confidence with its predictors."""

    def write_moses_lists(
        self, job: Job, lines: Sequence[str], search: _Search, first: int, write: Callable[[bytes], object]
    ) -> None: ...
    def consensus(self, job: Job, lists: Sequence[Sequence[tuple[str, float]]]) -> list[list[float]]: ...

@final
class MosesImport:
    def __new__(
        cls, orientations: str, distortion_limit: int, table_limit: int, weights: dict[str, float]
    ) -> MosesImport: ...
    @staticmethod
    def feature_names() -> tuple[list[str], list[list[str]], list[str]]: ...
    def read_arpa(self, job: Job, name: str, arpa: Iterable[bytes]) -> int: ...
    def read_reordering(self, job: Job, batch: tuple[int, Sequence[str]], spec: str) -> None: ...
    def read_phrases(self, job: Job, batch: tuple[int, Sequence[str]], spec: str) -> None: ...
    def end_table(self, job: Job, spec: str) -> None: ...
    def finish(self) -> Translator: ...

@final
class MosesExport:
    def __new__(cls, model: Translator) -> MosesExport: ...
    def source_line(self, line: str) -> str: ...
    def write_language_model(self, job: Job, name: str, write: Callable[[bytes], object]) -> None: ...
    def write_phrases(self, job: Job, name: str, write: Callable[[bytes], object]) -> None: ...
    def write_reordering(self, job: Job, sides: Sequence[int], write: Callable[[bytes], object]) -> None: ...

@final
class TrainingData:
    def __new__(cls, tokenized: bool) -> TrainingData: ...
    @staticmethod
    def extending(model: Translator) -> TrainingData: ...
    def add_pairs(self, job: Job, pairs: _Pairs) -> None: ...
    def add_dictionary(self, job: Job, pairs: _Pairs) -> None: ...
    def add_target_text(self, job: Job, lines: Sequence[str]) -> None: ...
    @property
    def tokenized(self) -> bool: ...
    @property
    def sizes(self) -> list[int]:
        """The tokens of the corpus, those of the target text, and the distinct words of both languages."""

    def align(self, job: Job, method: str, given: Links) -> Links: ...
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

@final
class PhraseTable:
    def mixed_into(self, job: Job, model: Translator, blend: str) -> Translator: ...
    def added_to(self, model: Translator, name: str) -> Translator: ...

@final
class InducedLexicon:
    @property
    def words(self) -> list[tuple[str, int, list[tuple[str, float]]]]: ...
    def added_to(self, job: Job, model: Translator) -> Translator: ...

@final
class MonolingualText:
    def __new__(cls, job: Job, model: Translator, lines: Sequence[Sequence[str]]) -> MonolingualText: ...
    @property
    def model(self) -> Translator: ...
    def shares_ids_with(self, model: Translator, side: int) -> bool: ...
    def word_starts(self, side: int) -> bytes: ...
    def packed_inputs(self, job: Job, side: int, rows: Sequence[int]) -> bytes: ...
    def out_of_vocabulary_rate(self, job: Job, rows: Sequence[int]) -> float: ...
    def induce(self, job: Job, clues: Sequence[str], seed: int) -> InducedLexicon: ...
    def with_language_model(
        self, job: Job, model: Translator, name: str, rows: tuple[int, Sequence[int]], order: int
    ) -> Translator: ...
    def word_probabilities(self, job: Job, model: Translator, rows: Sequence[int]) -> bytes: ...
    def reversed(self, job: Job, model: Translator, rows: Sequence[int]) -> Translator: ...
    def changed_phrases(
        self, job: Job, model: Translator, count: int
    ) -> list[tuple[str, int, str | None, str]]: ...

@final
class NbestLists:
    def __new__(
        cls,
        job: Job,
        text: MonolingualText,
        model: Translator,
        rows: tuple[int, Sequence[int]],
        search: tuple[int, int | None],
    ) -> NbestLists: ...
    @staticmethod
    def joined(
        job: Job,
        text: MonolingualText,
        model: Translator,
        rows: tuple[int, Sequence[int]],
        parts: Sequence[bytes],
    ) -> NbestLists: ...
    def arrays(self) -> list[bytes]: ...
    def texts(self, job: Job, candidates: Sequence[int]) -> list[str]: ...
    def consensus(self, job: Job, probabilities: bytes) -> bytes: ...
    def word_probabilities(self, job: Job, model: Translator) -> bytes: ...
    def bleu(self, job: Job, text: MonolingualText, rows: Sequence[int]) -> float: ...
    def phrases(self, job: Job, weights: bytes) -> PhraseTable: ...

def decode_packed(job: Job, model: Translator, inputs: bytes, search: tuple[int, int | None]) -> bytes: ...
