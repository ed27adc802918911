"""The middle card of the Guided view: the instruction, and the controls to act on it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision, decide
from workup.advice.explaining.explanation import explain
from workup.advice.next_step import model_step
from workup.advice.ranking import Outcome, outcomes_of
from workup.casework.case import Case
from workup.casework.timing import due, is_overdue
from workup.gui.advising import Advice
from workup.gui.case_editing import CaseEditing
from workup.gui.controller import Controller
from workup.gui.guided.guard import InputGuard
from workup.gui.guided.instruction_head import InstructionHead
from workup.gui.guided.moves import changes_offered
from workup.gui.guided.other_tests import OtherTests
from workup.gui.guided.parts import DelayNotice, controls_in
from workup.gui.guided.results import Leaders, ResultEntry
from workup.gui.jobs import NO_JOB
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import Holder, column, container, lay_out, row, scrolled
from workup.gui.widgets.menus import below
from workup.gui.widgets.text import Note, button
from workup.model.adjusted_cut_offs import with_adjusted_ranges
from workup.model.findings import ticked_elsewhere
from workup.model.working_diagnosis import with_working_diagnosis
from workup.wording.chance import counted_as
from workup.wording.differential import follows_the_leader, leaders_after
from workup.wording.guided import (
    WORKING_IT_OUT,
    disagreement_apart,
    question_beside,
    why_it_ends,
    why_sentences,
)
from workup.wording.instruction import Instruction
from workup.wording.names import unasked
from workup.wording.repair_job import after_each_result
from workup.wording.times import pending_text

_LEADERS = 2


class InstructionCard(Card):
    """What can arrive late is laid out last, so that no control moves while the advice is completed."""

    note_wanted = Signal()
    sheet_wanted = Signal()

    def __init__(self, controller: Controller, editing: CaseEditing) -> None:
        super().__init__("Instruction")
        self._controller, self._editing = controller, editing
        self.said: Instruction | None = None
        self.current: CurrentDecision | None = None
        self.assessment: Assessment | None = None
        """The final assessment of `current`. A guideline's step is shown before it arrives."""
        self.entry: ResultEntry | None = None
        self.moves: dict[str, QPushButton] = {}
        self.others: OtherTests | None = None
        self._outcomes_job = self._why_job = NO_JOB
        self._guard, self._delay = InputGuard(self), DelayNotice(self.dimmer, WORKING_IT_OUT)
        self.head = head = InstructionHead(partial(self._act, editing.pursue, None))
        self.disagreement, self.costs = Note("disagreement"), Note()
        self._entry, self._moves, self._others = Holder(8), Holder(4), Holder(20)
        self.costs.setAlignment(Qt.AlignmentFlag.AlignTop)
        late = self.costs, self.disagreement, self._others
        self._body = column(head, self._entry, self._moves, *late, None, spacing=10)
        self._body.setContentsMargins(25, 22, 25, 12)
        self._area = scrolled(self._body, "Instruction")
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        lay_out(self, column(self._area), 1, 4)
        head.alerts.test_wanted.connect(self._offer)
        head.headline.results_wanted.connect(self.focus_results)
        head.why.toggled.connect(self._explain)
        controller.time_passed.connect(self._show_due)
        self.clear()

    def clear(self, headline: str = "", text: str = "") -> None:
        self._keep_focus()
        self.said = self.current = self.assessment = self.entry = self.others = None
        self.moves = {}
        self.head.show_nothing(headline, text)
        self.disagreement.tell("")
        self.costs.tell("")
        for section in (self._entry, self._moves, self._others):
            section.put(None)

    def show_advice(self, advice: Advice) -> None:
        said, current, final = advice.instruction, advice.current, advice.final
        self.dimmer.dim(said is None and not advice.problem)
        self._delay.follow(self.stale and self.said is not None)
        if said is None or current is None:
            self._outcomes_job.cancel()
            self._why_job.cancel()
            if advice.problem:
                self.clear("No advice", advice.problem)
            elif self.said is None:
                self.clear(WORKING_IT_OUT)
            return
        last, self.said, before, self.assessment = self.said, said, self.assessment, final
        new = current is not self.current or not last or (last.kind, last.tests) != (said.kind, said.tests)
        self.current = current
        if new:
            self._show_new(current, said, advice.assessment)
        self._show_costs(current.case, said)
        changed = last is None or replace(said, costs="") != replace(last, costs="")
        if new or changed or _ranking(before) != _ranking(final) or advice.problem:
            self.head.show_instruction(current, said)
            self.head.why.setVisible(not advice.problem or final is not None)
            self._show_rest(current.case, said, advice)
            self._explain()

    def focus_results(self) -> None:
        first = self.entry.first_control if self.entry else next(iter(self.moves.values()), None)
        (first or self.head.headline).setFocus(Qt.FocusReason.TabFocusReason)
        self._area.ensureWidgetVisible(first or self.head)

    def _act(self, action: Callable[..., object], *arguments: object) -> None:
        """The dimmer stops the mouse. This stops the keyboard too."""
        if not self.stale:
            action(*arguments)

    def _offer(self, name: str, position: QPoint) -> None:
        self._act(self._editing.offer, name, position)
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            menu.setActiveAction(menu.actions()[0])  # its heading: a second Enter only highlights a result

    def _restore(self, name: str) -> None:
        self._act(self._controller.change, partial(Case.with_unavailable, test=name, unavailable=False))

    def _keep_focus(self) -> bool:
        """Takes the focus off a control that is about to go, or Qt would hand it to the next button."""
        focused = self.window().focusWidget()
        if inside := focused is not None and self.isAncestorOf(focused):
            reason = Qt.FocusReason
            self.head.headline.setFocus(
                reason.TabFocusReason if self._guard.by_keyboard else reason.MouseFocusReason
            )
        return inside

    def _show_new(self, current: CurrentDecision, said: Instruction, assessment: Assessment | None) -> None:
        focused, case = self._keep_focus(), current.case
        self._guard.note_new_instruction()
        self.head.why.setChecked(False)
        self._show_entry(case, said)
        self._show_outcomes(current, said, assessment)
        self._show_moves(case, said)
        self._show_due()
        self._area.verticalScrollBar().setValue(0)
        if focused and self.entry and self.entry.field and not self.entry.field.text():
            self.entry.field.setFocus()  # Enter does nothing in an empty field

    def _show_entry(self, case: Case, said: Instruction) -> None:
        """Ticks and a half-typed value are kept for as long as the instruction names the same test."""
        variable, question = None, ""
        if said.tests and not said.is_round:
            variable = with_adjusted_ranges(case.setup.network, said.tests[0], case.findings_by_name)
        if variable and len(said.tests) > 1:
            question = variable.label
        elif variable and (test := case.setup.tests_by_name.get(variable.name)):
            question = question_beside(test, variable)
        setup, entry = case.setup, self.entry
        many = not (setup.original_rule or setup.repairs) and (setup.classes or setup.has_many_diagnoses)
        leaders = _LEADERS if many else 0
        if entry and entry.variable is variable and (entry.question, entry.leaders) == (question, leaders):
            return
        self.entry = ResultEntry(variable, question, leaders, bool(setup.repairs)) if variable else None
        self._entry.put(self.entry)
        if variable and self.entry:
            if checklist := self.entry.checklist:
                for name in ticked_elsewhere(variable, case.findings):
                    checklist.boxes[name].setChecked(True)
            self.entry.chosen.connect(partial(self._act, self._editing.observe, variable.name))
            self.entry.entered.connect(partial(self._act, self._editing.enter))

    def _show_outcomes(
        self, current: CurrentDecision, said: Instruction, assessment: Assessment | None
    ) -> None:
        self._outcomes_job.cancel()
        if (entry := self.entry) is None:
            return

        name, by_model = entry.variable.name, said.by == "model"
        alert = model_step(assessment).alert if assessment and by_model else None
        listed = entry.leaders or int(follows_the_leader(current))
        ranked = () if alert or listed else _ranked_outcomes(assessment, name)
        entry.follows = after_each_result(assessment, name) if assessment and by_model else {}
        entry.show_outcomes(current, ranked, {}, by_model)

        def work() -> tuple[CurrentDecision, Sequence[Outcome], Leaders]:
            """A test for a condition that must not be missed shows that condition's probability."""
            case = current.case
            if alert:
                about = decide(case.with_setup(with_working_diagnosis(case.setup, alert.condition, "")))
                return about, outcomes_of(about, name), {}
            outcomes = _ranked_outcomes(assessment, name) or outcomes_of(current, name)
            states = [one.state for one in outcomes if entry.leaders or (listed and one.probability < 0.5)]
            return current, outcomes, {one: leaders_after(case, name, one, listed) for one in states}

        if not ranked:
            self._outcomes_job = self._controller.side_worker.run(
                work, lambda found: entry.show_outcomes(*found, by_model and not alert), lambda _: None
            )

    def _show_moves(self, case: Case, said: Instruction) -> None:
        changes = changes_offered(case, said).items()
        actions: dict[str, Callable[[], object]] = {
            text: partial(self._controller.change, change) for text, change in changes
        }
        if repairs := [name for name in case.repairs_left if name not in said.tests]:
            tried = "Tried another repair ▾" if said.kind == "repair" else "Tried a repair ▾"
            actions[tried] = lambda: self._editing.offer_repairs(repairs, below(self.moves[tried]))
        if not said.tests:
            actions["Copy the note"] = self.note_wanted.emit
            if counted_as(case.setup) == "people":
                actions["Sheet for the patient…"] = self.sheet_wanted.emit
            actions["Outcome…"] = self._editing.ask_outcome
        self.moves = {text: button(text, on_click=partial(self._act, one)) for text, one in actions.items()}
        if said.is_round:
            next(iter(self.moves.values())).setProperty("role", "primary")
        self._moves.put(container(row(*self.moves.values(), None)) if actions else None)

    def _show_costs(self, case: Case, said: Instruction) -> None:
        """They come with the plan's figures, and their room is kept until then."""
        expected = said.by == "model" and bool(said.is_round or (said.tests and case.setup.repairs))
        lines = 1 if said.kind == "repair" else 2
        self.costs.setMinimumHeight(lines * self.costs.fontMetrics().lineSpacing() + 2)
        self.costs.tell(said.costs or " " * expected)

    def _show_due(self) -> None:
        if not (self.current and self.said and self.said.kind == "wait"):
            self.head.due.tell("")
            return
        case, tests = self.current.case, self.said.tests
        names = (unasked(case.setup.network[name].short_label) if tests[1:] else "Result" for name in tests)
        text = "; ".join(f"{one} {pending_text(case, name)}" for one, name in zip(names, tests, strict=True))
        self.head.due.tell(text, "warning" * any(is_overdue(due(case, name)) for name in tests))

    def _show_rest(self, case: Case, said: Instruction, advice: Advice) -> None:
        """The parts that need the final assessment."""
        final, focused = advice.final, self.window().focusWidget()
        if focused and self._others.isAncestorOf(focused):
            self._keep_focus()
        self.disagreement.tell(disagreement_apart(final, said) if final else said.disagreement)
        # A decision's buttons come after any disagreement with it, and so must wait for that.
        self._body.removeWidget(self.disagreement)
        self._body.insertWidget(
            self._body.indexOf(self._others if said.tests else self._moves), self.disagreement
        )
        self._moves.setVisible(
            bool(self.moves and (said.tests or said.by == "model" or final or advice.problem))
        )
        self.others = OtherTests(case, said, final, self._offer, self._restore)
        self._others.put(self.others)
        controls = list(controls_in(self._body))
        for first, second in pairwise(controls):
            self.setTabOrder(first, second)
        for control in controls:
            self._guard.watch(control)

    def _explain(self) -> None:
        self._why_job.cancel()
        said, assessment, tell = self.said, self.assessment, self.head.reasons.tell
        if not (self.head.why.isChecked() and said and assessment) or self.stale:
            tell("")
            return

        def work() -> str:
            if not said.tests:
                return " ".join(why_it_ends(assessment, explain(assessment), said))
            name = said.tests[0]
            outcomes = _ranked_outcomes(assessment, name) or outcomes_of(assessment.current, name)
            return " ".join(why_sentences(assessment, said, outcomes))

        self._why_job = self._controller.side_worker.run(work, tell, lambda error: tell(str(error)))


def _ranked_outcomes(assessment: Assessment | None, name: str) -> tuple[Outcome, ...]:
    return next((test.outcomes for test in assessment.tests if test.name == name), ()) if assessment else ()


def _ranking(assessment: Assessment | None) -> list[str] | None:
    return [test.name for test in assessment.tests] if assessment else None
