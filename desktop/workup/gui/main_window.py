"""The window: a toolbar, a place for messages, and either the start page or a case.

Whatever needs pyqtgraph is imported on first use, so that the start page does not wait for it.
"""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QStackedWidget, QWidget

from workup.building.guessing import guess_spec
from workup.cases.case import Case
from workup.formats.networks import absolute_source
from workup.formats.opening import title_of
from workup.formats.setup_specs import spec_from_setup
from workup.gui import theme
from workup.gui.controller import Controller
from workup.gui.dialogs.about_model import about_model
from workup.gui.dialogs.batch import BatchDialog
from workup.gui.documents import Documents
from workup.gui.editor.dialog import SetupEditor
from workup.gui.exporting import Exporting
from workup.gui.help.menu import add_help
from workup.gui.home import Home, user_folder
from workup.gui.jobs import Worker
from workup.gui.panels.start_page import StartPage
from workup.gui.toolbar import Toolbar
from workup.gui.widgets.banner import Banner
from workup.gui.widgets.layouts import column, lay_out
from workup.model.network import Network
from workup.model.pursuit import without_pursuit
from workup.model.setup import Setup

if TYPE_CHECKING:
    from workup.gui.case_view import CaseView

_FRAME = QSize(0, 40)
"""Room for the title bar, whose size is not known before the window is shown."""


