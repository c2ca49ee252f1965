"""The `ssmt` command.

Each command is a module here, named after it, with `add_arguments(parser)` and `run(args)`. Its docstring is
its help: a description, then a paragraph that starts with "examples:". Only the chosen module is imported.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import ssmt
from ssmt.cli.parser import Parser
from ssmt.cli.process import exit_status, report_to_standard_error

COMMANDS = {
    "train": "train a translator on parallel text",
    "translate": "translate text, or fill in a PO or XLIFF file",
    "adapt": "adapt a translator to monolingual text",
    "serve": "serve models to other tools, and a page to translate in",
    "learn": "add checked pairs to a translator",
    "guesses": "list the translations that a model has guessed, to correct them",
    "pick": "print the lines of a text that are most worth translating",
    "align-sentences": "pair the sentences of documents and their translations",
    "mine": "find the sentence pairs in texts that are only partly translations",
    "align": "link the words of sentence pairs",
    "label": "write a web page on which to make or check gold links",
    "symmetrize": "merge or convert the links of other aligners",
    "lexicon": "extract a glossary of terms, or a dictionary of words",
    "project": "carry labels over to a translation",
    "filter": "clean a corpus, or score its pairs",
    "lm train": "train an n-gram language model",
    "lm score": "score sentences or words with a language model",
    "lm perplexity": "measure a language model's perplexity on a text",
    "lm convert": "convert a language model to or from ARPA",
    "lm select": "pick the lines of a pool that resemble a domain",
    "evaluate translation": "score translations by BLEU and chrF",
    "evaluate alignment": "score word links against gold links",
    "evaluate sentences": "score sentence links against gold links",
    "evaluate spans": "score entities or other spans against gold spans",
    "import": "make a translator of a Moses system",
    "export": "write a translator as a Moses system",
    "info": "show a model's settings and sizes",
    "demo": "train and translate on the translations that ship with Django",
}


def main(arguments: Sequence[str] | None = None) -> int:
    return exit_status(lambda: _run(list(sys.argv[1:] if arguments is None else arguments)))


def _run(arguments: list[str]) -> None:
    # argparse's subcommands are not used, because they do not allow options between positional arguments.
    for name in COMMANDS:
        words = name.split()
        if arguments[: len(words)] == words:
            command = import_module(f"ssmt.cli.{'_'.join(words).replace('-', '_')}")
            parser = Parser(f"ssmt {name}", str(command.__doc__))
            command.add_arguments(parser)
            parser.add_argument("-q", "--quiet", action="store_true", help="show only warnings and errors")
            args = parser.parse_intermixed_args(arguments[len(words) :])
            report_to_standard_error(quiet=args.quiet)
            command.run(args)
            return
    _answer_without_command(arguments)


def _answer_without_command(arguments: list[str]) -> NoReturn:
    """Prints the help or the version, or else lists the commands: after `lm`, only those of `lm`."""
    names = [name for name in COMMANDS if name.split()[:1] == arguments[:1]] or list(COMMANDS)
    listing = "\n".join(f"  {name:<22}{COMMANDS[name]}" for name in names)
    parser = Parser(
        "ssmt",
        f"{ssmt.__doc__}\n\ncommands:\n{listing}\n\nexamples:\n"
        "  ssmt train train.fr train.en -o fr-en.ssmt\n"
        "  ssmt translate fr-en.ssmt test.fr -o output.en\n"
        "  ssmt evaluate translation output.en test.en\n"
        f"  ssmt {names[0]} --help",
        usage="ssmt COMMAND ...",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    if parser.parse_known_args(arguments)[0].version:
        print(f"ssmt {ssmt.__version__}")
        parser.exit()
    parser.error(f"start with one of these commands: {', '.join(names)}")
