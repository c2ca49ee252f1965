"""fast_align, and its atools, which symmetrises for every peer."""

from programs import Usage, Workspace

PROGRAMS = ("fast_align", "atools")
SYMMETRISATIONS = ("intersect", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and")


def align(space: Workspace, text: str) -> Usage:
    """Writes the links `forward` and `reverse`, both source first."""
    pairs = zip(space.read(f"{text}.src"), space.read(f"{text}.tgt"), strict=True)
    space.write("joined", map(" ||| ".join, pairs))
    return space.run("fast_align -d -o -v -i joined > forward", "fast_align -d -o -v -r -i joined > reverse")


def symmetrise(space: Workspace, method: str, links: str) -> Usage:
    return space.run(f"atools -c {method} -i forward -j reverse > {links}")
