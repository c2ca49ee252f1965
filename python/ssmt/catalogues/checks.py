"""Whether a text can stand as the translation of a message."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from ssmt.catalogues.directives import syntaxes
from ssmt.catalogues.document import Message
from ssmt.catalogues.masks import MASK


def fits(message: Message, text: str) -> bool:
    return problem_with(message, text) is None


def problem_with(message: Message, text: str) -> str | None:
    """Says why `text` would break the program or the file, or returns None if it would not."""
    if not text.strip():
        return "the translation is empty"
    plural = message.plural
    # "One file" may leave out the number that "%d files" has.
    source, may_omit = (plural.many, plural.is_for_few_numbers) if plural else (message.text, False)
    for syntax in syntaxes(message.flags):
        if not syntax.fits(source, text, may_omit=may_omit):
            wanted = " ".join(syntax.directive.findall(source))
            rule = f"keep the placeholders {wanted}, and add none" if wanted else "it takes no placeholders"
            return f"the translation is not a valid format string: {rule}"
    wanted_masks, found = Counter(MASK.findall(message.text)), MASK.findall(text)
    if missing := wanted_masks - Counter(found):
        return f"the translation lacks {' '.join(missing)}"
    if extra := Counter(found) - wanted_masks:
        return f"the translation has {' '.join(extra)} more often than the source"
    if not _are_nested_alike(message.masks, [mask for mask in found if mask in message.masks]):
        return f"the tags are out of order; the source has {' '.join(message.masks)}"
    return None


def _are_nested_alike(source: Sequence[str], translation: Sequence[str]) -> bool:
    """Spans may move, but not across each other or an unpaired tag. Unpaired tags keep their order."""
    spans = [(mask, f"</{mask[1:]}") for mask in source if f"</{mask[1:]}" in source]
    paired = {mask for span in spans for mask in span}
    fixed = [mask for mask in source if mask.startswith("<") and mask not in paired]

    def shape(masks: Sequence[str]) -> tuple[object, ...]:
        at = {mask: position for position, mask in enumerate(masks)}
        ranges = [range(at[start], at[end]) for start, end in spans]
        return (
            sorted(fixed, key=at.__getitem__),
            [(bool(span), [at[mask] in span for mask in fixed]) for span in ranges],
            [(one.start in other) != (one.stop in other) for one, other in combinations(ranges, 2)],
        )

    return shape(source) == shape(translation)
