"""The aligner through its Python interface."""

import math
import pickle
import random
import warnings

import pytest
import ssmt
import toy
from ssmt.alignment.linking import HEURISTICS
from ssmt.alignment.training import METHODS

TRAIN, TEST = toy.tokenized_pairs(toy.TRAIN), toy.tokenized_pairs(toy.TEST)
# Nothing but the order of the words says which goes with which.
UNDECIDED = [("a b", "x y")]


@pytest.fixture(scope="module")
def aligner():
    return ssmt.Aligner.train(TRAIN)


def links(aligner, pairs, **options):
    return [found.links for found in aligner.align(pairs, **options)]


def shuffled_pairs(words, count, seed=1):
    """Pairs whose word order says nothing, from a list of (word, translation)."""
    generator, pairs = random.Random(seed), []
    for _ in range(count):
        sources, targets = map(list, zip(*generator.sample(words, 4), strict=True))
        generator.shuffle(targets)
        pairs.append((" ".join(sources), " ".join(targets)))
    return pairs


def invented_words(count, seed):
    """The two sides share no letter, so that spelling says nothing either."""
    generator = random.Random(seed)
    alphabets = ("abcdefghijklm", "nopqrstuvwxyz")
    return [tuple("".join(generator.choices(letters, k=8)) for letters in alphabets) for _ in range(count)]


def is_crossed(aligner, words):
    """Whether four words find their translations in the opposite order."""
    sources, targets = zip(*words, strict=True)
    return links(aligner, [(" ".join(sources), " ".join(targets[::-1]))]) == [
        [(0, 3), (1, 2), (2, 1), (3, 0)]
    ]


def test_the_documented_example(tmp_path):
    (tmp_path / "train.fr").write_text("la maison\nla fleur\nune maison\n")
    (tmp_path / "train.en").write_text("the house\nthe flower\na house\n")
    aligner = ssmt.Aligner.train(ssmt.Corpus.read(tmp_path / "train.fr", tmp_path / "train.en"))
    aligner.save(tmp_path / "fr-en.aligner")
    for model in (aligner, ssmt.Aligner.load(tmp_path / "fr-en.aligner")):
        assert model.align([("la maison", "the house")])[0].links == [(0, 0), (1, 1)]


def test_new_pairs_get_links_with_probabilities(aligner):
    for found, (source, target) in zip(aligner.align(TEST), TEST, strict=True):
        assert (found.source, found.target, found.links) == (source.split(), target.split(), toy.LINKS)
        assert len(found.probabilities) == len(found.links)
        assert all(0 < probability <= 1 for probability in found.probabilities)


def test_a_translation_scores_above_another_sentence(aligner):
    right, wrong = aligner.align([("le train rouge", "the red train"), ("le train rouge", "fast boat sees")])
    assert right.score > wrong.score


@pytest.mark.parametrize("method", METHODS)
def test_links_depend_on_neither_the_batch_nor_saving_nor_threads(method, saved, tmp_path):
    corpus = shuffled_pairs(invented_words(300, 1), 1500)
    aligner = ssmt.Aligner.train(corpus, method=method, threads=1)
    assert saved(ssmt.Aligner.train(corpus, method=method, threads=2)) == saved(aligner)
    pairs = corpus[:100] + TEST[:5]
    together = aligner.align(pairs, threads=1)
    assert [aligner.align([pair])[0] for pair in pairs] == together
    assert aligner.align(pairs[::-1], threads=2) == together[::-1]
    aligner.save(tmp_path / "model")
    assert ssmt.Aligner.load(tmp_path / "model").align(pairs) == together
    assert pickle.loads(pickle.dumps(aligner)).align(pairs) == together


def test_a_corpus_that_spills_to_disk_gives_the_same_model(saved, monkeypatch):
    corpus = TRAIN * 45
    in_memory = saved(ssmt.Aligner.train(corpus))
    assert saved(ssmt.Aligner.train(corpus, memory=160)) == in_memory
    monkeypatch.setattr("ssmt.alignment.memory_budget._CORPUS_BYTES", 0)
    assert saved(ssmt.Aligner.train(corpus)) == in_memory


def test_a_model_over_the_budget_stops_with_the_remedy():
    corpus = [(f"a{n} b{n} c{n} d{n}", f"w{n} x{n} y{n} z{n}") for n in range(20_000)]
    with pytest.raises(ssmt.InputError, match=r"memory budget.* \d+ MB more.*--memory.*--sample"):
        ssmt.Aligner.train(corpus, memory=160)


def test_streaming_reads_only_a_batch_ahead(aligner):
    pairs = iter([("le", "the")] * 100_000)
    assert next(aligner.stream(pairs)).links == [(0, 0)]
    assert len(list(pairs)) > 80_000


