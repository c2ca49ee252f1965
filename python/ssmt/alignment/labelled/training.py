"""Training an aligner with labelled pairs, by any of the methods."""

from dataclasses import fields, replace
from typing import Any

from ssmt import _core
from ssmt.alignment.labelled.block_itg import BlockItgTraining, ItgOptions
from ssmt.alignment.labelled.emd import train_emd
from ssmt.alignment.labelled.mixture import train_mixture
from ssmt.alignment.training import LABELLED_METHODS, AlignerOptions
from ssmt.data.corpus import Corpus
from ssmt.data.dictionary import weighted_terms
from ssmt.data.gold import GoldCorpus
from ssmt.errors import InputError
from ssmt.runtime.arguments import one_of

_FEWEST_LABELLED = 2
_OWN_OPTIONS = {
    "bitg": [field.name for field in fields(ItgOptions)],
    "mixture": ["mixture_weight"],
    "emd": [],
}


def train(corpus: Corpus, labelled: GoldCorpus, method: str = "bitg", **options: Any) -> _core.Aligner:
    one_of("with labelled pairs, the method", method, LABELLED_METHODS)
    if not isinstance(labelled, GoldCorpus):
        raise InputError("labelled pairs are an ssmt.GoldCorpus; make one with GoldCorpus.read")
    if sum(bool(gold.possible) for gold in labelled.links) < _FEWEST_LABELLED:
        raise InputError(f"training needs at least {_FEWEST_LABELLED} labelled pairs with links; label more")
    for other, names in _OWN_OPTIONS.items():
        if other != method and (foreign := [name for name in names if name in options]):
            raise InputError(
                f"{foreign[0].replace('_', ' ')} is an option of the method {other}, not of {method}"
            )
    if options.get("forced") is not None:
        raise InputError("training takes forced links or labelled pairs, not both; force links when aligning")
    own = {name: options.pop(name) for name in _OWN_OPTIONS[method] if name in options}
    shared = AlignerOptions(**options)
    # The dictionary is read more than once.
    shared = replace(shared, dictionary=weighted_terms(shared.dictionary or ()))
    if method == "mixture":
        return train_mixture(corpus, labelled, shared, own.get("mixture_weight"))
    if method == "emd":
        return train_emd(corpus, labelled, shared)
    return BlockItgTraining(corpus, labelled, shared, ItgOptions(**own)).run()
