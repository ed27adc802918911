"""What a user chooses when a model is built from a table, and what comes back."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum

from workup.evaluation.forecasts import Validation
from workup.formats.role_specs import default_actions
from workup.learning.knowledge.headings import NO_COLUMN
from workup.model.conditions import Condition
from workup.model.errors import InvalidSetup
from workup.model.rounding import in_per_cent
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup
from workup.model.stakes import MISTAKES
from workup.tables.numbers import (
    CURRENCY,
    UnreadableNumber,
    parse_number,
    parse_percentage,
    parse_quantity,
    quantity_in,
    share_of,
)
from workup.tables.published_figures import parse_estimate, sample_size

EVEN_ODDS = (
    "The threshold starts at 50%, as if both mistakes were equally bad. "
    "To set it, say what a miss and a false alarm cost."
)


class OnDefaultCosts(str):
    """A remark that a table of costs makes untrue."""


class OnUnpricedMistakes(str):
    """A remark that prices for mistakes make untrue."""


ALL_COST_1 = OnDefaultCosts("Every test costs 1 until its cost is set.")


class TableKind(StrEnum):
    ACCURACIES = "accuracies"
    KNOWLEDGE = "knowledge"
    HYPOTHESES = "hypotheses"
    CASES = "cases"


KINDS_OF_DIAGNOSES = (TableKind.KNOWLEDGE, TableKind.HYPOTHESES)
"""Tables with a row for each diagnosis."""


class Structure(StrEnum):
    AUTO = "auto"
    """Chosen by validation inside the table."""
    NAIVE = "naive"
    TAN = "tan"
    """Tree-augmented: each finding may also depend on one other."""


@dataclass(frozen=True)
class Recipe:
    kind: TableKind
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
    grouped_states: tuple[str, ...] = ("absent", "present")
    """With `present`, the names of the two states, in this order."""
    condition_state: str = ""
    """Without `present`, which of two diagnoses is the condition. Empty for a guess."""
    leave_out: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    """Columns that are tests although they look like identifiers."""
    descriptions: tuple[str, ...] = ()
    """In a table of diagnoses, columns that count as notes although their headings do not say so."""
    structure: Structure = Structure.AUTO
    bins: int | None = None
    """Ranges for each measurement; under `auto`, an upper limit. None for the structure's default."""
    folds: int = 5
    """Of the cross-validation. 0 skips it."""
    seed: int = 0
    count: str = ""
    """The column that says how many cases each row stands for, or "none"."""
    group: str = ""
    """The column that tells which rows are of one patient, or "none". Empty looks for one."""
    prevalence_size: float | None = None
    """The sample size behind `prevalence`. None if it is taken as exact."""
    stakes: Mapping[str, float] = field(default_factory=dict)
    """What a `miss` and a `false_alarm` cost, or a `wrong` diagnosis or action.

    Between actions, a miss is one step too little urgency, and a false alarm one step too much.
    """
    floor: float | None = None
    """How often a result that the table calls certain is wrong. None for the default of the kind."""
    prior: str = ""
    """The column of priors or failure rates, or "none". Empty looks for one."""
    action: str = ""
    """The column of each diagnosis's action or replaceable unit, or "none". Empty looks for one."""
    urgency: tuple[str, ...] = ()
    """The actions, most urgent first. Empty goes by their names."""
    repair: str = ""
    """The column of each diagnosis's repair, or "none". Empty looks for one that has costs."""
    give_up: float | None = None
    """With repairs, what the last resort costs. None for the table's figure, or else a high default."""
    last_resort: str = ""
    """What to do on giving up."""

    @property
    def has_repairs(self) -> bool:
        """Whether a column of repairs is named, so that a model needs no tests."""
        return self.repair not in ("", NO_COLUMN)


@dataclass(frozen=True, eq=False)
class Built:
    setup: Setup
    remarks: tuple[str, ...] = ()
    """What was left out or assumed in this table, one sentence each."""
    validation: Validation | None = None
    urgency: tuple[str, ...] = ()
    """The actions, most urgent first, if there are any and their order is known."""
    diagnosis_by_row: Mapping[int, str] = field(default_factory=dict)
    """For a table of diagnoses: the state of `Setup.diagnosis` that each row is about, by its number."""


def even_odds_rule(target: str, present: str) -> ThresholdRule:
    """A table says nothing of what a mistake costs, so the threshold starts at 50%."""
    return ThresholdRule(Condition(target, (present,)), (0.5,), default_actions(1))


def threshold_sentence(costs: Mapping[str, float]) -> str:
    miss, false_alarm = costs["miss"], costs["false_alarm"]
    threshold = false_alarm / (miss + false_alarm)
    return (
        f"With a miss at {miss:,.9g} and a false alarm at {false_alarm:,.9g}, "
        f"the threshold is {in_per_cent(threshold)}%."
    )


