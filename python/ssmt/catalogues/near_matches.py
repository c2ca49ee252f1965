"""Finds the near match of a message, split and masked like the message, for the decoder to repair."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple
from zlib import crc32

from ssmt.catalogues.document import Message
from ssmt.catalogues.masks import MASK
from ssmt.catalogues.prose import Prose, prose_of, split_message
from ssmt.translation.similar_texts import similarity
from ssmt.translation.translation_memory import Memory, NearMatch

Pair = tuple[str, str]

# The best match may be of no use, for its context or its layout, so this many are tried.
_TRIED = 3
# A piece of a message is repaired from a piece of the match if they are at least this similar.
_LOWEST_PIECE_SCORE = 0.5


class MatchedPieces(NamedTuple):
    """`pairs` has the source and target to repair for each piece of a message, or None if there is none."""

    pairs: list[Pair | None]
    score: float


def matched_pieces(memory: Memory, message: Message, pieces: Sequence[Prose]) -> MatchedPieces | None:
    # A memory holds the text of XLIFF sources without their tags.
    text = MASK.sub(
        lambda mask: "" if mask[0] in message.masks and mask[0][0] == "<" else mask[0], message.text
    )
    for match in memory.near(text, _TRIED, plural=message.plural):
        # The same source was refused as an exact match, for its context or its directives.
        if match.score == 1 and text == message.text:
            continue
        known = _piece_pairs(match, message.flags, is_one_piece=len(pieces) == 1)
        if any(pairs := [_pair_for(piece, known, is_alone=len(pieces) == 1) for piece in pieces]):
            return MatchedPieces(pairs, min(match.score, 0.99))
    return None


def _piece_pairs(
    match: NearMatch, flags: tuple[str, ...], *, is_one_piece: bool
) -> list[tuple[list[Prose], list[Prose]]]:
    """The match's pieces with their translations. There are none if the translator changed the layout."""
    sources, target = prose_of(split_message(Message(match.source, flags=flags))), match.target
    for accelerator in filter(None, (source.accelerator for source in sources)):
        target = accelerator.removed_from(target)
    targets = prose_of(split_message(Message(target, flags=flags)))
    if is_one_piece and sources and targets:
        return [(sources, targets)]
    return [
        ([one], [other]) for one, other in zip(sources, targets, strict=False) if len(sources) == len(targets)
    ]


def _pair_for(piece: Prose, known: list[tuple[list[Prose], list[Prose]]], *, is_alone: bool) -> Pair | None:
    masks: defaultdict[str, list[str]] = defaultdict(list)
    for mask, original in piece.originals().items():
        masks[original].append(mask)
    pairs = [(_renamed(sources, masks), _renamed(targets, masks)) for sources, targets in known]
    scores = [similarity(piece.text, source) for source, _ in pairs]
    if not pairs or (max(scores) < _LOWEST_PIECE_SCORE and not is_alone):
        return None
    return pairs[scores.index(max(scores))]


def _renamed(pieces: list[Prose], masks: dict[str, list[str]]) -> str:
    """The pieces as one text, in which what the message has too is masked by the message's names for it."""
    unused = {original: chain(names, repeat(names[-1])) for original, names in masks.items()}

    def renamed(piece: Prose) -> str:
        originals = piece.originals()

        def name(original: str) -> str:
            # Anything else gets a mask that is the same on both sides, and that no suggestion may keep.
            return next(unused[original]) if original in unused else f"{{:m0_{crc32(original.encode())}}}"

        return MASK.sub(lambda mask: name(originals[mask[0]]), piece.text)

    return " ".join(map(renamed, pieces))
