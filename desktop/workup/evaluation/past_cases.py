"""A table's rows as cases to score, each with a model that was not learned from it or from its patient."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from workup.advice.criteria import criterion_named, default_criterion
from workup.advice.decision import require_earlier_decisions
from workup.advice.sampling import Stream
from workup.casework.case import Case
from workup.evaluation.cohort import Cohort, ColumnChoices, Results, RowCase
from workup.evaluation.diagnoses import diagnoses_of
from workup.evaluation.folds import check_folds, stratified_folds
from workup.evaluation.runner import Episode
from workup.evaluation.seen_rows import Recognition, recognise
from workup.evaluation.weighting import Weights, case_weights, mix_to_weight_to
from workup.formats.files import naming_file
from workup.inference.possibility import require_possible
from workup.model.arrays import Floats, Indices
from workup.model.errors import WorkupError, check_seed
from workup.model.findings import Finding, ImpossibleFindings
from workup.model.labels import remark_on
from workup.model.repairs import FAILED, FIXED, fixes_of
from workup.model.setup import Setup
from workup.model.training import Training
from workup.tables.dates import date_column, dates_before
from workup.tables.table import InvalidTable, Table

_TAKE_OUT = "To test the model itself, and not its way of learning, take out the rows that it has seen: {}."

_UNTRIED = (
    "Where a row has no result for a repair, it is drawn from the model's chance that the repair fixes the "
    "row's cause. So the figures do not test those chances."
)


class CannotRefit(WorkupError):
    """A refitted model cannot stand for this one, or cannot be learned from this table."""


@dataclass(frozen=True, kw_only=True)
class Options(ColumnChoices):
    folds: int | None = None
    """Refit without each fold in turn. None follows the setup's own model, unless it has seen the rows."""
    since: date | None = None
    """Score only the rows from this day on. A learned model is refitted to the earlier ones."""
    date: str = ""
    """The column for `since` and for calibration over time. By default, the only column of dates."""
    structure: str = ""
    """For refitting, in place of the one that the model was learned with."""
    own_mix: bool = False
    """Whether to keep the table's mix of diagnoses where the cases would be weighted to the model's."""
    by: str = ""
    """The column whose subgroups are scored too."""
    criterion: str | None = None
    seed: int = 0
    futures: int | None = None


Refit = Callable[[Cohort, Sequence[RowCase], str, bool], Setup]
"""Learns the cohort's model again from these cases, with this structure, and perhaps with its own prior."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Basis:
    """Which rows of a table were scored, and how."""

    table: str
    """Its name."""
    options: Options
    """With the folds that were used, and the headings of the columns that were found."""
    seen: int | None
    """0 if no case was advised by a model that was learned from it. None if that cannot be told."""
    recognised: int = 0
    """The table's cases that the setup's own model was learned from. They call for folds, or are left out."""
    blind: bool = False
    """Whether the model was learned from past cases that could not be looked for in the table."""
    refitted_to: int = 0
    """The cases before `options.since` that the model was refitted to."""
    patients: int | None = None
    """How many the scored cases are of, where a patient has several."""
    weighted_to: tuple[float, ...] | None = None
    """The model's share of each diagnosis, if the cases are weighted to that. Counts never are."""
    unrecorded: frozenset[str] = frozenset()
    """The tests that the table has no column for. They are unavailable from the start."""
    left_out: tuple[tuple[int, str], ...] = ()
    """The number of each row that is not scored, and why."""
    skipped: tuple[tuple[int, tuple[str, ...]], ...] = ()
    """The number of each row with results that the model does not know, and a sentence on each."""
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class PastCase:
    """A row that stands for several cases gives one of these for each."""

    recorded: RowCase
    episode: Episode
    """As the setup's own model reads the row. A pathway follows this."""
    held_out: Episode
    """As the model that advises on the row reads it. A refitted one has ranges of its own."""
    fold: int | None = None


