"""The first thing shown: examples, and Open."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QScrollArea, QWidget

from workup.formats.examples import examples
from workup.formats.opening import EXAMPLE_PREFIX
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import Line, button, label, literal, tooltip
from workup.wording.advice import DISCLAIMER

_COLUMNS = 4


class StartPage(QScrollArea):
    source_chosen = Signal(str)
    browse = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tiles: dict[str, QPushButton] = {}
        grid = QGridLayout()
        grid.setSpacing(12)
        for index, example in enumerate(examples()):
            self.tiles[example.key] = tile = _Tile(example.title, example.summary)
            tile.clicked.connect(
                lambda _=False, key=example.key: self.source_chosen.emit(EXAMPLE_PREFIX + key)
            )
            grid.addWidget(tile, *divmod(index, _COLUMNS))
            grid.setColumnStretch(index % _COLUMNS, 1)
        self.open = button("Open a file…", "primary")
        self.new_model = button("New model from a table…")
        self.open.clicked.connect(self.browse)
        title = column(
            label("Workup", "headline"),
            label("What should I decide now, could more tests change that, and which test next?", "muted"),
            spacing=2,
        )
        self.recent = [button("", "recent", "Recent file") for _ in range(2 * _COLUMNS)]
        self._recent_paths: list[Path] = []
        files = QGridLayout()
        files.setSpacing(8)
        for index, entry in enumerate(self.recent):
            entry.setAutoDefault(True)
            entry.clicked.connect(
                lambda _=False, i=index: self.source_chosen.emit(str(self._recent_paths[i]))
            )
            files.addWidget(entry, *divmod(index, _COLUMNS))
            files.setColumnStretch(index % _COLUMNS, 1)
        self._recent_box = QWidget()
        lay_out(self._recent_box, column(label("Recent", "eyebrow"), files))
        body = QWidget()
        body.setMaximumWidth(1160)
        lay_out(
            body,
            column(
                row(title, None, self.new_model, self.open),
                column(label("Start from an example", "eyebrow"), grid),
                self._recent_box,
                label(DISCLAIMER, "caption"),
                spacing=20,
            ),
        )
        page = QWidget()
        page.setObjectName("scrolled")
        lay_out(page, column(None, row(None, (body, 100), None), None, None), sides=32, ends=12)
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_recent(self, paths: list[Path]) -> None:
        self._recent_paths = paths
        self._recent_box.setVisible(bool(paths))
        for index, entry in enumerate(self.recent):
            entry.setVisible(index < len(paths))
        for entry, path in zip(self.recent, paths, strict=False):
            entry.setText(
                literal(entry.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 230))
            )
            entry.setAccessibleName(path.name)
            entry.setToolTip(tooltip(str(path)))


class _Tile(QPushButton):
    def __init__(self, title: str, summary: str) -> None:
        super().__init__()
        self.setProperty("role", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(title)
        self.setAccessibleDescription(summary)
        self.setAutoDefault(True)  # so that Enter presses it
        lay_out(
            self,
            column(Line(title, "title", 0.85), label(summary, "muted", wrap=True), None, spacing=5),
            15,
            13,
        )

    def sizeHint(self) -> QSize:
        return QSize(200, 5 * self.fontMetrics().height() + 36)
