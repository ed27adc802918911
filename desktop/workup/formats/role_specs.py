"""From the diagnostic roles in a network file to a setup."""

from collections.abc import Iterable

from workup.formats.setup_schema import DecisionSpec, MostProbableSpec, SetupSpec, TestSpec, ThresholdSpec
from workup.model.network import Network
from workup.model.roles import Test
from workup.model.working_diagnosis import undecided_actions


def spec_from_roles(network: Network, title: str) -> SetupSpec | None:
    """None unless the file names the faults, their faulty states and the tests."""
    faults, tests = dict(network.roles.faults), network.roles.tests
    if not (faults and all(faults.values()) and tests):
        return None
    return SetupSpec(title=title, network="", decision=decision_for(faults), tests=specs_of_tests(tests))


def decision_for(faults: dict[str, tuple[str, ...]]) -> DecisionSpec:
    if len(faults) > 1:
        return MostProbableSpec(faults=faults)
    ((target, states),) = faults.items()
    if len(states) > 1:
        return MostProbableSpec(target=target)
    return ThresholdSpec(target, states, (0.5,), default_actions(1))


def default_actions(thresholds: int) -> tuple[str, ...]:
    return ("Rule out", *undecided_actions(thresholds), "Diagnose")


def specs_of_tests(tests: Iterable[Test]) -> dict[str, TestSpec]:
    return {
        test.name: TestSpec(
            cost=test.cost, group=test.group, ask_first=test.ask_first, question=test.question
        )
        for test in tests
    }
