"""Safe XML parsing: no other file is loaded, and entities cannot expand without limit."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from lxml import etree

from ssmt.errors import InputError
from ssmt.formats.lines import line_blocks
from ssmt.runtime.files import InputFile

Element: TypeAlias = etree._Element

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
SPACE = "{http://www.w3.org/XML/1998/namespace}space"

_DECLARES_ENCODING = re.compile(rb"\xef\xbb\xbf|\xff\xfe|\xfe\xff|<\?xml[^>]*\sencoding\s*=")
_POSITION = re.compile(r"\s*, line \d+, column \d+$")
_ENCODING_REMEDY = "save it in the encoding that it declares, or if it declares none, give --encoding"
_ENTITY_REMEDY = "write the text itself in place of the entity, since no other file is ever loaded"


def parse(file: InputFile, root: str) -> Element:
    """The root of the whole document, comments and all. `root` is the name that it must have."""
    *_, element = _completed_elements(file, root, [root])
    return element


def stream(file: InputFile, root: str, names: list[str]) -> Iterator[Element]:
    """Yields the elements with these names, in constant memory. Their earlier siblings are deleted."""
    for element in _completed_elements(file, root, names):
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


def _completed_elements(file: InputFile, root: str, names: list[str]) -> Iterator[Element]:
    """Each of the named elements, once it is complete."""
    parser = etree.XMLPullParser(
        tag=["{*}" + name for name in names],
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        strip_cdata=False,
        # XLIFF may embed a whole document. Before libxml2 2.11, this also lifted the limit on entities.
        huge_tree=etree.LIBXML_VERSION >= (2, 11),
    )
    try:
        for chunk in _bytes(file):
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


def _malformed(file: InputFile, line: int, reason: str) -> InputError:
    reason = " ".join(reason.split())
    if "amplification" in reason or "loop" in reason:
        return file.error(line, "the XML entities expand without bound; write their text in their place")
    if "encoding" in reason.lower():
        remedy = _ENCODING_REMEDY
    elif "not defined" in reason and reason.startswith("Entity"):
        remedy = _ENTITY_REMEDY
    else:
        remedy = "correct it, or export the file again"
    return file.error(line, f"this is not well-formed XML ({reason}); {remedy}")
