"""The grid of repairs by causes, without its widget: its cells, and what typing or pasting does."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from workup.editing.checks import RefusedEdit, prior
from workup.editing.naive_bayes import state_indices
from workup.editing.repairs import remove_repairs, rename_repair, set_repairs
from workup.editing.sheet import Adopt, Changes
from workup.editing.sheet_cells import (
    COST,
    NAME,
    RefusedCell,
    SheetCell,
    SheetLine,
    Unfinished,
    drop_typed,
    heading_of,
)
from workup.editing.tables import sizes_of
from workup.editing.typed_figures import share_text
from workup.editing.typed_tests import TypedEdit, taken_names
from workup.learning.cost_cells import cost_in, split_cost, unit_in_heading
from workup.learning.knowledge.cells import READ_AS_PER_CENT, read_shares
from workup.learning.knowledge.headings import DESCRIPTION, words_of
from workup.learning.repairs.layout import NAMES_REPAIRS, RepairColumns, columns_about_repairs, described_by
from workup.learning.repairs.reading import minutes_of_repair, on_time_units
from workup.model.cost_units import headed
from workup.model.errors import TooLarge, WorkupError
from workup.model.labels import first_few, remark_on
from workup.model.network import Variable
from workup.model.repairs import fixes_of, repair_variable, unfixed_causes
from workup.model.roles import Test
from workup.model.setup import Setup, StopRuleName
from workup.tables.columns import on_unused
from workup.tables.numbers import UnreadableNumber
from workup.tables.table import DASHES, Row, Table, key

ASK_GIVE_UP = "Say what giving up costs: the price of the last resort, such as a service call or a new unit."

Rows = Sequence[Sequence[str]]
_Chances = dict[str, tuple[float, float] | str]
"""The chance and sample size that each text stands for, or why it cannot be read."""


class RepairSheet:
    """A row enters the model as soon as it can be read. Until then it keeps its text, and the cause.

    The first row gives each cause's share of cases, and the last is always an empty one.
    """

    def __init__(self, adopt: Adopt) -> None:
        self._adopt = adopt
        self.setup: Setup
        self.cause: Variable
        self.lines: list[SheetLine] = []
        self.headings: tuple[str, ...] = ()
        self._shares: list[str] = []
        self._unfixed: list[str] = []
        self._earlier_rule: StopRuleName | None = None
        """The stop rule before the first repair was added here."""
        self._burdens: dict[SheetLine, dict[str, Any]] = {}
        """A pasted `harm` and `takes`, which have no cells, until their row enters the model."""

    @property
    def repair_lines(self) -> list[SheetLine]:
        return self.lines[1:-1]

    @property
    def titles(self) -> list[str]:
        """The headings as they are shown."""
        return ["Repair", headed(COST, self.setup.cost_unit), *self.cause.state_labels]

    def show_setup(self, setup: Setup) -> None:
        """Raises `InvalidSetup` if its decision rule allows no repairs."""
        self.cause, self.setup = setup.network[setup.cause], setup
        self.headings = (NAME, COST, *map(heading_of, self.cause.states))
        self._shares = [""] * len(self.cause.states)
        with suppress(TooLarge):
            self._shares = list(map(share_text, prior(setup.network, self.cause.name).tolist()))
        self._unfixed = unfixed_causes(setup.network)
        known = {line.name: line for line in self.repair_lines}
        unfinished = [line for line in self.repair_lines if not line.name]
        self._arrange([*(known.get(name) or SheetLine(name) for name in setup.repairs), *unfinished])

    def forget_typing(self) -> None:
        self.lines, self._earlier_rule, self._burdens = [], None, {}

    def cell(self, row: int, column: int) -> SheetCell:
        line, heading = self.lines[row], self.headings[column]
        if row == 0:
            return self._share_cell(column)
        cell = self._in_model(line, column)
        if heading not in line.typed:
            return cell
        return cell._replace(text=line.typed[heading], tone="refused" if line.at == heading else "")

    def fixes_in_a_line(self, line: SheetLine) -> str:
        """Lists what the repair fixes, for a grid too wide to show its row. Empty if it fixes nothing."""
        fixes = fixes_of(self.setup.network, line.name) if line.name in self.setup.repairs else {}
        listed = "; ".join(f"{self.cause.label_of(cause)} {share_text(p)}" for cause, p in fixes.items())
        return listed and f"“{self._in_model(line, 0).text}” fixes: {listed}"

    def hold_up(self) -> SheetLine | None:
        """The first row that is not in the model. One with a mistake comes before an unfinished one."""
        return min((line for line in self.lines if line.fault), key=lambda line: not line.at, default=None)

    def restore(self, lines: Sequence[SheetLine], headings: Sequence[str]) -> bool:
        """Drops the text of these cells that is not in the model. False if there is none."""
        held = drop_typed(lines, headings)
        self.take([(line, {}) for line in held])
        return bool(held)

    def take(self, changes: Changes, step: str = "", edited: TypedEdit | None = None) -> tuple[str, ...]:
        """All the rows that can be read make one step, with `edited` if given. Returns the remarks."""
        edited, steps = edited or TypedEdit(self.setup), [step] * bool(edited)
        for line, cells in changes:
            shown = {heading: self._in_model(line, at).text for at, heading in enumerate(self.headings)}
            line.typed = line.typed | dict(cells)
            line.keep_only([heading for heading, text in line.typed.items() if text != shown[heading]])
        waiting = [line for line, _ in changes if line.typed or line in self._burdens]
        chances, remarks = _read_together(waiting)
        taken, repairs = taken_names(edited.setup), []
        for line in waiting:
            title = self._in_model(line, 0).text or line.typed.get(NAME, "The new repair")
            try:
                variable, test = self._read(edited.setup, line, chances, taken)
            except WorkupError as error:
                line.fault = f"{title} is not {'changed' if line.name else 'in the model yet'}. {error}"
                line.at = error.heading if isinstance(error, RefusedCell) else ""
                continue
            repairs.append((line, variable, test))
            steps.append(f"{'Change' if line.name else 'Add'} {title}")
            taken[key(line.typed.get(NAME, variable.label))] = variable.name
        if repairs and not edited.setup.repairs:
            self._earlier_rule = edited.setup.stop.rule
        edited = edited.then(TypedEdit(set_repairs(edited.setup, (one[1:] for one in repairs))))
        unpriced = [one.label for line, one, _ in repairs if not line.name and COST not in line.typed]
        remarks = (*remarks, *remark_on("These cost 1 until that is set: {}.", unpriced))
        for line, variable, _ in repairs:
            if line.name and NAME in line.typed:
                edited = edited.then(renamed := rename_repair(edited.setup, line.name, line.typed[NAME]))
                line.name = renamed.renames.variable(line.name)
            line.name = line.name or variable.name
            line.keep_only(())
            self._burdens.pop(line, None)
        self._arrange([*self.lines[1:], *(line for line in waiting if line not in self.lines)])
        if steps:
            self._adopt(step or (steps[0] if len(steps) == 1 else f"Change {len(steps):,} repairs"), edited)
        return (*edited.remarks, *remarks)

    def set_last_resort(self, words: str, cost: str) -> None:
        """Repairs that were waiting for its cost enter the model in the same step."""
        stop = self.setup.stop
        if self.setup.repairs and not cost.strip():
            raise RefusedEdit(ASK_GIVE_UP)
        give_up = self._amount(cost, "Giving up") if cost.strip() else None
        if (changed := replace(stop, give_up=give_up, last_resort=" ".join(words.split()))) != stop:
            edited = TypedEdit(replace(self.setup, stop=changed))
            waiting = [line for line in self.repair_lines if not line.at]
            self.take([(line, {}) for line in waiting], "Change the last resort", edited)

    def remove(self, lines: Sequence[SheetLine]) -> tuple[str, ...]:
        edited = TypedEdit(self.setup)
        if names := [line.name for line in lines if line.name]:
            edited = remove_repairs(self.setup, names)
            if not edited.setup.repairs and self._earlier_rule:
                with suppress(WorkupError):  # its level or prices may have gone since
                    stop = replace(edited.setup.stop, rule=self._earlier_rule)
                    edited = replace(edited, setup=replace(edited.setup, stop=stop))
            labels = [self.setup.network[name].label for name in names]
            self._adopt(f"Remove {first_few(labels, 2)}", edited)
        self._arrange([line for line in self.repair_lines if line not in lines])
        is_last = bool(names) and not edited.setup.repairs
        return (*edited.remarks, *["With no repairs, the rule under Stopping ends the testing."] * is_last)

    def paste(self, rows: Rows, first_row: int, first_column: int) -> tuple[str, ...]:
        """One step. A table with the causes across or down goes by its names; bare cells go at the cursor."""
        if not rows:
            raise RefusedEdit("The clipboard is empty.")
        if upright := self._with_causes_across(rows):
            return self._take_by_names(upright, "Paste repairs")
        if first_column + max(map(len, rows)) > len(self.headings):
            raise RefusedEdit("These cells do not fit from here on. To go by names, copy the causes too.")
        below = self.repair_lines[max(first_row - 1, 0) :]
        lines = [*below, *(SheetLine() for _ in rows[len(below) :])]
        cells = (dict(zip(self.headings[first_column:], row, strict=False)) for row in rows)
        return self.take(list(zip(lines, cells, strict=False)), "Paste repairs")

    def take_table(self, rows: Rows) -> tuple[str, ...]:
        """Takes in a table with its headings, and returns the remarks. Every row must be readable."""
        if (upright := self._with_causes_across(rows)) is None:
            causes = first_few(self.cause.state_labels)
            raise RefusedEdit(f"The table's headings, or its first column, must name the causes: {causes}.")
        remarks = self._take_by_names(upright)
        if line := self.hold_up():
            raise RefusedEdit(line.fault)
        return remarks

    def _with_causes_across(self, rows: Rows) -> Rows | None:
        """None if neither the first row nor the first column names a cause."""
        width, causes = max(map(len, rows)), state_indices(self.cause)
        full = [[*row, *[""] * (width - len(row))] for row in rows]
        for table in (full, list(zip(*full, strict=True))):
            named = (i for i, cell in enumerate(table[0]) if re.fullmatch(NAMES_REPAIRS, words_of(cell)))
            at = next((i for i in named if key(table[0][i]) not in causes), 0)
            corner, others = table[0][at], [*table[0][:at], *table[0][at + 1 :]]
            # Causes may be numbered, and a repair may be called like its cause.
            is_bare = len(table) == 1 or key(corner) in causes or _is_number(corner)
            if not is_bare and any(key(cell) in causes for cell in others):
                if described_by(0, columns_about_repairs(Table("", (corner,), ()))).costs:
                    raise RefusedEdit("The repairs have no names. Head the column of their names Repair.")
                return [[row[at], *row[:at], *row[at + 1 :]] for row in table]
        return None

    def _take_by_names(self, rows: Rows, step: str = "") -> tuple[str, ...]:
        causes, headings, unused = state_indices(self.cause), [NAME], []
        titles = tuple("" if not i or key(title) in causes else title for i, title in enumerate(rows[0]))
        table = Table("", titles, tuple(Row(i, tuple(row)) for i, row in enumerate(rows[1:], start=2)))
        about = columns_about_repairs(table)
        columns = described_by(0, about)
        if columns.chance is not None and any(table.cells(columns.chance)):
            raise RefusedEdit(
                f"Put the figures of “{titles[columns.chance]}” under the causes that they fix."
            )
        for place, title in enumerate(rows[0][1:], start=1):
            heading = self.headings[2 + causes[key(title)]] if key(title) in causes else ""
            if not heading and place not in columns.all and any(table.cells(place)):
                if not any(place in found for found in about) and not re.fullmatch(DESCRIPTION, key(title)):
                    listed = first_few(self.cause.state_labels)
                    raise RefusedEdit(f"There is no cause called “{title}”. The causes are: {listed}.")
                unused.append(place)
            if heading and heading in headings:
                raise RefusedEdit(f"“{title}” is in the table twice.")
            headings.append(heading)
        known = {
            key(text): line
            for line in self.repair_lines
            for text in (line.name, self._in_model(line, 0).text or line.typed.get(NAME))
            if text
        }
        changes: dict[SheetLine, dict[str, str]] = {}
        burdens = {}
        for numbered in table.rows:
            if not any(row := numbered.cells) or row[0] == self._share_cell(0).text:
                continue
            line = known.setdefault(key(row[0]), SheetLine()) if row[0] else SheetLine()
            if line in changes:
                raise RefusedEdit(f"“{row[0]}” is in the table twice.")
            cells = dict(zip(headings, row, strict=True))
            cells[COST] = self._cost_text([(row[i], unit_in_heading(titles[i])) for i in columns.costs])
            skipped = ("", NAME * bool(line.name), COST * (not cells[COST]))
            changes[line] = {heading: text for heading, text in cells.items() if heading not in skipped}
            if given := self._burdens_in(table, numbered, columns):
                burdens[line] = given
        self._burdens |= burdens
        remarks = self.take(list(changes.items()), step)
        return (*remarks, *on_time_units(table, [columns]), *on_unused(table, unused))

    def _burdens_in(self, table: Table, row: Row, columns: RepairColumns) -> dict[str, float]:
        given = {}
        if (i := columns.takes) is not None and row.cells[i] not in ("", *DASHES):
            given["takes"] = minutes_of_repair(table, row, i)
        if (i := columns.harm) is not None and row.cells[i] not in ("", *DASHES):
            what = f"The harm of “{row.cells[0]}”"
            given["harm"] = self._amount(row.cells[i], what, unit_in_heading(table.headings[i]))
        return given

    def _cost_text(self, parts: Sequence[tuple[str, str]]) -> str:
        """The sum of cells, each with the unit of its heading. An unreadable one is kept as typed."""
        amounts = []
        for text, unit in (part for part in parts if part[0] not in ("", *DASHES)):
            try:
                amounts.append(self._amount(text, "", unit))
            except RefusedCell:
                return f"{text} {unit}" if unit and _is_number(text) else text
        return f"{math.fsum(amounts):.15g}" if amounts else ""

    def _read(
        self, setup: Setup, line: SheetLine, chances: _Chances, taken: Mapping[str, str]
    ) -> tuple[Variable, Test]:
        typed, label = line.typed, " ".join(line.typed.get(NAME, "").split())
        if label and taken.get(key(label), line.name) != line.name:
            raise RefusedCell(NAME, f"The name “{label}” is taken.")
        name = line.name or label
        old = (
            setup.network[name] if line.name else replace(repair_variable(name, self.cause, {}), label=label)
        )
        test = replace(setup.test(name) if line.name else Test(name), **self._burdens.get(line, {}))
        if COST in typed:
            test = replace(test, cost=self._amount(typed[COST], "Its cost"))
        fixes, sizes = old.cpt[:, 0].copy(), sizes_of(old)
        for place, heading in enumerate(self.headings[2:]):
            if (text := typed.get(heading)) is not None:
                if isinstance(chance := chances[text], str):
                    raise RefusedCell(heading, f"Under {self.cause.state_labels[place]}: {chance}")
                fixes[place], sizes[place] = chance
        if not label and (NAME in typed or not line.name):
            raise RefusedCell(NAME, "Give it a name.") if line.name else Unfinished("Give it a name.")
        if setup.stop.give_up is None:
            raise Unfinished(ASK_GIVE_UP)
        table = np.column_stack([fixes, 1 - fixes])
        variable = replace(old, cpt=table, sample_sizes=sizes)
        return variable if line.name else replace(variable, short_label=label), test

    def _amount(self, text: str, what: str, usual: str = "") -> float:
        """Reads an amount, in the model's unit. `usual` is the unit of a figure that states none."""
        own = self.setup.cost_unit
        figure, unit = split_cost(text)
        figure = figure if unit else figure.strip().removesuffix(own)
        try:
            amount = 0.0 if key(text) == "free" else cost_in(own, figure, unit or usual)
        except UnreadableNumber as error:
            raise RefusedCell(COST, f"{what}: {error}") from None
        if amount < 0:
            raise RefusedCell(COST, f"{what}: a cost is 0 or more.")
        return amount

    def _arrange(self, lines: Sequence[SheetLine]) -> None:
        for line in lines:
            line.keep_only(self.headings)  # text under a cause that has gone could never be mended
        self.lines = [SheetLine(), *(line for line in lines if line.name or line.typed), SheetLine()]

    def _share_cell(self, column: int) -> SheetCell:
        if column < 2:
            return SheetCell("" if column else "Share of cases", fixed=True, tone="heading")
        share = self._shares[column - 2]
        if self.cause.states[column - 2] in self._unfixed:
            return SheetCell(f"{share}, no repair".removeprefix(", "), fixed=True, tone="refused")
        return SheetCell(share, fixed=True, tone="heading")

    def _in_model(self, line: SheetLine, column: int) -> SheetCell:
        """The cell without what is typed over it."""
        if line.name is None or line.name not in self.setup.network:
            return SheetCell(hint=("Type a repair's name", "1", "Such as 80%", "")[min(column, 3)])
        repair = self.setup.network[line.name]
        if column < 2:
            return SheetCell(f"{self.setup.test(line.name).cost:.9g}" if column else repair.label)
        chance, sizes = float(repair.cpt[column - 2, 0]), repair.sample_sizes
        size = math.inf if sizes is None else float(sizes[column - 2])
        return SheetCell(share_text(chance, size) if chance else "")


