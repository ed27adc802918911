"""The Cases place: the list of cases or, while there are none, the examples."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QScrollArea

from workup.formats.examples import examples
from workup.formats.opening import EXAMPLE_PREFIX
from workup.gui.case_list.card import CaseListCard
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.text import Line, button, label, literal
from workup.wording.advice import DISCLAIMER

_COLUMNS = 5


class StartPage(QScrollArea):
    source_chosen = Signal(str)

    def __init__(self, cases: CaseListCard) -> None:
        super().__init__()
        self.cases = cases
        menu = QMenu(self)
        self.tiles: dict[str, QPushButton] = {}
        grid = QGridLayout()
        grid.setSpacing(12)
        for index, example in enumerate(examples()):
            self.tiles[example.key] = tile = _Tile(example.title, example.summary)
            tile.clicked.connect(
                lambda _=False, key=example.key: self.source_chosen.emit(EXAMPLE_PREFIX + key)
            )
            menu.addAction(literal(example.title), tile.click)
            grid.addWidget(tile, *divmod(index, _COLUMNS))
            grid.setColumnStretch(index % _COLUMNS, 1)
        self.open = button("Open a file…", "primary")
        self.new_model = button("New model from a table…")
        self.from_nothing = button("New model from nothing…")
        self.from_nothing.setToolTip("Type a condition, its prevalence and the accuracy of its tests.")
        self.show_folder = button("Show a folder…", on_click=cases.ask_for_folder)
        self.examples = button("Examples ▾", name="Start from an example")
        self.examples.setMenu(menu)
        self._heading = label("Workup", "headline")
        self._motto = label(
            "What should I decide now, could more tests change that, and which test next?", "muted"
        )
        self._tiles = container(column(None, label("Start from an example", "eyebrow"), grid, None, None))
        commands = self.examples, self.from_nothing, self.new_model, self.show_folder, self.open
        top = column(row(self._heading, None, *commands), self._motto, spacing=2)
        body = container(column(top, (cases, 1), (self._tiles, 1), label(DISCLAIMER, "caption"), spacing=12))
        body.setMaximumWidth(1400)
        page = container(row(None, (body, 1000), None, spacing=0), sides=12, ends=6)
        page.setObjectName("scrolled")
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cases.filled.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        listing = self.cases.has_cases
        self._heading.setText("Cases" if listing else "Workup")
        for widget in (self.cases, self.examples):
            widget.setVisible(listing)
        for other in (self._tiles, self._motto):
            other.setVisible(not listing)


class _Tile(QPushButton):
    def __init__(self, title: str, summary: str) -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(title)
        self.setAccessibleDescription(summary)
        self.setAutoDefault(True)  # so that Enter presses it
        texts = column(Line(title, "title", 0.85), label(summary, "muted", wrap=True), None, spacing=5)
        lay_out(self, texts, sides=15, ends=13)

    def sizeHint(self) -> QSize:
        return QSize(200, 5 * self.fontMetrics().height() + 36)
