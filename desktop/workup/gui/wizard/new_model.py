"""The wizard's frame: its two steps, the work between them, and saving or starting a case."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from workup.gui.dialogs.frames import Dialog
from workup.gui.dialogs.setup_saver import SetupSaver
from workup.gui.jobs import NO_JOB, Worker
from workup.gui.widgets.layouts import container, row
from workup.gui.widgets.text import Message, button, label
from workup.gui.wizard.guesses import Guesses, guesses_for
from workup.gui.wizard.progress import Progress, choices_in, put_choices
from workup.gui.wizard.recipe_form import RecipeForm
from workup.gui.wizard.review import ModelReview, Review, review_of
from workup.gui.wizard.table_page import TablePage
from workup.learning.from_table import build
from workup.learning.kinds import possible_kinds
from workup.learning.recipe import Built, TableKind
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.tables.table import Table
from workup.wording.errors import without_options

_STEPS = ("Step 1 of 2: choose the table", "Step 2 of 2: check the model")


class NewModelWizard(Dialog):
    """When the user starts a case, `adopt` is given the setup, and whether it is in no file."""

    progressed = Signal(object)
    """The `Progress` that `resume` would need."""

    def __init__(self, parent: QWidget, worker: Worker, adopt: Callable[[Setup, bool], None]) -> None:
        super().__init__(parent, "New model")
        self._worker, self._adopt = worker, adopt
        self._building = self._guessing = self._sorting = NO_JOB
        self._reviewed: ModelReview | None = None
        """Of the model as it was built, before the review's prices."""
        self._guesses: Guesses | None = None
        self._resuming: Progress | None = None
        self._chosen_for: tuple[Table, TableKind] | None = None
        self.built: Built | None = None
        """Only ever the model of the table and choices now shown."""
        self.table_page, self.choices, self.review = TablePage(worker), RecipeForm(), Review()
        self.pages = QStackedWidget()
        self.pages.addWidget(self.table_page)
        self.pages.addWidget(container(row(self.choices, (self.review, 1), spacing=18)))
        self.step, self.message = label(role="muted"), Message()
        self._source, self._saver = self.table_page.source, SetupSaver(self, worker, self.message)
        self.cancel = button("Cancel", on_click=self.reject)
        self.back = button("Back", on_click=lambda: self._turn_to(0))
        self.save = button("Save as a setup…", on_click=self._ask_where)
        self.onward = button("Next", on_click=self._go_on)
        self.no_table = button("No table? Start from nothing…", on_click=self.reject)
        top = row(label("New model from a table", "heading"), None, self.step)
        buttons = row(self.no_table, (self.message, 1), self.cancel, self.back, self.save, self.onward)
        self.stack(top, (self.pages, 1), buttons, spacing=14)
        self.onward.setDefault(True)
        self.resize(1080, 640)
        self._source.cleared.connect(self._forget_guesses)
        self._source.cleared.connect(lambda: self._sorting.cancel())
        self._source.cleared.connect(self.message.clear)
        self._source.failed.connect(self.message.tell)
        self._saver.busy_changed.connect(self._enable)
        self.choices.changed.connect(self._rebuild)
        self.review.prices.changed.connect(self._price)
        self._source.read.connect(self._take_up)
        self.table_page.kinds.idClicked.connect(self._guess)
        self._turn_to(0)

    def resume(self, progress: Progress) -> None:
        """If the table cannot be read, the choices wait for the one that the user picks instead."""
        self._resuming = progress
        self._source.open(progress.origin)

    def _take_up(self, table: Table) -> None:
        def offer(possible: tuple[TableKind, ...]) -> None:
            self.table_page.offer_kinds(possible)
            if self.table_page.kind is None:
                self._resuming = None
            self._guess()

        def fail(error: WorkupError) -> None:
            self._tell(error)
            self.table_page.offer_kinds(tuple(TableKind))

        if self._resuming and self._resuming.origin == self._source.origin:
            self.table_page.choose_kind(self._resuming.kind)
        self._sorting = self._worker.run(lambda: possible_kinds(table), offer, fail)

    def _tell(self, error: WorkupError) -> None:
        self.message.tell(without_options(str(error)))

    def _forget_guesses(self) -> None:
        self._guessing.cancel()
        self._guesses = None
        self._enable()

    def _guess(self) -> None:
        """Next waits for the guesses."""
        self._forget_guesses()
        self._note_progress()
        self.message.clear()
        table, kind = self._source.table, self.table_page.kind
        if table and kind:
            self._guessing = self._worker.run(lambda: guesses_for(table, kind), self._offer, self._tell)

    def _offer(self, guesses: Guesses) -> None:
        self._guesses = guesses
        self._enable()
        if progress := self._resuming:
            if progress.choices:
                self._start_choices(guesses)
                put_choices(self.choices, progress.choices)
                self.review.prices.put(progress.prices)
            if progress.page:
                self._go_on()
        self._resuming = None
        self._note_progress()

    def _start_choices(self, guesses: Guesses) -> None:
        if self._chosen_for != (guesses.table, guesses.kind):
            self.review.prices.put({})
        self._chosen_for = guesses.table, guesses.kind
        self.choices.start(guesses)

    def _note_progress(self) -> None:
        if (table := self._source.table) and not self._resuming:
            kind = self.table_page.kind
            choices = choices_in(self.choices) if self._chosen_for == (table, kind) else {}
            page, prices = self.pages.currentIndex(), self.review.prices.typed()
            self.progressed.emit(Progress(self._source.origin, kind, page, choices, prices))

    def done(self, result: int) -> None:
        if not self._saver.busy:
            self._source.cancel()
            self._sorting.cancel()
            self._guessing.cancel()
            self._forget()
            super().done(result)

    def _go_on(self) -> None:
        self.onward.setFocus()  # a cell that is being typed in takes its text when it loses the focus
        if self.pages.currentIndex() == 0 and self._guesses:
            self._start_choices(self._guesses)
            self.review.say("Building the model…")
            self._turn_to(1)
            if self.table_page.kind == TableKind.ACCURACIES:
                self.choices.prevalence.setFocus()  # the one thing that it cannot do without
        elif built := self.built:
            self.accept()
            self._adopt(built.setup, built.setup is not self._saver.saved)

    def _turn_to(self, page: int) -> None:
        self.pages.setCurrentIndex(page)
        self.step.setText(_STEPS[page])
        self.onward.setText("Start a case" if page else "Next")
        self.onward.setAccessibleName(self.onward.text())
        self.no_table.setVisible(page == 0)
        self.back.setVisible(page == 1)
        self.save.setVisible(page == 1)
        self._rebuild()

    def _forget(self) -> None:
        self.built = self._reviewed = None
        self._building.cancel()

    def _rebuild(self) -> None:
        self._forget()
        self.message.clear()
        self._enable()
        self._note_progress()
        table = self._source.table
        if self.pages.currentIndex() == 0 or table is None:
            return
        try:
            recipe = self.choices.recipe()
        except WorkupError as error:
            self._refuse(error)
            return
        self.review.dimmer.dim(True)
        self.message.tell("Building the model…", "")
        self._building = self._worker.run(
            lambda: review_of(build(table, recipe), recipe.kind),
            self._show,
            self._refuse,
            on_progress=lambda share: self.message.tell(f"Checking it on unseen cases… {share:.0%}", ""),
        )

    def _show(self, review: ModelReview) -> None:
        self._reviewed = review
        self.review.show_review(review)
        self._price()

    def _price(self) -> None:
        """Prices need no new build, which takes seconds for a large table."""
        if review := self._reviewed:
            self.built = self.review.priced(review)
            self.message.clear()
            self._enable()
            self._note_progress()

    def _refuse(self, error: WorkupError) -> None:
        self.message.clear()
        self.review.say("No model yet", without_options(str(error)), "warning")

    def _enable(self) -> None:
        ready = self.built if self.pages.currentIndex() else self._guesses
        for control in (self.save, self.onward):
            control.setEnabled(ready is not None and not self._saver.busy)

    def _ask_where(self) -> None:
        self.save.setFocus()
        if self.built and self._source.table:
            self._saver.ask_where(self.built.setup, self._source.table)
