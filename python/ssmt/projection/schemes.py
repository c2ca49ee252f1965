"""Tagging schemes such as BIO, which write spans as one tag per token."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ssmt.errors import InputError

OUTSIDE = "O"
UNTAGGED = "_"
PLAIN = "plain"

# Each scheme has four prefixes: for a span of one token, and for a first, an inner and a last token.
_PREFIXES = {"bio": "BBII", "iob1": "IIII", "bioes": "SBIE", "bilou": "UBIL", "bmes": "SBME"}
SCHEMES = (*_PREFIXES, PLAIN)

SPAN_TAG = re.compile(r"[BIESLUM](?:[-_].+)?")


class TaggedSpan(NamedTuple):
    """`suffix` is the tag without its first letter, such as `-PER`."""

    start: int
    end: int
    suffix: str


def is_span_or_outside(tag: str) -> bool:
    return tag == OUTSIDE or bool(SPAN_TAG.fullmatch(tag))


def find_scheme(rows: Sequence[Sequence[str]]) -> str:
    """Guesses the scheme from the majority of distinct tags, so that one mistyped tag cannot change it."""
    tags = {tag for row in rows for tag in row} - {OUTSIDE}
    prefixes = [tag[0] for tag in tags if SPAN_TAG.fullmatch(tag)]
    # A tag with an entity type, as in B-PER, breaks a tie.
    has_types = any(len(tag) > 1 and SPAN_TAG.fullmatch(tag) for tag in tags)
    if 2 * len(prefixes) + has_types <= len(tags):
        return PLAIN
    for scheme, own in (("bmes", "M"), ("bilou", "LU"), ("bioes", "ES")):
        if any(prefix in own for prefix in prefixes):
            return scheme
    # IOB1 has B only between two spans of the same type.
    starts = ((before, tag) for row in rows for before, tag in zip([OUTSIDE, *row], row, strict=False))
    is_bio = any(tag[:1] == "B" and (before == OUTSIDE or before[1:] != tag[1:]) for before, tag in starts)
    return "bio" if is_bio else "iob1"


def invalid_tag(tags: Iterable[str], scheme: str) -> tuple[int, str] | None:
    """Returns the position of the first tag that the scheme does not allow, and an error message."""
    for index, tag in enumerate(tags):
        if scheme != PLAIN and not is_span_or_outside(tag):
            return index, (
                f"{tag!r:.40} is neither O nor a tag such as B-PER; "
                "correct it, or give --scheme plain if the tags do not mark spans"
            )
    return None


def decode(tags: Sequence[str]) -> list[TaggedSpan]:
    """Turns tags of any scheme into spans. An inner or last tag with no open span starts a new one."""
    if invalid := invalid_tag(tags, "bio"):
        raise InputError(invalid[1])
    spans: list[TaggedSpan] = []
    before = OUTSIDE
    for index, tag in enumerate(tags):
        if tag[0] in "IMEL" and before[0] in "BIM" and before[1:] == tag[1:]:
            spans[-1] = spans[-1]._replace(end=index + 1)
        elif tag != OUTSIDE:
            spans.append(TaggedSpan(index, index + 1, tag[1:]))
        before = tag
    return spans


def encode(spans: Iterable[TaggedSpan], length: int, scheme: str) -> list[str]:
    """Turns spans, which must not overlap, into `length` tags of the scheme."""
    only, first, inner, last = list(_PREFIXES[scheme])
    tags = [OUTSIDE] * length
    for start, end, suffix in sorted(spans):
        prefixes = [only] if end - start == 1 else [first, *[inner] * (end - start - 2), last]
        if scheme == "iob1" and start and tags[start - 1] != OUTSIDE and tags[start - 1][1:] == suffix:
            prefixes[0] = "B"
        tags[start:end] = [prefix + suffix for prefix in prefixes]
    return tags
