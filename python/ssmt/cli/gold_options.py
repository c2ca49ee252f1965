"""The option of every command that reads gold links."""

from argparse import _ActionsContainer


def add_count_from(parser: _ActionsContainer, links: str = "gold links") -> None:
    meaning = f"the position of a sentence's first word in {links} written i-j (default: 0)"
    parser.add_argument("--count-from", type=int, choices=(0, 1), help=meaning)
