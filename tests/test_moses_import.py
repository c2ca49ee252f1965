import gzip
import random
from math import log

import pytest
import ssmt
from moses_systems import FILES, SENTENCES, moses_lists, needs_moses, random_system, write


@pytest.fixture
def imported(tmp_path):
    def imported(changes=None, **options):
        return ssmt.import_moses(write(tmp_path / "system", FILES | (changes or {})), **options)

    return imported


def edited(name, old, new):
    assert old in FILES[name]
    return {name: FILES[name].replace(old, new, 1)}


def features(model, line, text):
    (found,) = (found for found in model.nbest([line], 100, beam=100_000)[0] if found.text == text)
    assert found.score == pytest.approx(sum(model.weights[name] * x for name, x in found.features.items()))
    return pytest.approx({name: value for name, value in found.features.items() if value}, abs=1e-5)


def test_each_feature_has_moses_value(imported):
    model = imported()
    assert model.translate(SENTENCES[:1]) == ["the blue island"]
    assert features(model, SENTENCES[0], "the blue island") == {
        "words": 3,
        "phrases": 3,
        "distortion": 1 + 2,
        "reordering.own_monotone": log(0.7),
        "reordering.own_forward": log(0.5),
        "reordering.own_swap": log(0.55),
        # Nothing follows the last phrase.
        "reordering.next_forward": log(0.3),
        "reordering.next_swap": log(0.8),
        "phrases.inverse": log(0.5 * 0.9 * 0.41),
        "phrases.inverse_lexical": log(0.25 * 0.8 * 0.42),
        "phrases.direct": log(0.125 * 0.7 * 0.43),
        "phrases.direct_lexical": log(0.0625 * 0.6 * 0.44),
        "lm": -1.0 * log(10),
    }


def test_a_zero_is_floored_and_missing_orientations_score_nothing(imported):
    assert features(imported(), "île", "isle") == {
        "words": 1,
        "phrases": 1,
        "phrases.inverse": log(0.3),
        "phrases.inverse_lexical": -100,
        "phrases.direct": log(0.2),
        "phrases.direct_lexical": log(1e-7),
        "lm": -4.5 * log(10),
    }


def test_an_unknown_word_costs_a_hundred_and_has_the_orientations_of_its_copy(imported):
    plain = {"words": 1, "phrases": 1, "copied": 1, "lm": -5 * log(10)}
    model = imported({"orders": FILES["orders"] + "atoll ||| atoll ||| 0.5 0.3 0.2 0.5 0.3 0.2\n"})
    assert features(model, "l'", "l'") == plain
    assert features(model, "atoll", "atoll") == plain | {"reordering.own_monotone": log(0.5)}
    assert [model.weights[name] for name in ("copied", "words", "distortion")] == pytest.approx(
        [-100, 1, -0.3]
    )


