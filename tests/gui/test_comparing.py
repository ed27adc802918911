import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gestures import shown
from workup.advice.simulation.compare import comparison
from workup.gui.dialogs import compare
from workup.gui.dialogs.compare_choices import DRAWN, PAST
from workup.gui.driving import click, open_example, settle
from workup.wording.comparison import policy_row


@pytest.fixture
def dialog(window):
    open_example(window, "blue-baby")
    window.compare.trigger()
    dialog = shown(window, compare.CompareDialog)
    dialog.cores = 1
    for name, tick in dialog.choices.ticks.items():
        tick.setChecked(name in ("effecxtive", "infogain"))
    return dialog


@pytest.fixture
def held(monkeypatch):
    """Holds a comparison half way, until released."""
    release = threading.Event()

    def halting(*arguments):
        yield 0.5
        assert release.wait(30)
        yield from comparison(*arguments)

    monkeypatch.setattr(compare, "comparison", halting)
    yield release
    release.set()


def run(window, dialog):
    click(dialog.run)
    settle(window)


@pytest.mark.parametrize("from_findings", [False, True])
def test_it_shows_the_figures_of_the_library(window, dialog, from_findings):
    start = window.controller.case
    window.view.editing.observe("Sick", "yes")
    settle(window)
    dialog.choices.from_findings.setChecked(from_findings)
    run(window, dialog)
    case = window.controller.case if from_findings else start
    *_, expected = comparison(case, ["effecxtive", "infogain"], cores=1)
    assert dialog.table.texts.rows == [policy_row(*pair) for pair in expected.policies.items()]
    assert {"Accuracy", "EffECXtive", "Information gain"} <= set(dialog.chart.texts())
    assert dialog.chart.contextMenuPolicy() == Qt.ContextMenuPolicy.CustomContextMenu


def test_advice_and_tabs_go_on_meanwhile_and_cancel_drops_the_result(window, dialog, held, qtbot):
    click(dialog.run)
    qtbot.waitUntil(lambda: dialog.progress.value() == dialog.progress.maximum() / 2 > 0)
    assert QApplication.activeModalWidget() is None
    view = window.view
    view.tabs.setCurrentWidget(view.why)
    view.editing.observe("Sick", "yes")
    qtbot.waitUntil(lambda: not view.next_tests.stale and view.why.veil.isHidden())
    click(dialog.cancel)
    held.set()
    dialog.choices.ticks["infogain"].setChecked(False)
    assert dialog.message.text() == "Cancelled."
    run(window, dialog)
    assert [row[0] for row in dialog.table.texts.rows] == ["EffECXtive"]


def test_another_case_closes_it_and_ends_its_work(window, dialog, held):
    click(dialog.run)
    window.documents.start(None)
    assert not dialog.isVisible()
    settle(window)  # the comparison is still held, so this returns only if it was cancelled


def test_past_cases_without_the_truth_are_plotted_as_agreement(window, dialog, tmp_path):
    (path := tmp_path / "past.csv").write_text("Sick,GruntingReport\nyes,no\nno,no\nyes,yes\nmaybe,no\n")
    dialog.choices.kind.setCurrentIndex(PAST)
    run(window, dialog)
    assert "table of past cases first" in dialog.message.text()
    dialog.choices.source.open_file(path)
    settle(window)
    run(window, dialog)
    assert "Agreement with the full work-up, estimated" in dialog.chart.texts()
    assert "3 past cases" in dialog.basis.text()
    assert "left out" in dialog.message.text()


@pytest.mark.parametrize(("count", "said"), [("many", "whole number"), ("1", "from 2 to")])
def test_a_bad_number_of_cases_is_refused_in_place(window, dialog, count, said):
    dialog.choices.kind.setCurrentIndex(DRAWN)
    dialog.choices.count.setText(count)
    run(window, dialog)
    assert said in dialog.message.text()
    assert dialog.run.isVisible()
