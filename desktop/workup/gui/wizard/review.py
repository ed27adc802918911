"""The model that a table gives, and how far it can be trusted."""

import html
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QWidget

from workup.advice.ambiguity import isolation
from workup.charts.validation import CalibrationChart
from workup.evaluation.forecasts import Validation
from workup.gui.editor.prices import Prices
from workup.gui.widgets.card import Card
from workup.gui.widgets.controls import segments
from workup.gui.widgets.layouts import column, container, row, scrolled
from workup.gui.widgets.text import Line, label, set_tone
from workup.gui.widgets.text_table import TextTable
from workup.learning.recipe import KINDS_OF_DIAGNOSES, Built, TableKind
from workup.model import about
from workup.wording import building
from workup.wording.ambiguity import isolation_sentences
from workup.wording.diagnosis_summary import size_headline, summary_of_diagnoses
from workup.wording.errors import without_options
from workup.wording.numbers import counted

_BULLET = "<tr><td>•&nbsp;</td><td>{}</td></tr>"
_LISTS = ("Diagnoses", "Tests", "Repairs")
_FIT_IN_THE_BOX = 6
_WIDEST_NAME = 180

_Rows = tuple[list[str], list[list[str]]]


@dataclass(frozen=True)
class ModelReview:
    """What the review shows of a model. It takes a second for a large one, so a worker makes it."""

    built: Built
    kind: TableKind
    tests: _Rows
    diagnoses: _Rows | None = None
    """None unless the table has a row for each diagnosis."""
    isolation: tuple[str, ...] = ()
    """The sentence on the share that is isolated, and then any on groups and on needless tests."""
    repairs: _Rows | None = None

    @property
    def has_prices(self) -> bool:
        """Whether the review asks what mistakes cost. With repairs they need no price."""
        return self.diagnoses is not None and self.repairs is None


def review_of(built: Built, kind: TableKind) -> ModelReview:
    setup, tests = built.setup, building.summary_of_tests(built.setup, kind)
    if kind not in KINDS_OF_DIAGNOSES or setup.diagnosis is None:
        return ModelReview(built, kind, tests)
    found = isolation(setup) if tests[1] else None
    sentences = tuple(isolation_sentences(setup, found)) if found else ()
    repairs = building.summary_of_repairs(setup) if setup.repairs else None
    return ModelReview(built, kind, tests, summary_of_diagnoses(setup, found), sentences, repairs)


