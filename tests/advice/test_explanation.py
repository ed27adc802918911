import math
from dataclasses import replace

import numpy as np
import pytest

from brute_force import Truth, grouped, mass, worlds
from random_cases import random_case
from small_cases import case_of, sign, signs, threshold, with_results
from workup.advice.assessment import assess
from workup.advice.explaining import leave_one_out
from workup.advice.explaining.explanation import explain
from workup.advice.explaining.impact import Measure
from workup.advice.method import Method
from workup.inference.cancelling import checked_by
from workup.model.conditions import Condition
from workup.model.errors import WorkupError
from workup.model.rules import FaultsRule, LossRule, ThresholdRule


def why(case):
    return explain(assess(case))


def filled(seed):
    """A random case with further findings, so that there is something to leave out."""
    case = random_case(seed)
    world, _ = worlds(case.setup.network, case.findings)[0]
    return with_results(case, [(name, world[name]) for name in case.remaining[:2]])


def without(case, finding):
    return replace(case, findings=tuple(f for f in case.findings if f != finding))


def chance_of(truth, condition):
    return sum(truth.posterior(condition.variable)[state] for state in condition.states)


@pytest.mark.parametrize("seed", range(80))
def test_leaving_out_each_finding_agrees_with_brute_force(seed):
    case = filled(seed)
    explanation, network = why(case), case.setup.network
    decision = Truth(case).decision
    assert {impact.finding for impact in explanation.impacts} == set(case.findings)
    for impact in explanation.impacts:
        truth = Truth(without(case, impact.finding))
        if explanation.measure is Measure.FOCUS:
            value = chance_of(truth, explanation.current.query_condition)
        elif explanation.measure is Measure.LIKELIEST:
            value = max(chance_of(truth, fault) for fault in case.setup.rule.faults)
        else:
            losses = truth.expected_losses(truth.worlds)
            own = losses.pop(truth.actions.index(decision))
            value = min(losses) - own
        assert impact.without == pytest.approx(value, abs=1e-9)
        assert impact.decision_without == truth.decision
        assert impact.decisive == (truth.decision != decision)

    def measure(findings):
        apart = sum(math.log(mass(worlds(network, [finding]))) for finding in findings)
        return apart - math.log(mass(worlds(network, findings)))

    if len(case.findings) > 1:
        assert explanation.conflict.measure == pytest.approx(measure(case.findings), abs=1e-9)
        left = {finding: measure(without(case, finding).findings) for finding in case.findings}
        assert set(explanation.conflict.odd) == {f for f in left if left[f] < min(left.values()) + 1e-9}


@pytest.mark.parametrize("seed", range(60))
def test_upsets_and_the_sweep_agree_with_brute_force(seed):
    case = random_case(seed)
    explanation, truth, rule = why(case), Truth(case), case.setup.rule
    expected = {
        (test, state, truth.decide(group), test in case.pending): mass(group)
        for test in truth.remaining
        for (state,), group in grouped(truth.worlds, [test]).items()
        if truth.decide(group) != truth.decision
    }
    found = {(u.test, u.state, u.decision, u.pending): u.chance for u in explanation.flips}
    assert found == pytest.approx(expected)
    assert list(found.values()) == sorted(found.values(), reverse=True)
    sweep = explanation.sweep
    assert (sweep is not None) == isinstance(rule, ThresholdRule)
    if sweep:
        present = sweep.thresholds.tolist().index(sweep.present)
        for index in [present, *np.flatnonzero(abs(sweep.thresholds - 0.5) < 0.49)[3::23]]:
            moved = tuple(sweep.thresholds[index] if t == sweep.present else t for t in rule.thresholds)
            if index == present or abs(sweep.thresholds[index] - explanation.now) > 1e-8:
                then = Truth(case.with_setup(replace(case.setup, rule=replace(rule, thresholds=moved))))
                assert sweep.sdps[index] == pytest.approx(then.sdp, abs=1e-9)
                assert sweep.actions[int(index >= sweep.flipped)] == then.decision


