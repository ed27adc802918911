"""`simulate`, `validate` and `batch` with repairs, and with a price on waiting."""

import csv
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workup
from machines import machine
from repair_cases import torch, ward
from workup.advice.limits import LIMITS
from workup.advice.many_cases import Assessor
from workup.evaluation.runner import advising
from workup.evaluation.simulation import listed
from workup.evaluation.simulation.compare import comparison, drawn_episodes
from workup.model.errors import WorkupError
from workup.model.findings import Finding
from workup.model.rules import MostProbableRule
from workup.wording import validation as validation_words
from workup.wording.comparison import frontier_sentence

FIGURES = ("cost", "harm", "takes", "tests", "total")


def followed(case, criterion):
    """The exact figures of doing what each instruction says."""
    setup, advice = case.setup, workup.assess(case, criterion)
    if advice.stop:
        loss = {"value": advice.current.expected_loss, "fixed": 0 if case.fixed_by else setup.stop.give_up}
        return Counter(total=loss.get(setup.stop_rule, 0), fixed=bool(case.fixed_by))
    tests = advice.wait_for or advice.order_now
    new = [setup.test(name) for name in tests if name not in case.pending]
    cost, harm, takes = case.cost(*tests), sum(t.harm for t in new), max((t.takes for t in new), default=0)
    total = cost + harm + takes * setup.stop.cost_per_hour / 60
    figures = Counter(cost=cost, harm=harm, takes=takes, tests=len(tests), total=total)
    for results, chance in np.ndenumerate(case.inference.joints([tests])[0]):
        if chance > 0:
            shown = {test: setup.network[test].states[i] for test, i in zip(tests, results, strict=True)}
            onward = followed(case.observe_all(shown), criterion)
            figures.update({name: chance * value for name, value in onward.items()})
    return figures


def pathway_file(folder, tree):
    (path := folder / "own.json").write_text(json.dumps({"workup_pathway": 1, "tree": tree}))
    return path


def table_of(case, count, keep=lambda name: True):
    network = case.setup.network
    return pd.DataFrame(
        {name: one.describe(network[name].states) for name, one in episode.results.items() if keep(name)}
        | episode.truth
        for episode in drawn_episodes(case, count)
    )


CASES = {
    "repairs": torch,
    "a cheap last resort": lambda: torch(give_up=12),
    "repairs within a budget": lambda: torch(budget=13),
    "repairs and waiting": lambda: torch(cost_per_hour=30),
    "a repair has failed": lambda: torch().observe("new_battery", "failed"),
    "rounds": ward,
    "dear rounds": lambda: ward(600),
    "rounds to the SDP": lambda: ward(600, rule="sdp", sdp=0.97),
    "a round under way": lambda: ward(600).with_pending("marker").with_pending("count"),
}


@pytest.mark.parametrize("criterion", ["plan", "infogain", "ec2"])
@pytest.mark.parametrize("name", CASES)
def test_exact_and_sampled_figures_are_those_of_following_the_advice(name, criterion):
    case = CASES[name]()
    expected = followed(case, criterion)
    exact, sampled = (workup.simulate(case, criterion, cases=n).policies[criterion] for n in (None, 4000))
    for key in (*FIGURES, *["fixed"] * bool(case.setup.repairs)):
        figure, estimate = getattr(exact, key), getattr(sampled, key)
        assert figure.exact
        assert not estimate.exact
        assert figure.value == pytest.approx(expected[key], abs=1e-9), key
        assert abs(estimate.value - figure.value) <= estimate.high - estimate.low + 1e-9, key


def test_a_pathway_of_repairs_gives_up_where_it_ends(tmp_path):
    bulb = {"test": "new_bulb", "results": {"fixed": {}, "failed": {}}}
    path = pathway_file(tmp_path, {"test": "new_battery", "results": {"fixed": {}, "failed": bulb}})
    found = workup.simulate(torch(), pathway=path).to_dict()
    own, fixed = found["policies"]["own"], 0.41 + 0.3 * 0.95
    assert (own["fixed"], own["gives_up"]) == pytest.approx((fixed, 1 - fixed))
    assert own["loss"] == pytest.approx(40 * (1 - fixed))
    assert own["total"] == pytest.approx(2 + 0.59 * 9 + 40 * (1 - fixed))
    assert own["uses"] == pytest.approx(
        {"glow": 0, "filament": 0, "new_battery": 1, "new_bulb": 0.59, "new_switch": 0}
    )
    assert own["accuracy"] == pytest.approx(fixed + 0.2)
    assert (own["agreement"], own["per_1000"]["missed"], found["frontier"]) == (None, None, [])
    sampled = workup.simulate(torch(), pathway=path, cases=2000).policies["own"].total
    assert sampled.low < own["total"] < sampled.high


