"""eflomal, with its default model and sampling."""

from programs import Usage, Workspace

PROGRAMS = ("eflomal-align", "atools")


def align(space: Workspace, text: str, stem_length: int = 0) -> Usage:
    """Writes the links `forward` and `reverse`, both source first. A `stem_length` of 0 keeps words whole."""
    return space.run(
        f"eflomal-align -s {text}.src -t {text}.tgt -f forward -r reverse --overwrite "
        f"--source-prefix {stem_length} --target-prefix {stem_length}"
    )
