"""The sentence in a segment of TMX or XLIFF, without its inline markup."""

import re
import sys
import unicodedata
from collections.abc import Iterator

from lxml import etree

from ssmt.formats.xml.parsing import Element, local_name

# Codes stand for the original document's markup. Their content, even a <sub> with a footnote, is not part of
# the sentence. Other elements (g, hi, mrk, pc) wrap the sentence's own text.
STANDALONE_CODES = frozenset({"ph", "x", "ut"})
CODES = STANDALONE_CODES | {"bpt", "ept", "it", "bx", "ex", "sc", "ec", "sm", "em"}

_XML_SPACE = " \t\r\n"
_XML_SPACES = re.compile(f"[{_XML_SPACE}]+")
_BREAK = re.compile(r"(?:xlf:|x-)?(?:lb|pb|br|tab)|<br\b[^>]*>|\\(?:n|t|line|par|tab) ?|\s+", re.IGNORECASE)
_DESCRIPTIONS = ("type", "ctype", "subType", "equiv", "equiv-text")


def plain_text(segment: Element, *, keep_spaces: bool) -> str:
    """Returns a segment's text. Without `keep_spaces`, each run of white space becomes one space."""
    text = _joined(_pieces(segment)) if len(segment) else segment.text or ""
    return (text if keep_spaces else _XML_SPACES.sub(" ", text)).strip(_XML_SPACE)


def code_point(element: Element) -> str:
    """The character that a <cp> stands for, because XML cannot hold it."""
    digits = element.get("hex", "")
    number = int(digits, 16) if re.fullmatch(r"[0-9A-Fa-f]+", digits) else -1
    return chr(number) if 0 <= number <= sys.maxunicode and not 0xD800 <= number <= 0xDFFF else "\ufffd"


def _pieces(segment: Element) -> Iterator[str | Element]:
    """Text and codes, in order."""
    walk = etree.iterwalk(segment, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        if event != "start":
            yield "" if element is segment else element.tail or ""
        elif (name := local_name(element)) == "cp":
            yield code_point(element)
        # Trados keeps the text that a tracked change deletes.
        elif name in CODES or element.get("mtype") == "x-sdl-deleted":
            walk.skip_subtree()
            yield element
        else:
            yield element.text or ""


def _joined(pieces: Iterator[str | Element]) -> str:
    """Joins the text and drops the codes, leaving neither a double space nor two words run together."""
    texts: list[str] = []
    codes: list[Element] = []
    for piece in pieces:
        if not isinstance(piece, str):
            codes.append(piece)
            continue
        if codes and texts and piece:
            if texts[-1].endswith(" "):
                piece = piece.removeprefix(" ")
            elif any(_separates(texts[-1][-1], code, piece[0]) for code in codes):
                piece = " " + piece
        if piece:
            texts.append(piece)
            codes.clear()
    return "".join(texts)


def _separates(before: str, code: Element, after: str) -> bool:
    if local_name(code) not in STANDALONE_CODES or before.isspace() or after.isspace():
        return False
    if any(_BREAK.fullmatch(hint or "") for hint in (code.text, *map(code.get, _DESCRIPTIONS))):
        return True
    # Chinese and Japanese, whose characters are wide, put no space between words.
    is_spaced_word = (
        side.isalnum() and unicodedata.east_asian_width(side) != "W" for side in (before, after)
    )
    return local_name(code) != "ut" and all(is_spaced_word)
