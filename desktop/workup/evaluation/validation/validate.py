"""A validation, from the table to its figures."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from workup.advice.intervals import Estimate
from workup.casework.case import Case
from workup.evaluation.cohort import Cohort
from workup.evaluation.conflicts.check import check_figures
from workup.evaluation.diagnoses import Diagnoses, diagnoses_of
from workup.evaluation.forecasts import forecasts_of
from workup.evaluation.new_cases import NewCases, new_cases
from workup.evaluation.past_cases import Options, PastCase, PastCases, Refit, past_cases
from workup.evaluation.runner import Advised, Course, Round, advising, follow
from workup.evaluation.scoring import GroundTruth, score, trajectories_of
from workup.evaluation.seen_rows import recognise
from workup.evaluation.validation.over_time import FEWEST_CASES, Dates, OverTime, dates_of, over_time
from workup.evaluation.validation.results import (
    Agreement,
    Decided,
    PathStep,
    RowPath,
    Scores,
    Subgroup,
    Validated,
)
from workup.evaluation.validation.scores import scores, uses
from workup.evaluation.validation.subgroups import subgroups_of
from workup.model.arrays import Flags
from workup.model.errors import InvalidSetup
from workup.model.labels import remark_on
from workup.model.setup import Setup
from workup.model.training import Accuracy, ValidationRecord
from workup.tables.dates import dates_before
from workup.tables.table import InvalidTable, Table

NOT_WITH_REPAIRS = (
    "Validation scores the decision at which testing stops, and with repairs a job ends in a fix instead. "
    "To see what the advice would have cost on past jobs, compare strategies on their table."
)

_REFITTING = 0.6
"""The part of the progress that refitting stands for, if there is any."""
_MOST_KEPT = 20
"""Of the conflicts, since every saved case holds its model's validation."""


def validating(setup: Setup, table: Table, options: Options, refit: Refit) -> Iterator[float | Validated]:
    """Yields the share that is done, and last of all the result."""
    if setup.repairs:
        raise InvalidSetup(f"{NOT_WITH_REPAIRS} The command is `workup simulate --table`.")
    diagnoses, cohort = diagnoses_of(setup), Cohort(setup, table, options)
    column = cohort.truths.required_column()
    if not any(one.truth or one.unread_truth for one in cohort.rows):
        raise InvalidTable(f"{table.name}: No row has a diagnosis in “{cohort.headings_as_given[column]}”.")
    subgroups = subgroups_of(cohort, options.by) if options.by else {}
    dates = dates_of(cohort.table, options.date, required=bool(options.date and not options.since))
    options = replace(options, date=dates.heading)
    case, done = Case(setup, seed=options.seed, futures=options.futures), 0.0
    for step in past_cases(case, cohort, options, refit):
        if isinstance(step, PastCases):
            past = step
        else:
            yield (done := _REFITTING * step)
    criterion = str(past.basis.options.criterion)
    episodes = [one.held_out for one in past.cases]
    with advising((one.start for one in episodes), [criterion]) as adviser:
        courses, finals = yield from follow(episodes, [criterion], adviser, done)
    yield _Followed(case, diagnoses, past, courses[criterion], finals).result(subgroups, dates)


def record_of(result: Validated) -> ValidationRecord:
    """The summary that is kept with the model."""

    def accuracy(share: Estimate) -> Accuracy:
        return Accuracy(float(share.value), float(share.low), float(share.high))

    conflicts, drift = result.check.conflicts, result.over_time and result.over_time.drift
    return ValidationRecord(
        table=result.table,
        date=date.today().isoformat(),
        cases=result.cases,
        folds=result.options.folds,
        since=str(result.options.since) if result.refitted_to else "",
        seen=result.seen,
        at_stop=accuracy(result.at_stop.accuracy),
        all_findings=accuracy(result.with_all.accuracy),
        weighted=result.weighted_to is not None,
        network=result.setup.network_fingerprint,
        policy=result.setup.policy_fingerprint,
        conflicts=conflicts[:_MOST_KEPT],
        more_conflicts=len(conflicts[_MOST_KEPT:]),
        drift_from=drift.after.first.isoformat() if drift else "",
        undiagnosed=result.undiagnosed,
    )


def _rounds_of_all(setup: Setup, tests: Collection[str]) -> tuple[Round, ...]:
    """One at a time or, where waiting is priced, each as soon as the tests that it needs are in."""
    if not setup.prices_waiting:
        return tuple(zip(tests))
    rounds, left = [], set(tests)
    while left:
        waiting = {t for t in left if any(need.variable in left for need in setup.prerequisites.get(t, ()))}
        rounds.append(setup.in_order(left - waiting))
        left = waiting
    return tuple(rounds)


