"""`adapt`: runs the default recipe, or a published method of self-training."""

import logging
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, Any

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.data.dev_set import DevSet
from ssmt.data.forced_links import LinkRows
from ssmt.data.typography import Typography
from ssmt.errors import InputError, warn
from ssmt.runtime.arguments import DEFAULT_SEED, one_of, sentences
from ssmt.runtime.files import StrPath
from ssmt.runtime.output import check_output
from ssmt.semisupervised.adaptation.checkpoint import Checkpoint
from ssmt.semisupervised.adaptation.recipe import Recipe
from ssmt.semisupervised.adaptation.with_corpus import trained_anew
from ssmt.semisupervised.history import Round, run_rounds
from ssmt.semisupervised.monolingual import MonolingualText
from ssmt.semisupervised.self_training.nbest_lists import NbestLists
from ssmt.semisupervised.self_training.scoring import Score, confidence, length_normalized, per_word_score
from ssmt.semisupervised.self_training.selection import ImportanceSampling, Select, Threshold, TopK, keep_all
from ssmt.semisupervised.self_training.updating import ExtraTable, Mixture, Retraining, Update
from ssmt.semisupervised.self_training.yarowsky import SelfTraining
from ssmt.translation.language_check import check_dev_set, check_monolingual
from ssmt.translation.translator import Translator

if TYPE_CHECKING:
    from distributed import Client

METHODS = ("auto", "yarowsky", "mixture", "extra-table")
DEFAULT_THRESHOLD = 0.85
SCORES = {"length": length_normalized, "per-word": per_word_score, "confidence": confidence}
# Each entry makes a rule from `adapt`'s options. It removes those that it uses, and the rest are refused.
SELECTIONS: dict[str, Callable[[dict[str, Any]], Select]] = {
    "sample": lambda options: ImportanceSampling(options.pop("k", None)),
    "threshold": lambda options: Threshold(options.pop("threshold", DEFAULT_THRESHOLD)),
    "top": lambda options: TopK(options.pop("k", None)),
    "all": lambda options: keep_all,
}

_log = logging.getLogger(__name__)


