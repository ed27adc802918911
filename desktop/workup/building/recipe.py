"""What a user chooses when a model is built from a table, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from workup.building.validation import Validation
from workup.formats.numbers import parse_number, parse_percentage
from workup.model.conditions import Condition
from workup.model.errors import InvalidSetup
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup

EVEN_ODDS = "The threshold starts at 50%, as if both mistakes were equally bad. Set it to suit the decision."


class Kind(StrEnum):
    ACCURACIES = "accuracies"
    HYPOTHESES = "hypotheses"
    CASES = "cases"


@dataclass(frozen=True)
class Recipe:
    kind: Kind
    title: str = ""
    population: str = ""
    condition: str = ""
    """A name for what is diagnosed."""
    prevalence: Mapping[str, float] = field(default_factory=dict)
    """By diagnosis. Where there are only two, the empty name stands for having the condition."""
    target: str = ""
    """The column of diagnoses or classes. Empty for a guess."""
    present: tuple[str, ...] = ()
    """The diagnoses that count as having the condition. Empty keeps them all apart."""
    leave_out: tuple[str, ...] = ()
    tree: bool = False
    """Tree-augmented: each finding may also depend on one other."""
    bins: int = 4
    folds: int = 5
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Built:
    setup: Setup
    remarks: tuple[str, ...] = ()
    """What was left out or assumed in this table, one sentence each."""
    validation: Validation | None = None


def even_odds_rule(target: str, present: str) -> ThresholdRule:
    """A table says nothing of what a mistake costs, so the threshold starts at 50%."""
    return ThresholdRule(Condition(target, (present,)), (0.5,), ("Rule out", "Diagnose"))


def parse_prevalence(text: str) -> dict[str, float]:
    """From "10%" or "0.1", or for several diagnoses "flu=30%; cold=50%"."""
    shares = {}
    for part in filter(str.strip, text.split(";")):
        name, _, typed = (piece.strip() for piece in part.rpartition("="))
        share = parse_percentage(typed) if typed.endswith("%") else parse_number(typed)
        if not 0 < share < 1:
            raise InvalidSetup(
                f"A prevalence lies between 0% and 100%, as in 10% or 0.1; “{typed}” does not."
            )
        shares[name] = share
    return shares
