"""The examples that come with Workup."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import workup_resources
from workup.cases.case import Case
from workup.formats.risk_example import risk_case, risk_summary, risk_title
from workup.formats.setup_file import read_setup, read_spec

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
    open: Callable[[], Case]
    path: Path | None = None
    """Its setup file, unless it is generated."""


@cache
def examples() -> tuple[Example, ...]:
    """In the order to show them. No network is opened, so the start page need not wait."""
    return (*map(_from_file, _DISPLAY_ORDER), _risk("risk-fixed", grid=False), _risk("risk-grid", grid=True))


def _from_file(key: str) -> Example:
    path = _FOLDER / f"{key}.toml"
    spec = read_spec(path)
    return Example(key, spec.title, spec.description, lambda: Case(read_setup(path)), path)


def _risk(key: str, grid: bool) -> Example:
    return Example(key, risk_title(grid), risk_summary(grid), partial(risk_case, grid))
