"""The sizes of paper that reports and posters are laid out for."""

from collections.abc import Collection

from workup.model.errors import WorkupError

PAPERS = {"a4": "A4", "letter": "Letter"}
"""Those of a report's pages. Each has the name that Qt and CSS know it by."""
POSTER_PAPERS = PAPERS | {"a3": "A3", "tabloid": "Tabloid", "a2": "A2", "a1": "A1", "a0": "A0"}
DEFAULT_PAPER = "a4"


def paper_named(name: str, among: Collection[str] = PAPERS) -> str:
    if (key := str(name).lower()) not in among:
        raise WorkupError(f"There is no paper “{name}”. Choose from: {', '.join(among)}.")
    return key
