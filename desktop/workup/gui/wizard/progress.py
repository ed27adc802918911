"""How far the table wizard had got, as it is kept safe from a crash."""

from dataclasses import dataclass, field

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QWidget

from workup.gui.dialogs.table_source import TableOrigin
from workup.learning.recipe import TableKind

Choices = dict[str, str | dict[str, bool]]
"""By the form's name for each control: its text, or which of its entries are ticked."""


@dataclass(frozen=True)
class Progress:
    origin: TableOrigin
    kind: TableKind | None
    """None while the user has still to say which it is."""
    page: int
    choices: Choices
    prices: dict[str, str] = field(default_factory=dict)


def choices_in(form: QWidget) -> Choices:
    choices: Choices = {}
    for name, control in vars(form).items():
        if isinstance(control, QLineEdit):
            choices[name] = control.text()
        elif isinstance(control, QComboBox):
            choices[name] = control.currentText()
        elif isinstance(control, QListWidget):
            items = map(control.item, range(control.count()))
            choices[name] = {item.text(): item.checkState() == Qt.CheckState.Checked for item in items}
    return choices


def put_choices(form: QWidget, choices: Choices) -> None:
    """Puts saved choices back in the form. Any that the table no longer offers are skipped."""
    # The lists come last, because a choice in a box fills them anew.
    for name, choice in sorted(choices.items(), key=lambda pair: isinstance(pair[1], dict)):
        match vars(form).get(name), choice:
            case QLineEdit() as line, str(text):
                line.setText(text)
            case QComboBox() as box, str(text):
                box.setCurrentText(text)
            case QListWidget() as ticks, dict(ticked):
                for item in map(ticks.item, range(ticks.count())):
                    if (tick := ticked.get(item.text())) is not None:
                        item.setCheckState(Qt.CheckState.Checked if tick else Qt.CheckState.Unchecked)
