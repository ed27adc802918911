"""Where a case stands on its setup's guideline."""

from dataclasses import dataclass

from workup.casework.case import Case
from workup.model.pathway import Pathway
from workup.model.roles import Test


@dataclass(frozen=True)
class GuidelineStep:
    node: Pathway
    """The part of the guideline that the case's results lead to."""
    left: str = ""
    """Why the case cannot follow it from there, as a clause. Empty while it is on the guideline."""


def guideline_step(case: Case) -> GuidelineStep | None:
    """None if the setup has no guideline."""
    setup = case.setup
    if setup.guideline is None:
        return None
    node, passed = setup.guideline.pathway, set()
    while node.test in case.resulted:
        variable, finding = setup.network[node.test], case.findings_by_name[node.test]
        if (state := finding.describe(variable.states)) not in node.results:
            return GuidelineStep(node, f"it has no step after “{variable.label}: {variable.label_of(state)}”")
        passed.add(node.test)
        node = node.results[state]
    return GuidelineStep(node, _departure(case, node, passed))


def _departure(case: Case, node: Pathway, passed: set[str]) -> str:
    setup = case.setup
    if setup.original_rule:
        return "the case pursues a working diagnosis"
    if node.cut or node.unfinished:
        return "it has no further step here"
    if node.test and (node.test not in case.remaining or case.waits_for(node.test)):
        return f"“{setup.network[node.test].label}” cannot be done"
    expected = {*passed, node.test}
    if node.test and _is_history(setup.test(node.test)):
        # Results often arrive before the history is entered, and it may yet call for them.
        expected |= {below.test for _, below in node.walk()}
    for test in setup.tests:
        if test.name in case.bought and test.name not in expected and not _is_history(test):
            done = "ordered" if test.name in case.pending else "done"
            return f"“{setup.network[test.name].label}” was {done}, which it does not call for here"
    return ""


def _is_history(test: Test) -> bool:
    """Whether it is learned from every patient anyway, so that entering it is no departure."""
    return test.ask_first or not (test.cost or test.harm or test.shares)
