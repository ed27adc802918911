from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from small_cases import case_of, threshold
from workup import open_case
from workup.charts.colours import DARK, LIGHT
from workup.gui import theme
from workup.gui.driving import open_example
from workup.model.rules import LossRule
from workup.wording.tones import action_tone, condition_tone


def tones(setup):
    return [action_tone(setup, action) for action in setup.losses.actions]


def contrast(*colours):
    def luminance(colour):
        channels = QColor(colour).getRgbF()[:3]
        linear = [one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    darker, lighter = sorted(map(luminance, colours))
    return lighter / darker


def test_zones_are_low_middle_and_high():
    assert tones(case_of(0.3, [], threshold(0.1, 0.9)).setup) == ["low", "middle", "high"]
    assert tones(case_of(0.3, [], threshold(0.5)).setup) == ["low", "high"]


@pytest.mark.parametrize(("missed", "needless"), [(100, 10), (10, 100)])
def test_a_loss_table_on_one_condition_has_the_same_colours_whichever_mistake_is_worse(missed, needless):
    loss = {"operate": {"+": 0, "-": needless}, "watch": {"+": 4, "-": 4}, "leave": {"+": missed, "-": 0}}
    assert tones(case_of(0.3, [], LossRule("D", loss)).setup) == ["high", "middle", "low"]


def test_each_diagnosis_has_a_colour_of_its_own_as_an_action_and_as_a_curve():
    setup = open_case("example:blue-baby").setup
    assert len(set(tones(setup))) == 6
    assert [condition_tone(setup, condition) for condition in setup.weighed] == tones(setup)


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_the_colours_are_legible_and_no_warning_looks_like_an_action(colours):
    assert all(contrast(colour, colours.card) >= 4.5 for colour in colours.tones.values())
    for first, second in combinations((colours.low, colours.high, colours.warning), 2):
        apart = abs(QColor(first).hue() - QColor(second).hue())
        assert min(apart, 360 - apart) >= 40


@pytest.mark.parametrize("appearance", ["light", "dark"])
@pytest.mark.parametrize("example", ["liver-pbc", "blue-baby"])
def test_the_decision_has_one_colour_in_its_card_and_plots(window, example, appearance):
    theme.set_appearance(appearance)
    open_example(window, example)
    view, current = window.workspace.view.details, window.workspace.controller.advice.current
    colour = theme.APPEARANCES[appearance].action(current.case.setup, current.decision)
    tint = theme.APPEARANCES[appearance].action_tint(current.case.setup, current.decision)
    for widget in (
        view.decision.headline,
        view.decision.meter,
        view.evolution.path,
        view.evolution.endings,
    ):
        image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
        pixels = np.frombuffer(image.constBits(), np.uint32)
        assert np.isin([QColor(colour).rgb(), QColor(tint).rgb()], pixels).any(), widget.accessibleName()
