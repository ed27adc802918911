"""Turns what the user asks of a card or tab into changes of the case, by way of menus and small forms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QWidget

from workup.casework.case import Case
from workup.casework.outcome import CaseOutcome
from workup.casework.timing import results_of
from workup.gui.adjusting import Adjusting
from workup.gui.controller import Change, Controller
from workup.gui.dialogs.checklist import ChecklistPopup
from workup.gui.dialogs.finding_forms import OneOfDialog, likelihood_popup
from workup.gui.dialogs.finding_list import FindingListDialog
from workup.gui.dialogs.later_result import enter_findings
from workup.gui.dialogs.outcome import OutcomeDialog
from workup.gui.dialogs.sdp_range import RangeDialog
from workup.gui.dialogs.value_popup import ValuePopup
from workup.gui.widgets.menus import popup_menu
from workup.gui.widgets.text import literal
from workup.model.adjusted_cut_offs import with_adjusted_ranges
from workup.model.conditions import Condition
from workup.model.findings import Finding
from workup.model.repairs import FAILED, FIXED
from workup.model.working_diagnosis import with_working_diagnosis, without_working_diagnosis
from workup.wording.burdens import prerequisite_sentence
from workup.wording.guided import order_text
from workup.wording.names import condition_label

_SCROLLS = "QMenu { menu-scrollable: 1; }"


class CaseEditing(QObject):
    def __init__(self, view: QWidget, controller: Controller) -> None:
        super().__init__(view)
        self._view, self._controller = view, controller
        self.adjusting = Adjusting(view, controller)

    def observe(self, variable: str, state: str) -> None:
        self.enter(Finding.result(self._controller.case.setup.network[variable], state))

    def enter(self, finding: Finding) -> None:
        enter_findings(self._view, self._controller, [finding])

    def enter_text(self, text: str) -> None:
        FindingListDialog(self._view, self._controller, text).open()

    def pursue(self, condition: Condition | None) -> None:
        """None goes back to the setup's own rule."""

        def change(case: Case) -> Case:
            if condition is None:
                return case.with_setup(without_working_diagnosis(case.setup))
            return case.with_setup(
                with_working_diagnosis(
                    case.setup, condition, condition_label(case.setup, condition, short=True)
                )
            )

        self._controller.change(change)

    def retract(self, variable: str) -> None:
        self._controller.change(lambda case: case.retract(variable))

    def mark_ordered(self, tests: tuple[str, ...]) -> None:
        self._controller.change(lambda case: case.with_pending(tests))

    def offer(self, name: str, position: QPoint) -> None:
        """The menu of all that can be done with one variable."""
        case = self._controller.case
        variable = with_adjusted_ranges(case.setup.network, name, case.findings_by_name)
        finding, test = case.findings_by_name.get(name), case.setup.tests_by_name.get(name)
        menu = popup_menu(self._view, variable.label)

        def add(text: str, change: Change) -> None:
            menu.addAction(literal(text), lambda: self._controller.change(change))

        unit = f" ({variable.unit or 'the model gives no unit'})" * any(variable.ranges)
        heading = test.question if test and test.question else variable.label
        menu.addAction(literal(heading + unit)).setEnabled(False)
        if test and (prerequisite := prerequisite_sentence(case, name)):
            menu.addAction(literal(prerequisite)).setEnabled(False)
        if variable.checklist:
            menu.addAction("Fill in the checklist…", lambda: self.fill_in_checklist(name, position))
        for index, (state, text) in enumerate(zip(variable.states, variable.state_labels, strict=True)):
            tick = "  ✓" if finding and finding.state_index == index else ""
            menu.addAction(literal(text + tick), partial(self.observe, name, state))
        menu.addSeparator()
        if any(variable.ranges):
            menu.addAction(
                "Type the value…",
                lambda: ValuePopup(self._view, variable, self.enter, test.question if test else "").open_at(
                    position
                ),
            )
        if len(variable.states) > 2 and not variable.decision:
            excluding = menu.addMenu("Not this")
            for state, text in zip(variable.states, variable.state_labels, strict=True):
                rest = Finding.one_of(variable, set(variable.states) - {state})
                excluding.addAction(literal(text), partial(self.enter, rest))
            menu.addAction(
                "One of these…", lambda: OneOfDialog(self._view, variable, finding, self.enter).open()
            )
        if not (variable.decision or variable.repair):
            menu.addAction(
                "Uncertain result…",
                lambda: likelihood_popup(self._view, variable, finding, self.enter).open_at(position),
            )
        menu.addSeparator()
        if finding:
            followed = len(results_of(case, name)) > 1
            add("Retract the latest result" if followed else "Retract", lambda case: case.retract(name))
        if test and name not in case.resulted:
            ordered, gone = name in case.pending, name in case.unavailable
            add(order_text(variable, ordered), lambda case: case.with_pending(name, not ordered))
            add(
                "Available again" if gone else "Unavailable",
                lambda case: case.with_unavailable(name, not gone),
            )
            reason = case.reasons.get(name)
            menu.addAction(
                literal(f"Unavailable: {reason}…") if reason else "Unavailable, with a reason…",
                lambda: self.adjusting.edit_reason(name, position),
            )
        if test:
            menu.addAction("Cost or harm for this case…", lambda: self.adjusting.edit_cost(name, position))
        menu.popup(position)
        menu.setActiveAction(menu.actions()[1])

    def offer_repairs(self, repairs: Sequence[str], position: QPoint) -> None:
        """The menu for a repair that was tried unasked. One click says that it failed, as most do."""
        network, menu = self._controller.case.setup.network, popup_menu(self._view, "Other repairs")
        menu.setStyleSheet(_SCROLLS)
        menu.addAction("Still faulty after").setEnabled(False)
        for name in repairs:
            menu.addAction(literal(network[name].label), partial(self.observe, name, FAILED))
        fixed = menu.addMenu("Fixed by")
        menu.insertMenu(menu.actions()[0], fixed)
        menu.insertSeparator(menu.actions()[1])
        for name in repairs:
            fixed.addAction(literal(network[name].label), partial(self.observe, name, FIXED))
        menu.popup(position)

    def fill_in_checklist(self, name: str, position: QPoint) -> None:
        case = self._controller.case
        ChecklistPopup(self._view, case.setup.network[name], case.findings_by_name, self.enter).open_at(
            position
        )

    def ask_outcome(self, then: Callable[[], None] = lambda: None) -> None:
        """`then` runs once the case has the outcome, or has lost it."""
        controller = self._controller

        def record(outcome: CaseOutcome | None) -> None:
            controller.change(lambda case: replace(case, outcome=outcome))
            controller.after_changes(then)

        controller.after_changes(lambda: OutcomeDialog(self._view, controller.case, record).open())

    def range_over(self, tests: Sequence[str] | None) -> None:
        self._controller.change(lambda case: case.ranging_over(tests))

    def choose_range(self) -> None:
        RangeDialog(self._view, self._controller.case, self.range_over).open()
