"""Figures, shown as they are measured and then as one Markdown table."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean, median

from programs import Usage

OURS = "ssmt"


@dataclass(frozen=True)
class Figure:
    """Figures of the same `case` and `measure` are compared: by ratio, or by difference without a `unit`."""

    case: str
    measure: str
    system: str
    value: float
    unit: str = ""
    note: str = ""

    def __str__(self) -> str:
        decimals = 0 if self.unit == "MB" else 2
        return " ".join(
            filter(None, [f"{self.value:,.{decimals}f}", self.unit, self.note and f"({self.note})"])
        )


class Report:
    def __init__(self, json_path: Path | None) -> None:
        self.figures: list[Figure] = []
        self._json_path = json_path
        self._save()

    def add(self, figure: Figure) -> None:
        print(f"{figure.case} | {figure.measure} | {figure.system}: {figure}", flush=True)
        self.figures.append(figure)
        # Saving each time keeps what a long run has measured if it stops early.
        self._save()

    def add_time(self, case: str, measure: str, system: str, runs: Sequence[Usage]) -> None:
        seconds = [run.seconds for run in runs]
        self.add(Figure(case, measure, system, median(seconds), "s", summary("median", seconds)))

    def add_memory(self, case: str, system: str, runs: Sequence[Usage]) -> None:
        self.add(Figure(case, "Peak memory of training", system, max(run.megabytes for run in runs), "MB"))

    def add_mean(self, case: str, parts: Sequence[str], measure: str) -> None:
        """Adds the mean over the cases in `parts`, for each system that was measured on all of them."""
        found = [figure for figure in self.figures if figure.case in parts and figure.measure == measure]
        for system in dict.fromkeys(figure.system for figure in found):
            scores = [figure.value for figure in found if figure.system == system]
            if len(scores) == len(parts):
                self.add(Figure(case, f"Mean {measure}", system, mean(scores)))

    def table(self) -> str:
        groups: dict[tuple[str, str], dict[str, Figure]] = {}
        for figure in self.figures:
            groups.setdefault((figure.case, figure.measure), {})[figure.system] = figure
        cases = list(dict.fromkeys(case for case, _ in groups))
        rows = [["Case", "Measure", "ssmt", "Peer", "Peer's figure", "Comparison"], ["---"] * 6]
        for key in sorted(groups, key=lambda key: cases.index(key[0])):
            ours = groups[key].pop(OURS, None)
            peers = [[name, str(peer), _comparison(ours, peer)] for name, peer in groups[key].items()]
            rows += ([*key, str(ours or ""), *cells] for cells in peers or [["", "", ""]])
        if all(figure.system == OURS for figure in self.figures):
            return "\n".join(["", *(_markdown(row[:3]) for row in rows)])
        legend = "A ratio (×) is the peer's figure over ssmt's. A difference is ssmt's less the peer's."
        return "\n".join(["", *map(_markdown, rows), "", legend])

    def _save(self) -> None:
        if self._json_path:
            self._json_path.write_text(json.dumps(list(map(asdict, self.figures)), indent=1) + "\n")


def summary(statistic: str, values: Sequence[float]) -> str:
    """A note that gives the values behind a mean or a median."""
    return f"{statistic} of {', '.join(f'{value:.2f}' for value in values)}" if len(values) > 1 else ""


def _markdown(row: Sequence[str]) -> str:
    return f"| {' | '.join(row)} |"


def _comparison(ours: Figure | None, peer: Figure) -> str:
    if ours is None:
        return ""
    return f"{peer.value / ours.value:.2f}×" if ours.unit else f"{ours.value - peer.value:+.2f}"
