"""The window: the toolbar and the tabs above one place, which is the list of cases, a case or its model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QStackedWidget

from workup.gui import theme
from workup.gui.case_list.card import CaseListCard
from workup.gui.case_tabs import TabRow
from workup.gui.help import add_help
from workup.gui.jobs import Worker
from workup.gui.library.tile import MAKE_IT_MINE
from workup.gui.model.place import ModelPlace
from workup.gui.open_cases import OpenCases, Opened
from workup.gui.opener import Opener
from workup.gui.paper_choice import paper_menu
from workup.gui.place import Place
from workup.gui.start_page import StartPage
from workup.gui.toolbar import Toolbar
from workup.gui.user_data import UserData
from workup.gui.what_if import compare_cases, copy_case
from workup.gui.widgets.banner import BannerArea
from workup.gui.widgets.layouts import column, container
from workup.gui.widgets.menus import below
from workup.gui.workspace import Workspace

_FRAME = QSize(0, 40)
"""Room for the title bar, whose size is not known before the window is shown."""


class MainWindow(QMainWindow):
    def __init__(self, folder: Path | None = None) -> None:
        """`folder` holds what is kept between runs, in place of the user's own."""
        super().__init__()
        self._may_close = False
        self.user_data = UserData(self, folder)
        self._places = QStackedWidget()
        self._places.setObjectName("page")
        self.toolbar = Toolbar(self)
        self.addToolBar(self.toolbar)
        self._banners = BannerArea(self, self.toolbar.gap, self._places)
        self.cases = OpenCases(self, self.user_data)
        self.case_list, self.tab_row = CaseListCard(self.user_data, self.cases), TabRow(self.cases)
        self.case_tabs = self.tab_row.tabs
        self.setCentralWidget(container(column(self.tab_row, (self._places, 1), spacing=0)))
        self.start_page = StartPage(self.case_list, self.user_data.library)
        self.library = self.start_page.library
        self._start = Place(self.start_page)
        self.add_place(self._start)
        self._model_places: dict[Workspace, ModelPlace] = {}
        self._add_workspace(self.workspace)
        self.opener = Opener(self, self.user_data, self.cases)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._add_commands()
        self.library.source_chosen.connect(self.opener.open)
        self.library.failed.connect(self._start.banner.tell)
        self.start_page.open.clicked.connect(self.opener.browse)
        self.start_page.from_nothing.clicked.connect(self.opener.start_from_nothing)
        self.start_page.new_model.clicked.connect(self.opener.new_model)
        self.opener.failed.connect(lambda text: self.place.banner.tell(text, "warning"))
        self.case_list.failed.connect(self._start.banner.tell)
        self.case_list.table.chosen.connect(self._open_listed)
        self.cases.changed.connect(self._show_title)
        self.cases.made.connect(self._add_workspace)
        self.cases.dropped.connect(self._remove_workspace)
        self.cases.switched.connect(self._follow_workspace)
        self._restore_layout()
        self._follow_workspace()

    @property
    def place(self) -> Place:
        """The place on screen."""
        place = self._places.currentWidget()
        assert isinstance(place, Place)
        return place

    @property
    def workspace(self) -> Workspace:
        """The workspace of the current case. It is empty while no case is open."""
        return self.cases.current

    @property
    def model(self) -> ModelPlace:
        return self._model_places[self.workspace]

    def add_place(self, place: Place) -> None:
        self._places.addWidget(place)
        self._banners.add(place.banner)
        place.changed.connect(self._show_title)

    def go_to(self, place: Place) -> None:
        self._places.setCurrentWidget(place)
        self._banners.show_only(place.banner)
        self.case_tabs.mark_current(place is not self._start)
        if place is self._start:
            self.cases.read_unopened()
            self.start_page.refresh()
            self.start_page.take_focus()
        else:
            self.case_list.stop_reading()
        self._show_title()

    @property
    def idle(self) -> bool:
        cases_idle = all(one.controller.idle for one in self.cases.every_workspace)
        return cases_idle and self.opener.idle and all(worker.idle for worker in self._workers)

    @property
    def _workers(self) -> tuple[Worker, ...]:
        return self.case_list.worker, self.cases.worker, self.library.worker

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def restore_cases(self) -> None:
        self.cases.restore()
        self.go_to(self.place)

    def _open_listed(self, entry: Opened) -> None:
        if isinstance(entry, Path):
            self.opener.open(str(entry))
        else:
            self.cases.switch_to(entry)

    def _add_workspace(self, workspace: Workspace) -> None:
        self._model_places[workspace] = ModelPlace(workspace)
        self.add_place(workspace)
        self.add_place(self._model_places[workspace])
        workspace.view_changed.connect(self._show_title)
        workspace.told_while_empty.connect(self._start.banner.tell)
        workspace.copy_wanted.connect(self.library.offer_copy)
        workspace.page_wanted.connect(partial(self._go_to_page, workspace))

    def _remove_workspace(self, workspace: Workspace) -> None:
        workspace.shut_down()
        for place in (self._model_places.pop(workspace), workspace):
            self._places.removeWidget(place)
            self._banners.remove(place.banner)
            place.deleteLater()

    def _go_to_page(self, workspace: Workspace, title: str) -> None:
        self._model_places[workspace].show_page(title)
        if workspace is self.workspace:
            self.go_to(self.model)

    def _case(self) -> Workspace:
        """Commands that need a case act on the one on screen, and are hidden in other places."""
        assert isinstance(self.place, Workspace)
        return self.place

    def _add_commands(self) -> None:
        bar, case, keys = self.toolbar, self._case, QKeySequence.StandardKey
        bar.add_menu("Workup", self._main_menu(), needs_case=False).setProperty("role", "title")
        bar.command("Cases", "Ctrl+L", lambda: self.go_to(self._start), bar, needs_case=False)
        bar.command("New case", keys.New, lambda: case().open_next(), bar)
        bar.command("Save", keys.Save, lambda: case().document.save(), bar)
        self.undo = bar.command("Undo", keys.Undo, lambda: case().controller.undo(), bar)
        bar.addWidget(bar.gap)
        bar.add_view_switch()
        bar.view_chosen.connect(lambda name: case().choose_view(name))
        bar.command("The model", "Ctrl+M", lambda: self.go_to(self.model), bar)
        self.to_case = bar.command(
            "‹ Back to the case", "Ctrl+M", lambda: self.go_to(self.workspace), bar, needs_case=False
        )
        share = QMenu("Share", self)
        bar.command("Copy note", "Ctrl+Shift+C", lambda: case().exporting.copy_note(), share)
        bar.command("Sheet for the patient…", "", lambda: case().exporting.ask_patient_sheet(), share)
        bar.command("Export report…", "Ctrl+E", lambda: case().exporting.ask_where(), share)
        bar.command("Print…", "Ctrl+P", lambda: case().exporting.ask_printer(), share)
        share.addSeparator()
        bar.command("Guide for phones…", "", lambda: case().exporting.guides.ask(), share)
        share.addSeparator()
        share.addMenu(paper_menu(share, self.user_data))
        bar.add_menu("Share", share)
        add_help(bar, self)
        bar.command("Add a finding", "Ctrl+K", lambda: case().view.findings.focus_search())
        bar.command("Go to the next tests", "Ctrl+T", lambda: case().view.focus_results())
        for text, key, by in (("Next case", keys.NextChild, 1), ("Previous case", keys.PreviousChild, -1)):
            bar.command(text, "", partial(self.cases.step, by), needs_case=False).setShortcuts(_all_keys(key))
        # No shortcut uses Alt: it types characters, as Option on macOS, and as AltGr or Alt+0181 on Windows.
        self._to_numbers = [
            bar.command(
                f"Case {n}", f"Ctrl+{n}", partial(self.cases.switch_to_number, n - 1), needs_case=False
            )
            for n in range(1, 10)
        ]

    def _main_menu(self) -> QMenu:
        menu, case, keys = QMenu("Workup", self), self._case, QKeySequence.StandardKey
        for_case = partial(self.toolbar.command, within=menu)
        always = partial(for_case, needs_case=False)

        def page(title: str) -> Callable[[], None]:
            return lambda: case().page_wanted.emit(title)

        self.open = always("Open…", keys.Open, self.opener.browse)
        for_case("Save as…", "Ctrl+Shift+S", lambda: case().document.save_as())
        for_case("Outcome…", "", lambda: case().view.editing.ask_outcome())
        for_case("Close the case", "Ctrl+W", lambda: self.cases.close(case()))
        menu.addSeparator()
        self.redo = for_case("Redo", keys.Redo, lambda: case().controller.redo())
        for_case("Copy to try “what if”", "Ctrl+D", lambda: copy_case(case()))
        for_case("Compare with another case…", "Ctrl+Shift+D", lambda: compare_cases(case()))
        menu.addSeparator()
        for_case("About this model", "", lambda: case().describe_model())
        for_case(
            f"{MAKE_IT_MINE}…",
            "",
            lambda: self.library.offer_copy(case().controller.case.model, below(self.toolbar)),
        )
        for_case("Setup", "Ctrl+,", page("Decision and costs"))
        for_case("Learn from cases…", "", page("Learn from cases"))
        for_case("Assess a table of cases…", "", lambda: case().assess_table())
        for_case("Compare strategies…", "", page("Compare strategies"))
        for_case("Export the network…", "", lambda: case().document.export_network())
        menu.addSeparator()
        always("New model from nothing…", "", self.opener.start_from_nothing)
        always("New model from a table…", "", self.opener.new_model)
        menu.addSeparator()
        appearance = menu.addMenu("Appearance")
        for name in theme.APPEARANCES:
            appearance.addAction(name.capitalize(), partial(self._set_appearance, name))
        always("Forget recent cases…", "", partial(self.opener.ask_to_forget, lambda: self.go_to(self.place)))
        always("Quit", "Ctrl+Q", self.close)
        return menu

    def _follow_workspace(self) -> None:
        self._start.banner.outdate()
        self.go_to(self.workspace if self.workspace.controller.history else self._start)

    def _show_title(self) -> None:
        place = self.place
        history = place.controller.history if isinstance(place, Workspace) else None
        self.toolbar.show_view(self.workspace.view_name if history else None)
        self.to_case.setVisible(place is self.model)
        for action in self._to_numbers:  # in Cases, the same keys sort the list
            action.setEnabled(place is not self._start)
        self.open.setVisible(place is not self.model)
        self.setWindowTitle(f"{place.title} – Workup" if place.title else "Workup")
        if history:
            self.undo.setEnabled(history.can_undo)
            self.redo.setEnabled(history.can_redo)

    def _set_appearance(self, name: str) -> None:
        self.user_data.remember("appearance", name)
        theme.set_appearance(name)

    def _restore_layout(self) -> None:
        if (appearance := self.user_data.text("appearance")) in theme.APPEARANCES:
            theme.set_appearance(appearance)
        self.setStyleSheet(theme.style_sheet())
        if not self.restoreGeometry(self.user_data.blob("geometry")):
            self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1360, 846)))

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ApplicationPaletteChange
            and (sheet := theme.style_sheet()) != self.styleSheet()
        ):
            self.setStyleSheet(sheet)
        if event.type() == QEvent.Type.WindowActivate:  # another program may have saved meanwhile
            self.cases.read_unopened()
            if self.place is self._start:
                self.start_page.refresh()
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted([url.isLocalFile() for url in event.mimeData().urls()] == [True])

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open(event.mimeData().urls()[0].toLocalFile())

    def closeEvent(self, event: QCloseEvent) -> None:
        workspaces = self.cases.every_workspace
        if not self._may_close and (unfinished := [one for one in workspaces if one.has_unfinished_work]):
            event.ignore()
            self._close_after_leaving(unfinished)
            return
        for dialog in self.findChildren(QDialog):
            if dialog.isVisible() and not dialog.isModal():
                dialog.reject()
        self.cases.remember(quitting=True)
        for worker in self._workers:
            worker.close()
        for workspace in workspaces:
            workspace.shut_down()
        self.opener.close()
        self.user_data.remember("geometry", self.saveGeometry())
        self.user_data.flush()
        super().closeEvent(event)

    def _close_after_leaving(self, workspaces: list[Workspace]) -> None:
        if workspaces:
            self.cases.switch_to(workspaces[0])
            workspaces[0].leave(lambda: self._close_after_leaving(workspaces[1:]))
        else:
            QTimer.singleShot(0, self, self.close_without_asking)


def _all_keys(key: QKeySequence.StandardKey) -> list[QKeySequence]:
    """The system's first choice alone may need a key that the keyboard lacks.

    Qt's Ctrl+Shift+Backtab does not fire on X11, and KDE's Ctrl+, is Setup here.
    """
    texts = (one.toString().replace("Backtab", "Tab") for one in QKeySequence.keyBindings(key))
    return [QKeySequence(text) for text in texts if text != "Ctrl+,"]
