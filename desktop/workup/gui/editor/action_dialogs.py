"""Asks for each diagnosis's action, and for what mistakes between the actions cost."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workup.editing.actions import spelled_alike, with_actions
from workup.gui.dialogs.frames import FormDialog
from workup.gui.editor.grid import Fixed, Grid
from workup.gui.editor.prices import Prices
from workup.gui.widgets.controls import line_edit, search_box
from workup.gui.widgets.layouts import row
from workup.gui.widgets.picker import matches
from workup.gui.widgets.text import label
from workup.learning.recipe import Built
from workup.model.errors import InvalidSetup
from workup.model.setup import Setup
from workup.model.urgency import urgency_of

_ACTION = 1
_ON_ACTIONS = (
    "The decision is then one of a few actions, such as Emergency, GP or Self-care. "
    "Type them, or paste a column, or diagnoses and actions side by side."
)


class ActionsDialog(FormDialog):
    def __init__(self, parent: QWidget, setup: Setup, adopt: Callable[[Setup], None]) -> None:
        super().__init__(parent, "The action for each diagnosis", _ON_ACTIONS, "Done")
        assert setup.diagnosis
        self._setup, self._adopt, self._root = setup, adopt, setup.network[setup.diagnosis]
        self.search, self.grid = search_box("Search the diagnoses"), Grid("The action for each diagnosis")
        self.others = line_edit("Action for the empty rows", hint="Optional")
        pairs = zip(self._root.states, self._root.state_labels, strict=True)
        rows = [(Fixed(text), setup.classes.get(name, "")) for name, text in pairs]
        self.grid.fill(
            [self._root.label, setup.class_variable.label if setup.class_variable else "Action"], rows
        )
        self.grid.setColumnWidth(_ACTION, 170)
        self.grid.setCurrentCell(0, _ACTION)
        self.grid.refused.connect(self.error.tell)
        self.search.textChanged.connect(self._filter)
        self.hold(self.search, (self.grid, 1), row(label("For the empty rows"), (self.others, 1)))
        self.resize(580, 580)

    def apply(self) -> None:
        self.others.setFocus()  # a cell that is being typed in takes its text when it loses the focus
        typed = [" ".join((text or self.others.text()).split()) for text in self.grid.column_texts(_ACTION)]
        actions = spelled_alike(typed, self._setup.class_variable)
        self._adopt(with_actions(self._setup, dict(zip(self._root.states, actions, strict=True))))

    def _filter(self, query: str) -> None:
        for index, texts in enumerate(self.grid.texts()):
            self.grid.setRowHidden(index, not matches(query, *texts))


class PricesDialog(FormDialog):
    """For a setup that names the most probable action."""

    def __init__(self, parent: QWidget, setup: Setup, adopt: Callable[[Setup], None]) -> None:
        explanation = "The decision is then the action whose mistakes cost least on average."
        super().__init__(parent, "Price the mistakes", explanation, "Done")
        self._adopt, self.prices = adopt, Prices()
        self._built = Built(setup, urgency=urgency_of(setup))
        self.prices.ask_for(self._built)
        self.prices.changed.connect(lambda: self.prices.applied_to(self._built))
        self.prices.applied_to(self._built)
        self.hold(self.prices, None)
        self.resize(800, 270)

    def apply(self) -> None:
        self.confirm.setFocus()  # a cell that is being typed in takes its text when it loses the focus
        if (priced := self.prices.applied_to(self._built)) is None:
            raise InvalidSetup("")  # the reason stands beside the grid
        self._adopt(priced.setup)
