"""Follows the advice on rows until it stops. Rows share assessments for as long as their results agree."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from workup.advice.assessment import Assessment, assessments
from workup.advice.decision import decide
from workup.advice.stopping import StopReason
from workup.casework.case import Case
from workup.evaluation.results import Options
from workup.inference.cancelling import checkpoint
from workup.model.findings import Finding


@dataclass(frozen=True, eq=False)
class Ending:
    rows: list[int]
    """Indices into the cases that were followed."""
    tests: tuple[str, ...]
    """Those paid for, in order."""
    assessment: Assessment

    @property
    def reason(self) -> StopReason:
        """The advice also ends, with no reason of its own, where each test left waits for another finding."""
        return self.assessment.stopping.reason or StopReason.NO_TESTS_LEFT


def given_in(case: Case) -> tuple[Finding, ...]:
    """The findings that are not results of tests. They are known from the start."""
    return tuple(finding for finding in case.findings if finding.variable not in case.setup.tests_by_name)


def results_of(findings: Iterable[Finding]) -> tuple[tuple[str, int | None], ...]:
    """A key that is equal for findings with the same states, such as two values in one range."""
    return tuple((finding.variable, finding.state_index) for finding in findings)


def endings(recorded: Sequence[Case], options: Options) -> Iterator[Ending]:
    """Walks the policy's tree depth first, splitting the rows by each test's result.

    Each of `recorded` holds all the findings of a row. They must share one setup.
    """
    starts = _grouped(recorded, range(len(recorded)), lambda case: results_of(given_in(case)))
    waiting: list[tuple[Case, tuple[str, ...], list[int]]] = [
        (Case(recorded[0].setup).enter(*given_in(recorded[rows[0]])), (), rows) for rows in starts
    ]
    while waiting:
        checkpoint()
        case, done, rows = waiting.pop()
        assessment = _assessed(case, options)
        if assessment.stop or assessment.next_test is None:
            yield Ending(rows, done, assessment)
            continue
        test = assessment.next_test.name
        for group in _by_result(recorded, rows, test):
            finding = recorded[group[0]].findings_by_name.get(test)
            waiting.append(
                (case.enter(finding) if finding else case.with_unavailable(test), (*done, test), group)
            )


def _assessed(case: Case, options: Options) -> Assessment:
    """The first assessment whose verdict and next test are final. The plan's figures are not awaited."""
    found = assessments(
        decide(case), options.criterion, options.futures, options.seed, interim=False, warnings=False
    )
    return next(one for one in found if one.stop or not one.awaits_plan)


def _by_result(recorded: Sequence[Case], rows: list[int], test: str) -> list[list[int]]:
    return _grouped(recorded, rows, lambda case: (one := case.findings_by_name.get(test)) and one.state_index)


def _grouped(recorded: Sequence[Case], rows: Iterable[int], key: Callable[[Case], object]) -> list[list[int]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(recorded[row])].append(row)
    return list(groups.values())
