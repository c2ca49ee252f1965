"""Sentences as the NAACL 2003 shared task on word alignment wrote them: `<s snum=1> a sentence </s>`."""

import re
from collections.abc import Iterable, Iterator

from ssmt.formats.lines import excerpt
from ssmt.runtime.files import InputFile

_OPENING = re.compile(r"""\s*<s\s+snum\s*=\s*["']?[0-9]+["']?\s*>""", re.IGNORECASE)
_WRAPPED = re.compile(_OPENING.pattern + r"(.*)</s>\s*", re.IGNORECASE | re.DOTALL)


def unwrapped_blocks(file: InputFile, blocks: Iterable[list[str]]) -> Iterator[list[str]]:
    """The blocks of a file's lines, without the wrappers if its first sentence has one."""
    is_wrapped, count = None, 0
    for block in blocks:
        if is_wrapped is None and (first := next(filter(str.strip, block), None)):
            is_wrapped = bool(_OPENING.match(first))
        numbered = enumerate(block, count + 1)
        count += len(block)
        yield [_unwrapped(file, number, line) for number, line in numbered] if is_wrapped else block


def _unwrapped(file: InputFile, number: int, line: str) -> str:
    if not line.strip():
        return ""
    if not (match := _WRAPPED.fullmatch(line)):
        raise file.error(
            number, f"{excerpt(line)} is not wrapped as the first sentence is; write <s snum=N> ... </s>"
        )
    return match[1].strip()
