"""`align_sentences`, `align_documents`, `mine_pairs` and `evaluate_sentences`."""

import random
import textwrap
import unicodedata

import prose
import pytest
import ssmt
import toy

SHAPES = random.Random(1).choices(
    [(1, 1), (1, 2), (2, 1), (1, 3), (4, 1), (1, 0), (0, 1)], [70, 9, 9, 3, 2, 3, 3], k=300
)
DICTIONARY = dict(prose.WORDS)


def f1(beads, gold):
    return ssmt.evaluate_sentences([beads], [gold]).f1


def test_groups_and_gaps_are_found_with_no_knowledge_of_the_languages():
    source, target, gold = prose.documents(SHAPES)
    beads = ssmt.align_sentences(source, target)
    assert f1(beads, gold) > 95
    assert [index for bead in beads for index in bead.source_indexes] == list(range(len(source)))
    assert [index for bead in beads for index in bead.target_indexes] == list(range(len(target)))
    assert all(bead.source == " ".join(source[index] for index in bead.source_indexes) for bead in beads)
    assert all(0 <= bead.confidence <= 1 for bead in beads)
    assert beads == ssmt.align_sentences(source, target, threads=1)


def test_a_preface_and_a_missing_chapter_are_left_alone():
    source, target, gold = prose.documents([(0, 1)] * 60 + SHAPES + [(1, 0)] * 120 + SHAPES)
    assert f1(ssmt.align_sentences(source, target), gold) > 95


def test_running_text_is_split_and_unwrapped():
    pairs = prose.pairs(100)
    source, target = (textwrap.fill(" ".join(side)) for side in toy.sides(pairs))
    assert [bead[:2] for bead in ssmt.align_sentences(source, target)] == pairs


def test_it_does_not_matter_how_accents_are_stored():
    source, target, _ = prose.documents(SHAPES[:40])
    composed, decomposed = (
        ssmt.align_sentences([unicodedata.normalize(form, line.replace("a", "ấ")) for line in source], target)
        for form in ("NFC", "NFD")
    )
    assert [bead[2:] for bead in composed] == [bead[2:] for bead in decomposed]


def test_a_file_without_beads_is_refused(tmp_path):
    (tmp_path / "empty").write_text("\n")
    with pytest.raises(ssmt.InputError, match="empty: the file has no beads"):
        ssmt.read_beads(tmp_path / "empty")


def test_blank_lines_keep_their_numbers_and_join_no_bead():
    beads = ssmt.align_sentences(
        ["Un chat.", "", "Il y a 20 chiens ici."], [" ", "A cat.", "There are 20 dogs here."]
    )
    assert [bead[3:] for bead in beads] == [((0,), (1,)), ((2,), (2,))]


@pytest.mark.parametrize(
    ("source", "target"),
    [([], []), (["a"], []), ("", "A b. C d."), (["."], ["?"]), (["a " * 9000], ["b"] * 9)],
)
def test_odd_documents_keep_all_their_sentences(source, target):
    beads = ssmt.align_sentences(source, target)
    for side, document in enumerate((source, target)):
        assert (
            " ".join(bead[side] for bead in beads).split()
            == "".join(f"{part} " for part in ([document] if isinstance(document, str) else document)).split()
        )


@pytest.mark.parametrize("kind", ["documents", "dictionary", "reversed dictionary", "aligner"])
def test_knowledge_helps_documents_that_are_too_short_to_learn_from(kind):
    # Lengths alone can hardly tell which sentence is missing.
    short = [prose.documents([(1, 1), (1, 0), (1, 1), (0, 1), (1, 1)], seed) for seed in range(12)]
    knowledge = {
        "dictionary": {"dictionary": DICTIONARY},
        "reversed dictionary": {"dictionary": {target: source for source, target in prose.WORDS}},
        "aligner": {"aligner": ssmt.Aligner.train(prose.pairs(300, 99), raw=True)}
        if kind == "aligner"
        else {},
    }.get(kind, {})
    others = [toy.sides(prose.pairs(300, 99))] if kind == "documents" else []
    helped = ssmt.align_documents([one[:2] for one in short] + others, **knowledge)[: len(short)]
    alone, gold = [ssmt.align_sentences(*one[:2]) for one in short], [one[2] for one in short]
    assert ssmt.evaluate_sentences(helped, gold).f1 > ssmt.evaluate_sentences(alone, gold).f1 + 15


