"""A setup plus findings. A case never changes: every method returns a new one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workup.cases.record import Entry
from workup.inference.possibility import require_possible
from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.setup import Setup

DEFAULT_FUTURES = 20_000


@dataclass(frozen=True, eq=False)
class Case:
    setup: Setup
    findings: tuple[Finding, ...] = ()
    """In the order entered. A corrected finding keeps its place."""
    unavailable: frozenset[str] = frozenset()
    pending: frozenset[str] = frozenset()
    over: frozenset[str] | None = None
    """The tests that the SDP ranges over; None for all."""
    record: tuple[Entry, ...] = ()
    name: str = ""
    notes: str = ""
    criterion: str | None = None
    seed: int = 0
    futures: int = DEFAULT_FUTURES
    """The size of the sample, where there are too many for an exact answer."""

    def observe(self, variable: str, state: str) -> "Case":
        """Enters or corrects a result. Raises `ImpossibleFindings` if the case cannot have it."""
        return self.enter(Finding.result(self.setup.network[variable], state))

    def observe_likelihood(self, variable: str, likelihood: Sequence[float]) -> "Case":
        """Enters an uncertain finding: the chance of what was seen, under each state in turn."""
        return self.enter(Finding.weighted(self.setup.network[variable], likelihood))

    def observe_value(self, variable: str, value: float) -> "Case":
        """Enters a measured value, which is placed in its range."""
        return self.enter(Finding.from_value(self.setup.network[variable], value))

    def enter(self, *findings: Finding) -> "Case":
        for finding in findings:
            if reason := self.setup.unobservable.get(finding.variable):
                raise InvalidFinding(f"{finding.variable} cannot be entered: {reason}.")
            if self.setup.network[finding.variable].decision and finding.state_index is None:
                raise InvalidFinding(f"{finding.variable} is a decision, so it takes one definite choice.")
        merged = tuple((self.findings_by_name | {f.variable: f for f in findings}).values())
        require_possible(self.setup.network, merged)
        resulted = {finding.variable for finding in findings if finding.state_index is not None}
        return replace(
            self, findings=merged, pending=self.pending - resulted, unavailable=self.unavailable - resulted
        )

    def retract(self, variable: str) -> "Case":
        if self.setup.network[variable].name not in self.findings_by_name:
            raise InvalidFinding(f"There is no finding on {variable} to retract.")
        return replace(self, findings=tuple(f for f in self.findings if f.variable != variable))

    def with_unavailable(self, test: str, unavailable: bool = True) -> "Case":
        """An unavailable test leaves the ranking and the futures."""
        if not unavailable:
            return replace(self, unavailable=self.unavailable - {self.setup.test(test).name})
        name = self._without_result(test)
        return replace(self, unavailable=self.unavailable | {name}, pending=self.pending - {name})

    def with_pending(self, test: str, pending: bool = True) -> "Case":
        """A pending test is ordered and paid for. It leaves the ranking, and stays in the futures."""
        if not pending:
            return replace(self, pending=self.pending - {self.setup.test(test).name})
        name = self._without_result(test)
        return replace(self, pending=self.pending | {name}, unavailable=self.unavailable - {name})

    def ranging_over(self, tests: Iterable[str] | None) -> "Case":
        """Narrows the remaining tests to these; None for all of them."""
        return replace(
            self, over=None if tests is None else frozenset(self.setup.test(t).name for t in tests)
        )

    def with_setup(self, setup: Setup) -> "Case":
        """The same case under an edited setup of the same network. What no longer applies is dropped."""
        tests = frozenset(setup.tests_by_name)
        return replace(
            self,
            setup=setup,
            findings=tuple(
                finding for finding in self.findings if finding.variable not in setup.unobservable
            ),
            unavailable=self.unavailable & tests,
            pending=self.pending & tests,
            over=None if self.over is None else self.over & tests,
        )

    @cached_property
    def findings_by_name(self) -> dict[str, Finding]:
        return {finding.variable: finding for finding in self.findings}

    @cached_property
    def resulted(self) -> frozenset[str]:
        """Variables with an ordinary result. A test with an uncertain finding is still to be done."""
        return frozenset(finding.variable for finding in self.findings if finding.state_index is not None)

    @cached_property
    def remaining(self) -> tuple[str, ...]:
        """The tests whose joint results are the futures, in the setup's order."""
        gone = self.resulted | self.unavailable
        names = (test.name for test in self.setup.tests if test.name not in gone)
        return tuple(name for name in names if self.over is None or name in self.over)

    @cached_property
    def spent(self) -> float:
        return self.setup.cost(self.bought)

    def cost(self, *tests: str) -> float:
        """What these tests would add now. A shared cost is paid once."""
        return self.setup.cost((test for test in tests if test not in self.bought), self._shares_paid)

    @cached_property
    def bought(self) -> frozenset[str]:
        return (self.resulted | self.pending).intersection(self.setup.tests_by_name)

    @cached_property
    def _shares_paid(self) -> frozenset[str]:
        return frozenset(self.setup.test(name).shares for name in self.bought)

    def _without_result(self, test: str) -> str:
        if self.setup.test(test).name in self.resulted:
            raise InvalidFinding(f"{test} already has a result. Retract it first.")
        return test
