"""N-best lists in Moses' format."""

import warnings
from collections.abc import Iterable, Iterator

from ssmt.errors import SsmtWarning
from ssmt.formats.links import format_links
from ssmt.translator import Translation


def moses_lines(lists: Iterable[tuple[str, list[Translation]]]) -> Iterator[str]:
    for number, (_, translations) in enumerate(lists):
        for found in translations:
            if "|||" in found.text:
                warnings.warn(
                    "a translation holds '|||', which also separates the fields; --json keeps them apart",
                    SsmtWarning,
                    stacklevel=1,
                )
            values = " ".join([f"{name}= {value:.7g}" for name, value in found.features.items()])
            links = format_links(found.links)
            yield f"{number} ||| {found.text} ||| {values} ||| {found.score:.7g} ||| {links}"