@dataclass(frozen=True, eq=False)
class PastCases:
    cohort: Cohort
    cases: tuple[PastCase, ...]
    """In the table's order."""
    weights: Weights
    basis: Basis
    recognition: Recognition | None
    """The rows that the model has seen, if dividing the cases called for finding them."""


def can_refit(setup: Setup) -> bool:
    """Whether its training record would still learn the model that it is."""
    if (training := setup.training) is None or training.edited:
        return False
    built = training.cross_validation  # its fingerprint shows changes that were made outside the editor
    return bool(training.updates) or built is None or built.network == setup.network_fingerprint


def past_cases(case: Case, cohort: Cohort, options: Options, refit: Refit) -> Iterator[float | PastCases]:
    """Yields the share of any refitting that is done, and last the cases. Each starts from `case`."""
    check_seed(options.seed)
    if options.folds is not None and options.since:
        raise InvalidTable(
            "Give --folds or --since, not both: each says which rows the model is refitted to."
        )
    if options.structure and options.folds is None and not options.since:
        raise InvalidTable("--structure says how to refit the model, so it needs --folds or --since.")
    criterion = criterion_named(options.criterion or default_criterion(case.setup)).name
    split = _Split(case, cohort, replace(options, criterion=criterion), refit)
    yield 0.0
    if options.since:
        yield split.by_date(options.since)
    elif options.folds is not None:
        yield (yield from split.in_folds(options.folds))
    else:
        yield (yield from split.unless_seen())


def cases_to_compare_on(case: Case, table: Table, options: Options, refit: Refit) -> PastCases:
    """`past_cases` without its progress, and with the case's own seed."""
    options = replace(options, seed=case.seed)
    *_, found = past_cases(case, Cohort(case.unadjusted, table, options), options, refit)
    assert isinstance(found, PastCases)
    return found


