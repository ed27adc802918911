"""Reports, notes, reasons, sensitivity and panels on cases with repairs, and with a price on waiting."""

import csv
import html
import json
import re
from dataclasses import replace
from itertools import combinations

import pytest

import workup
from repair_cases import torch, ward
from workup.advice.criteria import CRITERIA
from workup.advice.sensitivity.figures import FigureKind
from workup.model.errors import WorkupError
from workup.model.network import Network, Variable
from workup.reports.kinds import KINDS, SHEET_KINDS, ReportRequest
from workup.reports.summary import worth_doing
from workup.wording.guided import other_tests
from workup.wording.plan import plan_sentence
from workup.wording.sensitivity import caption, lead_sentence
from workup.wording.tried import tried

pytestmark = pytest.mark.usefixtures("qapp")


def fuse_or_lamp(fuse_fixes=1.0, **stop):
    """No tests. The fuse first costs 2 + 0.4 × 6 = 4.4, and the lamp first 6 + 0.6 × 2 = 7.2."""
    return workup.new_case(
        Network([Variable("cause", ("fuse", "lamp"), (), [0.6, 0.4])]),
        decision={"rule": "most-probable", "target": "cause"},
        stop={"rule": "fixed", "give_up": 50} | stop,
        repairs={
            "new_fuse": {"cost": 2, "fixes": {"fuse": fuse_fixes}},
            "new_lamp": {"cost": 6, "fixes": {"lamp": 1.0}},
        },
    )


def fixed():
    return torch().observe("new_battery", "failed").observe("filament", "broken").observe("new_bulb", "fixed")


def given_up():
    return torch(give_up=12).observe("new_battery", "failed").observe("new_bulb", "failed")


CASES = {
    "fresh": torch,
    "open": lambda: torch().observe("new_battery", "failed"),
    "fixed": fixed,
    "given up": given_up,
    "no tests": fuse_or_lamp,
    "no tests, fixed": lambda: fuse_or_lamp().observe("new_fuse", "fixed"),
    "priced waiting": lambda: torch(cost_per_hour=30),
    "round": ward,
    "round under way": lambda: ward().with_pending("marker").with_pending("creatinine"),
}


def page(case, kinds=KINDS):
    return words_of(kinds[".html"].encode(ReportRequest(case)).decode())


def words_of(content):
    return " ".join(html.unescape(re.sub(r"<style.*?</style>|<[^>]+>", " ", content, flags=re.S)).split())


def printed(result):
    return "\n".join(map(str, result.summary()))


def text(case, extension):
    return KINDS[extension].encode(ReportRequest(case)).decode("utf-8-sig")


@pytest.mark.parametrize("name", CASES)
def test_every_kind_leads_with_the_instruction(name):
    case = CASES[name]()
    advice = workup.assess(case, explain=True)
    said, shown = advice.instruction, page(case)
    assert text(case, ".txt").startswith(said.text)
    assert json.loads(text(case, ".json"))["instruction"] == said.to_dict()
    assert said.text in text(case, ".csv")
    assert said.text in printed(advice)
    assert said.headline in shown
    if case.setup.repairs:
        for words in (shown, printed(advice), printed(workup.sensitivity(case))):
            assert not re.search("SDP|ame-decision|decide now|the decision|prevalence|diagnos", words)


def test_a_fixed_case_tells_what_was_tried_and_what_the_cause_was():
    shown = page(fixed())
    assert "What was tried · spent 12" in shown
    # After the battery, 0.3 of 0.59 is the bulb; after the filament, 0.27 of 0.289.
    assert (
        "1 Replace the battery Still faulty Bulb 51% 2 2 Filament Broken Bulb 93% 1 "
        "3 Replace the bulb Fixed Bulb 100% 9"
    ) in shown
    assert "Causes that fit the fix: Bulb 100%." in shown
    assert "Next steps" not in shown
    assert "Not tried yet" not in shown
    assert "Replace the battery: Still faulty (cost 2); Filament: Broken (cost 1);" in text(fixed(), ".txt")
    data = json.loads(text(fixed(), ".json"))
    assert data["fixed_by"] == "new_bulb"
    assert [(one["repair"], one["cost"]) for one in data["tried"]] == [(True, 2), (False, 1), (True, 9)]


def test_a_shared_cost_falls_on_the_first_step_and_a_repeat_is_paid_again():
    case = ward().observe("count", "raised").observe("marker", "raised")
    assert [one.cost for one in tried(case)] == [13, 15]
    again = case.observe("marker", "normal", later=True)
    assert [one.cost for one in tried(again)] == [13, 36]
    assert again.spent == 49


