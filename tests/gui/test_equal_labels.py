"""Names are distinct, but their labels need not be. A pop-up form still has a field for each."""

from dataclasses import replace

import numpy as np
import pytest

from gestures import click_row, fill_in, pick
from workup.casework.adjustments import typed_pretests
from workup.casework.case import Case
from workup.gui.driving import click, settle
from workup.model.conditions import Condition
from workup.model.network import Network, Variable
from workup.model.roles import Test as Measurement
from workup.model.rules import FaultsRule, ThresholdRule
from workup.model.setup import Setup

LEFT, RIGHT = (Condition(name, ("yes",)) for name in ("left", "right"))


@pytest.fixture
def setup():
    sides = [
        Variable(name, ("yes", "no"), (), np.array([0.2, 0.8]), label="Leak") for name in ("left", "right")
    ]
    table = np.array([[0.6, 0.3, 0.1], [0.1, 0.2, 0.7]])
    gauge = Variable("gauge", ("low", "Low", "high"), ("left",), table)
    return Setup(Network([*sides, gauge]), FaultsRule((LEFT, RIGHT)), (Measurement("gauge", 1),))


def start(window, setup):
    window.workspace.document.start(Case(setup))
    settle(window)
    return window.workspace


def test_an_uncertain_result_asks_about_each_state(window, setup):
    workspace = start(window, setup)
    click_row(window, "gauge")
    pick(window, "Uncertain result")
    fill_in(window, "80", "50", "10")
    assert [finding.likelihood for finding in workspace.controller.case.findings] == [(0.8, 0.5, 0.1)]


def test_each_condition_takes_its_own_pretest_probability(window, setup):
    workspace = start(window, setup)
    click(workspace.view.details.decision.adjust)
    settle(window)
    pick(window, "Pre-test")
    fill_in(window, "30", "40")
    assert typed_pretests(workspace.controller.case.adjustments) == {LEFT: 0.3, RIGHT: 0.4}


def test_each_threshold_can_be_moved(window, setup):
    workspace = start(window, replace(setup, rule=ThresholdRule(LEFT, (0.1, 0.6), ("wait", "mend", "Mend"))))
    click(workspace.view.details.decision.thresholds)
    fill_in(window, "5", "70")
    assert workspace.controller.case.setup.rule.thresholds == (0.05, 0.7)
