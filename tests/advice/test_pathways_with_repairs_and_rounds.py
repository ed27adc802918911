"""Pathways that order tests together or try repairs: their checks, figures and flowcharts."""

import json
import random
from dataclasses import replace

import pytest

import workup
from brute_force import Truth, grouped, mass
from random_cases import random_repair_case, random_rounds_case, random_stopping_case
from repair_cases import torch, ward
from repair_pathways import BLOODS, DISCHARGE, END, TORCH, TREAT, WARD, blood, trying
from workup.advice.pathways.annotated import annotate, round_partners
from workup.advice.pathways.from_plan import planned_pathway
from workup.formats.pathway_file import read_pathway, write_pathway
from workup.model.guidance import renamed_pathway, replaced
from workup.model.network_changes import Renames
from workup.model.pathway import Guideline, InvalidPathway, Pathway
from workup.wording.flowchart import Flowchart
from workup.wording.pathway import pathway_lines

SCAN = Pathway("scan", {"positive": TREAT, "negative": DISCHARGE})


def lines(case, pathway, merged=True):
    return pathway_lines(Flowchart(annotate(case, pathway), merged))


def timed_case(seed):
    case, rng = random_stopping_case(seed, "value"), random.Random(seed)
    tests = tuple(replace(test, takes=rng.choice([0, 10, 45, 60])) for test in case.setup.tests)
    return case.with_setup(replace(case.setup, tests=tests))


def random_rounds(rng, truth, known=(), ordered=frozenset()):
    """Some ordered tests are never read, and some only after a later round."""
    unread = sorted(ordered - dict(known).keys())
    new = [t for t in truth.remaining if t not in ordered and not truth.waits_for(t, known)]
    if not (unread or new) or len(known) > 4 or (known and rng.random() < 0.15):
        return Pathway(decision=rng.choice(truth.actions[:2]))
    if unread and (not new or rng.random() < 0.85):
        order, test = (), rng.choice(unread)
    else:
        order = tuple(rng.sample(new, rng.randint(1, len(new))))
        test = rng.choice(order)
    states, ordered = truth.network[test].states, ordered.union(order)
    below = {state: random_rounds(rng, truth, (*known, (test, state)), ordered) for state in states}
    return Pathway(test, below, order=order if len(order) > 1 else ())


def ends(truth, node, worlds, path=(), ordered=(), minutes=0):
    if node.test is None:
        yield path, mass(worlds), ordered, minutes
        return
    if node.test not in ordered:
        new = node.order or (node.test,)
        ordered, minutes = (*ordered, *new), minutes + max(truth.tests[test].takes for test in new)
    for (state,), some in grouped(worlds, [node.test]).items():
        yield from ends(truth, node.results[state], some, (*path, state), ordered, minutes)


@pytest.mark.parametrize("seed", range(60))
def test_a_round_is_paid_for_where_it_starts_with_its_longest_wait(seed):
    truth = Truth(case := timed_case(seed))
    pathway = random_rounds(random.Random(seed), truth)
    found = {end.path: end for end in annotate(case, pathway).ends}
    for path, share, ordered, minutes in ends(truth, pathway, truth.worlds):
        end = found.pop(path)
        harm = sum(truth.tests[test].harm for test in ordered if test not in case.pending)
        expected = share, truth.cost(*ordered), harm, minutes
        assert (end.share, end.cost, end.harm, end.minutes) == pytest.approx(expected)
    assert not found


@pytest.mark.parametrize("seed", range(120))
def test_the_names_of_the_branches_lead_every_case_to_its_own_end(seed):
    truth = Truth(case := timed_case(seed))
    pathway = random_rounds(random.Random(seed), truth)
    chart = Flowchart(annotate(case, pathway))
    for world, _ in truth.worlds:
        box, node = chart.root, chart.annotated.root
        while box.node.test:
            box = box.same_as or box
            (box,) = [
                below
                for below in box.below
                if any(
                    all(world[t] in states for t, states in one.items()) for one in below.result.combinations
                )
            ]
        while node.test:
            node = node.branches[world[node.test]]
        assert node in box.nodes
    assert chart.shares(set(chart.boxes)) == pytest.approx((1, 0, 0))


