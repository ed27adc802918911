import stat
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

import workup
from gestures import answer, command, entered, shown
from workup.gui import saving
from workup.gui.driving import click_result, settle
from workup.gui.internal_errors import report_internal_errors
from workup.gui.main_window import MainWindow

WORKING_THEN_WAITING = """
import sys
from pathlib import Path
from workup.gui.app import application
from workup.gui.driving import click_result, open_example, settle
from workup.gui.main_window import MainWindow

app = application()
window = MainWindow(Path(sys.argv[1]))
window.resize(1280, 720)
window.show()
open_example(window, "chest-clinic")
window.workspace.choose_view("details")
settle(window)
click_result(window, "smoke", "yes")
print("working", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def working(liver):
    click_result(liver, "sex", "female")
    return liver


@pytest.fixture
def save_name(monkeypatch, tmp_path):
    def choose(name):
        monkeypatch.setattr(saving, "ask_where", lambda *given, **_: name and given[-1](tmp_path / name))

    return choose


def test_work_is_offered_back_after_its_process_is_killed_and_not_before(window):
    arguments = [sys.executable, "-c", WORKING_THEN_WAITING, str(window.user_data.folder)]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        assert other.stdout.readline() == "working\n"
        assert window.workspace.document.autosave.orphans() == []
        other.kill()
    (copy,) = window.user_data.recovery.glob("*.workup")
    assert sys.platform == "win32" or stat.S_IMODE(copy.stat().st_mode) == 0o600
    window.opener.offer_recovery()
    answer(window, "Recover")
    assert entered(window) == {"smoke": "yes"}
    assert window.workspace.document.unsaved
    assert copy.exists()


def test_saving_adds_the_extension_and_clears_the_private_copy(working, save_name, tmp_path):
    QTest.keyClicks(working.workspace.view.findings.name, "Case 14")
    working.workspace.view.details.notes.notes.setPlainText("Review on Friday")
    settle(working)
    assert len(list(working.user_data.recovery.glob("*.workup"))) == 1
    save_name("case")
    command(working, "Save").trigger()
    settle(working)
    case = workup.open_case(tmp_path / "case.workup")
    assert (case.name, case.notes, len(case.findings)) == ("Case 14", "Review on Friday", 1)
    assert not working.workspace.document.unsaved
    assert list(working.user_data.recovery.glob("*.workup")) == []


def test_saving_waits_for_a_finding_still_on_its_way(working, tmp_path):
    working.workspace.view.editing.observe("ama", "present")
    working.workspace.document.save_to(tmp_path / "case.workup")
    settle(working)
    assert len(workup.open_case(tmp_path / "case.workup").findings) == 2


def test_closing_asks_and_only_a_save_that_worked_lets_it_close(working, save_name, tmp_path):
    for name, button in (("", "Cancel"), ("", "Save"), ("no-folder/case.workup", "Save")):
        save_name(name)
        working.close()
        answer(working, button)
        assert working.isVisible()
    assert "cannot be saved" in working.place.banner.message.text()
    save_name("case.workup")
    working.close()
    answer(working, "Save")
    assert not working.isVisible()
    assert (tmp_path / "case.workup").exists()


def test_a_new_case_opens_beside_unsaved_work_and_closing_that_asks(working):
    command(working, "New case").trigger()
    settle(working)
    assert entered(working) == {}
    working.cases.step(-1)
    command(working, "Close the case").trigger()
    answer(working, "Cancel")
    assert entered(working) == {"sex": "female"}
    command(working, "Close the case").trigger()
    answer(working, "Discard")
    assert (entered(working), len(working.cases.entries)) == ({}, 1)


def test_a_dropped_case_opens_and_becomes_a_recent_one(window, tmp_path):
    path = tmp_path / "a & b.workup"
    workup.save_case(workup.open_case("example:chest-clinic").observe("smoke", "no"), path)
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(path))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *buttons))
    settle(window)
    window.workspace.document.start(None)
    settle(window)
    assert [row.texts[0] for row in window.case_list.table.rows] == ["a & b"]
    window.case_list.table.choose_current()
    settle(window)
    assert entered(window) == {"smoke": "no"}


def test_the_layout_is_remembered(liver):
    liver.workspace.view.columns.setSizes([400, 800])
    state = liver.workspace.view.columns.saveState()
    liver.close()
    again = MainWindow(liver.user_data.folder)
    assert again.workspace.view.columns.saveState() == state
    again.close()
    again.deleteLater()


def test_a_fault_shows_a_dialog_logs_no_case_data_and_spares_the_case(working, monkeypatch):
    def faulty(case):
        raise KeyError(f"Mrs Smith {case.findings}")

    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_internal_errors(working, working.user_data.log)
    working.workspace.controller.change(faulty)
    settle(working)
    assert "Your case is as it was" in shown(working, QMessageBox).text()
    log = working.user_data.log.read_text()
    assert "KeyError" in log
    assert "in faulty" in log
    assert "Smith" not in log
    assert "sex" not in log
    assert entered(working) == {"sex": "female"}
    assert not working.workspace.view.details.sdp.stale


def test_a_case_opened_at_start_up_shows_its_name_and_notes(window, tmp_path):
    case = replace(workup.open_case("example:chest-clinic"), name="Bed 4", notes="Seen twice")
    workup.save_case(case, tmp_path / "saved.workup")
    window.opener.open(str(tmp_path / "saved.workup"))
    settle(window)
    assert (
        window.workspace.view.findings.name.text(),
        window.workspace.view.details.notes.notes.toPlainText(),
    ) == (
        "Bed 4",
        "Seen twice",
    )
