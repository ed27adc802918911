"""What stands between a person and a test: its harm, its time, and the results that it needs first."""

from collections.abc import Iterable

from workup.advice.assessment import Assessment
from workup.advice.ranking import ScoredTest
from workup.casework.case import Case
from workup.model.conditions import Condition
from workup.model.roles import Test
from workup.model.setup import Setup
from workup.wording.advice import listed
from workup.wording.names import finding_text, unasked
from workup.wording.numbers import amount, duration


def harm_and_time(test: ScoredTest | Test, unit: str = "") -> str:
    """Empty for a test with neither."""
    harm = f"harm {amount(test.harm, unit)}" if test.harm else ""
    return " · ".join(filter(None, [harm, duration(test.takes) if test.takes else ""]))


def can_help(assessment: Assessment, test: ScoredTest) -> bool:
    """Whether it could fix the problem or show something new, or a step that could needs it first."""
    if not test.has_bearing:
        return False
    if test.chance_of_fixing or len(test.outcomes) > 1:
        return True
    needing = (one for one in assessment.tests if any(need.variable == test.name for need in one.waits_for))
    return any(can_help(assessment, one) for one in needing)


def obstacle(setup: Setup, test: ScoredTest) -> str:
    """Why a ranked test is of no use now, if it is not."""
    if test.waits_for:
        return f"waits for {_needs(setup, test.waits_for)}"
    if not test.has_bearing:
        return "cannot fix it" if test.repair else "has no bearing"
    return "" if test.affordable else "over budget"


def prerequisite_sentence(case: Case, test: str) -> str:
    """What a test waits for, or why it is ruled out. Empty if it can be done."""
    setup, needs = case.setup, case.waits_for(test)
    if test not in case.ruled_out:
        return f"Waits for {_needs(setup, needs)}." if needs else ""
    return f"Ruled out: it {_unmet(case, test)}."


def _unmet(case: Case, test: str) -> str:
    setup, needs = case.setup, case.waits_for(test)
    need = next(n for n in needs if n.variable in case.resulted | case.unavailable | case.ruled_out)
    cause = "which is unavailable" if need.variable in case.unavailable else "which is ruled out too"
    if need.variable in case.resulted:
        cause = (
            f"and the finding is “{finding_text(setup, case.findings_by_name[need.variable], short=True)}”"
        )
    return f"needs “{_needs(setup, [need])}”, {cause}"


def ruled_out_sentences(case: Case) -> list[str]:
    return [
        f"“{case.setup.network[test.name].label}” is ruled out: it {_unmet(case, test.name)}."
        for test in case.setup.tests
        if test.name in case.ruled_out
    ]


def _needs(setup: Setup, needs: Iterable[Condition]) -> str:
    def text(need: Condition) -> str:
        variable = setup.network[need.variable]
        name = unasked(variable.short_label)
        if len(need.states) == len(variable.states):
            return name
        return f"{name}: {' or '.join(map(variable.label_of, need.states))}"

    return listed([text(need) for need in needs])
