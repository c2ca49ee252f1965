"""Safe XML parsing: no other file is loaded, and entities cannot expand without limit."""

import codecs
import copy
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeAlias

from lxml import etree

from ssmt.errors import InputError
from ssmt.formats.lines import line_blocks
from ssmt.runtime.files import InputFile

Element: TypeAlias = etree._Element

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
SPACE = "{http://www.w3.org/XML/1998/namespace}space"

_DECLARES_ENCODING = re.compile(rb"\xef\xbb\xbf|\xff\xfe|\xfe\xff|<\?xml[^>]*\sencoding\s*=")
_DECLARED = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)""")
# These codecs keep the byte-order mark as a character, so it is written back in the same byte order.
_BY_MARK = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
FORBIDDEN_CHARACTERS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFERENCE = re.compile("&#(?:x([0-9A-Fa-f]{1,8})|([0-9]{1,10}));")
# `stream` puts this in place of a character that XML forbids. Unicode reserves it for a program's own use.
FORBIDDEN = "\ufdd0"
_FORBIDDEN_FAULT = re.compile(
    r"invalid (xml)?Char|Char 0x\w+ out of|CData section not fin|Unregistered error"
)
_POSITION = re.compile(r"\s*, line \d+, column \d+$")
_ENCODING_REMEDY = "save it in the encoding that it declares, or if it declares none, give --encoding"
_ENTITY_REMEDY = "write the text itself in place of the entity, since no other file is ever loaded"


class _ForbiddenCharacterError(InputError):
    """The parser stopped at what may be a character that XML forbids."""


def parse(file: InputFile, root: str) -> Element:
    """The root of the whole document, comments and all. `root` is the name that it must have."""
    *_, element = _completed_elements(file, _bytes(file), root, [root])
    return element


def stream(file: InputFile, root: str, names: list[str]) -> Iterator[Element]:
    """Yields the elements with these names, in constant memory. Their earlier siblings are deleted.

    Tools write control characters into memories, though XML forbids them. Each becomes `FORBIDDEN`.
    """
    done = 0
    try:
        for element in _released(_completed_elements(file, _bytes(file), root, names)):
            yield element
            done += 1
    except _ForbiddenCharacterError:
        # Searching the text is slow, so it is left until the parser has met such a character.
        elements = _completed_elements(file, _marked_bytes(file), root, names, encoding="utf-8")
        yield from islice(_released(elements), done, None)


def encoding_of(file: InputFile) -> str:
    """The encoding that the document's first bytes give, or else the user's."""
    head = file.head()
    marked = next((name for mark, name in _BY_MARK.items() if head.startswith(mark)), None)
    declared = _DECLARED.match(head)
    return marked or (declared[1].decode("latin-1") if declared else file.encoding)


def _released(elements: Iterator[Element]) -> Iterator[Element]:
    for element in elements:
        yield element
        while (parent := element.getparent()) is not None:
            while element.getprevious() is not None:
                del parent[0]
            element = parent


def local_name(element: Element) -> str:
    """The name without its namespace, which tools often get wrong or leave out."""
    return str(element.tag).rpartition("}")[2]


def child(element: Element, name: str) -> Element | None:
    return next(element.iterchildren("{*}" + name), None)


def inherited(element: Element, attribute: str) -> str | None:
    """The attribute's value on the element, or else on its nearest ancestor that has it."""
    holder: Element | None = element
    while holder is not None:
        if (value := holder.get(attribute)) is not None:
            return value
        holder = holder.getparent()
    return None


def _completed_elements(
    file: InputFile, chunks: Iterable[bytes], root: str, names: list[str], encoding: str | None = None
) -> Iterator[Element]:
    """Each of the named elements, once it is complete."""
    parser = etree.XMLPullParser(
        tag=["{*}" + name for name in names],
        encoding=encoding,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        strip_cdata=False,
        # XLIFF may embed a whole document. Before libxml2 2.11, this also lifted the limit on entities.
        huge_tree=etree.LIBXML_VERSION >= (2, 11),
    )
    try:
        for chunk in chunks:
            parser.feed(chunk)
            # The parser lets an unknown entity pass, and would leave a hole in the text.
            for fault in parser.feed_error_log.filter_from_errors():
                raise _malformed(file, fault.line, fault.message)
            yield from (element for _, element in parser.read_events())
        found = local_name(parser.close())
    except etree.XMLSyntaxError as error:
        raise _malformed(file, error.lineno or 1, _POSITION.sub("", error.msg)) from None
    if found != root:
        raise InputError(f"{file.name}: the document is <{found}>, not <{root}>; export it as {root.upper()}")
    yield from (element for _, element in parser.read_events())


def _bytes(file: InputFile) -> Iterable[bytes]:
    """The bytes to parse. --encoding applies only if the document declares no encoding of its own."""
    if file.encoding == "utf-8" or _DECLARES_ENCODING.match(file.head()):
        return file.chunks()
    return ("\n".join([*lines, ""]).encode() for lines in line_blocks(file))


def _marked_bytes(file: InputFile) -> Iterator[bytes]:
    """The document in UTF-8, with `FORBIDDEN` for each forbidden character and each reference to one."""

    def checked(reference: re.Match[str]) -> str:
        code = int(reference[1], 16) if reference[1] else int(reference[2])
        return FORBIDDEN if code > sys.maxunicode or FORBIDDEN_CHARACTERS.match(chr(code)) else reference[0]

    decoded = copy.copy(file)
    decoded.encoding = encoding_of(file)
    try:
        for lines in line_blocks(decoded):
            text = _REFERENCE.sub(checked, "\n".join([*lines, ""]))
            yield FORBIDDEN_CHARACTERS.sub(FORBIDDEN, text).encode()
    except LookupError:
        raise InputError(
            f"{file.name}: it has a rare encoding and a control character; save it as UTF-8"
        ) from None


def _malformed(file: InputFile, line: int, reason: str) -> InputError:
    reason = " ".join(reason.split())
    if "amplification" in reason or "loop" in reason:
        return file.error(line, "the XML entities expand without bound; write their text in their place")
    if _FORBIDDEN_FAULT.search(reason):
        return _ForbiddenCharacterError(
            f"{file.name}, line {line}: this is not well-formed XML ({reason}); correct it or export it again"
        )
    if "encoding" in reason.lower():
        remedy = _ENCODING_REMEDY
    elif "not defined" in reason and reason.startswith("Entity"):
        remedy = _ENTITY_REMEDY
    else:
        remedy = "correct it, or export the file again"
    return file.error(line, f"this is not well-formed XML ({reason}); {remedy}")
