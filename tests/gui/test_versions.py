import pytest
from PySide6.QtWidgets import QApplication

import workup
from gestures import command
from workup.formats.setup_file import read_setup
from workup.gui import saving
from workup.gui.driving import click, settle
from workup.gui.model.editor_bar import EditorPage
from workup.gui.model.findings_sheet import FindingsSheet
from workup.gui.model.issued_page import IssuedPage
from workup.gui.model.pages import PAGES
from workup.gui.model.versions_dialog import VersionsDialog
from workup.model.training import ValidationRecord

THROAT = "example:sore-throat"


@pytest.fixture
def view_name():
    return None


def open_model(window, path):
    window.opener.open(str(path))
    settle(window)
    command(window, "The model").trigger()
    settle(window)


def test_an_issued_model_has_no_editor_until_it_is_copied(window, tmp_path):
    workup.edit(THROAT, issued=True).set_view("details").save(path := tmp_path / "m.toml")
    open_model(window, path)
    assert window.workspace.view_name == "guided"
    assert not any(isinstance(window.model.show_page(title), EditorPage) for title in PAGES)
    window.model.show_page("Pathways")
    settle(window)
    buttons = {one.text() for one in window.model.findChildren(type(window.model.apply)) if one.isVisible()}
    assert not buttons & {"Stop following it", "Make it the guideline", "Save model"}
    click(window.model.show_page("Decision and costs").copy)
    click(QApplication.activePopupWidget().confirm)
    settle(window)
    assert not window.workspace.controller.case.setup.issued
    assert isinstance(window.model.show_page("Decision and costs"), EditorPage)


def test_the_editor_closes_once_the_model_is_saved_as_issued(window, tmp_path):
    workup.edit(THROAT, output=(path := tmp_path / "m.toml"))
    open_model(window, path)
    details = window.model.show_page("Decision and costs").form.details
    details.issued.setChecked(True)
    details.version.setText("2")
    assert window.model.bar.isVisible()
    click(window.model.bar.save)
    settle(window)
    assert (read_setup(path).version, read_setup(path).issued) == ("2", True)
    assert window.model.findChild(IssuedPage).isVisible()
    assert not window.model.bar.isVisible()


def test_two_versions_are_compared_as_on_the_command_line(window, tmp_path):
    workup.edit(THROAT, prevalence=0.9, output=(other := tmp_path / "m.toml"))
    (table := tmp_path / "t.csv").write_text("centor\n0\n2\n4\n")
    open_model(window, THROAT)
    click(window.model.versions)
    dialog = window.findChild(VersionsDialog)
    dialog.open_file(tmp_path / "none.toml")
    settle(window)
    assert "none.toml" in dialog.message.text()
    dialog.open_file(other)
    settle(window)
    dialog.source.open_file(table)
    settle(window)
    expected = workup.compare(other, THROAT, table)
    assert dialog.headline.text() == f"{expected.found.models.headline}\n{expected.cases.headline}"
    assert ("90%", "25.3%") in [tuple(row[1:]) for row in dialog.table.texts.rows]
    dialog.reject()


def test_an_issued_model_takes_a_validation(window, tmp_path, monkeypatch):
    workup.edit(THROAT, prevalence=0.07, issued=True, output=(path := tmp_path / "m.toml"))
    open_model(window, path)
    setup = window.workspace.controller.case.model
    prints = {"network": setup.network_fingerprint, "policy": setup.policy_fingerprint}
    record = ValidationRecord(table="t.csv", date="2026-01-01", cases=9, **prints)
    monkeypatch.setattr(saving, "ask_where", lambda *given, **_: given[-1](path))
    window.workspace.document.keep_validation(record)
    settle(window)
    assert (read_setup(path).validation, read_setup(path).issued) == (record, True)
    assert window.model.findChild(IssuedPage).isVisible()


def test_undoing_the_case_does_not_bring_back_the_editor_of_an_issued_model(window, tmp_path):
    workup.edit(THROAT, output=(path := tmp_path / "m.toml"))
    open_model(window, path)
    details = window.model.show_page("Decision and costs").form.details
    details.issued.setChecked(True)
    details.version.setText("2")
    for pressed in (window.model.bar.apply, window.model.bar.save):
        click(pressed)
        settle(window)
    window.workspace.controller.undo()
    settle(window)
    page = window.model.show_page("Decision and costs")
    assert isinstance(page, IssuedPage)
    assert page.heading.text().startswith("Version 2 (")


@pytest.mark.parametrize("issued", [False, True])
def test_the_network_tab_offers_to_edit_only_a_model_that_is_not_issued(window, tmp_path, issued):
    workup.edit(THROAT, issued=issued, output=(path := tmp_path / "m.toml"))
    window.opener.open(str(path))
    settle(window)
    window.workspace.choose_view("details")
    details = window.workspace.view.details
    details.tabs.setCurrentWidget(details.network)
    settle(window)
    assert details.network.edit.isVisible() is not issued


def test_the_five_results_of_a_score_are_listed_whole(window):
    open_model(window, THROAT)
    sheet = window.model.show_page("Condition and tests").findChild(FindingsSheet).sheet
    assert "0 · 1 · 2 · 3 · 4 points" in [sheet.cell(row, 1).text for row in range(len(sheet.lines))]
