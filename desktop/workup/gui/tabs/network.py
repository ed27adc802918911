"""The Network tab: the graph with this case marked on it, beside the selected node."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Signal

from workup.advice.decision import CurrentDecision
from workup.formats.files import UnwritableFile, write_atomically
from workup.gui.advising import Advice
from workup.gui.dialogs.save_as import ask_where
from workup.gui.graph.drawing import Drawing, Role, crowding_tests, marks_of
from workup.gui.graph.node_details import NodeDetails
from workup.gui.graph.painting import Scene
from workup.gui.graph.picture import picture
from workup.gui.graph.view import ZOOM_STEP, GraphView
from workup.gui.jobs import NO_JOB, Worker
from workup.gui.tabs.advice_tab import AdviceTab
from workup.gui.widgets.controls import search_box, splitter
from workup.gui.widgets.layouts import column, container, row
from workup.gui.widgets.menus import popup_menu
from workup.gui.widgets.picker import match_rank, matches
from workup.gui.widgets.text import Line, button, label
from workup.inference.engine import Inference
from workup.wording.errors import refusal
from workup.wording.numbers import counted

_TONES = {Role.TARGET: "accent", Role.NEXT: "choice1", Role.FINDING: "good"}
_PICTURES = {".png": "PNG picture", ".svg": "SVG drawing"}
_BEST_TESTS = 5
"""How many are drawn of tests that are too many to read."""


class NetworkTab(AdviceTab[tuple[CurrentDecision, Drawing]]):
    observe = Signal(str, str)
    menu_wanted = Signal(str, QPoint)
    edit_wanted = Signal(str)
    told = Signal(str, str)
    """A message and its tone."""

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker, "Network")
        self._current: CurrentDecision | None = None
        """The decision that the graph shows; None once the case has changed."""
        self._asking = NO_JOB
        self._whole: Drawing | None = None
        self._crowding: frozenset[str] = frozenset()
        self._best: list[str] = []
        self._draws_all = False
        self.graph, self.node = GraphView(), NodeDetails()
        self.search = search_box("Find a variable in the network", "Find a variable…")
        self.search.setStyleSheet("QLineEdit { padding: 2px 6px; }")
        self.search.setMaximumWidth(190)
        self.count = Line(role="caption", smallest=0.85)
        self._lay_out()
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._find_next)
        self.graph.selected.connect(self._show_node)
        self.graph.menu_wanted.connect(self._offer)
        self.node.observe.connect(self.observe)
        self.node.menu_wanted.connect(self.menu_wanted)

    def _lay_out(self) -> None:
        tools = row((self.search, 1), (self.count, 1))
        for role in Role:
            tools.addWidget(label(f"{role.sign} {role.word}", "caption", tone=_TONES[role]))
        tools.addSpacing(8)
        steps = row(spacing=0)
        for text, name, run in (
            ("−", "Zoom out", lambda: self.graph.zoom_by(1 / ZOOM_STEP)),
            ("+", "Zoom in", lambda: self.graph.zoom_by(ZOOM_STEP)),
            ("Fit", "Fit the whole network", self.graph.fit),
        ):
            step = button(text, "segment", name)
            step.setProperty("first", not steps.count())
            step.setToolTip(name)
            step.clicked.connect(run)
            steps.addWidget(step)
        tools.addLayout(steps)
        self.edit = button("Edit", "link", "Edit the selected variable in the model")
        self.edit.clicked.connect(self._ask_to_edit)
        tools.addWidget(self.edit)
        left = container(column(tools, (self.graph, 1), spacing=4))
        self.node.setMinimumWidth(220)
        self.hold(column(splitter({left: 2, self.node: 1}, [640, 306], gap=14)))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def basis(self, advice: Advice) -> object:
        return advice.current

    def work(self, advice: Advice) -> Iterator[tuple[CurrentDecision, Drawing]]:
        assert advice.current
        return _drawn(advice.current, self._whole)

    def show_advice(self, advice: Advice) -> None:
        super().show_advice(advice)
        self._mark(advice)

    def show_content(self, content: tuple[CurrentDecision, Drawing]) -> None:
        self._current, drawing = content
        self.edit.setVisible(not self._current.case.setup.issued)
        self._crowding = crowding_tests(self._current.case.setup)
        if drawing is not self._whole:
            self._whole, self._best, self._draws_all = drawing, [], False
            self.graph.show_scene(Scene(drawing, selected=self._current.query_condition.variable))
            self.search.clear()
        self._mark(self.advice)
        self._show_node()

    def save_picture(self, path: Path) -> None:
        """All that is drawn, as PNG or SVG by the path's extension."""
        kind = path.suffix.lower()
        if not self.graph.scene:
            self.told.emit("The network has not been drawn yet.", "warning")
        elif kind not in _PICTURES:
            self.told.emit(f"{path.name}: The name of a picture must end in .png or .svg.", "warning")
        else:
            try:
                write_atomically(path, picture(self.graph.scene, self.font(), svg=kind == ".svg"))
            except UnwritableFile as error:
                self.told.emit(str(error), "warning")
            else:
                self.told.emit(f"Saved the picture as {path}.", "good")

    def _mark(self, advice: Advice) -> None:
        """The best next test arrives after the decision, if at all, and changes with the criterion."""
        if advice.current is not self._current:
            self._current = None
            self._asking.cancel()
        elif self._current and self.graph.scene:
            assessment = advice.assessment
            best = assessment.order_now if assessment and not assessment.stop else ()
            self.graph.scene.marks = marks_of(self._current.case, best)
            if assessment and self._crowding:
                self._best = [test.name for test in assessment.tests[:_BEST_TESTS]]
            self._draw_part(self.graph.scene, self.graph.scene.selected)
            self.graph.update()

    def _draw_part(self, scene: Scene, wanted: str) -> None:
        """Where there are too many tests, draws only the findings, the best tests and the one `wanted`."""
        assert self._whole
        kept = {wanted, *scene.marks, *self._best}
        left_out = () if self._draws_all else self._crowding - kept or ()
        if left_out != scene.drawing.left_out:
            scene.drawing = Drawing(self._whole.network, left_out=left_out) if left_out else self._whole
            self.graph.fit()
        if scene.found is None:
            self.count.say(f"{counted(len(left_out), 'test')} not drawn" if left_out else "")

    def _draw_all(self, draws_all: bool) -> None:
        self._draws_all = draws_all
        if scene := self.graph.scene:
            self._draw_part(scene, scene.selected)

    def _show_node(self) -> None:
        """A separate job, since dimming the whole tab at each selection would swallow the next click."""
        self._asking.cancel()
        if self._current and self.graph.scene:
            case, name = self._current.case, self.graph.scene.selected
            network = case.setup.network
            if name not in network:
                self.node.show_utility(network, next(one for one in network.utilities if one.name == name))
                return
            self.node.show_variable(case, name)
            if reason := case.setup.unobservable.get(name):
                self.node.problem.tell(f"No probability yet: {reason}.")
                return
            self._asking = self.worker.submit(
                lambda: Inference(network, case.findings).marginals([name]).values(),
                self.node.states.show_posterior,
                lambda error: self.node.problem.tell(refusal(error, case.setup)),
            )

    def _find(self, query: str) -> None:
        if not (scene := self.graph.scene) or not self._whole:
            return
        scene.found = None
        if query.strip():
            nodes = [node for node in self._whole.nodes if matches(query, node.label, node.name)]
            nodes.sort(key=lambda node: (match_rank(query, node.label, node.name), len(node.label)))
            scene.found = [node.name for node in nodes]
        self._go_to_match(scene, 0)

    def _find_next(self) -> None:
        if (scene := self.graph.scene) and (found := scene.found):
            after = found.index(scene.selected) + 1 if scene.selected in found else 0
            self._go_to_match(scene, after % len(found))

    def _go_to_match(self, scene: Scene, index: int) -> None:
        self._draw_part(scene, scene.found[index] if scene.found else scene.selected)
        if scene.found:
            self.graph.select(scene.found[index], closer=not scene.drawing.left_out)
            self.count.say(f"{index + 1:,} of {len(scene.found):,}")
        elif scene.found is not None:
            self.count.say("No match")
        self.graph.update()

    def _offer(self, name: str, position: QPoint) -> None:
        if self.case and name in self.case.setup.network:
            self.menu_wanted.emit(name, position)
            return
        menu = popup_menu(self, "Graph")
        menu.addAction("Fit the whole network", self.graph.fit)
        if self._crowding:
            title = "Draw only the findings and the best tests" if self._draws_all else "Draw all tests"
            menu.addAction(title, lambda: self._draw_all(not self._draws_all))
        menu.addAction("Save as a picture…", self._ask_where)
        menu.popup(position)

    def _ask_to_edit(self) -> None:
        if self.case and (scene := self.graph.scene):
            network = self.case.setup.network
            self.edit_wanted.emit(scene.selected if scene.selected in network else network.visible[0].name)

    def _ask_where(self) -> None:
        ask_where(self, "Save as a picture", "Network", _PICTURES, self.save_picture)


def _drawn(current: CurrentDecision, last: Drawing | None) -> Iterator[tuple[CurrentDecision, Drawing]]:
    network = current.case.setup.network
    yield current, last if last and last.network is network else Drawing(network)
