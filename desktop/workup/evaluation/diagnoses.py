"""The true diagnosis of a case: how a table gives it, and which decisions are right for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

import numpy as np

from workup.entry.rows import Columns, is_function_of_parent, match_columns
from workup.model.arrays import Flags, Floats
from workup.model.errors import InvalidFinding, InvalidSetup
from workup.model.labels import first_few, remark_on
from workup.model.network import Variable
from workup.model.rules import FaultsRule
from workup.model.setup import Setup
from workup.tables.polarity import condition_among
from workup.tables.spellings import categories, codes, result_named
from workup.tables.table import InvalidTable, Row, Table


@dataclass(frozen=True, eq=False)
class Diagnoses:
    """Those that a rule with one target tells apart."""

    target: Variable
    groups: tuple[tuple[str, ...], ...]
    """The target's states that make up each. A threshold rule sums several."""
    present: int | None
    """The index of the condition, where there are two."""
    right: Flags
    """Whether each action (row) is right for each diagnosis (column)."""

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(" or ".join(map(self.target.label_of, group)) for group in self.groups)

    def index_of(self, state: str) -> int:
        return next(index for index, group in enumerate(self.groups) if state in group)

    def probabilities(self, posterior: Mapping[str, float]) -> tuple[float, ...]:
        """A model that was refitted without any case of a diagnosis gives it 0."""
        return tuple(min(1.0, sum(posterior.get(state, 0.0) for state in group)) for group in self.groups)


def diagnoses_of(setup: Setup) -> Diagnoses:
    if (name := setup.losses.sole_target) is None:
        labels = [setup.network[target].label for target in setup.losses.targets]
        raise InvalidSetup(
            "Validation compares each decision with one recorded diagnosis, and this setup's decision "
            + (f"rests on {first_few(labels)}. " if labels else "rests on no diagnosis. ")
            + "Validate a setup whose rule has a single target."
        )
    target, present = setup.network[name], None
    groups: list[tuple[str, ...]] = [(state,) for state in target.states]
    if len(setup.weighed) == 1:
        inside = setup.weighed[0].states
        others = tuple(state for state in target.states if state not in inside)
        groups = sorted(filter(None, [others, inside]), key=lambda group: target.index_of(group[0]))
        present = groups.index(inside)
    elif len(groups) == 2:
        # `most-probable` names no condition. Where the names do not tell either, both are scored.
        present = condition_among(target.states, target.name)
    beliefs = np.array([certain_belief(setup, {name: group[0]}) for group in groups]).T
    return Diagnoses(target, tuple(groups), present, right_actions(setup, beliefs))


def certain_belief(setup: Setup, truth: Mapping[str, str]) -> Floats:
    """The belief that gives probability 1 to the true state of each target."""
    network, losses = setup.network, setup.losses
    parts = [np.zeros(term.table.shape[1:]) for term in losses.terms]
    for part, scope in zip(parts, losses.scopes, strict=True):
        part[tuple(network[name].index_of(truth[name]) for name in scope)] = 1
    return np.concatenate([part.reshape(-1) for part in parts])


def right_actions(setup: Setup, certain_beliefs: Floats) -> Flags:
    """By action and case: whether the action has the least loss, or names a fault that is present."""
    loss = setup.losses.expected(certain_beliefs)
    if isinstance(setup.rule, FaultsRule):
        present = loss[: len(setup.rule.faults)] == 0
        return np.vstack([present, ~present.any(axis=0)])[: len(loss)]
    return setup.losses.tied(loss)


def probability_of_being_right(setup: Setup, beliefs: Floats) -> Floats | None:
    """By action and future. None where that takes a joint posterior over several terms of the loss."""
    losses = setup.losses
    if isinstance(setup.rule, FaultsRule):
        return 1 - losses.expected(beliefs) if setup.rule.floor is None else None
    if len(losses.terms) > 1:
        return None
    return np.asarray(losses.tied(losses.matrix) @ beliefs)


def with_target_column(setup: Setup, table: Table, name: str) -> Table:
    """The table with that column headed like the target, so that every later step finds it."""
    column, target = table.column(name), diagnoses_of(setup).target
    matched = match_columns(setup, table).readers
    if column in matched and matched[column].variable.name != target.name:
        raise InvalidTable(
            f"“{table.headings[column]}” gives {matched[column].variable.label} in this model, "
            f"so it cannot hold the true state of {target.label}."
        )
    headings = [
        f"other {heading}" if i in matched and matched[i].variable.name == target.name else heading
        for i, heading in enumerate(table.headings)
    ]
    headings[column] = target.name
    return replace(table, headings=tuple(headings))


