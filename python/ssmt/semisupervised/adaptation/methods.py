"""From a method's name and options to a run of it."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ssmt import _core
from ssmt.data.corpus import Corpus
from ssmt.data.dev_set import DevSet
from ssmt.errors import InputError, warn
from ssmt.runtime.arguments import DEFAULT_SEED, one_of
from ssmt.runtime.files import StrPath
from ssmt.runtime.jobs import Job
from ssmt.runtime.output import check_output
from ssmt.semisupervised.adaptation.language_check import check_sides
from ssmt.semisupervised.adaptation.recipe import CLUES, Adaptation, Recipe
from ssmt.semisupervised.history import Journal, Round
from ssmt.semisupervised.monolingual import Texts, sentences
from ssmt.semisupervised.self_training.scoring import confidence, length_normalized
from ssmt.semisupervised.self_training.selection import ImportanceSampling, Threshold, TopK, keep_all
from ssmt.semisupervised.self_training.updating import ExtraTable, Mixture, Retraining
from ssmt.semisupervised.self_training.yarowsky import SelfTraining
from ssmt.translation.translator import Translator

if TYPE_CHECKING:
    from distributed import Client

METHODS = ("auto", "yarowsky", "mixture", "extra-table")
SCORES = {"length": length_normalized, "confidence": confidence}
SELECTIONS = ("sample", "threshold", "top", "all")
DEFAULT_THRESHOLD = 0.85

_LOOP_OPTIONS = ("n", "k", "scale", "tolerance", "score", "select", "threshold", "share", "label")

_log = logging.getLogger(__name__)


def adapt(
    model: Translator,
    *,
    source_text: Iterable[str] = (),
    target_text: Iterable[str] = (),
    method: str = "auto",
    corpus: Corpus | Iterable[tuple[str, str]] | None = None,
    dev: DevSet | Iterable[tuple[str, str]] | None = None,
    checkpoint: StrPath | None = None,
    report: StrPath | None = None,
    on_round: Callable[[Round], object] | None = None,
    threads: int | None = None,
    client: "Client | None" = None,
    **options: Any,
) -> Translator:
    """A new model that has learned from untranslated text in either language; `model` is unchanged.

    With a `checkpoint` folder, a run that was stopped goes on when it is repeated. `report` is an HTML file
    to write. `options` are the fields of `Recipe` for the method `auto`, and of `SelfTraining` for the
    others, where `score` and `select` may also be names. With a Dask `client`, its workers label the text.
    """
    one_of("the method", method, METHODS)
    check_output(report, [])
    sources, targets = sentences("source_text", source_text), sentences("target_text", target_text)
    corpus = None if corpus is None else Corpus.of(corpus)
    dev = None if dev is None else DevSet.of(dev)
    if corpus is not None and method != "yarowsky":
        warn(f"the method {method} does not retrain, so the corpus is not used")
    if method == "auto":
        plan: Recipe | SelfTraining = _recipe(sources + targets, options)
    else:
        plan = _loop(method, sources, targets, corpus, dev, dict(options))
    inputs = [method, sources, targets, corpus, dev and (dev.sources, dev.references)]
    journal = Journal(on_round, checkpoint, "" if checkpoint is None else _key(model, inputs, options))
    # Weights and rounds can be judged on the dev set only if it is learned from as the text is.
    dev_sources = dev.sources if dev and method in ("auto", "extra-table") else []
    texts = Texts(model, sources + dev_sources, targets, threads, client)
    check_sides(texts)
    words = []
    if isinstance(plan, Recipe):
        run = Adaptation(plan, texts, range(len(sources)), dev)
        run.run(journal)
        words = run.words if journal.best else []
    else:
        plan.run(texts, dev, journal)
    if not journal.best:
        _log.info("no round helped, so the model stays as it was")
    adapted = _noted(journal.best, method) if journal.best else model
    if report is not None:
        from ssmt.semisupervised.adaptation.report import write_report

        write_report(report, method, texts, range(len(sources)), (model, adapted), journal, words)
    return adapted


def _recipe(text: list[str], options: dict[str, Any]) -> Recipe:
    if not text:
        raise InputError(
            "there is no text to adapt to; give sentences as --source-text, --target-text or both"
        )
    if unused := [name for name in options if name in _LOOP_OPTIONS]:
        warn(f"the method auto has no use for {', '.join(unused)}; choose another method to set them")
    return Recipe(**{name: value for name, value in options.items() if name not in unused})


def _loop(
    method: str,
    sources: list[str],
    targets: list[str],
    corpus: Corpus | None,
    dev: DevSet | None,
    options: dict[str, Any],
) -> SelfTraining:
    if targets:
        raise InputError(f"the method {method} learns from source text alone; use auto for target text")
    if not sources:
        raise InputError("the source text is empty; give sentences to adapt to")
    if method == "yarowsky":
        if corpus is None:
            raise InputError(
                "MT-Yarowsky retrains the model, which keeps no sentences; "
                "give its parallel text again with --corpus"
            )
        options["update"] = Retraining(corpus)
    elif method == "mixture":
        share = options.pop("share", Mixture.share)
        options["update"] = Mixture(share, fill=share)
    else:
        options = {"score": "confidence", "select": "threshold", "max_rounds": 1, **options}
        options["update"] = ExtraTable(dev, options.get("seed", DEFAULT_SEED))
    if isinstance(score := options.get("score", "length"), str):
        options["score"] = SCORES[one_of("the score", score, SCORES)]
    if isinstance(select := options.get("select", "sample"), str):
        if one_of("the selection", select, SELECTIONS) == "threshold":
            options["select"] = Threshold(options.pop("threshold", DEFAULT_THRESHOLD))
        elif select == "all":
            options["select"] = keep_all
        else:
            options["select"] = (TopK if select == "top" else ImportanceSampling)(options.pop("k", None))
    for name in options.keys() & {"k", "threshold", "share"}:
        raise InputError(f"this method and selection have no use for {name}; leave it out")
    return SelfTraining(**options)


def _noted(model: Translator, method: str) -> Translator:
    notes = json.loads(model.core.notes)
    notes |= {"adapted": [*notes.get("adapted", []), method], "dev_bleu": None}
    return Translator(model.core.revised(model.core.weights, json.dumps(notes)))


def _key(model: Translator, inputs: list[Any], options: Mapping[str, Any]) -> str:
    """A digest of all that decides the rounds. Their number does not, so a run can be extended."""
    digest = hashlib.sha256(_core.__version__.encode())
    with Job() as job:
        model.core.write(job, digest.update)
    settings = {name: getattr(value, "__qualname__", value) for name, value in sorted(options.items())}
    settings["clues"] = sorted(settings.get("clues", CLUES))
    for part in [*inputs, settings | {"max_rounds": None, "on_step": None}]:
        for piece in part.batches(10_000) if isinstance(part, Corpus) else [part]:
            digest.update(ascii(piece).encode())
    return digest.hexdigest()