def gaps_in_repairs(setup: Setup) -> list[str]:
    """What the author of the repairs may have overlooked."""
    if not setup.repairs:
        return []
    network, give_up = setup.network, setup.stop.give_up or 0
    idle = [name for name in setup.repairs if not fixes_of(network, name)]
    dear = [name for name in setup.repairs if setup.cost([name]) + setup.test(name).harm >= give_up]
    unfixed = map(network[setup.cause].label_of, unfixed_causes(network))
    return [
        *remark_on("No cause is fixed by: {}.", (network[name].label for name in idle)),
        *remark_on("Nothing fixes {}: such cases end in the last resort.", unfixed),
        *remark_on("No cheaper than giving up, so never advised: {}.", (network[n].label for n in dear)),
    ]


def _read_together(lines: Sequence[SheetLine]) -> tuple[_Chances, tuple[str, ...]]:
    """Cells that arrive together decide together whether 1 means 1%. Also returns the remarks on that."""
    cells = [(line, heading) for line in lines for heading in line.typed if heading not in (NAME, COST)]
    texts = [line.typed[heading] for line, heading in cells if line.typed[heading]]
    read: _Chances = {"": (0.0, math.inf)}

    def refusal(_: int, place: int, cause: str) -> RefusedEdit:
        read[texts[place]] = cause
        return RefusedEdit(cause)

    while texts := [text for text in texts if text not in read]:
        with suppress(RefusedEdit):
            shares = read_shares([texts], refusal)
            pairs = zip(np.nan_to_num(shares.values[0]).tolist(), shares.sizes[0].tolist(), strict=True)
            read.update(zip(texts, pairs, strict=True))
            for line, heading in cells if READ_AS_PER_CENT in shares.remarks else ():
                # A row that is held back will be read again alone.
                if _is_number(text := line.typed[heading]) and "%" not in text:
                    line.typed[heading], read[f"{text}%"] = f"{text}%", read[text]
            return read, shares.remarks
    return read, ()


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[\d.,]+ ?%?", text))
