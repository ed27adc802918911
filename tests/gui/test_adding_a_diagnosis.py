import pytest
from PySide6.QtWidgets import QMessageBox

from gestures import answer, shown
from workup.gui.driving import click, open_example, settle
from workup.gui.model.graph_editor.page import GraphPage
from workup.gui.model.graph_editor.states_tab import StatesTab
from workup.model.rules import MostProbableRule


@pytest.fixture
def page(window):
    open_example(window, "pulmonary-embolism")
    window.workspace.show_figure("embolism", (0,), 0)
    settle(window)
    return shown(window, GraphPage)


def add_state(page, name):
    page.select(name)
    page.details.tabs.setCurrentWidget(tab := page.findChild(StatesTab))
    click(tab.add)


def test_the_window_asks_about_the_rule_before_it_adds_a_diagnosis(window, page):
    before = page.setup
    add_state(page, "embolism")
    assert "decides on Pulmonary embolism alone" in shown(window, QMessageBox).text()
    answer(window, "Cancel")
    assert page.setup is before
    add_state(page, "embolism")
    answer(window, "Name the most probable")
    assert page.setup.rule == MostProbableRule("embolism")
    window.workspace.draft.undo()
    assert page.setup is before


def test_a_new_result_of_a_test_needs_no_question(page):
    add_state(page, "ctpa")
    assert len(page.setup.network["ctpa"].states) == 3
