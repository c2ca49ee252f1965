"""Give each line's log probability, to base 10. Through a pipe, each line is
answered as it arrives.

With --words, each line gives one JSON object: its "score", and its "words",
each with "word", "score", "ngram_length" and "known".

examples:
  ssmt lm score news.lm test.en -o test.scores
  echo "the house" | ssmt lm score europarl.arpa.gz --words --no-end
"""

import json
from argparse import ArgumentParser, Namespace

from ssmt.cli import lm_options, options
from ssmt.formats.lines import line_blocks
from ssmt.lm.model import LanguageModel, WordScore
from ssmt.runtime.files import InputFile
from ssmt.runtime.output import write_lines

_DECIMALS = 6


def add_arguments(parser: ArgumentParser) -> None:
    lm_options.add_scoring(parser)
    options.add_output(parser)
    add = parser.add_argument
    add("--words", action="store_true", help="score each word too, and write JSON Lines")
    add("--no-start", dest="start", action="store_false", help="do not put <s> before each line")
    add("--no-end", dest="end", action="store_false", help="do not score </s> after each line")


def run(args: Namespace) -> None:
    options.check_files(args.output, args.model, args.file)
    file = InputFile(args.file, args.encoding)
    model = LanguageModel.load(args.model, threads=args.threads)
    settings = options.given(args, "start", "end", "threads")

    def answer(lines: list[str]) -> str:
        if args.words:
            return "\n".join(map(_json_line, model.word_scores(lines, **settings)))
        return "\n".join([f"{score:.{_DECIMALS}f}" for score in model.score(lines, **settings)])

    write_lines(args.output, map(answer, line_blocks(file)), flush=True)


def _json_line(words: list[WordScore]) -> str:
    entries = [word._asdict() | {"score": round(word.score, _DECIMALS)} for word in words]
    total = round(sum(word.score for word in words), _DECIMALS)
    return json.dumps({"score": total, "words": entries}, ensure_ascii=False)