@pytest.mark.parametrize(
    ("rule", "direction"),
    [
        (threshold(0.2), 1),
        (threshold(0.9), -1),
        (threshold(0.1, 0.9), 0),
        (LossRule("D", {"treat": {"+": 0, "-": 1}, "wait": {"+": 9, "-": 0}}), 1),
        (LossRule("D", {"treat": {"+": 0, "-": 1}, "wait": {"+": 9, "-": 0}, "x": {"+": 0.2, "-": 0.2}}), 0),
        (FaultsRule((Condition("D", ("+",)),), 0.9), -1),
    ],
)
def test_which_way_is_for_the_decision(rule, direction):
    explanation = why(case_of(0.3, signs(2, 0.8, 0.2), rule).observe("T0", "+"))
    (impact,) = explanation.impacts
    assert impact.shift == pytest.approx(0.24 / 0.38 - 0.3)
    assert explanation.direction == direction


def test_a_slight_disagreement_raises_no_warning_and_a_strong_one_names_the_odd_one_out():
    slight = why(with_results(case_of(0.5, signs(2, 0.6, 0.4)), [("T0", "+"), ("T1", "-")])).conflict
    assert slight.measure == pytest.approx(math.log(0.25 / 0.24))
    assert not slight.warns
    case = case_of(0.5, [*signs(2, 0.9, 0.1), sign("X", 0.99, 0.01)])
    strong = why(with_results(case, [("T0", "+"), ("X", "-"), ("T1", "+")])).conflict
    assert strong.warns
    assert [finding.variable for finding in strong.odd] == ["X"]


@pytest.mark.parametrize(
    ("prior", "line", "borderline"),
    [(0.63, 0.6, True), (0.72, 0.6, False), (0.018, 0.02, True), (0.005, 0.02, False), (0.05, 0.02, False)],
)
def test_borderline_is_relative_to_the_threshold(prior, line, borderline):
    implied = LossRule("D", {"no": {"+": 1 - line, "-": 0}, "yes": {"+": 0, "-": line}})
    for rule in (threshold(line), implied):
        assert why(case_of(prior, signs(1, 0.8, 0.2), rule)).closeness.borderline == borderline


def test_a_sampled_sweep_passes_through_an_exact_sdp():
    assessment = assess(case_of(0.4, signs(20, 0.6, 0.4), threshold(0.2, 0.7)))
    sweep = explain(assessment).sweep
    assert assessment.method is Method.MEET_IN_THE_MIDDLE
    assert not sweep.exact
    assert sweep.sdps[sweep.thresholds == 0.2] == pytest.approx([assessment.sdp.value], abs=1e-12)


def test_a_finding_that_the_rule_needs_is_not_left_out(monkeypatch):
    decide = leave_one_out.decide

    def needing_t0(case):
        if "T0" not in case.findings_by_name:
            raise WorkupError("Enter T0 first.")
        return decide(case)

    monkeypatch.setattr(leave_one_out, "decide", needing_t0)
    explanation = why(with_results(case_of(0.5, signs(3, 0.8, 0.2)), [(f"T{i}", "+") for i in range(3)]))
    assert [impact.finding.variable for impact in explanation.impacts] == ["T1", "T2"]
    assert explanation.conflict.measure == pytest.approx(math.log(0.68**2 / 0.52))


def test_250_findings_take_a_few_eliminations_rather_than_one_each():
    results = [(f"T{i}", "+" if i <= 125 else "-") for i in range(250)]
    assessment, checks = assess(with_results(case_of(0.5, signs(251, 0.9, 0.1)), results)), []
    with checked_by(lambda: checks.append(1)):
        explanation = explain(assessment)
    assert 250 <= len(checks) < 20 * 250
    assert explanation.now == pytest.approx(81 / 82)
    assert explanation.impacts[0].without == pytest.approx(0.9)
