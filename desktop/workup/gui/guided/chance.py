"""The Guided view's right-hand card: the chance, whether more tests could change the decision, the path."""

import html
from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.evolution import Step
from workup.advice.uncertainty.ranges import ModelUncertainty, has_sample_sizes
from workup.charts.colours import current_colours
from workup.charts.dots import dots_height, paint_dots
from workup.charts.evolution import EvolutionChart
from workup.gui.advising import Advice
from workup.gui.cards.differential import DifferentialList
from workup.gui.guided.parts import link
from workup.gui.widgets.card import Card, Dimmer
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.meter import Meter
from workup.gui.widgets.text import Line, Note, label, set_tone, tooltip
from workup.wording import chance as words
from workup.wording.adjustments import in_brief
from workup.wording.advice import focus_label, focus_percent
from workup.wording.ambiguity import ALIKE, alike_note, rivals
from workup.wording.differential import ShortList, class_label, classes_text, short_list
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount
from workup.wording.tones import condition_tone
from workup.wording.uncertainty import close_call_sentence, uncertainty_method

_TOP = 5
_TOP_CHOICES = 3
_TALLEST_PLOT = 280


class Dots(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.probability = 0.0
        self.setAccessibleName("100 dots")

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return int(dots_height(width)) + 1

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_dots(QPainter(self), self.width(), self.probability, current_colours())


class FigureRow(QWidget):
    """A name and its figure, above a bar if the figure is a probability, and any action."""

    def __init__(self) -> None:
        super().__init__()
        self.name, self.figure, self.bar = Line(smallest=0.88), label(), Meter("Probability", height=6)
        self.action = Line(role="caption", smallest=0.9)
        below = row((self.bar, 3), (self.action, 2), spacing=8)
        lay_out(self, column(row((self.name, 1), self.figure), below, spacing=0))

    def show_figure(self, name: str, figure: str, leads: bool, alert: bool = False, action: str = "") -> None:
        self.action.say(action)
        self.action.setVisible(bool(action))
        name = "! " * alert + name
        self.name.say(*(("", name) if leads else (name,)))
        set_tone(self.name, "warning" if alert else "")
        self.figure.setText(figure)
        self.bar.setAccessibleDescription(f"{name} {figure} {action}".rstrip())


class ChanceCard(Card):
    """A part that has not arrived stays as it was, dimmed. While the card is hidden it does no work."""

    def __init__(self) -> None:
        super().__init__("Chance")
        self._given: tuple[Advice, ModelUncertainty | None, Sequence[Step]] = Advice(), None, ()
        self._shown = Advice()
        self.heading = Line(role="eyebrow", smallest=0.9)
        self.figure, self.range = label(role="figure"), Line(role="muted", smallest=0.8)
        self.dots, self.count = Dots(), label(role="muted", wrap=True)
        self.rows = [FigureRow() for _ in range(_TOP)]
        self.alike, self.classes = Note("caption"), Note("caption")
        self.fold, self.rest_figure = link("", "The other diagnoses", self._arrange), label(role="muted")
        self.fold.setCheckable(True)
        self.rest = DifferentialList("The other diagnoses")
        self.leader_range = Line(role="caption", smallest=0.9)
        self.close_call, self.caution = Note(), Note("caption", "warning")
        self.choices = [FigureRow() for _ in range(_TOP_CHOICES)]
        self.question, self.answer = label(words.MORE_TESTS, "eyebrow", wrap=True), label(wrap=True)
        self.answer.setTextFormat(Qt.TextFormat.RichText)
        self.answer.setAccessibleName(words.MORE_TESTS)
        self.path = EvolutionChart(self, compact=True)
        self.path.pointed.connect(lambda text: self.path.setToolTip(tooltip(text)))
        self._lay_out()
        self.reset()

    def _lay_out(self) -> None:
        figures = row(self.figure, (column(None, self.range, spacing=0), 1), spacing=6)
        self.range.setContentsMargins(0, 0, 0, 6)  # which puts it on the figure's baseline
        self._one = container(column(figures, self.dots, self.count, spacing=7))
        self._fold_row = container(row(self.fold, None, self.rest_figure))
        several = column(*self.rows, self.alike, self.leader_range, self._fold_row, self.classes, spacing=4)
        self._several = container(several, ends=4)
        utilities = column(Line("Expected value of each choice", "eyebrow"), *self.choices, spacing=3)
        self._utilities = container(utilities)
        chance = column(self.heading, self._one, self._several, self.close_call, self.caution, spacing=0)
        self._top = container(column(chance, self._utilities, spacing=14))
        self._middle = container(column(self.question, self.answer, spacing=4))
        self._bottom = container(column(Line("So far", "eyebrow"), (self.path, 1), spacing=2))
        self._bottom.setMaximumHeight(_TALLEST_PLOT)
        for wrapped in (self.count, self.answer):
            wrapped.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.dimmers = [Dimmer(part) for part in (self._top, self._middle, self._bottom)]
        self._unfolded = container(column(self.rest))
        self._rest_dimmer = Dimmer(self._unfolded)
        self._lower = container(column(self._middle, (self._bottom, 100), None, spacing=16))
        self._lower.setContentsMargins(0, 14, 0, 0)
        parts = column(self._top, (self._unfolded, 100), (self._lower, 100), None, spacing=2)
        lay_out(self, parts, sides=18, ends=16)

    def reset(self) -> None:
        """Call when another case starts."""
        self._given, self._shown = (Advice(), None, ()), Advice()
        self._listed = ShortList([], {}, "", "")
        self._listed_for: CurrentDecision | None = None
        self.fold.setChecked(False)
        for part in (self._top, self._middle, self._bottom):
            part.hide()
        self._arrange()

    def _arrange(self) -> None:
        """Unfolded, the other diagnoses take the place of all that is below them."""
        listed, current = self._listed, self._listed_for
        folds = bool(current and listed.rest and _counts_the_rest(current, listed))
        unfolded = self.fold.isChecked() and folds
        self.fold.setText(f"{listed.rest_name} {'▾' if unfolded else '▸'}")
        self.rest_figure.setText(listed.rest_figure)
        self._fold_row.setVisible(folds)
        self._unfolded.setVisible(unfolded)
        self._lower.setVisible(not unfolded)
        summed = current and not unfolded and _share_a_class(current)
        classes = classes_text(current, _TOP_CHOICES) if current and summed else ""
        self.classes.tell(classes and f"In all: {classes}")
        if unfolded and current:
            self.rest.show_conditions(current, listed.rest)

    def show_advice(
        self, advice: Advice, uncertainty: ModelUncertainty | None, steps: Sequence[Step]
    ) -> None:
        """`steps` are those of the advice with their ranges, or empty while they are on their way."""
        self._given = advice, uncertainty, steps
        if self.isVisible():
            self._show(*self._given)

    def showEvent(self, event: QShowEvent) -> None:
        self._show(*self._given)

    def _show(self, advice: Advice, uncertainty: ModelUncertainty | None, steps: Sequence[Step]) -> None:
        shown, self._shown = self._shown, advice
        current, final = advice.current, advice.final
        if current and current is not shown.current:
            self._show_chance(current)
        if current:
            self._show_range(current, uncertainty)
        if final and final is not shown.assessment:
            self._show_outlook(final)
            # Causes that no test tells apart can still have different repairs.
            self._show_rows(final.current, () if final.case.setup.repairs else rivals(final))
        if steps:
            self.path.show_data(steps)
        parts = zip(
            (self._top, self._middle, self._bottom), self.dimmers, (current, final, steps), strict=True
        )
        for part, dimmer, arrived in parts:
            dimmer.dim(not arrived)
            if arrived or advice.problem:
                part.setVisible(bool(arrived))
        self._rest_dimmer.dim(not current)
        if not self.answer.text():
            self._middle.hide()
        if current and not current.case.findings and current.case.setup.has_many_diagnoses:
            self._bottom.hide()  # it would show only a heap of names near 0%

    def _show_outlook(self, final: Assessment) -> None:
        question, answer = words.outlook(final) or ("", words.Answer(""))
        lead, rest = map(html.escape, answer)
        self.question.setText(question)
        self.answer.setAccessibleName(question)
        self.answer.setText(lead and f"<b>{lead}</b> {rest}")

    def _show_chance(self, current: CurrentDecision) -> None:
        single = len(current.diagnoses) == 1 or bool(current.case.setup.original_rule)
        self._listed = ShortList([], {}, "", "") if single else short_list(current, _TOP)
        self._listed_for = current
        self._arrange()
        self.heading.say(words.chance_heading(current))
        self._one.setVisible(single)
        self._several.setVisible(not single)
        if single:
            self.figure.setText(focus_percent(current))
            self.count.setText(words.dots_sentence(current))
            self.dots.probability = current.probabilities[current.query_condition]
            self.dots.setAccessibleDescription(self.count.text())
            self.dots.update()
        else:
            self._show_rows(current, ())
        self._show_utilities(current)

    def _show_rows(self, current: CurrentDecision, group: Collection[str]) -> None:
        """`group` has the diagnoses that no remaining test tells apart."""
        setup, rows = current.case.setup, self._listed.rows
        leader, marked = next(iter(current.diagnoses)), 0
        for line, one in zip(self.rows, rows, strict=False):
            alike = one.condition.variable == setup.diagnosis and one.condition.states[0] in group
            name = f"{ALIKE} " * alike + condition_label(setup, one.condition, short=True)
            action = class_label(setup, one.condition)
            line.show_figure(name, one.figure, alike or one.condition == leader, one.alert, action)
            line.bar.show_value(one.probability, (), condition_tone(setup, one.condition))
            marked += alike
        for index, line in enumerate(self.rows):
            line.setVisible(index < len(rows))
        self.alike.tell(alike_note(marked, len(group)) if rows else "None stands out yet.")

    def _show_utilities(self, current: CurrentDecision) -> None:
        """Utilities can be negative and have no natural scale, so they get no bars."""
        best = sorted(current.expected_utilities.items(), key=lambda p: (p[0] != current.decision, -p[1]))
        self._utilities.setVisible(bool(best))
        for line, (action, utility) in zip(self.choices, best, strict=False):
            line.show_figure(
                action_label(current.case.setup, action), amount(utility), action == current.decision
            )
            line.bar.hide()
        for index, line in enumerate(self.choices):
            line.setVisible(index < len(best))

    def _show_range(self, current: CurrentDecision, found: ModelUncertainty | None) -> None:
        """Its line keeps its room while `found` is on its way."""
        setup = current.case.setup
        uncertain = has_sample_sizes(setup.network)
        text = words.range_text(current, found) if found else "range …" * uncertain
        self.range.say(text)
        self.leader_range.say(text and f"{focus_label(current)}: {text}")
        self.leader_range.setVisible(uncertain)
        self.close_call.tell(close_call_sentence(current, found) if found else "")
        self.caution.tell(in_brief(current.case))
        self._top.setToolTip(tooltip(uncertainty_method(setup, found)) if found or not uncertain else "")


def _counts_the_rest(current: CurrentDecision, listed: ShortList) -> bool:
    """Of a few diagnoses the list is nearly all, and the rest get a line only once they are ruled out."""
    setup = current.case.setup
    return bool(setup.classes) or setup.has_many_diagnoses or not any(listed.rest.values())


def _share_a_class(current: CurrentDecision) -> bool:
    """Whether possible diagnoses have an action or unit in common. If not, its figure is theirs again."""
    classes = [current.case.setup.classes.get(name) for name, p in current.differential.items() if p > 0]
    return len(set(classes)) < len(classes)
