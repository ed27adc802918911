"""A score's items to tick, with the running total and the result that it gives."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QScrollArea, QWidget

from workup.gui.dialogs.frames import Popup
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import button, label, literal, tooltip
from workup.model.checklist import possible_totals
from workup.model.findings import Finding
from workup.model.network import Variable

_WIDEST_ITEM, _TALLEST_LIST = 520, 420


class ChecklistPopup(Popup):
    def __init__(
        self, parent: QWidget, variable: Variable, now: Finding | None, enter: Callable[[Finding], None]
    ) -> None:
        super().__init__(parent, f"Checklist: {variable.label}")
        self._variable, self._enter = variable, enter
        self.boxes: dict[str, QCheckBox] = {}
        self.total = label(role="title", wrap=True)
        self.confirm = button("Enter", "primary", on_click=self.accept)
        self.confirm.setDefault(True)
        note = "Tick all that apply."
        if now and now.ticked is None:
            note += f" This replaces “{now.label(variable)}”."
        body = column(
            column(label(variable.label, "title", wrap=True), label(note, "caption", wrap=True), spacing=2),
            self._items((now.ticked or ()) if now else ()),
            label(_bands(variable), "caption", wrap=True),
            row((self.total, 1), self.confirm),
            spacing=10,
        )
        lay_out(self, body, 14, 12)
        self.setMinimumWidth(340)
        self._add_up()

    def _items(self, ticked: tuple[str, ...]) -> QScrollArea:
        grid, items, area = QGridLayout(), QWidget(), QScrollArea(widgetResizable=True)
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(8)
        grid.setColumnStretch(0, 1)
        for at, item in enumerate(self._variable.checklist):
            text = self.fontMetrics().elidedText(item.label, Qt.TextElideMode.ElideRight, _WIDEST_ITEM)
            self.boxes[item.name] = box = QCheckBox(literal(text))
            box.setAccessibleName(f"{item.label}, points: {item.points:.10g}")
            box.setToolTip(tooltip("" if text == item.label else item.label))
            box.setChecked(item.name in ticked)
            box.toggled.connect(self._add_up)
            grid.addWidget(box, at, 0)
            points = label(f"{item.points:+.10g}".replace("-", "−"), "muted")
            grid.addWidget(points, at, 1, Qt.AlignmentFlag.AlignRight)
        lay_out(items, grid, 0, 2)
        area.setWidget(items)
        area.setParent(self)  # the style sheet sets the sizes
        area.ensurePolished()
        items.setAutoFillBackground(False)
        area.viewport().setAutoFillBackground(False)
        area.setFrameShape(QScrollArea.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setMinimumWidth(items.sizeHint().width() + area.verticalScrollBar().sizeHint().width())
        area.setFixedHeight(min(items.sizeHint().height(), _TALLEST_LIST))
        return area

    def _finding(self) -> Finding:
        ticked = [name for name, box in self.boxes.items() if box.isChecked()]
        return Finding.from_items(self._variable, ticked)

    def _add_up(self) -> None:
        text = self._finding().label(self._variable)
        self.total.setText(f"Total: {text}")
        self.confirm.setAccessibleName(f"Enter {text}")

    def open_at(self, position: QPoint) -> None:
        self.adjustSize()
        self.move_on_screen(position)
        self.show()
        next(iter(self.boxes.values())).setFocus(Qt.FocusReason.TabFocusReason)

    def accept(self) -> None:
        self._enter(self._finding())
        super().accept()


def _bands(variable: Variable) -> str:
    """By the totals that can occur: "Low 0 to 1.5 · High 2 to 6"."""
    totals, bands = possible_totals(variable.checklist), []
    for text, span in zip(variable.state_labels, variable.ranges, strict=True):
        if held := [f"{total:.10g}" for total in totals if span and span.holds(total)]:
            bands.append(f"{text}: {held[0]}" + f" to {held[-1]}" * (len(held) > 1))
    return " · ".join(bands)
