"""A guideline whose step is a repair or a round."""

from dataclasses import replace

import pytest

import workup
from repair_cases import torch, ward
from repair_pathways import BLOODS, TORCH, TREAT, WARD, blood, trying
from workup.model.errors import InvalidSetup
from workup.model.pathway import Guideline


def following(case, pathway):
    return case.with_setup(replace(case.setup, guideline=Guideline("Ours", pathway)))


def ordered(case, *tests):
    return ordered(case.with_pending(tests[0]), *tests[1:]) if tests else case


def step(case):
    said = workup.assess(case).to_dict()["instruction"]
    assert said["by"] == "guideline", said["left_guideline"]
    return said["kind"], *(said["tests"] or [said["action"]])


def departure(case):
    return workup.assess(case).to_dict()["instruction"]["left_guideline"]


def test_a_round_is_ordered_awaited_and_read_in_any_order():
    case = following(ward(), WARD)
    assert step(case) == ("test", *BLOODS)
    assert step(ordered(case, "count")) == ("test", "marker", "creatinine")
    assert step(case := ordered(case, *BLOODS)) == ("wait", *BLOODS)
    assert step(case := case.observe("creatinine", "normal")) == ("wait", "marker", "count")
    assert step(case.observe("marker", "raised")) == ("test", "scan")
    assert step(case.observe("marker", "normal")) == ("wait", "count")


def test_results_that_cannot_change_the_decision_are_not_awaited():
    case = ordered(following(ward(), WARD), *BLOODS).observe("creatinine", "raised")
    assert step(case.observe("count", "raised")) == ("decide", "Treat")
    assert step(case.observe("count", "normal")) == ("wait", "marker")


def test_a_result_entered_without_ordering_leaves_the_rest_of_the_round_to_order():
    assert step(following(ward(), WARD).observe("marker", "normal")) == ("test", "count", "creatinine")


def test_a_round_with_an_unavailable_test_leaves_the_guideline():
    assert "“Full blood count” cannot be done" in departure(following(ward(), WARD).with_unavailable("count"))


def test_repairs_are_tried_in_turn_until_one_fixes_it_or_the_guideline_gives_up():
    case = following(torch(), TORCH)
    assert step(case) == ("repair", "new_battery")
    assert step(case.observe("new_battery", "fixed")) == ("decide", "battery")
    assert step(case := case.observe("new_battery", "failed")) == ("test", "filament")
    assert step(case := case.observe("filament", "whole").observe("new_switch", "failed")) == (
        "escalate",
        None,
    )
    assert "Buy a new torch" in workup.assess(case).to_dict()["instruction"]["text"]


def test_a_fix_by_another_repair_ends_the_case_off_the_guideline():
    case = following(torch(), trying("new_battery")).observe("new_bulb", "fixed")
    assert workup.assess(case).to_dict()["instruction"]["kind"] == "decide"
    assert "“Replace the bulb” fixed the problem" in departure(case)


def test_a_setup_refuses_a_guideline_with_a_faulty_round():
    with pytest.raises(InvalidSetup, match="marker is not in its own `order`"):
        following(ward(), blood("marker", TREAT, TREAT, ("count", "creatinine")))
