"""Training loops that learn from unlabelled text, for researchers to call and recombine."""

from ssmt.alignment.labelled.block_itg import BlockItgTraining, ItgOptions
from ssmt.alignment.labelled.entropy import Objective, entropy_regularization, renyi_entropy
from ssmt.semisupervised.classifier import ClassifierRound, classifier_yarowsky
from ssmt.semisupervised.co_training import CoTrainingRound, co_train
from ssmt.semisupervised.history import Round
from ssmt.semisupervised.self_training.nbest_lists import NbestLists, Sample
from ssmt.semisupervised.self_training.scoring import confidence, length_normalized, per_word_score
from ssmt.semisupervised.self_training.selection import ImportanceSampling, Threshold, TopK, keep_all
from ssmt.semisupervised.self_training.updating import ExtraTable, Mixture, Retraining
from ssmt.semisupervised.self_training.yarowsky import mt_yarowsky, self_train

__all__ = [
    "BlockItgTraining",
    "ClassifierRound",
    "CoTrainingRound",
    "ExtraTable",
    "ImportanceSampling",
    "ItgOptions",
    "Mixture",
    "NbestLists",
    "Objective",
    "Retraining",
    "Round",
    "Sample",
    "Threshold",
    "TopK",
    "classifier_yarowsky",
    "co_train",
    "confidence",
    "entropy_regularization",
    "keep_all",
    "length_normalized",
    "mt_yarowsky",
    "per_word_score",
    "renyi_entropy",
    "self_train",
]