def adapt(
    model: Translator,
    *,
    source_text: Iterable[str] = (),
    target_text: Iterable[str] = (),
    method: str = "auto",
    dev: DevSet | Pairs | None = None,
    max_rounds: int | None = None,
    clues: Collection[str] | None = None,
    corpus: Pairs | None = None,
    aligner: str | Aligner | None = None,
    alignments: LinkRows | None = None,
    label: Callable[..., NbestLists] | None = None,
    score: str | Score | None = None,
    select: str | Select | None = None,
    n: int | None = None,
    k: int | None = None,
    threshold: float | None = None,
    share: float | None = None,
    scale: float | None = None,
    tolerance: float | None = None,
    checkpoint: StrPath | None = None,
    report: StrPath | None = None,
    on_round: Callable[[Round], object] | None = None,
    on_step: Callable[[str, Translator], object] | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Translator:
    """A new model that has learned from monolingual text in either language; `model` is unchanged.

    With the model's `corpus`, the method `auto` trains it anew, as `Translator.train` does with these texts.
    `clues` and `on_step` are for `auto`, and the keywords from `label` to `tolerance` for the other
    methods. With a `checkpoint` folder, a run that was stopped resumes when it is repeated. `report` is an
    HTML file to write. With a Dask `client`, its workers label the text.
    """
    one_of("the method", method, METHODS)
    check_output(report, [])
    sources, targets = [*sentences("source_text", source_text)], [*sentences("target_text", target_text)]
    # A repeated line would be held out and learned from at once.
    targets = list(dict.fromkeys(map(Typography.recorded(model.notes.get("typography")), targets)))
    dev = None if dev is None else DevSet.of(dev)
    of_recipe = _given({"clues": clues if clues is None else sorted(clues), "on_step": on_step})
    of_loop = _given({"label": label, "score": score, "select": select, "n": n, "k": k})
    of_loop |= _given({"threshold": threshold, "share": share, "scale": scale, "tolerance": tolerance})
    options, unused = (of_recipe, of_loop) if method == "auto" else (of_loop, of_recipe)
    if unused:
        warn(f"the method {method} has no use for {', '.join(unused)}; choose another method to set them")
    if method == "auto" and corpus is not None:
        _check_inputs(method, sources, targets, None)
        unused = _given({"checkpoint": checkpoint, "report": report, "on_round": on_round}) | of_recipe
        if unused:
            raise InputError(
                f"with a corpus, the model is trained anew, which has no use for {', '.join(unused)}"
            )
        links = (aligner, alignments)
        return trained_anew(model, corpus, (sources, targets), dev, links, max_rounds, seed, threads, client)
    retraining = (
        Retraining(corpus, aligner, alignments) if corpus is not None and method == "yarowsky" else None
    )
    if method != "yarowsky" and (corpus, aligner, alignments) != (None, None, None):
        warn(f"the method {method} does not retrain, so the corpus is not used")
    _check_inputs(method, sources, targets, retraining)
    for side, lines in enumerate([sources, targets]):
        check_monolingual(model.core, lines, side)
    if dev is not None:
        check_dev_set(model.core, dev.sources, dev.references)
        # A language model that had read the references would be given far too much weight.
        references = {line.strip() for found in dev.references for line in found}
        targets = [line for line in targets if line.strip() not in references]
    store = None
    if checkpoint is not None:
        # The number of rounds is no part of the key, so that a finished run can be extended.
        settings = [part for item in options.items() if item[0] != "on_step" for part in item]
        corpora = [*vars(dev).values()] if dev else []
        corpora += vars(retraining).values() if retraining else []
        store = Checkpoint(checkpoint, [model, method, sources, targets, *corpora, *settings, seed])

    # Dev BLEU can only show what was learned if the dev set's sources are learned from too.
    dev_sources = dev.sources if dev and method in ("auto", "extra-table") else []
    text = MonolingualText(model, sources + dev_sources, targets, threads, client)
    options |= _given({"max_rounds": max_rounds, "seed": seed})
    rounds = (
        Recipe(text, dev, **options) if method == "auto" else _loop(method, text, dev, retraining, options)
    )
    # Scoring the given model also calibrates the criterion, so a resumed run does that again.
    start = rounds.start()
    history = run_rounds(rounds, (store and store.saved) or start, on_round, store.save if store else None)
    if history.best:
        adapted = history.best.with_notes(
            {"adapted": [*model.notes.get("adapted", []), method], "dev_bleu": None}
        )
    else:
        _log.info("no round helped, so the model stays as it was")
        adapted = model
    if report is not None:
        from ssmt.semisupervised.adaptation.report import write_report

        words = rounds.lexicon.words if isinstance(rounds, Recipe) and history.best else []
        write_report(report, method, text, range(len(sources)), (model, adapted), history, words)
    return adapted


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _check_inputs(method: str, sources: list[str], targets: list[str], retraining: Retraining | None) -> None:
    if method == "auto":
        if not sources and not targets:
            raise InputError(
                "there is no text to adapt to; give sentences as --source-text, --target-text or both"
            )
    elif targets:
        raise InputError(f"the method {method} learns from source text alone; use auto for target text")
    elif not sources:
        raise InputError("the source text is empty; give sentences to adapt to")
    elif method == "yarowsky" and retraining is None:
        raise InputError(
            "MT-Yarowsky retrains the model, which keeps no sentences; "
            "give its parallel text again with --corpus"
        )


def _loop(
    method: str, text: MonolingualText, dev: DevSet | None, update: Update | None, options: dict[str, Any]
) -> SelfTraining:
    """The loop of a published method. `update` is given for the method that retrains."""
    if method == "mixture":
        share = options.pop("share", Mixture.share)
        update = Mixture(share, fill=share)
    elif update is None:
        options = {"score": "confidence", "select": "threshold", "max_rounds": 1, **options}
        update = ExtraTable(dev, options["seed"])
    if isinstance(score := options.get("score"), str):
        options["score"] = SCORES[one_of("the score", score, SCORES)]
    if isinstance(select := options.get("select", "sample"), str):
        options["select"] = SELECTIONS[one_of("the selection", select, SELECTIONS)](options)
    for name in options.keys() & {"k", "threshold", "share"}:
        option = "--samples" if name == "k" else f"--{name}"
        raise InputError(f"this method and selection have no use for {name} ({option}); leave it out")
    return SelfTraining(text, dev, update, **options)
