"""Reads the bundled examples that `examples.catalog` lists."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import starmap
from pathlib import Path

from workup.casework.case import Case
from workup.examples.catalog import GENERATED, SETUP_FILES
from workup.formats.setup_file import read_setup, read_spec


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    summary: str
    open: Callable[[], Case]
    path: Path | None = None
    """Its setup file, unless it is generated."""


@cache
def examples() -> tuple[Example, ...]:
    """In the order to show them. No network is opened, so the start page need not wait."""
    generated = (Example(key, *parts) for key, parts in GENERATED.items())
    return (*starmap(_from_file, SETUP_FILES.items()), *generated)


def _from_file(key: str, path: Path) -> Example:
    spec = read_spec(path)
    return Example(key, spec.title, spec.description, lambda: Case(read_setup(path)), path)
