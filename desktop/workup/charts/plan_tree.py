"""The next few steps of a plan, from left to right."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QWidget

from workup.advice.assessment import Assessment
from workup.advice.planning.plan import Branch, Plan
from workup.cases.case import Case
from workup.charts.chart import Chart
from workup.charts.colours import Colours
from workup.wording import plan as words
from workup.wording.numbers import estimated_percent
from workup.wording.plan_outline import Fork, outline

_TEXT_MARGIN = 4
"""What a text item leaves around its text."""
_ELBOW, _GAP = 22, 10
_TWO_LINES = 2.4
_LINES_PER_STEP = 17
"""The least width of a step, in line heights, so that it grows with the font."""


class PlanChart(Chart):
    """Drawn in pixels, since how much of the tree is shown depends on the room."""

    def __init__(self, parent: QWidget | None = None, colours: Colours | None = None) -> None:
        self.assessment: Assessment | None = None
        self._right = self._pitch = self._step = self._first = 0.0
        super().__init__("Plan", parent, colours)

    def show_plan(self, assessment: Assessment) -> None:
        self.assessment = assessment
        self.setAccessibleDescription("\n".join(words.plan_lines(assessment)))
        self.refresh()

    def draw(self) -> None:
        width, height = self.margins(0, bottom_lines=0)
        self.frame((0, width), (-height, 0), [], [])
        plan = self.assessment.plan if self.assessment else None
        if not (self.assessment and plan and plan.tree.test):
            return
        line, case = self.line_height, self.assessment.case
        steps = max(1, int(width / line - 10) // _LINES_PER_STEP)
        root = outline(plan.tree, int(height // (1.4 * line)), steps)
        if root.rows * _TWO_LINES * line > height >= 20 * line:  # fewer rows, each with its cost and decision
            root = outline(plan.tree, int(height // (_TWO_LINES * line)), steps)
        self._right, self._pitch = width, min(height / root.rows, 3.2 * line)
        self._first = min(width / (root.levels + 0.4), 14 * line)
        self._step = min((width - self._first) / max(root.levels - 1, 1), 23 * line)
        self._fork(case, plan, root, -(height - self._pitch * root.rows) / 2)

    def _fork(self, case: Case, plan: Plan, fork: Fork, top: float) -> None:
        colours, y, left = self.colours, self._middle(fork, top), self._left(fork.depth)
        trunk = self._left(fork.depth + 1) - _ELBOW / 2
        right = trunk - _GAP if fork.shown else self._right
        x = left
        if fork.depth:
            room = (right - left) * (0.32 if fork.shown else 0.42)
            x = self._write(x, y, words.result_label(case.setup, fork), colours.text, room) + 5
            chance = estimated_percent(fork.branch.chance, plan.exact)
            x = self._write(x, y, chance, colours.muted, right - x) + _GAP
        title, tone = words.step_title(case, fork.branch), self._tone(case, fork.branch)
        if not fork.depth and fork.rows * self._pitch >= 4 * self.line_height:
            above, title = self._broken(title, right - x)
            if above:
                self._write(x, y + self.line_height, above, tone, right - x, bold=True)
        x = self._write(x, y, title, tone, right - x, bold=tone != colours.muted)
        detail = words.step_detail(case.setup, plan, fork.branch, short=True)
        if not fork.shown:
            if not self._roomy:
                self._detail(x + _GAP, y, detail, right - x - _GAP)
            else:
                self._detail(left, y - self.line_height, detail, right - left)
            return
        if fork.depth:
            self._detail(left, y - self.line_height, detail, right - left)
        else:
            for index, part in enumerate(detail.split(" · ", 1)[: fork.rows - 1], 1):
                self._detail(left, y - index * self.line_height, part, right - left)
        self.line([min(x + 6, trunk), trunk], [y, y], colours.faint)
        for shown in fork.shown:
            self._join(trunk, y, self._middle(shown, top), Qt.PenStyle.SolidLine)
            self._fork(case, plan, shown, top)
            top -= shown.rows * self._pitch
        if fork.folded:
            row, x = top - self._pitch / 2, self._left(fork.depth + 1)
            self._join(trunk, y, row, Qt.PenStyle.DotLine)
            self._write(x, row, words.folded_phrase(plan, fork), colours.muted, self._right - x)

    @property
    def _roomy(self) -> bool:
        """Whether a row has the height for two lines."""
        return self._pitch >= _TWO_LINES * self.line_height - 1e-6

    def _left(self, depth: int) -> float:
        return self._first + (depth - 1) * self._step if depth else 1

    def _middle(self, fork: Fork, top: float) -> float:
        two_lines = fork.shown or (fork.branch.test and self._roomy)
        return top - fork.rows * self._pitch / 2 + (self.line_height / 2 if two_lines else 0)

    def _tone(self, case: Case, branch: Branch) -> str:
        if branch.test is not None:
            return self.colours.accent
        if not branch.settled:
            return self.colours.muted
        return self.colours.warning if words.stays_undecided(case.setup, branch) else self.colours.good

    def _join(self, trunk: float, start: float, end: float, style: Qt.PenStyle) -> None:
        self.line([trunk, trunk, trunk + _ELBOW / 2 - 4], [start, end, end], self.colours.faint, 1, style)

    def _detail(self, x: float, y: float, detail: str, room: float) -> None:
        """A decision cut short could read as another, so it is left out whole."""
        for text in (detail, detail.split(" · ")[0]):
            if text and self._measure(text, bold=False) <= room:
                self.text(x - _TEXT_MARGIN, y, text, self.colours.muted, (0, 0.5))
                return

    def _write(self, x: float, y: float, text: str, colour: str, room: float, bold: bool = False) -> float:
        """Returns where the text ends."""
        if self._measure(text, bold) > room:
            text = self.elided(text, room)
        self.text(x - _TEXT_MARGIN, y, text, colour, (0, 0.5), bold)
        return x + self._measure(text, bold)

    def _broken(self, title: str, room: float) -> tuple[str, str]:
        """On two lines, as even as can be, if one is too short."""
        words = title.split()
        if len(words) < 2 or self._measure(title, bold=True) <= room:
            return "", title
        breaks = [(" ".join(words[:i]), " ".join(words[i:])) for i in range(1, len(words))]
        return min(breaks, key=lambda lines: max(self._measure(line, bold=True) for line in lines))

    def _measure(self, text: str, bold: bool) -> int:
        return QFontMetrics(self.small_font(bold)).horizontalAdvance(text)
