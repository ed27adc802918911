"""A user who does anything in any order, to several cases in both views, and often does not wait."""

import contextlib
import io
import json
import random
from dataclasses import replace
from itertools import count

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from editor_gestures import confirm, edit
from gestures import command
from workup import Assessment, cases
from workup.advice.assessment import assess
from workup.advice.criteria import RANKINGS
from workup.advice.decision import decide
from workup.advice.evolution import step_key
from workup.api.results import fields_of
from workup.casework.case import Case
from workup.casework.timing import due
from workup.formats.opening import open_case
from workup.gui.dialogs.later_result import CORRECTION, LATER
from workup.gui.driving import click, settle, shown_assessment
from workup.gui.editor.tests_page import COST
from workup.gui.main_window import MainWindow
from workup.gui.workspace import Workspace
from workup.launch import main
from workup.wording.case_list import advice_summary
from workup.wording.instruction import instruction
from workup.wording.times import due_text

EXAMPLES = (
    "pulmonary-embolism",
    "chest-clinic",
    "blue-baby",
    "startup-low-risk",
    "liver-pbc",
    "printer-fault",
    "chest-pain",
)
WEIGHTS = {
    "enter": 22,
    "click_result": 8,
    "enter_likelihood": 3,
    "retract": 8,
    "undo": 9,
    "redo": 5,
    "follow_instruction": 10,
    "switch_view": 12,
    "check_the_instructions": 5,
    "switch_criterion": 6,
    "switch_tab": 7,
    "mark": 6,
    "pursue": 3,
    "edit_setup": 3,
    "save": 5,
    "reopen": 2,
    "open_example": 3,
    "export": 3,
    "close": 2,
    "new_case": 4,
    "switch_case": 14,
    "visit_list": 4,
    "close_case": 2,
}
MOST_OPEN = 4
ANSWERS = ("Discard", "Cancel", LATER, CORRECTION)


def name_of(case):
    return f"Bed {case.seed}"


def case_of(entry):
    return entry.controller.case if isinstance(entry, Workspace) else open_case(entry)


def stands_as(advised, case):
    return (step_key(advised), advised.pending) == (step_key(case), case.pending)


