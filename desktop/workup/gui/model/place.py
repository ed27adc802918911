"""The place for what concerns the model, and not one case: a list of pages beside the one that is open."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from workup.gui.model.editor_bar import EditorBar, EditorPage
from workup.gui.model.pages import ISSUED, PAGES, pages_of, suits
from workup.gui.place import Place
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.text import button, label
from workup.gui.workspace import Workspace
from workup.wording.editing import NOT_COVERED

_LIST_WIDTH = 184


class ModelPlace(Place):
    """Each of `PAGES` is made when it is first shown. It follows `workspace.controller` from then on."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(content := QWidget())
        self.workspace = workspace
        self._made: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self.contents = QListWidget()
        self.contents.setObjectName("contents")
        self.contents.setAccessibleName("Pages")
        self.contents.addItems(list(PAGES))
        self.contents.currentTextChanged.connect(self.show_page)
        self.versions = button("Compare versions…", "link", on_click=self._compare_versions)
        self.versions.setToolTip("Lists what differs from another version of this model.")
        card = Card("The model")
        card.setFixedWidth(_LIST_WIDTH)
        card.hold(column(label("The model", "eyebrow"), self.contents, row(self.versions, None)))
        self.bar = EditorBar(workspace, self._finish)
        self.apply = button("Apply the edits", on_click=self.bar.apply_edits)
        self.not_covered = container(row((label(NOT_COVERED, wrap=True, tone="warning"), 1), self.apply))
        lay_out(content, row(card, (column(self.not_covered, (self._stack, 1), self.bar), 1), spacing=10))
        self._list_pages()
        self._show_frame()
        workspace.draft.standing_changed.connect(self._list_pages)
        workspace.draft.standing_changed.connect(self._show_frame)
        workspace.draft.changed.connect(self.banner.outdate)
        workspace.changed.connect(self.changed)
        workspace.pathways.changed.connect(self.banner.outdate)
        workspace.pathways.told.connect(self._tell)
        workspace.document.told.connect(self._repeat)

    @property
    def title(self) -> str:
        controller = self.workspace.controller
        return controller.case.setup.title if controller.history else ""

    def show_page(self, title: str) -> QWidget:
        """An issued model shows why it has no editor, in place of any page of that."""
        pages = pages_of(self.workspace)
        title = ISSUED if title not in pages else title
        if title not in self._made:
            self._made[title] = pages[title](self.workspace)
            self._stack.addWidget(self._made[title])
            if isinstance(page := self._made[title], EditorPage):
                page.typing.connect(self.bar.expect_edit)
                page.checklist_wanted.connect(self._show_checklist)
        self._stack.setCurrentWidget(self._made[title])
        self.contents.setCurrentRow(list(pages).index(title))
        self._show_frame()
        return self._made[title]

    def _list_pages(self) -> None:
        titles = list(pages_of(self.workspace))
        if self.contents.item(0).text() != titles[0]:
            with QSignalBlocker(self.contents):
                self.contents.clear()
                self.contents.addItems(titles)
            if self._made:
                self._show_first()

    def _show_first(self) -> None:
        self.show_page(next(title for title in pages_of(self.workspace) if suits(title, self.workspace)))

    def _compare_versions(self) -> None:
        from workup.gui.model.versions_dialog import VersionsDialog  # late, like every page

        if self._finish():
            VersionsDialog(self, self.workspace).open()

    def _show_checklist(self, name: str) -> None:
        from workup.gui.model.graph_editor.page import GraphPage  # late, like every page

        page = self.show_page("Graph and tables")
        assert isinstance(page, GraphPage)
        page.select(name)
        page.details.tabs.setCurrentWidget(page.details.checklist)

    def _show_frame(self) -> None:
        editing = isinstance(self._stack.currentWidget(), EditorPage)
        self.bar.setVisible(editing)
        self.not_covered.setVisible(not editing and self.workspace.draft.unapplied)

    def _finish(self) -> bool:
        page = self._stack.currentWidget()
        return not isinstance(page, EditorPage) or page.finish()

    def _tell(self, text: str, tone: str) -> None:
        """A pathway is also saved from the case, on leaving it."""
        (self.banner.tell if self.isVisible() else self.workspace.tell)(text, tone)

    def _repeat(self, text: str, tone: str) -> None:
        """The model is also saved from here, while the case's banner is out of sight."""
        if self.isVisible():
            self.banner.tell(text, tone)

    def showEvent(self, event: QShowEvent) -> None:
        """Opens on the page that was open last, or on the first that suits the model."""
        if not (self._made and suits(self.contents.currentItem().text(), self.workspace)):
            self._show_first()
