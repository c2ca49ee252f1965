"""The decoding speed of ssmt and Moses2 on one Moses system, and of ssmt on a model that it trained.

SSMT_DATA names the folder of data sets. SSMT_PEERS names that of Moses' programs; without it, only ssmt is
measured, and the system to import is made by `ssmt export`. A "native" model is one that ssmt trained.

Decoding times leave out start-up, which is measured by running the same command on empty input.
"""

import re
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import data
import moses
import ours
import ssmt
from options import common_parser, count, parse
from programs import Usage, Workspace, prepare, workspace
from report import OURS, Figure, Report
from ssmt.moses.names import PENALTIES

BEAMS = (3, 5, 8, 12, 16, 20, 25, 35, 50, 70, 100, 140, 200, 280, 400, 560, 800)
TOLERANCE = 1e-3
# The long text starts five times its own length into Europarl: by default, after the training pairs.
_SKIPPED_PER_LONG_LINE = 5
_EMPTY_INPUT = Path("/dev/null")


@dataclass(frozen=True)
class Point:
    setting: int
    seconds: float
    score: float


def parse_options() -> Namespace:
    parser = common_parser(__doc__, (OURS,), peers=("moses",))
    add = parser.add_argument
    add("--size", type=count, default=25_000, metavar="N", help="training pairs")
    add("--moses-folder", type=Path, metavar="FOLDER", help="keeps the Moses system, to use it again")
    add("--native", type=Path, metavar="MODEL", help="a native model of the same text (default: train one)")
    add("--text", choices=["dev", "test"], default="test", help="what to translate")
    add("--lines", type=count, metavar="N", help="use only the first N lines of the dev and test sets")
    add("--long-lines", type=count, default=20_000, metavar="N", help="lines for timing two threads")
    add("--line-lengths", nargs="+", type=count, default=[10_000, 100_000], metavar="N", help="words a line")
    add("--pop-limits", nargs="+", type=count, default=[50, 400, 1000], metavar="N", help="Moses2's")
    add("--threads", nargs="+", type=count, default=[1, 2], metavar="N", help="to compare the decoders on")
    add("--plot", type=Path, metavar="FILE", help="draw score against time here; needs matplotlib")
    return parse(
        parser, size=300, lines=20, long_lines=100, line_lengths=[1000], pop_limits=[50], threads=[1]
    )


def main() -> None:
    options = parse_options()
    prepare(moses.PROGRAMS if "moses" in options.systems else ())
    report = Report(options.json)
    text = data.europarl(options.size, options.lines, options.lines, tokenized=True)
    with workspace(train=text.train, dev=text.dev, test=text.test) as space:
        bench = Bench(report, space, options)
        native = (options.native or space.folder / "native.ssmt").absolute()
        if OURS in options.systems:
            if options.native is None:
                ours.train(space, native.name, tokenized=True, tuning_seed=1)
            bench.measure_costs("Native model", native)
        if "moses" in options.systems:
            with moses_system(options.moses_folder, text) as folder:
                if OURS in options.systems:
                    bench.compare_systems(folder, native)
                bench.compare_decoders(folder)
        else:
            ours.export_moses(space, str(native), "exported")
            bench.measure_costs("Imported model", bench.import_system(space.folder / "exported/moses.ini"))
    print(report.table())


@contextmanager
def moses_system(folder: Path | None, text: data.TranslationSet) -> Iterator[Path]:
    """The folder of a tuned system. binarised.ini names its binary files, and pruned.ini its text files."""
    with workspace(folder) as space:
        if not (space.folder / "pruned.ini").exists():
            space.write_bitexts(train=text.train, dev=text.dev)
            system = moses.Moses(space)
            system.train_language_model("train.tgt")
            system.train_phrases("train")
            system.tune("dev", 6)
            system.write_configurations()
        yield space.folder