class RandomUser:
    """Each case is named after its seed, which its advice carries, so advice can be traced to its case."""

    def __init__(self, folder, seed, cases=()):
        """It opens `cases`, or else the examples."""
        self.folder, self.rng, self.cases = folder, random.Random(seed), cases
        self._seeds = count(1)
        self._open_window()

    def act(self):
        (name,) = self.rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
        getattr(self, name)()
        self.check_whose_advice_shows()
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
        assert not (self.view.guided.card if self.guided else self.view.details.sdp).stale

    def check_nothing_is_stale(self):
        """Whatever is not dimmed belongs to the case as it stands."""
        self.check_whose_advice_shows()
        view, case, advice = self.view, self.case, self.window.workspace.controller.advice
        if self.guided:
            if not view.guided.card.stale:
                assert stands_as(view.guided.card.current.case, case)
            if any(dimmer.isHidden() for dimmer in view.guided.chance.dimmers) and not advice.problem:
                assert stands_as(advice.current.case, case)
            return
        if not view.details.next_tests.stale:
            assert stands_as(shown_assessment(self.window).case, case)
        if view.details.evolution.path_dimmer.isHidden():
            assert step_key(view.details.evolution.path.steps[-1].current.case) == step_key(case)
        if not view.details.decision.stale:
            assert stands_as(advice.current.case, case)

    def check_whose_advice_shows(self):
        """Dimmed or not, it is that of the case which the title and the tab name."""
        window, place = self.window, self.window.place
        if not isinstance(place, Workspace):
            return
        name, view, tabs = name_of(place.controller.case), place.view, window.case_tabs
        assert place is window.workspace
        assert window.windowTitle().removesuffix(" – Workup").removesuffix(" •").endswith(f" · {name}")
        tab = tabs.shown[tabs.currentIndex()]
        assert (tab.name, tab.unsaved) == (name, place.document.unsaved)
        assert [one for one in window.cases.workspaces if one.isVisible()] == [place]
        assert window.toolbar.views.checkedButton().text().lower() == place.view_name
        assert getattr(view, place.view_name).isVisible()
        shown = view.guided.card.current if self.guided else view.details.next_tests.table.ranking.assessment
        for advice in (shown, place.controller.advice.current):
            assert advice is None or name_of(advice.case) == name
        for entry, tab in zip(window.cases.entries, tabs.shown, strict=True):
            if isinstance(entry, Workspace) and not tab.state.endswith("…"):
                assert stands_as(entry.controller.advice.current.case, entry.controller.case)

    def check_the_list(self):
        for row in self.window.case_list.table.rows:
            if isinstance(row.source, Workspace):
                case, advice = row.source.controller.case, row.source.controller.advice
                assert row.summary.name == name_of(case)
                if row.summary.advice:
                    assert stands_as(advice.current.case, case)
                    expected = advice_summary(advice.current, advice.assessment, advice.instruction)
                    assert row.summary.advice == expected
            elif row.summary.advice and self.window.idle:
                case = open_case(row.source)
                now = advice_summary(decide(case), None, None)
                assert (row.summary.name, row.summary.advice.decision) == (name_of(case), now.decision)
                assert abs(row.summary.advice.probability - now.probability) < 1e-9

    def check_the_instructions(self):
        """Guided, Details, every tab and the list give the instruction of a fresh assessment."""
        self.wait()
        window, current = self.window, self.window.workspace
        said = {entry: instruction(assess(case_of(entry), partial=True)) for entry in window.cases.entries}
        for _ in range(2):
            self.switch_view()
            if self.guided:
                assert self.view.guided.card.said == said[current]
                assert self.view.guided.card.head.headline.text() == said[current].headline
            else:
                assert self.view.details.lead.order.text() == said[current].order
        for (entry, one), tab in zip(said.items(), window.case_tabs.shown, strict=True):
            case = case_of(entry)
            awaited = case.pending if one.kind == "wait" else ()
            time = min(filter(None, (due(case, test) for test in awaited)), default=None)
            assert tab.state.removeprefix("⚠ ").removeprefix("✓ ") == (
                f"result {due_text(time)}" if time else one.brief
            )
            assert tab.warning == bool(one.alerts or one.kind == "escalate")
        command(window, "Cases").trigger()
        rows = {row.source: row for row in window.case_list.table.rows}
        for entry, one in said.items():
            assert rows[entry].summary.instruction.published == replace(one, costs="").to_dict()
            assert one.order in rows[entry].texts[1]
        window.case_list.table.chosen.emit(current)

    def check_against_the_command_line(self):
        self.wait()
        self.save()
        self.wait()
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            assert main(["advise", str(self.saved), "--json"]) == 0
        shown = shown_assessment(self.window)
        expected = Assessment(**fields_of(shown)).to_dict()
        assert json.loads(printed.getvalue()) == expected
        (listed,) = (one for one in cases(self.folder).cases if one.file == str(self.saved))
        assert listed.instruction.published == replace(instruction(shown), costs="").to_dict()

    @property
    def case(self):
        return self.window.workspace.controller.case

    @property
    def view(self):
        return self.window.workspace.view

    @property
    def guided(self):
        return self.window.workspace.view_name == "guided"

    @property
    def saved(self):
        return self.folder / f"{name_of(self.case)}.workup"

    def enter(self):
        variable = self._variable()
        self.window.workspace.view.editing.observe(variable.name, self.rng.choice(variable.states))

    def click_result(self):
        if self.guided:
            if entry := self.view.guided.card.entry:
                click(self.rng.choice(list(entry.buttons.values())))
            return
        table = self.view.details.next_tests.table
        if table.ranking.tests and (chip := self.rng.choice(table.chips(0))).outcome:
            click(table.viewport(), chip.area.center())

    def follow_instruction(self):
        """Presses "Ordered", "Cannot be done", "Why?" or the like."""
        if not self.guided:
            self.switch_view()
        card = self.view.guided.card
        moves = [one for text, one in card.moves.items() if not text.endswith(("…", "▾"))]
        click(self.rng.choice([card.head.why, *moves, *moves]))

    def switch_view(self):
        command(self.window, "Switch between Guided and Details").trigger()

    def _details(self):
        if self.guided:
            self.switch_view()
        return self.view.details

    def enter_likelihood(self):
        variable = self._variable()
        weights = [self.rng.random() for _ in variable.states]
        self.window.workspace.controller.change(lambda case: case.observe_likelihood(variable.name, weights))

    def retract(self):
        if self.case.findings:
            self.window.workspace.view.editing.retract(self.rng.choice(self.case.findings).variable)

    def undo(self):
        self.window.undo.trigger()

    def redo(self):
        self.window.redo.trigger()

    def switch_criterion(self):
        self._details().next_tests.criterion_chosen.emit(self.rng.choice(list(RANKINGS)))

    def switch_tab(self):
        tabs = self._details().tabs
        tabs.setCurrentIndex(self.rng.randrange(tabs.count()))

    def mark(self):
        name, how, on = (
            self._variable().name,
            self.rng.choice(["with_pending", "with_unavailable"]),
            self.rng.random() < 0.7,
        )
        self.window.workspace.controller.change(lambda case: getattr(case, how)(name, on))

    def pursue(self):
        panel = self._details().differential
        if panel.list.count():
            click(
                panel.list.viewport(),
                panel.list.visualItemRect(panel.list.item(int(panel.list.count() > 1))).center(),
            )

    def edit_setup(self):
        self.wait()
        editor = edit(self.window)
        editor.tests.grid.cell(0, COST).setText(str(self.rng.randrange(30)))
        editor.stop.sdp.setText(self.rng.choice(["80", "95", "99"]))
        confirm(self.window, editor)
        assert not self.window.workspace.draft.unapplied
        self.window.to_case.trigger()

    def save(self):
        self.window.workspace.document.save_to(self.saved)

    def reopen(self):
        if (files := sorted(self.folder.glob("*.workup"))) and self._has_room():
            self.window.opener.open(str(self.rng.choice(files)))

    def open_example(self):
        if self._has_room():
            chosen = self.rng.choice(self.cases or EXAMPLES)
            self._add(chosen if self.cases else open_case(f"example:{chosen}"))

    def new_case(self):
        if self._has_room():
            self._add(Case(self.case.setup))

    def switch_case(self):
        if self.rng.random() < 0.5:
            self.window.cases.step(self.rng.choice([1, -1]))
        else:
            self.window.case_tabs.setCurrentIndex(self.rng.randrange(self.window.case_tabs.count()))

    def visit_list(self):
        command(self.window, "Cases").trigger()
        self.check_the_list()
        if self.rng.random() < 0.5:
            settle(self.window)
            self.check_the_list()
        self.window.case_list.table.chosen.emit(self.rng.choice(self.window.cases.workspaces))

    def close_case(self):
        self.wait()  # for an earlier question, which could close the other
        if len(self.window.cases.workspaces) > 1:
            command(self.window, "Close the case").trigger()
            self.wait()

    def _has_room(self):
        if full := len(self.window.cases.workspaces) >= MOST_OPEN:
            self.close_case()
        return not full

    def _add(self, case):
        case = replace(case, futures=1000, seed=next(self._seeds))
        self.window.cases.add(lambda new: new.document.begin(replace(case, name=name_of(case))))

    def export(self):
        self.window.workspace.exporting.export_to(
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
        self.window.restore_cases()
        self.window.show()
        self.open_example()

    def _variable(self):
        return self.case.setup.network[self.rng.choice(self.case.setup.tests).name]

    def _answer_questions(self):
        boxes = [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]
        for box in boxes:
            click(self.rng.choice([button for button in box.buttons() if button.text() in ANSWERS]))
        return bool(boxes)
