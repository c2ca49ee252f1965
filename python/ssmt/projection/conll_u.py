"""Writes projected labels as CoNLL-U, the format of Universal Dependencies."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from ssmt.projection.projector import ProjectedTags
from ssmt.projection.schemes import UNTAGGED

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
# These count from 1, as the user's columns do. The tuple holds ID, FORM, HEAD and DEPS.
UPOS, _MISC = 4, 10
UNPROJECTABLE = (1, 2, 7, 9)
TEXT_COMMENT = re.compile(r"#\s*text\s*=")

_SPACING = re.compile(r"Spaces?(?:After|Before)=")


def sentence_lines(
    comments: Sequence[str], text: str, labels: dict[int, ProjectedTags], *, confidence: bool
) -> Iterator[str]:
    """One sentence. `labels` has the tags of each projected column, and the other columns are unspecified."""
    tokens = next(iter(labels.values())).tokens
    # A sentence must have a token, and leaving it out would shift the rest.
    text = " ".join(text.split()) or UNTAGGED
    lines = [comment for comment in comments if not TEXT_COMMENT.match(comment)] + [f"# text = {text}"]
    end = 0
    for index, token in enumerate(tokens):
        form = " ".join(token.split())
        end = text.find(form, end) + len(form)
        cells = {1: str(index + 1), 2: form} | {column: one.tags[index] for column, one in labels.items()}
        notes = [note for note in cells.get(_MISC, "").split("|") if not _SPACING.match(note)]
        for column, result in labels.items():
            if confidence and (value := result.confidences[index]) is not None:
                notes.append(f"{COLUMNS[column - 1].title()}Confidence={value:.3f}")
        if text[end : end + 1].strip():
            notes.append("SpaceAfter=No")
        lines.append(_row(cells | {_MISC: "|".join(note for note in notes if note not in ("", UNTAGGED))}))
    if not tokens:
        lines.append(_row({1: "1"}))
    return (unicodedata.normalize("NFC", line) for line in [*lines, ""])


def _row(cells: dict[int, str]) -> str:
    return "\t".join(cells.get(column) or UNTAGGED for column in range(1, len(COLUMNS) + 1))
