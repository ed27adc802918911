"""The advice for every row of a table in words, and the CSV that holds it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from workup.advice.assessment import Assessment
from workup.advice.decision import decide
from workup.advice.intervals import Estimate
from workup.advice.limits import LIMITS, Limits
from workup.advice.uncertainty.ranges import has_sample_sizes, model_uncertainty
from workup.casework.case import Case
from workup.casework.history import recorded
from workup.evaluation.batch import assess_rows, case_of
from workup.evaluation.cohort import Cohort, RowCase
from workup.evaluation.seen_rows import on_seen_rows, recognise
from workup.formats.files import UnwritableFile, write_atomically
from workup.model.arrays import significant
from workup.model.conditions import Condition
from workup.model.errors import TooLarge, WorkupError
from workup.model.labels import first_few
from workup.model.setup import Setup
from workup.reports.spreadsheet import csv_file, csv_text
from workup.tables.columns import names_rows
from workup.tables.counts import headed_like_counts
from workup.tables.table import Row, Table
from workup.wording.alerts import MUST_NOT_MISS, alert_figures, alert_sentences
from workup.wording.errors import refusal
from workup.wording.instruction import Instruction, instruction
from workup.wording.names import action_label, condition_label
from workup.wording.verdict import verdict


@dataclass(frozen=True)
class RowAdvice:
    """In labels. A bad row has only its `problem`."""

    row: Row
    instruction: Instruction | None = None
    decision: str = ""
    condition: str = ""
    probability: float | None = None
    sdp: Estimate | None = None
    status: str = ""
    next_test: str = ""
    """The model's. Empty once testing can stop, unless that goes against the stakes.

    It may be a repair, or the tests of a round with semicolons between them.
    """
    problem: str = ""
    skipped: tuple[str, ...] = ()
    """Why each result that the advice goes without was not entered."""
    stop_reason: str | None = None
    grounds: str = ""
    caution: str = ""
    model_low: float | None = None
    """With `model_high` and `same_decision`: the model's uncertainty, if it was asked for."""
    model_high: float | None = None
    same_decision: float | None = None
    must_not_miss: tuple[str, ...] = ()
    """The conditions above their level. `caution` has the best test for each."""
    probabilities: Mapping[str, float] = field(default_factory=dict)
    """Of every diagnosis, by its label."""
    posterior: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Of each target, by names, as `advise` gives it."""
    chance_of_fixing: float | None = None
    """Of `next_test`, if that is a repair."""
    cost_of_repair: Estimate | None = None
    """Expected from here on under the plan, if the setup has repairs."""

    @property
    def warning(self) -> str:
        return self.problem or " ".join(f"Assessed without {cause}" for cause in self.skipped)

    @property
    def note(self) -> str:
        """What a table on screen shows beside the instruction's lead. Mostly empty."""
        said = self.instruction
        beside = [said.disagreement * said.conflict, said.departure] if said else []
        return " ".join(filter(None, [self.caution, self.warning, *beside]))


