"""A flowchart in words. Its figures are exact, even where a sample chose its tests."""

from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from workup.advice.assessment import Assessment
from workup.advice.pathways.annotated import Annotated
from workup.model.conditions import Condition
from workup.model.rules import FaultsRule, MostProbableRule, ThresholdRule
from workup.model.setup import Setup
from workup.wording.alerts import MUST_NOT_MISS, levels_sentence, warning_figure
from workup.wording.flowchart import Box, Flowchart, plan_flowchart
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import duration, percent

KEY = "Each box gives the probability on reaching it, and the share of all cases that do."
_MOST_LINES = 24


class BoxWords(NamedTuple):
    result: str
    title: str
    figures: str
    note: str
    warning: str
    must_not_miss: str

    def __str__(self) -> str:
        return (f"If {self.result}: " if self.result else "") + " · ".join(filter(None, self[1:]))


def box_words(chart: Flowchart, box: Box, letters: Mapping[Box, str], left_out: bool = False) -> BoxWords:
    """`left_out` says that what follows the box is not shown."""
    setup, node = chart.case.setup, box.node
    decision = action_label(setup, node.decision, short=True)
    notes, warning = [], ""
    if node.test:
        title = ("Wait for " if node.test in chart.case.pending else "") + setup.network[node.test].label
        if box in letters:
            title = f"[{letters[box]}] {title}"
        if box.same_as and box.same_as in letters:
            notes.append(f"Go on at [{letters[box.same_as]}]")
        if box.joined:
            notes.append("With cases from other branches")
        if left_out:
            notes.append(f"Goes on, not shown. So far: {decision}")
        warning = "The budget runs out here" * node.budget_runs_out
    elif node.open_end:
        title = "Cut: testing goes on" if node.pathway.cut else "Unfinished: no next step"
        notes.append(f"If it stopped here: {decision}")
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
    figures = f"{_probability(chart, box)} · {percent(box.share)} of cases"
    alerts = _must_not_miss(setup, box) if left_out or not node.test else ""
    parts = _result(setup, box), title, figures, " · ".join(notes), warning, alerts
    return BoxWords(*map(one_line, parts))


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
    return f"{percent(left)} of cases reach a branch that is cut or unfinished, where the rule decides."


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


def _result(setup: Setup, box: Box) -> str:
    if not (box.parent and box.parent.node.test):
        return ""
    variable = setup.network[box.parent.node.test]
    others = [state for state in variable.states if state not in box.results]
    if len(box.results) > 2 and len(others) == 1:
        return f"All but {variable.label_of(others[0])}"
    return " or ".join(map(variable.label_of, box.results))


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
