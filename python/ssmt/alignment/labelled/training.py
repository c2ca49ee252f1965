"""Training an aligner with labelled pairs, by any of the methods."""

from typing import Any

from ssmt import _core
from ssmt.alignment.labelled.block_itg import BlockItgTraining, ItgOptions
from ssmt.alignment.labelled.emd import train_emd
from ssmt.alignment.labelled.mixture import train_mixture
from ssmt.alignment.training import (
    LABELLED_METHODS,
    AlignerOptions,
    options_from,
    refuse_other_methods_options,
)
from ssmt.data.corpus import Corpus
from ssmt.data.dictionary import weighted_terms
from ssmt.data.gold import GoldCorpus
from ssmt.errors import InputError
from ssmt.runtime.arguments import one_of


def train(corpus: Corpus, labelled: GoldCorpus, keywords: dict[str, Any]) -> _core.Aligner:
    """`keywords` are those that were given to `Aligner.train`."""
    method = keywords.get("method", LABELLED_METHODS[0])
    one_of("with labelled pairs, the method", method, LABELLED_METHODS)
    if not isinstance(labelled, GoldCorpus):
        raise InputError("labelled pairs are an ssmt.GoldCorpus; make one with GoldCorpus.read")
    if sum(bool(gold.possible) for gold in labelled.links) < 2:
        raise InputError("training needs at least 2 labelled pairs with links, to hold one out; label more")
    refuse_other_methods_options(method, keywords)
    if "forced" in keywords:
        raise InputError("training takes forced links or labelled pairs, not both; force links when aligning")
    # The dictionary may be an iterator, and is read more than once.
    dictionary = weighted_terms(keywords.get("dictionary") or ())
    em = options_from(AlignerOptions, keywords | {"method": AlignerOptions.method, "dictionary": dictionary})
    if method == "mixture":
        return train_mixture(corpus, labelled, em, keywords.get("mixture_weight"))
    if method == "emd":
        return train_emd(corpus, labelled, em)
    return BlockItgTraining(corpus, labelled, em, options_from(ItgOptions, keywords)).run()
