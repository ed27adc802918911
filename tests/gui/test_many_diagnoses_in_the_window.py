import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from diagnosis_tables import alike_faults, from_matrix, triage
from gestures import entered, pick
from workup.gui.details_view import DetailsView
from workup.gui.driving import click, settle
from workup.gui.tabs.evolution import EvolutionTab


@pytest.fixture
def view_name():
    return "guided"


def start(window, case):
    window.workspace.controller.start(case)
    settle(window)
    return window.workspace.view


def listed(card):
    return [(row.name.text(), row.figure.text(), row.action.text()) for row in card.rows if row.isVisible()]


def test_a_complaint_takes_its_name_and_two_keys(window):
    view = start(window, triage())
    assert "complaint" in view.findings.search.placeholderText()
    assert listed(view.guided.chance) == []
    QTest.keyClicks(view.findings.search, "sign 3")
    QTest.keyClick(view.findings.search, Qt.Key.Key_Return)
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    settle(window)
    assert list(entered(window)) == ["Sign 3"]
    assert listed(view.guided.chance) == [
        ("Illness 3", "61%", "Emergency"),
        ("Illness 2", "20%", "Self-care"),
    ]


@pytest.mark.parametrize("new_case_criterion", ["plan"])
def test_a_new_case_of_a_large_table_does_not_wait_for_a_plan(window):
    chances = np.random.default_rng(0).uniform(0.05, 0.3, (330, 320))
    case = from_matrix([f"D{i}" for i in range(320)], {f"T{i}": r for i, r in enumerate(chances)}, [1] * 320)
    window.workspace.document.begin(case)
    settle(window)
    advice = window.workspace.controller.advice.final
    assert (advice.ranking, advice.plan) == ("infogain", None)


def test_the_other_diagnoses_are_summed_and_unfold(window):
    card = start(window, triage().observe("Sign 3", "yes")).guided.chance
    assert (card.fold.text(), card.rest_figure.text()) == ("28 others ▸", "19%")
    assert not card.rest.isVisible()
    click(card.fold)
    assert (card.rest.isVisible(), card.answer.isVisible()) == (True, False)
    assert card.rest.count() == 28
    assert card.rest.item(0).text() == "Illness 0 0.68% (Emergency)"


def test_a_few_diagnoses_have_no_line_for_the_others(window):
    case = from_matrix(list("ABCDEF"), {"Fever": [0.9, 0.7, 0.5, 0.3, 0.2, 0.1]}, [6, 5, 4, 3, 2, 1])
    card = start(window, case).guided.chance
    assert (len(listed(card)), card.fold.isVisible()) == (5, False)


def test_a_result_previews_the_diagnoses_that_will_lead(window):
    guided = start(window, triage().observe("Sign 3", "yes")).guided
    button = guided.card.entry.buttons["yes"]
    preview = [(name.text(), figure.text()) for name, figure in button.leaders]
    click(button)
    settle(window)
    assert preview == [row[:2] for row in listed(guided.chance)[:2]]


def test_an_ambiguity_group_is_marked_and_never_plainly_settled(window):
    view = start(window, alike_faults([35, 33, 32]))
    assert [name for name, _, _ in listed(view.guided.chance)] == ["= Fuse", "= Relay", "= Wire"]
    assert view.guided.chance.fold.text() == "1 ruled out ▸"
    window.workspace.choose_view("details")
    view.details.tabs.setCurrentWidget(view.details.why)
    settle(window)
    assert view.details.sdp.headline.text() == "△ Settled, but more likely wrong than right"
    assert not view.details.sdp.meter.isVisible()
    assert view.details.why.between.text().startswith("No test that is left tells “Fuse” from “Relay”.")


def test_a_diagnosis_above_an_action_can_be_pursued(window):
    details = start(window, triage().observe("Sign 3", "yes")).details
    window.workspace.choose_view("details")
    settle(window)
    rows = details.differential.list
    click(rows.viewport(), rows.visualItemRect(rows.item(1)).center())
    settle(window)
    assert details.decision.headline.text() == "Do not diagnose Illness 2"
    assert rows.item(0).text() == "Illness 3 61% (Emergency)"
    window.workspace.choose_view("guided")
    settle(window)
    assert window.workspace.view.guided.chance.figure.text() == "20%"


def test_among_few_diagnoses_a_result_previews_the_one_that_will_lead(window):
    case = from_matrix(["Strep", "Mono", "Other"], {"Fever": [0.9, 0.5, 0.01]}, [2, 1, 7])
    buttons = start(window, case).guided.card.entry.buttons
    assert (buttons["yes"].leads_to.text(), buttons["no"].leads_to.text()) == ("Strep 76%", "Other 91%")


def test_the_network_draws_the_findings_and_the_best_of_many_tests(window):
    chances = np.random.default_rng(0).uniform(0.05, 0.9, (60, 12))
    case = from_matrix([f"D{i}" for i in range(12)], {f"T{i}": r for i, r in enumerate(chances)}, [1] * 12)
    start(window, case.observe("T7", "yes"))
    window.workspace.choose_view("details")
    details = window.findChild(DetailsView)
    tab = details.network
    details.tabs.setCurrentWidget(tab)
    settle(window)
    best = [test.name for test in window.workspace.controller.advice.final.tests]
    assert set(tab.graph.scene.drawing.index) == {case.setup.diagnosis, "T7", *best[:5]}
    assert tab.count.text() == "54 tests not drawn"
    tab.search.setText(best[-1])
    assert tab.graph.scene.selected == best[-1]
    assert best[-1] in tab.graph.scene.drawing.index
    tab._offer("", tab.mapToGlobal(tab.rect().center()))
    pick(window, "Draw all tests")
    assert len(tab.graph.scene.drawing.index) == 61


@pytest.mark.parametrize(("height", "captioned"), [(83, False), (150, True)])
def test_the_captions_of_the_evolution_give_way_to_its_plots(qtbot, height, captioned):
    qtbot.addWidget(tab := EvolutionTab())
    tab.setFixedSize(900, height)
    tab.show()
    assert (tab.read_out.isVisible(), tab.caption.isVisible()) == (captioned, captioned)
