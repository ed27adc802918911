"""Other windows, the next patient, new models and failed autosaves."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import workup
from gestures import answer, command, entered, save_as, shown
from small_tables import ACCURACIES
from workup.gui import saving
from workup.gui.dialogs import setup_saver
from workup.gui.driving import click, click_result, open_example, settle
from workup.gui.editor.dialog import SetupEditor
from workup.gui.main_window import MainWindow
from workup.gui.wizard.new_model import NewModelWizard


def asks(window):
    return any(box.isVisible() for box in window.findChildren(QMessageBox))


def findings_in(folder):
    return {path.name: set(workup.open_case(path).findings_by_name) for path in folder.glob("*.workup")}


@pytest.fixture
def chest(window):
    open_example(window, "chest-clinic")
    return window


@pytest.fixture
def overtaken(chest, tmp_path):
    """The window holds a finding on smoke, and its file one on asia from another window."""
    path = tmp_path / "bed.workup"
    chest.workspace.document.save_to(path)
    settle(chest)
    other = MainWindow(chest.user_data.folder)
    other.opener.open(str(path))
    settle(other)
    other.workspace.view.editing.observe("asia", "yes")
    command(other, "Save").trigger()
    settle(other)
    other.close_without_asking()
    other.deleteLater()
    click_result(chest, "smoke", "yes")
    return chest


@pytest.mark.parametrize(
    ("choice", "files"),
    [
        ("Keep both", {"bed.workup": {"asia"}, "bed.kept-1.workup": {"smoke"}}),
        ("Replace", {"bed.workup": {"smoke"}, "bed.kept-1.workup": {"asia"}}),
        ("Cancel", {"bed.workup": {"asia"}}),
    ],
)
def test_a_save_never_erases_another_windows_finding(overtaken, tmp_path, choice, files):
    command(overtaken, "Save").trigger()
    settle(overtaken)
    answer(overtaken, choice)
    assert findings_in(tmp_path) == files
    assert overtaken.workspace.document.unsaved == (choice == "Cancel")
    command(overtaken, "Save").trigger()
    settle(overtaken)
    assert asks(overtaken) == (choice == "Cancel")


def test_quitting_waits_for_the_answer_about_a_changed_file(overtaken, tmp_path):
    overtaken.close()
    answer(overtaken, "Save")
    assert overtaken.isVisible()
    answer(overtaken, "Keep both")
    assert not overtaken.isVisible()
    assert len(findings_in(tmp_path)) == 2


def test_saves_in_quick_succession_are_no_conflict(chest, tmp_path):
    chest.workspace.document.save_to(tmp_path / "bed.workup")
    settle(chest)
    for name in ("Anna", "Berta"):
        chest.workspace.controller.amend(name=name)
        command(chest, "Save").trigger()
    settle(chest)
    assert not asks(chest)
    assert workup.open_case(tmp_path / "bed.workup").name == "Berta"


def adjust(window):
    setup = window.workspace.controller.case.setup
    tests = (replace(setup.tests[0], cost=777), *setup.tests[1:])
    edited = replace(setup, tests=tests, stop=replace(setup.stop, sdp=0.6))
    window.workspace.controller.change(lambda case: case.with_setup(edited))
    settle(window)


def test_the_next_case_starts_without_the_last_ones_changes_and_offers_them(chest):
    model = chest.workspace.controller.case.setup
    adjust(chest)
    command(chest, "New case").trigger()
    settle(chest)
    assert (chest.workspace.controller.case.setup.tests, chest.workspace.controller.case.setup.stop) == (
        model.tests,
        model.stop,
    )
    assert "costs 777" in chest.place.banner.message.text()
    click(chest.place.banner.action)
    settle(chest)
    assert chest.workspace.controller.case.setup.tests[0].cost == 777
    assert "costs 777" in chest.workspace.controller.case.record[0].value


def test_changes_that_come_with_a_saved_case_are_announced_in_every_later_one(chest, tmp_path):
    adjust(chest)
    chest.workspace.document.save_to(tmp_path / "bed.workup")
    settle(chest)
    command(chest, "Close the case").trigger()
    chest.opener.open(str(tmp_path / "bed.workup"))
    settle(chest)
    for _ in range(2):
        command(chest, "New case").trigger()
        settle(chest)
        assert chest.place.banner.isVisible()
        assert "Check the costs and thresholds" in chest.place.banner.message.text()


def finished_wizard(window):
    wizard = shown(window, NewModelWizard)
    QApplication.clipboard().setText(ACCURACIES)
    for button in (wizard.table_page.source.paste, wizard.onward):
        click(button)
        settle(window)
    wizard.choices.prevalence.setText("10%")
    wizard.choices.miss.setText("90")
    wizard.choices.false_alarm.setText("10")
    settle(window)
    return wizard


@pytest.fixture
def fresh(window):
    command(window, "New model from a table…").trigger()
    click(finished_wizard(window).onward)
    settle(window)
    return window


@pytest.mark.parametrize(
    "leave",
    [
        lambda window: window.cases.close(window.cases.entries[0]),
        lambda window: window.close(),
    ],
)
def test_leaving_a_new_model_asks_even_after_a_new_case_on_it(fresh, leave):
    model = fresh.workspace.controller.case.setup
    command(fresh, "New case").trigger()
    assert not asks(fresh)
    leave(fresh)
    settle(fresh)
    answer(fresh, "Cancel")
    assert fresh.isVisible()
    assert fresh.workspace.controller.case.setup.network is model.network
    assert len(list(fresh.user_data.recovery.glob("*.workup"))) == 1


def test_a_new_model_is_saved_as_a_setup_on_the_way_out(fresh, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "ask_where", lambda *given, **_: given[-1](tmp_path / "mine"))
    tests = fresh.workspace.controller.case.setup.tests
    fresh.workspace.document.start(None)
    answer(fresh, "Save")
    assert fresh.workspace.controller.history is None
    assert workup.open_case(tmp_path / "mine.toml").setup.tests == tests


def test_a_model_saved_in_the_wizard_needs_no_question_and_opens_beside_the_case(
    chest, tmp_path, monkeypatch
):
    monkeypatch.setattr(setup_saver, "ask_where", lambda *given: given[-1](tmp_path / "mine.toml"))
    click_result(chest, "smoke", "yes")
    command(chest, "New model from a table…").trigger()
    wizard = finished_wizard(chest)
    (tmp_path / "mine.toml").write_text("# by hand")
    click(wizard.save)
    settle(chest)
    assert "mine.kept-1.toml" in wizard.message.text()
    click(wizard.onward)
    settle(chest)
    assert entered(chest) == {}
    assert [one.document.unsaved for one in chest.cases.entries] == [True, False]


@pytest.mark.parametrize("edited", [False, True])
def test_roles_chosen_by_hand_are_unsaved_work(window, edited):
    window.opener.open("pgmpy:asia")
    settle(window)
    editor = shown(window, SetupEditor)
    if edited:
        editor.form.stop.sdp.setText("80")
    click(editor.confirm)
    settle(window)
    assert window.workspace.document.unsaved == edited


def test_the_editor_keeps_the_setup_that_it_replaces(fresh, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("# from another window")
    command(fresh, "Setup").trigger()
    click(fresh.model.bar.save)
    shown(fresh, QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    save_as(fresh, path)
    assert "mine.kept-1.toml" in fresh.model.banner.message.text()
    assert (tmp_path / "mine.kept-1.toml").read_text() == "# from another window"
    assert not fresh.workspace.document.unsaved


@pytest.mark.parametrize("lock", [b"", b"\0\0\xff", b"1\nworkup\nanother-host\nabc\ndef\n"])
def test_work_is_offered_back_whatever_its_lock_file_holds(window, lock):
    folder = window.user_data.recovery
    workup.save_case(workup.open_case("example:chest-clinic").observe("smoke", "no"), folder / "a.workup")
    for name in ("a.lock", "with-no-copy.lock"):
        (folder / name).write_bytes(lock)
    window.opener.offer_recovery()
    answer(window, "Recover")
    assert entered(window) == {"smoke": "no"}
    assert window.workspace.document.unsaved
    assert not (folder / "with-no-copy.lock").exists()


def test_the_autosave_warning_stays_until_autosaving_works(chest):
    shutil.rmtree(chest.user_data.recovery, ignore_errors=True)
    if chest.user_data.recovery.exists():
        pytest.skip("This system does not remove a lock file that is in use.")
    click_result(chest, "smoke", "yes")
    chest.place.banner.tell("Something else")
    click_result(chest, "asia", "yes")
    assert chest.place.banner.isVisible()
    assert "save often" in chest.place.banner.message.text()
    chest.user_data.recovery.mkdir()
    click_result(chest, "xray", "yes")
    assert not chest.place.banner.isVisible()


def test_an_application_that_has_its_name_already_is_still_prepared():
    script = """
import gc
from PySide6.QtWidgets import QApplication
from workup.gui.app import application
QApplication([]).setApplicationName("Workup")
print(application().desktopFileName(), gc.isenabled())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["workup", "False"]
