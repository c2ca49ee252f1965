"""Link features that are computed in Python: a multilingual encoder's, and the user's own."""

from collections.abc import Iterable
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssmt.alignment.linking import FeatureFunction
from ssmt.alignment.pretrained import load_pretrained
from ssmt.data.corpus import Batch
from ssmt.data.tokenizers import tokens
from ssmt.errors import InputError
from ssmt.runtime.jobs import Job

if TYPE_CHECKING:
    from ssmt.alignment.encoder import Encoder

# Only this share of the layers is run, since translations have the most similar vectors at about that depth.
_DEPTH = 2 / 3


class ExtraFeatures:
    def __init__(
        self, encoder: "str | Encoder | None", features: FeatureFunction | None, threads: int | None
    ) -> None:
        self.encoder = load_encoder(encoder) if isinstance(encoder, str | Path) else encoder
        self.encoder_name = None if self.encoder is None else self.encoder.name
        self._features = features
        self._threads = threads
        self._channels = 0

    def of(self, batch: Batch, tokenizer: str, max_length: int) -> tuple[int, list[bytes]]:
        """The number of features, and each pair's values by feature, source word and target word.

        A pair that cannot be aligned, having an empty or an overlong side, gets no values.
        """
        if self.encoder is None and self._features is None:
            return 0, []
        pairs = [
            (tokens(source, tokenizer), tokens(target, tokenizer, is_target=True))
            for source, target in zip(batch.sources, batch.targets, strict=True)
        ]
        wanted = [at for at, pair in enumerate(pairs) if all(0 < len(side) <= max_length for side in pair)]
        similarities: Iterable[NDArray[np.float32] | None] = repeat(None)
        if self.encoder is not None:
            with Job(self._threads) as job:
                similarities = self.encoder.similarities((pairs[at] for at in wanted), job.threads)
        values = [b""] * len(pairs)
        for at, of_encoder in zip(wanted, similarities, strict=False):
            values[at] = self._of_pair(*pairs[at], of_encoder)
        return self._channels, values

    def _of_pair(self, source: list[str], target: list[str], of_encoder: NDArray[np.float32] | None) -> bytes:
        grids = [] if of_encoder is None else [of_encoder]
        if self._features is not None:
            grids.append(_checked(self._features(source, target), len(source), len(target)))
        stacked = np.concatenate(grids)
        if self._channels not in (0, len(stacked)):
            raise InputError("the feature function must give the same number of features for every pair")
        self._channels = len(stacked)
        return stacked.astype(np.float32).tobytes()


def load_encoder(name: str | Path, *, download: bool = True, mutual_choice: bool = False) -> "Encoder":
    pretrained = load_pretrained(name, depth=_DEPTH, download=download)
    # This imports torch, so it waits until loading has shown that torch is installed.
    from ssmt.alignment.encoder import Encoder

    return Encoder(pretrained, mutual_choice=mutual_choice)


def _checked(features: ArrayLike, rows: int, columns: int) -> NDArray[np.float32]:
    values = np.asarray(features, dtype=np.float32)
    if values.ndim not in (2, 3) or values.shape[:2] != (rows, columns) or not np.isfinite(values).all():
        raise InputError(
            f"the feature function gave an array of shape {values.shape} for {rows} source and {columns} "
            f"target words; give finite numbers, shaped ({rows}, {columns}) or ({rows}, {columns}, features)"
        )
    return np.moveaxis(np.atleast_3d(values), 2, 0)
