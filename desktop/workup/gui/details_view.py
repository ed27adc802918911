"""The Details view of a case: the cards and tabs for an analyst."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workup.casework.case import Case
from workup.gui.advising import Advice
from workup.gui.cards.decision import DecisionCard
from workup.gui.cards.differential import DifferentialCard
from workup.gui.cards.lead_line import LeadLine
from workup.gui.cards.next_tests import NextTestsCard
from workup.gui.cards.sdp import SdpCard
from workup.gui.case_editing import CaseEditing
from workup.gui.controller import Controller
from workup.gui.plot_saving import Tell, offer_saving
from workup.gui.tabs.evolution import EvolutionTab
from workup.gui.tabs.network import NetworkTab
from workup.gui.tabs.notes import NotesTab
from workup.gui.tabs.panel import PanelTab
from workup.gui.tabs.plan import PlanTab
from workup.gui.tabs.selected_test import SelectedTestTab
from workup.gui.tabs.why import WhyTab
from workup.gui.uncertainty import Uncertainties
from workup.gui.widgets.card import Card
from workup.gui.widgets.controls import splitter, tab_widget
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.menus import WindowKeys
from workup.gui.widgets.text import button

_GUTTER, _LOWEST_TABS = 10, 70


class DetailsView(QWidget):
    def __init__(
        self, controller: Controller, editing: CaseEditing, uncertainties: Uncertainties, tell: Tell
    ) -> None:
        super().__init__()
        self._controller, self._editing, self._uncertainties = controller, editing, uncertainties
        self._shown = Advice()
        self.decision, self.sdp, self.differential = DecisionCard(), SdpCard(), DifferentialCard()
        self.lead, self.next_tests = LeadLine(), NextTestsCard()
        self.evolution = EvolutionTab()
        worker = controller.side_worker
        self.why, self.plan, self.selected_test = WhyTab(worker), PlanTab(worker), SelectedTestTab(worker)
        self.panel, self.network, self.notes = PanelTab(worker), NetworkTab(worker), NotesTab()
        self._advice_tabs = (self.why, self.selected_test, self.panel, self.plan, self.network)
        pages = {
            "Evolution": self.evolution,
            "Why": self.why,
            "Plan": self.plan,
            "Selected test": self.selected_test,
            "Panel": self.panel,
            "Network": self.network,
            "Notes": self.notes,
        }
        self.tabs = tab_widget("Details", pages)
        self.tabs.tabBar().setAccessibleName("Details")
        self.enlarge = button("Enlarge", "link", "Give the tabs more room")
        self.enlarge.setCheckable(True)
        self.enlarge.toggled.connect(self._enlarge)
        self.tabs.setCornerWidget(self.enlarge)
        self._lay_out()
        self._connect()
        self.network.told.connect(tell)
        offer_saving(self, tell)
        WindowKeys(self)

    def _lay_out(self) -> None:
        lower = Card("Details")
        lay_out(lower, column(self.tabs), sides=15, ends=7)
        lower.setMinimumHeight(_LOWEST_TABS)  # the tabs give way, so that a warning never enlarges the window
        self.rows = splitter({self.next_tests: 1, lower: 1}, [276, 234], _GUTTER, Qt.Orientation.Vertical)
        top = row((self.decision, 30), (self.sdp, 42), (self.differential, 28), spacing=_GUTTER)
        lay_out(self, column(column(self.lead, top, spacing=4), (self.rows, 1), spacing=_GUTTER))

    def _enlarge(self, enlarged: bool) -> None:
        self.next_tests.setVisible(not enlarged)
        self.enlarge.setText("Show the tests again" if enlarged else "Enlarge")

    def _connect(self) -> None:
        controller, editing, table = self._controller, self._editing, self.next_tests.table
        self.decision.edit_thresholds.connect(editing.adjusting.edit_thresholds)
        self.decision.adjust_wanted.connect(editing.adjusting.offer)
        self.differential.pursue.connect(editing.pursue)
        self.sdp.edit_stop.connect(editing.adjusting.edit_stop)
        self.sdp.alerts.test_wanted.connect(editing.offer)
        self.sdp.choose_tests.connect(editing.choose_range)
        self.sdp.range_over.connect(editing.range_over)
        self.next_tests.criterion_chosen.connect(lambda name: controller.amend(criterion=name))
        table.result_chosen.connect(editing.observe)
        table.menu_wanted.connect(editing.offer)
        table.checklist_wanted.connect(editing.fill_in_checklist)
        table.selected.connect(self.selected_test.select)
        self.network.observe.connect(editing.observe)
        self.network.menu_wanted.connect(editing.offer)
        table.cost_wanted.connect(editing.adjusting.edit_cost)
        self.lead.ordered.connect(editing.mark_ordered)
        self.panel.ordered.connect(editing.mark_ordered)
        self.notes.author_edited.connect(lambda author: controller.amend(author=author))
        self.notes.outcome_wanted.connect(editing.ask_outcome)
        self.notes.notes_edited.connect(lambda notes: controller.amend(notes=notes))

    def focus_results(self) -> None:
        self.next_tests.table.setFocus()

    def reset(self) -> None:
        for tab in self._advice_tabs:
            tab.reset()
        self.notes.reset(self._controller.case if self._controller.history else None)
        self._shown = Advice()
        self.enlarge.setChecked(False)
        self.decision.show_decision(None)
        self.differential.show_decision(None)
        self.sdp.alerts.show_decision(None)
        self._show_assessment(Advice())
        self.evolution.path.show_data(())

    def show_case(self, case: Case) -> None:
        for part in (*self._advice_tabs, self.notes):
            part.show_case(case)
        self.next_tests.show_criterion(self._controller.criterion, case.setup)

    def show_advice(self, advice: Advice) -> None:
        """A part that has not arrived stays as it was, dimmed. After a problem it is cleared instead."""
        for tab in self._advice_tabs:
            tab.show_advice(advice)
        self.lead.show_advice(advice)
        shown, self._shown = self._shown, advice
        failed = bool(advice.problem)
        if failed or (advice.current and advice.current is not shown.current):
            self.decision.show_decision(advice.current)
            self.differential.show_decision(advice.current)
            self.sdp.alerts.show_decision(advice.current)
        if failed or (advice.assessment and advice.assessment is not shown.assessment):
            self._show_assessment(advice)
        if failed or (advice.steps and advice.steps is not shown.steps):
            self.evolution.path.show_data(self._uncertainties.added_to(advice.steps or ()))
        if advice.current:
            self.decision.show_uncertainty(advice.current, self._uncertainties.of(advice.current))
        for part, dimmers in (
            (advice.current, (self.decision.dimmer, self.differential.dimmer)),
            (advice.assessment, (self.sdp.dimmer, self.next_tests.dimmer, self.evolution.endings_dimmer)),
            (advice.steps, (self.evolution.path_dimmer,)),
        ):
            for dimmer in dimmers:
                dimmer.dim(part is None and not failed)
        self.next_tests.table.accepts_results = advice.assessment is not None

    def show_uncertainty(self) -> None:
        if (current := self._shown.current) and (steps := self._shown.steps):
            self.decision.show_uncertainty(current, self._uncertainties.of(current))
            self.evolution.path.show_data(self._uncertainties.added_to(steps))

    def _show_assessment(self, advice: Advice) -> None:
        if advice.assessment:
            self.sdp.show_assessment(advice.assessment)
        else:
            self.sdp.show_nothing(advice.problem)
        self.next_tests.show_assessment(advice.assessment, "" if advice.assessment else advice.problem)
        self.evolution.show_assessment(advice.assessment)
