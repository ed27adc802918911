"""The reasons for a decision, in sentences. One that has nothing to say is empty."""

import math
from collections.abc import Sequence

from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.explaining.explanation import DecisionFlip, Explanation
from workup.advice.explaining.impact import Impact, Measure, names_the_likeliest
from workup.model.arrays import significant
from workup.model.labels import first_few
from workup.model.rules import NONE_LIKELY
from workup.model.setup import Setup
from workup.wording.advice import decision_lines, focus_label, focus_percent, listed
from workup.wording.contrast import contrast_sentences
from workup.wording.names import action_label, finding_text, unasked
from workup.wording.numbers import amount, counted, level, percent
from workup.wording.repair_figures import decision_name, names_a_cause
from workup.wording.unsettled import could_settle_sentence, the_unavailable

_MOST_NAMED = 3


def reasons(assessment: Assessment, explanation: Explanation) -> list[str]:
    """All the sentences, in a report's order."""
    sentences = [
        *impact_sentences(explanation),
        rests_on_sentence(explanation),
        conflict_warning(explanation),
        flips_sentence(assessment, explanation),
        closeness_sentence(explanation),
        *(contrast_sentences(assessment, explanation.contrast) if explanation.contrast else ()),
    ]
    return [sentence for sentence in sentences if sentence]


def measure_name(explanation: Explanation) -> str:
    current = explanation.current
    if explanation.measure is Measure.FOCUS:
        return f"the probability of {focus_label(current)}"
    if explanation.measure is Measure.LIKELIEST:
        return "the highest fault probability"
    return f"the decision’s lead in expected {'utility' if current.expected_utilities else 'loss'}"


def measure_figure(explanation: Explanation, value: float) -> str:
    if explanation.measure is Measure.LEAD:
        return amount(significant(value, 3))
    return percent(value, decision_lines(explanation.current.case.setup))


def impact_caption(explanation: Explanation) -> str:
    """What the chart of the findings shows."""
    current, now = explanation.current, measure_figure(explanation, explanation.now)
    caption = f"How far each finding moves {measure_name(explanation)}, now {now}."
    if explanation.direction >= 0:
        return caption
    decision = action_label(current.case.setup, current.decision, short=True)
    return f"{caption} A fall supports “{decision}”."


def impact_sentences(explanation: Explanation) -> list[str]:
    if not explanation.impacts:
        what = decision_name(explanation.current.case.setup)
        return [f"There are no findings to weigh yet: {what} rests on the model alone."]
    setup, name = explanation.current.case.setup, measure_name(explanation)
    decision = _quoted(setup, explanation.current.decision)
    now = measure_figure(explanation, explanation.now)
    if not any(impact.shift for impact in explanation.impacts):
        return [f"Leaving out any one finding leaves {name} at {now}."]

    def named(impact: Impact) -> str:
        without = measure_figure(explanation, impact.without)
        return f"{finding_text(setup, impact.finding)} ({without} without it)"

    sentences = [f"With all findings, {name} is {now}."]
    leads = (f"For {decision}", f"Against {decision}")
    if not explanation.direction:
        sentences[0] += f" No finding is simply for or against {decision}."
        leads = ("Raising it", "Lowering it")
    for lead, sign in zip(leads, (1, -1), strict=True):
        on_this_side = [named(one) for one in explanation.impacts if explanation.support(one) * sign > 0]
        sentences.append(f"{lead} — {first_few(on_this_side, _MOST_NAMED, '; ') or 'no finding'}.")
    return sentences


def strongest_sentence(explanation: Explanation) -> str:
    """Names the finding with the largest effect. Empty if `rests_on_sentence` names findings."""
    if explanation.decisive or not any(impact.shift for impact in explanation.impacts):
        return ""
    strongest = finding_text(explanation.current.case.setup, explanation.impacts[0].finding)
    return f"The finding that weighs most is “{strongest}”."


def rests_on_sentence(explanation: Explanation) -> str:
    setup, decisive = explanation.current.case.setup, explanation.decisive
    if not decisive:
        stands = f"No single finding decides it: leave out any one, and {decision_name(setup)} stands."
        if explanation.current.undecided:
            stands = "Leave out any one finding, and it is still undecided."
        return stands if explanation.impacts else ""
    named = [f"“{finding_text(setup, impact.finding)}”" for impact in decisive]
    others = {impact.decision_without for impact in decisive}
    then = f"be {_quoted(setup, others.pop())}" if len(others) == 1 else "change"
    what = decision_name(setup).capitalize()
    if len(named) == 1:
        return f"{what} rests on {named[0]}. Without that finding it would {then}."
    return f"{what} rests on each of {_in_a_row(named)}. Without any one of them it would {then}."


def conflict_warning(explanation: Explanation) -> str:
    conflict, setup = explanation.conflict, explanation.current.case.setup
    if conflict is None or not conflict.warns:
        return ""
    rare = conflict.measure > math.log(1000)
    times = "over 1,000" if rare else amount(significant(math.exp(conflict.measure), 2))
    named = [f"“{finding_text(setup, finding)}”" for finding in conflict.odd]
    odd = f"The odd one out is {named[0]}" if len(named) == 1 else f"{_in_a_row(named)} fit equally badly"
    return (
        f"The findings conflict: together they are {times} times rarer than if they were unrelated. {odd}. "
        f"Check {'it' if len(named) == 1 else 'them'}; the case may also be rare, or outside the model."
    )


