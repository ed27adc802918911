"""The card for the selected variable."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from workup.editing.checks import node_label
from workup.editing.variables import rename_variable, set_label, set_test
from workup.gui.model.graph_editor.checklist_tab import ChecklistTab
from workup.gui.model.graph_editor.parents_tab import ParentsTab
from workup.gui.model.graph_editor.part import Editing, field
from workup.gui.model.graph_editor.states_tab import StatesTab
from workup.gui.model.graph_editor.table_tab import TableTab
from workup.gui.model.graph_editor.units_tab import UnitsTab
from workup.gui.widgets.card import Card
from workup.gui.widgets.controls import tab_widget
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.text import Note, button
from workup.model.labels import tidy
from workup.model.network_changes import Renames


class Details(Card):
    def __init__(self, page: Editing, set_arc: Callable[[str, str, bool], object]) -> None:
        super().__init__("The selected variable")
        self._page, self.message = page, Note()
        self.title, self.is_test = field("Name", self._relabel), QCheckBox("Is a test")
        self.remove = button("Remove", name="Remove the variable")
        self.table, self.states = TableTab(page), StatesTab(page, self._rename)
        self.parents = ParentsTab(page, set_arc)
        self.units, self.checklist = UnitsTab(page), ChecklistTab(page)
        pages = {
            "Table": self.table,
            "States": self.states,
            "Units": self.units,
            "Parents": self.parents,
            "Checklist": self.checklist,
        }
        self.tabs = tab_widget("Table, states, parents and checklist", pages)
        layout = column(row((self.title, 1), self.is_test, self.remove), (self.tabs, 1), self.message)
        layout.addStretch()
        self.hold(layout)
        self.is_test.clicked.connect(self._set_test)

    def refresh(self) -> None:
        setup, name = self._page.setup, self._page.name
        is_variable = name in setup.network
        self.tabs.setVisible(is_variable)
        for part in (self.title, self.is_test, self.remove):
            part.setEnabled(is_variable)
        self.is_test.setChecked(name in setup.tests_by_name)
        self.title.setText(node_label(setup.network, name))
        self.message.tell("" if is_variable else "A utility's table and arcs cannot be edited here.")
        if is_variable:
            for tab in (self.table, self.states, self.units, self.parents, self.checklist):
                tab.refresh()

    def forget(self) -> None:
        self.table.chosen_gates.clear()
        self.table.grid.rows.forget()

    def start_renaming(self) -> None:
        self.title.setFocus()
        self.title.selectAll()

    def _relabel(self, text: str) -> None:
        """The name in files follows, unless it differs from the label: tables of cases may use it."""
        variable, text = self._page.variable, " ".join(text.split())
        old, what = variable.name, f"the name of {variable.label}"
        if variable.label in (old, tidy(old)):
            renames = Renames({old: text})
            self._page.change(what, lambda s: set_label(rename_variable(s, old, text), text, text), renames)
        else:
            self._page.change(what, lambda setup: set_label(setup, old, text))

    def _rename(self, text: str) -> None:
        old, new = self._page.name, " ".join(text.split())
        what = f"the name of {self._page.variable.label}"
        self._page.change(what, lambda setup: rename_variable(setup, old, new), Renames({old: new}))

    def _set_test(self, is_test: bool) -> None:
        page, name = self._page, self._page.name
        if not page.change(f"the test {page.variable.label}", lambda s: set_test(s, name, is_test)):
            self.is_test.setChecked(not is_test)
