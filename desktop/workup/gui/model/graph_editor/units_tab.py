"""The selected variable's unit, its other units, and the limits past which a value is questioned."""

import math

from PySide6.QtWidgets import QWidget

from workup.editing import states
from workup.gui.editor.grid import Fixed, Grid, read
from workup.gui.model.graph_editor.part import Editing, editing_grid, field
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import label
from workup.model.errors import InvalidSetup
from workup.model.ranges import Bounds, OtherUnit, Scale
from workup.model.setup import Setup
from workup.tables.numbers import parse_number


class UnitsTab(QWidget):
    def __init__(self, page: Editing) -> None:
        super().__init__()
        self._page, self.unit = page, field("Unit", self._set_unit)
        self.unit.setPlaceholderText("None given")
        self.others = editing_grid("Other units", page, self._enter)
        self.limits = editing_grid("Limits", page, self._enter)
        self.formula = label(role="caption", wrap=True)
        self.limits.setFixedHeight(3 * self.limits.verticalHeader().defaultSectionSize() + 8)
        asks = label("Workup asks before it enters a value outside either.", "caption", True)
        body = column(row(label("Unit"), (self.unit, 1)), (self.others, 1), self.formula, self.limits, asks)
        lay_out(self, body, ends=6)

    def refresh(self) -> None:
        variable, scale = self._page.variable, self._page.variable.scale
        units = [
            [name, _text(factor), _text(offset) * bool(offset)] for name, factor, offset in scale.other_units
        ]
        self.others.refill(["Other unit", "Factor", "Offset"], [*units, ["", "", ""]])
        self.limits.refill(
            ["Values", "From", "To"],
            [[Fixed("Plausible"), *map(_text, scale.plausible)], [Fixed("Usual"), *map(_text, scale.usual)]],
        )
        self.unit.setText(variable.unit)
        self.formula.setText(
            f"Value in the other unit = factor × value in {variable.unit or 'the unit'} + offset."
            if any(variable.ranges)
            else "To take typed values, it needs ranges: give From and Below under States."
        )

    def _set_unit(self, unit: str) -> None:
        before = self._page.variable
        changed = self._page.change(
            f"the unit of {before.label}", lambda setup: states.set_ranges(setup, before.name, unit=unit)
        )
        if changed and before.unit and any(before.ranges):
            self._page.tell("The ranges, factors and limits were not converted. Check them.")

    def _enter(self) -> None:
        """What is refused stays in the grids, so that a row can be typed cell by cell."""

        def edit(setup: Setup) -> Setup:
            return states.set_scale(setup, self._page.name, self._scale())

        self._page.change(f"the units of {self._page.variable.label}", edit)

    def _scale(self) -> Scale:
        def number(grid: Grid, at: int, across: int, otherwise: float) -> float:
            text = grid.text(at, across)
            return read(parse_number, text, grid.text(at, 0)) if text else otherwise

        units, known = [], len(self._page.variable.scale.other_units)
        for at in range(self.others.rowCount()):
            name, factor = self.others.text(at, 0), self.others.text(at, 1)
            if name and factor:
                units.append(OtherUnit(name, number(self.others, at, 1, 1), number(self.others, at, 2, 0)))
            elif name or (factor and at >= known):  # emptying a unit's name removes it
                raise InvalidSetup("Give the unit's name and its factor.")
        plausible, usual = (
            Bounds(number(self.limits, at, 1, -math.inf), number(self.limits, at, 2, math.inf))
            for at in (0, 1)
        )
        return Scale(tuple(units), plausible, usual)


def _text(number: float) -> str:
    return repr(float(number)).removesuffix(".0") if math.isfinite(number) else ""
