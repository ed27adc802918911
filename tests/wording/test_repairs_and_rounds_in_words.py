import random
import re
from dataclasses import replace

import pytest

import workup
from repair_cases import boiler, torch, ward
from workup.advice.assessment import assess, final_assessment
from workup.advice.criteria import RANKINGS
from workup.advice.decision import decide
from workup.casework.history import History
from workup.casework.summary import CaseSummary
from workup.model.conditions import Condition
from workup.model.errors import InvalidFinding
from workup.model.must_not_miss import MustNotMiss
from workup.model.pathway import Guideline, Pathway
from workup.wording import case_list, repair_job
from workup.wording.chance import outlook
from workup.wording.instruction import instruction
from workup.wording.plan import plan_sentence
from workup.wording.record import deed_sentence
from workup.wording.rounds import round_label, time_in_words
from workup.wording.verdict import endings_line, side_notes, stop_rule_sentence, verdict

BLOODS = ("marker", "count", "creatinine")
CLINICAL = re.compile(r"SDP|settle|same-decision|senior|leans to", re.IGNORECASE)


def after(case, **results):
    for name, state in results.items():
        case = case.observe(name, state)
    return case


def said(case, **results):
    return instruction(assess(after(case, **results)))


def without_tests(case):
    return case.with_unavailable("glow").with_unavailable("filament")


def test_a_repair_says_how_often_it_fixes_the_problem_and_what_the_job_will_cost():
    one = said(without_tests(torch()))
    assert (one.kind, one.tests) == ("repair", ("new_battery",))
    # 2 for the battery; in 59% the bulb for 9; in 30.5% the switch for 18; in 12.5% a new torch for 40.
    assert one.text == "Replace the battery: it fixes this in 41 of 100 cases. Expected cost from here: 17.8."


def test_no_repair_is_tried_while_a_cause_that_it_cannot_fix_must_not_be_missed():
    assert assess(boiler()).recommended_test == "relight"
    first = said(boiler())
    assert (first.kind, first.tests, first.costs) == ("test", ("sniffer",), "")
    assert first.grounds == "“Leak” is not ruled out."
    assert said(boiler().with_pending("sniffer")).kind == "wait"
    stuck = said(boiler().with_unavailable("sniffer"))
    assert (stuck.kind, stuck.headline) == ("escalate", "Escalate")


def test_a_repair_goes_ahead_once_that_cause_is_unlikely_or_is_the_one_that_it_fixes():
    assert said(boiler(level=0.3)).tests == ("relight",)
    assert said(boiler(), sniffer="no").tests == ("relight",)
    likely = said(boiler(), sniffer="yes")
    assert assess(after(boiler(), sniffer="yes")).recommended_test == "relight"
    assert (likely.kind, likely.tests) == ("repair", ("seal",))
    assert likely.grounds == "“Leak” is the likeliest cause, and is dealt with first."
    assert said(boiler(), sniffer="yes", seal="failed").kind == "escalate"


def changed_test(case, name, **changes):
    tests = tuple(replace(one, **changes) if one.name == name else one for one in case.setup.tests)
    return case.with_setup(replace(case.setup, tests=tests))


def test_giving_up_names_the_repair_that_is_unavailable_or_what_it_lacks():
    case = after(torch(give_up=15), new_battery="failed", glow="no")
    lost = said(case.with_unavailable("new_bulb"))
    assert (lost.heading, "“Replace the bulb” would fix it in 51% of cases, but is unavailable.") == (
        "Give up",
        lost.grounds.split(" No ")[0],
    )
    blocked = changed_test(case, "new_bulb", needs=(("filament", ("broken",)),))
    assert "but needs “Filament”, which is unavailable." in said(blocked.with_unavailable("filament")).text


def test_a_repair_that_cannot_work_says_which_one_needs_it():
    case = changed_test(torch(), "new_bulb", needs=(("new_battery", ("failed",)),))
    one = said(case, cause="bulb")
    assert one.tests == ("new_battery",)
    assert one.grounds == "“Replace the bulb” needs this first."


def test_a_repair_takes_no_uncertain_result():
    with pytest.raises(InvalidFinding, match="either fixed the problem or failed"):
        torch().observe_likelihood("new_battery", [0.1, 0.9])


def test_a_pending_result_that_could_end_a_warning_is_awaited_before_another_test_for_it():
    case = workup.open_case("example:breathless")
    embolism = MustNotMiss(Condition(case.setup.diagnosis, ("embolism",)), 0.02)
    case = case.with_setup(replace(case.setup, must_not_miss=(embolism,))).with_pending("d_dimer")
    one = said(case, chest="clear", crp="raised", xray="consolidation")
    assert (one.kind, one.tests) == ("wait", ("d_dimer",))


