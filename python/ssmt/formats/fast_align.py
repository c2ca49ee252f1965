"""A corpus of `source ||| target` lines, as fast_align reads it."""

import re
from collections.abc import Iterator

from ssmt.formats.lines import line_blocks
from ssmt.formats.pairs import Batch, PairReader
from ssmt.runtime.files import InputFile

SEPARATOR = re.compile(r"(?<![^ \t])\|\|\|(?![^ \t])")

_REMEDY = "write 'source ||| target', or give the corpus as two files, which need no separator"


class FastAlignFile(PairReader):
    def __init__(self, file: InputFile) -> None:
        self.name = file.name
        self.file = file

    def blocks(self) -> Iterator[Batch]:
        count = 0
        for lines in line_blocks(self.file):
            sources: list[str] = []
            targets: list[str] = []
            for line in lines:
                source, separator, target = line.partition(" ||| ")
                if not separator or "|" in source or "|" in target:
                    source, target = self._split(line, count + len(sources) + 1)
                sources.append(source.strip(" \t"))
                targets.append(target.strip(" \t"))
            count += len(lines)
            yield Batch(sources, targets)

    def _split(self, line: str, number: int) -> list[str]:
        sides = SEPARATOR.split(line)
        if len(sides) == 2:
            return sides
        if not line.strip():
            return ["", ""]
        if len(sides) > 2:
            problem = f"{len(sides) - 1} '|||' separators make the split ambiguous"
        elif "|||" in line:
            problem = "'|||' needs a plain space on each side"
        else:
            problem = "there is no '|||'"
        raise self.file.error(number, f"{problem}; {_REMEDY}")
