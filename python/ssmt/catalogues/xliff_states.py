"""The attributes that say whether an XLIFF target is finished, in the standard's terms and in the tools'."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ssmt.catalogues.document import Origin
from ssmt.formats.xml import parsing as xml
from ssmt.formats.xml.parsing import Element
from ssmt.formats.xml.positions import with_attributes
from ssmt.formats.xml.tool_states import MEMOQ, trados_entry

# An attribute whose value is None is removed.
Attributes = Mapping[str, str | None]

# A unit of several sentences gets the first of these that any of them has.
_QUALIFIERS = {
    Origin.MODEL: "mt-suggestion",
    Origin.NEAR_MATCH: "fuzzy-match",
    Origin.EXACT_MATCH: "leveraged-tm",
}
_TRADOS_STATES = {
    Origin.MODEL: {"conf": "Draft", "origin": "mt"},
    Origin.NEAR_MATCH: {"conf": "Draft", "origin": "tm"},
    Origin.EXACT_MATCH: {"conf": "Draft", "origin": "tm"},
    Origin.PERSON: {"conf": "Translated", "origin": "interactive"},
}
_PHRASE_CONFIRMED = re.compile(r"\{(http://www\.memsource\.com/mxlf/.*)\}confirmed")
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")


def standard_state(
    segment: Element, origins: Iterable[Origin], *, is_finished: bool
) -> dict[str, str | None]:
    if xml.local_name(segment) == "segment":
        # In XLIFF 2, "translated" is the state before "reviewed".
        return {"state": "translated", "subState": None if is_finished else "ssmt:needs-review"}
    present = set(origins)
    return {
        "state": "translated" if is_finished else "needs-review-translation",
        "state-qualifier": next((name for origin, name in _QUALIFIERS.items() if origin in present), None),
    }


def tool_states(
    segment: Element, origins: Mapping[Element, Origin], *, is_finished: bool
) -> Iterator[tuple[Element, Attributes]]:
    """The elements that hold a tool's state, with its new value. `origins` is by source sentence."""
    for sentence, origin in origins.items():
        if (entry := trados_entry(segment, sentence)) is not None:
            yield entry, _TRADOS_STATES[origin]
    attributes = {}
    if segment.get(f"{{{MEMOQ}}}status"):
        draft = "MachineTranslated" if Origin.MODEL in origins.values() else "PreTranslated"
        attributes[f"{_prefix(segment, MEMOQ)}:status"] = "ManuallyConfirmed" if is_finished else draft
    for name, step in segment.items():
        if is_finished and step == "0" and (found := _PHRASE_CONFIRMED.fullmatch(name)):
            attributes[f"{_prefix(segment, found[1])}:confirmed"] = "1"
    if attributes:
        yield segment, attributes


def with_state(tag: str, attributes: Attributes) -> str:
    """A start tag with these attributes set or removed."""
    tag = _ATTRIBUTE.sub(lambda found: "" if attributes.get(found[1], "") is None else found[0], tag)
    return with_attributes(tag, {name: value for name, value in attributes.items() if value is not None})


def _prefix(element: Element, namespace: str) -> str:
    return next(prefix for prefix, name in element.nsmap.items() if prefix and name == namespace)
