"""Where a translator's training gets its word links."""

from collections.abc import Mapping
from typing import Any

from ssmt import _core
from ssmt.alignment.aligner import Aligner
from ssmt.alignment.linking import Linking, core_links
from ssmt.alignment.training import METHODS
from ssmt.data.corpus import Corpus, Pairs
from ssmt.data.forced_links import LinkRows
from ssmt.data.tokenizers import WHITESPACE
from ssmt.errors import InputError, LinkError
from ssmt.runtime.arguments import one_of

DEFAULT_ALIGNER = METHODS[0]

# A model notes these in place of a method's name. It holds neither, so retraining needs them again.
_SAVED, _GIVEN = "a saved aligner", "given links"


def training_corpus(pairs: Pairs, alignments: LinkRows | None) -> Corpus:
    """Lists of tokens become plain text, as a translator's input is, unless given links index them."""
    return Corpus.of_text(pairs) if alignments is None else Corpus.of(pairs)


class LinkSource:
    """An alignment method, a trained aligner, or the user's own links. A model records its `name`."""

    def __init__(self, aligner: str | Aligner | None, alignments: LinkRows | None) -> None:
        self._aligner = DEFAULT_ALIGNER if aligner is None else aligner
        self.given = None if alignments is None else core_links(alignments)
        self.name = (
            one_of("the aligner", self._aligner, METHODS) if isinstance(self._aligner, str) else _SAVED
        )
        if self.given is not None:
            self.name = _GIVEN

    @property
    def needs_words(self) -> bool:
        """Whether a script without spaces must be segmented into words. `unicode-1` gave characters."""
        return isinstance(self._aligner, Aligner) and self._aligner.core.tokenizer != "unicode-1"

    @property
    def is_method(self) -> bool:
        return self.name in METHODS

    @classmethod
    def for_retraining(
        cls, notes: Mapping[str, Any], aligner: str | Aligner | None, alignments: LinkRows | None
    ) -> "LinkSource":
        """By default, the method in a model's `notes`. Imported and older models have none there."""
        if aligner is not None or alignments is not None:
            return cls(aligner, alignments)
        aligner = str(notes.get("aligner", DEFAULT_ALIGNER))
        if aligner in (_SAVED, _GIVEN):
            option = "--aligner" if aligner == _SAVED else "--alignments"
            raise InputError(
                f"the model was trained with {aligner}, which retraining needs too; give {option} again, "
                f"or choose a method, as with --aligner {DEFAULT_ALIGNER}"
            )
        return cls(aligner, alignments)

    def links(self, job: _core.Job, data: _core.TrainingData, corpus: Corpus, extra: Corpus) -> _core.Links:
        """The links of `corpus` and then `extra`, which are both in `data`. Given links are for `corpus`."""
        if self.given is not None:
            if data.tokenizer != WHITESPACE:
                raise InputError("given alignments index tokens, so they need --tokenized (tokenized=True)")
            if len(self.given) != len(corpus):
                raise LinkError(
                    f"{len(self.given):,} lines of links for {len(corpus):,} pairs; give one line a pair"
                )
            if not len(extra):
                return self.given
        if isinstance(self._aligner, str) or self.given is not None:
            method = self._aligner if isinstance(self._aligner, str) else DEFAULT_ALIGNER
            return data.align(job, method, self.given or _core.Links())
        links = _core.Links()
        linking = Linking(select="posterior", threshold=_core.LINK_THRESHOLD, tokenizer=data.tokenizer)
        for _, aligned in self._aligner.aligned_batches(job, corpus + extra, linking):
            links.extend(aligned)
        return links