class Bench:
    def __init__(self, report: Report, space: Workspace, options: Namespace) -> None:
        self._report = report
        self._space = space
        self._options = options
        self._source = space.folder / f"{options.text}.src"
        self._lines = list(space.read(self._source.name))
        self._words = [word for line in self._lines for word in line.split()]

    def _add(self, case: str, measure: str, system: str, value: float, note: str = "") -> None:
        self._report.add(Figure(case, measure, system, value, note=note))

    def _seconds(self, run: Callable[[Path], Usage], source: Path) -> float:
        return median(run(source).seconds for _ in range(self._options.repeats))

    def _translate(self, model: Path, options: str = "", threads: int = 1) -> Callable[[Path], Usage]:
        return lambda source: ours.translate(self._space, str(model), str(source), "output", options, threads)

    def _moses2(self, folder: Path, options: str, threads: int = 1) -> Callable[[Path], Usage]:
        command = f"cd {folder} && moses2 -f binarised.ini -threads {threads} -search-algorithm 1 {options}"
        return lambda source: self._space.run(f"{command} < {source} > {self._space.folder / 'output'}")

    def compare_systems(self, folder: Path, native: Path) -> None:
        """Runs each decoder on its own model: ssmt with the default beam, Moses2 at the narrow pop limit."""
        limit = f"-cube-pruning-pop-limit {moses.NARROW_POP_LIMIT}"
        for threads in self._options.threads:
            runs = {"Moses": self._moses2(folder, limit, threads), OURS: self._translate(native, "", threads)}
            for system, run in runs.items():
                start, case = self._seconds(run, _EMPTY_INPUT), f"Own models, {_threads(threads)}"
                seconds = self._seconds(run, self._source) - start
                self._report.add(Figure(case, "Decoding", system, seconds, "s", f"{start:.2f} s to start"))

    def import_system(self, ini: Path) -> Path:
        """Times the import, and returns the model's file."""
        path = self._space.folder / "imported.ssmt"
        usage = ours.import_moses(self._space, str(ini), path.name)
        self._report.add_time("Imported model", "Import", OURS, [usage])
        return path

    def compare_decoders(self, folder: Path) -> None:
        """Runs both decoders on the Moses system in `folder`."""
        path = self.import_system(folder / "pruned.ini")
        files = [folder / "lm.binary", *(folder / "probing").iterdir()]
        self._add("Binarised files", "Megabytes", "Moses", sum(file.stat().st_size for file in files) / 1e6)
        model = ssmt.Translator.load(path)
        self._compare_features(folder, model)
        curves = {threads: self._curves(folder, model, path, threads) for threads in self._options.threads}
        if self._options.plot:
            plot(self._options.plot, curves, len(self._words))
        self.measure_costs("Imported model", path)

    def _compare_features(self, folder: Path, model: ssmt.Translator) -> None:
        """Translations with the same text and the same total score are taken to be the same derivation."""
        lists = self._space.folder / "nbest"
        self._moses2(folder, f"-cube-pruning-pop-limit 400 -n-best-list {lists} 1")(self._source)
        rows = [line.split("|||") for line in self._space.read("nbest")]
        best = {int(row[0]): row[1:] for row in reversed(rows)}
        differences, same_text = [], 0
        for number, (found,) in enumerate(model.nbest(self._lines, 1, beam=100)):
            text, features, score = best[number]
            same_text += text.strip() == found.text
            if text.strip() == found.text and abs(float(score) - found.score) < TOLERANCE * max(
                1, -found.score / 100
            ):
                theirs = dict(re.findall(r"(\S+)= ((?:[-\d.e]+ )+)", features))
                for name, values in in_moses_terms(found.features).items():
                    pairs = zip(values, map(float, theirs[name].split()), strict=True)
                    differences.append(max(abs(a - b) / max(1, abs(b)) for a, b in pairs))
        agreeing = len(differences) // len(in_moses_terms(model.weights))
        note = f"of {same_text:,} with the same text, and {len(self._lines):,} in all"
        self._add("Imported model", "Best translations with Moses2's score", OURS, agreeing, note)
        self._add(
            "Imported model", "Largest difference of a feature, per million", OURS, 1e6 * max(differences)
        )

    def _curves(
        self, folder: Path, model: ssmt.Translator, path: Path, threads: int
    ) -> dict[str, list[Point]]:
        their_start = self._seconds(self._moses2(folder, "", threads), _EMPTY_INPUT)
        our_start = self._seconds(self._translate(path, "", threads), _EMPTY_INPUT)
        theirs = []
        for limit in self._options.pop_limits:
            run = self._moses2(folder, f"-cube-pruning-pop-limit {limit} -output-hypo-score", threads)
            seconds = self._seconds(run, self._source) - their_start
            theirs.append(
                Point(limit, seconds, mean(float(line.split()[0]) for line in self._space.read("output")))
            )
        points = []
        for beam in BEAMS:
            seconds = (
                self._seconds(self._translate(path, f"--beam {beam}", threads), self._source) - our_start
            )
            points.append(
                Point(beam, seconds, mean(best.score for (best,) in model.nbest(self._lines, 1, beam=beam)))
            )
            if points[-1].score >= max(point.score for point in theirs):
                break
        for their in theirs:
            our = next((point for point in points if point.score >= their.score), points[-1])
            case = f"Pop limit {their.setting}, {_threads(threads)}"
            for system, point, start in (("Moses", their, their_start), (OURS, our, our_start)):
                speed = f"{len(self._words) / point.seconds:,.0f} words a second"
                note = (
                    f"setting {point.setting}, mean score {point.score:.4f}, {speed}, {start:.2f} s to start"
                )
                self._report.add(Figure(case, "Decoding", system, point.seconds, "s", note))
        return {"Moses2, by pop limit": theirs, "ssmt, by beam": points}

    def measure_costs(self, case: str, model: Path) -> None:
        """Times whole commands, including their start-up."""
        folder, one_best = self._space.folder, self._translate(model)
        self._add(case, "Megabytes", OURS, model.stat().st_size / 1e6)
        self._space.write("first", self._lines[:1])
        self._add(case, "Seconds to the first translation", OURS, self._seconds(one_best, folder / "first"))
        seconds = self._seconds(one_best, self._source)
        self._add(case, "Words a second, one thread", OURS, len(self._words) / seconds)
        lists = self._seconds(self._translate(model, "--nbest 100"), self._source)
        self._add(case, "100-best against one-best", OURS, lists / seconds)
        # Start-up runs on one thread, so the text must be long enough to outweigh it.
        size = self._options.long_lines
        corpus = data.europarl((_SKIPPED_PER_LONG_LINE + 1) * size, 1, 1, tokenized=True).train
        self._space.write("long", corpus.sources[-size:])
        one, two = (self._seconds(self._translate(model, "", threads), folder / "long") for threads in (1, 2))
        self._add(case, f"Two threads against one, {size:,} lines", OURS, one / two)
        start = self._seconds(one_best, _EMPTY_INPUT)
        words = " ".join(self._space.read("long")).split()
        for length in self._options.line_lengths:
            self._space.write("line", [" ".join(words[:length])])
            each = 1e6 * (self._seconds(one_best, folder / "line") - start) / length
            self._add(case, f"Microseconds a word after the start, one line of {length:,}", OURS, each)


