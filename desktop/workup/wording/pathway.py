"""A flowchart in words. Its figures are exact, even where a sample chose its tests."""

import math
from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from workup.advice.assessment import Assessment
from workup.advice.pathways.annotated import Annotated, PathwayNode
from workup.advice.pathways.joint_results import Combination
from workup.model.conditions import Condition
from workup.model.network import Variable
from workup.model.repairs import FIXED
from workup.model.rules import FaultsRule, MostProbableRule, ThresholdRule
from workup.model.setup import Setup
from workup.wording.alerts import MUST_NOT_MISS, levels_sentence, warning_figure
from workup.wording.flowchart import Box, Flowchart, plan_flowchart
from workup.wording.names import action_label, condition_label, unasked
from workup.wording.numbers import amount, duration, percent
from workup.wording.repair_job import last_resort
from workup.wording.rounds import round_label

KEY = "Each box gives the probability on reaching it, and the share of all cases that do."
_OTHERWISE, _ANY_RESULT = "Otherwise", "Any result"
_MOST_LINES = 24


class BoxWords(NamedTuple):
    result: str
    """Of a round, it has a line for each test."""
    title: str
    figures: str
    note: str
    warning: str
    must_not_miss: str

    def __str__(self) -> str:
        result = one_line(self.result)
        lead = f"If {result}, then " if ": " in result else f"If {result}: " * bool(result)
        lead = f"{result}: " if result in (_OTHERWISE, _ANY_RESULT) else lead
        return lead + " · ".join(filter(None, self[1:]))


def box_words(chart: Flowchart, box: Box, letters: Mapping[Box, str], left_out: bool = False) -> BoxWords:
    """`left_out` says that what follows the box is not shown."""
    setup, node = chart.case.setup, box.node
    decision = action_label(setup, node.decision, short=True)
    notes, warning = _price(setup, box), ""
    if node.test:
        title = _step(chart, box)
        if box in letters:
            title = f"[{letters[box]}] {title}"
        if box.same_as and box.same_as in letters:
            notes.append(f"Go on at [{letters[box.same_as]}]")
        if box.joined:
            notes.append("With cases from other branches")
        if left_out and node.test in setup.repairs:
            notes.append("If still faulty: not shown")
        elif left_out:
            notes.append("Goes on, not shown" + f". So far: {decision}" * (not setup.repairs))
        warning = "The budget runs out here" * node.budget_runs_out
    elif node.open_end:
        title = "Cut: testing goes on" if node.pathway.cut else "Unfinished: no next step"
        notes.append("Not fixed so far" if setup.repairs else f"If it stopped here: {decision}")
    elif setup.repairs:
        title = "Done" if node.fixed else giving_up(setup)
    else:
        title = f"Stop: {decision}"
        if others := sorted({one.rule_decision for one in box.nodes} - {node.decision}):
            said = " or ".join(action_label(setup, other, short=True) for other in others)
            some = any(one.rule_decision == node.decision for one in box.nodes)
            warning = f"{'For some, the' if some else 'The'} decision rule says: {said}"
        elif not chart.merged and node.pathway.decision is None:
            notes.append("By the decision rule")
    if any(minutes := [one.minutes for one in box.nodes]):
        notes.insert(0, f"After {_span(minutes, duration)}")
    chance = _chance_of_fixing(box) if node.test in setup.repairs else _probability(chart, box)
    figures = f"{chance} · {percent(box.share)} of cases"
    alerts = _must_not_miss(setup, box) if left_out or not node.test else ""
    parts = title, figures, " · ".join(notes), warning, alerts
    return BoxWords("\n".join(map(one_line, _result(setup, box))), *map(one_line, parts))


def giving_up(setup: Setup) -> str:
    return f"Give up: {last_resort(setup)}" if setup.stop.last_resort.strip() else "Give up"


def _step(chart: Flowchart, box: Box) -> str:
    """The test or repair, the round, or the reading of a round that was ordered above."""
    case, node = chart.case, box.node
    tests = case.setup.in_order(node.order or [str(node.test)])
    names = round_label(case.setup, tests) if len(tests) > 1 else case.setup.network[tests[0]].label
    if node.inside_a_round:
        return "Read more of the results" if box.branches_jointly else f"Read: {names}"
    if case.pending.issuperset(tests):
        return f"Wait for {names}"
    return f"Order together: {names}" if len(tests) > 1 else names


def _price(setup: Setup, box: Box) -> list[str]:
    """What a round costs and takes. With repairs, what each step and the last resort cost."""

    def costs(values: Sequence[float]) -> list[str]:
        return [f"Costs {_span(values, lambda value: amount(value, setup.cost_unit))}"] * any(values)

    if box.node.gives_up:
        return costs([setup.stop.give_up or 0.0])
    if len(box.node.order) < (1 if setup.repairs else 2):
        return []
    pairs = [(node, next(iter(node.branches.values()))) for node in box.nodes]
    waits = [after.minutes - node.minutes for node, after in pairs]
    takes = [f"Takes {_span(waits, duration)}"] * (any(waits) and len(box.node.order) > 1)
    return costs([after.cost - node.cost for node, after in pairs]) + takes


def _chance_of_fixing(box: Box) -> str:
    def chance(node: PathwayNode) -> float:
        if FIXED not in node.branches:
            return 0.0
        return min(node.branches[FIXED].chance, math.nextafter(1, 0)) if len(node.branches) > 1 else 1.0

    return f"Fix chance {_span([chance(node) for node in box.nodes], percent)}"


