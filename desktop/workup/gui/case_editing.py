"""Turns what the user asks of a panel into changes of the case, by way of menus and small forms."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from workup.cases.case import Case
from workup.gui.controller import Change, Controller
from workup.gui.dialogs import in_place
from workup.gui.dialogs.finding_forms import OneOfDialog, likelihood_popup, value_popup
from workup.gui.dialogs.sdp_range import RangeDialog
from workup.gui.widgets.text import literal
from workup.model.conditions import Condition
from workup.model.findings import Finding
from workup.model.pursuit import pursuing, without_pursuit
from workup.model.setup import Setup
from workup.wording.names import condition_label


class CaseEditing(QObject):
    def __init__(self, view: QWidget, controller: Controller) -> None:
        super().__init__(view)
        self._view, self._controller = view, controller

    def observe(self, variable: str, state: str) -> None:
        self._controller.change(lambda case: case.observe(variable, state))

    def enter(self, finding: Finding) -> None:
        self._controller.change(lambda case: case.enter(finding))

    def pursue(self, condition: Condition | None) -> None:
        """None goes back to the setup's own rule."""

        def change(case: Case) -> Case:
            if condition is None:
                return case.with_setup(without_pursuit(case.setup))
            return case.with_setup(
                pursuing(case.setup, condition, condition_label(case.setup, condition, short=True))
            )

        self._controller.change(change)

    def retract(self, variable: str) -> None:
        self._controller.change(lambda case: case.retract(variable))

    def offer(self, name: str, position: QPoint) -> None:
        """The menu of all that can be done with one variable."""
        case = self._controller.case
        variable, finding = case.setup.network[name], case.findings_by_name.get(name)
        test = case.setup.tests_by_name.get(name)
        menu = QMenu(self._view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setAccessibleName(variable.label)

        def add(text: str, change: Change) -> None:
            menu.addAction(literal(text), lambda: self._controller.change(change))

        def add_result(state: str, text: str) -> None:
            add(text, lambda case: case.observe(name, state))

        menu.addAction(literal(test.question if test and test.question else variable.label)).setEnabled(False)
        for index, (state, text) in enumerate(zip(variable.states, variable.state_labels, strict=True)):
            add_result(state, f"{text}  ✓" if finding and finding.state_index == index else text)
        menu.addSeparator()
        if any(variable.ranges):
            menu.addAction(
                "Type the value…", lambda: value_popup(self._view, variable, self.enter).open_at(position)
            )
        if len(variable.states) > 2 and not variable.decision:
            excluding = menu.addMenu("Not this")
            for state, text in zip(variable.states, variable.state_labels, strict=True):
                rest = Finding.one_of(variable, set(variable.states) - {state})
                excluding.addAction(literal(text), partial(self.enter, rest))
            menu.addAction(
                "One of these…", lambda: OneOfDialog(self._view, variable, finding, self.enter).open()
            )
        if not variable.decision:
            menu.addAction(
                "Uncertain result…",
                lambda: likelihood_popup(self._view, variable, finding, self.enter).open_at(position),
            )
        menu.addSeparator()
        if finding:
            add("Retract", lambda case: case.retract(name))
        if test and name not in case.resulted:
            ordered, gone = name in case.pending, name in case.unavailable
            add(
                "Cancel the order" if ordered else "Ordered, result pending",
                lambda case: case.with_pending(name, not ordered),
            )
            add(
                "Available again" if gone else "Unavailable",
                lambda case: case.with_unavailable(name, not gone),
            )
        if test:
            menu.addAction("Change the cost…", lambda: self.edit_cost(name, position))
        menu.popup(position)
        menu.setActiveAction(menu.actions()[1])

    def edit_thresholds(self, beside: QWidget) -> None:
        in_place.thresholds_popup(self._view, self._controller.case.setup, self.adopt_setup).open_at(
            _below(beside)
        )

    def edit_stop(self, beside: QWidget) -> None:
        in_place.stop_popup(self._view, self._controller.case.setup, self.adopt_setup).open_at(_below(beside))

    def edit_cost(self, test: str, position: QPoint) -> None:
        in_place.cost_popup(self._view, self._controller.case.setup, test, self.adopt_setup).open_at(position)

    def choose_range(self) -> None:
        def adopt(tests: list[str] | None) -> None:
            self._controller.change(lambda case: case.ranging_over(tests))

        RangeDialog(self._view, self._controller.case, adopt).open()

    def adopt_setup(self, setup: Setup) -> None:
        self._controller.change(lambda case: case.with_setup(setup))


def _below(widget: QWidget) -> QPoint:
    return widget.mapToGlobal(widget.rect().bottomLeft())
