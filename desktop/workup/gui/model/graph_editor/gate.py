"""A noisy-OR as a list of causes and their strengths."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from workup.editing.auxiliary_parents import full_table
from workup.editing.binary_tests import present_state
from workup.editing.checks import RefusedEdit
from workup.editing.noisy_or import NoisyOr, noisy_or_of, set_noisy_or, through_largest
from workup.gui.editor.grid import Fixed, read
from workup.gui.model.graph_editor.part import Editing, editing_grid, per_cent
from workup.gui.widgets.layouts import column, lay_out
from workup.gui.widgets.text import label
from workup.model.setup import Setup
from workup.tables.numbers import parse_percentage


def gate_of(setup: Setup, name: str) -> NoisyOr | None:
    if len(states := setup.network[name].states) != 2:
        return None
    likely = states[present_state(setup, name) or 0]
    return noisy_or_of(setup.network, name, likely) or noisy_or_of(setup.network, name)


def as_gate(setup: Setup, name: str) -> Setup:
    """Keeps the row where the effect is rarest, and those that differ from it in one parent."""
    variable, effect = full_table(setup.network, name), present_state(setup, name) or 0
    absent = variable.cpt[..., 1 - effect]
    most, strengths = float(absent.max()), {}
    for axis, parent in enumerate(variable.parents):
        spared = through_largest(absent, axis) / (most or 1)
        strengths[parent] = dict(zip(setup.network[parent].states, (1 - spared).tolist(), strict=True))
    return set_noisy_or(setup, name, NoisyOr(variable.states[effect], 1 - most, strengths))


class GateForm(QWidget):
    def __init__(self, page: Editing) -> None:
        super().__init__()
        self._page, self._gate = page, NoisyOr("", 0, {})
        self._causes: list[tuple[str, str]] = []
        self.about = label(role="caption", wrap=True)
        self.grid = editing_grid("Strengths of the causes, in per cent", page, self._enter)
        lay_out(self, column(self.about, (self.grid, 1)))

    def show_gate(self, gate: NoisyOr) -> None:
        setup, self._gate, self._causes = self._page.setup, gate, []
        network, at = setup.network, self.grid.currentRow()
        for parent, strengths in gate.strengths.items():
            states = network[parent].states
            present = states[present_state(setup, parent) or 0] if len(states) == 2 else None
            idle = [state for state in states if state not in strengths]
            absent = next((state for state in reversed(idle) if state != present), idle[0])
            self._causes += [(parent, state) for state in states if state != absent]
        causes = [
            f"{network[parent].label}: {network[parent].label_of(state)}" for parent, state in self._causes
        ]
        rows = zip([*causes, "None of these (leak)"], self._strengths(), strict=True)
        self.grid.fill(
            ["Cause", "Strength"], [[Fixed(cause), f"{per_cent(value)}%"] for cause, value in rows]
        )
        self.grid.setCurrentCell(min(max(at, 0), len(causes)), 1)
        effect = self._page.variable.label_of(gate.effect)
        self.about.setText(f"A strength is the chance that this cause alone brings about “{effect}”.")

    def _strengths(self) -> list[float]:
        return [
            *(self._gate.strengths[parent].get(state, 0) for parent, state in self._causes),
            self._gate.leak,
        ]

    def _enter(self) -> None:
        name = self._page.name

        def edit(setup: Setup) -> Setup:
            *values, leak = (
                old
                if (text := self.grid.text(row, 1)) == f"{per_cent(old)}%"
                else read(parse_percentage, text, self.grid.text(row, 0))
                for row, old in enumerate(self._strengths())
            )
            strengths: dict[str, dict[str, float]] = {parent: {} for parent in self._gate.strengths}
            for (parent, state), value in zip(self._causes, values, strict=True):
                strengths[parent][state] = value
            if leak == 1:
                raise RefusedEdit("The leak must be below 100%, or no cause would matter.")
            return set_noisy_or(setup, name, replace(self._gate, leak=leak, strengths=strengths))

        self._page.change(f"the noisy-OR of {self._page.variable.label}", edit)
