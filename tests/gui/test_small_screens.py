"""A screen of 1280 × 720 also holds a title bar."""

from dataclasses import replace

from gestures import shown
from workup.casework.case import Case
from workup.gui.driving import open_example, settle
from workup.gui.wizard.new_model import NewModelWizard
from workup.model.conditions import Condition
from workup.model.must_not_miss import MustNotMiss


def test_the_table_wizard_leaves_room_for_its_title_bar_on_a_screen_720_high(window):
    window.opener.new_model()
    settle(window)
    assert shown(window, NewModelWizard).height() <= 680


def test_details_with_a_warning_leaves_room_for_the_title_bar_and_a_task_bar(window):
    open_example(window, "chest-clinic")
    setup = window.workspace.controller.case.setup
    warned = replace(setup, must_not_miss=(MustNotMiss(Condition("tub", ("yes",)), 0.001),))
    window.workspace.document.begin(Case(warned))
    settle(window)
    assert window.workspace.view.details.sdp.alerts.isVisible()
    assert window.minimumSizeHint().height() <= 640
