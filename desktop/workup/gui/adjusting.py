"""The menu and forms for the figures that hold for this case only."""

from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QWidget

from workup.advice.sensitivity.figures import Figure, FigureKind
from workup.casework.adjustments import Adjusted, Adjustment, can_price_waiting, typed_pretests
from workup.casework.case import Case
from workup.gui.controller import Controller
from workup.gui.dialogs import in_place
from workup.gui.widgets.menus import below, popup_menu
from workup.gui.widgets.text import literal
from workup.model.conditions import Condition
from workup.model.rules import ThresholdRule
from workup.wording.adjustments import THIS_CASE_ONLY, adjustment_text


class Adjusting(QObject):
    def __init__(self, view: QWidget, controller: Controller) -> None:
        super().__init__(view)
        self._view, self._controller = view, controller

    def offer(self, beside: QWidget) -> None:
        case, change, position = self._controller.case, self._controller.change, below(beside)
        current = self._controller.advice.current
        menu = popup_menu(self._view, THIS_CASE_ONLY)
        menu.addAction(THIS_CASE_ONLY).setEnabled(False)
        condition = current.query_condition if current else case.setup.weighed[0]
        menu.addAction("Pre-test probability…", partial(self.edit_pretest, condition, position))
        if isinstance(case.setup.rule, ThresholdRule):
            menu.addAction("Thresholds…", partial(self.edit_thresholds, beside))
        stopping = "When to give up…" if case.setup.repairs else "When to stop…"
        menu.addAction(stopping, partial(self.edit_stop, beside))
        if can_price_waiting(case.setup):
            menu.addAction("Cost of waiting…", partial(self.edit_waiting, beside))
        menu.addSeparator()
        for one in case.adjustments:
            menu.addAction(literal(f"Reset: {adjustment_text(case, one)}"), partial(self._reset, one))
        if len(case.adjustments) > 1:
            menu.addAction("Reset all", lambda: change(Case.reset))
        menu.popup(position)
        menu.setActiveAction(menu.actions()[1])

    def _reset(self, adjustment: Adjustment) -> None:
        self._controller.change(lambda case: case.reset(adjustment))

    def edit_pretest(self, condition: Condition, position: QPoint) -> None:
        controller = self._controller
        in_place.pretest_popup(self._view, controller.case, condition, controller.change).open_at(position)

    def edit_thresholds(self, beside: QWidget) -> None:
        controller = self._controller
        in_place.thresholds_popup(self._view, controller.case, controller.change).open_at(below(beside))

    def edit_stop(self, beside: QWidget) -> None:
        controller = self._controller
        in_place.stop_popup(self._view, controller.case, controller.change).open_at(below(beside))

    def edit_waiting(self, beside: QWidget) -> None:
        controller = self._controller
        in_place.waiting_popup(self._view, controller.case, controller.change).open_at(below(beside))

    def edit_cost(self, test: str, position: QPoint) -> None:
        controller = self._controller
        in_place.cost_popup(self._view, controller.case, test, controller.change).open_at(position)

    def edit_reason(self, test: str, position: QPoint) -> None:
        controller = self._controller
        in_place.reason_popup(self._view, controller.case, test, controller.change).open_at(position)

    def edit_figure(self, figure: Figure, beside: QWidget) -> bool:
        """Opens the form of a figure that is the case's own. False if it is the model's."""
        case = self._controller.case
        typed = [one for one in typed_pretests(case.adjustments) if one.variable == figure.name]
        own = {one.kind for one in case.adjustments}
        own_rule = case.setup.original_rule or Adjusted.THRESHOLDS in own
        if figure.kind is FigureKind.ENTRY and typed:
            self.edit_pretest(typed[0], below(beside))
        elif figure.kind is FigureKind.THRESHOLD and own_rule:
            self.edit_thresholds(beside)
        elif figure.kind in (FigureKind.COST, FigureKind.WORTH) and case.is_priced_apart(figure.name):
            self.edit_cost(figure.name, below(beside))
        elif Adjusted.GIVE_UP in own and figure.kind is FigureKind.GIVE_UP:
            self.edit_stop(beside)
        elif Adjusted.COST_PER_HOUR in own and figure.kind is FigureKind.COST_PER_HOUR:
            self.edit_waiting(beside)
        else:
            return False
        return True
