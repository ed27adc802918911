"""One model of the library, as a button that starts a case on it."""

import textwrap

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy

from workup.formats.examples import Example
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import Line, button, label, tooltip

MAKE_IT_MINE = "Make it mine"
_NARROWEST, _LONGEST = 200, 240


class Tile(QPushButton):
    def __init__(self, model: Example) -> None:
        super().__init__()
        self.model = model
        self.setProperty("role", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(model.title)
        self.setAccessibleDescription(text := model.problem or model.summary or model.population)
        path = "" if model.key != model.source else model.key
        standing = f"Issued, version {model.version}" if model.version else "Issued"
        self.setToolTip(tooltip("\n".join(filter(None, [standing * model.issued, path]))))
        self.setAutoDefault(True)  # so that Enter presses it
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.copy = button(MAKE_IT_MINE, "link", f"{MAKE_IT_MINE}: {model.title}")
        self.copy.setToolTip("Copy this model, with your own prevalence and costs.")
        self.copy.setProperty("quiet", True)
        summary = label(
            textwrap.shorten(text, _LONGEST, placeholder="…"),
            "muted",
            wrap=True,
            tone="warning" * bool(model.problem),
        )
        summary.setMinimumWidth(1)
        top = row((Line(model.title, "title", 0.85), 1), self.copy)
        self._texts = column(top, summary, None, spacing=2)
        lay_out(self, self._texts, sides=14, ends=9)
        self.copy.setHidden(bool(model.problem))

    def sizeHint(self) -> QSize:
        return QSize(_NARROWEST, self._texts.minimumSize().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
