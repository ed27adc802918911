"""The window: a toolbar, a place for messages, and either the start page or a case."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence
from PySide6.QtWidgets import (
    QFileDialog,
    QMainWindow,
    QMenu,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from workup.cases.case import Case
from workup.formats.networks import EXTENSIONS, PGMPY_PREFIX, absolute_source, is_network_source, read_network
from workup.formats.opening import SETUP_EXTENSION, open_case
from workup.gui import theme
from workup.gui.case_view import CaseView
from workup.gui.controller import Controller
from workup.gui.dialogs.about_model import about_model
from workup.gui.dialogs.roles import RolesDialog
from workup.gui.jobs import Job
from workup.gui.panels.start_page import StartPage
from workup.gui.widgets.banner import Banner
from workup.gui.widgets.layouts import column, lay_out
from workup.gui.widgets.text import label
from workup.model.labels import tidy
from workup.model.network import Network


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.controller = Controller(self)
        self._opening: Job | None = None
        self.banner, self.start_page, self.view = Banner(), StartPage(), CaseView(self.controller)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.start_page)
        self.pages.addWidget(self.view)
        page = QWidget()
        page.setObjectName("page")
        lay_out(page, column(self.banner, (self.pages, 1), spacing=10), 10, 10)
        self.setCentralWidget(page)
        self._build_toolbar()
        self.start_page.source_chosen.connect(self.open_source)
        self.start_page.browse.connect(self._browse)
        self.controller.started.connect(self._show_page)
        self.controller.case_changed.connect(self._show_case)
        self.controller.refused.connect(self.banner.tell)
        self.setStyleSheet(theme.style_sheet())
        self.resize(self.screen().availableSize().boundedTo(QSize(1360, 846)))
        self._show_page()

    def _build_toolbar(self) -> None:
        self.toolbar = bar = self.addToolBar("Case")
        bar.setMovable(False)
        bar.setAccessibleName("Case")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.title = label(role="title")
        self.title.setContentsMargins(8, 0, 10, 0)
        bar.addWidget(self.title)
        keys, controller = QKeySequence.StandardKey, self.controller
        self.home = self._action("Start page", "Alt+Home", lambda: controller.start(None))
        self.new = self._action("New case", keys.New, lambda: controller.start(Case(controller.case.setup)))
        self.undo = self._action("Undo", keys.Undo, controller.undo)
        self.redo = self._action("Redo", keys.Redo, controller.redo)
        bar.addActions(
            [self.home, self.new, self._action("Open", keys.Open, self._browse), self.undo, self.redo]
        )
        self._action("Add a finding", "Ctrl+K", self.view.findings.focus_search)
        self._action("Go to the next tests", "Ctrl+T", self.view.next_tests.table.setFocus)
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(spacer)
        self.about = self._action(
            "About this model", "", lambda: about_model(self, controller.case.setup).open()
        )
        bar.addAction(self.about)
        appearance = QToolButton()
        appearance.setText("Appearance ▾")
        appearance.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        appearance.setMenu(QMenu(appearance))
        for name in theme.APPEARANCES:
            appearance.menu().addAction(name.capitalize(), partial(theme.set_appearance, name))
        bar.addWidget(appearance)

    def _action(self, text: str, keys: QKeySequence.StandardKey | str, run: Callable[[], object]) -> QAction:
        action = QAction(text, self)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: run())
        self.addAction(action)
        return action

    @property
    def idle(self) -> bool:
        return self.controller.idle

    def open_source(self, source: str) -> None:
        def load() -> list[Case | Network]:
            return [read_network(source) if is_network_source(source) else open_case(source)]

        def show(opened: Case | Network) -> None:
            if isinstance(opened, Case):
                self.controller.start(opened)
                return
            title = tidy(Path(source.removeprefix(PGMPY_PREFIX)).name.split(".")[0])
            RolesDialog(
                self, opened, title, absolute_source(source), lambda s: self.controller.start(Case(s))
            ).open()

        if self._opening:
            self._opening.cancel()
        self._opening = self.controller.worker.submit(load, show, lambda error: self.banner.tell(str(error)))

    def _browse(self) -> None:
        patterns = " ".join(f"*{extension}" for extension in (SETUP_EXTENSION, *EXTENSIONS))
        path, _ = QFileDialog.getOpenFileName(
            self, "Open", "", f"Setups and networks ({patterns});;All files (*)"
        )
        if path:
            self.open_source(path)

    def _show_page(self) -> None:
        has_case = self.controller.history is not None
        self.banner.hide()
        self.pages.setCurrentWidget(self.view if has_case else self.start_page)
        for action in (self.home, self.new, self.undo, self.redo, self.about):
            action.setVisible(has_case)
        self.title.setText("Workup")
        self.setWindowTitle("Workup")

    def _show_case(self, case: Case) -> None:
        history = self.controller.history
        assert history
        self.banner.hide()
        self.title.setText(
            self.title.fontMetrics().elidedText(case.setup.title, Qt.TextElideMode.ElideRight, 360)
        )
        self.setWindowTitle(f"{case.setup.title} – Workup")
        self.undo.setEnabled(history.can_undo)
        self.redo.setEnabled(history.can_redo)

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ApplicationPaletteChange
            and (sheet := theme.style_sheet()) != self.styleSheet()
        ):
            self.setStyleSheet(sheet)
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.controller.close()
        super().closeEvent(event)
