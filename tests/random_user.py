"""A user who does anything in any order, and often does not wait."""

import contextlib
import io
import json
import random
from dataclasses import replace

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from gestures import shown
from workup.advice.criteria import RANKINGS
from workup.advice.evolution import step_key
from workup.formats.opening import open_case
from workup.gui.driving import click, settle, shown_assessment
from workup.gui.editor.dialog import SetupEditor
from workup.gui.editor.tests_page import COST
from workup.gui.main_window import MainWindow
from workup.launch import main

EXAMPLES = (
    "pulmonary-embolism",
    "chest-clinic",
    "blue-baby",
    "startup-low-risk",
    "liver-pbc",
    "printer-fault",
)
WEIGHTS = {
    "enter": 22,
    "click_result": 8,
    "enter_likelihood": 3,
    "retract": 8,
    "undo": 9,
    "redo": 5,
    "switch_criterion": 8,
    "switch_tab": 10,
    "mark": 6,
    "pursue": 3,
    "edit_setup": 3,
    "save": 5,
    "reopen": 2,
    "open_example": 3,
    "export": 3,
    "close": 2,
}


class RandomUser:
    def __init__(self, folder, seed):
        self.folder, self.rng = folder, random.Random(seed)
        self.saved = folder / "case.workup"
        self._open_window()

    def act(self):
        (name,) = self.rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
        getattr(self, name)()
        for _ in range(self.rng.randrange(4)):
            QApplication.processEvents()
            self._answer_questions()
            self.check_nothing_is_stale()
        if self.rng.random() < 0.4:
            self.wait()

    def wait(self):
        settle(self.window)
        while self._answer_questions():
            settle(self.window)
        self.check_nothing_is_stale()
        assert not self.window.view.sdp.stale

    def check_nothing_is_stale(self):
        """Whatever is not dimmed belongs to the case as it stands."""
        view, case = self.window.view, self.case
        if not view.next_tests.stale:
            assessed = shown_assessment(self.window).case
            assert (step_key(assessed), assessed.pending) == (step_key(case), case.pending)
        if view.evolution.path_veil.isHidden():
            assert step_key(view.evolution.path.steps[-1].verdict.case) == step_key(case)
        if not view.decision.stale:
            assert step_key(self.window.controller.advice.verdict.case) == step_key(case)

    def check_against_the_command_line(self):
        self.wait()
        self.save()
        self.wait()
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            assert main(["advise", str(self.saved), "--json"]) == 0
        assert json.loads(printed.getvalue()) == shown_assessment(self.window).to_dict()

    @property
    def case(self):
        return self.window.controller.case

    def enter(self):
        variable = self._variable()
        self.window.view.editing.observe(variable.name, self.rng.choice(variable.states))

    def click_result(self):
        table = self.window.view.next_tests.table
        if table.ranking.tests and (chip := self.rng.choice(table.chips(0))).outcome:
            click(table.viewport(), chip.area.center())

    def enter_likelihood(self):
        variable = self._variable()
        weights = [self.rng.random() for _ in variable.states]
        self.window.controller.change(lambda case: case.observe_likelihood(variable.name, weights))

    def retract(self):
        if self.case.findings:
            self.window.view.editing.retract(self.rng.choice(self.case.findings).variable)

    def undo(self):
        self.window.undo.trigger()

    def redo(self):
        self.window.redo.trigger()

    def switch_criterion(self):
        self.window.view.next_tests.criterion_chosen.emit(self.rng.choice(list(RANKINGS)))

    def switch_tab(self):
        self.window.view.tabs.setCurrentIndex(self.rng.randrange(self.window.view.tabs.count()))

    def mark(self):
        name, how, on = (
            self._variable().name,
            self.rng.choice(["with_pending", "with_unavailable"]),
            self.rng.random() < 0.7,
        )
        self.window.controller.change(lambda case: getattr(case, how)(name, on))

    def pursue(self):
        panel = self.window.view.differential
        if panel.list.count():
            click(
                panel.list.viewport(),
                panel.list.visualItemRect(panel.list.item(int(panel.list.count() > 1))).center(),
            )

    def edit_setup(self):
        self.wait()  # the editor is modal, so no file can finish opening behind it
        self.window.setup.trigger()
        editor = shown(self.window, SetupEditor)
        editor.tests.grid.cell(0, COST).setText(str(self.rng.randrange(30)))
        editor.details.sdp.setText(self.rng.choice(["80", "95", "99"]))
        click(editor.confirm)
        assert not editor.isVisible()

    def save(self):
        self.window.documents.save_to(self.saved)

    def reopen(self):
        if self.saved.exists():
            self.window.open_source(str(self.saved))

    def open_example(self):
        case = replace(open_case(f"example:{self.rng.choice(EXAMPLES)}"), futures=1000)
        self.window.documents.start(case)

    def export(self):
        self.window.exporting.export_to(
            self.folder / f"report.{self.rng.choice(['pdf', 'html', 'csv', 'json'])}"
        )

    def close(self):
        self.enter()
        self.leave()
        self._open_window()

    def leave(self):
        self.window.close_without_asking()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _open_window(self):
        self.window = MainWindow(self.folder / "home")
        self.window.resize(1280, 720)
        self.window.show()
        self.open_example()

    def _variable(self):
        return self.case.setup.network[self.rng.choice(self.case.setup.tests).name]

    def _answer_questions(self):
        boxes = [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]
        for box in boxes:
            answer = self.rng.choice(["Discard", "Cancel"])
            click(next(button for button in box.buttons() if button.text() == answer))
        return bool(boxes)
