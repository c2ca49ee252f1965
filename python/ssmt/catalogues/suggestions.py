"""Chooses a translation for each message: an exact match, a repaired near match, or else the model's own."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from ssmt.catalogues.checks import fits
from ssmt.catalogues.document import Message, Origin, Suggestion
from ssmt.catalogues.prose import Prose, prose_of, split_margins, split_message
from ssmt.data.dictionary import Dictionary
from ssmt.translation.glossary import Glossary
from ssmt.translation.translation_memory import Memory
from ssmt.translation.translator import Translator

# If the best translation is no valid format string, an n-best list of this size is searched for one.
_NBEST_SIZE = 100


@dataclass(frozen=True)
class _Decoder:
    model: Translator
    glossary: Glossary | None
    beam: int | None
    threads: int | None

    def rated(self, pieces: Iterable[Prose]) -> dict[str, tuple[str, float]]:
        """The best translation of each piece's text, and its confidence."""
        texts = list(dict.fromkeys(piece.text for piece in pieces))
        found = self.model.translate_with_confidence(
            texts, glossary=self.glossary, beam=self.beam, threads=self.threads
        )
        return dict(zip(texts, found, strict=True))

    def repaired(
        self, wanted: Iterable[tuple[str, tuple[str, str]]]
    ) -> dict[tuple[str, tuple[str, str]], str]:
        """The translation of each text, made from its match."""
        if not (jobs := list(dict.fromkeys(wanted))):
            return {}
        texts, matches = zip(*jobs, strict=True)
        found = self.model.repair(
            texts, matches, glossary=self.glossary, beam=self.beam, threads=self.threads
        )
        return dict(zip(jobs, found, strict=True))

    def valid(self, piece: Prose, best: str) -> str | None:
        """The best translation of `piece` that is a valid format string."""
        if (text := piece.restore(best)) is not None:
            return text
        (others,) = self.model.nbest(
            [piece.text], _NBEST_SIZE, glossary=self.glossary, beam=self.beam, threads=self.threads
        )
        return next(filter(None, (piece.restore(other.text) for other in others)), None)


def suggest(
    model: Translator,
    messages: Sequence[Message],
    memory: Memory | None = None,
    glossary: Glossary | Dictionary | None = None,
    *,
    beam: int | None = None,
    threads: int | None = None,
) -> list[Suggestion | None]:
    """A suggestion for each message, or None if the model has no valid format string for it."""
    decoder = _Decoder(model, None if glossary is None else Glossary.of(glossary), beam, threads)
    steps: list[Callable[[list[Message]], list[Suggestion | None]]] = [partial(_from_model, decoder)]
    if memory:
        steps[:0] = [partial(_from_exact_matches, memory), partial(_from_near_matches, decoder, memory)]
    suggestions: list[Suggestion | None] = [None] * len(messages)
    for step in steps:
        left = [number for number, suggestion in enumerate(suggestions) if suggestion is None]
        for number, suggestion in zip(left, step([messages[number] for number in left]), strict=True):
            suggestions[number] = suggestion
    return suggestions


def _from_exact_matches(memory: Memory, messages: list[Message]) -> list[Suggestion | None]:
    def suggestion(message: Message) -> Suggestion | None:
        before, _, after = split_margins(message.text)
        for match in memory.matches(message.text, message.context, message.plural):
            if fits(message, match):
                return Suggestion(f"{before}{match}{after}", Origin.EXACT_MATCH)
        return None

    return list(map(suggestion, messages))


def _from_near_matches(decoder: _Decoder, memory: Memory, messages: list[Message]) -> list[Suggestion | None]:
    # The import waits until now, so that a catalogue without a memory does not pay for it.
    from ssmt.catalogues.near_matches import matched_pieces

    split = [split_message(message) for message in messages]
    found = [matched_pieces(memory, one, prose_of(parts)) for one, parts in zip(messages, split, strict=True)]
    pairs = {
        piece: pair
        for parts, match in zip(split, found, strict=True)
        if match
        for piece, pair in zip(prose_of(parts), match.pairs, strict=True)
    }
    repaired = decoder.repaired((piece.text, pair) for piece, pair in pairs.items() if pair)
    best = decoder.rated(piece for piece, pair in pairs.items() if not pair)

    def finished(piece: Prose) -> str | None:
        pair = pairs[piece]
        return (
            piece.restore(repaired[piece.text, pair]) if pair else decoder.valid(piece, best[piece.text][0])
        )

    return [
        Suggestion(text, Origin.NEAR_MATCH, match.score)
        if match and (text := _joined(parts, finished)) and fits(message, text)
        else None
        for message, parts, match in zip(messages, split, found, strict=True)
    ]


def _from_model(decoder: _Decoder, messages: list[Message]) -> list[Suggestion | None]:
    split = [split_message(message) for message in messages]
    best = decoder.rated(piece for parts in split for piece in prose_of(parts))

    def suggestion(parts: list[Prose | str]) -> Suggestion | None:
        if (text := _joined(parts, lambda piece: decoder.valid(piece, best[piece.text][0]))) is None:
            return None
        # Each piece counts by its length.
        texts = [piece.text for piece in prose_of(parts)]
        confidence = sum(len(one) * best[one][1] for one in texts) / sum(map(len, texts)) if texts else 1.0
        return Suggestion(text, Origin.MODEL, confidence)

    return list(map(suggestion, split))


def _joined(parts: list[Prose | str], translate: Callable[[Prose], str | None]) -> str | None:
    done = [translate(part) if isinstance(part, Prose) else part for part in parts]
    return None if None in done else "".join(filter(None, done))