def test_a_pair_of_2000_tokens_a_side_is_aligned(aligner):
    long = tuple(" ".join(side[:250]) for side in toy.sides(TRAIN))
    right = {(i + start, j + start) for start in range(0, 2000, 8) for i, j in toy.LINKS}
    for model in (aligner, ssmt.Aligner.train([*TRAIN, long])):
        (found,) = model.align([long])
        assert len(found.source) == len(found.target) == 2000
        assert len(right.intersection(found.links)) > 0.9 * max(len(right), len(found.links))


def test_empty_and_overlong_pairs_keep_their_places_and_are_reported():
    pairs = [TEST[0], ("", "the"), ("le " * 9, "the"), TEST[1]]
    with pytest.warns(ssmt.SsmtWarning) as caught:
        found = ssmt.Aligner.train(TRAIN + pairs, max_length=8).align(pairs)
    assert [pair.links for pair in found] == [toy.LINKS, [], [], toy.LINKS]
    assert [pair.score is None for pair in found] == [False, True, True, False]
    empty, overlong = (str(warning.message) for warning in caught)
    assert "empty side" in empty and "pairs[1]" in empty
    assert "over 8 tokens" in overlong and "pairs[2]" in overlong


def test_case_changes_nothing(aligner):
    generator = random.Random(1)

    def cased(pairs):
        shapes = (str.lower, str.upper, str.title)
        return [
            tuple(" ".join(generator.choice(shapes)(w) for w in side.split()) for side in p) for p in pairs
        ]

    assert links(ssmt.Aligner.train(cased(TRAIN)), cased(TEST)) == links(aligner, TEST)
    assert [pair.score for pair in aligner.align(cased(TEST))] == [pair.score for pair in aligner.align(TEST)]


def test_unseen_words_are_linked_through_stems_and_spelling():
    words = invented_words(30, 1)
    aligner = ssmt.Aligner.train(shuffled_pairs(words, 400))
    assert is_crossed(aligner, [(source + "ed", target + "os") for source, target in words[:4]])
    names = [("Kowalski", "Kowalsky"), ("1987", "1987"), ("Zimbabwe", "Zimbabué"), ("Putin", "Путин")]
    strangers = invented_words(4, 2)
    for middle, expected in (names[:2], True), (names[2:], True), (strangers[:2], False):
        sources, targets = zip(words[0], *middle, words[1], strict=True)
        pair = " ".join(sources), " ".join(targets[index] for index in (0, 2, 1, 3))
        assert (links(aligner, [pair]) == [[(0, 0), (1, 2), (2, 1), (3, 3)]]) == expected
    assert math.isfinite(aligner.align(shuffled_pairs(strangers, 1))[0].score)


def test_an_update_learns_new_words_and_keeps_the_old():
    old, new = invented_words(30, 1), invented_words(30, 2)
    first = ssmt.Aligner.train(shuffled_pairs(old, 400))
    second = first.update(shuffled_pairs(new, 300))
    assert is_crossed(second, old[:4]) and is_crossed(second, new[:4])
    assert not is_crossed(first, new[:4])
    assert second.info()["pairs"] == 700
    assert first.update(TRAIN, max_length=50).info()["max_length"] == 50
    with pytest.raises(ssmt.InputError, match="keeps the model's method"):
        first.update(TRAIN, method="hmm")


def test_weights_decide_between_rival_pairs():
    rivals = [("a", "x"), ("b", "y"), ("a", "y"), ("b", "x")]
    for weights, expected in ([50, 50, 0.1, 0.1], [(0, 0), (1, 1)]), ([0.1, 0.1, 50, 50], [(0, 1), (1, 0)]):
        assert links(ssmt.Aligner.train(ssmt.Corpus(rivals, weights), method="ibm1"), UNDECIDED) == [expected]


def test_weights_given_later_follow_joined_corpora(saved):
    weights = [index % 3 for index in range(len(TRAIN))]
    joined = (ssmt.Corpus(TRAIN[:100]) + ssmt.Corpus(TRAIN[100:])).weighted(weights)
    assert saved(ssmt.Aligner.train(joined)) == saved(ssmt.Aligner.train(ssmt.Corpus(TRAIN, weights)))


@pytest.mark.parametrize("dictionary", [[("a", "y", 100)], [("A", "Y", 100), ("b", "x")]])
def test_a_strong_dictionary_entry_wins(dictionary):
    assert (0, 1) not in links(ssmt.Aligner.train(UNDECIDED), UNDECIDED)[0]
    aligner = ssmt.Aligner.train(UNDECIDED, dictionary=dictionary)
    assert (0, 1) in links(aligner, UNDECIDED)[0]
    assert aligner.info()["pairs"] == 1