def test_a_guideline_that_decides_says_that_the_rest_need_not_be_awaited():
    case = workup.open_case("example:breathless").with_pending("troponin")
    case = after(case, chest="clear", crp="raised", xray="consolidation")
    end = Pathway(decision=assess(case).decision)
    for test, result in (("xray", "consolidation"), ("crp", "raised"), ("chest", "clear")):
        order = ("crp", "troponin", "xray") if test == "crp" else ()
        end = Pathway(test=test, results={result: end}, order=order)
    guideline = Guideline("", end)
    one = said(case.with_setup(replace(case.setup, guideline=guideline)))
    assert (one.by, one.kind) == ("guideline", "decide")
    assert one.text.endswith("There is no need to wait for troponin.")


def test_a_plan_with_a_round_under_way_counts_from_its_results():
    case = workup.open_case("example:breathless").observe("chest", "crackles").with_pending("bnp")
    assert plan_sentence(assess(case)).endswith(
        "on average, after the pending results. No route that starts by waiting is cheaper."
    )


def test_the_share_that_ends_in_the_last_resort():
    assessment = assess(without_tests(torch(give_up=20)))
    # After the battery and the bulb, the switch costs 18 and is not worth it.
    assert side_notes(assessment) == ["The last resort will be needed in 30 of 100 cases."]


def test_a_test_in_a_repair_job_is_set_against_the_best_repair():
    assessment = assess(after(torch(), new_battery="failed"))
    one, costs = instruction(assessment), assessment.plan.costs
    assert (one.kind, one.tests) == ("test", ("filament",))
    assert one.grounds.startswith("It pays to look first")
    assert one.costs == (
        f"Expected cost from here: {costs['filament']:.2f}, against {costs['new_bulb']:.2f} "
        "if you start with “Replace the bulb”."
    )


def test_what_is_said_to_follow_a_result_is_the_next_instruction():
    cases, seen = [torch(), torch(give_up=20), torch(budget=15)], set()
    while cases:
        assessment = assess(case := cases.pop())
        one = instruction(assessment)
        for state, text in repair_job.after_each_result(assessment, *one.tests).items() if one.tests else ():
            then = said(case, **{one.tests[0]: state})
            assert text == f"Then: {then.headline if then.tests else 'Give up'}"
            if one.kind == "repair":
                assert ("If it is still faulty, give up" in one.text) == (then.kind == "escalate")
            seen.add(then.kind)
            cases.append(case.observe(one.tests[0], state))
    assert seen == {"test", "repair", "escalate"}


@pytest.mark.parametrize(
    ("case", "why"),
    [
        (torch(give_up=1), "No way of going on costs less on average."),
        (torch(budget=1.5), "The budget allows no repair that could fix it."),
        (after(torch(), cause="corrosion"), "No repair that is left can fix it."),
        (
            after(torch(), new_battery="failed", new_bulb="failed", new_switch="failed"),
            "Every repair has been tried.",
        ),
        (
            after(torch(), new_battery="failed", new_bulb="failed").with_unavailable("new_switch"),
            "“Replace the switch” would fix it in 59% of cases, but is unavailable. "
            "No repair is left that can be tried.",
        ),
    ],
)
def test_giving_up_names_the_last_resort_its_cost_and_the_reason(case, why):
    one = said(case)
    assert (one.kind, one.tests) == ("escalate", ())
    assert one.text.startswith(f"Give up: Buy a new torch. It costs {case.setup.stop.give_up:g}. {why} ")


def test_a_last_resort_with_no_name():
    assert said(torch(give_up=1, last_resort="")).order == "Give up: Use the last resort"


def test_a_fixed_case_is_closed_and_names_the_cause():
    case = after(torch(), new_battery="failed", filament="broken", new_bulb="fixed").with_pending("glow")
    one = said(case)
    assert (one.kind, one.action, one.closed) == ("decide", "bulb", True)
    assert one.text == (
        "Fixed by “Replace the bulb”. The cause was Bulb. It took 2 repairs and 2 tests, at a cost of 15. "
        "There is no need to wait for glow."
    )
    listed = CaseSummary("Torch", advice=case_list.advice_to_store(case))
    assert case_list.cells(listed)[1] == "✓ Fixed by “Replace the bulb”"
    assert case_list.overview([listed]) == "1 case: 1 closed."


def test_a_cause_that_is_more_likely_wrong_is_not_named_alone():
    assert repair_job.cause_sentence(decide(torch())) == (
        "The cause is not clear. The likeliest are Battery (41%), Bulb (30%) and Switch (20%)."
    )
    assert repair_job.cause_sentence(decide(after(torch(), new_battery="failed"))) == (
        "The cause is most likely Bulb (51%)."
    )


@pytest.mark.parametrize("seed", range(25))
def test_a_repair_job_is_never_worded_as_a_diagnosis(seed):
    rng = random.Random(seed)
    case = torch(give_up=rng.choice([5, 20, 40, 400]), cost_per_hour=rng.choice([0, 0, 30]))
    for name in rng.sample([test.name for test in case.setup.tests], rng.randrange(6)):
        chances = case.inference.joints([(name,)])[0]
        states = [state for state, p in zip(case.setup.network[name].states, chances, strict=True) if p > 0]
        changed = [case.with_pending(name), case.with_unavailable(name)]
        case = rng.choice([*changed, *[case.observe(name, s) for s in states if not case.fixed_by] * 2])
    assessment = assess(case, rng.choice(list(RANKINGS)))
    found, (_, answer) = verdict(assessment), outlook(assessment) or ("", ())
    texts = [instruction(assessment).text, found.question, found.headline, found.sentence, found.remarks]
    texts += [*answer, *side_notes(assessment), endings_line(assessment), stop_rule_sentence(case.setup)]
    assert not CLINICAL.search(" ".join(texts))
    assert instruction(assessment).closed == bool(case.fixed_by)


