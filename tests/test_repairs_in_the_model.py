"""Repairs as part of a setup and a case, before any advice."""

import msgspec
import pytest

import workup
from repair_cases import torch
from workup.formats.setup_file import read_setup, replace_setup
from workup.formats.setup_specs import parse_spec, setup_from_spec, spec_from_setup
from workup.model.repairs import fixes_of, without_repairs


def test_a_failed_repair_is_a_finding_and_no_part_of_the_futures():
    case = torch().observe("new_bulb", "failed")
    assert case.remaining == ("glow", "filament")
    assert case.repairs_left == ("new_battery", "new_switch")
    assert case.spent == 9
    assert case.inference.marginals(["cause"])["cause"][1] == pytest.approx(0.015 / 0.715)


def test_a_fix_ends_the_case_and_there_is_only_one():
    case = torch().observe("new_bulb", "fixed")
    assert (case.fixed_by, case.repairs_left) == ("new_bulb", ())
    with pytest.raises(workup.WorkupError, match="cannot both have fixed"):
        case.observe("new_battery", "fixed")
    with pytest.raises(workup.WorkupError, match="tried once"):
        case.observe("new_bulb", "failed", later=True)


def test_over_narrows_the_repairs_only_if_it_names_one():
    assert torch().ranging_over(["glow"]).steps_left == ("glow", "new_battery", "new_bulb", "new_switch")
    assert torch().ranging_over(["glow", "new_bulb"]).steps_left == ("glow", "new_bulb")


def test_repairs_are_saved_in_the_setup_and_not_in_its_network(tmp_path):
    replace_setup(torch(cost_per_hour=12).setup, tmp_path / "torch.toml")
    assert "new_bulb" not in (tmp_path / "torch.network.json").read_text()
    setup = read_setup(tmp_path / "torch.toml")
    assert fixes_of(setup.network, "new_bulb") == {"bulb": 0.95}
    assert setup.network["new_bulb"].label == "Replace the bulb"
    assert setup.stop == torch(cost_per_hour=12).setup.stop


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"repairs": {"swap": {"fixes": {"gremlin": 1}}}}, "swap.*gremlin"),
        ({"repairs": {"swap": {"fixes": {"bulb": 80}}}}, "0.8 for 80%"),
        ({"repairs": {"cause": {"fixes": {}}}}, "name of a variable"),
        ({"repairs": {"glow": {"fixes": {}}}}, "both"),
        ({"repairs": {}}, "at least one repair"),
        ({"stop": {"rule": "fixed"}}, "give_up"),
        ({"stop": {}}, 'rule = "fixed"'),
        ({"decision": {"rule": "most-probable", "faults": {"cause": ["bulb"]}}}, "coexist"),
        ({"tests": {"glow": {"needs": {"new_bulb": ["fixed"]}}}}, "can never be done"),
    ],
)
def test_a_setup_that_cannot_work_is_refused_with_the_cause(keys, words):
    setup = torch().setup
    spec = parse_spec(msgspec.to_builtins(spec_from_setup(setup)) | keys)
    with pytest.raises(workup.WorkupError, match=words):
        setup_from_spec(spec, without_repairs(setup.network))