def parse_stakes(typed: Mapping[str, str]) -> dict[str, float]:
    """From what was typed for `miss` and `false_alarm`, with or without a currency."""
    if missing := [MISTAKES[name] for name, text in typed.items() if not text.strip()]:
        raise InvalidSetup(f"Give the cost of {' and of '.join(missing)}, in the unit of the tests' costs.")
    return {name: parse_cost(text, MISTAKES[name]) for name, text in typed.items()}


def parse_cost(text: str, of: str) -> float:
    """A cost above 0, with or without a currency. `of` names it in a refusal."""
    try:
        cost, bound, unit = parse_quantity(text.strip())
    except UnreadableNumber as error:
        raise InvalidSetup(f"The cost of {of}: {error}") from None
    if bound or cost <= 0 or not re.fullmatch(f"|{CURRENCY}", unit, re.I):
        raise InvalidSetup(f"The cost of {of} must be a number above 0, and is “{text}”.")
    return cost


def parse_mistakes(
    given: Mapping[str, float | Mapping[str, float]] | Iterable[str],
) -> dict[tuple[str, str], float]:
    """Costs by the action needed and the action taken. An empty second name stands for every other.

    From texts such as "emergency as GP=900", or from {"emergency": {"GP": 900}}.
    """
    if isinstance(given, Mapping):
        rows = {needed: row if isinstance(row, Mapping) else {"": row} for needed, row in given.items()}
        return {
            (str(needed), str(taken)): cost for needed, row in rows.items() for taken, cost in row.items()
        }
    costs = {}
    for text in given:
        pair, _, typed = str(text).rpartition("=")
        needed, _, taken = pair.partition(" as ")
        if not needed.strip() or (quantity := quantity_in(typed.strip())) is None or quantity.bound:
            raise InvalidSetup(f"Write a mistake as in “emergency as GP=900”, and not as “{text}”.")
        if not re.fullmatch(f"|{CURRENCY}", quantity.unit, re.I):
            raise InvalidSetup(f"In “{text}”, the cost must be a plain number.")
        costs[needed.strip(), taken.strip()] = quantity.value
    return costs


def parse_floor(text: str) -> float:
    """From "2%" or "0.02"."""
    try:
        floor = parse_percentage(text) if text.strip().endswith("%") else parse_number(text)
    except UnreadableNumber as error:
        raise InvalidSetup(f"The floor: {error}") from None
    if not 0 <= floor < 0.5:
        raise InvalidSetup(f"The floor lies from 0 to below 50%, as in 0.001 or 2%; “{text}” does not.")
    return floor


def parse_prevalence(text: str) -> dict[str, float]:
    """From "10%" or "0.1", or for several diagnoses "flu=30%; cold=50%"."""
    return {name: share for name, share, _ in _prevalences(text)}


def prevalence_size(text: str) -> float | None:
    """From "23% (20-26)" or "46/200". Several diagnoses share one row, and so the smallest of their sizes."""
    return min((size for _, _, size in _prevalences(text) if size < math.inf), default=None)


def _prevalences(text: str) -> Iterator[tuple[str, float, float]]:
    for part in filter(str.strip, re.split(r";(?![^(\[]*[)\]])", text)):
        name, _, typed = (piece.strip() for piece in part.rpartition("="))
        estimate = parse_estimate(typed) if re.search(r"[(\[/]|\bci\b", typed, re.I) else None
        if estimate:
            share = share_of(estimate.value) if estimate.per_cent else estimate.value
        else:
            share = parse_percentage(typed) if typed.endswith("%") else parse_number(typed)
        if not 0 < share < 1:
            raise InvalidSetup(
                f"A prevalence lies between 0% and 100%, as in 10% or 0.1; “{typed}” does not."
            )
        yield name, share, sample_size(estimate, share) if estimate else math.inf


def recipe_of(setup: Setup) -> Recipe:
    if (training := setup.training) is None:
        raise InvalidSetup(
            f"“{setup.title or 'This model'}” has no record of being learned from past cases by Workup, so "
            "it cannot be refitted. Build a new model from the table instead."
        )
    shared = {field.name for field in fields(Recipe)} & {field.name for field in fields(training)}
    choices = {name: getattr(training, name) for name in shared}
    choices["structure"] = Structure(training.structure)
    states = setup.network[training.target].states if training.target in setup.network else ()
    if training.present and len(states) == 2:
        # A renamed state goes by its place, and the others by name, as a file may have been reordered.
        choices["grouped_states"] = tuple(sorted(states, key=lambda s: (s == "present") - (s == "absent")))
    return Recipe(TableKind.CASES, **choices)
