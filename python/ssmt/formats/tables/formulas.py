"""Keeps text that a spreadsheet would run as a formula, such as =1+1, as text, by an apostrophe before it."""

import re

_FORMULA = re.compile(r"('*)(\s*[=+\-@].*)", re.DOTALL)
# In a message such as "'+' expected", the apostrophe opens a quotation, and must not be taken off.
_CLOSES_QUOTATION = re.compile(r"\s*[=+\-@][\w=+\-@<>]*'(?!\w)")


def guarded(text: str) -> str:
    if not (found := _FORMULA.match(text)):
        return text
    # One apostrophe before a closing one is text, so the guard there is two.
    if len(found[1]) < 2 and _CLOSES_QUOTATION.match(found[2]):
        return text if found[1] else f"''{text}"
    return f"'{text}"


def unguarded(cell: str) -> str:
    """Undoes `guarded`."""
    if not cell.startswith("'") or not (found := _FORMULA.match(cell)):
        return cell
    if len(found[1]) <= 2 and _CLOSES_QUOTATION.match(found[2]):
        return found[2] if len(found[1]) == 2 else cell
    return cell[1:]
