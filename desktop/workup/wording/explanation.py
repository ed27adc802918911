"""The reasons for a decision, in sentences. One that has nothing to say is empty."""

import math
from collections.abc import Sequence

from workup.advice.assessment import Assessment
from workup.advice.explaining.explanation import Explanation, Upset
from workup.advice.explaining.influence import Influence, Measure, names_the_likeliest
from workup.advice.verdict import Verdict
from workup.model.rules import NONE_LIKELY
from workup.model.setup import Setup
from workup.wording.advice import decision_lines, focus_percent, listed
from workup.wording.names import action_label, condition_label, finding_text, unasked
from workup.wording.numbers import amount, counted, level, percent

_MOST_NAMED = 3


def reasons(assessment: Assessment, explanation: Explanation) -> list[str]:
    """The lot, as a report gives them."""
    sentences = [
        *influence_sentences(explanation),
        rests_on_sentence(explanation),
        conflict_warning(explanation),
        upsets_sentence(assessment, explanation),
        closeness_sentence(explanation),
    ]
    return [sentence for sentence in sentences if sentence]


def measure_name(explanation: Explanation) -> str:
    verdict = explanation.verdict
    if explanation.measure is Measure.FOCUS:
        return f"the probability of {condition_label(verdict.case.setup, verdict.focus, short=True)}"
    if explanation.measure is Measure.LIKELIEST:
        return "the highest fault probability"
    return f"the decision’s lead in expected {'utility' if verdict.expected_utilities else 'loss'}"


def measure_figure(explanation: Explanation, value: float) -> str:
    if explanation.measure is Measure.LEAD:
        return amount(float(f"{value:.3g}"))
    return percent(value, decision_lines(explanation.verdict.case.setup))


def sides(explanation: Explanation) -> tuple[str, str]:
    """What to call findings whose support is above 0, and below."""
    return ("For", "Against") if explanation.direction else ("Raises", "Lowers")


def influence_caption(explanation: Explanation) -> str:
    """What the chart of the findings shows."""
    now = measure_figure(explanation, explanation.now)
    return f"How far each finding moves {measure_name(explanation)}, now {now}."


def influence_sentences(explanation: Explanation) -> list[str]:
    if not explanation.influences:
        return ["There are no findings to weigh yet: the decision rests on the model alone."]
    setup, name = explanation.verdict.case.setup, measure_name(explanation)
    decision = _quoted(setup, explanation.verdict.decision)
    now = measure_figure(explanation, explanation.now)
    if not any(influence.shift for influence in explanation.influences):
        return [f"Leaving out any one finding leaves {name} at {now}."]

    def named(influence: Influence) -> str:
        without = measure_figure(explanation, influence.without)
        return f"{finding_text(setup, influence.finding)} ({without} without it)"

    sentences = [f"With all findings, {name} is {now}."]
    leads = (f"For {decision}", f"Against {decision}")
    if not explanation.direction:
        sentences[0] += f" No finding is simply for or against {decision}."
        leads = ("Raising it", "Lowering it")
    for lead, sign in zip(leads, (1, -1), strict=True):
        own = [named(one) for one in explanation.influences if explanation.support(one) * sign > 0]
        sentences.append(f"{lead} — {_first_few(own) or 'no finding'}.")
    return sentences


def rests_on_sentence(explanation: Explanation) -> str:
    setup, decisive = explanation.verdict.case.setup, explanation.decisive
    if not decisive:
        stands = "No single finding decides it: leave out any one, and the decision stands."
        return stands if explanation.influences else ""
    named = [f"“{finding_text(setup, influence.finding)}”" for influence in decisive]
    others = {influence.decision_without for influence in decisive}
    then = f"be {_quoted(setup, others.pop())}" if len(others) == 1 else "change"
    if len(named) == 1:
        return f"The decision rests on {named[0]}. Without that finding it would {then}."
    return f"The decision rests on each of {_in_a_row(named)}. Without any one of them it would {then}."


def conflict_warning(explanation: Explanation) -> str:
    conflict, setup = explanation.conflict, explanation.verdict.case.setup
    if conflict is None or not conflict.warns:
        return ""
    times = "over 1,000" if conflict.measure > math.log(1000) else amount(_two_digits(conflict.measure))
    named = [f"“{finding_text(setup, finding)}”" for finding in conflict.odd]
    odd = f"The odd one out is {named[0]}" if len(named) == 1 else f"{_in_a_row(named)} fit equally badly"
    return (
        f"The findings conflict: together they are {times} times rarer than if they were unrelated. {odd}. "
        f"Check {'it' if len(named) == 1 else 'them'}; the case may also be rare, or outside the model."
    )


