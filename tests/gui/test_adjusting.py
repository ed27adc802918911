import pytest
from PySide6.QtWidgets import QDialog

from gestures import click_row, fill_in, pick, shown
from workup.advice.sensitivity.figures import Figure, FigureKind
from workup.gui.driving import click, open_example, settle


@pytest.fixture
def embolism(window):
    open_example(window, "pulmonary-embolism")
    click(window.workspace.view.details.decision.adjust)
    settle(window)
    pick(window, "Pre-test")
    assert "below 100%" in fill_in(window, "100").error.text()
    fill_in(window, "30")
    return window


def test_a_pretest_probability_is_marked_and_reset(embolism):
    card, editing = embolism.workspace.view.details.decision, embolism.workspace.view.editing
    editing.observe("wells", "high")
    settle(embolism)
    assert "30" in card.sentence.text()
    assert card.adjusted.text() == "† This case only: pre-test 30%"
    assert "Wells class" in card.replaced.text()
    click(card.adjust)
    settle(embolism)
    pick(embolism, "Reset")
    assert not card.adjusted.isVisible()
    assert not embolism.workspace.controller.case.adjustments


def test_nothing_reaches_the_draft_or_the_next_case(embolism):
    first = embolism.workspace
    model = first.controller.case.model
    click(first.view.details.decision.thresholds)
    fill_in(embolism, "1", "")
    assert first.controller.case.setup.rule.thresholds == (0.01, 0.85)
    assert first.draft.setup is model
    assert not first.draft.unapplied
    assert not first.draft.unsaved
    first.open_next()
    settle(embolism)
    assert embolism.workspace is not first
    assert embolism.workspace.controller.case.setup is model


def test_a_click_on_the_typed_figure_opens_its_form(embolism):
    embolism.workspace.view.details.why.figure_chosen.emit(
        Figure(FigureKind.ENTRY, "embolism", 0.3, None, None, (0,))
    )
    form = shown(embolism, QDialog)
    assert form.fields[0].text() == "30"
    form.close()


def test_a_reason_is_given_for_an_unavailable_test(embolism):
    click_row(embolism, "ctpa")
    pick(embolism, "Unavailable, with")
    fill_in(embolism, "contrast allergy")
    assert embolism.workspace.controller.case.reasons == {"ctpa": "contrast allergy"}
