import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gestures import command
from workup.evaluation.simulation.compare import comparison
from workup.gui.driving import click, open_example, settle
from workup.gui.model import compare_page as compare
from workup.gui.model.compare_choices import DRAWN, PAST
from workup.model.pathway import Pathway
from workup.wording.comparison import per_case_table


@pytest.fixture
def page(window):
    open_example(window, "blue-baby")
    command(window, "Compare strategies…").trigger()
    page = window.findChild(compare.ComparePage)
    assert page.isVisible()
    click(page.choices.more)
    page.cores = 1
    for name, tick in page.choices.ticks.items():
        tick.setChecked(name in ("effecxtive", "infogain"))
    return page


@pytest.fixture
def held(monkeypatch):
    """Holds a comparison half way, until released."""
    release = threading.Event()

    def halting(*arguments, **keywords):
        yield 0.5
        assert release.wait(30)
        yield from comparison(*arguments, **keywords)

    monkeypatch.setattr(compare, "comparison", halting)
    yield release
    release.set()


def run(window, page):
    click(page.running.run)
    settle(window)


@pytest.mark.parametrize("from_findings", [False, True])
def test_it_shows_the_figures_of_the_library(window, page, from_findings):
    start = window.workspace.controller.case
    window.workspace.view.editing.observe("Sick", "yes")
    settle(window)
    page.choices.from_findings.setChecked(from_findings)
    run(window, page)
    case = window.workspace.controller.case if from_findings else start
    *_, expected = comparison(case, ["effecxtive", "infogain"], cores=1)
    assert page.results.per_case.texts.rows == per_case_table(expected, case)[1]
    assert {"Accuracy", "EffECXtive", "Information gain"} <= set(page.results.accuracy.texts())
    assert page.results.accuracy.contextMenuPolicy() == Qt.ContextMenuPolicy.CustomContextMenu


def test_advice_and_tabs_go_on_meanwhile_and_cancel_drops_the_result(window, page, held, qtbot):
    click(page.running.run)
    qtbot.waitUntil(lambda: page.running.progress.value() == page.running.progress.maximum() / 2 > 0)
    assert QApplication.activeModalWidget() is None
    window.go_to(window.workspace)
    view = window.workspace.view
    view.details.tabs.setCurrentWidget(view.details.why)
    view.editing.observe("Sick", "yes")
    qtbot.waitUntil(lambda: not view.details.next_tests.stale and view.details.why.dimmer.isHidden())
    command(window, "Compare strategies…").trigger()
    click(page.running.cancel)
    held.set()
    page.choices.ticks["infogain"].setChecked(False)
    assert page.running.message.text() == "Cancelled."
    run(window, page)
    assert [row[0] for row in page.results.per_case.texts.rows] == ["EffECXtive"]


def test_another_case_ends_its_work(window, page, held):
    click(page.running.run)
    window.workspace.document.start(None)
    assert page.running.cancel.isHidden()
    settle(window)  # the comparison is still held, so this returns only if it was cancelled


def test_past_cases_without_the_truth_are_plotted_as_agreement(window, page, tmp_path):
    (path := tmp_path / "past.csv").write_text("Sick,GruntingReport\nyes,no\nno,no\nyes,yes\nmaybe,no\n")
    page.choices.kind.setCurrentIndex(PAST)
    run(window, page)
    assert "table of past cases first" in page.running.message.text()
    page.choices.source.open_file(path)
    settle(window)
    run(window, page)
    assert "Agreement with the full work-up, estimated" in page.results.accuracy.texts()
    assert not page.results.tabs.isTabVisible(0)
    assert "4 past cases" in page.results.basis.text()
    assert "Row 5 is assessed without" in page.running.message.text()


@pytest.mark.parametrize(("count", "said"), [("many", "whole number"), ("1", "from 2 to")])
def test_a_bad_number_of_cases_is_refused_in_place(window, page, count, said):
    page.choices.kind.setCurrentIndex(DRAWN)
    page.choices.count.setText(count)
    run(window, page)
    assert said in page.running.message.text()
    assert page.running.run.isVisible()


def test_an_open_pathway_is_compared_and_its_figures_go_once_it_is_edited(window, page):
    pathways = window.workspace.pathways
    pathways.add("<b>Ward & co", Pathway(decision="TGA"))
    run(window, page)
    results = page.results
    right = window.workspace.controller.case.inference.marginals(["Disease"])["Disease"][1]
    assert results.table.texts.headings[:2] == ["Per 1,000 cases", "Wrong"]
    assert results.table.texts.rows[0] == ["<b>Ward & co", f"{1000 * (1 - right):.0f}", "0"]
    assert results.lead.text().endswith("<b>Ward & co costs least: $0 per 1,000 cases.")
    assert {"<b>Ward & co", "EffECXtive", "Information gain"} <= set(results.frontier.texts())
    pathways.edit(pathways.current, Pathway())
    assert results.isHidden()
