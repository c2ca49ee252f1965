"""Similarities of source and target words according to a multilingual encoder. Needs the 'encoder' extra."""

from itertools import zip_longest

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from ssmt.alignment.pretrained import Pretrained, torch_threads
from ssmt.runtime.arguments import batched

# Cosines are divided by this before the softmax, since they differ only a little.
_TEMPERATURE = 0.03
# This share of a sentence's mean vector is subtracted, since it mostly encodes the language. Subtracting it
# all would leave nothing of a one-word sentence.
_CENTRING = 0.8


class Encoder:
    def __init__(self, pretrained: Pretrained) -> None:
        self.name, self._tokenizer, self._model, longest = pretrained
        ends = self._tokenizer("")["input_ids"]
        self._opening, self._closing = ends[:-1], ends[-1:]
        self._window = longest - len(ends)

    def similarities(
        self, source: list[str], target: list[str], threads: int | None = None
    ) -> NDArray[np.float32]:
        """Two matrices of source by target words: how likely each is to pick the other, and their cosine.

        Each pair is run alone, so that its values do not depend on the rest of a batch.
        """
        pieces = [self._pieces(words) for words in (source, target)]
        owners = [torch.tensor([at for at, word in enumerate(side) for _ in word]) for side in pieces]
        with torch.inference_mode(), torch_threads(threads):
            vectors = self._embed([[piece for word in side for piece in word] for side in pieces])
            scaled = _cosines(*vectors) / _TEMPERATURE
            of_pieces = (scaled.softmax(0) * scaled.softmax(1)).sqrt().flatten()
            # Two words get the highest value of any of their subwords.
            cells = (owners[0][:, None] * len(target) + owners[1]).flatten()
            mutual = torch.zeros(len(source) * len(target)).scatter_reduce(0, cells, of_pieces, "amax")
            words = (
                torch.zeros(len(side), rows.shape[1]).index_add(0, owner, rows - _CENTRING * rows.mean(0))
                for side, owner, rows in zip(pieces, owners, vectors, strict=True)
            )
            return np.asarray(torch.stack([mutual.view(len(source), -1), _cosines(*words)]).numpy())

    def _pieces(self, words: list[str]) -> list[list[int]]:
        pieces = self._tokenizer(words, add_special_tokens=False, split_special_tokens=True, verbose=False)
        return [ids or [self._tokenizer.unk_token_id] for ids in pieces["input_ids"]]

    def _embed(self, sides: list[list[int]]) -> list[torch.Tensor]:
        """The vectors of each side's subwords. A long sentence is read a window at a time, never cut."""
        vectors: list[list[torch.Tensor]] = [[] for _ in sides]
        for windows in zip_longest(*(batched(side, self._window) for side in sides), fillvalue=[]):
            rows = [torch.tensor(self._opening + window + self._closing) for window in windows]
            mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
            states = self._model(pad_sequence(rows, batch_first=True), attention_mask=mask).last_hidden_state
            for side, window, state in zip(vectors, windows, states, strict=True):
                side.append(state[len(self._opening) :][: len(window)].float())
        return [torch.cat(side) for side in vectors]


def _cosines(rows: torch.Tensor, columns: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.normalize(rows) @ torch.nn.functional.normalize(columns).T
