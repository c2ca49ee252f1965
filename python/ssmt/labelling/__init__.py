"""Getting gold links: which pairs to label, and a web page to label them on."""

from ssmt.labelling.page import write_gold_page, write_page
from ssmt.labelling.selection import choose_pairs

__all__ = ["choose_pairs", "write_gold_page", "write_page"]
