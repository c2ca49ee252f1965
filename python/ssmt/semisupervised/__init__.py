"""Training loops that learn from unlabelled text, for researchers to call and recombine."""

from ssmt.semisupervised.block_itg import BlockItgTraining, ItgOptions
from ssmt.semisupervised.entropy import Objective, entropy_regularization, renyi_entropy
from ssmt.semisupervised.yarowsky import Round, mt_yarowsky

__all__ = [
    "BlockItgTraining",
    "ItgOptions",
    "Objective",
    "Round",
    "entropy_regularization",
    "mt_yarowsky",
    "renyi_entropy",
]
