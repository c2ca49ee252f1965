"""Reads the weights of sentence pairs and of dictionary entries."""

from array import array
from collections.abc import Sequence

from ssmt.errors import warn
from ssmt.formats.lines import excerpt, lines_of
from ssmt.formats.pairs import LARGEST_WEIGHT
from ssmt.runtime.files import InputFile, StrPath

HEADINGS = {"weight", "weights", "count", "frequency", "freq", "probability", "prob", "score", "confidence"}


def read_weights(path: StrPath, encoding: str = "utf-8") -> Sequence[float]:
    """Reads one number per line. Blank lines are allowed only at the end, where they shift nothing."""
    file = InputFile(path, encoding)
    weights = array("f")
    blank = 0
    for number, line in enumerate(lines_of(file), 1):
        if not line.strip():
            blank = blank or number
        elif blank:
            raise file.error(blank, "the line is blank; give each pair a weight, 1 for an ordinary pair")
        elif number == 1 and line.strip().lower() in HEADINGS:
            warn(f"{file.name}: skipped line 1 as a header")
        else:
            weights.append(parse_weight(file, number, line))
    return weights


def parse_weight(file: InputFile, line: int, text: str, advice: str = "") -> float:
    try:
        if 0 <= (weight := float(text)) <= LARGEST_WEIGHT:
            return weight
    except ValueError:
        pass
    raise file.error(
        line,
        f"{excerpt(text)} is not a weight; give a number from 0 to {LARGEST_WEIGHT:g}, such as 2 or 0.5"
        + advice,
    )
