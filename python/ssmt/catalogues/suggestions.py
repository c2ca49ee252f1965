"""Chooses a translation for each message: a match in the translation memory, or else the model's."""

from collections.abc import Sequence

from ssmt.catalogues.checks import fits
from ssmt.catalogues.document import Message, Origin, Suggestion
from ssmt.catalogues.prose import Prose, split_margins, split_message
from ssmt.data.dictionary import Dictionary
from ssmt.translation.glossary import Glossary
from ssmt.translation.translation_memory import Memory
from ssmt.translation.translator import Translator

# If the best translation is no valid format string, an n-best list of this size is searched for one.
_NBEST_SIZE = 100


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
    suggestions = [_from_memory(memory, message) if memory else None for message in messages]
    new = [number for number, suggestion in enumerate(suggestions) if suggestion is None]
    glossary = None if glossary is None else Glossary.of(glossary)
    guesses = _from_model(model, [messages[number] for number in new], glossary, beam, threads)
    for number, guess in zip(new, guesses, strict=True):
        suggestions[number] = guess
    return suggestions


def _from_memory(memory: Memory, message: Message) -> Suggestion | None:
    before, _, after = split_margins(message.text)
    for match in memory.matches(message.text, message.context, message.plural):
        if fits(message, match):
            return Suggestion(f"{before}{match}{after}", Origin.EXACT_MATCH)
    return None


def _from_model(
    model: Translator,
    messages: list[Message],
    glossary: Glossary | None,
    beam: int | None,
    threads: int | None,
) -> list[Suggestion | None]:
    split = [split_message(message) for message in messages]
    texts = list(dict.fromkeys(part.text for parts in split for part in parts if isinstance(part, Prose)))
    rated = model.translate_with_confidence(texts, glossary=glossary, beam=beam, threads=threads)
    best = dict(zip(texts, rated, strict=True))

    def finished(piece: Prose) -> str | None:
        if (text := piece.restore(best[piece.text][0])) is not None:
            return text
        (others,) = model.nbest([piece.text], _NBEST_SIZE, glossary=glossary, beam=beam, threads=threads)
        return next(filter(None, (piece.restore(other.text) for other in others)), None)

    def joined(parts: list[Prose | str]) -> Suggestion | None:
        done = [finished(part) if isinstance(part, Prose) else part for part in parts]
        if None in done:
            return None
        pieces = [part.text for part in parts if isinstance(part, Prose)]
        # Each piece counts by its length.
        confidence = sum(len(piece) * best[piece][1] for piece in pieces) / (sum(map(len, pieces)) or 1)
        return Suggestion("".join(filter(None, done)), Origin.MODEL, confidence if pieces else 1.0)

    return list(map(joined, split))
