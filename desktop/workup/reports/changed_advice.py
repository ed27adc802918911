"""How the advice on a table's rows changes from one model to another."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from workup.model.errors import WorkupError
from workup.model.labels import first_few
from workup.model.setup import Setup
from workup.reports.batch_table import BatchTable, RowAdvice
from workup.tables.table import InvalidTable, Table
from workup.wording.building import skipped_results
from workup.wording.model_changes import Pair
from workup.wording.names import action_label
from workup.wording.numbers import counted

_REPORT_EVERY = 25
_SIDES = "first", "second"

_Said = tuple[object, str]
"""What is compared, and how it reads."""


class Move(NamedTuple):
    """The rows whose advice goes from one thing to another."""

    first: str
    second: str
    rows: tuple[int, ...]

    @property
    def pair(self) -> Pair:
        numbers = first_few([*map(str, self.rows)])
        rows = f"{len(self.rows):,} rows: {numbers}" if self.rows[1:] else f"Row {numbers}"
        return Pair(rows, self.first, self.second)


@dataclass(frozen=True)
class ChangedAdvice:
    table: str
    compared: int
    """How many rows both models could assess."""
    decisions: tuple[Move, ...]
    """The commonest first, like `instructions`."""
    instructions: tuple[Move, ...]
    left_out: dict[int, str]
    """Why each of the other rows was not compared."""
    remarks: tuple[str, ...]

    @property
    def counts(self) -> tuple[int, int]:
        """Of the rows whose decision changes, and of those whose instruction does."""
        return _count(self.decisions), _count(self.instructions)

    @property
    def headline(self) -> str:
        if not any(self.counts):
            return f"No decision or instruction changes in {counted(self.compared, 'row')} of {self.table}."
        decisions, instructions = (f"{count:,}" if count else "none" for count in self.counts)
        return (
            f"Of {counted(self.compared, 'row')} of {self.table}, the decision changes in {decisions}, "
            f"and the instruction in {instructions}."
        )

    @property
    def notes(self) -> list[str]:
        if not self.left_out:
            return list(self.remarks)
        (row, cause), rows = next(iter(self.left_out.items())), counted(len(self.left_out), "row")
        numbers = first_few([*map(str, self.left_out)])
        return [f"Not compared: {rows} ({numbers}). In row {row}, {cause}", *self.remarks]

    @property
    def groups(self) -> dict[str, list[Pair]]:
        """Under their headings: which rows, from what, and to what."""
        moves = {"Decisions that change": self.decisions, "Instructions that change": self.instructions}
        return {heading: [one.pair for one in some] for heading, some in moves.items() if some}


def changing_advice(before: Setup, after: Setup, table: Table) -> Iterator[float | ChangedAdvice]:
    """Yields the share that is done, and lastly the result. Each model assesses the rows as `batch` does."""
    advice: list[list[RowAdvice]] = []
    remarks: dict[str, list[str]] = defaultdict(list)
    for side, setup in zip(_SIDES, (before, after), strict=True):
        try:
            job = BatchTable(setup, table)
        except WorkupError as error:
            raise InvalidTable(f"With the {side} model: {error}") from None
        advice.append(rows := [])
        for one in job.advice():
            rows.append(one)
            if len(rows) % _REPORT_EVERY == 0:
                yield (len(advice) - 1 + len(rows) / len(job.table.rows)) / 2
        for remark in (*job.remarks, *skipped_results((one.row.number, one.skipped) for one in rows)):
            remarks[remark].append(side)
    pairs, left_out = [], {}
    for pair in zip(*advice, strict=True):
        if problems := [
            f"{s} model: {one.problem}" for s, one in zip(_SIDES, pair, strict=True) if one.problem
        ]:
            left_out[pair[0].row.number] = f"with the {problems[0]}"
        else:
            pairs.append(pair)
    if not pairs:
        row, cause = next(iter(left_out.items()))
        raise InvalidTable(f"{table.name}: No row could be compared. In row {row}, {cause}")
    said = (text if sides[1:] else f"With the {sides[0]} model: {text}" for text, sides in remarks.items())
    actions = [{action_label(s, action): action for action in s.model_actions} for s in (before, after)]
    decisions = _moves(pairs, lambda side, one: (actions[side][one.decision], one.decision))
    instructions = _moves(pairs, _instruction)
    yield ChangedAdvice(table.name, len(pairs), decisions, instructions, left_out, tuple(said))


def _instruction(side: int, advice: RowAdvice) -> _Said:
    """By names, so that a new label is no change. Nor are new figures in the same instruction."""
    said = advice.instruction
    assert said
    text = said.order if said.kind != "repair" else f"{said.heading}: {said.headline}"
    warnings = len(advice.must_not_miss)
    text += f", with {counted(warnings, 'warning')}" * bool(warnings)
    step = (frozenset(said.tests), said.action) if said.tests or said.action else said.headline
    return (said.kind, step, said.what_to_do, warnings), text


def _moves(pairs: list[tuple[RowAdvice, ...]], said: Callable[[int, RowAdvice], _Said]) -> tuple[Move, ...]:
    rows = defaultdict(list)
    for first, second in pairs:
        (was, was_text), (now, now_text) = said(0, first), said(1, second)
        if was != now:
            rows[was_text, now_text + " (reworded)" * (was_text == now_text)].append(first.row.number)
    moves = (Move(*texts, tuple(numbers)) for texts, numbers in rows.items())
    return tuple(sorted(moves, key=lambda move: -len(move.rows)))


def _count(moves: tuple[Move, ...]) -> int:
    return sum(len(one.rows) for one in moves)