def _must_not_miss(setup: Setup, box: Box) -> str:
    """The most probable first. Merged ends have the same warnings, but a merged test's cases may differ."""
    passed = {one: [n.warnings[one] for n in box.nodes if one in n.warnings] for one in setup.must_not_miss}
    figures = [
        warning_figure(setup, one, values) + " for some" * (len(values) < len(box.nodes))
        for one, values in sorted(passed.items(), key=lambda pair: -max(pair[1], default=0))
        if values
    ]
    return f"{MUST_NOT_MISS}: {'; '.join(figures)}" if figures else ""


def open_ends_sentence(annotated: Annotated) -> str:
    """Empty where every branch is worked out to its end."""
    if not (left := annotated.share_cut + annotated.share_unfinished):
        return ""
    then = "which counts as giving up" if annotated.case.setup.repairs else "where the rule decides"
    return f"{percent(left)} of cases reach a branch that is cut or unfinished, {then}."


def warnings_sentence(annotated: Annotated) -> str:
    """Counts the ends that are out of sight too. Empty if none has a warning."""
    if not (share := annotated.share_warned):
        return ""
    cases = f"{'At least ' * bool(annotated.share_cut)}{percent(share)} of cases"
    return f"{cases} end with a warning. {levels_sentence(annotated.case.setup)}"


def one_line(text: str) -> str:
    """Without control characters either, which an SVG file may not hold."""
    return " ".join("".join(c if c >= " " else " " for c in text).split())


def coverage(chart: Flowchart, opened: Set[Box]) -> str:
    ended, hidden, unfinished = chart.shares(opened)
    if not (hidden or unfinished):
        return "Every case is followed to the end."
    shown = f"{percent(min(ended, 1 - 1e-12))} of cases are" if ended else "No case is"
    rest = [f"{percent(hidden)} go on beyond what is shown"] * bool(hidden)
    rest += [f"{percent(unfinished)} reach a branch with no next step"] * bool(unfinished)
    return f"{shown} followed to the end; {', and '.join(rest)}."


def pathway_lines(chart: Flowchart) -> list[str]:
    """The commonest routes, indented by two spaces a step, and the share of cases that they cover."""
    opened = chart.opening_of(_MOST_LINES)
    letters = chart.letters(opened)
    lines = [
        "  " * len(box.ancestors()) + box_line(chart, box, opened, letters) for box in chart.shown(opened)
    ]
    return [*lines, coverage(chart, opened), *filter(None, [warnings_sentence(chart.annotated)])]


def box_line(chart: Flowchart, box: Box, opened: Set[Box], letters: Mapping[Box, str]) -> str:
    return str(box_words(chart, box, letters, is_folded(box, opened, letters)))


def plan_lines(assessment: Assessment) -> list[str]:
    """Empty where there is nothing to plan."""
    chart = plan_flowchart(assessment)
    return pathway_lines(chart) if chart else []


def is_folded(box: Box, opened: Set[Box], letters: Mapping[Box, str]) -> bool:
    """Whether what follows it is out of sight."""
    return box.same_as not in letters if box.same_as else bool(box.below) and box not in opened


def _result(setup: Setup, box: Box) -> list[str]:
    """In lines. Where several tests could be meant, each result comes after its test."""
    if not (box.parent and box.result):
        return []
    if not box.parent.branches_jointly:
        test, every = str(box.parent.node.test), box.parent.node.branches.keys()
        return [_states(setup.network[test], box.result.combinations[0].get(test, every))]
    if box.result.otherwise:
        return [_OTHERWISE]
    return _combinations(setup, box.result.combinations) or [_ANY_RESULT]


def _combinations(setup: Setup, combinations: Sequence[Combination]) -> list[str]:
    """A line for each result. What all combinations share is said once, if each has one result besides."""

    def results(combination: Combination) -> list[str]:
        variables = map(setup.network.__getitem__, setup.in_order(combination))
        named = (f"{unasked(one.short_label)}: {_states(one, combination[one.name])}" for one in variables)
        return list(map(one_line, named))

    def linked(word: str, parts: list[str]) -> list[str]:
        return [f"{word} {part}" if place else part for place, part in enumerate(parts)]

    each = list(map(results, combinations))
    shared = [result for result in each[0] if all(result in other for other in each)]
    if len(each) > 1 and all(len(one) == len(shared) + 1 for one in each):
        first, *others = linked("or", [result for one in each for result in one if result not in shared])
        return [*linked("and", [*shared, "either " * bool(shared) + first]), *others]
    return ";\n".join(linked("or", ["\n".join(linked("and", one)) for one in each])).splitlines()


def _states(variable: Variable, states: Set[str]) -> str:
    others = [state for state in variable.states if state not in states]
    if len(states) > 2 and len(others) == 1:
        return f"All but {variable.label_of(others[0])}"
    return " or ".join(variable.label_of(state) for state in variable.states if state in states)


def _probability(chart: Flowchart, box: Box) -> str:
    """Among several diagnoses, that of the one that the box decides on, or would if testing stopped there."""
    setup, decision, condition = chart.case.setup, box.node.decision, chart.annotated.condition
    rule = setup.rule
    if isinstance(rule, MostProbableRule):
        condition = Condition(rule.target, (decision,))
    elif isinstance(rule, FaultsRule):
        condition = next((fault for fault in rule.faults if fault.variable == decision), condition)
    values = [
        node.probability
        if condition == chart.annotated.condition
        else float(setup.probability(condition, node.belief[:, None])[0])
        for node in box.nodes
    ]
    lines = rule.thresholds if isinstance(rule, ThresholdRule) else ()
    return f"{condition_label(setup, condition, short=True)} {_span(values, lambda p: percent(p, lines))}"


def _span(values: Sequence[float], written: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys([written(min(values)), written(max(values))]))
