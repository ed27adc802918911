"""What comes back after a crash, and two cases that save one model."""

import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

import workup
from gestures import answer, command, entered, save_as, shown
from workup.gui.driving import click, click_result, open_example, settle
from workup.gui.wizard.new_model import NewModelWizard
from workup.model.pathway import Pathway

CASES = "\n".join(["Fever,Cough,Ward,Outcome", *["yes,dry,A,Flu", "no,wet,B,Cold", "no,dry,A,Well"] * 8])
XRAY = Pathway("xray", {"yes": Pathway(), "no": Pathway()})


@pytest.fixture
def crash(tmp_path, another_window):
    """Gives a new window on what a crash of this one would leave, with the offer to recover on screen."""
    numbers = count()

    def crash(window):
        settle(window)
        folder = tmp_path / f"crash {next(numbers)}"
        shutil.copytree(window.user_data.folder, folder, ignore=shutil.ignore_patterns("*.lock"))
        again = another_window(folder)
        again.show()
        again.opener.offer_recovery()
        return again

    return crash


def ward(window):
    return [(one.label, list(one.controller.case.findings_by_name)) for one in window.cases.workspaces]


def test_a_number_stays_with_its_patient(window, crash):
    for test in ("", "smoke", "xray", "asia"):
        open_example(window, "chest-clinic")
        if test:
            click_result(window, test, "yes")
    window.cases.switch_to_number(1)
    click_result(window, "dysp", "yes")
    before = ward(window)[1:]
    again = crash(window)
    answer(again, "Recover")
    assert (ward(again), again.workspace.label) == (before, "Case 2")
    later = crash(again)
    answer(later, "Later")
    open_example(later, "chest-clinic")
    later.cases.close(later.workspace)
    open_example(later, "chest-clinic")
    assert later.workspace.label == "Case 6"


def test_a_copy_without_a_number_does_not_pose_as_another_case(window, crash, tmp_path):
    shutil.copy(
        Path(__file__).parents[1] / "fixtures" / "format-1.workup", window.user_data.recovery / "a.workup"
    )
    (window.user_data.recovery / "a.origin").write_bytes(bytes(tmp_path / "bed 4.workup"))
    workup.save_case(
        workup.open_case("example:chest-clinic").observe("asia", "yes"),
        window.user_data.recovery / "b.workup",
    )
    again = crash(window)
    answer(again, "Recover")
    assert again.cases.holding(tmp_path / "bed 4.workup").controller.case.findings
    assert (again.workspace.label, entered(again)) == ("Recovered 2", {"asia": "yes"})


def test_pathways_come_back_even_if_the_case_is_blank(window, crash, tmp_path):
    open_example(window, "chest-clinic")
    pathways = window.workspace.pathways
    pathways.add("Guideline", XRAY, tmp_path / "Guideline.json")
    pathways.add("Plan", XRAY, case=window.workspace.controller.case)
    pathways.start_from_nothing()
    pathways.edit(pathways.current, XRAY)
    again = crash(window)
    answer(again, "Recover")
    found = again.workspace.pathways
    assert found.states() == pathways.states()
    assert [one.unsaved for one in found.all] == [False, False, True]
    assert not again.workspace.document.unsaved
    found.save_to(found.current, tmp_path / "mine.json")
    settle(again)
    assert not list(again.user_data.recovery.glob("*.work*"))


@pytest.mark.parametrize("source", ["pasted", "file", "moved file"])
def test_the_table_wizard_comes_back_with_its_choices(window, crash, tmp_path, source):
    window.opener.new_model()
    wizard, table = shown(window, NewModelWizard), tmp_path / "cases.csv"
    if source == "pasted":
        QApplication.clipboard().setText(CASES)
        click(wizard.table_page.source.paste)
    else:
        table.write_text(CASES)
        wizard.table_page.source.open_file(table)
    settle(window)
    click(wizard.onward)
    form = wizard.choices
    form.structure.setCurrentText("Naive Bayes")
    form.target.setCurrentText("Outcome")
    form.present.item(1).setCheckState(Qt.CheckState.Checked)
    form.used.item(2).setCheckState(Qt.CheckState.Unchecked)
    form.prevalence.setText("7%")
    again = crash(window)
    if source == "moved file":
        table = table.rename(tmp_path / "moved.csv")
    assert "1 new model was not saved" in shown(again, QMessageBox).text()
    answer(again, "Recover")
    found = shown(again, NewModelWizard)
    if source == "moved file":
        assert "no such file" in found.message.text()
        found.table_page.source.open_file(table)
        settle(again)
    assert found.choices.recipe() == form.recipe()
    assert found.built.setup.tests == wizard.built.setup.tests
    for one in (found, wizard):
        one.reject()
    settle(again)
    assert not list(again.user_data.recovery.glob("*.wizard"))


@pytest.mark.parametrize("second", ["New case", "Copy to try “what if”"])
def test_a_second_case_asks_before_it_undoes_a_saved_edit(window, tmp_path, second):
    path = workup.edit("example:chest-clinic", output=tmp_path / "m.toml").output
    path.write_text("# mine\n" + path.read_text("utf-8"), "utf-8")
    window.opener.open(str(path))
    settle(window)
    first = window.workspace

    def save(workspace, **changes):
        workspace.draft.change("Edit", lambda setup: replace(setup, **changes))
        workspace.document.save_model()
        settle(window)

    if second != "New case":  # a copy has the model of its case, without the edits that were only saved
        save(first, title="First")
    command(window, second).trigger()
    settle(window)
    save(first, title="First")
    save(window.workspace, population="Second")
    answer(window, "Cancel")
    assert workup.open_case(path).setup.title == "First"
    save(window.workspace, population="Second")
    answer(window, "Replace")
    assert workup.open_case(path).setup.population == "Second"
    assert "First" in [workup.open_case(one).setup.title for one in tmp_path.glob("m.kept-*.toml")]
    save(first, title="Again")
    answer(window, "Save as…")
    save_as(window, tmp_path / "other.toml")
    assert [one.read_text("utf-8")[:6] for one in (path, tmp_path / "other.toml")] == ["# mine"] * 2
