import gzip
import pickle
import re

import pytest
import ssmt
import toy
from moses_systems import FILES, write
from ssmt.alignment.aligner import Aligner

SOURCES, REFERENCES = toy.sides(toy.pairs(toy.TEST))
SECRET = (
    "demain monsieur dupont paiera quarante millions pour racheter discrètement notre principal concurrent",
    "tomorrow mister dupont will pay forty million to quietly buy our main rival",
)


@pytest.fixture
def load(tmp_path):
    def load(content):
        # A new file each time: an earlier one may still be mapped.
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.ssmt"
        path.write_bytes(content)
        return ssmt.Translator.load(path)

    return load


def test_a_saved_or_pickled_model_is_the_same_model(model, saved, load):
    for copy in (load(saved(model)), pickle.loads(pickle.dumps(model))):
        assert copy.info() == model.info()
        assert copy.nbest(SOURCES, 5) == model.nbest(SOURCES, 5)
        assert saved(copy) == saved(model)


def test_a_loaded_model_outlives_its_file(model, tmp_path):
    path = tmp_path / "model"
    model.save(path)
    loaded = ssmt.Translator.load(path)
    loaded.with_weights({"lm": -1}).save(path)
    assert ssmt.Translator.load(path).weights["lm"] == -1
    path.unlink()
    assert loaded.translate(SOURCES) == REFERENCES


def test_a_damaged_byte_is_refused_unless_it_is_padding(model, saved, load):
    content = saved(model)
    places = [*range(32), *range(32, len(content), len(content) // 150)]
    for at in places:
        try:
            loaded = load(content[:at] + bytes([content[at] ^ 0x10]) + content[at + 1 :])
        except ssmt.ModelError as error:
            assert re.search(r"\.ssmt: .*(damaged|not an ssmt model|newer)", str(error))
        else:
            assert saved(loaded) == content


def test_a_large_model_is_verified_as_it_is_used(saved, load, tmp_path):
    # Each pair takes a kilobyte, which makes the table large enough.
    phrases = "".join(f"s{n} ||| t{n} ||| {'1 ' * 250}\n" for n in range(68_000))
    ini = FILES["moses.ini"].replace("features=4", "features=250").replace("0.1 0.2 0.3 0.4", "1 " * 250)
    system = write(tmp_path / "system", FILES | {"phrases": phrases, "moses.ini": ini})
    content = bytearray(saved(ssmt.import_moses(system)))
    assert saved(load(content)) == content
    content[content.index(bytes(1000), len(content) // 2) + 500] ^= 0x40
    assert load(content).translate(["s1", "s67999"]) == ["t1", "t67999"]
    line, written = " ".join(f"s{n}" for n in range(31_000, 37_000)), []
    for use in [
        lambda model: model.translate([line]),
        lambda model: model.nbest([line], 1),
        lambda model: model.write_moses_lists([line], 1, written.append),
        lambda model: model.translate(["s1"] * 1000),
        lambda model: model.with_weights({}),
        ssmt.Translator.info,
        saved,
    ]:
        with pytest.raises(ssmt.ModelError, match=r"\.ssmt: .*damaged .section phrases.records"):
            use(load(content))
    assert not written


@pytest.mark.parametrize("share", [0.0003, 0.01, 0.5, 0.99])
def test_a_truncated_model_is_refused(model, saved, load, share):
    content = saved(model)
    with pytest.raises(ssmt.ModelError, match="cut short"):
        load(content[: 8 + int(share * len(content))])


def test_a_model_from_a_newer_release_says_to_upgrade(model, saved, load):
    content = saved(model)
    with pytest.raises(ssmt.ModelError, match=r"newer ssmt.*upgrade"):
        load(content[:8] + (99).to_bytes(8, "little") + content[16:])


@pytest.mark.parametrize(
    "content", [b"", b"le chat ||| the cat\n", pickle.dumps({}), gzip.compress(b"", mtime=0)]
)
def test_another_kind_of_file_is_refused(load, content):
    with pytest.raises(ssmt.ModelError, match=r"0\.ssmt: not an ssmt model"):
        load(content)


def test_an_aligner_is_not_a_translator(saved, load):
    aligner = Aligner.train(toy.tokenized_pairs(toy.TRAIN))
    with pytest.raises(ssmt.ModelError, match="kind is 'aligner', but 'translator' is needed"):
        load(saved(aligner))


@pytest.mark.parametrize("name", ["absent", "."])
def test_a_missing_file_or_a_folder_is_refused_by_name(tmp_path, name):
    with pytest.raises(ssmt.InputError, match=re.escape(str(tmp_path / name))):
        ssmt.Translator.load(tmp_path / name)


@pytest.mark.parametrize("tokenized", [False, True])
@pytest.mark.parametrize(
    "space",
    [" ", ""],
)
def test_a_model_holds_no_long_run_of_a_training_sentence(train, saved, tokenized, space):
    content = saved(train([*toy.pairs(toy.TRAIN), SECRET], target_text=[SECRET[1]], tokenized=tokenized))
    for words in map(str.split, SECRET):
        for start in range(len(words) - 7):
            assert space.join(words[start : start + 8]).encode() not in content
