"""The differential as it is listed: the likeliest diagnoses, each with its action, and the rest summed."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.casework.case import Case
from workup.model.conditions import Condition
from workup.model.findings import Finding
from workup.model.losses import TIE
from workup.model.must_not_miss import MustNotMiss
from workup.model.rules import FaultsRule
from workup.model.setup import Setup
from workup.wording.advice import decision_lines
from workup.wording.names import condition_label, diagnosis_label
from workup.wording.numbers import counted, percent


class Ranked(NamedTuple):
    """A row of the differential."""

    condition: Condition
    probability: float
    figure: str
    alert: bool
    """Whether it must not be missed, and is above its level."""


class ShortList(NamedTuple):
    rows: list[Ranked]
    """Empty while more diagnoses tie for the lead than can be listed."""
    rest: dict[Condition, float]
    """The likeliest first."""
    rest_name: str
    rest_figure: str
    """Empty for faults, which can coexist."""


def class_label(setup: Setup, condition: Condition) -> str:
    """The action or unit that the model gives a diagnosis. Empty if it gives none."""
    if not setup.class_variable or condition.variable != setup.diagnosis or len(condition.states) > 1:
        return ""
    return setup.class_variable.label_of(setup.classes[condition.states[0]])


def watched_diagnoses(current: CurrentDecision) -> dict[MustNotMiss, float]:
    """What must not be missed, without the actions or units, which are no rows of a differential."""
    classes = current.case.setup.class_variable
    watched = current.must_not_miss.items()
    return {one: p for one, p in watched if not classes or one.condition.variable != classes.name}


def warned_diagnoses(current: CurrentDecision) -> dict[Condition, float]:
    """The `watched_diagnoses` that are above their level, likeliest first."""
    passed = [(one.condition, p) for one, p in watched_diagnoses(current).items() if one.is_passed_by(p)]
    return dict(sorted(passed, key=lambda pair: -pair[1]))


def ranked(current: CurrentDecision, probabilities: Iterable[tuple[Condition, float]]) -> list[Ranked]:
    """The likeliest first."""
    setup = current.case.setup
    watched = {one.condition: one for one in setup.must_not_miss}
    rows = []
    for condition, probability in sorted(probabilities, key=lambda pair: -round(pair[1], 12)):
        one = watched.get(condition)
        figure = percent(probability, [*decision_lines(setup), *([one.level] if one else [])])
        rows.append(Ranked(condition, probability, figure, bool(one and one.is_passed_by(probability))))
    return rows


def short_list(current: CurrentDecision, most: int) -> ShortList:
    """A condition that must not be missed takes the place of the least probable of the others.

    The first two keep their places.
    """
    diagnoses = current.diagnoses
    top = list(islice(diagnoses.items(), most + 1))
    if len(top) > most:
        # Of diagnoses that tie at the cut, any choice would suggest an order that is not there.
        cut = top.pop()[1] * (1 + TIE)
        top = [pair for pair in top if pair[1] > cut] if current.case.setup.has_many_diagnoses else top
    top = top[:1] + [pair for pair in top[1:] if pair[1] > 0]
    kept = dict([*top[:2], *warned_diagnoses(current).items(), *top[2:]])
    rows = ranked(current, islice(kept.items(), most))
    listed = {row.condition for row in rows}
    rest = {condition: p for condition, p in diagnoses.items() if condition not in listed}
    name = counted(len(rest), "other") if rows else f"All {len(rest):,}"
    if rows and not any(rest.values()):
        return ShortList(rows, rest, f"{len(rest):,} ruled out", "")
    summed = bool(rows and rest) and not isinstance(current.case.setup.rule, FaultsRule)
    return ShortList(rows, rest, name, percent(math.fsum(rest.values())) * summed)


def differential_text(current: CurrentDecision, most: int, separator: str = " · ") -> str:
    """As in "Flu 60% (Self-care) · Croup 25% (GP) · 198 others 15%"."""
    setup, found = current.case.setup, short_list(current, most)
    if not found.rows:
        return f"none of the {len(found.rest):,} stands out yet"
    parts = [
        f"{condition_label(setup, row.condition, short=True)} {row.figure}"
        + (f" ({action})" if (action := class_label(setup, row.condition)) else "")
        for row in found.rows
    ]
    rest = [f"{found.rest_name} {found.rest_figure}"] * bool(found.rest_figure)
    return separator.join([*parts, *rest])


def classes_text(current: CurrentDecision, most: int) -> str:
    """The likeliest actions or units, as in "GP 70% · Emergency 21%". Empty if the model gives none."""
    setup = current.case.setup
    if not setup.decides_on_classes:
        return ""
    rows = ranked(current, ((one, current.probabilities[one]) for one in setup.weighed))[:most]
    return " · ".join(
        f"{condition_label(setup, row.condition, short=True)} {row.figure}" for row in rows if row.probability
    )


def follows_the_leader(current: CurrentDecision) -> bool:
    """Whether the probability that is shown is that of the likeliest of competing diagnoses."""
    setup, diagnoses = current.case.setup, list(current.diagnoses)
    competing = bool(setup.diagnosis) and not setup.original_rule and len(diagnoses) > 1
    return competing and current.query_condition == diagnoses[0]


def leaders_after(case: Case, test: str, state: str, most: int) -> list[tuple[str, str]]:
    """The names and figures of the likeliest diagnoses after a result that can occur."""
    setup, name = case.setup, case.setup.diagnosis
    assert name
    after = case.inference.given(Finding.result(setup.network[test], state)).marginals([name])[name]
    states, order = setup.network[name].states, np.argsort(-after.round(12), kind="stable")
    if (tied := int((after >= after[order[0]] * (1 - TIE)).sum())) > most:
        return [(f"{tied:,} tie for the lead", f"{percent(after[order[0]])} each")]
    return [(diagnosis_label(setup, states[i]), percent(after[i])) for i in order[:most] if after[i] > 0]
