"""Spoils pairs of a corpus in known ways, to measure how many of them a filter finds."""

import random
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Pair = tuple[str, str]

CLEAN = "clean"
KINDS = ("copy", "duplicate", "language", "swapped", "numbers", "truncated", "junk", "misaligned", "repeated")
# Only sides of this many characters are truncated or put in another language: a word or two shows neither.
SHORTEST_SPOILED = 20
REPEATS = 3


@dataclass(frozen=True)
class Text:
    """`foreign` has lines in other languages for each side. Those as many as `pairs` translate them."""

    pairs: list[Pair]
    foreign: tuple[list[list[str]], list[list[str]]]


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def inject(text: Text, size: int, shares: Mapping[str, float], seed: int) -> list[tuple[Pair, str]]:
    """Up to `size` pairs with their kinds, and the duplicates.

    The corpus's own duplicates, copies and sides without letters are left out. Other faults count as clean.
    """
    generator, distinct = random.Random(seed), {}
    for index, (source, target) in enumerate(text.pairs):
        key = letters(source), letters(target)
        if key[0] != key[1] and all(any(map(str.isalpha, side)) for side in key) and len(distinct) < size:
            distinct.setdefault(key, index)
    rows = {float(index): (text.pairs[index], CLEAN) for index in distinct.values()}
    free = generator.sample(list(distinct.values()), len(distinct))
    for kind in sorted(shares, key=lambda kind: kind != "numbers"):
        wanted, left = round(shares[kind] * len(distinct) / (REPEATS if kind == "repeated" else 1)), []
        for index in free:
            if not wanted or not (spoiled := _spoil(kind, text, index, len(distinct), generator)):
                left.append(index)
                continue
            wanted -= 1
            if kind != "duplicate":
                rows[index] = spoiled, kind
            for _ in range({"duplicate": 1, "repeated": REPEATS - 1}.get(kind, 0)):
                rows[generator.uniform(index, max(distinct.values()) + 1)] = spoiled, kind
        free = left
    return [rows[position] for position in sorted(rows)]


def _spoil(kind: str, text: Text, index: int, size: int, generator: random.Random) -> Pair | None:
    sides, side = list(text.pairs[index]), generator.randrange(2)
    line = sides[side]
    match kind:
        case "copy":
            sides[1 - side] = generator.choice([line, line, _varied(line, generator)])
        case "duplicate":
            sides = [generator.choice([one, _varied(one, generator)]) for one in sides]
        case "swapped":
            sides.reverse()
        case "language":
            lines = generator.choice(text.foreign[side])
            sides[side] = lines[index] if len(lines) == len(text.pairs) else generator.choice(lines)
            if len(sides[side]) < SHORTEST_SPOILED:
                return None
        case "numbers":
            shared = [
                number
                for number in re.finditer(r"\d+", line)
                if number[0] in re.findall(r"\d+", sides[1 - side])
            ]
            if not shared:
                return None
            number = generator.choice(shared)
            changed = int(number[0]) + generator.choice([1, 2, 7, generator.randint(3, 500)])
            sides[side] = f"{line[: number.start()]}{changed}{line[number.end() :]}"
        case "truncated":
            words = line.split()
            if len(words) < 6 or len(line) < SHORTEST_SPOILED:
                return None
            sides[side] = " ".join(words[: round(len(words) * generator.uniform(0.3, 0.5))])
        case "junk":
            sides[side] = _junk(line, generator)
        case _:
            near = generator.choice([index - 1, index + 1, generator.randrange(size)]) % len(text.pairs)
            sides[side] = text.pairs[near][side]
            if any(
                letters(a) == letters(b) for a, b in zip(text.pairs[near], text.pairs[index], strict=True)
            ):
                return None
    return sides[0], sides[1]


def _varied(line: str, generator: random.Random) -> str:
    return generator.choice([line.upper(), line.lower(), line.replace(" ", "  "), f"{line.rstrip('.')} !"])


def _junk(line: str, generator: random.Random) -> str:
    def random_text(characters: Sequence[str], length: int) -> str:
        return "".join(generator.choices(characters, k=length)).strip() or "-"

    alphabet = "abcdefghijklmnopqrstuvwxyz"
    forms = [
        f"https://www.{random_text(alphabet, 8)}.com/{random_text(alphabet, 6)}?id={generator.randrange(99)}",
        f'<div class="{random_text(alphabet, 5)}">{line}</div>',
        f'<a href="/{random_text(alphabet, 7)}.html">{line}</a>',
        random_text("0123456789 .-*|#", 20),
        random_text(alphabet + "     ", max(len(line), SHORTEST_SPOILED)),
    ]
    if not line.isascii():
        forms.append(line.encode().decode("cp1252", errors="replace"))
    return generator.choice(forms)