class _Split:
    """Divides a table's usable cases into those that a model is learned from and those that it advises on."""

    def __init__(self, case: Case, cohort: Cohort, options: Options, refit: Refit) -> None:
        self._table, self._cohort, self._options, self._refit = cohort.table, cohort, options, refit
        # No row has these, so knowing that beforehand tells nothing about a patient.
        self._unrecorded = frozenset(case.remaining) - case.pending - {*cohort.variables}
        self._case = case = replace(case, unavailable=case.unavailable | self._unrecorded)
        self._left_out: dict[int, str] = {}
        self._recognition: Recognition | None = None
        self._skipped: dict[int, tuple[str, ...]] = {}
        self._refusals: dict[tuple[Case, Results], str] = {}
        self._date_column = cohort.table.column(options.date) if options.date else None
        targets, rows = case.setup.losses.targets, [one for one in cohort.rows if one.weight]
        self._entered = {name: case.findings_by_name[name] for name in targets if name in case.resulted}
        diagnosed = {one for one in rows if all(t in one.truth or t in self._entered for t in targets)}
        self._diagnosed = bool(diagnosed) or any(one.unread_truth for one in rows)
        """Without any diagnosis the cases still show what a strategy costs."""
        if case.repairs_left and (not self._diagnosed or cohort.truths.merges_states):
            cause = case.setup.network[case.setup.cause].label
            raise InvalidTable(
                f"{self._table.name}: The rows must say which state of “{cause}” was at work. Without that, "
                "a past job does not tell whether a repair that was not tried would have fixed it."
            )
        self._cases: list[PastCase] = []
        for one in rows:
            if one.row.fault or (self._diagnosed and one not in diagnosed):
                self._left_out[one.row.number] = (
                    one.row.fault or (*one.unread_truth, "No diagnosis is recorded.")[0]
                )
            elif episode := self._episode(case, one):
                self._cases += [PastCase(one, episode, episode)] * one.weight
        self._require_cases(self._cases)

    def unless_seen(self) -> Generator[float, None, PastCases]:
        """The model as it stands. If it has seen any row: folds or, where those are impossible, the rest."""
        recognition, seen = self._recognised(self._cases)
        remarks = []
        if seen:
            training = self._cohort.setup.training
            folds = min((training or Training).folds, self._weights(self._cases).independent)
            try:
                if folds < 2:
                    raise CannotRefit("All cases are of one patient, so they cannot be divided into folds.")
                found = yield from self.in_folds(folds)
            except CannotRefit as error:
                remarks.append(str(error))
            else:
                numbers = dict.fromkeys(str(one.recorded.row.number) for one in seen)
                said = remark_on(_TAKE_OUT, numbers) * (len(seen) < len(self._cases))
                basis = replace(found.basis, recognised=len(seen), remarks=(*said, *found.basis.remarks))
                return replace(found, basis=basis)
        return self._as_it_stands(self._cases, recognition, seen, remarks)

    def in_folds(self, folds: int) -> Generator[float, None, PastCases]:
        self._require_refitting()
        weights, cases = self._weights(self._cases), list(self._cases)
        check_folds(folds, weights.independent)
        fold_of = stratified_folds(self._truths(cases), folds, self._options.seed, weights.patients) + 1
        keep_prior, advised = self._mix(cases) is not None, {}
        for fold in range(1, folds + 1):
            with naming_file(f"Refitting without fold {fold}", CannotRefit):
                model = self._refitted([cases[i] for i in np.flatnonzero(fold_of != fold)], keep_prior)
            for index in np.flatnonzero(fold_of == fold).tolist():
                advised[index] = model, fold
            yield fold / folds
        held_out = [self._held_out(one, *advised[index]) for index, one in enumerate(cases)]
        return self._result(list(filter(None, held_out)), self._on_structure(), folds=folds)

    def by_date(self, since: date) -> PastCases:
        table = self._cohort.table
        self._date_column = date_column(table, self._options.date)
        before = dates_before(table, self._date_column, since)
        earlier: list[PastCase] = []
        later: list[PastCase] = []
        for one in self._cases:
            if (number := one.recorded.row.number) not in before:
                self._left_out[number] = "No date is recorded."
            else:
                (earlier if before[number] else later).append(one)
        if not later:
            raise InvalidTable(f"No case in “{table.headings[self._date_column]}” is from {since} or later.")
        if not (can_refit(self._cohort.setup) or self._options.structure):
            return self._as_it_stands(later, *self._recognised(later), [])
        self._require_refitting()
        returning = {one.recorded.patient for one in later}
        unused = (str(one.recorded.row.number) for one in earlier if one.recorded.patient in returning)
        remarks = remark_on("Not learned from, as their patients are scored later: rows {}.", unused)
        if not (earlier := [one for one in earlier if one.recorded.patient not in returning]):
            raise InvalidTable(f"No patient has only cases from before {since}, to refit the model to.")
        with naming_file(f"Refitting to the cases before {since}", CannotRefit):
            model = self._refitted(earlier, self._mix(later) is not None)
        held_out = [self._held_out(one, model) for one in later]
        found = self._result(list(filter(None, held_out)), [*remarks, *self._on_structure()])
        return replace(found, basis=replace(found.basis, refitted_to=len(earlier)))

    def _recognised(self, cases: list[PastCase]) -> tuple[Recognition, list[PastCase]]:
        """Without a diagnosis a case is neither right nor wrong, so it cannot flatter the model."""
        if not self._diagnosed:
            return Recognition(), []
        self._recognition = recognition = recognise(self._cohort)
        numbers = {*recognition.seen, *recognition.undecided}
        return recognition, [one for one in cases if one.recorded.row.number in numbers]

    def _as_it_stands(
        self,
        cases: list[PastCase],
        recognition: Recognition,
        seen: list[PastCase],
        why_not_refitted: list[str],
    ) -> PastCases:
        known = {one.recorded.patient for one in seen}
        of_known = (one.recorded.row.number for one in cases if one.recorded.patient in known)
        self._left_out |= dict.fromkeys(of_known, "The patient was seen when the model was learned.")
        self._left_out |= {one.recorded.row.number: "Seen when the model was learned." for one in seen}
        new = [one for one in cases if one.recorded.patient not in known]
        if seen and len(new) < 2:
            flattering = (
                f"{self._table.name}: The model was learned from {len(seen):,} of these {len(cases):,} "
                "cases, so their figures would flatter it. Validate it on other cases."
            )
            raise InvalidTable(" ".join([flattering, *why_not_refitted]))
        found = self._result(new, [*_on_recognition(self._cohort.setup, recognition), *why_not_refitted])
        told = 0 if recognition.checked else None
        return replace(
            found, basis=replace(found.basis, seen=told, recognised=len(seen), blind=recognition.blind)
        )

    def _episode(self, start: Case, recorded: RowCase) -> Episode | None:
        """None, with the reason in `_left_out`, if the model holds the row impossible."""
        new = [finding for finding in recorded.findings if finding.variable not in start.resulted]
        if (key := (start, recorded.results)) not in self._refusals:
            try:
                require_earlier_decisions(start.enter(*new))
                self._refusals[key] = ""
            except WorkupError as error:
                self._refusals[key] = str(error).removesuffix(" Check them, or take one back.")
        if refusal := self._refusals[key] or _against_the_cause(start, new, recorded):
            self._left_out[recorded.row.number] = refusal
            return None
        self._skipped[recorded.row.number], network = recorded.skipped, self._case.setup.network
        entered = {name: finding.describe(network[name].states) for name, finding in self._entered.items()}
        return Episode(
            start,
            {
                one.variable: one
                for one in new
                if one.variable in start.steps_left and one.state_index is not None
            },
            entered | dict(recorded.truth),
            tuple(one for one in new if one.variable not in start.setup.tests_by_name),
        )

    def _require_refitting(self) -> None:
        setup = self._cohort.setup
        if not (setup.training and can_refit(setup)):
            raise CannotRefit(
                "This model's tables were edited after it was learned, so folds would not give its figures."
                if setup.training
                else "This model has no record of being learned from past cases by Workup, so it cannot be "
                "refitted in folds."
            )
        self._cohort.truths.required_column()
        if setup.training.target != (target := diagnoses_of(setup).target).name:
            raise CannotRefit(
                f"This model was learned to tell {setup.network[setup.training.target].label}, and now "
                f"decides on {target.label}, so it cannot be refitted in folds."
            )

    def _refitted(self, cases: list[PastCase], keep_prior: bool) -> tuple[Case, Cohort]:
        """The case under a model that is learned from these, and the table as that model reads it."""
        model = self._refit(
            self._cohort, [one.recorded for one in cases], self._options.structure, keep_prior
        )
        return self._case.with_adjustments(self._case.adjustments, model), Cohort(model, self._cohort.table)

    def _held_out(
        self, one: PastCase, model: tuple[Case, Cohort], fold: int | None = None
    ) -> PastCase | None:
        start, cohort = model
        episode = self._episode(start, replace(cohort.read(one.recorded.row), truth=one.recorded.truth))
        return replace(one, held_out=episode, fold=fold) if episode else None

    def _on_structure(self) -> list[str]:
        training, asked = self._cohort.setup.training, self._options.structure
        if not training or asked in ("", training.structure):
            return []
        return [
            f"The model was refitted as “{asked}”, and is itself “{training.structure}”, "
            "so these figures are not the model's own."
        ]

    def _truths(self, cases: list[PastCase]) -> Indices:
        diagnoses = diagnoses_of(self._case.setup)
        index = {state: diagnoses.index_of(state) for state in diagnoses.target.states}
        return np.array([index[one.episode.truth[diagnoses.target.name]] for one in cases])

    def _mix(self, cases: list[PastCase]) -> Floats | None:
        setup = self._case.setup
        if self._options.own_mix or not self._diagnosed or setup.losses.sole_target is None:
            return None
        return mix_to_weight_to(
            self._case, diagnoses_of(setup), self._truths(cases), self._weights(cases).independent
        )

    def _weights(self, cases: list[PastCase], mix: Floats | None = None) -> Weights:
        values = np.ones(len(cases)) if mix is None else case_weights(self._truths(cases), mix)
        named = self._cohort.patient_column is not None
        return Weights(values, np.array([one.recorded.patient for one in cases]) if named else None)

    def _require_cases(self, cases: list[PastCase]) -> None:
        if len(cases) < 2:
            first = "".join(f" Row {row}: {why}" for row, why in sorted(self._left_out.items())[:1])
            raise InvalidTable(
                f"{self._table.name}: Scoring needs at least 2 cases that can be used, "
                f"and has {len(cases)}.{first}"
            )

    def _result(self, cases: list[PastCase], remarks: list[str], folds: int | None = None) -> PastCases:
        self._require_cases(cases)
        if self._case.repairs_left:
            cases, remarks = _with_untried_repairs(cases, self._options.seed), [*remarks, _UNTRIED]
        cohort, headings = self._cohort, self._cohort.headings_as_given
        weights = self._weights(cases, mix := self._mix(cases))
        found = cohort.truths.column, cohort.patient_column, self._date_column
        target, group, dates = ("" if column is None else headings[column] for column in found)
        by = cohort.column(self._options.by) if self._options.by else None
        numbers = sorted({one.recorded.row.number for one in cases})
        basis = Basis(
            table=self._table.name,
            options=replace(self._options, folds=folds, target=target, group=group, date=dates),
            seen=0,
            patients=weights.independent if weights.independent < len(cases) else None,
            weighted_to=None if mix is None else tuple(mix.tolist()),
            unrecorded=self._unrecorded,
            left_out=tuple(sorted(self._left_out.items())),
            skipped=tuple((number, self._skipped[number]) for number in numbers if self._skipped[number]),
            remarks=(*remarks, *cohort.remarks(self._date_column, by), *_on_tests(cohort)),
        )
        return PastCases(cohort, tuple(cases), weights, basis, self._recognition)