class MainWindow(QMainWindow):
    def __init__(self, folder: Path | None = None) -> None:
        """`folder` holds what is kept between runs, in place of the user's own."""
        super().__init__()
        self._may_close = False
        self.controller = controller = Controller(self)
        self._comparing = Worker(controller)  # minutes of work, which must hold up neither advice nor tabs
        self.home = Home(self, folder or user_folder())
        self.documents = documents = Documents(self, controller, self.home)
        self.banner, self.start_page = Banner(), StartPage()
        self.pages = QStackedWidget()
        self.pages.addWidget(self.start_page)
        page = QWidget()
        page.setObjectName("page")
        lay_out(page, column(self.banner, (self.pages, 1), spacing=10), 10, 10)
        self.setCentralWidget(page)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.exporting = Exporting(self, controller, self.banner.tell)
        self._add_commands()
        self.start_page.source_chosen.connect(documents.open)
        self.start_page.browse.connect(documents.browse)
        self.start_page.new_model.clicked.connect(self._new_model)
        controller.starting.connect(lambda: self.view)
        controller.started.connect(self._show_page)
        controller.case_changed.connect(self.banner.hide)
        controller.refused.connect(self.banner.tell)
        documents.changed.connect(self._show_title)
        documents.told.connect(self.banner.tell)
        documents.network_opened.connect(self._ask_for_roles)
        self._restore_layout()
        self._show_page()

    @cached_property
    def view(self) -> "CaseView":
        from workup.gui.case_view import CaseView
        from workup.gui.plot_saving import offer_saving

        view = CaseView(self.controller)
        self.pages.addWidget(view)
        offer_saving(view, self.banner.tell)
        view.network.told.connect(self.banner.tell)
        for name, splitter in view.splitters.items():
            splitter.restoreState(self.home.blob(name))
        return view

    @property
    def idle(self) -> bool:
        return self.controller.idle

    def open_source(self, source: str) -> None:
        self.documents.open(source)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def _add_commands(self) -> None:
        self.toolbar = bar = Toolbar(self)
        self.addToolBar(bar)
        keys, controller, documents = QKeySequence.StandardKey, self.controller, self.documents
        bar.command("Start page", "Alt+Home", lambda: documents.start(None), bar)
        self.new = bar.command("New case", keys.New, self._new_case, bar)
        bar.command("Open", keys.Open, documents.browse, bar, needs_case=False)
        self.save = bar.command("Save", keys.Save, documents.save, bar)
        self.undo = bar.command("Undo", keys.Undo, controller.undo, bar)
        self.redo = bar.command("Redo", keys.Redo, controller.redo, bar)
        bar.command("Add a finding", "Ctrl+K", lambda: self.view.findings.focus_search())
        bar.command("Go to the next tests", "Ctrl+T", lambda: self.view.next_tests.table.setFocus())
        bar.add_gap()
        self.setup = bar.command("Setup", "Ctrl+,", self._edit_setup, bar)
        bar.add_menu("Report", self.exporting.menu)
        more = QMenu(self)
        self.new_model = bar.command("New model from a table…", "", self._new_model, more, needs_case=False)
        bar.command("Save as…", "Ctrl+Shift+S", documents.save_as, more)
        self.batch = bar.command("Assess a table of cases…", "", self._batch, more)
        self.compare = bar.command("Compare strategies…", "", self._compare, more)
        bar.command("Export the network…", "", documents.export_network, more)
        self.about = bar.command(
            "About this model", "", lambda: about_model(self, controller.case.setup).open(), more
        )
        appearance = more.addMenu("Appearance")
        for name in theme.APPEARANCES:
            appearance.addAction(name.capitalize(), partial(self._set_appearance, name))
        bar.command("Quit", "Ctrl+Q", self.close, more, needs_case=False)
        bar.add_menu("More", more, needs_case=False)
        add_help(bar, self)

    def _new_case(self) -> None:
        case = self.controller.case
        self.documents.start(Case(without_pursuit(case.setup), criterion=case.criterion))

    def _ask_for_roles(self, network: Network, source: str) -> None:
        spec = guess_spec(network, title_of(source), absolute_source(source))
        worker = self.controller.side_worker
        SetupEditor(self, worker, network, spec, None, self._start_with).open()

    def _start_with(self, setup: Setup) -> None:
        self.documents.start(Case(setup))

    def _new_model(self) -> None:
        from workup.gui.wizard.new_model import NewModelWizard

        NewModelWizard(self, self.controller.side_worker, self._start_with).open()

    def _batch(self) -> None:
        BatchDialog(self, self.controller.side_worker, self.controller.case.setup).open()

    def _compare(self) -> None:
        from workup.gui.dialogs.compare import CompareDialog

        shown = (dialog for dialog in self.findChildren(CompareDialog) if dialog.isVisible())
        dialog = next(shown, None) or CompareDialog(self, self.controller, self._comparing)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()

    def _edit_setup(self) -> None:
        case, worker = self.controller.case, self.controller.side_worker
        spec = spec_from_setup(case.setup, with_display=False)
        SetupEditor(self, worker, case.setup.network, spec, case, self.view.editing.adopt_setup).open()

    def _show_page(self) -> None:
        self.banner.hide()
        self.start_page.show_recent(self.home.recent())
        self.pages.setCurrentWidget(self.view if self.controller.history else self.start_page)
        self._show_title()

    def _show_title(self) -> None:
        history, path, unsaved = self.controller.history, self.documents.path, self.documents.unsaved
        if history is None:
            self.toolbar.show_title("Workup", has_case=False)
            self.setWindowTitle("Workup")
            return
        name = history.case.name or (path.stem if path else "")
        title = " · ".join(filter(None, [history.case.setup.title, name])) + " •" * unsaved
        self.toolbar.show_title(title, has_case=True)
        self.setWindowTitle(f"{title} – Workup")
        self.undo.setEnabled(history.can_undo)
        self.redo.setEnabled(history.can_redo)

    def _set_appearance(self, name: str) -> None:
        self.home.remember("appearance", name)
        theme.set_appearance(name)

    def _restore_layout(self) -> None:
        if (appearance := self.home.text("appearance")) in theme.APPEARANCES:
            theme.set_appearance(appearance)
        self.setStyleSheet(theme.style_sheet())
        if not self.restoreGeometry(self.home.blob("geometry")):
            self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1360, 846)))

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ApplicationPaletteChange
            and (sheet := theme.style_sheet()) != self.styleSheet()
        ):
            self.setStyleSheet(sheet)
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted([url.isLocalFile() for url in event.mimeData().urls()] == [True])

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open(event.mimeData().urls()[0].toLocalFile())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and (
            self.documents.unsaved or self.controller.changing or self.exporting.busy
        ):
            event.ignore()
            close = partial(QTimer.singleShot, 0, self, self.close_without_asking)
            self.exporting.leave(lambda: self.documents.leave(close))
            return
        self.home.remember("geometry", self.saveGeometry())
        if self.pages.count() > 1:  # or the view would be made only to be closed
            for name, splitter in self.view.splitters.items():
                self.home.remember(name, splitter.saveState())
        self.home.flush()
        for dialog in self.findChildren(QDialog):
            if dialog.isVisible() and not dialog.isModal():
                dialog.reject()
        self.controller.close()
        self.documents.autosave.close()
        super().closeEvent(event)
