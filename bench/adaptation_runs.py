"""The rows of the adaptation table, for one setting and one seed."""

import sys
from dataclasses import dataclass, field, fields, replace
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

import data
import numpy as np
import ssmt
from sacrebleu import CHRF
from scipy.stats import spearmanr
from scores import p_value
from ssmt import DevSet, Translator
from ssmt._core import CLUES
from ssmt.data.sides import SOURCE
from ssmt.semisupervised import (
    ImportanceSampling,
    Mixture,
    NbestLists,
    Sample,
    length_normalized,
    per_word_score,
)
from ssmt.semisupervised.adaptation.recipe import Recipe
from ssmt.semisupervised.history import run_rounds
from ssmt.semisupervised.monolingual import MonolingualText

_PAPER_SENTENCES = 500
_PAPER_ROUNDS = 3
_PAPER_NBEST = 21
_QUICK_LINES = 200


@dataclass(frozen=True)
class Run:
    name: str
    split: str
    seed: int
    details: bool
    folder: Path
    quick: bool


class _Induced(Exception):
    """Ends a run of the recipe as soon as it has its words."""


@dataclass
class _Measuring:
    run: Run
    text: data.AdaptationSet
    figures: dict[str, float] = field(default_factory=dict)
    # How far a model moved the criterion, and BLEU.
    judged: list[tuple[float, float]] = field(default_factory=list)

    def train(self, pairs: data.Bitext, targets: list[str]) -> Translator:
        """Settings share their corpora, so each model is trained once."""
        seed = self.run.seed
        path = self.run.folder / sha256(ascii([pairs, targets, seed]).encode()).hexdigest()
        if not path.exists():
            options = {"target_text": targets, "tokenized": True, "seed": seed, "threads": 1}
            Translator.train(pairs.pairs(), self.text.tune.pairs(), **options).save(path)
        return Translator.load(path, threads=1)

    def bleu(self, model: Translator, lines: int | None = None) -> float:
        return model.dev_bleu(self.text.scored[:lines].pairs(), threads=1)

    def recipe(self, model: Translator, *, with_target: bool) -> None:
        text, scored, figures = self.text, self.text.scored, self.figures
        targets = text.targets if with_target else []
        title = "Source and target" if with_target else "Source"
        baseline = self.train(text.train, targets) if with_target else model
        before = figures[f"**{title}**: baseline BLEU"] = self.bleu(baseline)
        sources = text.sources if scored.sources == text.sources else text.sources + scored.sources

        steps: list[tuple[str, Translator]] = []
        monolingual = MonolingualText(model, sources, targets, threads=1)
        recipe = Recipe(monolingual, seed=self.run.seed, on_step=lambda *step: steps.append(step))
        adapted = run_rounds(recipe, recipe.start(), None).best or model
        output, old = (found.translate(scored.sources, threads=1) for found in (adapted, baseline))
        after = self.bleu(adapted)
        figures[f"**{title}: gain**"] = after - before
        figures[f"{title}: largest p"] = p_value(output, old, scored.targets)
        figures[f"{title}: names kept, %"] = self._names_kept(output)
        if not self.run.details:
            return

        options = {"target_text": targets, "seed": self.run.seed, "threads": 1}
        inductive = ssmt.adapt(model, source_text=text.sources, **options)
        figures[f"{title}: gain without the scored sentences"] = self.bleu(inductive) - before
        with_dev = ssmt.adapt(model, source_text=sources, dev=text.tune.pairs(), **options)
        figures[f"{title}: gain with `--dev`"] = self.bleu(with_dev) - before

        scores, first_round = {"": before}, dict(reversed(steps))
        names = list(dict(steps))
        for previous, step in pairwise(["", *names]):
            scores[step] = self.bleu(first_round[step])
            figures[f"{title}: + {step}"] = scores[step] - scores[previous]
        if with_target:
            figures[f"{title}: + the second round"] = after - scores[names[-1]]
        for clue in CLUES:
            without = self.bleu(self._induced(model, sources, options, set(CLUES) - {clue}))
            figures[f"{title}: induction, what {clue} adds"] = scores["induced words"] - without
        self._check_criterion(recipe, monolingual, steps[-1][1], first_round["induced words"])

    def _induced(self, model: Translator, sources: list[str], options: dict, clues: set[str]) -> Translator:
        def stop(step: str, found: Translator) -> None:
            if step == "induced words":
                raise _Induced(found)

        try:
            return ssmt.adapt(model, source_text=sources, clues=clues, on_step=stop, **options)
        except _Induced as stopped:
            return stopped.args[0]

    def _check_criterion(
        self, recipe: Recipe, monolingual: MonolingualText, last: Translator, sound: Translator
    ) -> None:
        """Scores the run's models after induction and at its end, and two that are meant to be worse."""
        overweighted = sound.with_weights(
            {name: 2.5 * weight for name, weight in sound.language_model_weights.items()}
        )
        lists = NbestLists(
            monolingual, sound, _PAPER_NBEST, rows=monolingual.rows(SOURCE)[-len(self.text.scored) :]
        )
        drawn = ImportanceSampling()(lists, length_normalized(lists), np.random.default_rng(self.run.seed))
        overtrained = Mixture(share=0.8, fill=1)(sound, Sample(lists, drawn))
        chain = [monolingual.model, sound, last]
        scores = {m: (recipe.criterion.score(m), self.bleu(m)) for m in [*chain, overweighted, overtrained]}
        for old, new in [*pairwise(chain), (sound, overweighted), (sound, overtrained)]:
            self.judged.append((scores[new][0] - scores[old][0], scores[new][1] - scores[old][1]))

    def _names_kept(self, output: list[str]) -> float:
        """The percentage of out-of-vocabulary words that are copied, of those that the reference copies."""
        known = {word for line in self.text.train.sources for word in line.split()}
        lines = zip(self.text.scored.sources, self.text.scored.targets, output, strict=True)
        kept = [w in ours.split() for f, e, ours in lines for w in set(f.split()) & set(e.split()) - known]
        return 100 * sum(kept) / len(kept)

    def paper(self, model: Translator) -> None:
        """As in the paper, U is 500 of the scored sentences, and BLEU is on those."""
        text, size = self.text, _PAPER_SENTENCES
        before = self.figures["**The paper's methods**: baseline BLEU on U"] = self.bleu(model, size)
        doubled = self.train(text.train + text.more, [])
        self.figures["Twice the parallel text"] = self.bleu(doubled, size) - before
        sampling = {"k": size, "max_rounds": _PAPER_ROUNDS, "tolerance": 0}
        retraining = {"method": "yarowsky", "corpus": text.train.pairs(), **sampling}
        for row, options in {
            "MT-Yarowsky, n = 21": {"n": 21, **retraining},
            "MT-Yarowsky, n = 21, `--score per-word`": {"n": 21, "score": "per-word", **retraining},
            "MT-Yarowsky, n = 2": {"n": 2, **retraining},
            "Mixture": {"method": "mixture", **sampling},
            "Extra table": {"method": "extra-table", "dev": DevSet.of(text.tune.pairs())},
        }.items():
            adapted = ssmt.adapt(model, source_text=text.scored.sources[:size], threads=1, **options)
            self.figures[row] = self.bleu(adapted, size) - before

    def sampler(self, model: Translator) -> None:
        """What the paper's sampler prefers, under each reading of its score."""
        scored = self.text.scored[:_PAPER_SENTENCES]
        monolingual = MonolingualText(model, scored.sources, threads=1)
        lists = NbestLists(monolingual, monolingual.model, _PAPER_NBEST)
        best = zip(lists.pairs(lists.firsts), scored.targets, strict=True)
        chrf = [CHRF().sentence_score(output, [reference]).score for (_, output), reference in best]
        self.figures["**The sampler**: best translations among the candidates, %"] = (
            100 * len(scored) / len(lists)
        )
        for name, score in {"length": length_normalized, "per-word": per_word_score}.items():
            shares = score(lists) / score(lists).sum()
            self.figures[f"`{name}`: best translations among the draws, %"] = 100 * shares[lists.firsts].sum()
            by_sentence = np.bincount(lists.sentences, shares) / np.bincount(lists.sentences)
            for what, values in {"length": lists.lengths[lists.firsts], "chrF": chrf}.items():
                row = f"`{name}`: rank correlation of a sentence's score with its {what}"
                self.figures[row] = spearmanr(by_sentence, values).statistic


def measure(run: Run) -> tuple[dict[str, float], list[tuple[float, float]]]:
    text = data.adaptation_set(run.name, run.split)
    if run.quick:
        text = replace(text, **{part.name: getattr(text, part.name)[:_QUICK_LINES] for part in fields(text)})
        text = replace(text, tune=text.tune[:20], scored=text.scored[:40])
    measuring = _Measuring(run, text)
    model = measuring.train(measuring.text.train, [])
    measuring.recipe(model, with_target=False)
    measuring.recipe(model, with_target=True)
    if run.details:
        measuring.paper(model)
        measuring.sampler(model)
    print(run, measuring.figures, measuring.judged, file=sys.stderr, flush=True)
    return measuring.figures, measuring.judged