def test_forced_links_are_kept_and_learnt_from(aligner):
    (found,) = aligner.align(TEST[:1], forced=[[(0, 7)]])
    assert found.probabilities[found.links.index((0, 7))] == 1
    taught = ssmt.Aligner.train(UNDECIDED * 20, forced=iter([[(0, 1), (1, 0)]] * 20))
    assert links(taught, UNDECIDED) == [[(0, 1), (1, 0)]]


@pytest.mark.parametrize(
    ("forced", "cause"),
    [
        ([], "end after 0 lines"),
        ([[]] * 11, "more lines"),
        ([[]] * 9 + [[(2, 0)]], "pair 10: link 2-0 is outside"),
        ([[(-1, 0)]] * 10, "pair 1: .*-1, 0.* not a list of links"),
        ([["0-0"]] * 10, "not a list of links"),
    ],
)
def test_bad_forced_links_are_refused_even_outside_the_sample(aligner, forced, cause):
    with pytest.raises(ssmt.InputError, match=cause):
        ssmt.Aligner.train(UNDECIDED * 10, forced=forced, sample=2)
    with pytest.raises(ssmt.InputError, match=cause):
        aligner.align(UNDECIDED * 10, forced=forced)


def test_a_sample_is_drawn_by_its_seed(aligner, saved):
    sampled = ssmt.Aligner.train(TRAIN, sample=200)
    assert sampled.info()["pairs"] == 200
    assert links(sampled, TEST) == [toy.LINKS] * len(TEST)
    assert saved(ssmt.Aligner.train(TRAIN, sample=200)) == saved(sampled)
    assert saved(ssmt.Aligner.train(TRAIN, sample=200, seed=2)) != saved(sampled)
    assert saved(ssmt.Aligner.train(TRAIN, sample=10_000)) == saved(aligner)


def test_selections_and_thresholds(aligner):
    generator, words = random.Random(1), [" ".join(side).split() for side in toy.sides(TEST)]
    pairs = [tuple(" ".join(generator.choices(side, k=7)) for side in words) for _ in range(50)]
    forward, reverse = (links(aligner, pairs, select=way) for way in ("forward", "reverse"))
    assert forward != reverse
    assert all(len({j for _, j in row}) == len(row) for row in forward)
    assert all(len({i for i, _ in row}) == len(row) for row in reverse)
    for heuristic in HEURISTICS:
        merged = [ssmt.symmetrize(*rows, heuristic) for rows in zip(forward, reverse, strict=True)]
        assert links(aligner, pairs, select=heuristic) == merged
    many, few = (links(aligner, pairs, threshold=threshold) for threshold in (0.05, 0.9))
    assert many != few
    assert all(set(some) <= set(more) for some, more in zip(few, many, strict=True))


def test_raw_text_has_character_offsets():
    aligner = ssmt.Aligner.train(toy.pairs(toy.TRAIN, "ru", "en"), raw=True)
    (found,) = aligner.align([("Красный поезд!", "The red train!")])
    assert found.source_offsets == [(0, 7), (8, 13), (13, 14)]
    assert {(0, 1), (1, 2), (2, 3)} <= set(found.links)
    assert aligner.align([("поезд!", "train!")], raw=False)[0].source == ["поезд!"]


@pytest.mark.parametrize(
    "options",
    [{"method": "ibm9"}, {"sample": 0}, {"memory": 1}, {"max_length": 0}, {"dictionary": "terms.tsv"}],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(ssmt.InputError):
        ssmt.Aligner.train(TRAIN, **options)


def test_xl_wa_is_aligned_well(data):
    errors = []
    for code in ("bg", "es", "hu", "it", "ru"):
        folder = data / "gold" / f"en-{code}"
        dev, train = (ssmt.Corpus.read(folder / f"{s}.en", folder / f"{s}.{code}") for s in ("dev", "train"))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ssmt.SsmtWarning)
            found = links(ssmt.Aligner.train(dev + train), dev)
        errors.append(ssmt.evaluate_alignment(found, ssmt.read_gold(folder / "dev.gold")).aer)
    assert sum(errors) / len(errors) < 21


@pytest.mark.parametrize("method", ["train", "update", "align", "stream", "pharaoh"])
def test_a_misspelt_keyword_names_the_called_method(method):
    with pytest.raises(
        TypeError, match=rf"Aligner\.{method}\(\) got an unexpected keyword argument 'thread'"
    ):
        getattr(ssmt.Aligner.train([("a", "b")]), method)([], thread=1)
