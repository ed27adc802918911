"""The grid's rows about the diagnoses themselves: priors, actions, and which must not be missed.

Each is written as text, and read from the cells that were typed, by `Shape.headings`. An empty entry in
`Variable.entered` marks a prior or an action that is still to give.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workup.editing.actions import spelled_alike, with_actions
from workup.editing.checks import RefusedEdit
from workup.editing.naive_bayes import Shape, required_shape
from workup.editing.replaced_variables import with_variables
from workup.editing.sheet_cells import RefusedCell, Unfinished, heading_of
from workup.editing.tables import sizes_of
from workup.editing.typed_figures import read_share, share_text
from workup.editing.variables import remove_variable
from workup.learning.knowledge.columns import read_warning_level
from workup.learning.urgency import WARNING_LEVEL
from workup.model.arrays import Floats
from workup.model.conditions import Condition
from workup.model.errors import WorkupError
from workup.model.guidance import replaced
from workup.model.labels import first_few
from workup.model.must_not_miss import MustNotMiss
from workup.model.network import Variable
from workup.model.rules import LossRule, MostProbableRule
from workup.model.setup import Setup
from workup.tables.numbers import UnreadableNumber
from workup.tables.table import number_in

_TOTAL = "Total"
"""What the priors added up to as they were typed, before they were scaled."""


def still_to_give(shape: Shape, variable: Variable | None) -> list[int]:
    """The places of the diagnoses whose prior or action is only a placeholder."""
    entered = variable.entered if variable else {}
    return [place for heading, place in shape.headings.items() if entered.get(heading) == ""]


def prior_total(shape: Shape) -> float:
    total = number_in(shape.condition.entered.get(_TOTAL, "1"))
    return total if total and total > 0 and shape.other is None else 1.0


def prior_weights(shape: Shape) -> Floats:
    """The priors before scaling, so that typing one does not move those that were typed before."""
    return shape.condition.cpt * prior_total(shape)


def prior_text(shape: Shape, place: int) -> str:
    root = shape.condition
    weight, typed = root.cpt[place] * prior_total(shape), root.entered.get(heading_of(root.states[place]))
    with suppress(WorkupError):
        if typed and ("%" in typed or "/" in typed) and math.isclose(read_share(typed)[0], weight):
            return typed
    return "" if typed == "" and not weight else share_text(weight)


def with_prior_weights(setup: Setup, weights: Floats, typed: Mapping[str, str], size: float = 0) -> Setup:
    """Sets the priors in proportion to the weights. With no `size`, their sample size stays."""
    root = required_shape(setup).condition
    entered = {**root.entered, **typed, _TOTAL: f"{weights.sum():.15g}"}
    if math.isclose(weights.sum(), 1):
        del entered[_TOTAL]
    sizes = np.array(size) if size else root.sample_sizes
    return with_variables(
        setup, [replace(root, cpt=weights / weights.sum(), sample_sizes=sizes, entered=entered)]
    )


def with_typed_priors(setup: Setup, typed: Mapping[str, str]) -> Setup:
    """Other takes what the rest leave, unless all are given. A whole row of bare numbers is of weights."""
    shape = required_shape(setup)
    weights, sizes = prior_weights(shape), []
    numbers = [number_in(typed.get(heading, "")) for heading in shape.headings]
    if all(number is not None and 0 <= number < 1e100 for number in numbers) and any(numbers):
        cleared = dict.fromkeys(typed, "weight")
        return with_prior_weights(setup, np.array(numbers) / np.sum(np.array(numbers)), cleared, math.inf)
    root = shape.condition
    for heading, text in (dict(root.entered) | dict(typed)).items():
        if (place := shape.headings.get(heading)) is None or not (heading in typed or _has_size(text)):
            continue
        try:
            share, size = read_share(text)
        except UnreadableNumber as error:
            cause = str(error) if text else "Give it, as in 10%."
            raise RefusedCell(heading, f"The prior of {shape.labels[place]}: {cause}") from None
        if heading in typed or math.isclose(share, weights[place]):
            weights[place] = share
            sizes.append(size)
    if (other := shape.other) is not None and typed.keys() >= shape.headings.keys():
        weights /= weights.sum() or 1
    elif other is not None:
        rest = math.fsum(np.delete(weights, other))
        if rest > 1 + 1e-9:
            cause = (
                f"The priors add up to {share_text(rest)}, which leaves nothing for {shape.labels[other]}."
            )
            raise RefusedCell(next(reversed(dict(typed))), cause)
        weights[other] = max(round(1 - rest, 15), 0)
    if not weights.any():
        raise RefusedEdit("At least one prior must be above 0.")
    # The diagnoses share one row, and so the smallest of their sample sizes. A learned one stays.
    was_typed = any(_has_size(root.entered.get(h, "")) for h in typed)
    size = min(sizes) if was_typed or min(sizes) < math.inf else float(sizes_of(root))
    return with_prior_weights(setup, weights, typed, size)


def _has_size(text: str) -> bool:
    """Whether a share is typed as a fraction or with an interval."""
    return "/" in text or "(" in text


def action_text(shape: Shape, place: int) -> str:
    actions = shape.actions
    if actions is None or actions.entered.get(heading_of(shape.condition.states[place])) == "":
        return ""
    return actions.state_labels[int(actions.cpt[place].argmax())]


def actions_of(shape: Shape) -> dict[str, str]:
    """The name of each diagnosis's action, by the name of the diagnosis."""
    if (actions := shape.actions) is None:
        return {}
    return {
        state: actions.states[i]
        for state, i in zip(shape.condition.states, actions.cpt.argmax(axis=1), strict=True)
    }


