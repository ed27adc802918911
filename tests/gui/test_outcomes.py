import pytest
from PySide6.QtCore import Qt

import workup
from workup.gui.dialogs.batch import BatchDialog
from workup.gui.dialogs.outcome import OutcomeDialog
from workup.gui.driving import click, settle
from workup.gui.what_if import copy_case


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "ward").mkdir()
    case = workup.open_case("example:slides-selection").observe("S1", "positive")
    workup.save_case(case, made / "a.workup")
    workup.save_case(case.with_outcome("absent"), made / "b.workup")
    return made


def test_the_list_finds_a_case_without_an_outcome_and_saves_one(window, folder):
    window.case_list.show_folder(folder)
    settle(window)
    window.case_list.outcomes.narrow.setChecked(True)
    assert [row.summary.name for row in window.case_list.table.rows] == ["a"]
    window.case_list.outcomes.record.trigger()
    settle(window)
    dialog = window.findChild(OutcomeDialog)
    click(dialog.confirm)
    assert "Choose" in dialog.error.text()
    dialog.diagnosis.setCurrentIndex(1)
    click(dialog.confirm)
    settle(window)
    assert workup.open_case(folder / "a.workup").outcome.confirmed == {"D": "present"}


def test_an_outcome_is_removed_and_undone_and_no_other_case_inherits_it(window, folder):
    window.opener.open(str(folder / "b.workup"))
    settle(window)
    first = window.workspace
    first.view.editing.ask_outcome()
    click(window.findChild(OutcomeDialog).remove)
    settle(window)
    assert first.controller.case.outcome is None
    first.controller.undo()
    settle(window)
    for begin in (first.open_next, lambda: copy_case(first)):
        begin()
        settle(window)
        assert window.workspace is not first
        assert window.workspace.controller.case.outcome is None
    assert first.controller.case.outcome.confirmed == {"D": "absent"}


def test_faults_are_ticked(window):
    decision = {"rule": "most-probable", "faults": {"tub": ["yes"], "lung": ["yes"]}}
    case, recorded = workup.new_case("pgmpy:asia", decision=decision, tests=["xray"]), []
    dialog = OutcomeDialog(window, case.with_outcome("tub"), recorded.append)
    dialog.diagnosis.item(1).setCheckState(Qt.CheckState.Checked)
    dialog.accept()
    assert recorded[0].confirmed == {"tub": "yes", "lung": "yes"}


def test_a_folder_is_saved_as_a_table_and_assessed(window, folder):
    window.case_list.outcomes.save_table(folder, folder / "t.csv", False)
    settle(window)
    assert "1 of 2 (50%)" in window.case_list.told.text()
    assert (folder / "t.csv").exists()
    window.opener.open("example:slides-selection")
    settle(window)
    window.workspace.assess_table()
    dialog = window.findChild(BatchDialog)
    dialog.source.open_file(folder)
    settle(window)
    assert [one.row.cells[0] for one in dialog.results] == ["a", "b"]
