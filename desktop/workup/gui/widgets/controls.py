"""Short constructors for standard controls, each with its accessible name."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QSplitter,
    QTabWidget,
    QWidget,
)

from workup.gui.widgets.layouts import container
from workup.gui.widgets.text import button


def line_edit(name: str, text: str = "", hint: str = "") -> QLineEdit:
    made = QLineEdit(text, placeholderText=hint)
    made.setAccessibleName(name)
    return made


def search_box(name: str, hint: str = "Search…") -> QLineEdit:
    made = line_edit(name, hint=hint)
    made.setClearButtonEnabled(True)
    return made


def combo_box(name: str, texts: Iterable[str] = ()) -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(name)
    made.addItems(list(texts))
    return made


def progress_bar(name: str) -> QProgressBar:
    made = QProgressBar(textVisible=False)
    made.setAccessibleName(name)
    return made


def tab_widget(name: str, pages: Mapping[str, QWidget]) -> QTabWidget:
    made = QTabWidget()
    made.setAccessibleName(name)
    for title, page in pages.items():
        made.addTab(page, title)
    return made


def segments(parent: QWidget, titles: Iterable[str]) -> QButtonGroup:
    """Buttons of which one is checked, at first the first. A button's id is its index."""
    group = QButtonGroup(parent)
    for index, title in enumerate(titles):
        segment = button(title, "segment")
        segment.setProperty("first", index == 0)
        segment.setCheckable(True)
        segment.setChecked(index == 0)
        group.addButton(segment, index)
    return group


def more_choices(choices: QLayout) -> tuple[QPushButton, QWidget]:
    """A link, and the widget with the `choices` that it shows and hides."""
    link, folded = button("More choices", "link"), container(choices)
    link.setCheckable(True)
    link.toggled.connect(folded.setVisible)
    link.toggled.connect(lambda shown: link.setText("Fewer choices" if shown else "More choices"))
    folded.hide()
    return link, folded


def splitter(
    stretches: Mapping[QWidget, int],
    sizes: list[int],
    gap: int = 10,
    orientation: Qt.Orientation = Qt.Orientation.Horizontal,
) -> QSplitter:
    made = QSplitter(orientation, childrenCollapsible=False, handleWidth=gap)
    for index, (widget, stretch) in enumerate(stretches.items()):
        made.addWidget(widget)
        made.setStretchFactor(index, stretch)
    made.setSizes(sizes)
    return made
