"""What has been tried in a case with repairs, in order, and what each step cost."""

from typing import NamedTuple

from workup.casework.case import Case
from workup.casework.results import cost_of_results
from workup.model.findings import Finding
from workup.wording.numbers import amount

TRIED = "What was tried"


class Tried(NamedTuple):
    finding: Finding
    cost: float | None
    """With that of its earlier results. None for a finding that is no test or repair."""


def tried(case: Case) -> list[Tried]:
    """The findings in the order of entry. A shared cost falls on the first step that needed it."""
    setup, steps, paid, before = case.setup, [], list[str](), 0.0
    for finding in case.findings:
        name = finding.variable
        paid += [one for one in case.paid_for if one == name]
        total = cost_of_results(setup, paid)
        steps.append(Tried(finding, total - before if name in case.bought else None))
        before = total
    return steps


def tried_cells(case: Case) -> list[tuple[str, str, str]]:
    """The label, result and cost of each step."""
    network = case.setup.network
    return [
        (variable.label, finding.label(variable), "–" if cost is None else amount(cost))
        for finding, cost in tried(case)
        for variable in [network[finding.variable]]
    ]


def spent_sentence(case: Case) -> str:
    return f"Spent {'in all' if case.fixed_by else 'so far'}: {amount(case.spent, case.setup.cost_unit)}."
