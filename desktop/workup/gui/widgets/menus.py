"""Menus that pop up once, and where they open."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget


def popup_menu(parent: QWidget, name: str = "") -> QMenu:
    """It is deleted when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.setAccessibleName(name)
    return menu


def below(widget: QWidget) -> QPoint:
    """Its bottom left corner, on the screen."""
    return widget.mapToGlobal(widget.rect().bottomLeft())
