"""The Moses pipeline: fast_align, phrases with lexicalised reordering, KenLM, batch MIRA and Moses2.

Times cover the pipeline's programs, including `sort`, but not the steps that this module does in Python.
"""

import gzip
import heapq
import re
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path

import fast_align
from programs import THREADS, Usage, Workspace
from scores import bleu
from ssmt import Translation

PROGRAMS = (
    *fast_align.PROGRAMS,
    *("extract", "extract-lex", "score", "consolidate", "lexical-reordering-score", "CreateProbingPT2"),
    *("lmplz", "build_binary", "moses2", "extractor", "kbmira"),
)
# At the narrow pop limit Moses2 is about three times as fast, and about 0.1 BLEU worse.
WIDE_POP_LIMIT = 400
NARROW_POP_LIMIT = 50

_SEPARATOR = " ||| "
_SORT = "sort -S 3G"
_KEPT_TRANSLATIONS = 40
_TUNING_LIST = 100
_REORDERING = "wbe-msd-bidirectional-fe"
_FACTORS = "input-factor=0 output-factor=0"
_SECTIONS = {
    "input-factors": ["0"],
    "mapping": ["0 T 0"],
    "distortion-limit": ["6"],
    "feature": [
        "UnknownWordPenalty",
        "WordPenalty",
        "PhrasePenalty",
        f"ProbingPT name=TranslationModel0 path=probing num-features=4 table-limit=20 {_FACTORS}",
        f"LexicalReordering name=LexicalReordering0 type={_REORDERING}-allff property-index=0 "
        f"num-features=6 {_FACTORS}",
        "Distortion",
        "KENLM name=LM0 path=lm.binary order=5 factor=0",
    ],
}
_DEFAULT_WEIGHTS = {
    "WordPenalty0": [-1.0],
    "PhrasePenalty0": [0.2],
    "TranslationModel0": [0.2] * 4,
    "LexicalReordering0": [0.3] * 6,
    "Distortion0": [0.3],
    "LM0": [0.5],
}