def upset_text(setup: Setup, upset: Upset) -> str:
    variable = setup.network[upset.test]
    return f"{unasked(variable.label)}{' (pending)' * upset.pending}: {variable.label_of(upset.state)}"


def upsets_sentence(assessment: Assessment, explanation: Explanation) -> str:
    lead, *named = upset_lines(assessment, explanation)
    return f"{lead} — {_first_few(named)}." if named else lead


def upset_lines(assessment: Assessment, explanation: Explanation) -> list[str]:
    """A lead, then each result that would overturn the decision; a whole sentence if there is none."""
    case, upsets = assessment.case, explanation.upsets
    if not case.remaining:
        return ["No tests remain that could overturn the decision."]
    if not upsets:
        kind = "remaining" if case.over is None else "chosen"
        together = ", though several together could" if assessment.sdp.value < 1 else ""
        return [f"No single result of the {kind} tests would overturn the decision{together}."]
    same = len({upset.decision for upset in upsets}) == 1
    named = [
        f"{upset_text(case.setup, upset)} ({percent(upset.chance)} of cases"
        f"{'' if same else f', to {_quoted(case.setup, upset.decision)}'})"
        for upset in upsets
    ]
    change = f"change it to {_quoted(case.setup, upsets[0].decision)}" if same else "overturn the decision"
    return [f"Results likeliest to {change}", *named]


def closeness_sentence(explanation: Explanation) -> str:
    verdict, close = explanation.verdict, explanation.closeness
    if close is None:
        return ""
    setup, lead = verdict.case.setup, "Borderline" if close.borderline else "Not borderline"
    if close.threshold is None:
        own, other = (_standing(verdict, action) for action in (verdict.decision, close.rival))
        return f"{lead}: {own}, against {other}."
    rival, threshold = _quoted(setup, close.rival), level(close.threshold)
    upward = setup.losses.actions.index(close.rival) < verdict.action
    if verdict.probabilities[verdict.focus] == upward:
        return f"{lead}: no threshold would make it {rival}."
    move = f"{'rise past' if upward else 'fall to'} {focus_percent(verdict)}"
    if close.borderline:
        return f"{lead}: the {threshold} threshold need only {move} to make it {rival}."
    return f"{lead}: the {threshold} threshold would have to {move} to make it {rival}."


def closeness_caption(explanation: Explanation) -> str:
    """What the chart of the threshold, or of the runners-up, shows."""
    if sweep := explanation.sweep:
        sampled = "" if sweep.exact else " (sampled)"
        return f"The SDP if the {level(sweep.present)} threshold were set elsewhere{sampled}."
    if names_the_likeliest(explanation.verdict):
        floor = decision_lines(explanation.verdict.case.setup)
        return f"The likeliest {'faults, and the floor for naming one' if floor else 'candidates'}."
    if explanation.verdict.expected_utilities:
        return "The expected utility of each action; the highest wins."
    return "The expected loss of each action; the least wins."


def standing_figure(verdict: Verdict, action: str) -> tuple[float, str]:
    """An action's probability under a rule that names the likeliest; else its expected utility or loss."""
    if utilities := verdict.expected_utilities:
        return utilities[action], amount(utilities[action])
    setup = verdict.case.setup
    index = setup.losses.actions.index(action)
    if not names_the_likeliest(verdict):
        loss = float(verdict.expected_losses[index])
        return loss, amount(loss)
    conditions, lines = setup.weighed, decision_lines(setup)
    if index == len(conditions):
        return lines[0], level(lines[0])
    probability = verdict.probabilities[conditions[index]]
    return probability, percent(probability, lines)


def _standing(verdict: Verdict, action: str) -> str:
    setup, (_, figure) = verdict.case.setup, standing_figure(verdict, action)
    if not names_the_likeliest(verdict):
        kind = "utility" if verdict.expected_utilities else "loss"
        return f"an expected {kind} of {figure} for {_quoted(setup, action)}"
    if action == NONE_LIKELY and decision_lines(setup):
        return f"a floor of {figure} for naming a fault"
    return f"{figure} for {_quoted(setup, action)}"


def _two_digits(logarithm: float) -> float:
    return float(f"{math.exp(logarithm):.2g}")


def _quoted(setup: Setup, action: str) -> str:
    return f"“{action_label(setup, action)}”"


def _first_few(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_NAMED
    return "; ".join([*items[:_MOST_NAMED], *([f"and {rest:,} more"] if rest > 0 else [])])


def _in_a_row(findings: Sequence[str]) -> str:
    rest = len(findings) - _MOST_NAMED
    return listed([*findings[:_MOST_NAMED], *([counted(rest, "other finding")] if rest > 0 else [])])