@pytest.mark.parametrize("cases", [None, 50])
def test_a_pathways_round_is_paid_whole_and_waited_for_once(tmp_path, cases):
    count = {"test": "count", "results": {"raised": {}, "normal": {}}}
    tree = {"test": "marker", "order": ["marker", "count"], "results": {"raised": count, "normal": {}}}
    own = workup.simulate(ward(90), pathway=pathway_file(tmp_path, tree), cases=cases).policies["own"]
    figures = own.cost, own.takes, own.waiting, own.tests
    assert [one.value for one in figures] == pytest.approx([6 + 15 + 7, 60, 90, 2])
    assert own.total.value == pytest.approx(own.loss.value + 28 + 90)
    assert [cost for cost, _ in own.curve] == pytest.approx([0, 28])


def test_a_fixed_case_costs_nothing_more():
    for cases in (None, 10):
        found = workup.simulate(torch().observe("new_bulb", "fixed"), ["plan", "voi", "random"], cases=cases)
        assert {(one.total.value, one.fixed.value) for one in found.policies.values()} == {(0, 1)}


def test_a_tree_too_large_to_list_is_sampled_and_said_to_be(monkeypatch):
    monkeypatch.setattr(listed, "MOST_NODES", 3)
    found = workup.simulate(torch(), ["plan", "infogain"])
    assert [one.total.exact for one in found.policies.values()] == [True, False]
    assert "Exact, except Information gain, which is estimated from 200 simulated cases" in found.basis


def test_a_plan_past_the_optimum_costs_what_following_it_does():
    case = machine(0, causes=8, repairs=9, tests=2)
    assert not workup.assess(case).plan.optimal
    total = workup.simulate(case, "plan").policies["plan"].total
    assert (total.value, total.exact) == (pytest.approx(followed(case, "plan")["total"]), True)


def test_no_tree_is_listed_where_the_plans_is_too_wide():
    case = machine(0, causes=60, repairs=60, tests=30)
    with advising([case], ["plan", "infogain"], cores=1) as adviser:
        assert list(listed.listed_results(case, ["plan", "infogain"], adviser)) == []


