"""A guideline through Python and files: the record, and which pathways can be one."""

import json

import pytest

import workup
from workup.formats.files import UnwritableFile
from workup.model.errors import WorkupError

EMBOLISM = "example:pulmonary-embolism"


@pytest.fixture
def without_ct():
    return workup.open_case(EMBOLISM).observe("wells", "high").with_unavailable("ctpa")


def departures(case):
    return [entry.deed.value for entry in case.record if "guideline" in entry.deed]


def saved(case, path):
    assert workup.save_case(case, path) is None
    return workup.open_case(path)


def test_leaving_and_returning_through_a_cases_methods_are_each_recorded_once(without_ct, tmp_path):
    left = saved(without_ct, tmp_path / "a.workup")
    assert "CT pulmonary angiography" in left.record[-1].value
    still = saved(left.observe("d_dimer", "positive"), tmp_path / "a.workup")
    assert departures(left) == departures(still) == ["left-guideline"]
    back = saved(left.with_unavailable("ctpa", False), tmp_path / "b.workup")
    assert departures(back) == ["left-guideline", "rejoined-guideline"]


def test_advice_and_reports_record_a_departure_that_came_before_their_options(without_ct, tmp_path):
    for options in ({}, {"observe": {"d_dimer": "positive"}}):
        assert departures(workup.assess(without_ct, **options).case) == ["left-guideline"]
    content = json.loads(workup.report(without_ct, tmp_path / "r.json").output.read_text("utf-8"))
    assert [entry["deed"] for entry in content["record"]] == ["left-guideline"]


def test_saving_a_case_as_it_goes_on_off_the_guideline_keeps_no_copies(tmp_path):
    scanned = workup.open_case(EMBOLISM).observe("wells", "high").observe("vq_scan", "high")
    saved(scanned, tmp_path / "a.workup")
    assert departures(saved(scanned.observe("d_dimer", "positive"), tmp_path / "a.workup")) == [
        "left-guideline"
    ]


def test_a_plan_for_one_cases_findings_can_be_compared_but_is_no_guideline(tmp_path):
    workup.edit(EMBOLISM, output=(model := tmp_path / "model.toml"))
    plan, high = tmp_path / "high.json", {"wells": "high"}
    workup.pathway(model, plan, observe=high)
    assert list(workup.simulate(model, pathway=[plan], observe=high).policies) == ["high"]
    with pytest.raises(UnwritableFile, match="guideline"):
        workup.pathway(model, tmp_path / "model.guideline.json", observe=high)
    model.write_text(model.read_text("utf-8").replace("model.guideline.json", plan.name), "utf-8")
    with pytest.raises(WorkupError, match="starts from one case's findings"):
        workup.open_case(model)
    workup.pathway(EMBOLISM, plan)
    assert workup.assess(model).instruction.by == "guideline"


@pytest.mark.parametrize("name", ["network.bif", "network.xdsl"])
def test_an_export_says_that_it_leaves_the_guideline_behind(name, tmp_path):
    assert workup.export(EMBOLISM, tmp_path / name).remarks[-1].endswith("So is its guideline.")


def test_a_validation_says_that_it_did_not_follow_the_guideline(tmp_path):
    workup.edit(EMBOLISM, output=(model := tmp_path / "model.toml"))
    (table := tmp_path / "past.csv").write_text("embolism,wells\npresent,high\nabsent,low\nabsent,high\n")
    result = workup.validate(model, table, keep=True)
    assert any("guideline was not followed" in str(block) for block in result.summary())
    content = json.loads(workup.report(model, tmp_path / "r.json").output.read_text("utf-8"))
    assert content["provenance"]["validation"]["text"].endswith("not its guideline.")


def test_printed_advice_heads_the_models_verdict_only_under_a_guidelines_step(without_ct):
    assert "The model's own advice:" in list(workup.assess(EMBOLISM).summary())
    assert "The model's own advice:" not in list(workup.assess(without_ct).summary())
