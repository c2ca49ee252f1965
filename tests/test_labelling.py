import json
import math
import random
import re
import tracemalloc
from collections import Counter

import pytest
import ssmt
import toy
from ssmt.labelling import choose_pairs, selection, write_page

PAIRS = toy.tokenized_pairs(toy.TRAIN)


@pytest.fixture(scope="module")
def aligner():
    return ssmt.Aligner.train(PAIRS)


class Diagonal:
    """Stands for an aligner: it links equal positions, with a posterior that depends on the source word."""

    def __init__(self, posteriors=(), scores=()):
        self.posteriors, self.scores = dict(posteriors), dict(scores)

    def stream(self, pairs, **_):
        for source, target in pairs:
            posteriors = [self.posteriors.get(word, 1.0) for word in source.split()]
            links = [(i, i) for i in range(len(posteriors))]
            yield ssmt.Alignment(
                source, target, "whitespace", links, posteriors, self.scores.get(source, 2.0)
            )


def twins(*sentences):
    return [(sentence, sentence.upper()) for sentence in sentences]


def content(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page.decode())[1])


def test_an_uncertain_frequent_word_comes_before_an_uncertain_rare_one_and_before_a_certain_one():
    pairs = twins("the a", "the b", "the c", "the d", "of a", "of b", "of c", "rare a", "rare b")
    chosen = choose_pairs(pairs, Diagonal({"of": 0.5, "rare": 0.5}), len(pairs))
    assert [source.split()[0] for source, _ in chosen[:2]] == ["of", "rare"]
    assert {source.split()[0] for source, _ in chosen[5:]} == {"the"}


def test_labelled_pairs_are_left_out_and_their_words_count_as_covered():
    pairs = twins("of a", "of b", "of c", "of d", "to a", "to b")
    model = Diagonal({"of": 0.5, "to": 0.5})
    assert choose_pairs(pairs, model, 1)[0][0].startswith("of")
    chosen = choose_pairs(pairs, model, 5, skip=twins("Of  a"))
    assert chosen[0][0].startswith("to")
    assert sorted(chosen) == pairs[1:]


def test_the_order_is_that_of_plain_greedy_search():
    generator = random.Random(1)
    posteriors = {f"w{number}": generator.random() for number in range(30)}
    left = [generator.sample(list(posteriors), generator.randint(3, 9)) for _ in range(60)]
    chosen = choose_pairs(twins(*map(" ".join, left)), Diagonal(posteriors), 20)
    frequencies, covered = Counter(word for words in left for word in words), Counter()

    def worth(words):
        errors = {word: min(posteriors[word], 1 - posteriors[word]) for word in words}
        gain = sum(errors[word] * math.log(frequencies[word]) / (1 + covered[word]) for word in words)
        return gain / (2 * len(words) + 10)

    for source, _ in chosen:
        assert source.split() == max(left, key=worth)
        left.remove(source.split())
        covered.update(source.split())


def test_loose_translations_are_left_out_however_uncertain():
    model = Diagonal({"of": 0.5}, {"of a": 0.9, "of b": None})
    with pytest.warns(ssmt.SsmtWarning, match="found 3 of the 5"):
        chosen = choose_pairs(twins("of a", "of b", "x a", "x b", "x c"), model, 5)
    assert sorted(chosen) == twins("x a", "x b", "x c")


def test_repeated_long_empty_and_misaligned_pairs_are_left_out(aligner):
    good = PAIRS[:5]
    long = tuple(" ".join([side] * 6) for side in PAIRS[6])
    repeats = [(source.upper(), f" {target}") for source, target in good]
    misaligned = ("le robot rouge voit le train noir .", "heavy fast plane pushes tractor follows !")
    pairs = [*good, *repeats, long, ("le robot", ""), misaligned]
    with pytest.warns(ssmt.SsmtWarning, match="found 5 of the 50 pairs"):
        assert sorted(choose_pairs(pairs, aligner)) == sorted(good)
    assert long in choose_pairs(pairs, aligner, 6, max_tokens=48)


def test_the_length_of_raw_text_is_counted_in_tokens():
    pairs = toy.pairs(toy.TRAIN, "zh", "en")
    with pytest.raises(ssmt.InputError, match=r"no pair is suitable.*over 6 tokens"):
        choose_pairs(pairs, ssmt.Aligner.train(pairs, raw=True), max_tokens=6)


def test_the_choice_depends_on_the_seed_but_not_on_order_or_threads(aligner, monkeypatch):
    monkeypatch.setattr(selection, "_SAMPLE_PAIRS", 50)
    chosen = choose_pairs(PAIRS, aligner, 10, threads=1)
    assert choose_pairs(reversed(PAIRS), aligner, 10, threads=2) == chosen
    assert choose_pairs(PAIRS, aligner, 10, seed=2) != chosen


