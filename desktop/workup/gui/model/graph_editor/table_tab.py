"""The selected variable's numbers: as a table, as sensitivity and specificity, or as a noisy-OR."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from workup.editing.auxiliary_parents import full_table, helpers, shown_parents
from workup.editing.binary_tests import binary_test, set_accuracy
from workup.gui.model.graph_editor.gate import GateForm, as_gate, gate_of
from workup.gui.model.graph_editor.part import Editing, field, per_cent
from workup.gui.model.graph_editor.rows import note_small
from workup.gui.model.graph_editor.table_grid import TableGrid
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.text import Message, Note, button, label, tooltip
from workup.model.errors import WorkupError
from workup.tables.numbers import parse_percentage


class TableTab(QWidget):
    def __init__(self, page: Editing) -> None:
        super().__init__()
        self._page = page
        self.chosen_gates: dict[str, bool] = {}
        """Where the user chose between the table and the noisy-OR."""
        self.grid, self.gate, self.reason = TableGrid(page), GateForm(page), Note()
        self.sensitivity = field("Sensitivity in per cent", partial(self._set_accuracy, "sensitivity"))
        self.specificity = field("Specificity in per cent", partial(self._set_accuracy, "specificity"))
        self.complaint = Message()
        self.noisy = QCheckBox("Noisy-OR: one strength for each cause")
        self.balance = button("Make it add up", on_click=self.grid.rows.balance)
        self.discard = button("Discard", on_click=self.grid.rows.discard)
        for one in (self.sensitivity, self.specificity):
            one.setFixedWidth(92)
        parts = label("Sensitivity"), self.sensitivity, label(" Specificity"), self.specificity
        self.accuracy = container(row(*parts, None))
        self.unfinished = container(row((self.complaint, 1), self.balance, self.discard))
        layout = column(
            self.accuracy, self.noisy, self.reason, (self.grid, 9), (self.gate, 9), self.unfinished
        )
        layout.addStretch()
        lay_out(self, layout, ends=6)
        self.noisy.clicked.connect(self._choose_gate)
        self.grid.rows.waiting_changed.connect(self._show_waiting)

    def refresh(self) -> None:
        setup, name = self._page.setup, self._page.name
        network, gate, reason = setup.network, gate_of(setup, name), ""
        causes = sum(map(bool, gate.strengths.values())) if gate else 0
        many = len(shown_parents(network, name)) > 1
        if not (many and self.chosen_gates.get(name, causes > 1 or bool(helpers(network, name)))):
            gate = None
        if gate:
            self.gate.show_gate(gate)
        else:
            try:
                self.grid.show_variable(full_table(network, name))
            except WorkupError as error:
                reason = str(error)
        if test := binary_test(setup, name):
            variable, parent = network[name], network[network[name].parents[0]]
            for one, value, flip in (
                (self.sensitivity, test.sensitivity, 0),
                (self.specificity, test.specificity, 1),
            ):
                result = variable.state_labels[test.positive ^ flip]
                state = parent.state_labels[test.present ^ flip]
                one.setText(f"{per_cent(value)}%")
                one.setToolTip(tooltip(f"The chance of “{result}” if {parent.label} is {state}"))
        self.reason.tell(reason)
        self.noisy.setChecked(bool(gate))
        self.noisy.setVisible(many and network.sizes[name] == 2 and not network[name].decision)
        self.accuracy.setVisible(bool(test) and name in setup.tests_by_name)
        self.gate.setVisible(bool(gate))
        self.grid.setVisible(not (gate or reason))
        self._show_waiting()

    def _show_waiting(self) -> None:
        complaint = "" if self.grid.isHidden() else self.grid.rows.complaint()
        self.complaint.tell(complaint)
        self.unfinished.setVisible(bool(complaint))

    def _set_accuracy(self, key: str, text: str) -> None:
        name = self._page.name
        what = f"the {key} of {self._page.variable.label}"
        if self._page.change(what, lambda setup: set_accuracy(setup, name, **{key: parse_percentage(text)})):
            note_small(self._page, text, parse_percentage(text))

    def _choose_gate(self, chosen: bool) -> None:
        page, name = self._page, self._page.name
        self.chosen_gates[name] = chosen
        what = f"the noisy-OR of {page.variable.label}"
        if chosen and not gate_of(page.setup, name) and page.change(what, lambda setup: as_gate(setup, name)):
            page.tell("The table was no noisy-OR, so some of its rows changed. Undo brings them back.")
        self.refresh()