class Moses:
    """One system, whose files are in `space`. Each step replaces its part and keeps the others."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._weights = _DEFAULT_WEIGHTS

    def train_language_model(self, text: str) -> Usage:
        return self._space.run(
            f"lmplz -o 5 -S 4G --discount_fallback < {text} > lm.arpa", "build_binary lm.arpa lm.binary"
        )

    def train_phrases(self, text: str) -> Usage:
        """Aligns a bitext, and builds the binarised phrase table from it."""
        usage = fast_align.align(self._space, text)
        usage += fast_align.symmetrise(self._space, "grow-diag-final-and", "links")
        usage += self._score_phrases(text)
        self._space.run("rm spans* direct* inverse*")
        return usage + self._binarise()

    def tune(self, dev: str, rounds: int) -> Usage:
        """Runs `rounds` of batch MIRA, and keeps the weights that had the best BLEU on `dev`."""
        references = list(self._space.read(f"{dev}.tgt"))
        usage = Usage()
        tried = []
        for number in range(rounds + 1):
            nbest = _TUNING_LIST if number < rounds else 0
            usage += self.translate(f"{dev}.src", "tuning", WIDE_POP_LIMIT, nbest)
            tried.append((bleu(self._space.read("tuning"), references), self._weights))
            if nbest:
                usage += self._optimise(number, f"{dev}.tgt")
        _, self._weights = max(tried, key=lambda trial: trial[0])
        return usage

    def translate(self, source: str, output: str, pop_limit: int, nbest: int = 0) -> Usage:
        """With `nbest`, also writes lists of that many distinct translations, for `nbest_lists`."""
        self._space.write("moses.ini", [self._configuration()])
        search = f"-search-algorithm 1 -cube-pruning-pop-limit {pop_limit}"
        lists = f"-n-best-list nbest {nbest} distinct" if nbest else ""
        return self._space.run(
            f"moses2 -f moses.ini -threads {THREADS} {search} {lists} < {source} > {output}"
        )

    def binarised_files(self) -> list[Path]:
        return [self._space.folder / "lm.binary", *(self._space.folder / "probing").iterdir()]

    def write_configurations(self) -> None:
        """Writes binarised.ini for the binary files, and pruned.ini for the text that they were made from."""
        text = binarised = self._configuration()
        for binary_part, text_part in [
            ("ProbingPT", "PhraseDictionaryMemory"),
            ("path=probing", "path=pruned"),
            ("property-index=0", f"path=order.{_REORDERING}.gz"),
            ("lm.binary", "lm.arpa"),
        ]:
            text = text.replace(binary_part, text_part)
        self._space.write("binarised.ini", [binarised])
        self._space.write("pruned.ini", [text])

    def _configuration(self) -> str:
        weights = {"UnknownWordPenalty0": [1.0], **self._weights}
        weight_lines = [f"{name}= {' '.join(map(str, values))}" for name, values in weights.items()]
        sections = {**_SECTIONS, "weight": weight_lines}
        return "\n".join(line for name, rows in sections.items() for line in [f"[{name}]", *rows])

    def nbest_lists(self) -> list[list[Translation]]:
        """The texts and scores of the latest lists."""
        rows = (line.split(_SEPARATOR) for line in self._space.read("nbest"))
        return [
            [
                Translation(text.strip(), len(text.split()), float(score), {}, [])
                for _, text, _, score in group
            ]
            for _, group in groupby(rows, key=lambda row: row[0])
        ]

    def _score_phrases(self, text: str) -> Usage:
        aligned = f"{text}.tgt {text}.src links"
        usage = self._space.run(
            # `score` needs p(e|f) first. With the tables swapped it silently takes most weights to be 1.
            f"extract-lex {aligned} lex.f2e lex.e2f",
            f"extract {aligned} spans 7 orientation --model wbe-msd",
        )
        usage += self._space.run_side_by_side(
            [f"{_SORT} spans > spans.sorted", "score spans.sorted lex.f2e direct --GoodTuring"],
            [f"{_SORT} spans.inv > spans.inv.sorted", "score spans.inv.sorted lex.e2f inverse --Inverse"],
        )
        return usage + self._space.run_side_by_side(
            [
                f"{_SORT} inverse > inverse.sorted",
                "consolidate direct inverse.sorted phrases.gz --GoodTuring direct.coc",
            ],
            [
                f"{_SORT} spans.o > spans.o.sorted",
                f"lexical-reordering-score spans.o.sorted 0.5 order. --model 'wbe msd {_REORDERING}'",
            ],
        )

    def _binarise(self) -> Usage:
        self._space.write("pruned", self._pruned_table())
        self._space.run("rm -rf probing")
        return self._space.run(
            "CreateProbingPT2 --input-pt pruned --output-dir probing "
            "--num-scores 4 --num-lex-scores 6 --log-prob"
        )

    def _pruned_table(self) -> Iterator[str]:
        """Each phrase's likeliest translations, with their reordering scores inline.

        Their counts stay, since Moses2 fills its cache by them. A full table or an empty cache slows it down
        several times.
        """
        entries = zip(self._fields("phrases.gz"), self._fields(f"order.{_REORDERING}.gz"), strict=True)
        for _, group in groupby(entries, key=lambda entry: entry[0][0]):
            best = heapq.nlargest(_KEPT_TRANSLATIONS, group, key=lambda entry: _direct_probability(entry[0]))
            for phrase, reordering in best:
                yield _SEPARATOR.join(phrase[:5]) + " ||| ||| {{LexRO " + reordering[2].strip() + "}}"

    def _fields(self, table: str) -> Iterator[list[str]]:
        with gzip.open(self._space.folder / table, "rt", encoding="utf-8") as lines:
            yield from (line.split(_SEPARATOR) for line in lines)

    def _optimise(self, number: int, references: str) -> Usage:
        """Runs batch MIRA on the lists of all rounds so far."""
        # kbmira numbers the weights in the order in which the lists give the features.
        names = re.findall(r"(\S+)=", next(self._space.read("nbest")).split(_SEPARATOR)[2])
        self._space.write("weights", (f"{name}= {value}" for name in names for value in self._weights[name]))
        statistics = [
            f"--ffile features.{earlier} --scfile counts.{earlier}" for earlier in range(number + 1)
        ]
        usage = self._space.run(
            f"extractor --sctype BLEU -n nbest -r {references} {statistics[-1]}",
            f"kbmira -J 30 --random-seed 1 --dense-init weights {' '.join(statistics)} -o optimised",
        )
        values = [float(line.split()[1]) for line in self._space.read("optimised")]
        norm = sum(map(abs, values))
        normalised = (value / norm for value in values)
        self._weights = {name: list(islice(normalised, len(self._weights[name]))) for name in names}
        return usage


def _direct_probability(phrase: list[str]) -> float:
    return float(phrase[2].split()[2])