def test_the_plan_splits_its_total():
    # With a last resort of 5 the lamp is not worth trying: 2 + 0.4 × 5.
    assert "cost 4: 2 for steps and 2 for the chance of needing the last resort" in page(
        fuse_or_lamp(give_up=5)
    )
    assert "From here it is expected to cost 4.4." in page(fuse_or_lamp())
    advice = workup.assess(ward())
    assert f"{advice.plan.takes:.4g} for waiting" in printed(advice)  # a minute costs 1
    assert printed(advice).count("(in this round)") == len(advice.order_now) > 1


def test_a_round_is_priced_with_its_shared_cost_once():
    said = "This round costs 32, with shared costs counted once. Its wait of 60 min costs a further 60."
    assert said in page(ward())
    assert said in printed(workup.assess(ward()))


def test_the_model_report_lists_repairs_the_last_resort_and_the_price_of_waiting(tmp_path):
    written = workup.report(torch(cost_per_hour=30), tmp_path / "model.html", of_model=True)
    shown = words_of(written.output.read_text("utf-8"))
    for words in (
        "2 tests and 3 repairs",
        "Replace the switch Switch 90% 18 20 min",
        "No repair fixes: Corrosion.",
        "Buy a new torch The last resort, which ends the case 40",
        "An hour of waiting costs 30.",
    ):
        assert words in shown


def test_the_sheet_is_for_trials_of_treatment_and_not_for_machines():
    with pytest.raises(WorkupError, match="does not apply to repairs of a machine"):
        page(torch(), SHEET_KINDS)
    case = fuse_or_lamp()
    case = case.with_setup(replace(case.setup, population="Adults with a cough"))
    assert "It helps 60 of 100 people like you." in page(case, SHEET_KINDS)
    assert "This has helped" in page(case.observe("new_fuse", "fixed"), SHEET_KINDS)


def test_the_figures_at_which_the_next_repair_changes():
    found = {(one.kind, one.name): one for one in workup.sensitivity(fuse_or_lamp()).values}
    # The order turns on chance per cost, 0.6 / 2 against 0.4 / 6. Below 2 / 0.6, giving up is cheaper.
    for key, side, at, then in (
        ((FigureKind.COST, "new_fuse"), "above", 9, "new_lamp"),
        ((FigureKind.COST, "new_lamp"), "below", 4 / 3, "new_lamp"),
        ((FigureKind.FIXES, "new_fuse"), "below", 2 / 9, "new_lamp"),
        ((FigureKind.GIVE_UP, ""), "below", 10 / 3, None),
    ):
        change = getattr(figure := found.pop(key), side)
        assert (change.at, change.to) == (pytest.approx(at, rel=1e-3), then)
        assert len(figure.changes) == 1
    assert not found


def test_sensitivity_says_what_it_leaves_out():
    assert "weighed against the likeliest cause alone" in caption(workup.sensitivity(torch()), 8)
    assert lead_sentence(workup.sensitivity(fixed())).startswith("The case is fixed")


def test_the_round_changes_at_the_prices_of_waiting_that_are_given():
    (figure,) = (one for one in workup.sensitivity(ward()).values if one.kind is FigureKind.COST_PER_HOUR)
    now = workup.assess(ward()).order_now
    for change, then in ((figure.below, figure.round_below), (figure.above, figure.round_above)):
        outwards = 1.01 if change.at > figure.value else 0.99
        assert workup.assess(ward(change.at * outwards)).order_now == then != now
        assert workup.assess(ward(change.at / outwards)).order_now == now


@pytest.mark.parametrize("price", [0, 60, 6000])
def test_the_cheapest_panel_counts_its_wait(price):
    case = ward(price).observe("creatinine", "normal").observe("marker", "raised")
    case = case.with_costs({"scan": 1, "count": 30})
    names = ("count", "scan")
    every = [workup.panel(case, tests=list(some)) for size in (1, 2) for some in combinations(names, size)]
    for level in {one.esdp.value for one in every}:
        if (found := workup.panel(case, reach=level)).tests:
            enough = (one for one in every if one.esdp.value >= level - 1e-9)
            assert found.tests == min(enough, key=lambda one: one.cost + one.takes * price / 60).tests
    assert every[-1].to_dict().get("waiting_cost") == (2 * price or None)