def test_the_text_on_repairs_gives_their_cost_and_no_mistakes(tmp_path):
    found = workup.simulate(torch(), ["plan", "uncertainty"], output=tmp_path / "out.csv")
    total = workup.assess(torch()).plan.value.value
    assert (text := found.summary()[0]).startswith(
        f"Look-ahead has the lowest expected cost of repair: {total:.4g}, against"
    )
    assert text.endswith("It fixes 84% of cases.")
    assert "Wrong" not in found._repr_html_()
    assert "Agrees" not in found._repr_html_()
    row = next(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    parts = (float(row[f"{name} per 1,000 cases"]) for name in ("Cost", "Last resort"))
    assert sum(parts) == pytest.approx(float(row["Total per 1,000 cases"])) == 1000 * total
    assert found.to_frame().loc["plan", "total"] == pytest.approx(total)


def test_rounds_decide_sooner_and_the_frontier_counts_the_wait():
    found = workup.simulate(ward(), ["plan", "infogain"])
    plan, single = found.policies.values()
    assert plan.takes.value < single.takes.value
    assert "Look-ahead decides soonest: in 1.8 h." in found.summary()[0]
    assert "Mean time to a decision (h)" in found._repr_html_()
    (own,) = (point for point in found.frontier if point.loss_per_cost == 1)
    assert own.result.total.value == pytest.approx(plan.total.value)
    assert own.result.burden + own.result.loss.value == pytest.approx(plan.total.value)


def test_a_frontier_without_rounds_says_so():
    # Four tests have 3⁴ partial results one at a time, and 4⁴ in rounds.
    *_, found = comparison(
        ward(), ["plan"], limits=replace(LIMITS, frontier_partial_results=100), with_frontier=True
    )
    assert not any(point.optimal for point in found.frontier)
    assert "with one test at a time" in frontier_sentence(found)


def test_past_jobs_keep_their_recorded_repairs_and_draw_the_rest():
    case = torch()
    exact = workup.simulate(case, "plan").policies["plan"].total.value
    jobs = table_of(case, 1500, keep=lambda name: name not in case.setup.repairs)
    found = workup.simulate(case, "plan", table=jobs)
    assert found.policies["plan"].total.low < exact < found.policies["plan"].total.high
    assert any("drawn from the model" in remark for remark in found.remarks)
    assert not any("unavailable" in remark for remark in found.remarks)
    never = jobs.assign(**dict.fromkeys(case.setup.repairs, "failed")).query("cause != 'battery'")
    assert workup.simulate(case, "plan", table=never).policies["plan"].fixed.value == 0


def test_a_learned_model_with_repairs_is_refitted_for_the_jobs_that_it_has_seen(tmp_path):
    jobs = table_of(torch(), 200, keep=lambda name: name in ("glow", "filament"))
    workup.build(jobs, target="cause").save(path := tmp_path / "torch.toml")
    text = path.read_text("utf-8").replace("[stop]\n", '[stop]\nrule = "fixed"\ngive_up = 40\n')
    path.write_text(text + "\n[repairs]\nnew_battery = { cost = 2, fixes = { battery = 1.0 } }\n", "utf-8")
    found = workup.simulate(path, "plan", table=jobs)
    assert any("refitted in" in remark for remark in found.remarks)
    assert found.policies["plan"].fixed.value == pytest.approx((jobs["cause"] == "battery").mean(), abs=0.03)


def test_past_jobs_need_a_cause_that_fits_their_results():
    jobs = pd.DataFrame({"cause": ["battery", "bulb", "bulb"], "new_battery": "failed"})
    remarks = workup.simulate(torch(), "plan", table=jobs).remarks
    assert any("impossible with its cause" in remark for remark in remarks)
    with pytest.raises(WorkupError, match="must say which state of “Cause”"):
        workup.simulate(torch(), "plan", table=jobs.drop(columns="cause"))


def test_validation_says_why_it_does_not_score_repairs():
    with pytest.raises(WorkupError, match="ends in a fix instead"):
        workup.validate(torch(), table_of(torch(), 5))


def test_validation_follows_rounds_as_simulation_does():
    case = ward(600)
    table = table_of(case, 60)
    found, compared = workup.validate(case, table), workup.simulate(case, "plan", table=table)
    assert found.at_stop.takes == compared.policies["plan"].takes
    assert found.with_all.takes.value == pytest.approx(60 + 120)
    first = workup.assess(case).order_now
    assert len(first) > 1
    assert {tuple(s["test"] for s in row["path"] if s["round"] == 1) for row in found.to_dict()["rows"]} == {
        first
    }
    assert " + " in validation_words.path_text(found.paths[0])
    assert "Time to a decision" in found._repr_html_()


def test_batch_gives_each_job_its_repair():
    jobs = pd.DataFrame(
        [
            ("", "", ""),
            ("Fixed", "", ""),
            ("Still faulty", "failed", "failed"),
            ("failed", "", ""),
            ("fixed", "fixed", ""),
        ],
        columns=["Replace the battery", "new_bulb", "new_switch"],
    ).assign(job=list("abcde"))
    found = workup.batch(torch(), jobs)
    frame = found.to_frame()
    assert list(frame["Instruction is"][:3]) == ["repair", "decide", "escalate"]
    assert (frame["Next test"][0], frame["Chance of fixing"][0]) == (
        "Replace the battery",
        pytest.approx(0.41),
    )
    planned = [workup.assess(case).plan.value.value for case in (torch(), CASES["a repair has failed"]())]
    assert list(frame["Expected cost of repair"][:4]) == pytest.approx([planned[0], 0, 40, planned[1]])
    assert "impossible" in frame["Problem"][4]
    assert json.loads(json.dumps(found.to_dict()))["rows"][2]["cost_of_repair"]["value"] == 40


def test_batch_names_a_whole_round():
    case = ward(600)
    (row,) = workup.batch(case, pd.DataFrame({"id": ["a"], "marker": [""]})).rows
    advice = workup.assess(case)
    assert row.instruction.tests == advice.order_now
    assert row.next_test.split("; ") == [case.setup.network[name].label for name in advice.order_now]


@pytest.mark.parametrize("criterion", [None, "infogain"])
@pytest.mark.parametrize("make", [torch, lambda: ward(600, rule="sdp", sdp=0.99)])
def test_rows_solved_together_get_the_advice_of_assess(make, criterion):
    setup = make().setup
    if not setup.repairs:
        tests = tuple(replace(test, needs=()) for test in setup.tests)
        setup = replace(setup, tests=tests, rule=MostProbableRule("clot"))
    variables = [setup.network[test.name] for test in setup.tests[:3]]
    rows = dict(enumerate((Finding.result(one, state),) for one in variables for state in one.states))
    together = dict(Assessor(setup, criterion).assess(rows))
    assert len(together) == (len(rows) if criterion and not setup.repairs else 0)
    for row, found in together.items():
        alone = workup.assess(workup.Case(setup).enter(*rows[row]), criterion)
        assert (found.stopping.reason, found.order_now) == (alone.stopping.reason, alone.order_now)
