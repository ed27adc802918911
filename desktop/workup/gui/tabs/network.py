"""The Network tab: the graph with this case marked on it, beside the selected node."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QSplitter, QWidget

from workup.advice.verdict import Verdict
from workup.formats.files import UnwritableFile, write_atomically
from workup.gui.advising import Advice
from workup.gui.controller import Controller
from workup.gui.dialogs.save_as import ask_where
from workup.gui.graph.drawing import Drawing, Role, marks_of
from workup.gui.graph.painting import Scene
from workup.gui.graph.picture import picture
from workup.gui.graph.view import ZOOM_STEP, GraphView
from workup.gui.jobs import Job
from workup.gui.panels.node import NodePanel
from workup.gui.tabs.advice_tab import AdviceTab
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.search import matches
from workup.gui.widgets.text import Line, button, label, set_tone
from workup.inference.posterior import marginals
from workup.wording.errors import refusal

_TONES = {Role.TARGET: "accent", Role.NEXT: "warning", Role.FINDING: "good"}
_PICTURES = {".png": "PNG picture", ".svg": "SVG drawing"}


class NetworkTab(AdviceTab[tuple[Verdict, Drawing]]):
    observe = Signal(str, str)
    menu_wanted = Signal(str, QPoint)
    told = Signal(str, str)
    """A message and its tone."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Network")
        self._verdict: Verdict | None = None
        """The one on screen; None once the case has moved on."""
        self._asking: Job | None = None
        self.graph, self.node = GraphView(), NodePanel()
        self.search = QLineEdit(placeholderText="Find a variable…", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a variable in the network")
        self.search.setStyleSheet("QLineEdit { padding: 2px 6px; }")
        self.search.setMaximumWidth(190)
        self.count = Line(role="caption")
        self._lay_out()
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._find_next)
        self.graph.selected.connect(self._show_node)
        self.graph.menu_wanted.connect(self._offer)
        self.node.observe.connect(self.observe)
        self.node.menu_wanted.connect(self.menu_wanted)
        controller.advice_changed.connect(self._mark)

    def _lay_out(self) -> None:
        tools = row((self.search, 2), (self.count, 1))
        for role in Role:
            tools.addWidget(key := label(f"{role.sign} {role.word}", "caption"))
            set_tone(key, _TONES[role])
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
        left = QWidget()
        lay_out(left, column(tools, (self.graph, 1), spacing=4))
        splitter = QSplitter()
        splitter.setHandleWidth(14)
        splitter.setChildrenCollapsible(False)
        self.node.setMinimumWidth(220)
        for index, (part, stretch) in enumerate(((left, 2), (self.node, 1))):
            splitter.addWidget(part)
            splitter.setStretchFactor(index, stretch)
        splitter.setSizes([640, 306])
        self.hold(column(splitter))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def basis(self, advice: Advice) -> object:
        return advice.verdict

    def work(self, advice: Advice) -> Iterator[tuple[Verdict, Drawing]]:
        assert advice.verdict
        return _drawn(advice.verdict, self.graph.scene.drawing if self.graph.scene else None)

    def show_content(self, content: tuple[Verdict, Drawing]) -> None:
        self._verdict, drawing = content
        if not self.graph.scene or self.graph.scene.drawing is not drawing:
            self.graph.show_scene(Scene(drawing, selected=self._verdict.focus.variable))
            self.search.clear()
        self._mark(self.controller.advice)
        self._show_node()

    def save_picture(self, path: Path) -> None:
        """The whole graph, as PNG or SVG by the path's extension."""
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
        """The best next test arrives after the verdict, if at all, and changes with the criterion."""
        if advice.verdict is not self._verdict:
            self._verdict = None
            self._stop_asking()
        elif self._verdict and self.graph.scene:
            best = advice.assessment.next_test if advice.assessment and not advice.assessment.stop else None
            self.graph.scene.marks = marks_of(self._verdict.case, best.name if best else None)
            self.graph.update()

    def _show_node(self) -> None:
        """A job of its own, since dimming the whole tab at each selection would swallow the next click."""
        self._stop_asking()
        if self._verdict and self.graph.scene:
            case, name = self._verdict.case, self.graph.scene.selected
            network = case.setup.network
            if name not in network:
                self.node.show_utility(network, next(one for one in network.utilities if one.name == name))
                return
            self.node.show_variable(case, name)
            if reason := case.setup.unobservable.get(name):
                self.node.show_problem(f"No probability yet: {reason}.")
                return
            self._asking = self.controller.side_worker.submit(
                lambda: marginals(network, case.findings, [name]).values(),
                self.node.states.show_posterior,
                lambda error: self.node.show_problem(refusal(error, case.setup)),
            )

    def _stop_asking(self) -> None:
        if self._asking:
            self._asking.cancel()
        self._asking = None

    def _find(self, query: str) -> None:
        if not (scene := self.graph.scene):
            return
        scene.found = None
        if start := query.strip().casefold():
            nodes = [node for node in scene.drawing.nodes if matches(query, node.label, node.name)]
            nodes.sort(key=lambda node: (not node.label.casefold().startswith(start), len(node.label)))
            scene.found = [node.name for node in nodes]
        self._go_to_match(scene, 0)

    def _find_next(self) -> None:
        if (scene := self.graph.scene) and (found := scene.found):
            after = found.index(scene.selected) + 1 if scene.selected in found else 0
            self._go_to_match(scene, after % len(found))

    def _go_to_match(self, scene: Scene, index: int) -> None:
        if scene.found:
            self.graph.select(scene.found[index], closer=True)
            self.count.say(f"{index + 1:,} of {len(scene.found):,}")
        else:
            self.count.say("" if scene.found is None else "No match")
        self.graph.update()

    def _offer(self, name: str, position: QPoint) -> None:
        if name in self.controller.case.setup.network:
            self.menu_wanted.emit(name, position)
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setAccessibleName("Graph")
        menu.addAction("Fit the whole network", self.graph.fit)
        menu.addAction("Save as a picture…", self._ask_where)
        menu.popup(position)

    def _ask_where(self) -> None:
        ask_where(self, "Save as a picture", "Network", _PICTURES, self.save_picture)


def _drawn(verdict: Verdict, last: Drawing | None) -> Iterator[tuple[Verdict, Drawing]]:
    network = verdict.case.setup.network
    yield verdict, last if last and last.network is network else Drawing(network)
