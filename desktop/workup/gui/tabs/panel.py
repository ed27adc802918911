"""Tests ordered together: tick some, or have the best found, and mark them as ordered."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QSizePolicy

from workup.advice.panels.questions import Panel, Panels, Trimming, require_panels
from workup.casework.case import Case
from workup.gui.advising import Advice
from workup.gui.jobs import Worker
from workup.gui.tabs.advice_tab import AdviceTab
from workup.gui.widgets.controls import line_edit
from workup.gui.widgets.layouts import column, container, fill, row, scrolled
from workup.gui.widgets.meter import Meter
from workup.gui.widgets.picker import Picker
from workup.gui.widgets.text import Line, Note, button, label, set_tone
from workup.model.cost_units import headed
from workup.model.errors import WorkupError
from workup.tables.numbers import parse_number, parse_percentage
from workup.wording import panels as wording
from workup.wording.numbers import amount, level
from workup.wording.verdict import stop_lines

_NAMED = 8
_HINT = "Tick tests to see what they are worth together, or have a panel found."


@dataclass(frozen=True)
class Shown:
    panels: Panels
    panel: Panel
    remark: str = ""
    """How the panel was found; empty if it was ticked."""
    trimming: Trimming | None = None


Question = Callable[[Panels], Shown]


class PanelTab(AdviceTab[Shown]):
    ordered = Signal(object)
    """The names of the tests to mark as ordered."""

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker, "Panel")
        self.shown: Shown | None = None
        self._panels: Panels | None = None
        self._question: Question | None = None
        self._offered: list[tuple[str, str, str]] = []
        self.picker = Picker("tests of the panel")
        self.budget, self.find_best = _asking("Budget", "Find the best panel in the budget", self._find_best)
        self.level, self.find_cheapest = _asking(
            "Expected SDP to reach, in per cent", "Find the cheapest panel at the level", self._find_cheapest
        )
        self.budget.setPlaceholderText("cost")
        self._within = label()
        self.status = Line(role="caption")
        self.title, self.sentence = Line(role="title"), Line(smallest=0.85)
        self.names, self.meter = Note(), Meter("Expected SDP")
        self.caption, self.remark = label(role="caption", wrap=True), label(wrap=True)
        self.drop = button("Drop the spare tests", "link", on_click=self._drop)
        self.order = button("Mark as ordered", "primary", "Mark the panel as ordered", on_click=self._order)
        self._lay_out()
        self.picker.changed.connect(self._ticked)

    def _lay_out(self) -> None:
        words = column(self.names, self.sentence, self.meter, self.caption, self.remark, None, spacing=2)
        top = row((self.title, 1), self.drop, self.order, spacing=12)
        figures = container(column(top, (scrolled(words, "The panel’s figures"), 1), spacing=0))
        asking = fill(QHBoxLayout(), self._within, self.budget, self.find_best, spacing=6)
        asking.addSpacing(18)
        fill(asking, label("Cheapest to reach"), self.level, self.find_cheapest, (self.status, 1), spacing=6)
        right = container(column(asking, (figures, 1), spacing=6))
        both = row((self.picker, 33), (right, 67), spacing=18)
        self.hold(both, dimmed=figures)  # a dimmer over the list would swallow the next tick
        both.setContentsMargins(0, 4, 0, 0)
        for part in (self.picker, right):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def work(self, advice: Advice) -> Iterator[Shown]:
        assert advice.assessment
        current, ticked = advice.assessment.current, tuple(self.picker.ticked())
        if self._panels is None or self._panels.current is not current:
            self._panels = Panels(current, advice.assessment.sdp)
        shown = self.shown
        if not self._question and shown and shown.panels is self._panels and shown.panel.tests == ticked:
            return _answers(self._panels, lambda _: shown)
        return _answers(self._panels, self._question or (lambda panels: Shown(panels, panels.of(ticked))))

    def show_content(self, content: Shown) -> None:
        self.shown, panel, case = content, content.panel, content.panels.case
        if self._question:
            self._question = None
            self._tick(panel.tests)
            self._tell("")
        self.title.say(wording.heading(case, panel))
        self.names.tell(wording.labels(case, panel.tests))
        bar = wording.esdp_bar(content.panels, panel)
        self.meter.show_value(bar or 0, stop_lines(case.setup), "accent")
        self.meter.setVisible(bar is not None)
        self.sentence.say(*wording.standing_sentence(content.panels, panel))
        self.caption.setText(wording.figures_caption(case, panel))
        trimming = content.trimming
        spare = trimming is not None and trimming.cheapest.tests != panel.tests
        # That a found panel has nothing to spare goes without saying.
        telling = trimming if spare or not content.remark else None
        dropping = wording.trimming_sentence(case, panel, telling, _NAMED) if telling else ""
        remark = " ".join(filter(None, [wording.notes(case, panel), content.remark, dropping]))
        self.remark.setText(remark or ("" if panel.tests else _HINT))
        self.drop.setVisible(spare)
        self.order.setEnabled(bool(panel.tests))

    def show_case(self, case: Case) -> None:
        super().show_case(case)
        if self.isVisible():  # listing thousands of tests would slow every finding down
            self._offer(case)

    def showEvent(self, event: QShowEvent) -> None:
        if self.case:
            self._offer(self.case)
        super().showEvent(event)

    def _offer(self, case: Case) -> None:
        setup = case.setup
        unit, names = setup.cost_unit, [test for test in case.remaining if test not in case.pending]
        offered = [
            (n, f"{setup.network[n].label} (cost {amount(case.cost(n), unit)})", setup.test(n).group)
            for n in names
        ]
        self._within.setText(headed("Best within", unit))
        if not self.level.text():
            self.level.setText(level(setup.stop.sdp))
        if offered != self._offered:
            self._offered = offered
            self._tick(tuple(self.picker.ticked()))

    def _tick(self, tests: tuple[str, ...]) -> None:
        with QSignalBlocker(self.picker):
            self.picker.offer(self._offered, tests)
        if ticked := self.picker.ticked():
            self.picker.tree.scrollToItem(self.picker.items[ticked[0]])

    def _ticked(self) -> None:
        self._question = None
        self._tell("")
        self.redo()

    def _find_best(self) -> None:
        def question(panels: Panels) -> Shown:
            panel = panels.within(budget)
            return Shown(panels, panel, wording.budget_sentence(panels.case, panel, budget))

        budget = _read(self.budget, parse_number)
        self._ask(question if budget >= 0 else None, self.budget, "Give 0 or more.")

    def _find_cheapest(self) -> None:
        def question(panels: Panels) -> Shown:
            panel = panels.reaching(wanted)
            return Shown(panels, panel, wording.reach_sentence(panels, panel, wanted))

        wanted = _read(self.level, parse_percentage)
        self._ask(question if 0 <= wanted <= 1 else None, self.level, "Give 0% to 100%.")

    def _ask(self, question: Question | None, field: QLineEdit, complaint: str) -> None:
        if question is None:
            self._tell(complaint, "warning")
            field.setFocus()
            field.selectAll()
            return
        self._question = question
        self._tell("Searching…")
        self.redo()

    def _tell(self, text: str, tone: str = "") -> None:
        self.status.say(text)
        set_tone(self.status, tone)

    def _drop(self) -> None:
        # The keyboard can reach a button under the dimmer.
        if self.dimmer.isHidden() and self.shown and self.shown.trimming:
            self._tick(self.shown.trimming.cheapest.tests)
            self._ticked()

    def _order(self) -> None:
        if self.dimmer.isHidden() and self.shown:
            self.ordered.emit(self.shown.panel.tests)

    def reset(self) -> None:
        super().reset()
        self.shown = self._panels = self._question = None
        self._offered = []
        self._tick(())
        self._tell("")
        for field in (self.budget, self.level, self.picker.search):
            field.clear()


def _answers(panels: Panels, question: Question) -> Iterator[Shown]:
    """The figures first: finding what can be dropped takes longer."""
    require_panels(panels.case)
    if not panels.orderable:
        raise WorkupError("There is no test left to order.")
    yield (shown := question(panels))
    if not shown.trimming:
        yield replace(shown, trimming=panels.trimming(shown.panel))


def _asking(field_name: str, button_name: str, ask: Callable[[], None]) -> tuple[QLineEdit, QPushButton]:
    field = line_edit(field_name)
    find = button("Find", name=button_name, on_click=ask)
    field.setAlignment(Qt.AlignmentFlag.AlignRight)
    field.setFixedWidth(field.fontMetrics().horizontalAdvance("99.99%") + 22)
    field.returnPressed.connect(ask)
    return field, find


def _read(field: QLineEdit, parse: Callable[[str], float]) -> float:
    """NaN, which fails every comparison, for text that is no number."""
    try:
        return parse(field.text())
    except WorkupError:
        return float("nan")
