"""One web page that holds sentence pairs, their links, and an editor for them."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

from ssmt.alignment.aligner import Aligner, Pairs
from ssmt.alignment.linking import SOFT_THRESHOLD, Alignment
from ssmt.data.corpus import Corpus
from ssmt.data.gold import GoldCorpus
from ssmt.errors import InputError
from ssmt.formats.links import GoldLinks, Link
from ssmt.runtime.files import StrPath
from ssmt.runtime.output import write_lines

SPACE_IN_TOKEN = "_"

# These characters are replaced, because the saved files would otherwise be read back as other tokens.
_UNSAFE_IN_TOKEN = re.compile(r"\s|^\ufeff$")
_SCRIPTS = ("zip.js", "store.js", "work.js", "comparison.js", "grid.js", "page.js")


def write_page(
    path: StrPath, pairs: Pairs, aligner: Aligner, *, raw: bool | None = None, threads: int | None = None
) -> None:
    """Writes a page on which to correct the aligner's links of all of `pairs`."""
    _write(path, _page_pairs(Corpus.of(pairs), aligner, raw, threads))


def write_gold_page(path: StrPath, gold: GoldCorpus, aligner: Aligner, *, threads: int | None = None) -> None:
    """Writes a page that shows the aligner's links against `gold`, which can be corrected there."""
    # Gold links index the tokens as they stand, whatever the aligner was trained on.
    pairs = _page_pairs(Corpus(gold.pairs), aligner, False, threads)
    _write(path, [pair | {"gold": _marks(links)} for pair, links in zip(pairs, gold.links, strict=True)])


def _page_pairs(
    pairs: Corpus, aligner: Aligner, raw: bool | None, threads: int | None
) -> list[dict[str, Any]]:
    best = aligner.stream(pairs, raw=raw, threads=threads)
    soft = aligner.stream(pairs, threshold=SOFT_THRESHOLD, raw=raw, threads=threads)
    return [
        {
            "source": _safe_tokens(found.source),
            "target": _safe_tokens(found.target),
            "links": list(map(_link_key, found.links)),
            "probabilities": _probabilities(likely) | _probabilities(found),
        }
        for found, likely in zip(best, soft, strict=True)
    ]


def _safe_tokens(tokens: list[str]) -> list[str]:
    return [_UNSAFE_IN_TOKEN.sub(SPACE_IN_TOKEN, token) for token in tokens]


def _link_key(link: Link) -> str:
    return f"{link[0]}-{link[1]}"


def _probabilities(found: Alignment) -> dict[str, float]:
    return {_link_key(link): round(p, 2) for link, p in zip(found.links, found.probabilities, strict=True)}


def _marks(gold: GoldLinks) -> dict[str, str]:
    return {_link_key(link): "sure" if link in gold.sure else "possible" for link in sorted(gold.possible)}


def _script_layout(sentences: Iterable[Sequence[str]]) -> dict[str, Any]:
    """The writing direction of most letters of a side. Browsers go by the first word, which may be a name."""
    letters = [letter for tokens in sentences for token in tokens for letter in token if letter.isalpha()]
    directions = Counter(map(unicodedata.bidirectional, letters))
    widths = Counter(map(unicodedata.east_asian_width, letters))
    return {
        "direction": "rtl" if directions["R"] + directions["AL"] > directions["L"] else "ltr",
        "upright": 2 * widths["W"] > len(letters),
    }


def _write(path: StrPath, pairs: list[dict[str, Any]]) -> None:
    if not pairs:
        raise InputError("there are no pairs to put on the page; give at least one")
    content = {
        "id": sha256(json.dumps(pairs).encode()).hexdigest()[:32],
        "writing": {side: _script_layout(pair[side] for pair in pairs) for side in ("source", "target")},
        "pairs": pairs,
    }
    page = Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script="\n".join(map(_asset, _SCRIPTS)),
        # Only "<" can end a script element or change how it is read.
        content=json.dumps(content, separators=(",", ":")).replace("<", r"\u003c"),
    )
    write_lines(path, page.splitlines())


def _asset(name: str) -> str:
    return (files("ssmt.labelling") / "assets" / name).read_text(encoding="utf-8")
