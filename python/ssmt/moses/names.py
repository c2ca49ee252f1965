"""How ssmt's features correspond to Moses'."""

from ssmt._core import MosesImport

_PENALTY_NAMES, _REORDERING_NAMES, STANDARD_SCORES = MosesImport.feature_names()
_UNITS = {"UnknownWordPenalty": -100.0, "WordPenalty": -1.0, "PhrasePenalty": 1.0, "Distortion": -1.0}
# For each of Moses' penalties, the name of ssmt's feature and the value in Moses of one unit of it.
PENALTIES = {kind: (name, unit) for (kind, unit), name in zip(_UNITS.items(), _PENALTY_NAMES, strict=True)}

# The sides that a reordering table scores: 0 is a phrase's own orientation, and 1 is the next phrase's.
DIRECTIONS = {"backward": [0], "unidirectional": [0], "forward": [1], "bidirectional": [0, 1]}
# ssmt's orientations are monotone, swap, jump forward and jump back. COLUMNS has Moses' column for each.
ORIENTATIONS = range(4)
COLUMNS = {"msd": (0, 1, 2, 2), "mslr": (0, 1, 3, 2), "monotonicity": (0, 1, 1, 1), "leftright": (0, 1, 0, 1)}
NEIGHBOURS = {"wbe": "phrase", "phrase": "phrase", "hier": "block"}


def reordering_feature(side: int, orientation: int) -> str:
    return _REORDERING_NAMES[side][orientation]
