"""Conditions that must not be missed: the warning, its best test, and every place that they reach."""

import json
from dataclasses import replace

import pytest

import workup
from workup.advice import assessment as engine
from workup.advice.alerts import NoTest, alerts
from workup.advice.decision import decide
from workup.editing.states import rename_state
from workup.editing.variables import remove_variable, rename_variable
from workup.learning.kept_settings import with_settings_kept
from workup.model.conditions import Condition
from workup.model.must_not_miss import MustNotMiss
from workup.wording.verdict import verdict

SETTLED = {"age": "age51_65", "skin": "present", "ESR": "a200_50", "sex": "female", "inr": "a69_0"}
WARNING = "Must not be missed: Carcinoma 16% (above 15%)."
BRONCHITIS = {"rule": "threshold", "target": "bronc", "states": ["yes"], "thresholds": [0.1]}
BRONCHITIS["actions"] = ["Wait", "Treat"]
CANCER = {"variable": "lung", "states": ["yes"], "level": 0.02}


def chest(watched=CANCER, **keys):
    keys = {"decision": BRONCHITIS, "tests": ["smoke", "xray", "asia"]} | keys
    return workup.new_case("pgmpy:asia", must_not_miss=[watched], **keys)


def alert_of(case):
    (alert,) = alerts(decide(case))
    return alert


@pytest.fixture(scope="module")
def liver():
    case = workup.open_case("example:liver-pbc")
    for name, state in SETTLED.items():
        case = case.observe(name, state)
    return replace(case, futures=2000)


def test_the_settled_liver_case_warns_of_carcinoma(liver):
    found = workup.assess(liver)
    figures, said = found.to_dict(), verdict(found)
    assert (figures["stop"], figures["stop_reason"]) == (True, "settled")
    assert (said.headline, said.tone) == ("Settled, but do not miss Carcinoma", "warning")
    assert any(WARNING in str(block) for block in found.summary())
    (alert,) = figures["must_not_miss"]
    assert alert["probability"] == pytest.approx(liver.inference.marginals(["carcinoma"])["carcinoma"][0])
    after = [
        liver.observe(alert["test"], state).inference.marginals(["carcinoma"])["carcinoma"][0]
        for state in liver.setup.network[alert["test"]].states
    ]
    assert alert["after"] == pytest.approx([min(after), max(after)])


@pytest.mark.parametrize("name", ["liver-pbc", "liver-differential"])
def test_the_liver_examples_start_without_a_warning(name):
    current = decide(workup.open_case(f"example:{name}"))
    assert len(current.must_not_miss) == 2
    assert alerts(current) == ()


@pytest.mark.parametrize(
    "decision",
    [
        BRONCHITIS,
        {"rule": "most-probable", "target": "tub"},
        {"rule": "most-probable", "faults": {"tub": ["yes"], "bronc": ["yes"]}},
        {"rule": "loss", "target": "bronc", "loss": {"a": {"yes": 0, "no": 1}, "b": {"yes": 9, "no": 0}}},
    ],
)
@pytest.mark.parametrize("rule", ["sdp", "posterior", "value"])
def test_it_warns_under_every_rule_and_changes_no_other_key(decision, rule):
    case = chest(decision=decision, stop={"rule": rule, "posterior": 0.5, "loss_per_cost": 1})
    found = workup.assess(case)
    plain = workup.assess(case.with_setup(replace(case.setup, must_not_miss=())))
    said = verdict(found)
    assert "5.5% (above 2%). Best test for it: Xray" in said.caution
    assert "can stop" not in said.headline
    assert said.tone == "warning" or not found.stop
    assert (found.decision, found.stopping.reason) == (plain.decision, plain.stopping.reason)
    assert [test.name for test in found.tests] == [test.name for test in plain.tests]


def test_a_probability_on_the_level_does_not_warn():
    assert alerts(decide(chest(CANCER | {"level": 0.055}))) == ()


