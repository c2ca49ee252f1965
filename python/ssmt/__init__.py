"""Word alignment and phrase-based translation that learn from unlabelled text."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name is imported on first use, so that a command loads only what it runs.
if TYPE_CHECKING:
    from ssmt import labelling, semisupervised
    from ssmt._core import VERSION as __version__
    from ssmt.adaptation import adapt
    from ssmt.aligner import Aligner
    from ssmt.alignment import Alignment, symmetrize
    from ssmt.catalogues.translation import translate_catalogue
    from ssmt.corpus import Corpus
    from ssmt.dev_set import DevSet
    from ssmt.dictionary import read_dictionary
    from ssmt.domain_selection import DomainSelector
    from ssmt.errors import InputError, ModelError, SsmtWarning
    from ssmt.evaluation import evaluate_alignment, evaluate_translation
    from ssmt.filtering import filter_corpus, filter_pairs, score_pairs
    from ssmt.formats.links import read_gold, read_links
    from ssmt.glossary import Glossary
    from ssmt.gold import GoldCorpus
    from ssmt.language_model import LanguageModel
    from ssmt.lexicon import Lexicon
    from ssmt.memory import Memory
    from ssmt.moses.exporting import export_moses, moses_input
    from ssmt.moses.importing import import_moses
    from ssmt.projection.labelled import LabelledText
    from ssmt.projection.projector import Projector
    from ssmt.translator import Translation, Translator
else:
    _PLACES = {
        "Aligner": "aligner:Aligner",
        "Alignment": "alignment:Alignment",
        "Corpus": "corpus:Corpus",
        "DevSet": "dev_set:DevSet",
        "DomainSelector": "domain_selection:DomainSelector",
        "Glossary": "glossary:Glossary",
        "GoldCorpus": "gold:GoldCorpus",
        "InputError": "errors:InputError",
        "Lexicon": "lexicon:Lexicon",
        "LabelledText": "projection.labelled:LabelledText",
        "LanguageModel": "language_model:LanguageModel",
        "Memory": "memory:Memory",
        "ModelError": "errors:ModelError",
        "Projector": "projection.projector:Projector",
        "SsmtWarning": "errors:SsmtWarning",
        "Translation": "translator:Translation",
        "Translator": "translator:Translator",
        "__version__": "_core:VERSION",
        "adapt": "adaptation:adapt",
        "evaluate_alignment": "evaluation:evaluate_alignment",
        "evaluate_translation": "evaluation:evaluate_translation",
        "export_moses": "moses.exporting:export_moses",
        "filter_corpus": "filtering:filter_corpus",
        "filter_pairs": "filtering:filter_pairs",
        "import_moses": "moses.importing:import_moses",
        "labelling": "labelling",
        "moses_input": "moses.exporting:moses_input",
        "read_dictionary": "dictionary:read_dictionary",
        "read_gold": "formats.links:read_gold",
        "read_links": "formats.links:read_links",
        "score_pairs": "filtering:score_pairs",
        "semisupervised": "semisupervised",
        "symmetrize": "alignment:symmetrize",
        "translate_catalogue": "catalogues.translation:translate_catalogue",
    }

    def __getattr__(name: str) -> object:
        if name not in _PLACES:
            raise AttributeError(f"module 'ssmt' has no attribute {name!r}")
        place, _, attribute = _PLACES[name].partition(":")
        module = import_module(f"ssmt.{place}")
        globals()[name] = getattr(module, attribute) if attribute else module
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Aligner",
    "Alignment",
    "Corpus",
    "DevSet",
    "DomainSelector",
    "Glossary",
    "GoldCorpus",
    "InputError",
    "LabelledText",
    "LanguageModel",
    "Lexicon",
    "Memory",
    "ModelError",
    "Projector",
    "SsmtWarning",
    "Translation",
    "Translator",
    "__version__",
    "adapt",
    "evaluate_alignment",
    "evaluate_translation",
    "export_moses",
    "filter_corpus",
    "filter_pairs",
    "import_moses",
    "labelling",
    "moses_input",
    "read_dictionary",
    "read_gold",
    "read_links",
    "score_pairs",
    "semisupervised",
    "symmetrize",
    "translate_catalogue",
]