def test_the_table_limit_and_the_phrase_length_hold(imported):
    assert len(imported().nbest(["île"], 5, beam=100_000)[0]) == 2
    limited = imported(edited("moses.ini", "path=phrases", "path=phrases table-limit=1"))
    assert [found.text for found in limited.nbest(["île"], 5, beam=100_000)[0]] == ["island"]
    phrases = {"phrases": FILES["phrases"] + "a b ||| the ||| 1 1 1 1\n"}
    assert imported(phrases).translate(["a b"]) == ["the"]
    short = imported(phrases | {"moses.ini": FILES["moses.ini"] + "[max-phrase-length]\n1\n"})
    assert short.translate(["a b"]) == ["a b"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: f"\ufeff\n{text}\n\n",
        lambda text: text.rstrip("\n"),
        lambda text: text.replace(" ||| ", "\t|||  "),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_files_as_people_save_them_give_the_same_model(imported, saved, change):
    assert saved(imported({name: change(text) for name, text in FILES.items()})) == saved(imported())


def test_threads_and_encoding_change_nothing(imported, saved):
    files = {"phrases": "".join(f"é{n % 977} ||| t{n % 1013} ||| 1 1 1 0.{n}\n" for n in range(40_000))}
    in_utf16 = {name: text.encode("utf-16") for name, text in (FILES | files).items()}
    assert saved(imported(files, threads=1)) == saved(imported(in_utf16, threads=3, encoding="utf-16"))
    with pytest.raises(ssmt.InputError, match="phrases, line 40001: 0 scores"):
        imported({"phrases": files["phrases"] + "a ||| b\nc\n"})


def test_a_path_is_taken_from_the_working_folder_or_the_system_but_not_from_both(tmp_path, monkeypatch):
    ini = write(tmp_path / "system", FILES)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "orders.gz").write_bytes(gzip.compress((ini.parent / "orders").read_bytes()))
    (ini.parent / "orders").unlink()
    assert ssmt.import_moses(ini).translate(SENTENCES[:1]) == ["the blue island"]
    (tmp_path / "phrases").write_text("a ||| b ||| 1 1 1 1\n")
    with pytest.raises(ssmt.InputError, match="line 21: phrases is both"):
        ssmt.import_moses(ini)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("moses.ini", "Distortion\n", "OpSequenceModel path=x\n", "line 23: .*feature OpSequenceModel"),
        ("moses.ini", "PhraseDictionaryMemory", "ProbingPT", "line 21: ProbingPT is a binarised"),
        ("moses.ini", "output-factor=0", "output-factor=0,1", "line 21: .*factors"),
        ("moses.ini", "factor=0 path=lm", "factor=1 path=lm", "line 24: .*factors"),
        ("moses.ini", "[input-factors]\n0", "[input-factors]\n0\n1", "line 6: .*factors"),
        ("moses.ini", "order=2", "oov-feature=1", "line 24: .*option oov-feature"),
        (
            "moses.ini",
            "KENLM name=LM0 factor=0 path=lm.arpa order=2",
            "SRILM name=LM0 path=lm.arpa order=1",
            "order",
        ),
        ("moses.ini", "0 T 0", "0 T 0\n0 G 0", "line 12: .*'0 G 0'"),
        ("moses.ini", "0 T 0", "0 T 0\n0 T 0", "line 12: .*several steps"),
        ("moses.ini", "0 T 0", "0 T 1", "line 11: .*no phrase table"),
        ("moses.ini", "limit]\n6", "limit]\n-1", "line 13: .*unlimited reordering"),
        ("moses.ini", "[distortion-limit]\n6", "", "unlimited reordering"),
        ("moses.ini", "[mapping]", "[search-algorithm]\n3\n[mapping]", r"line 10: .*\[search-algorithm\] 3"),
        ("moses.ini", "[mapping]", "[drop-unknown]\n[mapping]", r"line 10: .*\[drop-unknown\]"),
        ("moses.ini", "[mapping]", "[ttable-file]\n0 0 5 x\n[mapping]", "before Moses 2.0"),
        ("moses.ini", "fe-allff", "f-allff", "line 22: .*type 'f'"),
        ("moses.ini", "wbe-msd", "wbe-mslr", "line 22: .*num-features=8"),
        ("moses.ini", "LM0= 0.5", "LM0= 0.5\nwt_a~b= 1", "line 36: .*sparse"),
        ("moses.ini", "LM0= 0.5", "LM0= nan", "line 35: weights are"),
        ("moses.ini", "LM0= 0.5", "", "line 24: LM0 has no weights"),
        ("moses.ini", " 0.3 0.4", " 0.3", "line 32: .*num-features=4"),
        ("moses.ini", "path=orders", "path=absent", "line 22: absent: no such file"),
        ("phrases", "||| blue", "||| blue|ADJ", r"line 1: 'blue\|ADJ' has factors"),
        ("phrases", "0.41", "-0.41", "line 3: '-0.41' is not a probability"),
        ("phrases", "0.41 ", "", "line 3: 3 scores"),
        ("phrases", "0-0 ||| 8", "0-1 ||| 8", "line 2: '0-1' is not a link"),
        ("phrases", "8 2 1 |||", "8 2 1 ||| rare 1", "line 2: .*sparse features, such as 'rare'"),
        ("phrases", "||| the", "||| " + "the " * 256, "line 2: .*256 words"),
        ("phrases", FILES["phrases"], "", "is empty"),
        ("orders", FILES["orders"], "\n", "is empty"),
        ("orders", " 0.6 0.1 0.3", "", "line 2: 3 scores"),
        ("lm.arpa", "-0.3", "x", "line 17: "),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_lacking_or_wrong_is_refused_by_name(imported, name, old, new, message):
    with pytest.raises(ssmt.InputError, match=f"{name}[,:] .*{message}"):
        imported(edited(name, old, new))


