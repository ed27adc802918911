"""A model as it is listed, and the bundled ones that `bundled.catalog` names."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import starmap
from pathlib import Path

from workup.bundled.catalog import GENERATED, SETUP_FILES
from workup.bundled.risk import VERSION
from workup.casework.case import Case
from workup.formats.setup_file import read_setup, read_spec

EXAMPLE_PREFIX = "example:"


@dataclass(frozen=True)
class Example:
    key: str
    """A bundled model's name, or another's path."""
    title: str
    summary: str
    open: Callable[[], Case] = field(compare=False)
    path: Path | None = None
    """Its setup file, unless it is generated."""
    complaint: str = ""
    keywords: tuple[str, ...] = ()
    population: str = ""
    not_for: str = ""
    review: str = ""
    version: str = ""
    """As its author names it. The digest would need the network."""
    issued: bool = False
    problem: str = ""
    """Why its file cannot be read."""

    @property
    def source(self) -> str:
        """What opens it."""
        return EXAMPLE_PREFIX * (self.key in SETUP_FILES or self.key in GENERATED) + self.key


@cache
def examples() -> tuple[Example, ...]:
    """In the order to show them. No network is opened, so the start page need not wait."""
    generated = (Example(key, *parts, version=VERSION) for key, parts in GENERATED.items())
    return (*starmap(example_in, SETUP_FILES.items()), *generated)


def example_in(key: str, path: Path) -> Example:
    spec = read_spec(path)
    texts = spec.complaint, spec.keywords, spec.population, spec.not_for, spec.review, spec.version
    return Example(
        key, spec.title, spec.description, lambda: Case(read_setup(path)), path, *texts, spec.issued
    )
