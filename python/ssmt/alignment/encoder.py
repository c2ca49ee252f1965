"""Similarities of source and target words according to a multilingual encoder. Needs the 'encoder' extra."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray

from ssmt.alignment.pretrained import Pretrained
from ssmt.alignment.subword_vectors import SubwordVectors, map_on_threads

TokenPair: TypeAlias = tuple[list[str], list[str]]
# The ids of each word's subwords.
_Pieces: TypeAlias = list[list[int]]

# A subword's vector is its mean over this share of the layers that are run, counted from the top.
_AVERAGED_LAYERS = 3 / 8
# This share of a sentence's mean vector is subtracted, since it mostly encodes the language. Subtracting it
# all would leave nothing of a one-word sentence.
_CENTRING = 0.8
# The soft maximum over two words' subwords counts the cosines that are within about this of the highest.
_POOLING_TEMPERATURE = 0.07
# A mutual choice divides cosines by this before the softmax, since they differ only a little.
_CHOICE_TEMPERATURE = 0.03
# Vectors are held for about this many subwords at a time, which takes 100 MB with BERT.
_HELD_SUBWORDS = 32_768


class _Side(NamedTuple):
    """A sentence's subword vectors, the word that each is part of, and the number of words."""

    vectors: torch.Tensor
    owners: torch.Tensor
    words: int

    def centred(self) -> "_Side":
        return self._replace(vectors=self.vectors - _CENTRING * self.vectors.mean(0))

    def sum_by_word(self, rows: torch.Tensor) -> torch.Tensor:
        return torch.zeros(self.words, rows.shape[1]).index_add(0, self.owners, rows)


class Encoder:
    """Gives two matrices of source by target words: a cosine of their subwords, and one of the whole words.

    A block ITG without a guide was trained with `mutual_choice`: on the top layer alone, and with the
    probability that the two words choose each other as the first matrix.
    """

    def __init__(self, pretrained: Pretrained, *, mutual_choice: bool = False) -> None:
        self.name, self._tokenizer = pretrained.name, pretrained.tokenizer
        self._mutual_choice = mutual_choice
        averaged = round(_AVERAGED_LAYERS * pretrained.model.config.num_hidden_layers)
        self._vectors = SubwordVectors(pretrained, 1 if mutual_choice else max(1, averaged))

    def similarities(self, pairs: Iterable[TokenPair], threads: int) -> Iterator[NDArray[np.float32]]:
        """A pair's values do not depend on the other pairs or on `threads`. No side may be empty."""
        for sentences in self._in_parts(pairs):
            vectors = self._vectors.of([tuple(chain.from_iterable(words)) for words in sentences], threads)
            sides = [
                _Side(rows, torch.tensor([at for at, word in enumerate(words) for _ in word]), len(words))
                for rows, words in zip(vectors, sentences, strict=True)
            ]
            yield from map_on_threads(self._of_pair, zip(sides[::2], sides[1::2], strict=True), threads)

    def _in_parts(self, pairs: Iterable[TokenPair]) -> Iterator[list[_Pieces]]:
        """Lists in which each source is followed by its target."""
        sentences: list[_Pieces] = []
        subwords = 0
        for pair in pairs:
            sentences += map(self._pieces, pair)
            subwords += sum(map(len, chain(*sentences[-2:])))
            if subwords >= _HELD_SUBWORDS:
                yield sentences
                sentences, subwords = [], 0
        yield sentences

    def _pieces(self, words: list[str]) -> _Pieces:
        pieces = self._tokenizer(words, add_special_tokens=False, split_special_tokens=True, verbose=False)
        return [ids or [self._tokenizer.unk_token_id] for ids in pieces["input_ids"]]

    def _of_pair(self, pair: tuple[_Side, _Side]) -> NDArray[np.float32]:
        centred = [side.centred() for side in pair]
        of_subwords = _mutual_choice(*pair) if self._mutual_choice else _soft_maximum(*centred)
        of_words = _cosines(*(side.sum_by_word(side.vectors) for side in centred))
        return np.asarray(torch.stack([of_subwords, of_words]).numpy())


def _soft_maximum(source: _Side, target: _Side) -> torch.Tensor:
    weights = (_cosines(source.vectors, target.vectors) / _POOLING_TEMPERATURE).exp()
    return target.sum_by_word(source.sum_by_word(weights).T).T.log() * _POOLING_TEMPERATURE


def _mutual_choice(source: _Side, target: _Side) -> torch.Tensor:
    """Two words get the highest value of any of their subwords."""
    scaled = _cosines(source.vectors, target.vectors) / _CHOICE_TEMPERATURE
    of_subwords = (scaled.softmax(0) * scaled.softmax(1)).sqrt().flatten()
    cells = (source.owners[:, None] * target.words + target.owners).flatten()
    highest = torch.zeros(source.words * target.words).scatter_reduce(0, cells, of_subwords, "amax")
    return highest.view(source.words, target.words)


def _cosines(rows: torch.Tensor, columns: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.normalize(rows) @ torch.nn.functional.normalize(columns).T