def test_the_offer_is_a_test_that_can_be_done_now():
    case = chest()
    assert alert_of(case.with_pending("xray")).test.name == "smoke"
    assert alert_of(case.with_unavailable("xray")).test.name == "smoke"
    assert alert_of(case.ranging_over(["asia"])).test.name == "xray"
    assert alert_of(chest(tests={"smoke": 1, "xray": 3}, stop={"budget": 2})).test.name == "smoke"
    assert alert_of(chest(tests=["lung", "xray"])).test.highest == 1


def test_it_says_why_there_is_no_test():
    assert alert_of(chest(tests=["asia"])).no_test is NoTest.NO_BEARING
    assert alert_of(chest(tests=["xray"]).with_pending("xray")).no_test is NoTest.PENDING
    blocked = chest(tests={"asia": {}, "xray": {"needs": {"asia": ["yes"]}}})
    assert alert_of(blocked).no_test is NoTest.BLOCKED
    assert alert_of(chest().observe("lung", "yes")).no_test is NoTest.CERTAIN


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"variable": "lungs"}, "lungs"),
        ({"states": ["maybe"]}, "maybe"),
        ({"states": []}, "lung"),
        *(({"level": level}, "level of lung") for level in (10, 1, -0.1, float("nan"))),
    ],
)
def test_a_wrong_entry_is_refused_by_name(change, named):
    with pytest.raises(workup.WorkupError, match=f"must_not_miss.*{named}"):
        chest(CANCER | change)


def test_it_follows_renames_removals_and_refits():
    setup = chest(CANCER | {"variable": "dysp"}).setup
    renamed = rename_state(rename_variable(setup, "dysp", "breath"), "breath", "yes", "short")
    assert renamed.must_not_miss == (MustNotMiss(Condition("breath", ("short",)), 0.02),)
    without = remove_variable(setup, "dysp")
    assert without.must_not_miss == ()
    assert with_settings_kept(setup, replace(setup, must_not_miss=()))[0].must_not_miss == setup.must_not_miss
    refitted, remarks = with_settings_kept(setup, without)
    assert refitted.must_not_miss == ()
    assert any("which must not be missed (the variable was removed)" in remark for remark in remarks)


def test_a_saved_case_keeps_it_and_is_listed_with_it(liver, tmp_path):
    workup.assess(liver, save=tmp_path / "a.workup")
    assert workup.open_case(tmp_path / "a.workup").setup.must_not_miss == liver.setup.must_not_miss
    assert workup.cases(tmp_path).to_dict()["cases"][0]["warnings"] == ["Carcinoma 16% (above 15%)"]


@pytest.fixture(params=[True, False], ids=["with the SDP", "out of reach"])
def reachable(request, monkeypatch):
    def refuse(*arguments, **keywords):
        raise workup.TooLarge("Too wide.")

    if not request.param:
        monkeypatch.setattr(engine, "sdp_estimates", refuse)
    return request.param


def test_reports_batches_and_advise_carry_it(reachable, tmp_path):
    case, figure = chest(), "Lung 5.5% (above 2%)"
    for kind in ("txt", "csv", "html", "json"):
        workup.report(case, tmp_path / f"r.{kind}")
    for kind in ("txt", "csv", "html"):
        assert figure in (tmp_path / f"r.{kind}").read_text(encoding="utf-8")
    assert json.loads((tmp_path / "r.json").read_text())["must_not_miss"][0]["test"] == "xray"
    (tmp_path / "t.csv").write_text("id,xray,asia\n1,,no\n2,no,no\n")
    frame = workup.batch(case, tmp_path / "t.csv").to_frame()
    assert frame["Must not be missed"].fillna("").tolist() == [figure, ""]
    if not reachable:
        with pytest.raises(workup.TooLarge, match=r"Too wide\. Must not be missed: Lung"):
            workup.assess(case)
