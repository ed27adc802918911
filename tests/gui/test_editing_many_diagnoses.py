"""The pages of The model, for a model with more diagnoses than a grid of their pairs could show."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu

from gestures import save_as, shown
from workup.formats.setup_file import read_setup
from workup.gui.driving import settle
from workup.gui.editor.action_dialogs import ActionsDialog, PricesDialog
from workup.gui.editor.must_not_miss import ConditionsDialog
from workup.learning.knowledge.figures import Knowledge, knowledge_setup, yes_or_no
from workup.model.rules import LossRule

NAMES = tuple(f"Fault {i:02}" for i in range(60))


def many():
    rng = np.random.default_rng(0)
    findings = tuple(yes_or_no(f"Check {i}", rng.random(len(NAMES))) for i in range(3))
    return knowledge_setup(Knowledge("Cause", NAMES, np.full(len(NAMES), 1 / len(NAMES)), findings))


def page_of(window, title, setup=None):
    window.workspace.open_model(setup or many(), False)
    settle(window)
    window.go_to(window.model)
    page = window.model.show_page(title)
    settle(window)
    return page


def test_actions_prices_instructions_and_warnings_are_set_and_saved(window, tmp_path):
    page = page_of(window, "Decision and costs")
    decision = page.form.decision
    decision.rule.setCurrentIndex(decision.rule.findData("loss"))
    assert decision.losses.rowCount() == 0
    assert "too many" in page.error.text()
    decision.assign.click()
    actions = shown(window, ActionsDialog)
    actions.grid.paste("Fault 07\tEmergency\nFault 09\temergency")
    actions.accept()
    assert "Fault 00" in actions.error.text()
    actions.others.setText("GP")
    actions.accept()
    page.form.decision.price.click()
    prices = shown(window, PricesDialog)
    prices.prices.fields["miss"].setText("900")
    prices.prices.fields["false_alarm"].setText("50")
    prices.accept()
    page.form.decision.losses.cell(0, 2).setText("60")
    page.form.decision.instructions.fields["GP"].insert("Book a visit.")
    page.form.must_not_miss.add.click()
    conditions = shown(window, ConditionsDialog)
    conditions.picker.search.setText("fault 1")
    for item in conditions.picker.items.values():
        if item.text(0) in ("Fault 11", "Fault 12"):
            item.setCheckState(0, Qt.CheckState.Checked)
    conditions.level.setText("2%")
    conditions.accept()
    window.model.bar.save.click()
    save_as(window, tmp_path / "m.toml")
    saved = read_setup(tmp_path / "m.toml")
    assert [name for name, action in saved.classes.items() if action == "Emergency"] == [
        "Fault 07",
        "Fault 09",
    ]
    assert (saved.losses.matrix.tolist(), saved.stop.rule) == ([[0, 60], [900, 0]], "value")
    assert saved.instructions == {"GP": "Book a visit."}
    watched = {one.condition.states: one.level for one in saved.must_not_miss}
    assert watched == {("Fault 11",): 0.02, ("Fault 12",): 0.02}


def test_given_losses_that_are_too_many_to_show_are_kept(window):
    rule = LossRule(
        "Cause", {a: {b: float(abs(i - j)) for j, b in enumerate(NAMES)} for i, a in enumerate(NAMES)}
    )
    setup = replace(many(), rule=rule, instructions={NAMES[3]: "Replace it."})
    form = page_of(window, "Decision and costs", setup).form
    assert form.decision.losses.rowCount() == 0
    form.details.title.setText("Pump")
    edited = window.workspace.draft.setup
    assert (edited.title, edited.rule, edited.instructions) == ("Pump", rule, setup.instructions)


def test_a_tick_on_all_diagnoses_is_one_change(window):
    picker, changes = page_of(window, "Decision and costs").form.differential, []
    picker.changed.connect(lambda: changes.append(len(picker.ticked())))
    picker.tree.topLevelItem(0).setCheckState(0, Qt.CheckState.Checked)
    settle(window)
    assert changes == [len(NAMES)]


def test_many_priors_read_downwards_and_survive_copy_and_paste(window):
    grid = page_of(window, "Graph and tables").details.table.grid
    assert (grid.model().rowCount(), grid.model().columnCount()) == (len(NAMES) + 1, 1)
    grid.copy_all()
    whole = QApplication.clipboard().text()
    grid.go_to(0, 4)
    QApplication.clipboard().setText(f"0%\n{200 / len(NAMES)}%")
    grid.paste()
    assert window.workspace.draft.setup.network["Cause"].cpt[3:6] * len(NAMES) == pytest.approx([1, 0, 2])
    QApplication.clipboard().setText(whole)
    grid.paste()
    assert window.workspace.draft.setup.network["Cause"].cpt == pytest.approx(1 / len(NAMES))


def test_a_pathway_offers_many_decisions_in_menus_that_fit_the_screen(window):
    page = page_of(window, "Pathways")
    page.from_nothing.click()
    settle(window)
    page.view.activated.emit(page.view.chart.root, QPoint())
    menus = QApplication.activePopupWidget().findChildren(QMenu)
    assert max(len(menu.actions()) for menu in menus) < 25
    (last,) = (action for menu in menus for action in menu.actions() if action.text() == NAMES[-1])
    last.trigger()
    assert page.pathways.current.pathway.decision == NAMES[-1]


def test_prices_follow_an_order_of_urgency_that_the_names_do_not_tell(window):
    urgency = ("Blue light", "Clinic", "Wait")
    findings = (yes_or_no("Check", np.linspace(0.1, 0.9, 6)),)
    table = Knowledge("Cause", NAMES[:6], np.full(6, 1 / 6), findings, actions=urgency * 2, urgency=urgency)
    page_of(window, "Decision and costs", knowledge_setup(table)).form.decision.price.click()
    prices = shown(window, PricesDialog).prices
    prices.fields["miss"].setText("900")
    prices.fields["false_alarm"].setText("50")
    assert prices.grid.column_texts(1) == ["0", "900", "1800"]
