"""Near matches in a translation memory, and adding to one."""

import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import ssmt
from ssmt.translation.similar_texts import similarity

TEN = "one two three four five six seven eight nine ten"


def score(source, text):
    return next((match.score for match in ssmt.Memory([(source, "x")]).near(text)), None)


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        ("Sign out", " Sign\xa0out\n", 1),
        ("Sign Out", "Sign out", 0.99),
        ("Sign out", "Sign out.", 0.98),
        ("E&xit", "Exit", 0.98),
        ("Sign out", "Sign in", None),
        ("Delete file", "Delete files", 0.9),
        ("Delete file", "Delete the file", 0.7692),
        ("Delete the file", "Rename the file", None),
        ("Export", "Import", None),
        ("Contact", "Contain", None),
        ("Content", "Configure", None),
        ("Error 1001", "Error 1002", None),
        ("Could not open %(name)s", "Could not open %(names)s", 0.75),
        (TEN, "one 2 three 4 five 6 seven eight nine ten", 0.7),
        (TEN, "one 2 three 4 five 6 seven 8 nine ten", None),
        (TEN, TEN.removesuffix(" ten"), 0.9),
        ("删除所选的文件", "删除所有的文件", 0.8571),
        ("ลบไฟล์ที่เลือก", "ลบไฟล์ที่เลือกไว้", 0.8333),
        ("...", "...", 1),
        ("Sign out", "", None),
        ("Sign out", "Sign out\ud800", 0.98),
    ],
)
def test_scores(source, text, expected):
    assert score(source, text) == expected


def test_the_index_finds_what_comparing_with_every_source_finds():
    generator = random.Random(1)
    words = ["a", "A", "of", "file", "files", "filter", "open", "opened", "directory", "12", "13", "%s", ","]
    texts = [" ".join(generator.choices(words, k=generator.randint(1, 6))) for _ in range(1500)]
    sources = list(dict.fromkeys(texts[100:]))
    memory = ssmt.Memory([(source, source.upper()) for source in sources])
    found = 0
    for text in texts[:100]:
        matches = [ssmt.NearMatch(source, source.upper(), similarity(text, source)) for source in sources]
        expected = sorted((match for match in matches if match.score >= 0.7), key=lambda match: -match.score)
        assert memory.near(text) == expected[:3]
        found += len(expected) > 3
    assert found > 20


@pytest.mark.parametrize("is_indexed", [False, True])
def test_a_later_pair_wins(is_indexed):
    memory = ssmt.Memory([("Open the red door", "first"), ("Open the red door", "second")])
    if is_indexed:
        assert memory.near("Open the old door") == [("Open the red door", "first", 0.75)]
    memory.add("Open the big door", "big")
    memory.add("Open the new door", "new")
    memory.add("Open the red door", "third")
    memory.add("Open the red door", " ")
    assert memory.line("Open the red door") == "third"
    for copy in (memory, pickle.loads(pickle.dumps(memory))):
        assert [match.target for match in copy.near("Open the old door", 9)] == ["third", "new", "big"]


def test_a_match_has_its_source_as_it_was_written():
    assert ssmt.Memory([("L’été est là", "x")]).near("l'été est là")[0].source == "L’été est là"


def test_readers_see_each_pair_once_it_is_added():
    memory = ssmt.Memory([])

    def add_and_find(number):
        memory.add(f"Open door {number} now", str(number))
        return memory.near(f"open door {number} now", 1)[0].target

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(add_and_find, range(400))) == list(map(str, range(400)))


def test_exact_matches_do_not_load_the_index():
    code = "import ssmt, sys; ssmt.Memory([('a', 'b')]).line('a'); sys.exit('rapidfuzz' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_asking_for_no_matches_is_refused():
    with pytest.raises(ssmt.InputError, match="number of matches"):
        ssmt.Memory([]).near("a", 0)
