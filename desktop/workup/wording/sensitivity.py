"""How far each figure can move, in people's words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from workup.advice.sensitivity.analysis import Sensitivity
from workup.advice.sensitivity.figures import (
    OF_THE_STEP,
    PROBABILITIES,
    TABLE_ENTRIES,
    DecisionChange,
    Figure,
    FigureKind,
)
from workup.casework.adjustments import typed_pretests
from workup.model.arrays import significant
from workup.model.conditions import Condition
from workup.model.network import Variable
from workup.model.repairs import FIXED
from workup.model.setup import Setup
from workup.model.stakes import MISTAKES
from workup.tables.polarity import condition_among
from workup.wording.advice import focus_label, listed
from workup.wording.names import action_label, condition_label, finding_text, unasked
from workup.wording.numbers import amount, counted, percent
from workup.wording.repair_figures import decision_name, names_a_cause
from workup.wording.repair_job import last_resort_share

FIGURES, VALUES = "Probabilities", "Thresholds and costs"
_MOST_VALUES = 8
_MOST_NAMED = 3


class FigureLine(NamedTuple):
    """One figure, as people know it: a specificity, say, and not the false positive rate."""

    figure: Figure
    name: str
    now: str
    """With its 95% range, if it has one."""
    holds: str
    """As in "above 97.2%"."""
    then: str
    chance: str
    sentence: str

    @property
    def title(self) -> str:
        bare = self.name.removeprefix("the ")
        return bare if bare == self.name else bare[0].upper() + bare[1:]


def groups(found: Sensitivity, most: int) -> dict[str, list[FigureLine]]:
    """The leading lines under their headings. An empty group is left out."""
    parts = _parts(found, most)
    return {heading: [line(found, one) for one in part] for heading, part in parts.items() if part}


def _parts(found: Sensitivity, most: int) -> dict[str, Sequence[Figure]]:
    if not found.current.case.setup.repairs:
        return {FIGURES: found.figures[:most], VALUES: found.values[:_MOST_VALUES]}
    of_the_step = [one for one in found.values if one.kind in OF_THE_STEP]
    others = [one for one in found.values if one.kind not in OF_THE_STEP][:_MOST_VALUES]
    return {
        "For the next step": of_the_step,
        f"For {_decision(found)}": [*found.figures[:most], *others],
    }


def lead_sentence(found: Sensitivity) -> str:
    """With repairs, the next step comes before the cause."""
    setup, sentences = found.current.case.setup, [_decision_sentence(found), _next_step_sentence(found)]
    if setup.repairs:
        return " ".join(filter(None, reversed(sentences)))
    return " ".join(filter(None, sentences)) if setup.prices_waiting else sentences[0]


def _next_step_sentence(found: Sensitivity) -> str:
    """On the price that is nearest to changing it, or on why none is given."""
    case = found.current.case
    if case.fixed_by:
        return "The case is fixed, so there is no next step to change."
    if found.prices_searched is None:
        return ""
    if not found.prices_searched:
        too_many = (
            "This case has too many steps left to find the figures at which its next step would change."
        )
        return f"{too_many} {_going_on_sentence(found)}".rstrip()
    if price := next((one for one in found.values if one.kind in OF_THE_STEP), None):
        other = "The case is not ranked by its best plan, which these figures are for. "
        return other * (not found.step_is_advised) + line(found, price).sentence
    return "None of the figures that were moved changes the next step."


def _going_on_sentence(found: Sensitivity) -> str:
    """From the plan as it stands. Another plan could pay at a still lower cost, so this is a bound."""
    setup, plan = found.current.case.setup, found.plan
    if not (setup.repairs and setup.stop.give_up and plan and plan.exact and plan.tree.test):
        return ""
    share = last_resort_share(setup, plan)
    if (fixes := 1 - share / setup.stop.give_up) <= 0 or share >= plan.value.value:
        return ""
    least = amount((plan.value.value - share) / fixes, setup.cost_unit)
    return f"Going on beats giving up at any cost of the last resort above {least}."


def _decision_sentence(found: Sensitivity) -> str:
    if found.figures:
        return line(found, found.figures[0]).sentence
    if found.any_entry_changes_it:
        return (
            f"Of the probabilities, only those in the model's hidden tables could change {_decision(found)}."
        )
    effect = "settle it" if found.current.undecided else f"change {_decision(found)}"
    return f"No single probability in the model could {effect}, whatever its value."


def _decision(found: Sensitivity) -> str:
    return decision_name(found.current.case.setup)


def caption(found: Sensitivity, most: int) -> str:
    parts = ["One figure moves at a time."]
    if any(figure.chance is not None for figure in found.figures):
        parts.append(f"Likeliest to change {_decision(found)} first, by their 95% ranges (in brackets).")
    elif len(found.figures) > 1:
        parts.append(f"Nearest to changing {_decision(found)} first.")
    if rest := len(found.figures) + len(found.values) - sum(map(len, _parts(found, most).values())):
        parts.append(f"Not shown: {counted(rest, 'less likely figure')}.")
    if not all(figure.exact for figure in found.values[:_MOST_VALUES]):
        parts.append("≈ Estimated.")
    return " ".join(filter(None, [*parts, _coverage(found)]))


def _coverage(found: Sensitivity) -> str:
    """Which figures were moved for the next step, where repairs or rounds make that a question of its own."""
    setup = found.current.case.setup
    if not found.prices_searched or not (setup.repairs or setup.prices_waiting):
        return ""
    if not setup.repairs:
        return (
            "Probabilities are weighed against the decision alone, and not against which tests go together."
        )
    return (
        f"Moved for the next step: the cost of the last resort{' and of waiting' * setup.prices_waiting}, "
        "and the leading steps' costs and main chances of a fix. The chances of causes and test results are "
        f"weighed against {_decision(found)} alone."
    )


def key(found: Sensitivity) -> str:
    ranged = any(figure.interval for figure in found.figures)
    return f"Dot: the value now. {'Blue bar: its 95% range. ' * ranged}Red: where the advice changes."


def otherwise(line: FigureLine) -> str:
    return f"{line.then} (chance {line.chance})" if line.chance else line.then


def in_full(line: FigureLine) -> str:
    return f"{line.sentence} It is now {line.now}. Otherwise: {otherwise(line)}."


def line(found: Sensitivity, figure: Figure) -> FigureLine:
    setup = found.current.case.setup
    typed = any(one.variable == figure.name for one in typed_pretests(found.current.case.adjustments))
    figure, name = (
        entry_name(setup, figure, typed) if figure.kind in TABLE_ENTRIES else (figure, _name(found, figure))
    )
    now, *ends = _numbers(setup, figure)
    ends = [end if figure.exact else f"≈{end}" for end in ends]
    holds = (
        f"between {ends[0]} and {ends[1]}"
        if ends[1:]
        else f"{'above' if figure.below else 'below'} {ends[0]}"
    )
    if figure.interval:
        low, high = (told_apart(end, [c.at for c in figure.changes]) for end in figure.interval)
        now = f"{now} ({low.removesuffix('%')}–{high})"
    then = " / ".join(_then(setup, figure, change) for change in (figure.below, figure.above) if change)
    chance = "" if figure.chance is None else percent(min(max(figure.chance, 1e-9), 1 - 1e-9))
    return FigureLine(figure, name, now, holds, then, chance, _sentence(found, figure, name, holds))


def given(setup: Setup, names: Sequence[str], states: Sequence[int]) -> str:
    parts = [_state(setup.network[name], state) for name, state in zip(names, states, strict=True)]
    return f" given {', '.join(parts)}" if parts else ""


def _sentence(found: Sensitivity, figure: Figure, name: str, holds: str) -> str:
    setup = found.current.case.setup
    if figure.kind is FigureKind.WORTH:
        verb = "is worth doing now while" if figure.above else "would be worth doing now only if"
        cost = f"its cost {'is' if figure.above else 'were'} below {holds.split(' ', 1)[1]}"
        return f"{setup.network[figure.name].label} {verb} {cost}."
    if figure.kind in OF_THE_STEP:
        advice = _step_holds(found)
        return f"{advice} while {name} is {holds}{' of what is set' * (figure.kind is FigureKind.MISTAKES)}."
    if found.current.undecided:
        return f"It stays undecided while {name} is {holds}."
    verb = "stays the likeliest cause" if names_a_cause(setup) else "holds"
    return f"{action_label(setup, found.current.decision)} {verb} while {name} is {holds}."


def _step_holds(found: Sensitivity) -> str:
    case, step = found.current.case, found.next_step
    if not step:
        return "Giving up holds" if case.setup.repairs else "Stopping holds"
    if step[0] in case.pending and case.setup.prices_waiting:
        return "Waiting for the results holds"
    if step[1:]:
        return f"Ordering {_named(case.setup, step)} together holds"
    variable = case.setup.network[step[0]]
    return f"“{variable.label}” stays next" if case.setup.repairs else f"{variable.label} stays next"


def _named(setup: Setup, tests: tuple[str, ...]) -> str:
    if len(tests) > _MOST_NAMED:
        return counted(len(tests), "test")
    return listed([setup.network[name].short_label for name in tests])


def _then(setup: Setup, figure: Figure, change: DecisionChange) -> str:
    if figure.kind is FigureKind.WORTH:
        return "Not worth doing now" if figure.above else "Worth doing now"
    if figure.kind in OF_THE_STEP:
        stop = "Give up" if setup.repairs else "Stop testing"
        then = figure.round_below if change is figure.below else figure.round_above
        return f"{_named(setup, then)} next" if change.to else stop
    return action_label(setup, change.to or "")


def _name(found: Sensitivity, figure: Figure) -> str:
    case = found.current.case
    setup, where = case.setup, given(case.setup, found.axes(figure), figure.place)
    match figure.kind:
        case FigureKind.LIKELIHOOD_RATIO:
            finding = finding_text(setup, case.findings_by_name[figure.name], short=True)
            condition = focus_label(found.current)
            return f"the likelihood ratio of “{finding}” for {condition}"
        case FigureKind.THRESHOLD:
            return f"the threshold for {action_label(setup, figure.name)}"
        case FigureKind.FLOOR:
            return "the floor for naming a fault"
        case FigureKind.LOSS:
            return f"the loss of {action_label(setup, figure.name)}{where}"
        case FigureKind.UTILITY:
            label = next(one.label for one in setup.network.utilities if one.name == figure.name)
            return f"the utility “{label}”{where}"
        case FigureKind.MISTAKE:
            return f"the cost of {MISTAKES[figure.name]}"
        case FigureKind.MISTAKES:
            return "the price of mistakes"
        case FigureKind.GIVE_UP:
            return "the cost of the last resort"
        case FigureKind.COST_PER_HOUR:
            return "the price of an hour’s waiting"
    label = setup.network[figure.name].short_label
    return f"the cost of “{label}”" if setup.repairs else f"the cost of {label}"


def _numbers(setup: Setup, figure: Figure) -> list[str]:
    """Its value and its changes from low to high, with the digits that tell them from the value."""
    value, ends = figure.value, [change.at for change in (figure.below, figure.above) if change]
    if figure.kind in PROBABILITIES:
        return [told_apart(value, ends), *(told_apart(end, [value]) for end in ends)]
    if figure.kind is FigureKind.MISTAKES:
        return [f"{amount(significant(100 * one, 3))}%" for one in (value, *ends)]
    if figure.kind is FigureKind.LIKELIHOOD_RATIO:
        return [amount(significant(one, 3)) for one in (value, *ends)]
    unit = setup.cost_unit if figure.kind in (*OF_THE_STEP, FigureKind.MISTAKE, FigureKind.WORTH) else ""
    return [amount(value, unit), *(amount(x if figure.exact else significant(x, 3), unit) for x in ends)]


def told_apart(number: float, others: list[float]) -> str:
    """`percent` would give "below >99.9%". This takes the digits that tell it from 0, 1 and the others."""
    apart = [abs(number - other) for other in (0, 1, *others) if abs(number - other) > 1e-15]
    decimals = min(max(1, math.ceil(-math.log10(100 * min(apart)) + 0.5)), 13)
    return f"{100 * number:.{decimals}f}".rstrip("0").rstrip(".") + "%"


def entry_name(
    setup: Setup, figure: Figure, typed: bool = False, variable: Variable | None = None
) -> tuple[Figure, str]:
    """An entry of a table with its name: prevalence, sensitivity, specificity, or the chance of X given Y.

    It gives the other entry of the row if people know that one better. `typed` says that the table is a typed
    pre-test probability. `variable` stands in for the network's, if the entry is of a derived table.
    """
    prior = "prior chance" if setup.repairs else "pre-test probability" if typed else "prevalence"
    variable = variable or setup.network[figure.name]
    *row, state = figure.place
    if variable.repair:
        cause = setup.network[setup.cause].state_labels[row[0]]
        what = f"“{cause}”" if names_a_cause(setup) else f"it{given(setup, variable.parents, row)}"
        name = f"the chance that “{variable.short_label}” fixes {what}"
        return figure if variable.states[state] == FIXED else figure.complement(), name
    if (positive := _positive_result(setup, variable)) is not None:
        with_it = row[0] == _present(setup, variable.parents[0])
        name = f"the {'sensitivity' if with_it else 'specificity'} of {unasked(variable.short_label)}"
        return figure if (state == positive) == with_it else figure.complement(), name
    where = given(setup, variable.parents, row)
    if (present := _present(setup, variable.name)) is not None:
        label = condition_label(setup, Condition(variable.name, (variable.states[present],)), short=True)
        return figure if state == present else figure.complement(), f"the {prior} of {label}{where}"
    if not row and (condition := Condition(variable.name, (variable.states[state],))) in setup.conditions:
        return figure, f"the {prior} of {condition_label(setup, condition, short=True)}"
    return figure, f"the chance of {_state(variable, state)}{where}"


def _state(variable: Variable, state: int) -> str:
    return f"“{unasked(variable.short_label)}: {variable.state_labels[state]}”"


def _present(setup: Setup, name: str) -> int | None:
    """For a variable of two states, the state that means having the condition."""
    variable = setup.network[name]
    states = {state for one in setup.conditions if one.variable == name for state in one.states}
    if len(variable.states) != 2 or not states:
        return None
    by_name = condition_among(variable.state_labels, variable.label)
    return variable.index_of(*states) if by_name is None and len(states) == 1 else by_name


def _positive_result(setup: Setup, test: Variable) -> int | None:
    """For a test of two results that depends on such a condition alone, the result that speaks for it."""
    if len(test.states) != 2 or len(test.parents) != 1 or test.name not in setup.tests_by_name:
        return None
    if (present := _present(setup, test.parents[0])) is None:
        return None
    positive = int((test.cpt[present] - test.cpt[1 - present]).argmax())
    return positive if condition_among(test.state_labels) in (positive, None) else None
