"""Word alignment and phrase-based translation that learn from unlabelled text."""

from ssmt._core import VERSION as __version__
from ssmt.adaptation import adapt
from ssmt.corpus import Corpus
from ssmt.dev_set import DevSet
from ssmt.errors import InputError, ModelError, SsmtWarning
from ssmt.evaluation import evaluate_alignment, evaluate_translation
from ssmt.translator import Translation, Translator

__all__ = [
    "Corpus",
    "DevSet",
    "InputError",
    "ModelError",
    "SsmtWarning",
    "Translation",
    "Translator",
    "__version__",
    "adapt",
    "evaluate_alignment",
    "evaluate_translation",
]