class Review(Card):
    def __init__(self) -> None:
        super().__init__("The model")
        self._review: ModelReview | None = None
        self.prices, self.lists = Prices(), segments(self, _LISTS)
        self.lists.idClicked.connect(self._list)
        self._switch = container(row(*self.lists.buttons(), spacing=0))
        self.headline, self.caption = Line(role="headline", smallest=0.7), label(role="muted", wrap=True)
        self.table_title, self.table = label(role="eyebrow"), TextTable("Tests")
        self.chart, self.chart_title = CalibrationChart(), Line(role="eyebrow")
        self.chart_caption = label(role="caption", wrap=True)
        self.notes = label(wrap=True)
        self.notes.setTextFormat(Qt.TextFormat.RichText)  # for hanging bullets; every note is escaped
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._calibration = container(
            column(self.chart_title, (self.chart, 1), self.chart_caption, spacing=4)
        )
        figures = row(
            (column(self.table_title, self.table, spacing=4), 5), (self._calibration, 4), spacing=18
        )
        notes = scrolled(column(self.notes, None), "Before you rely on it")
        below = column(label("Before you rely on it", "eyebrow"), notes, spacing=3)
        self._body, self._instead = (
            container(column((figures, 5), (below, 3), self.prices, spacing=10)),
            QWidget(),
        )
        top = column(row((self.headline, 1), self._switch), self.caption, spacing=2)
        self.hold(column(top, (self._body, 1), (self._instead, 1), spacing=12))

    def say(self, headline: str, text: str = "", tone: str = "") -> None:
        """Shows this text in place of a model."""
        self._head(headline, text, tone, with_body=False)

    def priced(self, review: ModelReview) -> Built | None:
        """The model with the prices that were typed, whose notes are then shown. None if they are faulty."""
        built = self.prices.applied_to(review.built) if review.has_prices else review.built
        self._show_notes(review, built or review.built)
        return built

    def _show_notes(self, review: ModelReview, built: Built) -> None:
        notes = (*review.isolation[1:], *built.remarks, *about.caveats(built.setup))
        bullets = (_BULLET.format(html.escape(without_options(note))) for note in notes)
        self.notes.setText(f"<table>{''.join(bullets)}</table>")

    def show_review(self, review: ModelReview) -> None:
        self._review = review
        self._show_notes(review, review.built)
        setup, validation = review.built.setup, review.built.validation
        self.prices.setVisible(review.has_prices)
        self.table_title.setVisible(review.diagnoses is None)
        self._fill_the_box(validation is not None and len(validation.diagnoses) <= _FIT_IN_THE_BOX)
        self._calibration.setVisible(validation is not None)
        self._set_for_lists(False)
        if review.diagnoses:
            caption = building.giving_up_sentence(setup) if review.repairs else "".join(review.isolation[:1])
            self._head(size_headline(setup), caption)
            self._offer_lists(review)
            self._switch.show()
            self.prices.ask_for(review.built)
        elif validation is None:
            self._head(f"A model with {counted(len(setup.tests), 'test')}", about.population(setup))
        if validation is None:
            self._list()
            return
        self._head(building.accuracy_headline(validation), building.accuracy_caption(validation))
        self._show_confusion(validation)
        self.chart.show_data(validation)
        self.chart_title.say(f"Calibration for {building.calibration_subject(setup)}")
        self.chart_caption.setText(
            "Predicted (across) against observed (up), with 95% intervals and numbers of cases. "
            f"The dashes are ideal. {building.brier_sentence(validation)}"
        )

    def _offer_lists(self, review: ModelReview) -> None:
        diagnoses, tests, repairs = self.lists.buttons()
        diagnoses.setText("Faults" if review.repairs else _LISTS[0])
        diagnoses.setAccessibleName(diagnoses.text())
        for segment, offered in ((tests, bool(review.tests[1])), (repairs, review.repairs is not None)):
            segment.setVisible(offered)
            if segment.isChecked() and not offered:
                diagnoses.setChecked(True)

    def _list(self) -> None:
        assert self._review
        if self._review.repairs and self.lists.checkedId() == _LISTS.index("Repairs"):
            self._title_table("The repairs, as they were understood")
            self._set_for_lists(True)
            self.table.show_rows(*self._review.repairs)
            return
        kind, diagnoses = self._review.kind, self._review.diagnoses if self.lists.checkedId() == 0 else None
        self._title_table(f"The {'diagnoses' if diagnoses else 'tests'}, as they were understood")
        self._set_for_lists(bool(diagnoses))
        if diagnoses:
            self.table.show_rows(*diagnoses)
            self.table.setColumnWidth(0, min(self.table.columnWidth(0), _WIDEST_NAME))
        else:
            self.table.show_rows(
                *self._review.tests, numeric=range(1 if kind == TableKind.ACCURACIES else 2, 4)
            )

    def _show_confusion(self, validation: Validation) -> None:
        self._title_table("Confusion matrix: recorded (rows), named (columns)")
        rows, headings = building.confusion_rows(validation), validation.diagnoses
        if len(rows) > 3:  # so many names would not fit side by side
            headings = tuple(chr(ord("A") + i) if len(rows) <= 26 else str(i + 1) for i in range(len(rows)))
            rows = [[f"{mark}  {name}", *rest] for mark, (name, *rest) in zip(headings, rows, strict=True)]
        tones = {
            (i, j + 1): "accent" if i == j else "warning" if count else "muted"
            for i, counts in enumerate(validation.confusion)
            for j, count in enumerate(counts)
        }
        self.table.show_rows(["", *headings], rows, range(1, len(rows) + 1), tones)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        self.table.setColumnWidth(0, min(self.table.sizeHintForColumn(0) + 10, _WIDEST_NAME))

    def _set_for_lists(self, lists: bool) -> None:
        """A last column of lists takes the room left, and is cut at its end. Long names differ there."""
        self.table.horizontalHeader().setStretchLastSection(lists)
        self.table.setTextElideMode(Qt.TextElideMode.ElideRight if lists else Qt.TextElideMode.ElideMiddle)

    def _fill_the_box(self, fill: bool) -> None:
        mode = QHeaderView.ResizeMode.Stretch if fill else QHeaderView.ResizeMode.Interactive
        self.table.texts.number_side = Qt.AlignmentFlag.AlignHCenter if fill else Qt.AlignmentFlag.AlignRight
        self.table.verticalHeader().setSectionResizeMode(mode)
        self.table.horizontalHeader().setSectionResizeMode(mode)

    def _title_table(self, title: str) -> None:
        self.table_title.setText(title)
        self.table.setAccessibleName(title)

    def _head(self, headline: str, text: str, tone: str = "", with_body: bool = True) -> None:
        self.dimmer.dim(False)
        self.headline.say(headline)
        self.caption.setText(text)
        set_tone(self.caption, tone)
        self._switch.hide()
        self._body.setVisible(with_body)
        self._instead.setVisible(not with_body)
