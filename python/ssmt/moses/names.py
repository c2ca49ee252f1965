"""How ssmt's features correspond to Moses'."""

# Moses' feature, and ssmt's with what one unit of it is in Moses'.
PENALTIES = {
    "UnknownWordPenalty": ("copied", -100.0),
    "WordPenalty": ("words", -1.0),
    "PhrasePenalty": ("phrases", 1.0),
    "Distortion": ("distortion", -1.0),
}

SIDES = ("own", "next")
# Which of SIDES a reordering table scores.
DIRECTIONS = {"backward": [0], "unidirectional": [0], "forward": [1], "bidirectional": [0, 1]}
# A table's column for each of ORIENTATIONS.
ORIENTATIONS = ("monotone", "swap", "forward", "back")
COLUMNS = {"msd": (0, 1, 2, 2), "mslr": (0, 1, 3, 2), "monotonicity": (0, 1, 1, 1), "leftright": (0, 1, 0, 1)}
NEIGHBOURS = {"wbe": "phrase", "phrase": "phrase", "hier": "block"}


def reordering_feature(side: int, orientation: str) -> str:
    return f"reordering.{SIDES[side]}_{orientation}"