def test_a_binary_language_model_is_refused(imported):
    with pytest.raises(ssmt.InputError, match=r"line 24: .*lm\.arpa is binarised"):
        imported({"lm.arpa": b"mmap lm http://kheafield.com/code format version 5\n\0\xff"})


def test_mutated_files_are_read_or_refused(imported):
    rng = random.Random(1)
    pieces = [*"|||0-9=# \n\t[]é\0", " ||| ", "1e39", "nan", "256-0", "9" * 30, "-1"]
    refused = 0
    for _ in range(600):
        name = rng.choice(["moses.ini", "phrases", "orders"])
        text = FILES[name]
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(["", *pieces]) + text[at + rng.choice([0, 1, 1, 9]) :]
        try:
            assert len(imported({name: text}).nbest(SENTENCES, 3)) == len(SENTENCES)
        except ssmt.InputError as error:
            assert any(name in str(error) for name in FILES)
            refused += 1
    assert 200 < refused < 580


def test_the_command_imports_and_keeps_its_inputs(shell):
    write(shell.folder, FILES)
    assert "also an input" in shell.refusal("import moses.ini -o phrases")
    shell.run("import moses.ini -o new")
    assert shell.run("translate new", SENTENCES[:1])[0] == ["the blue island"]


@needs_moses
@pytest.mark.parametrize(
    "types",
    [
        {},
        {"hier-mslr-backward-fe": 4},
        {"wbe-msd-bidirectional-fe-allff": 6},
        {"phrase-mslr-bidirectional-fe": 8},
        {"hier-msd-bidirectional-fe": 6},
        {"hier-mslr-bidirectional-fe": 8},
        {"monotonicity-bidirectional-fe": 4},
        {"leftright-bidirectional-fe": 4},
        {"hier-leftright-backward-fe": 2, "wbe-msd-forward-fe": 3},
        {"hier-monotonicity-forward-fe": 2},
    ],
    ids=str,
)
def test_moses2_gives_the_same_lists(tmp_path, types):
    # Moses2 merges hypotheses whose last phrases differ in their forward scores, and then lists wrong ones.
    has_forward = any("backward" not in kind for kind in types)
    for seed in range(3):
        files, sentences = random_system(seed, types, one_option_a_span=has_forward)
        ini = write(tmp_path / str(seed), files)
        model = ssmt.import_moses(ini)
        lists = zip(model.nbest(sentences, 30, beam=100_000), moses_lists(ini, sentences, 30), strict=True)
        for ours, theirs in lists:
            assert len(theirs) >= min(len(ours), 5)
            for found, (text, (score, values)) in zip(ours, theirs.items(), strict=False):
                assert found.score == pytest.approx(score, rel=1e-5, abs=1e-4)
                if found.text == text:
                    names = ["lm", "lm2", "phrases.inverse", "phrases.direct_lexical", "phrases2.score2"]
                    expected = [*values["L0"], *values["L1"], *values["T0"][::3], values["T1"][1]]
                    assert [found.features[name] for name in names] == pytest.approx(expected, 1e-5, 1e-4)
