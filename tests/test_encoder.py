"""These need the 'encoder' extra. They make a tiny BERT, in which a toy word has its translation's vector."""

import random

import numpy as np
import pytest
import ssmt
import toy
from ssmt.alignment.extra_features import load_encoder

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

PAIRS = toy.tokenized_pairs(toy.TEST)
TRANSLATIONS = {source.split()[i]: target.split()[j] for source, target in PAIRS for i, j in toy.LINKS}
# A model of these knows no toy word, so its links show what the encoder adds.
UNRELATED = [("1 2", "1 2")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "##s",
        *sorted({*TRANSLATIONS, *TRANSLATIONS.values()}),
    ]
    (folder / "vocab.txt").write_text("\n".join(words))
    torch.manual_seed(1)
    sizes = {"hidden_size": 96, "intermediate_size": 192, "max_position_embeddings": 42}
    model = transformers.BertModel(
        transformers.BertConfig(vocab_size=len(words), num_hidden_layers=6, **sizes)
    )
    vectors = model.embeddings.word_embeddings.weight.data.normal_()
    for source, target in TRANSLATIONS.items():
        vectors[words.index(source)] = vectors[words.index(target)]
    model.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def aligner(folder):
    return ssmt.Aligner.train(UNRELATED, encoder=folder)


def scrambled(count):
    """Pairs of 1 to 12 words in any order, with their links."""
    generator, pairs, links = random.Random(1), [], []
    for _ in range(count):
        source = generator.sample(sorted(filter(str.isalpha, TRANSLATIONS)), generator.randint(1, 12))
        order = generator.sample(range(len(source)), len(source))
        pairs.append((source, [TRANSLATIONS[source[i]] for i in order]))
        links.append(sorted((i, j) for j, i in enumerate(order)))
    return pairs, links


def aer(aligner, pairs, links, **options):
    found = [pair.links for pair in aligner.align(pairs, **options)]
    return ssmt.evaluate_alignment(found, ssmt.GoldCorpus(pairs, links).links).aer


@pytest.mark.parametrize("select", [None, "forward", "reverse", "grow-diag-final-and"])
def test_an_encoder_links_words_that_the_corpus_lacks(aligner, select):
    pairs, links = scrambled(30)
    assert aer(aligner, pairs, links, select=select) < 10
    assert aer(ssmt.Aligner.train(UNRELATED), pairs, links, select=select) > 40


def test_a_pair_gets_the_same_bits_alone_in_any_batch_and_at_any_thread_count(aligner):
    pairs, _ = scrambled(300)
    together = aligner.align(pairs, threshold=0.01, threads=1)
    assert aligner.align(pairs[::-1], threshold=0.01, threads=3) == together[::-1]
    assert [aligner.align([pair], threshold=0.01)[0] for pair in pairs[::15]] == together[::15]


def test_tiles_give_the_vectors_of_the_plain_model(folder):
    source, target = ["le", "bateau", "noir"], ["the", "black", "boat", "sees"]
    tokenizer, model = (
        kind.from_pretrained(folder) for kind in (transformers.AutoTokenizer, transformers.AutoModel)
    )
    vectors = []
    for words in (source, target):
        states = model(
            **tokenizer(" ".join(words), return_tensors="pt"), output_hidden_states=True
        ).hidden_states
        mean = (states[3] + states[4])[0, 1:-1].detach()
        vectors.append(torch.nn.functional.normalize(mean - 0.8 * mean.mean(0)))
    (grids,) = load_encoder(folder).similarities([(source, target)], 1)
    assert np.allclose(grids, (vectors[0] @ vectors[1].T).numpy(), atol=1e-5)


@pytest.mark.parametrize("mutual_choice", [False, True])
def test_a_sentence_longer_than_the_encoders_input_is_read_whole(folder, mutual_choice):
    pair = ["[SEP]", "\u200b", *["camions"] * 60, "avion"], ["plane", "truck"]
    (grids,) = load_encoder(folder, mutual_choice=mutual_choice).similarities([pair], 1)
    assert grids.shape == (2, 63, 2)
    assert list(grids[:, :, 0].argmax(axis=1)) == [62, 62]


def test_pairs_that_cannot_be_aligned_keep_their_place_and_forced_links_hold(folder):
    aligner = ssmt.Aligner.train(UNRELATED, encoder=folder, max_length=8)
    pairs = [("", "boat"), ("bateau " * 9, "boat"), PAIRS[0], PAIRS[0]]
    with pytest.warns(ssmt.SsmtWarning):
        found = aligner.align(pairs, forced=[[], [], [], [(1, 6)]])
    assert [pair.links for pair in found[:3]] == [[], [], toy.LINKS]
    assert found[3].probabilities[found[3].links.index((1, 6))] == 1


@pytest.mark.parametrize("labels", [0, 20])
def test_a_saved_model_finds_its_encoder(folder, tmp_path, labels):
    pairs, links = scrambled(50)
    labelled = ssmt.GoldCorpus(pairs[:labels], links[:labels]) if labels else None
    aligner = ssmt.Aligner.train(UNRELATED, labelled=labelled, encoder=folder)
    aligner.save(tmp_path / "model")
    loaded = ssmt.Aligner.load(tmp_path / "model")
    assert loaded.info()["encoder"] == str(folder)
    assert list(loaded.stream(iter(pairs))) == aligner.align(pairs)
    assert aer(loaded, pairs[20:], links[20:]) < 5


def test_an_update_keeps_the_encoder(aligner):
    updated = aligner.update([("3 4", "3 4")])
    assert updated.info()["pairs"] == 2
    assert aer(updated, *scrambled(30)) < 10


def test_the_command_needs_no_labelled_pairs(shell, folder):
    pairs, links = scrambled(3)
    shell.write("pairs", (" ||| ".join(map(" ".join, pair)) for pair in pairs))
    out, err = shell.run(f"align pairs --encoder {folder}")
    assert (out, err) == ([" ".join(f"{i}-{j}" for i, j in row) for row in links], [])


def test_mistakes_are_named(folder, tmp_path):
    with pytest.raises(ssmt.InputError, match="cannot load the encoder"):
        ssmt.Aligner.train(PAIRS, encoder=tmp_path)
    with pytest.raises(ssmt.InputError, match="not with ibm4"):
        ssmt.Aligner.train(PAIRS, encoder=folder, method="ibm4")


def test_an_encoder_pairs_sentences_of_words_that_nothing_else_knows(folder):
    words = [word for word in sorted(TRANSLATIONS) if word.isalpha() and word[:3] != TRANSLATIONS[word][:3]]
    groups = {" ".join(sorted(random.Random(seed).sample(words, 3))) for seed in range(30)}
    pairs = {(source, " ".join(TRANSLATIONS[word] for word in source.split())) for source in groups}
    sides = [sorted(side) for side in toy.sides(pairs)]
    helped, alone = (ssmt.mine_pairs(*sides, threshold=0, encoder=encoder) for encoder in (folder, None))
    assert len(pairs & {pair[:2] for pair in helped}) > 0.9 * len(pairs)
    assert len(pairs & {pair[:2] for pair in alone}) < 0.5 * len(pairs)
