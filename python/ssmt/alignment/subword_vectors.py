"""Runs an encoder on many sentences, so that each gets the same bits in any batch and at any thread count.

The last bits of a matrix product depend on its shape and on how it is split between threads, and those of
attention on the padding. So only sentences of equal length are stacked, each stack runs on one thread, and
every linear layer multiplies tiles of one shape. Needs the 'encoder' extra.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeAlias, TypeVar

import torch

from ssmt.alignment.pretrained import Pretrained, torch_threads
from ssmt.runtime.arguments import batched

Subwords: TypeAlias = tuple[int, ...]
T = TypeVar("T")
Result = TypeVar("Result")

# A tile has this many rows. Larger ones are multiplied faster, but more of a stack's last tile is padding.
_TILE_ROWS = 64
# A stack has at most this many subwords, so that its activations stay in cache.
_STACK_SUBWORDS = 1024


class SubwordVectors:
    """Takes over `pretrained`'s model. A vector is the mean over its top `layers` layers."""

    def __init__(self, pretrained: Pretrained, layers: int) -> None:
        self._model, self._layers = pretrained.model.float(), layers
        for module in self._model.modules():
            if isinstance(module, torch.nn.Linear):
                module.forward = partial(_tiled_linear, _for_onednn(module.weight.data), module.bias)
        ends = pretrained.tokenizer("")["input_ids"]
        self._opening, self._closing = ends[:-1], ends[-1:]
        self._window = pretrained.longest - len(ends)

    def of(self, sentences: Sequence[Subwords], threads: int) -> list[torch.Tensor]:
        """Each sentence's vectors, a row a subword. A long sentence is read a window at a time."""
        windows = [list(map(tuple, batched(sentence, self._window))) for sentence in sentences]
        by_length = defaultdict(list)
        for window in dict.fromkeys(window for sentence in windows for window in sentence):
            by_length[len(window)].append(window)
        stacks = [
            stack
            for length in sorted(by_length, reverse=True)
            for stack in batched(by_length[length], max(1, _STACK_SUBWORDS // length))
        ]
        vectors: dict[Subwords, torch.Tensor] = {}
        for stack, states in zip(stacks, map_on_threads(self._run, stacks, threads), strict=True):
            vectors.update(zip(stack, states, strict=True))
        return [torch.cat([vectors[window] for window in parts]) for parts in windows]

    def _run(self, stack: list[Subwords]) -> torch.Tensor:
        ids = torch.tensor([[*self._opening, *window, *self._closing] for window in stack])
        output = self._model(ids, output_hidden_states=True)
        total = sum(output.hidden_states[-self._layers : -1], output.last_hidden_state)
        return total[:, len(self._opening) : -1] / self._layers


def map_on_threads(function: Callable[[T], Result], items: Iterable[T], threads: int) -> list[Result]:
    """Gives each call one thread, within which torch then splits nothing."""
    with (
        torch_threads(1),
        ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool,
    ):
        return list(pool.map(torch.inference_mode()(function), items))


def _for_onednn(matrix: torch.Tensor) -> torch.Tensor:
    """On AMD processors, oneDNN multiplies twice as fast as torch's default. Builds for macOS lack it."""
    return matrix.to_mkldnn() if torch.backends.mkldnn.is_available() else matrix


def _tiled_linear(weight: torch.Tensor, bias: Any, inputs: torch.Tensor) -> torch.Tensor:
    rows = inputs.flatten(0, -2)
    tiles = torch.nn.functional.pad(rows, (0, 0, 0, -len(rows) % _TILE_ROWS)).split(_TILE_ROWS)
    products = [torch.nn.functional.linear(_for_onednn(tile), weight).to_dense() for tile in tiles]
    outputs = torch.cat(products)[: len(rows)].unflatten(0, inputs.shape[:-1])
    return outputs if bias is None else outputs.add_(bias)