def _against_the_cause(start: Case, findings: list[Finding], recorded: RowCase) -> str:
    """Why the row's cause cannot stand for its untried repairs. Empty if it can, or if there are none."""
    if not start.repairs_left or (state := recorded.truth.get(start.setup.cause)) is None:
        return ""
    cause = Finding.result(start.setup.network[start.setup.cause], state)
    try:
        require_possible(start.setup.network, (*start.findings, *findings, cause))
    except ImpossibleFindings:
        return "The model holds its results impossible with its cause."
    return ""


def _with_untried_repairs(cases: list[PastCase], seed: int) -> list[PastCase]:
    """A job's record stops at its fix, but another strategy may try any repair."""
    generator, completed = Stream.CASES.generator(seed), []
    for one in cases:
        start = one.episode.start
        network, cause = start.setup.network, one.episode.truth[start.setup.cause]
        drawn = {
            name: Finding.result(
                network[name], FIXED if generator.random() < fixes_of(network, name).get(cause, 0) else FAILED
            )
            for name in start.repairs_left
        }
        episode, held_out = (replace(e, results={**drawn, **e.results}) for e in (one.episode, one.held_out))
        completed.append(replace(one, episode=episode, held_out=held_out))
    return completed


def _on_tests(cohort: Cohort) -> list[str]:
    setup, found = cohort.setup, cohort.variables
    tests = (name for name in setup.tests_by_name if name not in setup.repairs)
    lacking = (setup.network[name].label for name in tests if name not in found)
    given = (setup.network[name].label for name in found if name not in setup.tests_by_name)
    return [
        *remark_on("The table has no column for these tests, so they count as unavailable: {}.", lacking),
        *remark_on("Known from the start at no cost, as they are not tests: {}.", given),
    ]


def _on_recognition(setup: Setup, recognition: Recognition) -> list[str]:
    unclear = len(recognition.matching) - len(recognition.seen)
    return remark_on(
        "Rows that the model was learned from cannot be recognised without the columns: {}.",
        (setup.network[name].label if name in setup.network else name for name in recognition.missing),
    ) + [
        f"Rows that equal one that the model was learned from, as new cases may by chance: {unclear:,}."
    ] * bool(unclear)
