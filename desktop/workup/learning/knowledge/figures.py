"""The plain figures of a table of diagnoses, and the setup that they make."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from workup.formats.limits import TableAllowance
from workup.learning.knowledge.headings import UNIT
from workup.learning.urgency import guarded
from workup.model.arrays import Floats
from workup.model.conditions import Condition
from workup.model.errors import TooLarge
from workup.model.must_not_miss import MustNotMiss
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.sample_sizes import Rows, smoothed
from workup.model.setup import Setup
from workup.tables.columns import diagnosis_labels, label_of
from workup.tables.table import key

MOST_DIAGNOSES = MOST_FINDINGS = 2_000
MOST_RESULTS = 50
FLOOR = 0.001
FLOOR_HEADING = "Floor"
"""The variable of diagnoses keeps the floor under this, so that the editor reads new cells alike."""
YES_NO = ("yes", "no")


@dataclass(frozen=True, eq=False)
class FindingFigures:
    name: str
    results: tuple[str, ...]
    shares: Floats
    """P(result | diagnosis), shaped (diagnoses, results), before the floor. Each row adds up to 1."""
    sizes: Floats | None = None
    """The sample size of each row, or infinity. None if no row has one."""
    cost: float = 1.0


@dataclass(frozen=True, eq=False)
class Knowledge:
    name: str
    """Of the variable of diagnoses."""
    diagnoses: tuple[str, ...]
    priors: Floats
    """They add up to 1."""
    findings: tuple[FindingFigures, ...]
    action_name: str = "Action"
    actions: tuple[str, ...] = ()
    """One for each diagnosis, or none at all."""
    urgency: tuple[str, ...] = ()
    """The different actions, most urgent first. Empty if their order is not known."""
    must_not_miss: Mapping[str, float] = field(default_factory=dict)
    """By diagnosis: the probability above which the verdict carries a warning."""
    remarks: tuple[str, ...] = ()
    by_row: Mapping[int, str] = field(default_factory=dict)
    """The diagnosis of each row of the table, by its number."""

    @property
    def is_guarded(self) -> bool:
        """Whether one action can be more urgent than another. Replaceable units cannot."""
        return bool(self.urgency or (self.actions and not re.fullmatch(UNIT, key(self.action_name))))


def yes_or_no(name: str, shares: Floats, sizes: Floats | None = None, cost: float = 1.0) -> FindingFigures:
    """From P(yes) for each diagnosis. NaN, an empty cell, is 0."""
    yes = np.nan_to_num(shares)
    return FindingFigures(name, YES_NO, np.column_stack([yes, 1 - yes]), sizes, cost)


def check_counts(diagnoses: int, findings: int) -> None:
    for count, most, what in (
        (diagnoses, MOST_DIAGNOSES, "diagnoses"),
        (findings, MOST_FINDINGS, "findings"),
    ):
        if count > most:
            raise TooLarge(f"The table has {count:,} {what}, and the limit is {most:,}.")


def floored(shares: Floats, floor: float) -> Floats:
    """Keeps each of k results at `floor` / (k − 1) or more, at the expense of the others in its row.

    So a result that was certain is wrong with the probability `floor`, however many others there are.
    """
    least = floor / max(shares.shape[1] - 1, 1)
    raised = np.zeros(shares.shape, dtype=bool)
    while (low := (shares < least) & ~raised).any():
        raised |= low
        rest = np.where(raised, 0, shares)
        scale = (1 - least * raised.sum(axis=1, keepdims=True)) / rest.sum(axis=1, keepdims=True)
        shares = np.where(raised, least, rest * scale)
    return shares


def with_floor(root: Variable, floor: float) -> Variable:
    return replace(root, entered={FLOOR_HEADING: f"{floor:.15g}"})


def class_variable(name: str, root: str, classes: Sequence[str], states: Sequence[str]) -> Variable:
    """A variable that the root fixes: `classes` has the state for each of the root's."""
    places = {state: place for place, state in enumerate(states)}
    cpt = np.eye(len(states))[[places[one] for one in classes]]
    return Variable(name, tuple(states), (root,), cpt, label_of(name))


def labelled(variable: Variable, label: str = "") -> Variable:
    """Labels a variable of diagnoses or classes, and its states. The default is made from its name."""
    label = label or label_of(variable.name)
    states = diagnosis_labels(label, variable.states)
    return replace(variable, label=label, short_label=label, state_labels=states)


def watched(root: str, levels: Mapping[str, float]) -> tuple[MustNotMiss, ...]:
    return tuple(MustNotMiss(Condition(root, (name,)), level) for name, level in levels.items())


def knowledge_setup(knowledge: Knowledge, floor: float = FLOOR, label: str = "") -> Setup:
    """Naive Bayes. The decision is the most probable action if there are actions, or else diagnosis.

    `label` names the variable of diagnoses.
    """
    root, count = knowledge.name, len(knowledge.diagnoses)
    check_counts(count, len(knowledge.findings))
    hidden = [labelled(with_floor(Variable(root, knowledge.diagnoses, (), knowledge.priors), floor), label)]
    if actions := knowledge.urgency or tuple(dict.fromkeys(knowledge.actions)):
        hidden.append(labelled(class_variable(knowledge.action_name, root, knowledge.actions, actions)))
    allowance = TableAllowance()
    for finding in knowledge.findings:
        allowance.claim(finding.name, finding.shares.shape)
    setup = Setup(
        Network([*hidden, *(_variable(finding, root, floor) for finding in knowledge.findings)]),
        MostProbableRule(hidden[-1].name),
        tuple(Test(finding.name, finding.cost) for finding in knowledge.findings),
        description=f"Built from a table of {count:,} diagnoses by {len(knowledge.findings):,} findings.",
        population=f"Cases with exactly one of the {count:,} diagnoses.",
        caveats=(
            "Findings are taken to be independent given the diagnosis. Where they overlap, the "
            "probabilities are too sure.",
        ),
        must_not_miss=watched(root, knowledge.must_not_miss),
    )
    return guarded(setup, knowledge.urgency) if knowledge.is_guarded else setup


def table_rows(shares: Floats, sizes: Floats, floor: float) -> Rows:
    """A finding's table and sample sizes from its figures, with no result left impossible."""
    if (rows := np.isfinite(sizes) & ~shares.all(axis=1)).any():
        # Only the rows with a count of 0, so that one diagnosis's zero leaves the others' figures alone.
        shares, sizes = shares.copy(), sizes.copy()
        shares[rows], sizes[rows] = smoothed(shares[rows], sizes[rows])
    return floored(shares, floor).round(15), sizes  # 1 − 0.9 would be saved with 17 digits


def _variable(finding: FindingFigures, root: str, floor: float) -> Variable:
    sizes = np.full(len(finding.shares), np.inf) if finding.sizes is None else finding.sizes
    cpt, sizes = table_rows(finding.shares, sizes, floor)
    return Variable(finding.name, finding.results, (root,), cpt, label_of(finding.name), sample_sizes=sizes)
