from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from small_cases import case_of, sign, signs, with_results
from workup.gui.driving import open_example, settle, shown_assessment
from workup.model.network import Variable


def show(window, tab, case=None):
    if case:
        window.workspace.controller.start(case)
    window.workspace.view.details.tabs.setCurrentWidget(tab)
    settle(window)
    return tab


def table(tab):
    return [[cell.text() for cell in cells] for cells in tab.cells]


def test_the_why_tab_follows_the_case(window):
    case = with_results(case_of(0.4, signs(3, 0.9, 0.1)), [("T0", "+"), ("T1", "-")])
    why = show(window, window.workspace.view.details.why, case)
    assert why.conflict.isVisible()
    assert {"T1: -", "flips · 86%"} <= set(why.impact.texts())
    window.workspace.controller.change(lambda case: case.observe("T1", "+"))
    assert why.dimmer.isVisible()
    settle(window)
    assert not why.dimmer.isVisible()
    assert not why.conflict.isVisible()
    assert why.rests_on.text().startswith("No single finding")


@pytest.mark.usefixtures("rough_estimates")
def test_findings_that_do_not_fit_are_counted(window):
    case = with_results(case_of(0.5, signs(40, 0.6, 0.4)), [(f"T{i}", "+-"[i % 2]) for i in range(40)])
    texts = show(window, window.workspace.view.details.why, case).impact.texts()
    assert f"and {40 - sum(text.startswith('T') for text in texts)} weaker findings" in texts


def test_a_sampled_sweep_says_so(liver):
    assert "(sampled)" in show(liver, liver.workspace.view.details.why).closeness_caption.text()


def test_the_selected_test_gives_way_to_the_top_one_once_it_is_done(window):
    tab = show(
        window,
        window.workspace.view.details.selected_test,
        case_of(0.2, [sign("A", 0.9, 0.1), sign("B", 0.6, 0.3)]),
    )
    assert table(tab)[0] == ["+", "180", "80", "9.0", "69%", "To “Yes”"]
    tab.select("B")
    settle(window)
    assert table(tab)[0] == ["+", "120", "240", "2.0", "33%", "Stays"]
    window.workspace.controller.change(lambda case: case.observe("B", "+"))
    settle(window)
    assert tab.title.text() == "A"
    window.workspace.controller.change(lambda case: case.observe("A", "+"))
    settle(window)
    assert tab.problem.isVisible()
    assert not tab.body.isVisible()


def test_hundreds_of_results_go_into_one_table(window):
    rising = np.arange(1, 501) / np.arange(1, 501).sum()
    level = Variable("Level", tuple(f"s{i}" for i in range(500)), ("D",), np.array([rising, rising[::-1]]))
    tab = show(
        window, window.workspace.view.details.selected_test, case_of(0.5, [level, sign("B", 0.6, 0.4)])
    )
    rows = tab.long_table.texts.rows
    assert tab.long_table.isVisible()
    assert (len(rows), tab.cells) == (500, [])
    assert (rows[-1][0], rows[-1][3]) == ("S499", "500")
    tab.select("B")
    settle(window)
    assert not tab.long_table.isVisible()
    assert len(tab.cells) == 2


def test_markup_in_labels_stays_text(window):
    variables = [replace(sign(name, 0.9, 0.1), state_labels=("<b>", "<5 & >7")) for name in "AB"]
    why = show(window, window.workspace.view.details.why, case_of(0.4, variables).observe("A", "+"))
    assert "A: <b>" in why.impact.texts()
    tab = show(window, window.workspace.view.details.selected_test)
    assert any(text.endswith("<5 & >7") for text in tab.chart.texts())
    labels = [*why.findChildren(QLabel), *tab.findChildren(QLabel)]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


@pytest.mark.parametrize("example", ["pulmonary-embolism", "blue-baby", "printer-fault"])
def test_the_tabs_need_no_more_room_than_the_evolution_plot(window, example):
    open_example(window, example)
    view, room = window.workspace.view, window.workspace.view.details.evolution.minimumSizeHint()
    for tab in (view.details.why, view.details.selected_test):
        needed = show(window, tab).minimumSizeHint()
        assert needed.boundedTo(room) == needed
    assert len(view.details.selected_test.cells) == len(shown_assessment(window).tests[0].outcomes)
