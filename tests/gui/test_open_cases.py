"""Switching between open cases, and getting them back after a restart or a crash."""

import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import workup
from gestures import answer, command, entered
from workup.gui.driving import settle

BEDS = {"bed 1": {"smoke": "yes"}, "bed 2": {"asia": "yes"}, "bed 3": {"xray": "no"}}


@pytest.fixture
def ward(window, tmp_path):
    """Three saved cases, known only by their files' names. The last is on screen."""
    for name, findings in BEDS.items():
        (finding,) = findings.items()
        workup.save_case(
            workup.open_case("example:chest-clinic").observe(*finding), tmp_path / f"{name}.workup"
        )
        window.opener.open(str(tmp_path / f"{name}.workup"))
    settle(window)
    return window


@pytest.fixture
def restart(another_window):
    def start(folder):
        again = another_window(folder)
        again.restore_cases()
        again.show()
        settle(again)
        return again

    return start


def tabs(window):
    return [tab.name + " •" * tab.unsaved for tab in window.case_tabs.shown]


def test_one_key_switches_and_nothing_is_worked_out_again(ward, qtbot):
    qtbot.waitUntil(ward.isActiveWindow)
    command(ward, "Cases").trigger()  # where the advice of all is finished
    settle(ward)
    advice = {one.label: one.controller.advice.assessment for one in ward.cases.entries}
    ward.cases.switch_to_number(0)
    control = Qt.KeyboardModifier.ControlModifier
    for key, held, name in [
        ("2", control, "bed 2"),
        (Qt.Key.Key_Tab, control, "bed 3"),
        (Qt.Key.Key_Tab, control, "bed 1"),
    ]:
        QTest.keyClick(ward.focusWidget() or ward, key, held)
        assert (ward.place.label, entered(ward)) == (name, BEDS[name])
        assert tabs(ward)[ward.case_tabs.currentIndex()] == name
        assert not ward.place.view.details.next_tests.stale
        assert ward.place.controller.advice.assessment is advice[name]


def test_a_file_is_open_only_once(ward, tmp_path):
    ward.opener.open(str(tmp_path / "bed 1.workup"))
    settle(ward)
    assert (ward.place.label, tabs(ward)) == ("bed 1", list(BEDS))


def test_a_case_is_not_saved_over_another_that_is_open(ward, tmp_path):
    ward.workspace.document.save_to(tmp_path / "bed 1.workup")
    settle(ward)
    assert "open as another case" in ward.place.banner.message.text()
    assert set(workup.open_case(tmp_path / "bed 1.workup").findings_by_name) == {"smoke"}
    assert tabs(ward) == list(BEDS)


def test_they_come_back_in_order_after_a_restart(ward, restart, tmp_path):
    ward.close()
    (tmp_path / "bed 3.workup").unlink()
    again = restart(ward.user_data.folder)
    table = again.case_list.table
    assert [(row.texts[0], row.state) for row in table.rows] == [(name, "Yes") for name in BEDS]
    assert "no such file" in table.rows[2].summary.problem
    table.chosen.emit(table.rows[1].source)
    settle(again)
    assert (entered(again), tabs(again), again.case_tabs.currentIndex()) == (BEDS["bed 2"], list(BEDS), 1)
    again.case_tabs.setCurrentIndex(2)
    settle(again)
    assert (tabs(again), again.case_tabs.currentIndex()) == (["bed 1", "bed 2"], 1)
    assert "no such file" in again.place.banner.message.text()


def test_after_a_crash_each_unsaved_case_has_its_name_and_file_again(ward, restart, tmp_path):
    for workspace in ward.cases.entries[:2]:
        workspace.view.editing.observe("dysp", "yes")
    settle(ward)
    ward.user_data.flush()
    shutil.copytree(ward.user_data.folder, tmp_path / "crashed", ignore=shutil.ignore_patterns("*.lock"))
    again = restart(tmp_path / "crashed")
    again.opener.offer_recovery()
    answer(again, "Recover")
    assert sorted(tabs(again)) == ["bed 1 •", "bed 2 •", "bed 3"]
    for workspace in again.cases.workspaces:
        workspace.document.save()
    settle(again)
    for name in ("bed 1", "bed 2"):
        assert set(workup.open_case(tmp_path / f"{name}.workup").findings_by_name) == {*BEDS[name], "dysp"}
    assert {path.suffix for path in again.user_data.recovery.iterdir()} == {".lock"}


def test_forgetting_leaves_no_trace_and_every_file(ward, restart, tmp_path):
    ward.case_list.show_folder(tmp_path)
    ward.user_data.flush()
    settings = ward.user_data.folder / "settings.ini"
    assert "bed 1" in settings.read_text()
    command(ward, "Forget recent cases…").trigger()
    answer(ward, "Forget")
    assert tabs(ward) == list(BEDS)
    ward.close()
    assert tmp_path.name not in settings.read_text()
    assert not restart(ward.user_data.folder).case_list.has_cases
    assert len(list(tmp_path.glob("*.workup"))) == 3
