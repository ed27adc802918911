"""The warning about a condition that must not be missed, and its place in the editor."""

import pytest

from gestures import pick
from workup.advice import assessment
from workup.formats.setup_specs import spec_from_setup
from workup.gui.driving import settle
from workup.gui.editor.form import SetupForm
from workup.model.errors import InvalidSetup, TooLarge


def enter_the_settling_findings(window):
    window.workspace.controller.change(
        lambda case: (
            case.observe("age", "age51_65")
            .observe("skin", "present")
            .observe("ESR", "a200_50")
            .observe("sex", "female")
            .observe("inr", "a69_0")
        )
    )
    settle(window)


def test_the_warning_offers_its_test(liver):
    card, controller = liver.workspace.view.details.sdp, liver.workspace.controller
    assert card.alerts.isHidden()
    enter_the_settling_findings(liver)
    assert card.headline.text() == "! Settled, but do not miss Carcinoma"
    assert card.alerts.isVisible()
    assert "Carcinoma 16% (above 15%)" in card.alerts.text.text()
    name = controller.advice.assessment.must_not_miss[0].test.name
    card.alerts.offer.click()
    pick(liver, controller.case.setup.network[name].state_labels[0])
    settle(liver)
    assert name in controller.case.resulted


def test_the_warning_stands_where_the_sdp_is_out_of_reach(liver, monkeypatch):
    def refuse(*arguments, **keywords):
        raise TooLarge("Too wide.")

    monkeypatch.setattr(assessment, "sdp_estimates", refuse)
    enter_the_settling_findings(liver)
    card = liver.workspace.view.details.sdp
    assert card.headline.text() == "Not known: the SDP is out of reach"
    assert card.alerts.offer.isVisible()
    assert not card.stale


def test_the_editor_adds_and_removes_conditions(liver, qtbot):
    controller = liver.workspace.controller
    spec = spec_from_setup(controller.case.setup)
    qtbot.addWidget(form := SetupForm(controller.side_worker, controller.case.setup.network, spec))
    assert form.spec().must_not_miss == spec.must_not_miss
    page = form.must_not_miss
    page.remove.click()
    page.add_conditions({"THepatitis": ("present",)})
    for typed in ("", "120%", "some"):
        page.grid.cell(1, 1).setText(typed)
        with pytest.raises(InvalidSetup, match="level of Toxic hepatitis"):
            form.spec()
    page.grid.cell(1, 1).setText("0.5")
    assert page.grid.text(1, 1) == "50%"
    page.grid.cell(1, 1).setText("7")
    levels = {one.variable: one.level for one in form.spec().must_not_miss}
    assert levels == {"Cirrhosis": 0.5, "THepatitis": 0.07}
