"""The entries of a PO file, read by the grammar of GNU gettext, with their places in its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ssmt.errors import InputError
from ssmt.formats.lines import excerpt
from ssmt.runtime.files import InputFile

_STRING = r'"[^"\\\n]*(?:\\\r?[\s\S][^"\\\n]*)*"'
# White space means nothing between tokens, so a keyword may stand alone and strings may share a line.
_TOKEN = re.compile(
    rf"""[\s\ufeff]*(?:
        (?P<comment>\#[^\r\n]*(?:\r(?!\n)[^\r\n]*)*)
      | (?P<keyword>(?:msgctxt|msgid_plural|msgid|msgstr|domain)\b)(?:\s*\[\s*(?P<form>[0-9]{{1,9}})\s*\])?
      | (?P<string>{_STRING})
      | (?P<other>[^\r\n]+)
      | $
    )""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]+)|(\r?[\s\S]))")
# This is what each letter stands for after a backslash. A backslash before a line's end joins two lines.
ESCAPED = dict(zip('\\"abtnvfr', '\\"\a\b\t\n\v\f\r', strict=True))
_UNESCAPED = ESCAPED | {"\n": "", "\r\n": ""}
# A numeric escape stands for a byte. Until its message is complete, one above 127 is held as a surrogate.
_HELD_BYTE = re.compile("[\udc80-\udcff]")
_OBSOLETE = re.compile(r"#~\s*msgid\b")
# These are the keywords that may come next. "" stands for the start and for the end of the file.
_NEW_ENTRY = ("msgctxt", "msgid", "domain", "")
_FOLLOWERS = {
    "": _NEW_ENTRY,
    "domain": _NEW_ENTRY,
    "msgctxt": ("msgid",),
    "msgid": ("msgstr", "msgid_plural"),
    "msgid_plural": ("msgstr",),
    "msgstr": ("msgstr", *_NEW_ENTRY),
}
_REMEDY = "correct the entry, which 'msgfmt --check' can help with"

Span = tuple[int, int]


@dataclass
class Entry:
    """A message and its translation, which is form 0 unless the message has a plural."""

    msgid: str = ""
    msgid_plural: str = ""
    msgctxt: str | None = None
    forms: dict[int, str] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    line: int = 1
    # These are places in the text: of each msgstr, and of the last line of flags or else where one belongs.
    form_spans: dict[int, Span] = field(default_factory=dict)
    flags_span: Span | None = None

    @property
    def is_header(self) -> bool:
        return not self.msgid and self.msgctxt is None


class Entries(NamedTuple):
    """`skipped` counts, by the reason, entries that the file has but that are not in `active`."""

    active: list[Entry]
    skipped: dict[str, int]


class _Field(NamedTuple):
    """A keyword with its strings, and the comments before it."""

    keyword: str
    form: int | None
    strings: list[re.Match[str]]
    comments: list[re.Match[str]]
    start: int
    line: int


def parse_entries(file: InputFile, text: str) -> Entries:
    """Parses the text of `file`. Unlike msgfmt, it lets repeated messages and unknown escapes pass."""
    entries: list[Entry] = []
    obsolete = 0
    last = ""
    for item in _fields(file, text if "\n" in text else text.replace("\r", "\n")):
        if item.keyword not in _FOLLOWERS[last]:
            raise _invalid(
                file, item.line, f"{_FOLLOWERS[last][0]} is missing" if last else "msgid is missing"
            )
        obsolete += sum(bool(_OBSOLETE.match(comment["comment"])) for comment in item.comments)
        if item.keyword in ("msgctxt", "msgid") and last != "msgctxt":
            entries.append(_entry_after_comments(item))
        if item.keyword not in ("domain", ""):
            _add_field(file, entries[-1], item)
        last = item.keyword
    return Entries(entries, {"obsolete": obsolete})


def flags_in(comment: str) -> list[str]:
    return comment[2:].replace(",", " ").split()


def _fields(file: InputFile, text: str) -> Iterator[_Field]:
    """Yields each keyword's field, and then one without a keyword for the end of the file."""
    item = None
    comments: list[re.Match[str]] = []
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        if token["comment"]:
            comments.append(token)
        elif token["string"] and item:
            item.strings.append(token)
        elif token.lastgroup:
            start = token.start("keyword" if token["keyword"] else token.lastgroup)
            line, counted = line + text.count("\n", counted, start), start
            if (stray := token["other"] or token["string"] or "").startswith('"') and token["other"]:
                raise _invalid(file, line, "a quote is missing, or the file is cut short")
            if stray:
                raise _invalid(file, line, f"{excerpt(stray)} is out of place")
            if item:
                yield item
            form = int(token["form"]) if token["form"] else None
            item, comments = _Field(token["keyword"], form, [], comments, start, line), []
    if item:
        yield item
    yield _Field("", None, [], comments, len(text), line)


def _entry_after_comments(first: _Field) -> Entry:
    entry = Entry()
    for token in first.comments:
        comment = token["comment"]
        if _OBSOLETE.match(comment):
            # The flags so far were those of the obsolete entry.
            entry = Entry()
        elif comment.startswith(("#,", "#!")):
            entry.flags += flags_in(comment)
            entry.flags_span = token.span("comment")
        elif comment.startswith("#|") and not entry.flags_span:
            # Flags follow the other comments, but come before those that hold an earlier msgid.
            entry.flags_span = (token.start("comment"),) * 2
    entry.flags_span = entry.flags_span or (first.start, first.start)
    return entry


def _add_field(file: InputFile, entry: Entry, item: _Field) -> None:
    if not item.strings:
        raise _invalid(file, item.line, f"{item.keyword} has no text in quotes")
    text = "".join(_ESCAPE.sub(_unescaped, token["string"][1:-1]) for token in item.strings)
    if _HELD_BYTE.search(text):
        try:
            text = text.encode(file.encoding, "surrogateescape").decode(file.encoding)
        except UnicodeError:
            raise _invalid(file, item.line, f"its numeric escapes are not {file.encoding}") from None
    form = item.form or 0
    if item.keyword == "msgid":
        entry.msgid, entry.line = text, item.line
    elif item.keyword == "msgid_plural":
        entry.msgid_plural = text
    elif item.keyword == "msgctxt":
        entry.msgctxt = text
    elif form in entry.forms or (form and not entry.msgid_plural):
        raise _invalid(file, item.line, "the entry has one msgstr too many")
    else:
        entry.forms[form], entry.form_spans[form] = text, (item.start, item.strings[-1].end())


def _unescaped(escape: re.Match[str]) -> str:
    octal, hexadecimal, letter = escape.groups()
    if letter:
        return _UNESCAPED.get(letter, escape[0])
    byte = (int(octal, 8) if octal else int(hexadecimal, 16)) & 0xFF
    return bytes([byte]).decode("ascii", "surrogateescape")


def _invalid(file: InputFile, line: int, problem: str) -> InputError:
    return file.error(line, f"this is not valid PO: {problem}; {_REMEDY}")
