"""The Cases place."""

import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import workup
from gestures import command, entered
from workup.gui.case_list import card
from workup.gui.driving import click_result, open_example, settle


@pytest.fixture
def folder(tmp_path):
    (ward := tmp_path / "ward").mkdir()
    model = workup.open_case("example:chest-clinic")
    for name, state in (("Bed 10", "yes"), ("Bed 2", "no")):
        workup.assess(replace(model.observe("xray", state), name=name), save=ward / f"{state}.workup")
    (ward / "cut.workup").write_bytes((ward / "no.workup").read_bytes()[:200])
    return ward


@pytest.fixture
def listing(window, folder):
    window.case_list.show_folder(folder)
    settle(window)
    return window


def column(window, number):
    model = window.case_list.table.model()
    return [model.index(row, number).data() for row in range(model.rowCount())]


def test_a_folder_is_listed_with_its_damaged_file_marked(listing):
    assert listing.case_list.lead.text() == "3 cases: 1 that cannot be read."
    assert (column(listing, 0)[-1], column(listing, 1)[-1].splitlines()[0]) == ("cut", "⚠ Cannot be read")


def test_sorting_searching_and_opening_from_the_keyboard(listing):
    table, search = listing.case_list.table, listing.case_list.search
    for names in (["Bed 2", "Bed 10", "cut"], ["cut", "Bed 10", "Bed 2"]):
        QTest.keyClick(table, "1", Qt.KeyboardModifier.ControlModifier)
        assert column(listing, 0) == names
    QTest.keyClicks(search, "yes.work BED")
    assert column(listing, 0) == ["Bed 10"]
    QTest.keyClick(search, Qt.Key.Key_Return)
    settle(listing)
    assert entered(listing) == {"xray": "yes"}


def test_only_files_that_changed_are_read_again(listing, folder, monkeypatch):
    read, reader = [], card.read_summary
    monkeypatch.setattr(card, "read_summary", lambda path: read.append(path.name) or reader(path))
    workup.save_case(
        replace(workup.open_case(folder / "no.workup"), name="Bed 3"), folder / "no.workup"
    ).unlink()
    listing.case_list.refresh()
    settle(listing)
    assert read == ["cut.workup", "no.workup"]
    assert sorted(column(listing, 0)) == ["Bed 10", "Bed 3", "cut"]


def test_cases_of_one_name_are_told_apart_by_their_files(listing, folder):
    shutil.copy(folder / "no.workup", folder / "no.kept-1.workup")
    listing.case_list.refresh()
    settle(listing)
    assert sorted(column(listing, 0)) == ["Bed 10", "Bed 2\nno.kept-1.workup", "Bed 2\nno.workup", "cut"]


def test_a_folder_that_is_gone_says_so(listing, folder):
    shutil.rmtree(folder)
    listing.case_list.refresh()
    settle(listing)
    assert "no such folder" in listing.place.banner.message.text()
    assert listing.case_list.folder is None


def test_an_open_case_shows_its_advice_as_it_stands_and_its_file_stores_the_same(window, tmp_path):
    open_example(window, "chest-clinic")
    click_result(window, "smoke", "yes")
    command(window, "Cases").trigger()
    settle(window)
    table = window.case_list.table
    (row,) = table.rows
    assert row.state == "Unsaved"
    assert all(table.columnWidth(last) >= table.sizeHintForColumn(last) for last in (5, 6))
    window.workspace.document.save_to(tmp_path / "bed.workup")
    settle(window)
    (stored,) = workup.cases(tmp_path).cases
    assert stored.advice == row.summary.advice
    assert stored.advice.next_test or stored.advice.stop
