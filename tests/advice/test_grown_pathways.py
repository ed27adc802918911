"""A pathway from a plan that is not exact is grown on, and then comes to what the plan states."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pytest

import workup
from diagnosis_tables import from_matrix
from small_cases import case_of, sign, threshold
from workup.advice.decision import decide
from workup.advice.futures import sample_futures
from workup.advice.limits import LIMITS
from workup.advice.pathways import from_plan as growing
from workup.advice.pathways.annotated import annotate
from workup.advice.planning import continuation
from workup.advice.preposterior import Preposterior
from workup.advice.sdp.bounds import sdp_bounds
from workup.inference.cancelling import followed_by
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.setup import StopRules
from workup.wording.flowchart import plan_flowchart

RULES = {
    "sdp": (threshold(0.5), StopRules(0.9)),
    "posterior": (threshold(0.1, 0.9), StopRules(rule="posterior")),
    "value": (threshold(0.5), StopRules(rule="value", loss_per_cost=0.004)),
}


def many_signs(rule):
    variables = [sign(f"T{i}", 0.8 - i / 400, 0.25 + i / 500) for i in range(50)]
    tests = [Test(variable.name, 1 + i / 20) for i, variable in enumerate(variables)]
    return replace(case_of(0.4, variables, RULES[rule][0], tests, stop=RULES[rule][1]), futures=1500)


def many_diagnoses():
    chances = np.random.default_rng(0).choice([0.02, 0.8], (40, 16), p=[0.75, 0.25])
    diagnoses = Variable("D", tuple(f"d{i}" for i in range(16)), (), np.full(16, 1 / 16))
    findings = [Variable(f"F{i}", ("+", "-"), ("D",), np.c_[p, 1 - p]) for i, p in enumerate(chances)]
    return workup.new_case(
        Network([diagnoses, *findings]),
        decision={"rule": "most-probable", "target": "D"},
        tests={finding.name: 1 for finding in findings},
        stop={"rule": "value", "loss_per_cost": 0.02},
    )


def total_of(annotated):
    setup = annotated.case.setup
    if setup.stop_rule != "value":
        return sum(end.share * end.cost for end in annotated.ends)
    ends = ((end, setup.losses.expected(end.belief).min()) for end in annotated.ends)
    return sum(end.share * (loss + setup.loss_per_cost * end.cost) for end, loss in ends)


@pytest.mark.parametrize("kind", [*RULES, "many diagnoses"])
def test_under_one_case_in_a_hundred_is_left_open_and_the_total_is_the_plans(kind):
    case = many_signs(kind) if kind in RULES else many_diagnoses()
    plan = workup.assess(case, "plan").plan
    assert not plan.exact
    assert any(level.unfinished.any() for level in plan.tree.tree.reached)
    grown = annotate(case, growing.from_plan(plan))
    assert grown.share_cut + grown.share_unfinished < 0.01
    assert plan.value.low < total_of(grown) < plan.value.high
    assert grown.pathway == growing.planned_pathway(case)


def test_at_the_limit_of_nodes_the_rarest_branches_are_the_open_ones():
    case = many_signs("posterior")
    grown = annotate(case, growing.planned_pathway(case, most_nodes=101))
    nodes = list(grown.root.walk())
    assert len(nodes) == 101
    assert grown.share_cut > 0.01
    cut = max(node.share for node in nodes if node.pathway.cut)
    assert cut <= min(node.share for node in nodes if node.test) + 1e-12


def test_at_the_limit_of_work_the_command_says_how_much_is_left_open(monkeypatch, tmp_path):
    monkeypatch.setattr(growing, "LIMITS", replace(LIMITS, pathway_ops=1e6))
    (remark,) = workup.pathway(many_signs("sdp"), tmp_path / "plan.json").remarks
    assert "of cases reach a branch that is cut" in remark


def test_a_mixture_of_many_patient_types_is_planned_on_exact_posteriors_whatever_the_sample():
    rng = np.random.default_rng(0)
    types = Variable("Type", tuple(f"t{i}" for i in range(12)), ("D",), np.repeat(np.eye(2), 6, axis=1) / 6)
    chances = rng.uniform(0.1, 0.9, (30, 12))
    findings = [Variable(f"F{i}", ("+", "-"), ("Type",), np.c_[p, 1 - p]) for i, p in enumerate(chances)]
    case = workup.new_case(
        Network([Variable("D", ("yes", "no"), (), np.array([0.4, 0.6])), types, *findings]),
        decision={"rule": "most-probable", "target": "D"},
        tests={finding.name: 1 for finding in findings},
        stop={"rule": "value", "loss_per_cost": 0.02},
    )
    plan = workup.assess(case, "plan").plan
    assert plan.value == workup.assess(case, "plan", futures=700).plan.value
    assert total_of(annotate(case, growing.from_plan(plan))) == pytest.approx(plan.value.value, rel=0.03)


@pytest.mark.parametrize("floor", [0, 0.02])
def test_the_bounds_hold_the_exact_sdp_and_tell_most_states_from_the_level(floor):
    rng = np.random.default_rng(1)
    chances = {f"F{i}": row for i, row in enumerate(rng.choice([floor, 0.9, 1 - floor], (11, 10)))}
    case = from_matrix([f"d{i}" for i in range(10)], chances, rng.dirichlet([2] * 10))
    preposterior, told = Preposterior(decide(case)), []
    tests, bounds = preposterior.relevant_tests, sdp_bounds(preposterior)
    for future in sample_futures(preposterior, 30, rng).results.T.astype(int):
        state = np.where(rng.random(len(tests)) < 0.4, future, -1)
        found = {test: ("yes", "no")[i] for test, i in zip(tests, state, strict=True) if i >= 0}
        now = workup.assess(case.observe_all(found))
        (low,), (high,) = bounds.of(state[None], now.current.belief[:, None], np.array([now.current.action]))
        assert low - 1e-9 <= now.to_dict()["sdp"]["value"] <= high + 1e-9
        told.append(high < 0.95 or low >= 0.95)
    assert np.mean(told) > 0.5


def test_rare_ends_that_rest_on_few_futures_still_meet_the_level_on_average(monkeypatch):
    monkeypatch.setattr(continuation, "_FUTURES_OF_ALL_CASES", 0)
    case = many_signs("sdp")
    whole = growing.planned_pathway(case)
    ends = [end for end in annotate(case, whole).ends if not end.open_end]
    shares = np.array([end.share for end in ends])
    drawn = np.random.default_rng(0).choice(len(ends), 25, p=shares / shares.sum())
    cases = (reduce(lambda one, step: one.observe(*step), whole.steps(ends[i].path), case) for i in drawn)
    assert np.mean([workup.assess(one).to_dict()["sdp"]["value"] for one in cases]) > 0.9


def test_only_a_whole_pathway_reports_progress_and_a_preview_grows_little():
    assessment, shares = workup.assess(many_signs("posterior"), "plan"), []
    with followed_by(shares.append):
        assert len(list(plan_flowchart(assessment).annotated.root.walk())) <= 400
        assert shares == []
        growing.from_plan(assessment.plan)
    assert shares == sorted(shares)
    assert 0 < shares[-1] <= 1


def test_growth_ends_once_little_is_open_but_work_ups_past_the_longest_path(monkeypatch):
    monkeypatch.setattr(growing, "MOST_TESTS_ON_A_PATH", 9)
    case = many_signs("posterior")
    cut = [end for end in annotate(case, growing.planned_pathway(case)).ends if end.open_end]
    assert sum(end.share for end in cut if len(end.path) == 9) > 0.01
    assert 0 < sum(end.share for end in cut if len(end.path) < 9) < 0.01


@pytest.mark.parametrize("rule", ["posterior", "value"])
def test_rounds_go_on_beyond_the_tree_and_come_to_the_plans_total(rule):
    case = many_signs(rule)
    tests = tuple(replace(test, takes=60) for test in case.setup.tests)
    case = case.with_setup(replace(case.setup, tests=tests, stop=replace(case.setup.stop, cost_per_hour=2)))
    plan = workup.assess(case, "plan").plan
    grown = annotate(case, growing.from_plan(plan))
    assert grown.root.order == plan.order_now
    assert any(len(node.order) > 1 and len(node.path) > 6 for node in grown.root.walk())
    assert grown.share_cut + grown.share_unfinished < 0.01
    waiting = sum(end.share * case.setup.waiting_cost(end.minutes) for end in grown.ends)
    assert plan.value.low < total_of(grown) + waiting * (case.setup.stop.loss_per_cost or 1) < plan.value.high
