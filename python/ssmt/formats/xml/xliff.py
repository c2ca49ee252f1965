"""The units, segments and states of XLIFF 1.2 and 2, and the reading of translated units as a corpus."""

import re
from collections.abc import Iterator

from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml.inline import plain_text
from ssmt.formats.xml.parsing import Element
from ssmt.formats.xml.tool_states import tool_state
from ssmt.formats.xml.units import Unit
from ssmt.runtime.files import InputFile

# A translation unit is a <trans-unit> in XLIFF 1.2 and a <unit> in XLIFF 2.
UNITS = ["trans-unit", "unit"]

_UNTRANSLATED_STATES = {"new", "needs-translation"}
_UNFINISHED = re.compile(r"^initial$|needs|fuzzy|^rejected|mt-suggestion|leveraged-mt")


def segments(unit: Element) -> list[Element]:
    """The elements that hold a <source> and perhaps a <target>: a 1.2 unit itself, or its <segment>s in 2.

    That leaves out what only suggests a translation (alt-trans, matches) or lies between sentences
    (ignorable), and the header of a converted PO file.
    """
    if xml.local_name(unit) == "unit":
        return list(unit.iterchildren("{*}segment"))
    return [] if unit.get("restype") == "x-gettext-domain-header" else [unit]


def languages_of(segment: Element) -> tuple[str, str]:
    """The source and the target language, or "" for one that is not named."""
    if xml.local_name(segment) == "segment":
        source, target = xml.inherited(segment, "srcLang"), xml.inherited(segment, "trgLang")
    else:
        source, target = xml.inherited(segment, "source-language"), xml.inherited(segment, "target-language")
    if not target and (translation := xml.child(segment, "target")) is not None:
        target = translation.get(xml.LANG)
    return source or "", target or ""


def is_translatable(segment: Element) -> bool:
    return xml.inherited(segment, "translate") != "no"


def is_untranslated(segment: Element) -> bool:
    """Whether the target is missing or empty, or has a state that says it is not translated yet."""
    target = xml.child(segment, "target")
    if target is None or not (len(target) or (target.text or "").strip()):
        return True
    return target.get("state") in _UNTRANSLATED_STATES


def needs_review(segment: Element) -> bool:
    """A target with no state counts as finished, since many tools write none."""
    if xml.local_name(segment) == "segment":
        return bool(
            _UNFINISHED.search(segment.get("state", "")) or _UNFINISHED.search(segment.get("subState", ""))
        )
    if (target := xml.child(segment, "target")) is None:
        return False
    if state := target.get("state"):
        return bool(_UNFINISHED.search(state))
    # The qualifier says where a translation came from, so it matters only until someone approves it.
    if approved := segment.get("approved"):
        return approved == "no"
    return bool(_UNFINISHED.search(target.get("state-qualifier", "")))


def text_of(side: Element | None) -> str:
    """The sentence in a <source> or a <target>."""
    return "" if side is None else plain_text(side, keep_spaces=xml.inherited(side, xml.SPACE) == "preserve")


def units(file: InputFile) -> Iterator[Unit]:
    for unit in xml.stream(file, "xliff", UNITS):
        for segment in segments(unit):
            languages = languages_of(segment)
            state = (
                "untranslated" if is_untranslated(segment) else "to review" if needs_review(segment) else ""
            )
            for source, target in _sentences(segment):
                texts = text_of(source), text_of(target)
                why_skipped = state
                # A tool that keeps states of its own leaves the standard's as it found them.
                if texts[1] and (is_confirmed := tool_state(segment, source).is_confirmed) is not None:
                    why_skipped = "" if is_confirmed else "to review"
                # Tools also use translate="no" to lock finished translations, and those are kept.
                if texts[1] in ("", texts[0]) and not is_translatable(segment):
                    why_skipped = "not to be translated"
                yield Unit(source.sourceline or 1, languages, texts, why_skipped)


def _sentences(segment: Element) -> list[tuple[Element, Element | None]]:
    """Pairs each source with its target. A 1.2 unit gives several pairs if both sides mark sentences."""
    source, target = xml.child(segment, "source"), xml.child(segment, "target")
    if target is not None and (segmented := xml.child(segment, "seg-source")) is not None:
        sources, targets = marked_sentences(segmented), marked_sentences(target)
        if targets and targets.keys() <= sources.keys():
            return [(sentence, targets.get(key)) for key, sentence in sources.items()]
    return [] if source is None else [(source, target)]


def marked_sentences(side: Element) -> dict[str | int, Element]:
    marks = [mark for mark in side.iter("{*}mrk") if mark.get("mtype") == "seg"]
    return {mark.get("mid", position): mark for position, mark in enumerate(marks)}
