"""Character entities in training text, such as `&apos;` from Moses' tokeniser and `&#39;` from the web."""

import html
import re
from html.entities import html5

from ssmt.data.dev_set import DevSet

# Text that has been escaped twice has `&amp;apos;`.
_ENTITY = re.compile(r"&(?:amp;)?(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]+;)")
# These stay escaped, since they would otherwise be read as markup or end the line.
_MARKUP = re.compile(r"[&<>{}%\x00-\x1f]")


def unescaped(line: str) -> str:
    return _ENTITY.sub(_character, line) if "&" in line else line


def unescaped_dev_set(dev: DevSet) -> DevSet:
    most = max(map(len, dev.references))
    columns = zip(
        *([*map(unescaped, lines), *[""] * (most - len(lines))] for lines in dev.references), strict=True
    )
    return DevSet(map(unescaped, dev.sources), *columns)


def _character(entity: re.Match[str]) -> str:
    text = html.unescape(f"&{entity[1]}") if entity[1].startswith("#") else html5.get(entity[1])
    return text if text and not _MARKUP.search(text) else entity[0]
