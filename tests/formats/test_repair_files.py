"""Setups and cases with repairs, through every way of storing them. The fixtures are never written again."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import workup
from repair_cases import torch, ward
from workup.formats.network_export import FORMATS
from workup.formats.setup_specs import spec_from_setup
from workup.model.errors import WorkupError
from workup.model.repairs import fixes_of
from workup.wording.adjustments import adjustment_sentences

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def setup_file(tmp_path):
    for name in ("repairs-1.toml", "repairs-1.bif"):
        shutil.copy(FIXTURES / name, tmp_path)
    return tmp_path / "repairs-1.toml"


def changed_lines(before, after):
    old, new = before.splitlines(), after.splitlines()
    return [line for line in old if line not in new], [line for line in new if line not in old]


def test_the_stored_case_opens_whole():
    case = workup.open_case(FIXTURES / "repairs-1.workup")
    assert (case.model.stop.give_up, case.model.stop.cost_per_hour) == (40, 6)
    stop = case.setup.stop
    assert (stop.rule, stop.give_up, stop.cost_per_hour) == ("fixed", 60, 12)
    assert stop.last_resort == "Buy a new torch"
    assert (case.repairs_left, case.spent, case.cost("new_bulb")) == (("new_bulb", "new_switch"), 2, 9)
    assert fixes_of(case.setup.network, "new_switch") == {"switch": 0.9, "corrosion": 0.25}
    assert case.setup.network["new_bulb"].sample_sizes.tolist() == [20] * 4
    assert workup.assess(case).to_dict()["posterior"]["cause"]["bulb"] == pytest.approx(0.3 / 0.59)
    assert (
        case.model.network_fingerprint
        == workup.open_case(FIXTURES / "repairs-1.toml").setup.network_fingerprint
    )


def test_a_fixed_case_comes_back_fixed(tmp_path):
    case = torch().observe("new_battery", "failed").observe("glow", "no").observe("new_bulb", "fixed")
    workup.save_case(case, tmp_path / "a.workup")
    again = workup.open_case(tmp_path / "a.workup")
    assert (again.fixed_by, again.findings, again.spent) == ("new_bulb", case.findings, 14)
    assert again.setup.network["new_bulb"].label == "Replace the bulb"
    assert workup.assess(again).to_dict() == workup.assess(case).to_dict()


def test_a_save_changes_only_what_was_edited(setup_file):
    before = setup_file.read_text()
    workup.edit(setup_file, output=setup_file)
    assert setup_file.read_text() == before
    changes = {"new_battery": {"cost": 3}, "new_switch": {"fixes": {"switch": 0.8, "corrosion": 0.25}}}
    workup.edit(setup_file, stop={"give_up": 55}, repairs=changes, output=setup_file)
    assert changed_lines(before, setup_file.read_text())[1] == [
        "give_up = 55  # the shop's price",
        "new_battery = { cost = 3, fixes = { battery = 1, bulb = 0 }, "
        'label = "Replace the battery" }  # two AA',
        "fixes = { corrosion = 0.25, switch = 0.8 }  # a guess",
    ]
    assert not list(setup_file.parent.glob("*.json"))


@pytest.mark.parametrize(
    "edit",
    [
        lambda e: e.rename("new_bulb", "lamp"),
        lambda e: e.rename("new_battery", "cells"),
        lambda e: e.rename_state("cause", "switch", "button"),
        lambda e: e.remove_repair("new_bulb"),
        lambda e: e.set_repairs({"clean": {"cost": 0, "fixes": {"corrosion": 0.5}}}),
        lambda e: e.add_variable("smell", parents=["cause"]).set_test("smell"),
        lambda e: e.remove_repair("new_switch").remove_repair("new_bulb").remove_repair("new_battery"),
    ],
)
def test_an_edited_setup_reopens_the_same_with_its_comments(setup_file, edit):
    saved = edit(workup.edit(setup_file)).save(setup_file).setup
    again, text = workup.open_case(setup_file).setup, setup_file.read_text()
    assert (again.tests, again.stop) == (saved.tests, saved.stop)
    assert spec_from_setup(again).repairs == spec_from_setup(saved).repairs
    assert (again.network_fingerprint, again.policy_fingerprint) == (
        saved.network_fingerprint,
        saved.policy_fingerprint,
    )
    for variable in saved.network:
        assert np.array_equal(again.network[variable.name].sample_sizes, variable.sample_sizes)
    assert text.startswith("# A torch")
    assert text.index("# two AA") < text.index("# a guess")
    if saved.repairs:
        assert "[repairs]\n# Cheapest first.\n" in text
        assert "}  # a guess" in text


@pytest.mark.parametrize("extension", FORMATS)
def test_an_exported_network_has_no_repairs_and_says_so(tmp_path, extension):
    for source in (torch(), torch().setup.network):
        written = workup.export(source, tmp_path / f"torch{extension}")
        network = workup.read_network(written.output)
        assert set(network.sizes) == {"cause", "glow", "filament"}
        assert any("left behind: Replace the battery" in remark for remark in written.remarks)


def test_repairs_and_their_results_follow_a_network_from_pgmpy():
    case = torch().observe("new_bulb", "failed")
    model = workup.to_pgmpy(case.setup.network)
    assert set(model.nodes) == {"cause", "glow", "filament"}
    model.get_cpds("cause").values[:] = 0.25
    moved = case.with_network(model)
    assert spec_from_setup(moved.setup).repairs == spec_from_setup(case.setup).repairs
    assert workup.assess(moved).to_dict()["posterior"]["cause"]["bulb"] == pytest.approx(0.05 / 3.05)


def test_a_network_that_lacks_a_fixed_cause_is_refused():
    renamed = workup.edit(torch()).rename_state("cause", "bulb", "lamp").setup.network
    with pytest.raises(WorkupError, match="Replace the bulb” fixes Bulb"):
        torch().with_network(workup.to_pgmpy(renamed))


def test_a_case_has_its_own_cost_of_giving_up_and_of_waiting():
    case = torch().adjust(["give_up=1", "cost.new_bulb=4"])
    assert workup.assess(case).to_dict()["stop_reason"] == "give-up"
    assert workup.assess(case.adjust({"give_up": None})).to_dict()["stop_reason"] is None
    assert "cost of giving up set to 1 (model: 40)" in adjustment_sentences(case)[0]
    hurried = ward(0).adjust({"cost_per_hour": 600})
    assert workup.assess(hurried).to_dict()["plan"] == workup.assess(ward(600)).to_dict()["plan"]
    assert hurried.model.stop.cost_per_hour == 0
    assert ward().adjust("ordered.marker,count").pending == {"marker", "count"}


@pytest.mark.parametrize(
    ("source", "text", "cause"),
    [
        (ward, "give_up=5", "no repairs"),
        (torch, "give_up=-5", "0 or more"),
        (ward, "cost_per_hour=soon", "not a number"),
        (lambda: workup.open_case("example:slides-stopping"), "cost_per_hour=5", "no waiting to price"),
    ],
)
def test_a_figure_that_cannot_apply_is_refused(source, text, cause):
    with pytest.raises(WorkupError, match=cause):
        source().adjust(text)
