"""These need the 'encoder' extra, and download multilingual BERT."""

import pytest
import ssmt
from ssmt.alignment.extra_features import load_encoder

pytest.importorskip("torch")
pytest.importorskip("transformers")

NAME = "google-bert/bert-base-multilingual-cased"


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(NAME)


def test_translations_are_the_most_alike(encoder):
    grids = encoder.similarities(
        ["The", "black", "cat", "drinks", "water"], ["Le", "chat", "noir", "boit", "de", "l'eau"]
    )
    assert grids.shape == (2, 5, 6)
    assert [int(column) for column in grids[0, :3].argmax(axis=1)] == [0, 2, 1]


def test_a_sentence_longer_than_the_encoders_input_is_read_whole(encoder):
    grids = encoder.similarities(["[SEP]", "\u200b", *["house"] * 600, "Russia"], ["Russie", "maison"])
    assert grids.shape == (2, 603, 2)
    assert grids[-1, :, 0].argmax() == 602


def test_a_missing_encoder_is_named(tmp_path):
    with pytest.raises(ssmt.InputError, match="cannot load the encoder"):
        load_encoder(tmp_path)


def test_a_saved_model_finds_its_encoder_and_beats_one_without(data, tmp_path):
    gold = ssmt.GoldCorpus.read(*(data / "gold" / "en-hu" / f"dev.{end}" for end in ("en", "hu", "gold")))
    labelled, test = gold.subset(range(20)), gold.subset(range(20, 45))
    ssmt.Aligner.train(test.pairs, labelled=labelled, gamma=0, unlabelled=0, encoder=NAME).save(
        tmp_path / "model"
    )
    with_encoder, without = (
        ssmt.evaluate_alignment([pair.links for pair in aligner.align(test.pairs)], test.links).aer
        for aligner in (
            ssmt.Aligner.load(tmp_path / "model"),
            ssmt.Aligner.train(test.pairs, labelled=labelled, gamma=0),
        )
    )
    assert with_encoder < without - 10
