"""Labels, tooltips and menu entries that show users' text as text."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QWidget


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For menus, tabs and buttons, where a lone & marks a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def label(
    text: str = "", role: str = "", wrap: bool = False, tone: str = "", centred: bool = False
) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    made.setProperty("tone", tone)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def button(
    text: str, role: str = "", name: str = "", on_click: Callable[[], object] | None = None
) -> QPushButton:
    """`name` is its accessible name, where the text alone would say too little."""
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setAccessibleName(name or text)
    made.setAutoDefault(False)
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    if on_click:
        made.clicked.connect(on_click)
    return made


def set_tone(widget: QWidget, tone: str) -> None:
    """A key of `Colours.tones`, or none. Only labels take its colour."""
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def scaled(font: QFont, scale: float = 1.0, bold: bool = False) -> QFont:
    made = QFont(font)
    made.setPointSizeF(font.pointSizeF() * scale)
    if bold:
        made.setWeight(QFont.Weight.DemiBold)
    return made


class Message(QLabel):
    """A line for errors and progress. It keeps its room while it is empty."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)

    def tell(self, text: str, tone: str = "warning") -> None:
        self.setText(text)
        set_tone(self, tone)


class Note(Message):
    """Wrapped text that is hidden while it is empty. It has `tone` unless `tell` is given another."""

    def __init__(self, role: str = "", tone: str = "") -> None:
        super().__init__()
        self._tone = tone
        self.setProperty("role", role)
        self.hide()

    def tell(self, text: str, tone: str | None = None) -> None:
        super().tell(text, self._tone if tone is None else tone)
        self.setVisible(bool(text))


class Line(QLabel):
    """One line that never widens the window: it shrinks to `smallest`, then elides."""

    def __init__(self, text: str = "", role: str = "", smallest: float = 1.0) -> None:
        super().__init__()
        self._smallest = smallest
        self._parts = ("", "", "")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.say(text)

    def say(self, before: str, stressed: str = "", after: str = "") -> None:
        first, second, third = (part.replace("\n", " ") for part in (before, stressed, after))
        self._parts = first, second, third
        self.setText("".join(self._parts))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        scale = 1.0
        while (excess := self._width(scale) - area.width()) > 0 and scale > self._smallest:
            scale -= 0.03
        self.setToolTip(tooltip(self.text()) if excess > 0 else "")
        painter = QPainter(self)
        painter.setPen(self.palette().color(self.foregroundRole()))
        if self.alignment() & Qt.AlignmentFlag.AlignHCenter:
            area.adjust(max(-excess, 0) // 2, 0, 0, 0)
        before, _, after = map(len, self._parts)
        longest = 1 if not (before or after) else 0 if before >= after else 2
        for index, part in enumerate(self._parts):
            if not part:
                continue
            painter.setFont(scaled(self.font(), scale, bold=index == 1))
            metrics = painter.fontMetrics()
            if index == longest and excess > 0:
                part = metrics.elidedText(
                    part, Qt.TextElideMode.ElideRight, metrics.horizontalAdvance(part) - excess
                )
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, part)
            area.adjust(metrics.horizontalAdvance(part), 0, 0, 0)

    def _width(self, scale: float) -> int:
        return sum(
            QFontMetrics(scaled(self.font(), scale, bold=index == 1)).horizontalAdvance(part)
            for index, part in enumerate(self._parts)
            if part
        )
