"""Graph and tables: the network of the draft, beside the selected variable."""

from collections.abc import Callable
from itertools import count

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox

from workup.editing import arcs, variables
from workup.editing.auxiliary_parents import helpers
from workup.editing.checks import node_label, node_names
from workup.editing.replaced_variables import edit_remarks
from workup.gui.graph.drawing import Drawing, Mark, Role
from workup.gui.graph.painting import Scene
from workup.gui.jobs import NO_JOB
from workup.gui.model.editor_bar import EditorPage
from workup.gui.model.graph_editor.canvas import Canvas
from workup.gui.model.graph_editor.details import Details
from workup.gui.model.graph_editor.placing import Placing, free_place
from workup.gui.widgets.card import Card
from workup.gui.widgets.controls import combo_box, splitter
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.menus import popup_menu
from workup.gui.widgets.text import button, label
from workup.gui.workspace import Workspace
from workup.model.errors import WorkupError
from workup.model.network import Network, Utility, Variable
from workup.model.network_changes import NO_RENAMES, Renames
from workup.model.repairs import without_repairs
from workup.model.setup import Setup

_HINT = "Drag a variable onto another to draw an arc, or anywhere else to move it. Right-click to remove."


class GraphPage(EditorPage):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.name, self._placing, self._laying_out = "", Placing(), NO_JOB
        self._drawn: Network | None = None
        """Without the repairs, which have their own grid."""
        self.graph, self.chooser = Canvas(), combo_box("Variable")
        self.add = button("Add variable", on_click=lambda: self.add_variable())
        self.details = Details(self, self.set_arc)
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        left = Card("Graph")
        fit = button("Fit", name="Fit the whole network", on_click=self.graph.fit)
        hint = label(_HINT, "caption", wrap=True)
        left.hold(column(row(self.add, (self.chooser, 1), fit), (self.graph, 1), hint))
        lay_out(self, column(splitter({left: 0, self.details: 0}, [520, 540])))
        self.chooser.activated.connect(lambda: self.select(self.chooser.currentData(), closer=True))
        self.details.remove.clicked.connect(lambda: self.remove_variable(self.name))
        self.graph.selected.connect(self.select)
        self.graph.arc_drawn.connect(lambda parent, child: self.set_arc(parent, child, True))
        self.graph.arc_removed.connect(lambda parent, child: self.set_arc(parent, child, False))
        self.graph.node_removed.connect(self.remove_variable)
        self.graph.node_moved.connect(self._move)
        self.graph.menu_wanted.connect(self._offer)
        self.graph.arc_menu_wanted.connect(self._offer_for_arc)
        self.draft.changed.connect(self._refresh)
        workspace.figure_wanted.connect(self.show_figure)
        workspace.controller.started.connect(self._forget)

    @property
    def setup(self) -> Setup:
        return self.draft.setup

    @property
    def variable(self) -> Variable:
        return self.setup.network[self.name]

    def tell(self, text: str, tone: str = "warning") -> None:
        self.details.message.tell(text, tone)

    def change(
        self, what: str, edit: Callable[[Setup], Setup], renames: Renames = NO_RENAMES, done: str = ""
    ) -> bool:
        """Edits the draft, and returns whether that worked.

        A refusal is shown under the variable. So are `done`, and what the edit took out of the setup.
        """
        before = self.setup
        selected, self.name = self.name, renames.variable(self.name) or self.name
        try:
            self.draft.change(f"Edit {what}" if what.startswith("the ") else what, edit, renames)
        except WorkupError as error:
            self.name = selected
            self.tell(str(error))
            return False
        if (remarks := edit_remarks(before, self.setup, renames)) or done:
            self.tell(" ".join([done, *remarks]).strip(), "warning" if remarks else "")
        return True

    def select(self, name: str, closer: bool = False) -> None:
        self.name = name
        self._show_selected()
        if self.graph.scene and name in self.graph.scene.drawing.index:
            self.graph.scene.selected = name
            self.graph.select(name, closer)

    def show_figure(self, variable: str, row: tuple[int, ...], state: int) -> None:
        """The names and places are those of the open case's model."""
        before, network = self.workspace.controller.case.model.network, self.setup.network
        name = self.draft.renames_from(self.workspace.controller.case.model).variable(variable)
        if name is None or name not in node_names(network):
            self.tell(f"The edited model no longer has {node_label(before, variable)}.")
            return
        if name not in network:
            self.select(name, closer=True)
            return
        while network[name].auxiliary:
            name = network.children[name][0]
        table, shown = self.details.table, network[name]
        if not helpers(network, name):
            table.chosen_gates[name] = False
        self.select(name, closer=True)
        self.details.tabs.setCurrentWidget(table)
        if shown.cpt.shape != before[variable].cpt.shape:
            self.tell("This table is not laid out as in the open case.", "")
        elif not table.grid.isHidden():
            table.grid.go_to(int(np.ravel_multi_index(row, shown.cpt.shape[:-1])) if row else 0, state)
            table.grid.setFocus()

    def add_variable(self, *parents: str) -> None:
        taken, scene = node_names(self.setup.network), self.graph.scene
        name = next(name for n in count(1) if (name := f"Variable {n}") not in taken)

        def edit(setup: Setup) -> Setup:
            setup = variables.add_variable(setup, name, parents=parents)
            if not scene or any(node.position is None for node in scene.drawing.nodes):
                return setup
            centres = scene.drawing.centres
            x, y = free_place(centres, centres[scene.drawing.index[parents[0]]] if parents else None).tolist()
            return variables.set_positions(setup, self._placing.pinned({name: (x, y)}))

        if self.change("Add a variable", edit):
            self.select(name)
            self.details.start_renaming()

    def remove_variable(self, name: str) -> None:
        shown = self._label(name)
        self.change(
            f"Remove {shown}", lambda s: variables.remove_variable(s, name), done=f"{shown} was removed."
        )

    def set_arc(self, parent: str, child: str, wanted: bool) -> None:
        edit, what = (arcs.add_arc, "Add") if wanted else (arcs.remove_arc, "Remove")
        if self.change(
            f"{what} {self._label(parent)} → {self._label(child)}", lambda s: edit(s, parent, child)
        ):
            self.select(child)
            if not self.setup.network[child].decision:
                told = (
                    "No answer changes until you edit the rows for"
                    if wanted
                    else "The rows were averaged over"
                )
                self.tell(f"{told} {self._label(parent)}.", "")

    def finish(self) -> bool:
        if typing := self.focusWidget():
            typing.clearFocus()  # which enters what was typed
        if name := self.details.table.grid.rows.unfinished():
            self.select(name)
            self.details.tabs.setCurrentWidget(self.details.table)
        return not name

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _label(self, name: str) -> str:
        return node_label(self.setup.network, name)

    def _move(self, name: str, x: float, y: float) -> None:
        positions = self._placing.pinned({name: (x, y)})
        self.change(f"Move {self._label(name)}", lambda setup: variables.set_positions(setup, positions))

    def _forget(self) -> None:
        self.name, self._placing = "", Placing()
        self.details.forget()
        self.graph.show_scene(None)
        self._refresh()

    def _refresh(self) -> None:
        if not (self.isVisible() and self.workspace.controller.history):
            return
        network = without_repairs(self.setup.network)
        self._drawn = network
        if self.name not in node_names(network):
            weighed = self.setup.diagnosis or self.setup.weighed[0].variable
            self.name = network.visible[0].name if network[weighed].auxiliary else weighed
        self.chooser.clear()
        nodes: list[Variable | Utility] = [*network.visible, *network.utilities]
        for one in sorted(nodes, key=lambda one: one.label.casefold()):
            self.chooser.addItem(one.label, one.name)
        self._show_selected()
        self._laying_out.cancel()
        if drawing := self._placing.drawing(network):
            self._draw(drawing)
        else:
            self.graph.show_scene(None)
            self._laying_out = self.workspace.controller.side_worker.run(
                lambda: Drawing(network), self._draw, lambda error: self.tell(str(error))
            )

    def _draw(self, drawing: Drawing) -> None:
        if drawing.network is self._drawn:
            target = Mark(Role.TARGET, f"{Role.TARGET.sign} {Role.TARGET.word}")
            marks = dict.fromkeys(self.setup.losses.targets, target)
            self.graph.replace_scene(Scene(self._placing.remember(drawing), marks, self.name))

    def _show_selected(self) -> None:
        self.chooser.setCurrentIndex(self.chooser.findData(self.name))
        self.details.refresh()

    def _offer(self, name: str, position: QPoint) -> None:
        menu = popup_menu(self, "Graph")
        if name in self.setup.network:
            menu.addAction("Add a child", lambda: self.add_variable(name))
            menu.addAction("Rename", self.details.start_renaming)
            menu.addAction("Remove", lambda: self.remove_variable(name))
        else:
            menu.addAction("Add variable", lambda: self.add_variable())
        menu.popup(position)

    def _offer_for_arc(self, parent: str, child: str, position: QPoint) -> None:
        menu = popup_menu(self, "Graph")
        menu.addAction("Remove the arc", lambda: self.set_arc(parent, child, False))
        menu.popup(position)
