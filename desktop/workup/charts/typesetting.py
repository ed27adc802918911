"""Text for plots and pages: its font, eliding and wrapping. Lengths are pixels, at 96 to the inch."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QApplication

from workup.charts.colours import LIGHT

_BEGINNING = 14

_LEADING = 1.36
_TYPOGRAPHY = ("liga", "clig", "calt", "kern")
"""Ligatures and alternate glyphs make words that a search of the PDF cannot find."""


def choose_font(app: QApplication) -> None:
    """Sets the font of the window, its plots and its reports."""
    font = QFont(app.font())
    if sys.platform == "linux" and font.family() in ("Sans Serif", "DejaVu Sans"):
        # No desktop chose this font, and it is very wide.
        font.setFamilies(["Inter", "Noto Sans", "Liberation Sans", font.family()])
    font.setPointSizeF(max(font.pointSizeF(), 9.75))
    app.setFont(font)


@dataclass(frozen=True)
class Face:
    pixels: int
    bold: bool = False
    colour: str = LIGHT.text

    @property
    def line_height(self) -> float:
        return self.pixels * _LEADING

    def font(self) -> QFont:
        font = QFont(QGuiApplication.font())
        font.setPixelSize(self.pixels)
        font.setWeight(QFont.Weight.DemiBold if self.bold else QFont.Weight.Normal)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        for feature in _TYPOGRAPHY:
            font.setFeature(QFont.Tag(feature), 0)
        return font

    def elided(self, text: str, width: float) -> str:
        return QFontMetricsF(self.font()).elidedText(text, Qt.TextElideMode.ElideRight, width)


class Paragraph:
    """Plain text, wrapped to a width and measured."""

    def __init__(self, text: str, face: Face, width: float, right: bool = False) -> None:
        self.face = face
        option = QTextOption(Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        font = face.font()
        self._layout = QTextLayout("\N{LINE SEPARATOR}".join(text.expandtabs(4).splitlines()), font)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            # By the baseline, so that a taller fallback font does not move its line.
            line.setPosition(QPointF(0, face.pixels * 1.03 - line.ascent()))
        self._layout.endLayout()
        self.lines = self._layout.lineCount()
        self.height = self.lines * face.line_height
        self.width = max((self._layout.lineAt(i).naturalTextWidth() for i in range(self.lines)), default=0.0)

    def paint(self, painter: QPainter, x: float, y: float, lines: range | None = None) -> None:
        painter.setPen(QColor(self.face.colour))
        for place, index in enumerate(range(self.lines) if lines is None else lines):
            if index < self.lines:
                self._layout.lineAt(index).draw(painter, QPointF(x, y + place * self.face.line_height))


def where_to_cut(labels: Sequence[str]) -> Qt.TextElideMode:
    """Long labels are cut at the end, unless only their ends tell them apart.

    A cut in the middle is the last resort, since it could lose a "not".
    """
    alike = len({label[:_BEGINNING] for label in labels}) < len(labels)
    return Qt.TextElideMode.ElideMiddle if alike else Qt.TextElideMode.ElideRight