def test_a_round_says_when_its_results_come_and_what_it_costs_and_saves():
    assessment = assess(ward())
    one, plan, single = instruction(assessment), assessment.plan, assessment.plan.one_at_a_time
    assert one.to_dict()["tests"] == list(BLOODS)
    assert one.text.startswith(
        "Order now: D-dimer, full blood count and creatinine. Results in about an hour."
    )
    extra, minutes, price, gain = map(float, re.findall(r"\d+\.?\d*", one.costs))
    assert extra == pytest.approx(plan.cost + plan.harm - single.cost - single.harm, rel=0.05)
    assert minutes == pytest.approx(single.takes - plan.takes, abs=2.5)
    assert gain == pytest.approx(single.value.value - plan.value.value, rel=0.05)
    assert price == 60


def test_the_order_is_the_same_before_the_plan_has_its_figures():
    early, late = instruction(final_assessment(decide(ward()))), said(ward())
    assert replace(early, costs=late.costs) == late


def test_results_that_no_longer_matter_need_not_be_awaited():
    ordered = ward().with_pending(BLOODS)
    assert said(ordered).kind == said(ordered, marker="raised").kind == "wait"
    one = said(ordered, marker="normal", count="normal")
    assert one.order == "Decision: Discharge"
    assert one.text.endswith("There is no need to wait for creatinine.")


def test_where_waiting_is_free_nothing_is_said_of_it():
    free = ward(cost_per_hour=0)
    assert len(said(free).tests) == 1
    assert not said(free).prospect
    assert "no need" not in said(free.with_pending(BLOODS), marker="normal", count="normal").text


def test_a_round_is_one_step_and_one_entry_in_the_record():
    history = History((ward(),))
    history = history.then(history.case.with_pending(workup.assess(history.case).instruction.tests))
    assert history.case.pending == history.case.ordered_at.keys() == set(BLOODS)
    assert history.case.spent == 15 + 7 + 4 + 6
    assert [deed_sentence(entry) for entry in history.undo().case.record] == [
        "Ordered D-dimer; Full blood count; Creatinine",
        "Cancelled the order for D-dimer; Full blood count; Creatinine (by undo)",
    ]
    assert history.case.record[0].value == "marker, count, creatinine"


def test_a_round_with_a_test_that_has_its_result_is_refused():
    with pytest.raises(InvalidFinding, match="count already has a result"):
        after(ward(), count="normal").with_pending(BLOODS)


@pytest.mark.parametrize(
    "label", ["CT scan", "Von Willebrand", "Wells score", "Murphy's sign", "X-ray", "pH"]
)
def test_a_capital_that_belongs_to_a_name_stays(label):
    setup = ward().setup
    network = setup.network.with_only(
        [replace(v, label=label) if v.name == "scan" else v for v in setup.network]
    )
    assert round_label(replace(setup, network=network), ["count", "scan"]) == f"Full blood count and {label}"


@pytest.mark.parametrize(
    ("minutes", "words"),
    [
        (0.2, "a minute"),
        (12, "12 minutes"),
        (44, "45 minutes"),
        (60, "an hour"),
        (90, "90 minutes"),
        (150, "2.5 hours"),
        (1440, "a day"),
        (2160, "36 hours"),
        (4320, "3 days"),
    ],
)
def test_times_in_words(minutes, words):
    assert time_in_words(minutes) == words


def following(case, pathway):
    return case.with_setup(replace(case.setup, guideline=Guideline("Ours", pathway)))


def test_a_guideline_of_repairs():
    case = following(torch(), Pathway("new_bulb", {"failed": Pathway()}))
    assert said(case).text == (
        "Replace the bulb: it fixes this in 28 of 100 cases. This is the guideline's next step. "
        "The model would go on with “Replace the battery” instead."
    )
    assert instruction(decide(case)).order == said(case).order
    assert said(case, new_bulb="fixed").closed
    given_up = said(case, new_bulb="failed")
    assert (given_up.order, given_up.by, given_up.conflict) == ("Give up: Buy a new torch", "guideline", True)


def test_a_guideline_that_orders_less_than_the_models_round():
    one = said(following(ward(), Pathway("count", {})))
    assert (one.order, one.prospect) == ("Next: Full blood count", "Result in about 45 minutes.")
    assert (
        one.disagreement == "The model would order D-dimer, full blood count and creatinine together instead."
    )


def test_a_repair_that_cannot_fail_says_what_to_do_if_it_does():
    assert said(torch(), cause="battery").grounds == (
        "If it is still faulty, a finding is mistaken or the model lacks the cause. "
        "What is left then is “Buy a new torch”, at 40."
    )
