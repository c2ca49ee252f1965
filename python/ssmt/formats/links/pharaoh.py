"""Word links in Pharaoh's format: a line for each sentence pair, of `i-j` counted from 0."""

import re
from collections.abc import Iterable, Iterator

from ssmt.formats.lines import excerpt
from ssmt.formats.links.linked_pair import NUMBER, Link, LinkedPair
from ssmt.runtime.files import InputFile

_LINK = re.compile(rf"({NUMBER})([-?p])({NUMBER})")
_SCORE = re.compile(r"\s*-?(?:[0-9.]+(?:e[-+][0-9]+)?|inf|nan)\s*")


def format_links(links: Iterable[Link]) -> str:
    return " ".join([f"{source}-{target}" for source, target in links])


def write(pairs: Iterable[LinkedPair]) -> Iterator[str]:
    for pair in pairs:
        yield " ".join([f"{i}{'-' if sure else '?'}{j}" for (i, j), sure in pair.marked()])


def parse(file: InputFile, number: int, line: str, *, gold: bool, count_from: int = 0) -> LinkedPair:
    """Only `gold` may have possible links, as `i?j` or `ipj`."""
    if "|||" in line:
        # fast_align may print the sentences before the links, and a score after them.
        *_, before, last = line.split("|||")
        line = before if _SCORE.fullmatch(last) else last
    sure: list[Link] = []
    possible: list[Link] = []
    for token in line.split():
        if not (match := _LINK.fullmatch(token)):
            form = "i-j (sure) or i?j (possible)" if gold else "i-j"
            raise file.error(
                number,
                f"{excerpt(token)} is not a link; write each pair's links on one line "
                f"as {form}, counted from 0, with spaces between them",
            )
        source, mark, target = match.groups()
        if mark != "-" and not gold:
            raise file.error(
                number,
                f"{token!r} is a possible link, which only gold files hold; "
                "check the order of the files, or write it as i-j",
            )
        link = int(source) - count_from, int(target) - count_from
        if count_from and min(link) < 0:
            raise file.error(number, f"{token!r} has the position 0; leave out --count-from 1")
        (sure if mark == "-" else possible).append(link)
    return LinkedPair(sure, possible)
