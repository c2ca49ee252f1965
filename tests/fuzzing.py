"""Feeds mutated files to ssmt's own parsers, and uses whatever they accept.

Each case must give an InputError or some output. One that raises anything else is printed with its seed, and
one that hangs or exhausts the memory limit ends the process. `test_fuzzing.py` runs a few seeds. For more:

    python tests/fuzzing.py model 0 100000
"""

import faulthandler
import os
import pickle
import random
import sys
import tempfile
import traceback
import warnings
from contextlib import suppress
from pathlib import Path

import moses_systems
import mutations
import released
import ssmt
import toy
from ssmt.cli import main
from ssmt.formats.links import WRITERS
from ssmt.formats.links.linked_pair import LinkedPair

_MEMORY_BYTES = 2 << 30
_PATIENCE = 30
_PAIRS = toy.tokenized_pairs(toy.TEST)[:3]


def _use(model, folder):
    uses = [lambda: released.output(model), model.info, lambda: pickle.dumps(model)]
    if isinstance(model, ssmt.Translator):
        uses += [
            lambda: model.nbest([*moses_systems.SENTENCES, _PAIRS[0][0]], 3),
            lambda: model.write_moses_lists(moses_systems.SENTENCES, 2, len),
            lambda: ssmt.export_moses(model, folder / "export"),
            lambda: model.retrain(_PAIRS),
            lambda: list(ssmt.Lexicon.of_model(model).entries()),
            lambda: ssmt.extract_terms(model=model),
        ]
    elif isinstance(model, ssmt.Aligner):
        uses += [
            lambda: model.align([*_PAIRS, ("un robots", "a robots")]),
            lambda: list(ssmt.Lexicon.of_model(model).entries()),
            lambda: model.update(_PAIRS),
            lambda: model.weights,
        ]
    else:
        uses += [
            lambda: list(model.word_scores(["the blue island", "the red atoll ."])),
            lambda: model.perplexity(["the blue island"]),
            lambda: model.write_arpa(folder / "export.arpa"),
        ]
    for use in uses:
        with suppress(ssmt.InputError):
            use()


def model(rng, folder):
    name = rng.choice(released.NAMES)
    (folder / "model").write_bytes(mutations.resealed(rng, released.content(name)))
    _use(released.load(name, folder / "model"), folder)


def arpa(rng, folder):
    (folder / "lm.arpa").write_bytes(mutations.edited_text(rng, moses_systems.ARPA.encode()))
    _use(ssmt.LanguageModel.load(folder / "lm.arpa"), folder)


def moses(rng, folder):
    name = rng.choice(["moses.ini", "moses.ini", "phrases", "phrases", "orders", "lm.arpa"])
    changed = {name: mutations.edited_text(rng, moses_systems.FILES[name].encode())}
    _use(ssmt.import_moses(moses_systems.write(folder, moses_systems.FILES | changed)), folder)


def links(rng, folder):
    write = WRITERS[rng.choice(sorted(WRITERS))]
    pairs = [LinkedPair(toy.LINKS, (), (source.split(), target.split()), 1.0) for source, target in _PAIRS]
    text = "".join(f"{line}\n" for line in write(pairs)).encode()
    good, bad, corpus, out = (folder / name for name in ("good", "bad", "corpus", "out"))
    good.write_bytes(text)
    bad.write_bytes(mutations.edited_text(rng, text))
    corpus.write_text("".join(f"{source} ||| {target}\n" for source, target in _PAIRS), encoding="utf-8")
    commands = [
        ["symmetrize", bad, "--format", rng.choice(sorted(WRITERS))],
        ["symmetrize", bad, "--format", "giza", "--corpus", corpus],
        ["symmetrize", bad, good, "--reverse-order", "source-first"],
        ["symmetrize", good, bad],
        ["evaluate", "alignment", good, bad],
        ["align", corpus, "--forced", bad],
        ["train", corpus, "--tokenized", "--alignments", bad],
    ]
    main([*map(str, rng.choice(commands)), "-o", str(out)])


TARGETS = {target.__name__: target for target in (model, arpa, moses, links)}


def run(target, seeds):
    """The number of cases that failed."""
    warnings.simplefilter("ignore", ssmt.SsmtWarning)
    # A changed model may name an encoder, which must not be fetched.
    sys.modules.update(torch=None, transformers=None)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    failures = 0
    for seed in seeds:
        print(f"seed {seed}", file=sys.stderr, flush=True)
        faulthandler.dump_traceback_later(_PATIENCE, exit=True)
        with tempfile.TemporaryDirectory() as folder:
            try:
                TARGETS[target](random.Random(seed), Path(folder))
            except ssmt.InputError:
                pass
            except (KeyboardInterrupt, SystemExit):
                raise
            except BaseException as error:  # A panic is no Exception.
                place = traceback.extract_tb(error.__traceback__)[-1]
                print(f"seed {seed}: {error!r:.200} at {place.filename}:{place.lineno}", flush=True)
                failures += 1
    return failures


if __name__ == "__main__":
    # Each of its threads would count against the memory limit.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sys.exit(bool(run(sys.argv[1], range(int(sys.argv[2]), int(sys.argv[3])))))
