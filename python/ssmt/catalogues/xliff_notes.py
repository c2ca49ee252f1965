"""The notes that tell a reviewer where each XLIFF target comes from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ssmt.catalogues.document import Edit
from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml import xliff
from ssmt.formats.xml.parsing import Element
from ssmt.formats.xml.positions import XmlText


class Note(NamedTuple):
    """`original` is a segment's source or a sentence's <mrk> in it. Without `text`, an old note just goes."""

    segment: Element
    original: Element
    text: str | None


def note_edits(document: XmlText, notes: Iterable[Note]) -> Iterator[Edit]:
    """Writes the notes, in place of any that an earlier run wrote for the same sentences."""
    by_unit: defaultdict[Element, dict[str, str | None]] = defaultdict(dict)
    for note in notes:
        unit, label = _place_of(note)
        by_unit[unit][label] = note.text
    for unit, texts in by_unit.items():
        yield from (_in_version_2 if xml.local_name(unit) == "unit" else _in_version_1)(document, unit, texts)


def indentation(document: XmlText, element: Element) -> str:
    """The last line break before `element` and the white space after it, if nothing else is between."""
    end = start = document.places[element].start
    while start and document.text[start - 1] in " \t\r\n":
        start -= 1
    return re.split(r"(?=\r\n)|(?<!\r)(?=\n)", document.text[start:end])[-1]


def written_name(element: Element, name: str) -> str:
    """The name of an element in the namespace of `element`."""
    return f"{element.prefix}:{name}" if element.prefix else name


def _place_of(note: Note) -> tuple[Element, str]:
    """Notes belong to a unit, so their label numbers the sentence if the unit has several."""
    unit, sentence = note.segment, note.original
    if xml.local_name(unit) == "segment":
        sentence, unit = unit, next(unit.iterancestors())
        sentences = xliff.segments(unit)
    else:
        source = next(sentence.iterancestors("{*}source", "{*}seg-source"), None)
        sentences = [] if source is None else list(xliff.marked_sentences(source).values())
    return unit, f"ssmt, segment {sentences.index(sentence) + 1}: " if len(sentences) > 1 else "ssmt: "


def _in_version_1(document: XmlText, unit: Element, texts: dict[str, str | None]) -> Iterator[Edit]:
    """Notes follow the target, and come before the elements of other namespaces."""
    yield from (_removal(document, note) for note in _old_notes(unit, "from", texts))
    *_, last = unit.iterchildren("{*}source", "{*}seg-source", "{*}target")
    end = document.places[last].end
    yield end, end, _written(unit, 'from="ssmt" annotates="target"', texts, indentation(document, last))


def _in_version_2(document: XmlText, unit: Element, texts: dict[str, str | None]) -> Iterator[Edit]:
    """Notes are in one <notes>, which must not be empty, and which comes before the unit's content."""
    attributes = 'category="ssmt" appliesTo="target"'
    holder = xml.child(unit, "notes")
    present = [] if holder is None else list(holder.iterchildren("{*}note"))
    if holder is not None and present:
        old = _old_notes(holder, "category", texts)
        new = _written(unit, attributes, texts, indentation(document, present[-1]))
        if not new and old == present:
            yield _removal(document, holder)
            return
        yield from (_removal(document, note) for note in old)
        end = document.places[present[-1]].end
        yield end, end, new
    elif new := _written(unit, attributes, texts, ""):
        if holder is not None:
            yield _removal(document, holder)
        first = next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
        start, name = document.places[first].start, written_name(unit, "notes")
        yield start, start, f"<{name}>{new}</{name}>{indentation(document, first)}"


def _old_notes(parent: Element, attribute: str, labels: Iterable[str]) -> list[Element]:
    starts = tuple(labels)
    notes = parent.iterchildren("{*}note")
    return [note for note in notes if note.get(attribute) == "ssmt" and (note.text or "").startswith(starts)]


def _written(unit: Element, attributes: str, texts: dict[str, str | None], before: str) -> str:
    name = written_name(unit, "note")
    return "".join(
        f"{before}<{name} {attributes}>{label}{text}</{name}>" for label, text in texts.items() if text
    )


def _removal(document: XmlText, element: Element) -> Edit:
    place = document.places[element]
    return place.start - len(indentation(document, element)), place.end, ""
