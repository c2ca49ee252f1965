"""A vector for each sentence, from a pretrained encoder."""

import logging

from ssmt.alignment.pretrained import load_pretrained
from ssmt.runtime.arguments import batched
from ssmt.runtime.jobs import Job

# The subword vectors of this many sentences are held at a time, which takes about 100 MB with BERT.
_BATCH_SENTENCES = 1024

_log = logging.getLogger(__name__)


def sentence_vectors(encoder: str, sides: list[list[str]], threads: int | None) -> list[bytes]:
    """For each side, the mean of each sentence's subwords in the top layer, as 32-bit floats.

    Any encoder has those, and with LaBSE they align as well as the output that it was trained to give.
    """
    pretrained = load_pretrained(encoder)
    # Loading has said what to install if torch is missing.
    from ssmt.alignment.subword_vectors import SubwordVectors

    vectors, unknown = SubwordVectors(pretrained, 1), (pretrained.tokenizer.unk_token_id or 0,)
    _log.info(f"encoding {sum(map(len, sides)):,} sentences")
    with Job(threads) as job:
        count = job.threads

    def of_batch(batch: list[str]) -> bytes:
        pieces = pretrained.tokenizer(
            batch, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        subwords = [tuple(ids) or unknown for ids in pieces["input_ids"]]
        return b"".join(rows.numpy().mean(axis=0).tobytes() for rows in vectors.of(subwords, count))

    return [b"".join(map(of_batch, batched(side, _BATCH_SENTENCES))) for side in sides]