def test_a_panel_refuses_repairs_with_the_reason():
    for case, tests, reason in (
        (torch(), ["new_bulb"], "it is a repair"),
        (fixed(), ["glow"], "has fixed this case"),
        (fuse_or_lamp(), ["new_fuse"], "holds tests only"),
    ):
        with pytest.raises(WorkupError, match=reason):
            workup.panel(case, tests=tests)


def test_the_reasons_count_repairs_that_are_left():
    reasons = " ".join(workup.assess(fuse_or_lamp(), explain=True).to_dict()["reasons"])
    assert "New fuse: Still faulty (40% of cases)" in reasons


def test_an_unavailable_repair_is_named_with_its_chance():
    advice = workup.assess(fuse_or_lamp().with_unavailable("new_lamp"), explain=True)
    assert "“New lamp” would fix it in 40% of cases, but is unavailable." in printed(advice)


def test_repairs_that_all_failed_are_no_conflict_and_leave_nothing_to_plan():
    case = torch().observe_all(dict.fromkeys(torch().setup.repairs, "failed"))
    advice = workup.assess(case, explain=True)
    assert advice.explanation.conflict is None
    assert plan_sentence(advice) == "There is nothing to plan: every repair has been tried."
    assert "If you go on anyway" not in printed(advice) + page(case)


def test_sensitivity_says_when_its_next_step_is_not_the_one_advised():
    case = replace(torch(), criterion="infogain")
    assert workup.assess(case).order_now != workup.sensitivity(case).next_step
    assert lead_sentence(workup.sensitivity(case)).startswith("The case is not ranked by its best plan")


def test_a_plan_too_large_to_search_still_says_when_going_on_pays():
    # Each of 12 repairs costs 1 and fixes one of 16 causes. Trying all costs 7.875 and fixes 75%.
    causes = tuple(f"c{index}" for index in range(16))
    case = workup.new_case(
        Network([Variable("cause", causes, (), [1 / 16] * 16)]),
        decision={"rule": "most-probable", "target": "cause"},
        stop={"rule": "fixed", "give_up": 100},
        repairs={f"mend_{cause}": {"cost": 1, "fixes": {cause: 1.0}} for cause in causes[:12]},
    )
    sentence = lead_sentence(workup.sensitivity(case))
    assert sentence.startswith("This case has too many steps left")
    assert "at any cost of the last resort above 10.5." in sentence


def test_the_time_ends_a_comparisons_csv_in_minutes(tmp_path):
    found = workup.simulate(ward(), ["plan"], output=tmp_path / "out.csv")
    headings, row = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    time = "Mean time to a decision (min)"
    assert headings[-4:] == ["Notes", time, f"{time}, low", f"{time}, high"]
    assert not any("time" in heading for heading in headings[:-3])
    assert float(row[-3]) == pytest.approx(found.policies["plan"].takes.value)


def test_a_comparison_of_repairs_describes_the_criteria_that_ran(tmp_path):
    workup.simulate(torch(), ["plan", "ec2"], output=tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert "Look-ahead: Favours the step with the least expected cost of repair." in page
    assert f"EffECXtive ranks in its place. {CRITERIA['effecxtive'].sentence}" in html.unescape(page)
    assert CRITERIA["ec2"].sentence not in page


@pytest.mark.parametrize(("needs", "offered"), [({}, []), ({"needs": {"hums": ["no"]}}, ["hums"])])
def test_steps_that_cannot_help_are_offered_only_if_a_useful_one_needs_them(needs, offered):
    cause = Variable("cause", ("fuse", "lamp", "motor"), (), [0.5, 0.3, 0.2])
    signs = [Variable(name, ("yes", "no"), ("cause",), [[0, 1], [0, 1], [1, 0]]) for name in ("hot", "hums")]
    repairs = {f"new_{part}": {"cost": 5, "fixes": {part: 1.0}} for part in cause.states}
    repairs["new_lamp"] |= needs
    case = workup.new_case(
        Network([cause, *signs]),
        decision={"rule": "most-probable", "target": "cause"},
        stop={"rule": "fixed", "give_up": 50},
        tests={"hot": {"cost": 1}, "hums": {"cost": 1}},
        repairs=repairs,
    )
    assessment = workup.assess(case.observe("hot", "no").with_pending("new_fuse"))
    assert [test.name for test in worth_doing(assessment)] == [*offered, "new_lamp"]
    assert list(other_tests(assessment, assessment.instruction, 4)) == [*offered, "new_lamp"]
