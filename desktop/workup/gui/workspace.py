"""Everything that belongs to one open case.

Whatever needs pyqtgraph is imported on first use, so that the start page does not wait for it.
"""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from workup.advice.sensitivity.figures import Figure, FigureKind
from workup.casework.case import Case
from workup.gui.controller import Controller
from workup.gui.dialogs.about_model import AboutModel
from workup.gui.dialogs.batch import BatchDialog
from workup.gui.document import Document
from workup.gui.exporting import Exporting
from workup.gui.jobs import Worker
from workup.gui.model.draft import ModelDraft
from workup.gui.model.open_pathways import OpenPathways
from workup.gui.place import Place
from workup.gui.user_data import UserData
from workup.learning.recipe import recipe_of
from workup.model.errors import WorkupError
from workup.model.setup import Setup, ViewName

if TYPE_CHECKING:
    from workup.gui.case_view import CaseView
    from workup.gui.details_view import DetailsView
    from workup.gui.guided.view import GuidedView


class Workspace(Place):
    """One case's history, workers, file, autosave, view, dialogs and banner. Two share only `user_data`.

    It starts empty, and its `document` puts a case in it. `OpenCases` holds them all.
    """

    told_while_empty = Signal(str, str)
    """A message and its tone, for another banner: an empty workspace is not on screen."""
    page_wanted = Signal(str)
    """The title of a page of The model."""
    figure_wanted = Signal(str, object, int)
    setting_wanted = Signal(object)
    """A `Figure` that is set under Decision and costs."""
    repairs_wanted = Signal()
    start_wanted = Signal(object)
    """A function that puts a case into the new workspace that it is given."""
    copy_wanted = Signal(object, object)
    """A setup to make the user's own, and where on the screen to ask."""
    view_changed = Signal()

    def __init__(self, user_data: UserData, open_cases: Callable[[], list["Workspace"]]) -> None:
        super().__init__()
        self.user_data, self._open_cases = user_data, open_cases
        self.view_name: ViewName = "guided"
        self.controller = controller = Controller(self)
        self.comparing = Worker(controller)  # minutes of work, which must hold up neither advice nor tabs
        self.draft = ModelDraft(self, controller)
        self.pathways = OpenPathways(self, controller)
        self.document = document = Document(
            self, controller, user_data, self.pathways, self.draft, self._is_taken
        )
        self.exporting = Exporting(self, controller, self.draft, self.tell, user_data)
        self.exporting.guides.progressed.connect(self.banner.tell_progress)
        self.draft.case_renamed.connect(self.pathways.rename)
        controller.starting.connect(lambda: self.view)
        controller.started.connect(self._open_view)
        controller.started.connect(self.banner.outdate)
        controller.case_changed.connect(self.banner.outdate)
        controller.refused.connect(self.tell)
        document.changed.connect(self.changed)
        document.told.connect(self.tell)
        document.offered.connect(self.banner.offer)
        document.autosave_warned.connect(self.banner.keep_warning)

    @cached_property
    def view(self) -> "CaseView":
        from workup.gui.case_view import CaseView

        view = CaseView(self.controller, self.tell)
        self.hold(view)
        view.guided_made.connect(self._connect_guided)
        view.details_made.connect(self._connect_details)
        view.footer.about_wanted.connect(self.describe_model)
        view.columns.restoreState(self.user_data.blob("columns"))
        return view

    def _connect_guided(self, guided: "GuidedView") -> None:
        guided.footer.about_wanted.connect(self.describe_model)
        guided.card.note_wanted.connect(self.exporting.copy_note)
        guided.card.sheet_wanted.connect(self.exporting.ask_patient_sheet)

    def _connect_details(self, details: "DetailsView") -> None:
        details.network.edit_wanted.connect(self.show_figure)
        details.notes.author_edited.connect(lambda author: self.user_data.remember("author", author))
        details.why.figure_chosen.connect(self._edit_figure)
        details.plan.whole.clicked.connect(self.show_whole_plan)
        details.rows.restoreState(self.user_data.blob("rows"))

    def choose_view(self, name: ViewName) -> None:
        """Shows the view, and remembers that the user chose it for this model."""
        self.user_data.remember_view(self.controller.case.setup, name)
        self._show_view(name)

    def _open_view(self) -> None:
        if self.controller.history:
            self._show_view(self.user_data.view_for(self.controller.case.setup))

    def _show_view(self, name: ViewName) -> None:
        self.view_name = name
        self.view.show_view(name)
        self.view_changed.emit()

    @property
    def label(self) -> str:
        """What the case is called among the open ones."""
        name = self.controller.case.name if self.controller.history else ""
        return name or (self.document.path.stem if self.document.path else str(self.document.numbering))

    @property
    def title(self) -> str:
        if not self.controller.history:
            return ""
        case, path = self.controller.case, self.document.path
        name = case.name or (path.stem if path else "")
        return " · ".join(filter(None, [case.setup.title, name])) + " •" * self.document.unsaved

    @property
    def others(self) -> list["Workspace"]:
        """The other open cases, in order."""
        return [one for one in self._open_cases() if one is not self]

    def _is_taken(self, path: Path) -> bool:
        return any(one.document.path and one.document.path.resolve() == path.resolve() for one in self.others)

    def open_beside(self, case: Case, remark: str = "") -> None:
        def start(new: Workspace) -> None:
            new.document.start_on_model(case, self.document.stored)
            if remark:
                new.tell(remark, "good")

        self.start_wanted.emit(start)

    def open_next(self) -> None:
        """A blank case on the same model, with its pathways."""

        def start(new: Workspace) -> None:
            new.document.start_after(self.controller.case, self.document.stored)
            for one in self.pathways.all:
                if not one.planned_for:  # as copies: saving unsaved edits is left to this case
                    new.pathways.add(one.name, one.pathway)

        self.controller.after_changes(lambda: self.start_wanted.emit(start))

    def open_model(self, setup: Setup, unsaved: bool) -> None:
        self.start_wanted.emit(lambda new: new.document.begin(Case(setup), model_unsaved=unsaved))

    @property
    def has_unfinished_work(self) -> bool:
        return (
            self.document.unsaved or self.pathways.unsaved or self.controller.changing or self.exporting.busy
        )

    def tell(self, text: str, tone: str = "warning") -> None:
        (self.banner.tell if self.controller.history else self.told_while_empty.emit)(text, tone)

    def leave(self, then: Callable[[], None]) -> None:
        """Asks first if that would abandon a report or lose changes."""
        self.exporting.leave(lambda: self.document.leave(then))

    def shut_down(self) -> None:
        """Stops the workers and removes the autosaved copy, without asking."""
        if "view" in vars(self):  # or it would be made only to be closed
            for name, splitter in self.view.splitters.items():
                self.user_data.remember(name, splitter.saveState())
        self.controller.close()
        self.document.autosave.close()

    def show_whole_plan(self) -> None:
        self.pathways.start_from_plan(self.controller.case)
        self.page_wanted.emit("Pathways")

    def show_figure(self, variable: str, row: tuple[int, ...] = (), state: int = 0) -> None:
        """Opens the editor at an entry of the case's model. `row` holds the index of each parent's state."""
        self.page_wanted.emit("Graph and tables")
        self.figure_wanted.emit(variable, row, state)

    def show_repairs(self) -> None:
        self.page_wanted.emit("Decision and costs")
        self.repairs_wanted.emit()

    def _edit_figure(self, figure: Figure) -> None:
        if self.view.editing.adjusting.edit_figure(figure, self.view.details.decision.adjust):
            return
        if figure.kind is FigureKind.ENTRY and figure.name not in self.controller.case.setup.repairs:
            self.show_figure(figure.name, figure.place[:-1], figure.place[-1])
        elif figure.kind in (FigureKind.LIKELIHOOD_RATIO, FigureKind.UTILITY):
            self.show_figure(figure.name)
        else:
            self.page_wanted.emit("Decision and costs")
            self.setting_wanted.emit(figure)

    def describe_model(self) -> None:
        AboutModel(self, self.controller.case.model).open()

    def assess_table(self) -> None:
        dialog = BatchDialog(self, self.controller.side_worker, self.controller.case.model)
        dialog.case_chosen.connect(lambda case: self.open_beside(self.document.with_author(case)))
        dialog.open()

    def refit(self) -> None:
        from workup.gui.dialogs.refit import RefitDialog

        setup = self.controller.case.model
        try:
            recipe_of(setup)
        except WorkupError as error:
            self.tell(str(error))
            return
        RefitDialog(self, self.controller.side_worker, setup, self.open_model).open()
