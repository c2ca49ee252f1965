"""The comments of a PO entry that is filled in: the fuzzy flag, and where each translation comes from."""

import re
from collections.abc import Iterator

from ssmt.catalogues.document import Edit, Origin, Suggestion
from ssmt.formats.gettext.syntax import Entry, flags_in

# This is a translator's comment, the only kind that msgmerge keeps.
_NOTE = re.compile(r"# ssmt(?:, form ([0-9]+))?: (?:exact match|near match|machine translation)\b")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)")


def comment_edits(text: str, entry: Entry, forms: dict[int, Suggestion], newline: str) -> list[Edit]:
    """`forms` has a suggestion for each form of `entry` that is written."""
    assert entry.flags_span is not None
    kept = {form for form, translation in entry.forms.items() if translation and form not in forms}
    is_finished = all(one.origin is Origin.PERSON for one in forms.values())
    # A person who wrote the missing forms has not reviewed those that were there.
    is_finished = is_finished and not (kept and "fuzzy" in entry.flags)
    place, edits = entry.flags_span[0], []
    for start, end in _comments_before(text, entry.flags_span[0]):
        if (old := _NOTE.match(text, start)) and int(old[1] or 0) not in kept:
            edits.append((start, end, ""))
        elif text.startswith(("#.", "#:", "#,"), start):
            place = start
        if is_finished and text.startswith("#,", start):
            edits += _without_fuzzy(text, start, start + len(text[start:end].rstrip()))
    notes = "".join(
        f"# ssmt{f', form {form}' if entry.msgid_plural else ''}: {one.note}{newline}"
        for form, one in forms.items()
        if one.note
    )
    flags = _without_fuzzy(text, *entry.flags_span) if is_finished else _with_fuzzy(text, entry, newline)
    return [(place, place, notes), *edits, *flags]


def _comments_before(text: str, end: int) -> Iterator[tuple[int, int]]:
    """The spans of the entry's comment lines before `end`, last first."""
    start = end
    while start:
        line_end, start = start, start - (2 if text.endswith("\r\n", 0, start) else 1)
        while start and text[start - 1] not in "\r\n\ufeff":
            start -= 1
        line = text[start:line_end].strip()
        if line.startswith("#~") or (line and not line.startswith("#")):
            return
        if line:
            yield text.index("#", start), line_end


def _with_fuzzy(text: str, entry: Entry, newline: str) -> list[Edit]:
    start, end = entry.flags_span or (0, 0)
    # gettext reads only the last of several lines of flags.
    if "fuzzy" in flags_in(text[start:end]):
        return []
    if start == end:
        return [(start, end, f"#, fuzzy{newline}")]
    return [(start, end, ", ".join(filter(None, ["#, fuzzy", text[start + 2 : end].strip()])))]


def _without_fuzzy(text: str, start: int, end: int) -> list[Edit]:
    if "fuzzy" not in flags_in(text[start:end]):
        return []
    # A flag such as "range: 1..5" has a space in it.
    others = [
        flag
        for flag in re.sub(r"(?<![\w-])fuzzy(?![\w-])", "", text[start + 2 : end]).split(",")
        if flag.strip()
    ]
    if others:
        return [(start, end, ", ".join(["#", *map(str.strip, others)]))]
    line = _LINE.match(text, end)
    return [(start, line.end() if line else end, "")]
