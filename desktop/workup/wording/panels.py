"""The sentences that go with a panel. Expected SDP is never worded as the chance of being right."""

from workup.advice.panels.questions import Panel, Panels, Trimming, reaches
from workup.casework.case import Case
from workup.wording.advice import listed
from workup.wording.numbers import amount, counted, duration, in_a_hundred, level, score, with_interval
from workup.wording.repair_figures import decision_name
from workup.wording.unsettled import the_unavailable


def labels(case: Case, tests: tuple[str, ...], most: int | None = None) -> str:
    names = [case.setup.network[test].label for test in tests]
    if most and len(names) > most + 1:
        names[most:] = [f"{len(names) - most:,} more"]
    return listed(names)


def heading(case: Case, panel: Panel) -> str:
    if not panel.tests:
        return "No further tests"
    return f"{counted(len(panel.tests), 'test')}, costing {amount(panel.cost, case.setup.cost_unit)}"


def notes(case: Case, panel: Panel) -> str:
    """What the panel's figures leave out: its waiting, or the cost of repair. Mostly empty."""
    waiting = ""
    if panel.waiting_cost:
        price = amount(panel.waiting_cost, case.setup.cost_unit)
        waiting = f"Its results take {duration(panel.takes)}, and that wait costs a further {price}."
    repairs = (
        "A panel is judged by how well it names the cause. For the cheapest way to fix it, see the plan."
    )
    return f"{waiting} {repairs * bool(case.setup.repairs)}".strip()


def standing_sentence(panels: Panels, panel: Panel) -> tuple[str, str, str]:
    """In three parts, of which the middle one is to be stressed."""
    lines = [panels.case.setup.stop.sdp]
    count, now = in_a_hundred(panel.esdp, lines), in_a_hundred(panels.sdp, lines).removesuffix(" of 100")
    after = "them" if len(panel.tests) > 1 else "it"
    rest = f" cases (now {now})." if panel.tests else " cases like this."
    if panels.current.undecided and panel.tests:
        lead = f"it may stay undecided: the zone after {after} would be the final one in "
    elif panels.current.undecided:
        lead = "it would stay undecided in "
    else:
        lead = (
            f"{decision_name(panels.case.setup)} {f'after {after}' if panel.tests else 'now'} would stand in "
        )
    lost = the_unavailable(panels.case)
    return f"Not counting {lost}, {lead}" if lost else lead[0].upper() + lead[1:], count, rest


def esdp_bar(panels: Panels, panel: Panel) -> float | None:
    """None where staying undecided, or the loss of a test, would fill it."""
    return None if panels.current.undecided or the_unavailable(panels.case) else panel.esdp.value


def figures_caption(case: Case, panel: Panel) -> str:
    """Always says which tests the SDP ranges over."""
    over = counted(len(case.remaining), "remaining test" if case.over is None else "chosen test")
    return (
        f"Expected SDP {with_interval(panel.esdp, [case.setup.stop.sdp])}, over {over} · "
        f"Value of information {score(panel.voi, panel.esdp.exact or not panel.tests)}"
    )


def budget_sentence(case: Case, panel: Panel, budget: float) -> str:
    within = f"within {amount(budget, case.setup.cost_unit)}"
    if panel.searched:
        return f"The best panel that a search found {within}. A better one may exist."
    return f"The best of all panels {within}." if panel.tests else f"No panel {within} improves on now."


def reach_sentence(panels: Panels, panel: Panel, wanted: float) -> str:
    goal = level(wanted)
    if not reaches(panel, wanted):
        if panel.esdp.high >= wanted:
            return f"A search chose this panel to reach {goal}. On fresh futures it falls just short."
        none = "The search found no panel that reaches" if panel.searched else "No panel reaches"
        return f"{none} {goal}. This one comes closest."
    if panel.searched:
        return f"The cheapest panel that a search found to reach {goal}. A cheaper one may exist."
    if panel.tests:
        return f"The cheapest of all panels that reach {goal}."
    if panels.current.undecided:
        return f"{goal} is reached only by staying undecided."
    lost = the_unavailable(panels.case)
    return f"{goal} is reached, not counting {lost}." if lost else f"{goal} is reached already."


def trimming_sentence(case: Case, panel: Panel, trimming: Trimming, most: int | None = None) -> str:
    """Empty for the empty panel."""
    if not panel.tests:
        return ""
    kept, droppable = trimming.cheapest, trimming.droppable
    gone = tuple(test for test in panel.tests if test not in kept.tests)
    parts = []
    if gone:
        saved = panel.cost - kept.cost + (panel.waiting_cost or 0) - (kept.waiting_cost or 0)
        saving = f", saving {amount(saved, case.setup.cost_unit)}" if saved > 0 else ""
        parts.append(f"{labels(case, gone, most)} can be dropped without lowering the expected SDP{saving}.")
        if kept.searched and panel.esdp.exact:
            parts.append("A search found this; more may be possible.")
    if others := tuple(test for test in droppable if test not in gone):
        one = "any one of " if len(others) > 1 else ""
        parts.append(f"{'Or drop' if gone else 'You can drop'} {one}{labels(case, others, most)}.")
    text = " ".join(parts) or "No test can be dropped without lowering the expected SDP."
    return text if panel.esdp.exact else f"Estimated: {text}"
