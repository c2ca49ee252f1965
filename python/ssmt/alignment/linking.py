"""A sentence pair's links, and the choice of which links to keep."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from ssmt import _core
from ssmt.data.tokenizers import WHITESPACE, token_offsets, tokens
from ssmt.errors import InputError
from ssmt.formats.links import Link
from ssmt.runtime.arguments import one_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

FeatureFunction: TypeAlias = Callable[[list[str], list[str]], "ArrayLike"]

HEURISTICS = tuple(_core.SYMMETRIZATION_HEURISTICS)
DEFAULT_HEURISTIC = "grow-diag-final-and"
SELECTIONS = (*_core.LINK_SELECTIONS, *HEURISTICS, "viterbi")
# Code that sums posteriors uses this threshold, since weaker links hardly change a sum.
SOFT_THRESHOLD = 0.01
# No setting allows a longer sentence: a pair's memory grows with the product of its two lengths.
LONGEST_SENTENCE = 20_000

Span = tuple[int, int]


@dataclass(frozen=True)
class Alignment:
    """`links` index the tokens `source` and `target`, and each has its posterior in `probabilities`.

    `score` is higher the likelier the two sides are translations, whatever their length. It is `None` for a
    pair that was not aligned, having an empty or an overlong side.
    """

    source_text: str
    target_text: str
    tokenizer: str
    links: list[Link]
    probabilities: list[float]
    score: float | None

    @property
    def raw(self) -> bool:
        return self.tokenizer != WHITESPACE

    @cached_property
    def source_offsets(self) -> list[Span]:
        """The start and end of each token in `source_text`."""
        return token_offsets(self.source_text, self.tokenizer)

    @cached_property
    def target_offsets(self) -> list[Span]:
        return token_offsets(self.target_text, self.tokenizer, is_target=True)

    @cached_property
    def source(self) -> list[str]:
        return tokens(self.source_text, self.tokenizer)

    @cached_property
    def target(self) -> list[str]:
        return tokens(self.target_text, self.tokenizer, is_target=True)

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` writes. Numbers keep six decimals, about the precision of the core."""
        fields: dict[str, Any] = {
            "source": self.source,
            "target": self.target,
            "links": self.links,
            "probabilities": [round(probability, 6) for probability in self.probabilities],
            "score": self.score and round(self.score, 6),
        }
        if self.raw:
            fields |= {"source_offsets": self.source_offsets, "target_offsets": self.target_offsets}
        return fields


@dataclass(frozen=True, kw_only=True)
class Linking:
    """How `Aligner.align` turns posteriors into links.

    `select` is one of `SELECTIONS`: links by their refined probability or their mean posterior, the best
    link of each target word (forward) or source word (reverse), or a heuristic over those two. A higher
    `threshold` gives fewer and surer links. `raw` overrides the tokenising that the model was trained with,
    and `tokenizer` does so by name, for links that must index another model's tokens. `noisy` turns the
    refusal of shifted sides into a warning, and lets swapped sides pass.

    A block ITG takes `posterior` or `viterbi`, its best alignment. If it was trained with `features`, it
    needs the same function here.
    """

    select: str | None = None
    threshold: float | None = None
    raw: bool | None = None
    tokenizer: str | None = None
    features: FeatureFunction | None = None
    noisy: bool = False

    def __post_init__(self) -> None:
        if self.select is not None:
            one_of("the selection of links", self.select, SELECTIONS)
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise InputError(f"the threshold is a probability, above 0 and below 1, not {self.threshold}")

    def core_settings(self, *, is_itg: bool) -> str:
        threshold = self.threshold and float(self.threshold)
        if self.select not in (None, "posterior") and (self.select == "viterbi") != is_itg:
            raise InputError(
                "a block ITG selects links by posterior or viterbi, and no other model by viterbi"
            )
        if is_itg:
            return json.dumps({"viterbi": self.select == "viterbi", "threshold": threshold})
        return json.dumps({"selection": self.select, "threshold": threshold})


def core_links(rows: Iterable[Iterable[Link]], earlier: _core.Links | None = None) -> _core.Links:
    """Copies each pair's links into the core, after those in `earlier` if that is given."""
    links = _core.Links() if earlier is None else earlier
    for row in rows:
        try:
            links.append(list(row))
        except (OverflowError, TypeError, ValueError):
            raise InputError(
                f"row {len(links) + 1} of the links is {row!r:.60}; give pairs of positions from 0"
            ) from None
    return links


def symmetrize(
    forward: Iterable[Link], reverse: Iterable[Link], heuristic: str = DEFAULT_HEURISTIC
) -> list[Link]:
    """Merges one pair's links of two directions, both source first, as `atools` does."""
    one_of("the heuristic", heuristic, HEURISTICS)
    try:
        return _core.symmetrize(list(forward), list(reverse), heuristic)
    except (OverflowError, TypeError, ValueError):
        raise InputError("give each direction's links as pairs of positions from 0, such as (0, 1)") from None
