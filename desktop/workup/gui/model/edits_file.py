"""The autosaved copy of a model's edits, which lies beside that of its case."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from workup.casework.case import Case
from workup.formats.case_file import read_case, write_case
from workup.model.network_changes import Renames
from workup.model.setup import Setup

EDITS_EXTENSION = ".edits"


@dataclass(frozen=True)
class Edits:
    setup: Setup
    renames: Renames
    """From the names in the case's model to those in `setup`."""


def write_edits(edits: Edits, path: Path) -> None:
    """As a blank case with the renames for notes, so that one atomic write holds both."""
    write_case(Case(edits.setup, notes=msgspec.json.encode(edits.renames).decode()), path, private=True)


def read_edits(path: Path) -> Edits | None:
    if not path.exists():
        return None
    blank = read_case(path)
    return Edits(blank.setup, msgspec.json.decode(blank.notes, type=Renames))
