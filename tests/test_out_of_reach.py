"""Where the SDP is out of reach, everything that needs no futures is still given."""

import json
from dataclasses import replace

import numpy as np
import pytest

import workup
from random_cases import random_case
from small_cases import case_of, signs
from workup.advice.decision import decide
from workup.advice.out_of_reach import one_step_ahead
from workup.advice.preposterior import Preposterior
from workup.launch import main
from workup.model.rules import LossRule

LIVER = "example:liver-pbc"


def printed(found):
    return " ".join(block for block in found.summary() if isinstance(block, str))


def test_all_that_needs_no_futures_is_as_in_the_whole_advice(request):
    case = workup.open_case(LIVER).observe("itching", "present")
    whole = workup.assess(case, futures=1000).to_dict()
    assert workup.assess(case, futures=1000, partial=True).to_dict() == whole
    request.getfixturevalue("no_sampling")
    part = workup.assess(case, partial=True).to_dict()
    for test in whole["tests"]:
        test["scores"] |= {"ec2": None, "esdp": None}
    whole["instruction"]["text"] = whole["instruction"]["text"].replace("could", "might")
    whole["other_stop_rules"]["joint_voi"] = None
    gains = {test["name"]: test["scores"]["effecxtive"] for test in whole["tests"]}
    assert part == whole | {
        "sdp": None,
        "final_decisions": None,
        "stop": False,
        "no_sdp": "The network is too wide to follow the futures of this many tests.",
        "most_telling": sorted(gains, key=gains.get, reverse=True)[:6],
    }
    assert workup.assess(case, over=part["most_telling"]).sdp.exact


@pytest.mark.parametrize("seed", range(30))
def test_tests_taken_in_halves_have_the_same_joint(seed, monkeypatch):
    current, real = decide(random_case(seed)), Preposterior._joint
    whole = Preposterior(current)

    def one_at_most(self):
        if len(self.tests) > 1:
            raise workup.TooLarge("Too wide.")
        return real(self)

    monkeypatch.setattr(Preposterior, "_joint", one_at_most)
    np.testing.assert_allclose(one_step_ahead(current).joint, whole.joint, atol=1e-12)


@pytest.mark.parametrize("criterion", ["ec2", "esdp", "plan", "voi"])
def test_a_criterion_that_needs_futures_has_a_stand_in(no_sampling, criterion):
    found = workup.assess(LIVER, criterion, partial=True)
    ranking = "voi" if criterion == "voi" else "effecxtive"
    figures = found.to_dict()
    assert (figures["criterion"], figures["ranked_by"]) == (criterion, ranking)
    assert "plan" not in figures
    assert list(found.to_frame().index) == [t.name for t in workup.assess(LIVER, ranking, partial=True).tests]
    assert ("Like the SDP" in printed(found)) == (criterion != "voi")
    assert "sdp=None" in repr(found)


@pytest.mark.parametrize(
    ("stop", "reason"),
    [
        ({"sdp": 0.5}, None),
        ({"rule": "posterior", "posterior": 0.99}, None),
        ({"rule": "posterior", "posterior": 0.9}, "threshold-crossed"),
        ({"rule": "value", "loss_per_cost": 0.001}, None),
        ({"budget": 0.5}, "budget-spent"),
    ],
)
def test_it_stops_only_for_a_reason_that_needs_no_futures(no_sampling, stop, reason):
    wide = case_of(0.95, signs(60, 0.6, 0.4))
    case = replace(wide, setup=replace(wide.setup, stop=replace(wide.setup.stop, **stop)))
    found = workup.assess(case, partial=True)
    figures = found.to_dict()
    assert (figures["sdp"], figures["stop"], figures["stop_reason"]) == (None, reason is not None, reason)
    assert printed(found).count(found.no_sdp) == 1


def test_a_decision_that_is_best_in_every_state_is_settled(no_sampling):
    rule = LossRule("D", {"treat": {"+": 0, "-": 1}, "wait": {"+": 2, "-": 2}})
    found = workup.assess(case_of(0.5, signs(60, 0.6, 0.4), rule), partial=True)
    assert found.to_dict()["stop_reason"] == "settled"
    assert "No results could change it." in printed(found)


def test_the_command_refuses_unless_it_is_partial(no_sampling, capsys, tmp_path):
    assert main(["advise", LIVER]) == 2
    assert "too wide" in capsys.readouterr().err
    assert main(["advise", LIVER, "--partial", "--json", "--save", str(tmp_path / "c.workup")]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["sdp"], figures["stop"]) == (None, False)
    assert main(["advise", str(tmp_path / "c.workup"), "--partial"]) == 0
    text = capsys.readouterr().out
    assert f"--over {','.join(figures['most_telling'])}" in text
    assert "Exp. SDP" not in text


def test_reports_and_comparisons_have_the_ranking_and_the_reason(no_sampling, tmp_path):
    case = workup.open_case(LIVER).observe("itching", "present")
    found = workup.assess(case, partial=True)
    best = case.setup.network[found.next_test.name].label
    for kind in ("txt", "html", "json", "csv"):
        workup.report(case, tmp_path / f"r.{kind}")
        text = (tmp_path / f"r.{kind}").read_text(encoding="utf-8")
        assert kind in ("txt", "csv") or found.no_sdp in text
        assert f"Next: {best}" in text or kind == "html"
        assert best in text
    assert "the 6 most telling tests" in (tmp_path / "r.html").read_text(encoding="utf-8")
    figures = json.loads((tmp_path / "r.json").read_text())
    assert (figures["sdp"], figures["problem"]) == (None, found.no_sdp)
    assert figures["tests"] == found.to_dict()["tests"]
    assert figures["reasons"]
    side = workup.compare(case, LIVER).to_dict()["first"]
    assert (side["advice"], side["problem"], side["next_test"]) == (None, found.no_sdp, best)
