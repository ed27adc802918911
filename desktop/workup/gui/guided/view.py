"""The Guided view of a case: the instruction, beside the chance of the condition."""

from PySide6.QtWidgets import QWidget

from workup.casework.case import Case
from workup.gui.advising import Advice
from workup.gui.case_editing import CaseEditing
from workup.gui.controller import Controller
from workup.gui.plot_saving import Tell
from workup.gui.uncertainty import Uncertainties
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import label
from workup.wording.instruction import instruction


class GuidedView(QWidget):
    def __init__(
        self, controller: Controller, editing: CaseEditing, uncertainties: Uncertainties, tell: Tell
    ) -> None:
        super().__init__()
        self.card, self._text = Card("Instruction"), label(wrap=True)
        self.card.hold(column(self._text, None))
        lay_out(self, row((self.card, 1)))

    def focus_results(self) -> None:
        self.card.setFocus()

    def reset(self) -> None:
        self._text.clear()

    def show_case(self, case: Case) -> None:
        pass

    def show_advice(self, advice: Advice) -> None:
        self._text.setText(instruction(advice.assessment).text if advice.assessment else advice.problem)

    def show_uncertainty(self) -> None:
        pass
