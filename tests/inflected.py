"""A made-up pair of languages with plurals, cognates, compounds, names, and adjectives after nouns.

The corpus lacks some words of each kind, which only untranslated text has.
"""

import random

_random = random.Random(0)


def _stems(count, consonants, vowels):
    stems = set()
    while len(stems) < count:
        stems.add("".join(_random.choice(letters) for letters in [consonants, vowels] * 3 + [consonants]))
    return _random.sample(sorted(stems), count)


_SOURCE, _TARGET, _SHARED = (
    _stems(400, "bdgklmn", "aou"),
    _stems(400, "fhprstw", "ei"),
    _stems(200, "lmnprt", "aeio"),
)
NOUNS = [(f"{f}a", e) for f, e in zip(_SOURCE[:300], _TARGET, strict=False)]
PLURALS = [(f"{f}ul", f"{e}s") for f, e in NOUNS]
ADJECTIVES = [(f"{stem}isk", f"{stem}ic") for stem in _SHARED]
VERBS = [(f"{f}or", f"{e}th") for f, e in zip(_SOURCE[300:320], _TARGET[300:], strict=False)]
COMPOUNDS = [(f + g, f"{e} {h}") for (f, e), (g, h) in zip(NOUNS[:120], NOUNS[120:], strict=False)]
NAMES = [(name, name) for name in _stems(120, "cjqxz", "yae")]
# Nothing in their spelling tells what these mean, but each has adjectives and a verb of its own.
OPAQUE = NOUNS[-15:]

NEW = {
    "plurals": PLURALS[:40],
    "adjectives": ADJECTIVES[:30],
    "compounds": COMPOUNDS[:20],
    "names": NAMES[:30],
    "opaque": OPAQUE,
}
_WITHHELD = {word for words in NEW.values() for word in words} | set(PLURALS[-15:])
_HEADS = NOUNS + PLURALS[:-15] + COMPOUNDS


def _sentence(generator):
    at = generator.randrange(len(_HEADS))
    own = at % len(NOUNS)
    noun, verb = _HEADS[at], VERBS[own % len(VERBS)]
    adjective = ADJECTIVES[(own * 7 + generator.choice((0, 31 + own // 9))) % len(ADJECTIVES)]
    name = generator.choice(NAMES)
    source = f"lo {noun[0]} {adjective[0]} {verb[0]} don {name[0]} ."
    return (source, f"the {adjective[1]} {noun[1]} {verb[1]} mr {name[1]} ."), {noun, adjective, name}


def pairs(count, seed, *, with_new_words=True):
    generator, found = random.Random(seed), []
    while len(found) < count:
        pair, words = _sentence(generator)
        if with_new_words or not words & _WITHHELD:
            found.append(pair)
    return found