def with_typed_actions(setup: Setup, typed: Mapping[str, str]) -> Setup:
    """Every diagnosis needs an action, or none may have one."""
    shape = required_shape(setup)
    actions, diagnoses = shape.actions, (shape.condition.states[shape.headings[h]] for h in typed)
    chosen = actions_of(shape) | dict(zip(diagnoses, spelled_alike(typed.values(), actions), strict=True))
    if not any(chosen.values()):
        return _without_actions(setup, shape)
    if missing := [
        label for s, label in zip(shape.condition.states, shape.labels, strict=True) if not chosen.get(s)
    ]:
        raise Unfinished(
            f"Actions enter the model once every diagnosis has one. Still to give: {first_few(missing, 4)}."
        )
    # With as many actions as diagnoses, the setup does not count them as actions.
    setup = with_actions(setup if setup.classes else _without_actions(setup, shape), chosen)
    marks = {heading: "" for heading in (actions.entered if actions else ()) if heading not in typed}
    after = required_shape(setup).actions
    if after and after.entered != marks:
        return with_variables(setup, [replace(after, entered=marks)])
    return setup


def _without_actions(setup: Setup, shape: Shape) -> Setup:
    """Names the most probable diagnosis again. Prices between actions go with those."""
    if shape.actions is None:
        return setup
    stop = replace(setup.stop, posterior=None)
    if isinstance(setup.rule, LossRule) or stop.rule == "posterior":
        stop = replace(stop, rule="sdp", loss_per_cost=None)
    setup = replaced(setup, rule=MostProbableRule(shape.condition.name), original_rule=None, stop=stop)[0]
    return remove_variable(setup, shape.actions.name)


def warning_levels(setup: Setup, shape: Shape) -> dict[str, float]:
    """The level of each diagnosis that must not be missed. Groups are left out, since they have no cell."""
    listed = (one for one in setup.must_not_miss if one.condition.variable == shape.condition.name)
    return {one.condition.states[0]: one.level for one in listed if len(one.condition.states) == 1}


def warning_text(level: float) -> str:
    return f"above {share_text(level)}"


def with_typed_warnings(setup: Setup, typed: Mapping[str, str]) -> Setup:
    """A cell is empty, or a yes, or the probability above which the advice warns of the diagnosis."""
    shape = required_shape(setup)
    listed = {one.condition: one for one in setup.must_not_miss}
    for heading, text in typed.items():
        place = shape.headings[heading]
        condition = Condition(shape.condition.name, (shape.condition.states[place],))
        try:
            level = read_warning_level(
                text, listed[condition].level if condition in listed else WARNING_LEVEL
            )
        except UnreadableNumber as error:
            raise RefusedCell(heading, f"Not to be missed, {shape.labels[place]}: {error}") from None
        if level is None:
            listed.pop(condition, None)
        else:
            listed[condition] = replace(listed.get(condition, MustNotMiss(condition, level)), level=level)
    return replace(setup, must_not_miss=tuple(listed.values()))
