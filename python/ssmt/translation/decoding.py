"""The one way from lines to translations: in batches, here or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from ssmt import _core
from ssmt.data.dictionary import Dictionary
from ssmt.data.sides import SOURCE
from ssmt.errors import warn
from ssmt.formats.links import Link
from ssmt.runtime import cluster
from ssmt.runtime.arguments import batched, whole_number
from ssmt.runtime.jobs import Job
from ssmt.runtime.model_file import Model
from ssmt.translation.glossary import Glossary
from ssmt.translation.language_check import mismatch
from ssmt.translation.translation_memory import Matches, Memory

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

# This many translations are held in memory at once. The decoder's caches last for one batch.
_BATCH = 16_384
# This many lines are a fraction of a second's work, so that no worker waits long for the others at the end.
_CLUSTER_BATCH = 1_024
_LONGEST_LIST = 100_000


class Guess(NamedTuple):
    """A translation of a word that the corpus does not vouch for, and the probability that it is right."""

    source: str
    target: str
    probability: float

    @classmethod
    def all(cls, found: Iterable[tuple[str, str, float]]) -> "list[Guess]":
        return [cls(source, target, round(probability, 3)) for source, target, probability in found if target]


@dataclass(frozen=True, slots=True)
class Translation:
    """An entry of an n-best list. `links` pair source tokens with the output's `length` tokens."""

    text: str
    length: int
    score: float
    features: dict[str, float]
    links: list[Link]
    guesses: list[Guess] = field(default_factory=list)


class TranslatedLine(NamedTuple):
    """`text` is the best translation of `source`. A match in the translation memory has no n-best list."""

    source: str
    text: str
    nbest: list[Translation]
    confidence: float
    confidence_predictors: list[float]


def nbest_length(n: int) -> int:
    return whole_number("the length of an n-best list", n, 1, _LONGEST_LIST)


class Search:
    """What to find for each line. Without `with_confidence`, every confidence is 1."""

    def __init__(
        self,
        n: int = 1,
        beam: int | None = None,
        glossary: Glossary | Dictionary | None = None,
        memory: Memory | Matches | None = None,
        *,
        with_confidence: bool = False,
    ) -> None:
        self.n = nbest_length(n)
        self.beam = None if beam is None else whole_number("the beam", beam, 1, _core.WIDEST_BEAM)
        self.glossary = None if glossary is None else Glossary.of(glossary)
        self.memory = None if memory is None else Memory.of(memory)
        self.with_confidence = with_confidence

    def for_core(self, core: _core.Translator) -> tuple[int, int | None, _core.Glossary | None, bool]:
        terms = None if self.glossary is None else self.glossary.indexed(core.tokenizer)
        return self.n, self.beam, terms, self.with_confidence


# The number of a batch's first line, and its lines.
Batch: TypeAlias = tuple[int, list[str]]
# Translates a batch, and passes the results to its last argument, in order and in any number of parts.
Output: TypeAlias = Callable[[_core.Translator, _core.Job, Search, Batch, Callable[[T], object]], None]


def as_lines(
    core: _core.Translator,
    job: _core.Job,
    search: Search,
    batch: Batch,
    take: Callable[[list[TranslatedLine]], object],
) -> None:
    """The output as a `TranslatedLine` for each line."""
    lines, memory, names = batch[1], search.memory, core.feature_names
    exact = [memory.line(line) if memory else None for line in lines]
    near = [
        memory.near(line, 1) if memory and match is None else []
        for line, match in zip(lines, exact, strict=True)
    ]
    new = [line for line, match, found in zip(lines, exact, near, strict=True) if match is None and not found]
    translated = iter(core.translate(job, new, search.for_core(core)))
    with_matches = [(line, *found[0][:2]) for line, found in zip(lines, near, strict=True) if found]
    repaired = iter(core.repair(job, with_matches, search.for_core(core)) if with_matches else [])

    def result(line: str, match: str | None, has_near: object) -> TranslatedLine:
        if match is not None:
            return TranslatedLine(line, match, [], 1.0, [])
        entries, rating = next(repaired if has_near else translated)
        nbest = translations(entries, names)
        confidence, predictors = rating or (1.0, [])
        return TranslatedLine(line, nbest[0].text, nbest, round(confidence, 3), predictors)

    take(list(map(result, lines, exact, near)))


def translations(entries: "list[_core._Entry]", names: list[str]) -> list[Translation]:
    """An n-best list as the core gives it, with the names of the features."""
    return [
        Translation(*entry[:3], dict(zip(names, entry[3], strict=True)), entry[4], Guess.all(entry[5]))
        for entry in entries
    ]


def as_moses_lists(
    core: _core.Translator, job: _core.Job, search: Search, batch: Batch, take: Callable[[bytes], object]
) -> None:
    """The output as Moses' n-best lists in UTF-8, each passed on as soon as it is found."""
    core.write_moses_lists(job, batch[1], search.for_core(core), batch[0], take)


def decode(
    model: Model[_core.Translator],
    lines: Iterable[str],
    search: Search,
    output: Output[T],
    take: Callable[[T], object],
    *,
    first: int = 0,
    threads: int | None = None,
    client: "Client | None" = None,
) -> int:
    """Streams the translations of `lines` to `take`, in the form of `output`. Returns the number of lines."""
    held = 1 if output is as_moses_lists and client is None else search.n
    size = max(1, min(_BATCH // held, _BATCH if client is None else _CLUSTER_BATCH))
    batches = _with_language_check(
        model, zip(count(first, size), batched(lines, size), strict=False), threads
    )
    done = 0
    work = partial(_decode_batch, model, search, output)
    if client is None:
        for batch in batches:
            work(batch, take, threads)
            done += len(batch[1])
    else:
        for batch, parts in cluster.mapped(client, partial(_collected, work), batches):
            for part in parts:
                take(part)
            done += len(batch[1])
    return done


def _with_language_check(
    model: Model[_core.Translator], batches: Iterable[Batch], threads: int | None
) -> Iterator[Batch]:
    """Warns once of text that does not suit the model. It is translated, as a text may mix languages."""
    problem = None
    for batch in batches:
        if problem is None:
            core, check_pages = model.core_for_decoding(0, threads)
            problem = mismatch(core, batch[1], SOURCE, "the text", "use a model for the other direction")
            check_pages()
            if problem:
                warn(problem)
        yield batch


def _decode_batch(
    model: Model[_core.Translator],
    search: Search,
    output: Output[T],
    batch: Batch,
    take: Callable[[T], object],
    threads: int | None,
) -> None:
    core, check_pages = model.core_for_decoding(len(batch[1]), threads)

    def take_checked(part: T) -> None:
        check_pages()
        take(part)

    with Job(threads) as job:
        output(core, job, search, batch, take_checked)


def _collected(work: Callable[..., None], batch: Batch, threads: int) -> list[Any]:
    parts: list[Any] = []
    work(batch, parts.append, threads)
    return parts
