"""A made-up language pair whose text does not say how its particles are to be linked."""

import random

import pytest
import ssmt

_WORDS = 150


def labelled_pairs(count, seed, *, link_particles):
    """A particle comes before some target words. It is linked as that word is, or not at all."""
    generator, pairs, rows = random.Random(seed), [], []
    for _ in range(count):
        words, target, links = generator.sample(range(_WORDS), generator.randint(4, 8)), [], []
        for position, word in enumerate(words):
            if word % 3 == 0 and generator.random() < 0.5:
                links += [(position, len(target))] * link_particles
                target.append("ка")
            links.append((position, len(target)))
            target.append(f"{999 - word}я")
        pairs.append((" ".join(f"{word}w" for word in words), " ".join(target)))
        rows.append(links)
    return ssmt.GoldCorpus(pairs, rows)


CORPUS = labelled_pairs(300, 0, link_particles=False).pairs
GOLD = labelled_pairs(40, 1, link_particles=True)
TEST = labelled_pairs(100, 2, link_particles=True)


def error(aligner, gold, **options):
    return ssmt.evaluate_alignment(
        [row.links for row in aligner.align(gold.pairs, **options)], gold.links
    ).aer


def assert_same_links(aligner, other, pairs):
    for ours, theirs in zip(*(model.align(pairs, threshold=0.1) for model in (aligner, other)), strict=True):
        assert ours.links == theirs.links
        assert ours.probabilities == pytest.approx(theirs.probabilities, abs=1e-4)
