"""What the autosaved copy of a case needs beside it: the case's number, and its open pathways."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from workup.formats.files import write_atomically
from workup.model.pathway import Pathway

WORKSPACE_EXTENSION = ".workspace"

_State = TypeVar("_State")


@dataclass(frozen=True)
class Numbering:
    """What an open case goes by while it has no name."""

    number: int = 0
    renumbered: bool = False
    """It was recovered, and could not have its number back."""

    def __str__(self) -> str:
        return f"{'Recovered' if self.renumbered else 'Case'} {self.number}"


@dataclass(frozen=True)
class PathwayState:
    name: str
    pathway: Pathway
    saved: Pathway | None
    """None if it has no unsaved edits."""
    path: str | None
    current: bool
    plan_is_current: bool | None
    """None unless it is an unedited plan."""


@dataclass(frozen=True)
class WorkspaceState:
    numbering: Numbering = Numbering()
    model_unsaved: bool | None = None
    pathways: tuple[PathwayState, ...] = ()


def write_state(state: object, path: Path) -> None:
    # By `json`, which also takes file names that are not valid Unicode.
    write_atomically(path, json.dumps(msgspec.to_builtins(state)).encode(), private=True)


def read_state(path: Path, kind: type[_State]) -> _State | None:
    """None if it is missing or damaged, which must not hold up the recovery of the rest."""
    try:
        return msgspec.convert(json.loads(path.read_bytes()), kind)
    except (OSError, ValueError, msgspec.ValidationError):
        return None
