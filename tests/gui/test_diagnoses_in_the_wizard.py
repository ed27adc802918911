"""Knowledge tables and fault matrices in the wizard."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import workup
from gestures import save_as, shown
from workup.formats.setup_file import read_setup
from workup.gui.driving import click, settle
from workup.gui.wizard.new_model import NewModelWizard
from workup.gui.wizard.recipe_form import RecipeForm
from workup.learning.recipe import TableKind
from workup.model.rules import MostProbableRule

TRIAGE = """Disease,Prevalence,Action,Must not miss,Fever,Stiff neck,Rash
Cold,60%,Self-care,,20%,1%,2%
Hay fever,10%,Self-care,,20%,1%,2%
Flu,29%,GP,,90%,5%,2%
Meningitis,1%,Emergency,yes,85%,70%,2%"""
LONG = "Disease,Symptom,Probability\nFlu,Fever,0.9\nFlu,Cough,0.8\nCold,Cough,0.6\nGout,Fever,0.1"
TURNED = "Symptom,Flu,Cold,Gout\nFever,90%,20%,10%\nCough,80%,60%,0%"
MATRIX = "Failure mode,LRU,Failure rate,T1,T2\nFuse,Power,2,1,0\nRelay,Power,1,1,0\nBelt,Drive,7,0,1"
IN_DOUBT = "Disease,Fever,Cough\nFlu,1,1\nCold,0,1\nMalaria,1,0"


def pasted(window, text):
    window.opener.new_model()
    wizard = shown(window, NewModelWizard)
    QApplication.clipboard().setText(text)
    click(wizard.table_page.source.paste)
    settle(window)
    return wizard


def reviewed(window, text):
    click((wizard := pasted(window, text)).onward)
    settle(window)
    return wizard


@pytest.mark.parametrize("text", [TRIAGE, LONG, TURNED, MATRIX], ids=["wide", "long", "turned", "matrix"])
def test_an_opened_table_gives_the_model_that_build_does(window, tmp_path, text):
    (path := tmp_path / "table.csv").write_text(text)
    window.opener.open(str(path))
    wizard = shown(window, NewModelWizard)
    for _ in range(2):
        settle(window)
        assert wizard.minimumSizeHint().height() < 680
        click(wizard.onward)
    settle(window)
    ours, theirs = window.workspace.controller.case.setup, workup.build(path).setup
    assert ours.network_fingerprint == theirs.network_fingerprint
    assert (ours.policy_fingerprint, ours.must_not_miss) == (theirs.policy_fingerprint, theirs.must_not_miss)
    assert window.workspace.controller.advice.instruction.text


def test_the_column_that_names_the_faults_can_be_corrected(window, qtbot):
    wizard = reviewed(window, "Fault,Meaning,LRU,T1\nF1,Open,Board,1\nF2,Short,Board,1\nF3,Worn,Motor,0")
    form = wizard.findChild(RecipeForm)
    assert (form.target.currentText(), form.action.currentText()) == ("Fault", "LRU")
    form.target.setCurrentText("Meaning")
    qtbot.waitUntil(lambda: bool(wizard.built) and wizard.built.setup.diagnosis == "Meaning")
    setup = wizard.built.setup
    assert setup.network[setup.diagnosis].states == ("Open", "Short", "Worn")
    assert (setup.losses.targets, list(setup.tests_by_name)) == (("LRU",), ["T1"])


def test_a_table_of_several_kinds_waits_for_the_choice(window):
    wizard = pasted(window, TRIAGE)
    QApplication.clipboard().setText(IN_DOUBT)
    click(wizard.table_page.source.paste)
    settle(window)
    assert (wizard.table_page.kind, wizard.onward.isEnabled()) == (None, False)
    assert "Past cases: each row is one past case." in wizard.table_page.explanation.text()
    click(wizard.table_page.kinds.button(list(TableKind).index(TableKind.KNOWLEDGE)))
    settle(window)
    click(wizard.onward)
    settle(window)
    assert wizard.built.setup.network["Fever"].cpt[:, 0].tolist() == [0.999, 0.001, 0.999]


def test_the_review_shows_what_was_read_and_what_no_test_tells_apart(window):
    review = reviewed(window, TRIAGE).review
    assert review.caption.text().startswith("30% of cases are isolated")
    assert review.table.texts.rows[1][:5] == ["Hay fever", "10.0%", "Self-care", "", "1"]
    assert review.table.texts.rows[3][3:] == ["5%", "", "Stiff neck (70%), Fever (85%)"]
    notes = review.notes.text()
    assert "Cold, Hay fever" in notes
    assert "without it: Rash" in notes
    assert "--" not in notes


def test_the_columns_and_the_floor_can_be_corrected(window, qtbot):
    wizard = reviewed(
        window, "Disease,Seen,Send to,Action,Fever\nA,30%,x,9%,0%\nB,10%,x,5%,50%\nC,60%,y,1%,90%"
    )
    form = wizard.choices
    form.prior.setCurrentText("Seen")
    form.action.setCurrentText("Send to")
    form.used.findItems("Action", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    form.floor.setText("2%")
    form.urgency.setText("y, x")
    settle(window)
    setup = wizard.built.setup
    assert np.allclose(setup.network["Disease"].cpt, [0.3, 0.1, 0.6])
    assert (setup.classes, list(setup.tests_by_name)) == ({"A": "x", "B": "x", "C": "y"}, ["Action", "Fever"])
    assert setup.network["Fever"].cpt[0, 0] == 0.02
    assert wizard.built.urgency == ("y", "x")
    form.urgency.clear()
    form.action.setCurrentIndex(0)
    settle(window)
    assert wizard.built.setup.rule == MostProbableRule("Disease")
    form.floor.setText("60%")
    assert wizard.built is None
    assert "floor" in wizard.review.caption.text()


def test_prices_between_actions_are_all_or_none_and_are_saved(window, tmp_path):
    wizard = reviewed(window, TRIAGE)
    prices = wizard.review.prices
    assert {one.condition.variable for one in wizard.built.setup.must_not_miss} == {"Action", "Disease"}
    prices.fields["miss"].setText("500")
    assert not wizard.onward.isEnabled()
    prices.fields["false_alarm"].setText("40")
    prices.grid.cell(2, 1).setText("lots")
    assert not wizard.onward.isEnabled()
    prices.grid.cell(2, 1).setText("9000")
    typed = prices.typed()
    prices.put({})
    prices.put(typed)
    wizard.choices.floor.setText("1%")
    settle(window)
    click(wizard.save)
    save_as(window, tmp_path / "m.toml")
    saved = read_setup(tmp_path / "m.toml")
    assert saved.losses.matrix.tolist() == [[0, 40, 80], [500, 0, 40], [9000, 500, 0]]
    assert (saved.stop.rule, [one.condition.states for one in saved.must_not_miss]) == (
        "value",
        [("Meningitis",)],
    )


def test_without_actions_one_price_is_asked_for(window):
    wizard = reviewed(window, LONG)
    assert wizard.review.prices.grid.isHidden()
    wizard.review.prices.fields["wrong"].setText("40")
    assert (wizard.built.setup.stop.rule, wizard.built.setup.loss_per_cost) == ("value", 1 / 40)


REPAIRS = """Fault,LRU,Failure rate,Dark,Repair,Repair cost,Success
Fuse,Power,6,X,Replace the fuse,$8,95%
Bearing,Drive,3,,Replace the drive,$600,
Motor,Drive,1,,Replace the drive,$600,"""
CHART = "Problem,Possible cause,Remedy,Cost\nDead,Fuse,New fuse,5\n,Cable,Refit it,9\nNoisy,Belt,New belt,40"
NO_TESTS = "Cause,Frequency,Fix,Cost\nFuse,1,New fuse,5\nBelt,3,New belt,40"
TURNED_REPAIRS = "Test,Fuse,Belt\nFailure rate,1,3\nRepair,New fuse,New belt\nRepair cost,5,40\nT1,1,0"


@pytest.mark.parametrize("text", [REPAIRS, CHART, NO_TESTS, TURNED_REPAIRS], ids=range(4))
def test_pasted_repairs_give_the_troubleshooter_that_build_does(window, tmp_path, text):
    (path := tmp_path / "table.csv").write_text(text)
    wizard = reviewed(window, text)
    assert wizard.minimumSizeHint().height() < 680
    click(wizard.onward)
    settle(window)
    ours, theirs = window.workspace.controller.case.setup, workup.build(path).setup
    assert ours.repairs
    assert ours.network_fingerprint == theirs.network_fingerprint
    assert ours.policy_fingerprint == theirs.policy_fingerprint
    assert window.workspace.controller.advice.instruction.kind in ("test", "repair")


@pytest.mark.parametrize("cells", [("Fault", "X", "", "X", ""), ("Disease", "90%", "20%", "no", "yes")])
def test_a_column_after_the_repairs_is_a_test_once_it_is_ticked(window, cells):
    text = "{0},Dark,Fix,Cost,Hot\nFuse,{1},New fuse,5,{3}\nBelt,{2},New belt,40,{4}".format(*cells)
    wizard = reviewed(window, text)
    assert [test.name for test in wizard.built.setup.tests] == ["Dark", *wizard.built.setup.repairs]
    wizard.choices.used.findItems("Hot", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    settle(window)
    assert "Hot" in wizard.built.setup.tests_by_name


def test_shares_after_the_repairs_wait_for_a_tick(window):
    wizard = reviewed(window, "Disease,Dark,Fix,Cost,Hot\nFuse,90%,New fuse,5,70%\nBelt,20%,New belt,40,10%")
    assert wizard.built is None
    (used := wizard.choices.used).setCurrentRow(1)
    for is_test in (True, False):
        QTest.keyClick(used, Qt.Key.Key_Space)
        settle(window)
        assert ("Hot" in wizard.built.setup.tests_by_name) == is_test


def test_the_wizard_lists_repairs_and_asks_what_giving_up_costs(window):
    wizard = reviewed(window, REPAIRS)
    form, review = wizard.choices, wizard.review
    assert (form.action.isVisible(), review.prices.isVisible()) == (False, False)
    assert [form.used.item(i).text() for i in range(form.used.count())] == ["Dark"]
    click(review.lists.button(2))
    assert review.table.texts.rows == [
        ["Replace the fuse", "8", "Fuse (95%)"],
        ["Replace the drive", "600", "Bearing, Motor"],
    ]
    form.give_up.setText("lots")
    settle(window)
    assert wizard.built is None
    assert "cost of giving up" in review.caption.text()
    form.give_up.setText("$900")
    settle(window)
    assert wizard.built.setup.stop.give_up == 900
    form.repair.setCurrentIndex(0)
    settle(window)
    assert (wizard.built.setup.repairs, wizard.built.setup.rule.target) == ((), "LRU")
    assert (form.give_up.isVisible(), review.prices.isVisible(), review.lists.checkedId()) == (False, True, 0)
