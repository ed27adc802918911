"""A validation, from the table to its figures."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from workup.advice.criteria import criterion_named, default_criterion
from workup.advice.decision import CurrentDecision, decide
from workup.casework.case import Case
from workup.entry.rows import match_columns, row_case
from workup.evaluation import scoring
from workup.evaluation.cohort import Cohort, cohort_of
from workup.evaluation.diagnoses import Diagnoses, diagnoses_of
from workup.evaluation.following import endings, given_in, results_of
from workup.evaluation.results import Decided, Options, PathStep, RowPath, Validated
from workup.evaluation.seen_rows import Recognition, recognise
from workup.evaluation.weighting import case_weights, mix_to_weight_to
from workup.inference.cancelling import checkpoint
from workup.learning.fold_models import CannotRefit, Folds, default_folds, require_unseen
from workup.model.arrays import Floats
from workup.model.errors import MissingDecision, check_seed
from workup.model.findings import ImpossibleFindings
from workup.model.labels import remark_on
from workup.model.setup import Setup
from workup.tables.table import InvalidTable, Table

_READING = 0.1
"""The part of the progress that reading a row and deciding with all its findings stands for."""
_TAKE_OUT = "To test the model itself, and not its way of learning, take out the rows that it has seen: {}."


def validating(setup: Setup, table: Table, options: Options) -> Iterator[float | Validated]:
    """Yields the share that is done, and last of all the result."""
    options = replace(options, criterion=criterion_named(options.criterion or default_criterion(setup)).name)
    check_seed(options.seed)
    if options.structure and options.folds is None:
        raise InvalidTable("--structure says how to refit the model, so it needs --folds.")
    diagnoses = diagnoses_of(setup)
    cohort = cohort_of(setup, diagnoses, table, options)
    run = _Run(setup, diagnoses, cohort, options, dict(cohort.left_out))
    run.require_cases(len(cohort.rows))
    yield 0.0
    if options.folds is not None:
        yield (yield from _in_folds(run, table))
        return
    recognition = recognise(setup, cohort.table)
    seen = set(recognition.seen) & {row.number for row in cohort.rows}
    new = [index for index, row in enumerate(cohort.rows) if row.number not in seen]
    recognised, remarks = len(cohort.rows) - len(new), _on_recognition(setup, recognition)
    if seen:
        folds = default_folds(setup, len(cohort.rows))
        try:
            result = yield from _in_folds(run.restarted(replace(options, folds=folds)), table)
        except CannotRefit as error:
            require_unseen(table, recognised, len(cohort.rows), error)
            remarks.append(str(error))
            run.left_out |= dict.fromkeys(seen, "Seen when the model was learned.")
        else:
            to_take_out = remark_on(_TAKE_OUT, map(str, sorted(seen))) * bool(new)
            yield replace(result, recognised=recognised, remarks=(*to_take_out, *result.remarks))
            return
    yield from run.follow(setup, new)
    result = run.result(table, 0 if recognition.checked else None, remarks)
    yield replace(result, recognised=recognised, blind=recognition.blind)


def _in_folds(run: "_Run", table: Table) -> Generator[float, None, Validated]:
    folds = Folds(run.setup, run.diagnoses, run.cohort, run.options, run.mix(run.cohort.truths) is not None)
    for fold in range(1, folds.count + 1):
        yield from run.follow(folds.without(fold), folds.cases_in(fold), fold)
    return run.result(table, 0, folds.remarks)


@dataclass(eq=False)
class _Run:
    setup: Setup
    diagnoses: Diagnoses
    cohort: Cohort
    options: Options
    left_out: dict[int, str]
    skipped: dict[int, tuple[str, ...]] = field(default_factory=dict)
    paths: dict[int, RowPath] = field(default_factory=dict)
    available: dict[int, list[str]] = field(default_factory=dict)
    """The tests that have a result. Like `paths`, it goes by the index into the cohort."""
    done: float = 0.0

    def restarted(self, options: Options) -> "_Run":
        return _Run(self.setup, self.diagnoses, self.cohort, options, dict(self.cohort.left_out))

    def mix(self, truths: Sequence[int]) -> Floats | None:
        return None if self.options.own_mix else mix_to_weight_to(self.setup, self.diagnoses.target, truths)

    def follow(self, model: Setup, cases: Sequence[int], fold: int | None = None) -> Iterator[float]:
        read = yield from self._read(model, cases)
        usable = [i for i in cases if self.cohort.rows[i].number in read]
        recorded = [read[self.cohort.rows[i].number] for i in usable]
        for ending in endings([case for case, _ in recorded], self.options):
            for place in ending.rows:
                index, (case, with_all) = usable[place], recorded[place]
                number, truth = self.cohort.rows[index].number, self.cohort.truths[index]
                self.available[index] = [
                    name for name in case.findings_by_name if name in model.tests_by_name
                ]
                assert ending.assessment.sdp
                self.paths[index] = RowPath(
                    row=number,
                    truth=truth,
                    setup=model,
                    given=given_in(case),
                    steps=tuple(PathStep(test, case.findings_by_name.get(test)) for test in ending.tests),
                    cost=model.cost(ending.tests),
                    stop_reason=ending.reason,
                    sdp=ending.assessment.sdp,
                    at_stop=self._judged(self._decided(ending.assessment.current), truth),
                    with_all=self._judged(with_all, truth),
                    must_not_miss=ending.assessment.current.must_not_miss,
                    fold=fold,
                )
            yield self._advanced((1 - _READING) * len(ending.rows))

    def _read(
        self, model: Setup, cases: Sequence[int]
    ) -> Generator[float, None, dict[int, tuple[Case, Decided]]]:
        """By row number, all of a row's findings and the decision on them."""
        columns, read = match_columns(model, self.cohort.table), {}
        decisions: dict[object, Decided] = {}
        rows = {self.cohort.rows[i].number: self.cohort.rows[i] for i in cases}
        for number, times in Counter(self.cohort.rows[i].number for i in cases).items():
            checkpoint()
            try:
                recorded = row_case(model, columns, rows[number])
                if (results := results_of(recorded.case.findings)) not in decisions:
                    # On a copy, since a case keeps the factors that it was solved with.
                    decisions[results] = self._decided(decide(replace(recorded.case)))
            except (ImpossibleFindings, MissingDecision) as error:
                self.left_out[number] = str(error).removesuffix(" Check them, or take one back.")
                continue
            read[number] = recorded.case, decisions[results]
            if recorded.skipped:
                self.skipped[number] = recorded.skipped
            yield self._advanced(_READING * times)
        return read

    def _decided(self, current: CurrentDecision) -> Decided:
        probabilities = self.diagnoses.probabilities(current.posterior[self.diagnoses.target.name])
        return Decided(self.setup.losses.actions.index(current.decision), probabilities)

    def _judged(self, decided: Decided, truth: int) -> Decided:
        return replace(decided, right=bool(self.diagnoses.right[decided.action, truth]))

    def _advanced(self, cases: float) -> float:
        self.done += cases
        return min(self.done / len(self.cohort.rows), 1.0)

    def require_cases(self, count: int) -> None:
        if count < 2:
            first = "".join(f" Row {row}: {why}" for row, why in sorted(self.left_out.items())[:1])
            raise InvalidTable(
                f"{self.cohort.table.name}: Validation needs at least 2 cases that can be scored, "
                f"and has {count}.{first}"
            )

    def result(self, table: Table, seen: int | None, remarks: Sequence[str]) -> Validated:
        self.require_cases(len(self.paths))
        setup, diagnoses, order = self.setup, self.diagnoses, sorted(self.paths)
        paths = [self.paths[index] for index in order]
        truths, paid = [path.truth for path in paths], [[step.test for step in path.steps] for path in paths]
        available = [self.available[index] for index in order]
        weights = case_weights(np.array(truths), mix := self.mix(truths))
        ruled_out = remark_on(
            "The recorded diagnosis was held impossible, which counts 36 in the log loss, in the rows: {}.",
            dict.fromkeys(str(path.row) for path in paths if not path.with_all.probabilities[path.truth]),
        )
        return Validated(
            setup=setup,
            table=table.name,
            options=replace(self.options, target=table.headings[self.cohort.target]),
            diagnoses=diagnoses.labels,
            present=diagnoses.present,
            paths=tuple(paths),
            at_stop=scoring.scores(setup, diagnoses, truths, [path.at_stop for path in paths], paid, weights),
            with_all=scoring.scores(
                setup, diagnoses, truths, [path.with_all for path in paths], available, weights
            ),
            baseline=scoring.baseline(diagnoses, truths, weights),
            agreement=scoring.agreement(paths, weights),
            uses=scoring.uses(setup, paths, weights),
            seen=seen,
            weighted_to=None if mix is None else tuple(mix.tolist()),
            left_out=tuple(sorted(self.left_out.items())),
            skipped=tuple(sorted(self.skipped.items())),
            remarks=(*remarks, *ruled_out, *self.cohort.remarks),
        )


def _on_recognition(setup: Setup, recognition: Recognition) -> list[str]:
    unclear = len(recognition.matching) - len(recognition.seen)
    return remark_on(
        "Rows that the model was learned from cannot be recognised without the columns: {}.",
        (setup.network[name].label if name in setup.network else name for name in recognition.missing),
    ) + [
        f"Rows that equal one that the model was learned from, as new cases may by chance: {unclear:,}."
    ] * bool(unclear)