@pytest.mark.parametrize("seed", range(40))
def test_the_plan_as_a_pathway_has_the_plans_cost_and_time(seed):
    rule = ("sdp", "posterior", "value")[seed % 3]
    case = random_repair_case(seed) if seed % 2 else random_rounds_case(seed, rule)
    plan, found = workup.assess(case, criterion="plan").plan, annotate(case, planned_pathway(case)).ends
    means = [sum(end.share * getattr(end, name) for end in found) for name in ("cost", "harm", "minutes")]
    assert means == pytest.approx([plan.cost, plan.harm, plan.takes] if plan else [0, 0, 0])
    if case.setup.repairs:
        assert {end.pathway.decision for end in found} == {None}
        last_resort = case.setup.stop.give_up * sum(end.share for end in found if end.gives_up)
        total = means[0] + means[1] + case.setup.waiting_cost(means[2]) + last_resort
        assert plan is None or total == pytest.approx(plan.value.value)


def test_a_plans_round_is_read_only_until_the_rest_cannot_matter():
    pathway = planned_pathway(ward())
    assert (pathway.order, pathway.test) == (BLOODS, "marker")
    assert pathway.at(("normal", "normal")) == DISCHARGE
    assert pathway.at(("raised", "raised")) == TREAT


def test_a_round_that_is_cut_part_way_keeps_its_cost():
    annotated = annotate(ward(), planned_pathway(ward(), most_nodes=6))
    assert 0 < annotated.share_cut <= 1
    assert {(end.cost, end.minutes) for end in annotated.ends} == {(32, 60)}


def test_a_round_is_one_box_with_a_branch_for_each_joint_result_that_matters():
    root, scan, _, _, normal, otherwise, _ = lines(ward(), WARD)
    assert root == (
        "Order together: D-dimer, full blood count and creatinine · Clot 20% · 100% of cases · Costs 32 · "
        "Takes 60 min"
    )
    assert (
        "If Creatinine: Normal and either D-dimer: Raised or Full blood count: Raised, then CT scan" in scan
    )
    assert "If D-dimer: Normal and Full blood count: Normal, then Stop: Discharge" in normal
    assert otherwise.startswith("  Otherwise: Stop: Treat")
    assert "If D-dimer: Raised, then Read: Creatinine" in lines(ward(), WARD, merged=False)[1]


def test_a_repair_is_fixed_or_still_faulty_and_the_last_resort_ends_it():
    assert lines(torch(), trying("new_battery"))[:3] == [
        "Replace the battery · Fix chance 41% · 100% of cases · Costs 2",
        "  If Fixed: Done · Battery 100% · 41% of cases",
        "  If Still faulty: Give up: Buy a new torch · Bulb 51% · 59% of cases · Costs 40",
    ]


def test_the_cases_that_a_folded_repair_fixes_are_followed_to_their_end():
    chart = Flowchart(annotate(torch(), trying("new_battery", "new_bulb")))
    fixed = 0.41 + 0.3 * 0.95
    assert chart.shares({chart.root}) == pytest.approx((fixed, 1 - fixed, 0))


def test_a_fixed_case_stands_at_its_end_or_is_told_that_no_step_follows():
    fixed = torch().observe("new_battery", "fixed")
    assert lines(fixed, TORCH)[0].startswith("Done")
    with pytest.raises(InvalidPathway, match="new_battery has fixed the problem in this case"):
        annotate(fixed, trying("new_bulb"))


def test_a_case_joins_a_round_with_the_results_that_have_come():
    waiting = ward().with_pending("marker").with_pending("creatinine").observe("count", "normal")
    annotated = annotate(waiting, WARD)
    assert annotated.root.order == ("marker", "creatinine")
    assert {end.path for end in annotated.ends if not end.cost} == {
        ("raised", "raised"),
        ("normal", "normal"),
    }
    assert lines(waiting, WARD)[0].startswith("Wait for D-dimer and creatinine")


def test_a_case_inside_a_round_pays_only_for_what_it_lacks_and_will_read():
    root = annotate(ward().observe("marker", "raised"), WARD).root
    assert (root.order, root.branches["raised"].cost) == (("creatinine",), 4)
    assert annotate(ward().observe("marker", "normal"), WARD).root.order == ("count", "creatinine")


