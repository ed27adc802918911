"""What the manual says of the examples with repairs and rounds."""

import pytest

import workup
from workup.model.repairs import fixes_of


@pytest.mark.parametrize(("key", "left"), [("car-start", {"electronics"}), ("pump-flow", set())])
def test_each_cause_has_a_repair_that_is_cheaper_than_giving_up(key, left):
    setup = workup.open_case(f"example:{key}").setup
    cheap = (name for name in setup.repairs if setup.cost([name]) < setup.stop.give_up)
    mended = {cause for name in cheap for cause, p in fixes_of(setup.network, name).items() if p >= 0.85}
    assert set(setup.network[setup.cause].states) - mended == left


def test_a_car_with_a_blown_fuse_gets_a_new_one_and_no_other_repair():
    case = workup.open_case("example:car-start")
    network = case.setup.network
    cause = network["cause"].index_of("starter_fuse")
    while steps := workup.assess(case).to_dict()["instruction"]["tests"]:
        step = network[steps[0]]
        case = case.observe(step.name, step.states[step.cpt[cause].argmax()])
    assert (case.fixed_by, case.resulted & set(case.setup.repairs)) == ("new_fuse", {"new_fuse"})


def test_crackles_lead_to_a_round_of_bloods():
    plan = workup.assess("example:breathless", observe={"chest": "crackles"}).to_dict()["plan"]
    assert plan["order_now"] == ["bnp", "crp"]
    assert plan["value"] < plan["one_at_a_time"]["value"]
