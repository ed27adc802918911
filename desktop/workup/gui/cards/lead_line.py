"""The instruction in one line, above the cards of the Details view."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from workup.gui.advising import Advice
from workup.gui.widgets.layouts import lay_out, row
from workup.gui.widgets.text import Line, button, set_tone, tooltip
from workup.wording.guided import WORKING_IT_OUT, mark_as_ordered
from workup.wording.tones import instruction_tone

_WIDEST_ORDER = 460


class LeadLine(QWidget):
    """Its height is fixed, so that the cards below never move."""

    ordered = Signal(object)
    """The names of a round's tests."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Instruction")
        self.order, self.remark = Line(role="heading"), Line(smallest=0.9)
        self.order.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._round: tuple[str, ...] = ()
        self.mark = button("", "link", "Mark the round as ordered", lambda: self.ordered.emit(self._round))
        self.mark.hide()
        lay_out(self, row(self.order, (self.remark, 1), self.mark, spacing=12), sides=4)

    def show_advice(self, advice: Advice) -> None:
        said = advice.instruction
        order = said.order if said else "" if advice.problem else WORKING_IT_OUT
        self.order.say(order)
        self.order.ensurePolished()
        self.order.setFixedWidth(min(self.order.fontMetrics().horizontalAdvance(order) + 2, _WIDEST_ORDER))
        set_tone(
            self.order, instruction_tone(advice.current.case.setup, said) if advice.current and said else ""
        )
        warning = said and ((said.conflict and said.disagreement) or said.departure)
        # What a round costs and saves is too long for this line. It stands above the ranking.
        rest = said and ((replace(said, costs="") if said.is_round else said).reasons, said.disagreement)
        self._round = said.tests if said and said.is_round else ()
        self.mark.setText(mark_as_ordered(said) if said and self._round else "")
        self.mark.setVisible(bool(self._round))
        self.remark.say(warning or " ".join(filter(None, rest or ())))
        set_tone(self.remark, "warning" if warning else "")
        self.setToolTip(tooltip(said.text if said else ""))
        self.setAccessibleDescription(said.text if said else "")
