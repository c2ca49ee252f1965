"""The states that memoQ, Phrase and Trados keep in XLIFF 1.2, in place of the standard's own."""

import re
from typing import NamedTuple

from ssmt.formats.xml.parsing import Element

MEMOQ = "MQXliff"
_PHRASE = "http://www.memsource.com/mxlf/2.0"
_TRADOS = "http://sdl.com/FileTypes/SdlXliff/1.0"

# memoQ's other states are NotStarted, PreTranslated, PartiallyEdited, AssembledFromFragments,
# MachineTranslated and Rejected.
_CONFIRMED_IN_MEMOQ = re.compile("Confirmed|Proofread", re.IGNORECASE)
# Trados's others are Draft, RejectedTranslation and RejectedSignOff. No state means not translated.
_CONFIRMED_IN_TRADOS = {"Translated", "ApprovedTranslation", "ApprovedSignOff"}
_LOCKED = {"locked", "true", "1"}


class ToolState(NamedTuple):
    """`is_confirmed` is None if no tool has a state for the sentence."""

    is_confirmed: bool | None
    is_locked: bool


def tool_state(unit: Element, sentence: Element) -> ToolState:
    """The state of a sentence, which is the unit's source or a <mrk> in it."""
    if (entry := trados_entry(unit, sentence)) is not None:
        return ToolState(entry.get("conf") in _CONFIRMED_IN_TRADOS, entry.get("locked") in _LOCKED)
    is_locked = any(unit.get(f"{{{tool}}}locked") in _LOCKED for tool in (MEMOQ, _PHRASE))
    if status := unit.get(f"{{{MEMOQ}}}status"):
        return ToolState(bool(_CONFIRMED_IN_MEMOQ.search(status)), is_locked)
    # Phrase gives the step of the workflow in which the unit was confirmed.
    step = unit.get(f"{{{_PHRASE}}}confirmed")
    return ToolState(step != "0" if step else None, is_locked)


def trados_entry(unit: Element, sentence: Element) -> Element | None:
    """The sentence's entry in the list in which Trados keeps a unit's states."""
    if (key := sentence.get("mid")) is None:
        return None
    # The halves of a split sentence are "1 a" and "1 b", with the space escaped on their marks.
    keys = (key, key.replace("_x0020_", " "))
    return next((entry for entry in unit.iter(f"{{{_TRADOS}}}seg") if entry.get("id") in keys), None)
