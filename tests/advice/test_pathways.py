"""Pathways against plain recursion over the full joint."""

import random
from collections import Counter
from dataclasses import replace

import pytest

import workup
from brute_force import Truth, grouped, mass
from random_cases import random_case, random_stopping_case
from workup.advice.limits import LIMITS
from workup.advice.pathways.annotated import annotate
from workup.advice.pathways.from_plan import planned_pathway
from workup.evaluation.simulation.compare import comparison
from workup.model.pathway import Pathway
from workup.model.rules import FaultsRule, ThresholdRule

SEEDS = range(80)


def any_case(seed):
    return (
        random_stopping_case(seed, ("sdp", "posterior", "value")[seed % 3]) if seed % 2 else random_case(seed)
    )


def random_pathway(rng, truth, known=()):
    tests = [t for t in truth.remaining if t not in dict(known) and not truth.waits_for(t, known)]
    if not tests or len(known) > 3 or (known and rng.random() < 0.3):
        return Pathway(decision=rng.choice([None, rng.choice(truth.actions)]))
    test = rng.choice(tests)
    states = truth.network[test].states
    return Pathway(test, {s: random_pathway(rng, truth, (*known, (test, s))) for s in states})


def ends(truth, pathway, worlds, known=()):
    if pathway.test is None:
        yield dict(known), pathway.decision or truth.decide(worlds), worlds
        return
    for (state,), some in grouped(worlds, [pathway.test]).items():
        yield from ends(truth, pathway.results[state], some, (*known, (pathway.test, state)))


def compared(case, criteria=(), cases=None, limits=LIMITS, **more):
    *_, result = comparison(case, criteria, cases, 1, limits, **more)
    return result


@pytest.mark.parametrize("seed", SEEDS)
def test_any_pathway_has_the_figures_of_plain_recursion(seed):
    truth = Truth(case := any_case(seed))
    pathway, rule = random_pathway(random.Random(seed), truth), case.setup.rule
    annotated = annotate(case, pathway)
    found, condition = {end.path: end for end in annotated.ends}, annotated.condition
    expected, uses = Counter(), Counter()
    for known, decision, worlds in ends(truth, pathway, truth.worlds):
        end, share = found.pop(tuple(known.values())), mass(worlds)
        having = mass([pair for pair in worlds if pair[0][condition.variable] in condition.states])
        harm = sum(truth.tests[test].harm for test in known if test not in case.pending)
        figures = (share, having / share, truth.cost(*known), harm)
        assert (end.share, end.probability, end.cost, end.harm) == pytest.approx(figures)
        assert end.decision == decision
        uses.update(dict.fromkeys(known, share))
        expected.update(cost=share * end.cost, harm=share * harm)
        for world, weight in worlds:
            final = truth.decide(truth.futures[tuple(world[test] for test in truth.remaining)])
            expected.update(loss=weight * truth.loss(decision, world), agreement=weight * (final == decision))
            if isinstance(rule, ThresholdRule):
                has, zone = world[condition.variable] in condition.states, rule.actions.index(decision)
                top = len(rule.thresholds)
                kinds = {"missed": has and zone == 0, "false_alarms": not has and zone == top}
                kinds["undecided"] = 0 < zone < top
            elif isinstance(rule, FaultsRule):
                present = {fault.variable for fault in rule.faults if world[fault.variable] in fault.states}
                absent = {fault.variable for fault in rule.faults} - present
                kinds = {"missed": len(present - {decision}), "false_alarms": decision in absent}
            else:
                kinds = {}
            expected.update({kind: weight * count for kind, count in kinds.items()})
    assert not found
    result = compared(case, pathways={"own": pathway}).to_dict()["policies"]["own"]
    assert result["exact"]
    for key, value in expected.items():
        got = result[key] if key in result else result["per_1000"][key] / 1000
        assert got == pytest.approx(value, abs=1e-9), key
    assert result["uses"] == pytest.approx({test: uses[test] for test in truth.remaining})


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_the_plan_as_a_pathway_has_its_total_and_nothing_beats_the_frontier(seed):
    case = any_case(seed)
    pathways = {"own": planned_pathway(case)}
    result = compared(case, ["plan"], pathways=pathways, with_frontier=True)
    own = result.policies["own"]
    assert own.total.value == pytest.approx(result.policies["plan"].total.value, abs=1e-7)
    for point in result.frontier:
        assert point.optimal
        for other in (own, *(another.result for another in result.frontier)):
            total = other.loss.value + point.loss_per_cost * (other.cost.value + other.harm.value)
            assert point.result.total.value <= total + 1e-7 * max(1, abs(total))
        if case.setup.stop_rule == "value" and point.loss_per_cost == pytest.approx(case.setup.loss_per_cost):
            assert point.result.total.value == pytest.approx(own.total.value)


def test_drawn_cases_and_a_sampled_frontier_come_near_the_exact_figures():
    case = workup.open_case("example:blue-baby")
    more = {"pathways": {"own": planned_pathway(case)}, "with_frontier": True}
    exact = compared(case, **more)
    drawn = compared(case, cases=400, limits=replace(LIMITS, rollout_ops=0), **more)
    for key in ("cost", "missed"):
        estimate = drawn.policies["own"].per_1000()[key]
        assert estimate.low < exact.policies["own"].per_1000()[key].value < estimate.high
    for point, best in zip(drawn.frontier, exact.frontier, strict=True):
        assert not point.optimal
        assert not point.result.cost.exact
        worth = point.result.loss.value + best.loss_per_cost * point.result.cost.value
        assert worth == pytest.approx(best.result.total.value, rel=0.1)


def test_a_large_one_is_cut_at_its_rarest_branches():
    case = workup.open_case("example:blue-baby")
    whole = annotate(case, planned_pathway(case))
    shares = {node.path: node.share for node in whole.root.walk()}
    for most in (10, 20):
        small = annotate(case, planned_pathway(case, most))
        nodes = list(small.root.walk())
        cut = [shares[node.path] for node in nodes if node.pathway.cut]
        assert len(nodes) <= most < len(shares)
        assert max(cut) <= min(node.share for node in nodes if node.test)
        assert small.share_cut + small.share_unfinished == pytest.approx(sum(cut))


def test_branches_merge_only_if_they_go_on_alike_and_the_budget_is_marked_where_it_runs_out():
    case = workup.open_case("example:slides-selection")
    case = case.with_setup(replace(case.setup, stop=replace(case.setup.stop, budget=1)))
    first, second = (case.setup.network[name] for name in ("S1", "S2"))
    pathway, actions = Pathway().with_test((), first), case.setup.losses.actions
    for state in first.states:
        pathway = pathway.with_test((state,), second)
        for result, action in zip(second.states, actions * 2, strict=False):
            pathway = pathway.with_decision((state, result), action)
    root = annotate(case, pathway).root
    assert [list(group) for group in root.merged_branches()] == [list(first.states)]
    assert [node.test for node in root.walk() if node.budget_runs_out] == ["S2", "S2"]
    changed = pathway.with_decision((first.states[0], second.states[0]), actions[1])
    assert len(annotate(case, changed).root.merged_branches()) == 2