@dataclass(frozen=True, eq=False)
class _Followed:
    """`courses` and `finals` have an entry for each of the past cases."""

    case: Case
    diagnoses: Diagnoses
    past: PastCases
    courses: list[Course]
    finals: list[Advised]

    def result(self, subgroups: Mapping[str, set[int]], dates: Dates) -> Validated:
        """`subgroups` gives the numbers of the rows in each."""
        paths, weights, basis = self._paths, self.past.weights, self.past.basis
        at_stop, with_all, agreement = self._scores(np.ones(len(paths), dtype=bool))
        truths, sdps = [path.truth for path in paths], [path.sdp.value for path in paths]
        ruled_out = remark_on(
            "The recorded diagnosis was held impossible, which counts 36 in the log loss, in the rows: {}.",
            dict.fromkeys(str(path.row) for path in paths if not path.with_all.probabilities[path.truth]),
        )
        periods, on_periods = self._over_time(dates)
        cohort, cases = self.past.cohort, self._cases_in_scope()
        target = self.diagnoses.target.name
        undiagnosed = {one.row.number for one in cohort.rows if not (target in one.truth or one.unread_truth)}
        return Validated(
            **vars(replace(basis, remarks=(*ruled_out, *basis.remarks, *on_periods))),
            setup=self.case.setup,
            diagnoses=self.diagnoses.labels,
            present=self.diagnoses.present,
            paths=paths,
            at_stop=at_stop,
            with_all=with_all,
            baseline=float(np.average(self.diagnoses.right[:, truths], axis=1, weights=weights.values).max()),
            agreement=Agreement(agreement, float(np.average(sdps, weights=weights.values))),
            uses=uses(self.case.setup, paths, weights),
            subgroups=tuple(filter(None, (self._subgroup(*one) for one in subgroups.items()))),
            check=check_figures(self.case.setup, cases, self.past.recognition or recognise(cohort)),
            over_time=periods,
            undiagnosed=int(np.isin(cases.numbers, list(undiagnosed)).sum()),
            on_table=(*cohort.table.remarks, *cohort.on_outcomes),
        )

    def _cases_in_scope(self) -> NewCases:
        """Those that are not scored too: a case without a diagnosis tells which cases get one."""
        cohort, options = self.past.cohort, self.past.basis.options
        cases = new_cases(cohort)
        if not options.since:
            return cases
        before = dates_before(cohort.table, cohort.column(options.date), options.since)
        return cases.among(np.isin(cases.numbers, [number for number, early in before.items() if not early]))

    def _over_time(self, dates: Dates) -> tuple[OverTime | None, list[str]]:
        """With remarks on what it leaves out."""
        if (days := dates.days) is None:
            return None, list(dates.remarks)
        paths, dated = self._paths, np.array([path.row in days for path in self._paths])
        beliefs, truths = [path.with_all.probabilities for path in paths], [path.truth for path in paths]
        expected, came_true = forecasts_of(np.array(beliefs), np.array(truths), self.diagnoses.present)
        found = over_time(
            [days[path.row] for path in paths if path.row in days],
            expected[dated],
            came_true[dated],
            self.past.weights.among(dated).patients,
        )
        if found is None:
            return None, [f"Calibration over time needs two periods with {FEWEST_CASES} dated cases in each."]
        undated = dict.fromkeys(str(path.row) for path in paths if path.row not in days)
        return found, remark_on("Not in the calibration over time, as they have no date: rows {}.", undated)

    @cached_property
    def _paths(self) -> tuple[RowPath, ...]:
        return tuple(map(self._path, self.past.cases, self.courses, self.finals))

    def _path(self, one: PastCase, course: Course, final: Advised) -> RowPath:
        episode, end, diagnoses = one.held_out, course.end, self.diagnoses
        assert end
        assert end.sdp
        assert end.stop_reason
        truth = diagnoses.index_of(episode.truth[diagnoses.target.name])

        def decided(advised: Advised) -> Decided:
            action = self.case.setup.losses.actions.index(advised.decision)
            probabilities = diagnoses.probabilities(advised.posterior[diagnoses.target.name])
            return Decided(action, probabilities, bool(diagnoses.right[action, truth]))

        return RowPath(
            row=one.recorded.row.number,
            truth=truth,
            setup=episode.start.setup,
            given=episode.given,
            steps=tuple(
                PathStep(test, episode.results.get(test), number)
                for number, tests in enumerate(course.rounds, 1)
                for test in tests
            ),
            cost=self.case.cost(*course.tests),
            stop_reason=end.stop_reason,
            sdp=end.sdp,
            at_stop=decided(end),
            with_all=decided(final),
            must_not_miss=end.must_not_miss,
            fold=one.fold,
        )

    def _subgroup(self, label: str, rows: set[int]) -> Subgroup | None:
        inside = np.array([path.row in rows for path in self._paths])
        if (count := int(inside.sum())) < 2:
            return Subgroup(label, count, None, None) if count else None
        return Subgroup(label, count, *self._scores(inside)[:2])

    def _scores(self, inside: Flags) -> tuple[Scores, Scores, Estimate]:
        """Of these cases: at the stop, with all findings, and how often the two decisions agree."""
        places, case, weights = np.flatnonzero(inside).tolist(), self.case, self.past.weights.among(inside)
        episodes, finals = [self.past.cases[i].held_out for i in places], [self.finals[i] for i in places]
        paths, truth = [self._paths[i] for i in places], GroundTruth.of(case, episodes, finals, weights)
        every_test = [
            Course(rounds := _rounds_of_all(case.setup, one.results), (final.decision,) * (len(rounds) + 1))
            for one, final in zip(episodes, finals, strict=True)
        ]
        stopped, full = (
            score(trajectories_of(case, courses), truth)
            for courses in ([self.courses[i] for i in places], every_test)
        )
        truths = np.array([path.truth for path in paths])
        assert stopped.agreement
        return (
            scores(case.setup, self.diagnoses, stopped, truths, [path.at_stop for path in paths], weights),
            scores(case.setup, self.diagnoses, full, truths, [path.with_all for path in paths], weights),
            stopped.agreement,
        )