class BatchTable:
    def __init__(
        self,
        setup: Setup,
        table: Table,
        criterion: str | None = None,
        uncertainty: bool = False,
        limits: Limits = LIMITS,
    ) -> None:
        self.setup, self._uncertainty, self._limits = setup, uncertainty, limits
        if uncertainty and not has_sample_sizes(setup.network):
            raise WorkupError("The model has no sample sizes, so its uncertainty cannot be worked out.")
        self._criterion = criterion
        self._cohort = Cohort(setup, table)
        self.table = table = self._cohort.table
        self.columns, self._diagnoses = self._cohort.columns, _every_diagnosis(setup)
        self._seen: tuple[int, ...] = ()
        """Known once `advice` has begun: finding them can take seconds, which a window cannot spare."""
        self._identifiers = [i for i in self.columns.ignored if names_rows(table.headings[i])]
        # A first column that is no identifier may be a misspelt test, so it is still named as ignored.
        kept = {0, *headed_like_counts(table), *self._identifiers}
        self.copied = (*(i for i in self.columns.ignored if i in kept), *self.columns.diagnoses)
        """The columns that go into the results as they are, so that the rows can be told apart."""

    @property
    def remarks(self) -> list[str]:
        own = self._cohort.own_columns
        notes = {
            "Ignored, as no test has that name": [
                i for i in self.columns.ignored if i not in own and i not in self._identifiers
            ],
            "Not entered, as it is what is to be found out": [] if own else list(self.columns.diagnoses),
        }
        return [
            *self.table.remarks,
            *self.columns.remarks,
            *on_seen_rows(len(self._seen), self.table),
            *(
                f"{text}: {first_few([self.table.headings[i] for i in columns], most=40)}."
                for text, columns in notes.items()
                if columns
            ),
        ]

    def advice(self, only: int | None = None) -> Iterator[RowAdvice]:
        """`only` is the number of a row."""
        self._seen = recognise(self._cohort).seen
        rows = [row for row in self.table.rows if only in (None, row.number)]
        # The model's uncertainty takes far longer than the assessment, so one pass would gain nothing.
        for read, found in assess_rows(
            self._cohort, rows, self._described, self._criterion, not self._uncertainty, self._limits
        ):
            if isinstance(found, WorkupError):
                yield self._refused(read, found)
            else:
                yield found(read.row, skipped=read.skipped)

    def case(self, number: int) -> Case:
        """The row with this number in the `Row` column. Its notes say where it is from and what it lacks."""
        if (row := next((row for row in self.table.rows if row.number == number), None)) is None:
            first, last = self.table.rows[0].number, self.table.rows[-1].number
            raise WorkupError(f"{self.table.name} has no row {number}. Its rows are {first} to {last}.")
        read = self._cohort.read(row)
        named = (row.as_written(i).strip() for i in self.copied if names_rows(self.table.headings[i]))
        notes = [f"Row {number} of {self.table.name}.", *(f"Entered without {why}" for why in read.skipped)]
        name = next(filter(None, named), f"Row {number}")
        case = replace(
            case_of(self._cohort, read), name=name, notes=" ".join(notes), criterion=self._criterion
        )
        return recorded(Case(self.setup), case)

    def _refused(self, read: RowCase, error: WorkupError) -> RowAdvice:
        """Conditions that must not be missed need no SDP, so they are named even if that is too large."""
        advice = RowAdvice(read.row, problem=refusal(error, self.setup).removeprefix("Not entered. "))
        if not (isinstance(error, TooLarge) and self.setup.must_not_miss):
            return advice
        try:
            current = decide(case_of(self._cohort, read))
        except TooLarge:
            return advice
        caution, alerts = " ".join(alert_sentences(current)), alert_figures(current)
        return replace(advice, skipped=read.skipped, caution=caution, must_not_miss=alerts)

    def _described(self, assessment: Assessment) -> partial[RowAdvice]:
        """All of a row's advice but the row itself, which several may share."""
        current, said, reason = assessment.current, verdict(assessment), assessment.stopping.reason
        test = assessment.recommended_test
        tests, top = assessment.order_now or filter(None, [test]), assessment.next_test
        found = model_uncertainty(current) if self._uncertainty else None
        span = found.probabilities.get(current.query_condition) if found else None
        return partial(
            RowAdvice,
            instruction=instruction(assessment),
            decision=action_label(self.setup, assessment.decision),
            condition=condition_label(self.setup, current.query_condition),
            probability=current.probabilities[current.query_condition],
            sdp=assessment.sdp,
            status=said.headline,
            next_test="; ".join(self.setup.network[name].label for name in tests),
            stop_reason=reason.value if reason else None,
            grounds=said.sentence,
            caution=f"{said.caution} {found.problem}".strip() if found else said.caution,
            model_low=span.low if span else None,
            model_high=span.high if span else None,
            same_decision=found.same_decision if found else None,
            must_not_miss=alert_figures(current),
            probabilities={
                label: current.probabilities[one]
                if one in current.probabilities
                else current.posterior[one.variable][one.states[0]]
                for label, one in self._diagnoses.items()
            },
            posterior=current.posterior,
            chance_of_fixing=top.chance_of_fixing if top and top.repair and top.name == test else None,
            cost_of_repair=_cost_of_repair(assessment),
        )

    def csv(self, results: Iterable[RowAdvice]) -> str:
        rows = ([_shortened(cell) for cell in self.cells(one)] for one in results)
        return csv_text([self.headings, *rows], line_end="\n")

    @property
    def headings(self) -> list[str]:
        return [
            *("Row", *(self.table.headings[i] for i in self.copied), "Instruction", "Instruction is"),
            *("Decision", "Condition", "Probability"),
            *("SDP", "SDP low", "SDP high", "SDP is", "Status", "Next test", "Problem", "Skipped"),
            *("Grounds", "Caution"),
            *("Chance of fixing", "Expected cost of repair", "Expected cost is") * bool(self.setup.repairs),
            *("Model low", "Model high", "Decision would hold") * self._uncertainty,
            *[MUST_NOT_MISS] * bool(self.setup.must_not_miss),
            *(f"P({label})" for label in self._diagnoses),
        ]

    def cells(self, one: RowAdvice) -> list[object]:
        sdp, cost = one.sdp, one.cost_of_repair
        how_sure = [sdp.value, sdp.low, sdp.high, _kind(sdp)] if sdp else [None] * 4
        return [
            *(one.row.number, *(one.row.as_written(i) for i in self.copied)),
            *((one.instruction.text, one.instruction.kind) if one.instruction else ("", "")),
            *(one.decision, one.condition, one.probability, *how_sure, one.status, one.next_test),
            *(one.problem, " ".join(one.skipped), one.grounds, one.caution),
            *(one.chance_of_fixing, cost and cost.value, cost and _kind(cost)) * bool(self.setup.repairs),
            *(one.model_low, one.model_high, one.same_decision) * self._uncertainty,
            *["; ".join(one.must_not_miss)] * bool(self.setup.must_not_miss),
            *map(one.probabilities.get, self._diagnoses),
        ]

    def check_destination(self, path: Path) -> None:
        self.table.refuse_to_overwrite(path)
        if path.suffix.lower() != ".csv":
            raise UnwritableFile(f"{path}: The results are CSV, so the name must end in .csv.")

    def save(self, results: Iterable[RowAdvice], path: Path) -> None:
        self.check_destination(path)
        write_atomically(path, csv_file(self.csv(results)))


def _shortened(cell: object) -> object:
    """Without the noise of inference in a float's last digits. What is not certain never becomes 1."""
    if not isinstance(cell, float):
        return cell
    short = significant(cell, 12)
    return cell if short == 1 and 1 - cell > 1e-15 else short


def _kind(figure: Estimate) -> str:
    return "exact" if figure.exact else "estimated"


def _cost_of_repair(assessment: Assessment) -> Estimate | None:
    if not assessment.case.setup.repairs or assessment.no_plan:
        return None
    return assessment.plan.value if assessment.plan else Estimate.exactly(assessment.loss_on_stopping)


def _every_diagnosis(setup: Setup) -> dict[str, Condition]:
    """By label: each state of the rule's one target, and every other condition that the setup shows."""
    target = setup.losses.sole_target
    states = [Condition(target, (state,)) for state in setup.network[target].states] if target else []
    conditions = list(dict.fromkeys([*states, *setup.conditions]))
    labels = [condition_label(setup, one) for one in conditions]
    return {
        label if labels.count(label) == 1 else f"{one.variable} = {' or '.join(one.states)}": one
        for label, one in zip(labels, conditions, strict=True)
    }
