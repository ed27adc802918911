"""The examples that come with Workup."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import workup_resources
from workup.formats.setup_file import read_spec

_FOLDER = Path(workup_resources.__file__).parent / "examples"
_DISPLAY_ORDER = (
    "liver-pbc",
    "liver-differential",
    "pulmonary-embolism",
    "blue-baby",
    "chest-clinic",
    "printer-fault",
    "slides-stopping",
    "slides-selection",
    "startup-low-risk",
    "startup-high-risk",
)


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    summary: str
    path: Path
    """Its setup file."""


@cache
def examples() -> tuple[Example, ...]:
    """In the order to show them. No network is opened, so the start page need not wait."""
    return tuple(map(_example, _DISPLAY_ORDER))


def _example(key: str) -> Example:
    path = _FOLDER / f"{key}.toml"
    spec = read_spec(path)
    return Example(key, spec.title, spec.description, path)