def flip_text(setup: Setup, flip: DecisionFlip) -> str:
    variable = setup.network[flip.test]
    return f"{unasked(variable.label)}{' (pending)' * flip.pending}: {variable.label_of(flip.state)}"


def flips_sentence(assessment: Assessment, explanation: Explanation) -> str:
    lead, *named = flip_lines(assessment, explanation)
    return f"{lead} — {first_few(named, _MOST_NAMED, '; ')}." if named else lead


def flip_lines(assessment: Assessment, explanation: Explanation) -> list[str]:
    """A lead, then each result that would overturn the decision; a whole sentence if there is none."""
    case, flips = assessment.case, explanation.flips
    overturn = "change the likeliest cause" if names_a_cause(case.setup) else "overturn the decision"
    effect = "settle it" if assessment.current.undecided else overturn
    missed = could_settle_sentence(assessment)
    if case.fixed_by:
        return ["It is fixed, so nothing is left to try."]
    if case.setup.repairs and not flips:
        return [f"No single test or repair that is left would {effect}. {missed}".rstrip()]
    available = "available " * bool(assessment.unavailable_tests)
    if not case.steps_left:
        return [f"No {available}tests remain that could {effect}. {missed}".rstrip()]
    if not flips:
        kind = (available.strip() or "remaining") if case.over is None else "chosen"
        together = ", though several together could" if assessment.sdp and assessment.sdp.value < 1 else ""
        return [f"No single result of the {kind} tests would {effect}{together}. {missed}".rstrip()]
    same = len({flip.decision for flip in flips}) == 1
    named = [
        f"{flip_text(case.setup, flip)} ({percent(flip.chance)} of cases"
        f"{'' if same else f', to {_quoted(case.setup, flip.decision)}'})"
        for flip in flips
    ]
    otherwise = "point to another cause" if names_a_cause(case.setup) else overturn
    change = f"change it to {_quoted(case.setup, flips[0].decision)}" if same else otherwise
    return [f"Results likeliest to {change}", *named]


def closeness_sentence(explanation: Explanation) -> str:
    current, close = explanation.current, explanation.closeness
    if close is None or (current.case.fixed_by and current.probabilities[current.query_condition] == 1):
        return ""
    setup, lead = current.case.setup, "Borderline" if close.borderline else "Not borderline"
    if current.undecided and not close.borderline:
        lead = "Not settled"
    if close.threshold is None:
        chosen, other = (_standing(current, action) for action in (current.decision, close.rival))
        return f"{lead}: {chosen}, against {other}."
    rival, threshold = _quoted(setup, close.rival), level(close.threshold)
    upward = setup.losses.actions.index(close.rival) < current.action
    if current.probabilities[current.query_condition] == upward:
        return f"{lead}: no threshold would make it {rival}."
    move = f"{'rise past' if upward else 'fall to'} {focus_percent(current)}"
    if close.borderline:
        return f"{lead}: the {threshold} threshold need only {move} to make it {rival}."
    return f"{lead}: the {threshold} threshold would have to {move} to make it {rival}."


def closeness_caption(explanation: Explanation) -> str:
    """What the chart of the threshold, or of the runners-up, shows."""
    if sweep := explanation.sweep:
        sampled = "" if sweep.exact else " (sampled)"
        current, moved = explanation.current, f"if the {level(sweep.present)} threshold were set elsewhere"
        without = f", without {lost}" if (lost := the_unavailable(current.case)) else ""
        stuck = " While undecided, it is the chance of staying so." * current.undecided
        return f"The SDP {moved}{without}{sampled}.{stuck}"
    if names_the_likeliest(explanation.current):
        floor = decision_lines(explanation.current.case.setup)
        return f"The likeliest {'faults, and the floor for naming one' if floor else 'candidates'}."
    if explanation.current.expected_utilities:
        return "The expected utility of each action; the highest wins."
    return "The expected loss of each action; the least wins."


def standing_figure(current: CurrentDecision, action: str) -> tuple[float, str]:
    """An action's probability under a rule that names the likeliest; else its expected utility or loss."""
    if utilities := current.expected_utilities:
        return utilities[action], amount(utilities[action])
    setup = current.case.setup
    index = setup.losses.actions.index(action)
    if not names_the_likeliest(current):
        loss = float(current.expected_losses[index])
        return loss, amount(loss)
    conditions, lines = setup.weighed, decision_lines(setup)
    if index == len(conditions):
        return lines[0], level(lines[0])
    probability = current.probabilities[conditions[index]]
    return probability, percent(probability, lines)


def _standing(current: CurrentDecision, action: str) -> str:
    setup, (_, figure) = current.case.setup, standing_figure(current, action)
    if not names_the_likeliest(current):
        kind = "utility" if current.expected_utilities else "loss"
        return f"an expected {kind} of {figure} for {_quoted(setup, action)}"
    if action == NONE_LIKELY and decision_lines(setup):
        return f"a floor of {figure} for naming a fault"
    return f"{figure} for {_quoted(setup, action)}"


def _quoted(setup: Setup, action: str) -> str:
    return f"“{action_label(setup, action)}”"


def _in_a_row(findings: Sequence[str]) -> str:
    rest = len(findings) - _MOST_NAMED
    return listed([*findings[:_MOST_NAMED], *([counted(rest, "other finding")] if rest > 0 else [])])
