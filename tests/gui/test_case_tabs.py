"""The row of tabs: each case's name and state, never an outdated one."""

import threading
from dataclasses import replace
from datetime import timedelta

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import workup
from gestures import answer, command
from workup.casework import clock
from workup.casework.timing import due
from workup.formats.case_file import write_case
from workup.gui import advising
from workup.gui.driving import click, open_example, settle
from workup.inference.cancelling import checkpoint
from workup.wording.instruction import instruction
from workup.wording.times import time_text


@pytest.fixture
def view_name():
    return "guided"


@pytest.fixture(scope="module")
def scored():
    return workup.open_case("example:pulmonary-embolism").observe_value("wells", 4.5)


@pytest.fixture
def hold(monkeypatch):
    """While the event is cleared, no assessment is begun."""
    going, real = threading.Event(), advising.assessments

    def assessments(current, **options):
        while not going.wait(0.005):
            checkpoint()
        yield from real(current, **options)

    going.set()
    monkeypatch.setattr(advising, "assessments", assessments)
    yield going
    going.set()


def add(window, case, name):
    window.cases.add(lambda new: new.document.begin(replace(case, name=name)))


def texts(window):
    return [window.case_tabs.tabText(index) for index in range(window.case_tabs.count())]


def places(window):
    tabs = window.case_tabs
    return [tabs.tabRect(index).translated(tabs.mapTo(window, QPoint())) for index in range(tabs.count())]


def in_view(window, index):
    tab, area = window.case_tabs.tabRect(index), window.tab_row.area.viewport()
    return area.rect().contains(tab.translated(window.case_tabs.pos()))


def pass_time(window, monkeypatch, until):
    monkeypatch.setattr(clock, "now", lambda: until)
    assert window.cases.clock.isActive()
    window.cases.clock.timeout.emit()


def test_the_row_appears_with_the_first_case_and_plus_adds_one(window):
    assert not window.tab_row.isVisible()
    open_example(window, "pulmonary-embolism")
    assert window.tab_row.isVisible()
    click(window.tab_row.add)
    settle(window)
    assert texts(window) == ["Case 1 · Wells next", "Case 2 · Wells next"]


def test_each_tab_has_its_state(window, scored):
    waiting, positive = scored.with_pending("d_dimer"), scored.observe("d_dimer", "positive")
    stuck = (
        positive.observe("leg_ultrasound", "negative").with_unavailable("ctpa").with_unavailable("vq_scan")
    )
    for number, case in enumerate([scored.observe("d_dimer", "negative"), waiting, positive, stuck]):
        add(window, case, f"Bed {number}")
    settle(window)
    assert texts(window) == [
        "Bed 0 · Rule out",
        f"Bed 1 · result due {time_text(due(waiting, 'd_dimer'))}",
        "Bed 2 · CTPA next",
        "Bed 3 · ⚠ Escalate",
    ]


def test_a_condition_that_must_not_be_missed_has_a_sign(window):
    network = workup.open_case("example:chest-clinic").setup.network
    case = workup.new_case(
        network,
        decision={"rule": "most-probable", "target": "bronc"},
        tests={"xray": {}, "dysp": {}},
        must_not_miss=[{"variable": "lung", "states": ["yes"], "level": 0.01}],
    )
    add(window, case, "Bed 1")
    settle(window)
    assert texts(window) == [f"Bed 1 · ⚠ {instruction(workup.assess(case)).brief}"]


def test_a_case_that_is_left_at_once_shows_no_old_state_and_no_tab_moves(window, scored, hold, qtbot):
    for number in range(4):
        add(window, scored, f"Bed {number}")
    settle(window)
    before = places(window)
    hold.clear()
    for number, result in enumerate(["negative", "positive", "negative"]):
        window.cases.switch_to_number(number)
        window.workspace.view.editing.observe("d_dimer", result)
    window.cases.switch_to_number(3)
    assert [tab.state for tab in window.case_tabs.shown] == ["…", "…", "…", "D-dimer next"]
    qtbot.waitUntil(lambda: all(tab.unsaved for tab in window.case_tabs.shown[:3]))
    assert "D-dimer next" not in [tab.state for tab in window.case_tabs.shown[:3]]
    assert places(window) == before
    hold.set()
    settle(window)
    assert texts(window)[:3] == ["Bed 0 · Rule out •", "Bed 1 · CTPA next •", "Bed 2 · Rule out •"]
    assert places(window) == before


