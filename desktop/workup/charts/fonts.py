"""The font of the window, its plots and its reports."""

import sys

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication


def choose_font(app: QApplication) -> None:
    font = QFont(app.font())
    if sys.platform == "linux" and font.family() in ("Sans Serif", "DejaVu Sans"):
        # No desktop chose this font, and it is very wide.
        font.setFamilies(["Inter", "Noto Sans", "Liberation Sans", font.family()])
    font.setPointSizeF(max(font.pointSizeF(), 9.75))
    app.setFont(font)
