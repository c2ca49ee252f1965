"""Word links as the NAACL 2003 shared task wrote them: `pair source target [S|P] [confidence]` on each line.

Positions count from 1, and 0 stands for no word.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, KeysView

from ssmt.formats.lines import excerpt, lines_of
from ssmt.formats.links.linked_pair import NUMBER, Link, LinkedPair
from ssmt.runtime.files import InputFile

LINE = re.compile(rf"\s*({NUMBER})\s+({NUMBER})\s+({NUMBER})(?:\s+([SPsp]))?(?:\s+[0-9.][-+0-9.eE]*)?\s*")


class NaaclFile:
    """The links of a NAACL file. They are held in memory, since the lines may come in any order."""

    def __init__(self, file: InputFile, *, gold: bool) -> None:
        # A pair's array has three numbers per link: its two positions, and 1 if it is only possible.
        self._links: defaultdict[int, array[int]] = defaultdict(lambda: array("I"))
        for number, line in enumerate(lines_of(file), 1):
            if match := LINE.fullmatch(line):
                possible = match[4] in ("P", "p")
                if possible and not gold:
                    raise file.error(
                        number,
                        "P marks a possible link, which only gold files hold; "
                        "check the order of the files, or mark it S",
                    )
                self._links[int(match[1])].extend((int(match[2]), int(match[3]), possible))
            elif line.strip():
                raise file.error(
                    number,
                    f"{excerpt(line)} is not a link in the NAACL format; write the pair's number, "
                    "the source and target positions from 1, and perhaps S or P, with spaces between them",
                )

    def numbers(self) -> KeysView[int]:
        return self._links.keys()

    def pair(self, number: int) -> LinkedPair:
        fields = self._links[number]
        links: tuple[list[Link], list[Link]] = ([], [])
        for source, target, possible in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
            if source and target:
                links[possible].append((source - 1, target - 1))
        return LinkedPair(*links)


def write(pairs: Iterable[LinkedPair]) -> Iterator[str]:
    for number, pair in enumerate(pairs, 1):
        for (i, j), sure in pair.marked():
            yield f"{number:04} {i + 1} {j + 1} {'S' if sure else 'P'}"