def test_memory_does_not_grow_with_the_corpus(monkeypatch):
    monkeypatch.setattr(selection, "_SAMPLE_PAIRS", 100)

    def peak(count):
        tracemalloc.start()
        choose_pairs(((f"a {number}", f"b {number}") for number in range(count)), Diagonal(), 5)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    # The interpreter keeps some of what is freed for reuse, and only the first run sees that grow.
    peak(5_000)
    assert peak(20_000) < 2 * peak(2_000)


def test_a_page_needs_a_pair(aligner, tmp_path):
    with pytest.raises(ssmt.InputError, match="no pairs"):
        write_page(tmp_path / "page.html", [], aligner)


def test_the_command_writes_the_page_that_the_api_does(shell, tmp_path):
    _, err = shell.run("label train.fr train.en --raw --count 7 -o page.html --threads 2")
    assert "Open page.html" in err[-1]
    pairs = toy.pairs(toy.TRAIN)
    aligner = ssmt.Aligner.train(pairs, raw=True)
    write_page(tmp_path / "api.html", choose_pairs(pairs, aligner, 7, threads=1), aligner)
    assert shell.read("page.html") == shell.read("api.html")
    assert len(content(shell.read("page.html"))["pairs"]) == 7


def test_skip_knows_raw_pairs_by_their_tokens(shell):
    shell.write("few.tsv", ["\t".join(pair) for pair in toy.pairs(toy.TRAIN)[:12]])
    ssmt.Aligner.train(toy.pairs(toy.TRAIN), raw=True).save(shell.folder / "raw.aligner")
    command, seen = "label few.tsv --model raw.aligner --count 4 -o page.html", set()
    for turn in range(3):
        shell.run(command)
        pairs = content(shell.read("page.html"))["pairs"]
        for side in ("source", "target"):
            shell.write(f"{turn}.{side}", [" ".join(pair[side]) for pair in pairs])
        seen |= {tuple(pair["source"]) for pair in pairs}
        command += f" --skip {turn}.source {turn}.target"
    assert len(seen) == 12
    assert "labelled already" in shell.refusal(command)


def test_pairs_given_as_labelled_are_not_picked_again(shell):
    for name, pairs in {"all": PAIRS[:60], "done": PAIRS[:20]}.items():
        for code, side in zip(("fr", "en"), toy.sides(pairs), strict=True):
            shell.write(f"{name}.{code}", side)
    shell.write("done.gold", [toy.LINKS_LINE] * 20)
    shell.run("label all.fr all.en --labelled done.fr done.en done.gold --gamma 0 --count 60 -o page.html")
    picked = {" ".join(pair["source"]) for pair in content(shell.read("page.html"))["pairs"]}
    assert picked == {source for source, _ in PAIRS[20:60]}


def test_gold_links_index_the_tokens_as_given_even_with_a_raw_model(shell):
    ssmt.Aligner.train(toy.pairs(toy.TRAIN), raw=True).save(shell.folder / "raw.aligner")
    shell.write("few.tsv", ["l'avion rouge.\tthe red plane.", "le train\tthe train"])
    shell.write("few.gold", ["0-2 0?0 1-1", "0-0"])
    shell.run("label few.tsv --gold few.gold --model raw.aligner --count 1 -o page.html")
    (pair,) = content(shell.read("page.html"))["pairs"]
    assert pair["source"] == ["l'avion", "rouge."]
    assert pair["gold"] == {"0-0": "possible", "0-2": "sure", "1-1": "sure"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "required: -o"),
        ("-o test.fr", "also an input"),
        ("-o dev.fr --skip dev.fr dev.en", "also an input"),
        ("-o page.html --skip dev.fr test.en", "has 60 lines"),
        ("-o page.html --count 20000", "from 1 to 10,000"),
        ("-o page.html --gold short.gold", "short.gold: 1 lines of links for 40 pairs"),
        ("-o page.html --gold wide.gold", "wide.gold: pair 1: link 0-99 is outside"),
        ("-o page.html --gold wide.gold --raw", "--raw would change the tokens"),
        ("-o page.html --gold wide.gold --skip dev.fr dev.en", "--skip is for picking"),
    ],
)
def test_mistakes(shell, options, cause):
    shell.write("short.gold", ["0-0"])
    shell.write("wide.gold", ["0-99"] * 40)
    assert cause in shell.refusal(f"label test.fr test.en {options}")