def test_twenty_cases(window, scored, monkeypatch):
    add(window, waiting := scored.with_pending("d_dimer"), "Bed 1")
    for number in range(2, 21):
        add(window, scored, f"A long name & number {number}" if number % 5 == 0 else f"Bed {number}")
    settle(window)
    row = window.tab_row
    assert (window.width(), row.all.text()) == (1280, "20 cases ▾")
    assert (in_view(window, 0), in_view(window, 19)) == (False, True)
    assert all(window.rect().contains(one.mapTo(window, one.rect().topRight())) for one in (row.add, row.all))
    click(row.earlier)
    before = places(window)
    pass_time(window, monkeypatch, due(waiting, "d_dimer") + timedelta(minutes=1))
    assert (row.all.isVisible(), row.all.text(), places(window)) == (True, "◷ 1 overdue ▾", before)
    row.menu.aboutToShow.emit()
    first, *others = row.menu.actions()
    assert (first.text(), len(others)) == ("Bed 1 · ◷ result overdue", 19)
    first.trigger()
    for number in range(20):
        assert in_view(window, number)
        command(window, "Next case").trigger()
    turned, none = QPoint(0, -120), Qt.KeyboardModifier.NoModifier
    at, phase = QPointF(5, 5), Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(at, at, QPoint(), turned, Qt.MouseButton.NoButton, none, phase, False)
    QApplication.sendEvent(window.case_tabs, wheel)
    assert window.workspace.label == "Bed 1"


def test_the_list_marks_a_result_when_it_falls_due(window, scored, monkeypatch, tmp_path):
    workup.save_case(waiting := scored.with_pending("d_dimer"), tmp_path / "bed.workup")
    window.case_list.show_folder(tmp_path)
    settle(window)
    table, time = window.case_list.table, due(waiting, "d_dimer")
    assert table.rows[0].texts[1:3] == ["Wait for D-dimer", f"due {time_text(time)}: D-dimer"]
    pass_time(window, monkeypatch, time + timedelta(seconds=1))
    assert table.rows[0].texts[2] == f"◷ overdue since {time_text(time)}: D-dimer"
    assert window.case_list.lead.text() == "1 case: 1 awaiting results, 1 overdue."


def test_closing_by_mouse_asks_about_unsaved_work(window, scored):
    for number in range(4):
        add(window, scored, f"Bed {number}")
    window.workspace.view.editing.observe("d_dimer", "negative")
    settle(window)
    tabs = window.case_tabs
    click(tabs, cross := tabs.cross(0).center())
    QTest.mouseClick(tabs, Qt.MouseButton.MiddleButton, pos=tabs.tabRect(0).center())
    assert ([tab.name for tab in tabs.shown], window.workspace.label) == (["Bed 2", "Bed 3"], "Bed 3")
    click(tabs, tabs.cross(1).center())
    answer(window, "Cancel")
    click(tabs, cross)
    assert texts(window) == ["Bed 3 · Rule out •"]


def test_a_click_on_the_current_tab_leads_back_from_the_list(window, scored):
    add(window, scored, "Bed 1")
    command(window, "Cases").trigger()
    click(window.case_tabs, window.case_tabs.tabRect(0).center())
    assert window.place is window.workspace


def test_a_case_that_is_saved_before_its_advice_still_stores_its_instruction(window, scored, hold, tmp_path):
    hold.clear()
    add(window, scored, "Bed 1")
    window.workspace.view.editing.observe("d_dimer", "positive")
    window.workspace.document.save_to(tmp_path / "bed.workup")
    window.workspace.controller.after_changes(hold.set)
    settle(window)
    assert workup.cases(tmp_path).cases[0].instruction.brief == "CTPA next"


def test_restored_tabs_follow_their_files_without_opening_them(window, another_window, scored, tmp_path):
    paths = [tmp_path / f"{name}.workup" for name in "abc"]
    for number, path in enumerate(paths):
        workup.save_case(replace(scored, name=f"Bed {number}"), path)
        window.opener.open(str(path))
    settle(window)
    window.close()
    write_case(replace(scored.observe("d_dimer", "negative"), name="Bed 1"), paths[1])  # with no summary
    paths[2].unlink()
    again = another_window(window.user_data.folder)
    again.restore_cases()
    settle(again)
    assert texts(again) == ["Bed 0 · D-dimer next", "Bed 1 · Rule out", "c · ⚠ cannot be read"]
    workup.save_case(replace(scored.observe("d_dimer", "positive"), name="Bed 0"), paths[0])
    command(again, "Cases").trigger()
    settle(again)
    assert (texts(again)[0], again.cases.workspaces) == ("Bed 0 · CTPA next", [])