@pytest.mark.parametrize(
    ("case", "pathway", "message"),
    [
        (ward(), blood("marker", END, END, ("marker", "cuont")), "At the start: .*cuont.*count"),
        (ward(), blood("marker", END, END, ("marker", "clot")), "At the start: .*clot"),
        (ward(), blood("marker", END, END, ("marker", "marker")), "marker is in this `order` twice"),
        (ward(), blood("marker", END, END, ("count",)), "marker is not in its own `order`"),
        (
            ward(),
            blood("marker", END, blood("count", END, END, ("marker", "count"))),
            "After marker=normal: marker is in this `order`, but was done earlier",
        ),
        (
            ward(),
            blood("marker", blood("count", END, END, ("count", "creatinine")), END, ("marker", "creatinine")),
            "After marker=raised: creatinine is in this `order`, but was ordered earlier",
        ),
        (
            ward(),
            blood("creatinine", END, SCAN, ("creatinine", "scan")),
            "At the start: scan needs creatinine=normal first, so the two cannot be ordered together",
        ),
        (
            ward(),
            blood("marker", replace(SCAN, order=("scan", "count")), END, ("marker", "creatinine")),
            "After marker=raised: scan needs creatinine=normal first, which this path does not give",
        ),
        (ward().with_unavailable("count"), blood("marker", END, END, BLOODS), "count is not available"),
        (
            ward().observe("count", "raised"),
            blood("creatinine", END, blood("marker", END, END, ("marker", "count"))),
            "After creatinine=normal: count already has a result",
        ),
        (
            torch(),
            Pathway("glow", {"yes": END, "no": END}, order=("glow", "new_bulb")),
            "At the start: new_bulb is a repair, which is tried alone",
        ),
        (
            torch(),
            Pathway("new_bulb", {"fixed": trying("new_battery"), "failed": END}),
            "After new_bulb=fixed: The problem is fixed here",
        ),
    ],
)
def test_a_misplaced_test_or_repair_is_refused_with_its_path(case, pathway, message):
    with pytest.raises(InvalidPathway, match=message):
        annotate(case, pathway)


def test_the_file_keeps_rounds_and_refuses_an_order_with_no_test(tmp_path):
    write_pathway(annotate(ward(), WARD), path := tmp_path / "ward.json")
    assert json.loads(path.read_text())["tree"]["order"] == list(BLOODS)
    assert read_pathway(path, ward()) == WARD
    for tree, message in [
        ({"order": ["marker"]}, "There is an `order`, but no `test`"),
        ({"order": "marker", "test": "marker"}, "`order` is a list"),
        ({"oder": ["marker", "count"], "test": "marker", "results": {"raised": {}}}, "Did you mean .order"),
    ]:
        path.write_text(json.dumps({"workup_pathway": 1, "tree": tree}))
        with pytest.raises(InvalidPathway, match=message):
            read_pathway(path)


def test_edits_keep_a_round():
    case = ward()
    network, two = case.setup.network, blood("marker", END, END, ("marker", "count"))
    assert two.with_test((), network["count"]).order == ("marker", "count")
    assert two.with_test((), network["creatinine"]).order == ("creatinine", "count")
    assert round_partners(case, two, ()) == ["count", "creatinine"]
    assert round_partners(case, WARD, ("raised",)) == []
    later = blood("marker", blood("count", END, END, ("count", "creatinine")), END)
    assert round_partners(case, later, ()) == []


def test_a_round_follows_a_renamed_test_and_drops_a_lost_one():
    setup = replace(ward().setup, guideline=Guideline("Bloods", blood("marker", TREAT, END, BLOODS)))
    renamed = renamed_pathway(WARD, setup.rule, Renames(variables={"count": "fbc"}))
    assert renamed.order == ("marker", "fbc", "creatinine")
    after, (misfit,) = replaced(setup, tests=tuple(test for test in setup.tests if test.name != "count"))
    assert after.guideline.pathway.order == ("marker", "creatinine")
    assert "Full blood count is no longer a test" in str(misfit)
