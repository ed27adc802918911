"""How far each figure can move, in people's words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from workup.advice.sensitivity.analysis import Sensitivity
from workup.advice.sensitivity.figures import PROBABILITIES, DecisionChange, Figure, FigureKind
from workup.casework.adjustments import typed_pretests
from workup.model.arrays import significant
from workup.model.conditions import Condition
from workup.model.network import Variable
from workup.model.setup import Setup
from workup.model.stakes import MISTAKES
from workup.tables.polarity import condition_among
from workup.wording.advice import focus_label
from workup.wording.names import action_label, condition_label, finding_text, unasked
from workup.wording.numbers import amount, counted, percent

FIGURES, VALUES = "Probabilities", "Thresholds and costs"
_MOST_VALUES = 8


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
    parts = {FIGURES: found.figures[:most], VALUES: found.values[:_MOST_VALUES]}
    return {heading: [line(found, one) for one in part] for heading, part in parts.items() if part}


def lead_sentence(found: Sensitivity) -> str:
    if found.figures:
        return line(found, found.figures[0]).sentence
    if found.any_entry_changes_it:
        return "Of the probabilities, only those in the model's hidden tables could change the decision."
    effect = "settle it" if found.current.undecided else "change the decision"
    return f"No single probability in the model could {effect}, whatever its value."


def caption(found: Sensitivity, most: int) -> str:
    parts = ["One figure moves at a time."]
    if any(figure.chance is not None for figure in found.figures):
        parts.append("Likeliest to change the decision first, by their 95% ranges (in brackets).")
    elif len(found.figures) > 1:
        parts.append("Nearest to changing the decision first.")
    if rest := len(found.figures[most:]) + len(found.values[_MOST_VALUES:]):
        parts.append(f"Not shown: {counted(rest, 'less likely figure')}.")
    if not all(figure.exact for figure in found.values[:_MOST_VALUES]):
        parts.append("≈ Estimated.")
    return " ".join(parts)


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
        _entry_name(setup, figure, typed)
        if figure.kind is FigureKind.ENTRY
        else (figure, _name(found, figure))
    )
    now, *ends = _numbers(setup, figure)
    ends = [end if figure.exact else f"≈{end}" for end in ends]
    holds = (
        f"between {ends[0]} and {ends[1]}"
        if ends[1:]
        else f"{'above' if figure.below else 'below'} {ends[0]}"
    )
    if figure.interval:
        low, high = (_probability(end, [c.at for c in figure.changes]) for end in figure.interval)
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
    if figure.kind in (FigureKind.MISTAKES, FigureKind.COST):
        test = found.next_test
        advice = f"{setup.network[test].label} stays next" if test else "Stopping holds"
        return f"{advice} while {name} is {holds}{' of what is set' * (figure.kind is FigureKind.MISTAKES)}."
    if found.current.undecided:
        return f"It stays undecided while {name} is {holds}."
    return f"{action_label(setup, found.current.decision)} holds while {name} is {holds}."


def _then(setup: Setup, figure: Figure, change: DecisionChange) -> str:
    if figure.kind is FigureKind.WORTH:
        return "Not worth doing now" if figure.above else "Worth doing now"
    if figure.kind in (FigureKind.MISTAKES, FigureKind.COST):
        return f"{setup.network[change.to].short_label} next" if change.to else "Stop testing"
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
    return f"the cost of {setup.network[figure.name].short_label}"


def _numbers(setup: Setup, figure: Figure) -> list[str]:
    """Its value and its changes from low to high, with the digits that tell them from the value."""
    value, ends = figure.value, [change.at for change in (figure.below, figure.above) if change]
    if figure.kind in PROBABILITIES:
        return [_probability(value, ends), *(_probability(end, [value]) for end in ends)]
    if figure.kind is FigureKind.MISTAKES:
        return [f"{amount(significant(100 * one, 3))}%" for one in (value, *ends)]
    if figure.kind is FigureKind.LIKELIHOOD_RATIO:
        return [amount(significant(one, 3)) for one in (value, *ends)]
    unit = setup.cost_unit if figure.kind in (FigureKind.MISTAKE, FigureKind.COST, FigureKind.WORTH) else ""
    return [amount(value, unit), *(amount(x if figure.exact else significant(x, 3), unit) for x in ends)]


def _probability(number: float, others: list[float]) -> str:
    """`percent` would give "below >99.9%". This takes the digits that tell it from 0, 1 and the others."""
    apart = [abs(number - other) for other in (0, 1, *others) if abs(number - other) > 1e-15]
    decimals = min(max(1, math.ceil(-math.log10(100 * min(apart)) + 0.5)), 13)
    return f"{100 * number:.{decimals}f}".rstrip("0").rstrip(".") + "%"


def _entry_name(setup: Setup, figure: Figure, typed: bool = False) -> tuple[Figure, str]:
    """An entry of a table with its name: prevalence, sensitivity, specificity, or the chance of X given Y.

    It gives the other entry of the row if people know that one better. `typed` says that the table is a typed
    pre-test probability.
    """
    prior = "pre-test probability" if typed else "prevalence"
    variable = setup.network[figure.name]
    *row, state = figure.place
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
