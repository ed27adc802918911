"""The figures of the tables that people can recognise."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.advice.sensitivity.crossings import Crossings, crossings
from workup.advice.sensitivity.entries import TableChanges
from workup.advice.sensitivity.figures import DecisionChange, Figure, FigureKind
from workup.inference.cancelling import checkpoint
from workup.inference.engine import Inference
from workup.model.network import Variable
from workup.model.sample_sizes import interval_of


def entry_figures(current: CurrentDecision, tables: Mapping[str, TableChanges]) -> Iterator[Figure]:
    """Without hidden tables, and without entries that act only through another of their row."""
    network, findings = current.case.setup.network, current.case.findings_by_name
    for name, (below, above) in tables.items():
        checkpoint()
        variable = network[name]
        if any(network[one].auxiliary for one in (name, *variable.parents)):
            continue
        listed = ~(np.isnan(below.at) & np.isnan(above.at))
        observed = findings[name].state_index if name in findings else None
        if observed is not None or len(variable.states) == 2:
            listed &= np.arange(len(variable.states)) == (observed or 0)
        for place in map(tuple, np.argwhere(listed).tolist()):
            changes = _change(current, below, place), _change(current, above, place)
            value = float(variable.cpt[place])
            yield Figure(
                FigureKind.ENTRY, name, value, *changes, place, *_uncertainty(variable, place, *changes)
            )


def _change(current: CurrentDecision, side: Crossings, place: tuple[int, ...]) -> DecisionChange | None:
    at = float(side.at[place])
    return (
        None if math.isnan(at) else DecisionChange(at, current.case.setup.losses.actions[side.action[place]])
    )


def _uncertainty(
    variable: Variable, place: tuple[int, ...], below: DecisionChange | None, above: DecisionChange | None
) -> tuple[tuple[float, float] | None, float | None]:
    size = math.inf if variable.sample_sizes is None else float(variable.sample_sizes[place[:-1]])
    value = float(variable.cpt[place])
    if math.isinf(size) or value in (0, 1):
        return None, None
    from scipy.special import betainc  # late, since most models have no sample sizes

    a, b = size * value, size * (1 - value)
    chance = (betainc(a, b, below.at) if below else 0) + (betainc(b, a, 1 - above.at) if above else 0)
    return interval_of(value, size), min(float(chance), 1.0)


def ratio_figures(current: CurrentDecision) -> list[Figure]:
    """For findings under a hidden patient type: the likelihood ratio of each, given the other findings.

    It is for the leading condition against all other states, which keep their proportions.
    """
    case, condition = current.case, current.query_condition
    network, losses = case.setup.network, case.setup.losses
    typed = [f for f in case.findings if set(network[f.variable].parents) & set(network.latent)]
    if not typed or losses.sole_target != condition.variable:
        return []
    present = condition.mask(network)
    inside, outside = current.belief * present, current.belief * ~present
    if not (inside.any() and outside.any()):
        return []
    at_zero, at_one = (
        np.append(1, losses.expected(part / part.sum()))[:, None] for part in (outside, inside)
    )
    sides = crossings(current, np.array([min(inside.sum(), 1)]), at_zero, at_one)
    changes = [_change(current, side, (0,)) for side in sides]
    figures = []
    for finding in typed:
        others = Inference(network, [one for one in case.findings if one is not finding])
        without = others.marginals([condition.variable])[condition.variable]
        odds = float(without[present].sum() / without[~present].sum())
        below, above = (c and DecisionChange(c.at / (1 - c.at) / odds, c.to) for c in changes)
        ratio = float(inside.sum() / outside.sum()) / odds
        figures.append(Figure(FigureKind.LIKELIHOOD_RATIO, finding.variable, ratio, below, above))
    # All are equally far from their changes, and the strongest claim is the likeliest to be overstated.
    return sorted(figures, key=lambda figure: -abs(math.log(figure.value)))
