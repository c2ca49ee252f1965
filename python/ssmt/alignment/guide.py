"""The settings with which an encoder guides a joint aligner. A model stores them."""

import json
from collections.abc import Iterable

from ssmt import _core

# The weights of a link's log odds, in the order of `rust/align/src/guide/terms.rs`. They serve all languages
# and encoders. `python bench/encoder.py --jobs fit` fits them on development pairs.
WEIGHTS = {
    "bias": -3.03,
    "joint_posterior": 1.49,
    "log_odds": 0.15,
    "log_odds*rare": -0.13,
    "log_odds*next": -0.12,
    "posterior*log_null": -0.14,
    "softmax*word_cosine": 1.81,
    "behind_best*partner_rare": -2.92,
    "free*partner_rare": 1.02,
    "next*free*partner_rare": 0.62,
    "next*partner_length": 0.37,
    "second_next*partner_length": 0.5,
    "previous*free*rare": 1.17,
    "previous*free*partner_behind_best": -2.27,
    "previous*partner_fertility": 0.59,
    "next_cosine": 1.01,
    "next_cosine*fertility": -0.97,
    "next_is_frequent": 0.23,
    "only_partner_is_punctuation": -2.11,
}
THRESHOLD = 0.45


def with_guide(aligner: _core.Aligner, encoder: str | None, weights: Iterable[float] = ()) -> _core.Aligner:
    """The joint `aligner`, guided by the encoder of that name if there is one."""
    if encoder is None:
        return aligner
    guide = {"encoder": encoder, "weights": [*weights] or [*WEIGHTS.values()], "threshold": THRESHOLD}
    return aligner.with_guide(json.dumps(guide))