def _threads(number: int) -> str:
    return f"{number} thread{'s' * (number > 1)}"


def in_moses_terms(features: dict[str, float]) -> dict[str, list[float]]:
    """The features under Moses' names, without the unknown-word penalty, which Moses2 does not list."""
    values = {
        f"{kind}0": [features[name] * unit] for kind, (name, unit) in PENALTIES.items() if name != "copied"
    }
    orientations = [value for name, value in features.items() if name.startswith("reordering.")]
    return values | {
        "TranslationModel0": [value for name, value in features.items() if name.startswith("phrases.")],
        "LexicalReordering0": [
            *orientations[:2],
            sum(orientations[2:4]),
            *orientations[4:6],
            sum(orientations[6:]),
        ],
        "LM0": [features["lm"]],
    }


def plot(path: Path, curves: dict[int, dict[str, list[Point]]], words: int) -> None:
    from matplotlib.figure import Figure as Drawing

    drawing = Drawing(figsize=(5 * len(curves), 3.6), layout="constrained")
    for place, (threads, systems) in enumerate(curves.items(), 1):
        axes = drawing.add_subplot(1, len(curves), place)
        for name, points in systems.items():
            axes.plot(
                [point.seconds for point in points], [point.score for point in points], "o-", label=name
            )
            for point in points:
                at = (point.seconds, point.score)
                axes.annotate(str(point.setting), at, (4, -10), textcoords="offset points", fontsize=7)
        axes.set(xscale="log", xlabel=f"Seconds for {words:,} words, {_threads(threads)}")
        axes.set(ylabel="Mean model score")
        axes.ticklabel_format(axis="y", useOffset=False)
        axes.legend(loc="lower right")
    drawing.savefig(path, dpi=110)


if __name__ == "__main__":
    main()
