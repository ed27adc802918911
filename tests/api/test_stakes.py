from dataclasses import replace

import numpy as np
import pytest

import workup
from workup.casework.setup_changes import setup_changes
from workup.formats.setup_file import replace_setup
from workup.model.errors import InvalidSetup
from workup.model.network import Network, Variable
from workup.model.stakes import stakes


def example(key):
    return workup.open_case(f"example:{key}")


@pytest.mark.parametrize(
    ("key", "costs", "rate"),
    [
        ("slides-stopping", {"miss": np.int64(700), "false_alarm": 300}, 1 / 1000),
        ("pulmonary-embolism", {"miss": 11_300}, (0.98 + 0.15) / 11_300),
        ("blue-baby", {"wrong": 500}, 1 / 500),
    ],
)
def test_stakes_give_the_rate_and_come_back_as_given(key, costs, rate):
    setup = example(key).with_stakes(**costs).setup
    assert (setup.stop.rule, setup.loss_per_cost) == ("value", pytest.approx(rate))
    assert stakes(setup.rule, setup.loss_per_cost) == costs


def test_deciding_now_costs_the_chance_of_the_mistake_times_its_price():
    case = example("chest-pain").observe("pain", "atypical")
    for false_alarm, decision, cost in ((2000, "Do not treat", 0.15 * 9000), (1000, "Treat", 0.85 * 1000)):
        priced = case.with_stakes(miss=9000, false_alarm=false_alarm)
        got = workup.assess(priced).to_dict()
        assert (got["decision"], got["expected_loss"] / priced.setup.loss_per_cost) == pytest.approx(
            (decision, cost)
        )


@pytest.mark.parametrize(
    ("key", "costs", "cause"),
    [
        ("chest-pain", {"miss": 5}, "`miss` and `false_alarm`"),
        ("chest-pain", {"miss": 5, "false_alarm": 0}, "a false alarm must be a number above 0"),
        ("chest-pain", {"miss": "dear", "false_alarm": 1}, "a miss must be a number"),
        ("pulmonary-embolism", {"miss": 5, "false_alarm": 1}, "`miss` alone"),
        ("turbine-gearbox", {"wrong": 5}, "its own losses"),
    ],
)
def test_stakes_that_do_not_fit_the_rule_are_refused(key, costs, cause):
    with pytest.raises(InvalidSetup, match=cause):
        example(key).with_stakes(**costs)


def test_edits_and_files_keep_the_stop_rule_harm_needs_and_time(tmp_path):
    case = example("chest-pain")
    replace_setup(case.setup, tmp_path / "copy.toml")
    workup.save_case(case, tmp_path / "copy.workup")
    ct = case.setup.test("ct")
    assert (ct.harm, ct.takes, ct.needs) == (60, 90, (("kidneys", ("adequate",)),))
    for other in (
        case.with_costs({"ct": 1}).with_costs({"ct": ct.cost}),
        case.with_stop(budget=9).with_stop(budget=None),
        case.with_stop(rule=None).with_stop(rule="value"),
        case.with_network(workup.to_pgmpy(case.setup.network)),
        workup.open_case(tmp_path / "copy.toml"),
        workup.open_case(tmp_path / "copy.workup"),
    ):
        assert (other.setup.tests, other.setup.stop) == (case.setup.tests, case.setup.stop)


def test_needs_may_name_states_by_number():
    network = Network([Variable(name, ("0", "1"), (), np.array([0.5, 0.5])) for name in "DKT"])
    decision = {"rule": "most-probable", "target": "D"}
    case = workup.new_case(network, decision=decision, tests={"T": {"needs": {"K": [1]}}})
    assert case.setup.test("T").needs == (("K", ("1",)),)


def test_the_record_names_what_changed():
    case = example("chest-pain")
    after = case.with_stakes(miss=900, false_alarm=100).with_stop(posterior=0.9).setup
    tests = tuple(replace(test, harm=1, needs=()) if test.name == "ct" else test for test in after.tests)
    assert setup_changes(case.setup, replace(after, tests=tests)).split("; ") == [
        "deciding on Narrowing at 10%",
        "a miss costs 900 and a false alarm costs 100",
        "sure enough at 90%",
        "the harm of CT coronary angiography",
        "the prerequisites of CT coronary angiography",
    ]