class Truths:
    """Reads the columns of true diagnoses. `present` names those that count as having the condition."""

    def __init__(self, setup: Setup, table: Table, columns: Columns, present: Sequence[str]) -> None:
        self._setup, self._table, self._columns = setup, table, columns
        targets = [setup.network[name] for name in setup.losses.targets]
        # A class is known from its hypothesis, and a target that can be tested is among the findings.
        self._classes = [target for target in targets if is_function_of_parent(target)]
        names = {*setup.losses.targets, *(target.parents[0] for target in self._classes)}
        self._readers = {
            i: reader
            for i, reader in columns.readers.items()
            if i in columns.diagnoses or reader.variable.name in names
        }
        self.column = self._column_of_target()
        """That of the rule's one target, or of the hypothesis that fixes it. None if there is none."""
        self.grouped: dict[str, str] = {}
        """The target's state for each cell, where the table's diagnoses are grouped as present or absent."""
        self.remarks = [remark for reader in columns.diagnoses.values() for remark in reader.remarks]
        if present := present or self._grouped_in_the_build():
            self._group(present)

    def of(self, row: Row) -> tuple[dict[str, str], tuple[str, ...]]:
        """The recorded state of each variable, and why any cell could not be read."""
        truth, unread = {}, []
        for column, reader in self._readers.items():
            if reader.lacks_diagnosis(row):
                continue
            if column == self.column and (state := self.grouped.get(row.cells[column])):
                truth[self._setup.losses.targets[0]] = state
                continue
            try:
                if (finding := reader.diagnosis(row)) and finding.state_index is not None:
                    truth[reader.variable.name] = reader.variable.states[finding.state_index]
            except InvalidFinding as error:
                unread.append(str(error))
        for target in self._classes:
            if target.name not in truth and (parent := target.parents[0]) in truth:
                hypothesis = self._setup.network[parent].index_of(truth[parent])
                truth[target.name] = target.states[target.cpt[hypothesis].argmax()]
        return truth, tuple(unread)

    @property
    def merges_states(self) -> bool:
        """Whether the grouping leaves open which of several states of the target a case has."""
        return bool(self.grouped) and len(diagnoses_of(self._setup).target.states) > 2

    def required_column(self) -> int:
        if self.column is None:
            table, label = self._table, diagnoses_of(self._setup).target.label
            spare = first_few([table.headings[i] for i in self._columns.ignored], most=40)
            raise InvalidTable(
                f"No column of {table.name} is named like {label}, so the true diagnoses are not known. "
                + (f"Choose their column (--target) from: {spare}." if spare else "Add a column with them.")
            )
        return self.column

    def _column_of_target(self) -> int | None:
        if (target := self._setup.losses.sole_target) is None:
            return None
        by_name = {reader.variable.name: i for i, reader in self._readers.items()}
        names = [target, *(one.parents[0] for one in self._classes)]
        return next((by_name[name] for name in names if name in by_name), None)

    def _grouped_in_the_build(self) -> tuple[str, ...]:
        """Empty if this table gives the model's own two states, and not the diagnoses that were grouped."""
        training, column = self._setup.training, self.column
        if not (training and training.present and training.target == self._setup.losses.sole_target):
            return ()
        if column is None or diagnoses_of(self._setup).present is None:
            return ()
        named = tuple(name for name in training.present if result_named(name, self._table.cells(column)))
        return training.present if named or not self._names_states(column) else ()

    def _names_states(self, column: int) -> bool:
        """Whether every diagnosis in the column is a state of the model."""
        reader = self._readers[column]
        try:
            for row in filterfalse(reader.lacks_diagnosis, self._table.rows):
                reader.finding(row)
        except InvalidFinding:
            return False
        return True

    def _group(self, present: Sequence[str]) -> None:
        diagnoses, column = diagnoses_of(self._setup), self.required_column()
        cells = [
            "" if self._readers[column].lacks_diagnosis(row) else row.cells[column]
            for row in self._table.rows
        ]
        if diagnoses.present is None:
            raise InvalidSetup("--present is for a setup that weighs one condition against its absence.")
        found, named = categories(cells), {name: result_named(name, cells) for name in present}
        training = self._setup.training
        unknown = [name for name, result in named.items() if result is None]
        # A later table need not have every diagnosis that the build grouped.
        if unknown and not (training and training.present == present):
            raise InvalidTable(
                f"No case has “{unknown[0]}”. The diagnoses are: {first_few(list(found.values()))}."
            )
        inside = [result in named.values() for result in found]
        states = {
            True: diagnoses.groups[diagnoses.present][0],
            False: diagnoses.groups[1 - diagnoses.present][0],
        }
        self.grouped = {
            cell: states[inside[code]] for cell, code in zip(cells, codes(cells, found), strict=True) if cell
        }
        for word, side in (("present", True), ("absent", False)):
            spellings = (text for text, has in zip(found.values(), inside, strict=True) if has == side)
            self.remarks += remark_on(f"Counted as {word}: {{}}.", spellings)
