import pytest

from repair_cases import torch, ward
from workup.formats.case_file import CaseFile
from workup.gui.driving import click, settle
from workup.gui.model.compare_page import ComparePage
from workup.gui.model.validation_page import ValidationPage


@pytest.fixture
def opened(window, tmp_path):
    def page(case, title, kind):
        CaseFile(path := tmp_path / "case.workup").write(case, keep_other=False)
        window.opener.open(str(path))
        settle(window)
        window.workspace.page_wanted.emit(title)
        settle(window)
        return window.findChild(kind)

    return page


def compared(window, page):
    page.cores = 1
    click(page.running.run)
    settle(window)
    tabs = page.results.tabs
    assert tabs.isTabVisible(tabs.currentIndex())
    return [tabs.tabText(index) for index in range(tabs.count()) if tabs.isTabVisible(index)]


def test_repairs_are_compared_by_their_cost_and_not_by_mistakes(window, opened):
    page = opened(torch(), "Compare strategies", ComparePage)
    titles = compared(window, page)
    assert titles == ["Cost against time", "Uses of each test and repair", "Per case", "Fixes as cost rises"]
    assert list(page.shown.result.policies) == ["plan", "effecxtive"]
    assert "lowest expected cost of repair: 17.11" in page.results.lead.text()
    assert "Look-ahead: 17.11 in 7.2 min" in page.results.time.accessibleDescription()


def test_rounds_are_plotted_against_time_and_no_figure_is_cut_short(window, opened):
    page = opened(ward(), "Compare strategies", ComparePage)
    page.choices.ticks["random"].setChecked(True)
    assert compared(window, page)[:2] == ["Cost against mistakes", "Cost against time"]
    assert "Mean time to a decision (h)" in page.results.time.texts()
    table = page.results.table
    columns = range(len(table.texts.headings))
    assert all(table.columnWidth(column) >= table.sizeHintForColumn(column) for column in columns)
    assert sum(map(table.columnWidth, columns)) == table.viewport().width()


def test_the_validation_page_says_why_repairs_are_not_scored(opened):
    page = opened(torch(), "Validation", ValidationPage)
    assert "ends in a fix instead" in page.about.text()
    assert not page.running.run.isVisible()
