"""The ranked tests, and the switch between criteria."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton

from workup.advice.assessment import Assessment
from workup.advice.criteria import PLAN, RANKINGS, scored_criterion
from workup.gui.cards.ranking_table import RankingTable
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, container, row
from workup.gui.widgets.text import Line, Note, button, label, tooltip
from workup.model.setup import Setup
from workup.wording.advice import criterion_sentence, nothing_to_rank, ranking_card_heading, ranking_note
from workup.wording.plan import ranking_sentence
from workup.wording.rounds import against_one_at_a_time

_ON_THE_SWITCH = 5


class NextTestsCard(Card):
    criterion_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__("Next test")
        self.heading = label("Next test", "heading")
        self.sentence = Line(role="caption", smallest=0.85)
        self.table = RankingTable()
        self.empty = label(role="muted")
        self.problem = Note("heading", "warning")
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.problem.setContentsMargins(40, 0, 40, 0)
        self.switch: dict[str, QPushButton] = {}
        self.more = button("More ▾", "segment", "More criteria")
        self.more.setCheckable(True)
        self.more.setMenu(QMenu(self.more))
        self.more.menu().setToolTipsVisible(True)
        for index, (name, criterion) in enumerate(RANKINGS.items()):
            if index < _ON_THE_SWITCH:
                self.switch[name] = segment = button(criterion.title, "segment", f"Rank by {criterion.title}")
                segment.setCheckable(True)
                segment.setProperty("first", index == 0)
                segment.clicked.connect(lambda _=False, name=name: self.criterion_chosen.emit(name))
            else:
                entry = self.more.menu().addAction(criterion.title)
                entry.setToolTip(tooltip(criterion.sentence))
                entry.triggered.connect(lambda _=False, name=name: self.criterion_chosen.emit(name))
        self._criteria = container(row(*self.switch.values(), self.more, spacing=0))
        self.hold(
            column(
                row(self.heading, None, self._criteria),
                self.sentence,
                (self.table, 1),
                (self.empty, 1),
                (self.problem, 1),
                spacing=2,
            )
        )

    def show_criterion(self, chosen: str, setup: Setup) -> None:
        """A criterion that cannot score repairs is not offered for them."""
        for name, segment in self.switch.items():
            segment.setChecked(name == chosen)
            segment.setToolTip(tooltip(criterion_sentence(setup, name)))
            segment.setVisible(name in (PLAN, chosen, scored_criterion(setup, name)))
        self.more.setChecked(chosen not in self.switch)
        self.more.setText("More ▾" if chosen in self.switch else f"{RANKINGS[chosen].title} ▾")

    def show_assessment(self, assessment: Assessment | None, problem: str = "") -> None:
        """A `problem` stands where the ranking would."""
        self.table.show_assessment(assessment)
        closed = bool(assessment and assessment.case.fixed_by)
        has_tests = bool(assessment and assessment.tests and not closed)
        self._criteria.setVisible(not closed)
        self.table.setVisible(has_tests)
        self.problem.tell(problem)
        self.empty.setVisible(not (has_tests or problem))
        self.empty.setText(nothing_to_rank(assessment.case) if assessment else "")
        self.heading.setText(ranking_card_heading(assessment) if assessment else "Next test")
        if assessment and has_tests and assessment.criterion == PLAN:
            key, note = ranking_sentence(assessment)
            # Beside a round, the key is only in the tooltip of its column.
            together = against_one_at_a_time(assessment) if assessment.order_now[1:] else ""
            self.sentence.say(f"{together} " if together else key, note)
        elif assessment and has_tests:
            sentence = f"{RANKINGS[assessment.ranking].sentence} Bars: gain per cost. "
            self.sentence.say(sentence, ranking_note(assessment))
        else:
            self.sentence.say("")