def test_unrelated_documents_give_no_pairs():
    source, target = toy.sides(prose.pairs(200))
    other = toy.sides(prose.pairs(200, seed=2))[1]
    with pytest.raises(ssmt.InputError, match="not translations of each other"):
        ssmt.align_sentences(source, other)
    with pytest.warns(ssmt.SsmtWarning, match=r"pairs\[1\]: these are not translations"):
        related, unrelated = ssmt.align_documents(
            [(source, target), (toy.sides(prose.pairs(200, 3))[0], other)]
        )
    assert len(related) == 200
    assert not any(bead.source and bead.target for bead in unrelated)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ssmt.align_sentences([["a", "b"]], ["a"]), "string"),
        (lambda: ssmt.align_documents(["ab", "cd"]), "pairs of documents"),
        (lambda: ssmt.align_sentences("a", "b", aligner="model.aligner"), "Aligner.load"),
        (lambda: ssmt.mine_pairs("a", "b", threshold=2), "threshold"),
        (lambda: ssmt.split_sentences(["a"]), "one string"),
        (lambda: ssmt.evaluate_sentences([[([0], [0])]], []), "same documents"),
        (lambda: ssmt.evaluate_sentences([([0], [0])], [([0], [0])]), "a list of beads for each document"),
    ],
)
def test_a_mistake_is_named(call, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        call()


def hidden(count):
    pairs = prose.pairs(count)
    sides = [[*toy.sides(pairs)[side], *toy.sides(prose.pairs(400, 2 + side))[side]] for side in (0, 1)]
    for seed, side in enumerate(sides):
        random.Random(seed).shuffle(side)
    return *sides, set(pairs)


def test_mining_finds_shuffled_pairs_and_learns_what_the_dictionary_lacks():
    source, target, gold = hidden(150)
    options = {"dictionary": dict(prose.WORDS[:60])}
    pairs = ssmt.mine_pairs(source, target, **options)
    found = {pair[:2] for pair in pairs}
    assert len(found & gold) > 0.9 * max(len(found), len(gold))
    assert all((source[pair.source_indexes[0]], target[pair.target_indexes[0]]) == pair[:2] for pair in pairs)
    assert pairs == ssmt.mine_pairs(source, target, threads=1, **options)


def test_mining_finds_next_to_nothing_in_unrelated_texts():
    assert len(ssmt.mine_pairs(*hidden(0)[:2], dictionary=DICTIONARY)) <= 4
    assert ssmt.mine_pairs([], ["a"]) == []


def test_mining_pairs_a_repeated_sentence_once_and_a_copy_never():
    source, target, gold = hidden(50)
    copy = "Call Jones on 555 1234 in Leeds."
    pairs = ssmt.mine_pairs([*source, *source, copy], [*target, copy], dictionary=DICTIONARY)
    assert len(gold & {pair[:2] for pair in pairs}) > 45
    assert all(pair.source_indexes[0] < len(source) for pair in pairs)


def test_scores_follow_sennrich_and_volk():
    gold = [([0], [0]), ([1], [1, 2]), ([2], []), ([3], [3])]
    found = [([0], [0]), ([1], [1]), ([], [2]), ([2], []), ([3], []), ([], [3])]
    scores = ssmt.evaluate_sentences([found], [gold])
    assert (scores.precision, scores.recall) == pytest.approx((200 / 6, 100 / 3))
    assert (scores.lax_precision, scores.lax_recall) == pytest.approx((300 / 6, 200 / 3))
    assert scores.lax_f1 == pytest.approx(400 / 7)


@pytest.mark.parametrize(
    ("stem", "languages", "least"), [("text-berg/dev", ("de", "fr"), 91), ("mac/001", ("zh", "en"), 93)]
)
def test_public_documents(data, stem, languages, least):
    sides = [
        (data / f"documents/{stem}.{code}").read_text(encoding="utf-8").splitlines() for code in languages
    ]
    assert f1(ssmt.align_sentences(*sides), ssmt.read_beads(data / f"documents/{stem}.gold")[0]) > least


def test_mining_is_surer_of_a_pair_whose_neighbours_are_paired_too():
    source, target, _ = hidden(0)
    run = toy.sides(prose.pairs(60))
    options = {"dictionary": dict(prose.WORDS[:25]), "threshold": 0}

    def confidence(targets):
        pairs = ssmt.mine_pairs([*source, *run[0]], [*targets, *target], **options)
        return sum(pair.confidence for pair in pairs if pair[:2] in zip(*run, strict=True))

    assert confidence(run[1]) > confidence(run[1][::-1]) + 1


def test_mining_doubts_a_pair_whose_numbers_differ():
    source, target, _ = hidden(100)
    left, right = (f"{side[:-1]} {{}}." for side in prose.pairs(1, seed=9)[0])

    def confidence(year):
        pairs = ssmt.mine_pairs(
            [left.format(1984), *source], [right.format(year), *target], dictionary=DICTIONARY, threshold=0
        )
        assert pairs[0].target_indexes == (0,)
        return pairs[0].confidence

    assert 1 - confidence(2001) > 20 * (1 - confidence(1984))
