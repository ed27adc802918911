"""The values of each table entry at which the decision changes (Coupé and van der Gaag 2002)."""

from typing import NamedTuple

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.advice.sensitivity.crossings import Crossings, crossings
from workup.inference.cancelling import checkpoint
from workup.inference.factors import expand
from workup.model.arrays import Floats
from workup.model.errors import TooLarge
from workup.model.influence_diagram import UtilityRule
from workup.model.losses import LossTerm
from workup.model.setup import Setup

_LOG_HUGE = 300.0
_MOST_SLOPES = 15_000_000
"""Each table entry has a slope for each action, and all are held in memory at once."""


class TableChanges(NamedTuple):
    """Both are shaped like the table."""

    below: Crossings
    above: Crossings


def table_changes(current: CurrentDecision) -> dict[str, TableChanges]:
    """Of every table that the decision or the findings depend on. No other can change the decision."""
    case, found = current.case, {}
    network, losses = case.setup.network, case.setup.losses
    entries = sum(network[name].cpt.size for name in {*case.findings_by_name, *losses.targets})
    if entries * len(losses.actions) > _MOST_SLOPES:
        raise TooLarge(
            f"There are too many figures to move each against {len(losses.actions):,} possible decisions. "
            "With one diagnosis pursued alone, there are only two."
        )
    for name, slopes in _slopes(current).items():
        checkpoint()
        variable = network[name]
        if not variable.decision and len(variable.states) > 1:
            found[name] = TableChanges(*crossings(current, variable.cpt, *_ends(variable.cpt, slopes)))
    return found


def _slopes(current: CurrentDecision) -> dict[str, Floats]:
    """For each table, (1 + actions, *table): the derivatives of P(findings), and of that times each loss."""
    case = current.case
    terms = _terms(case.setup)
    asked = [name for term in terms for name in term.scope]
    slopes: dict[str, Floats] = {}
    scales: dict[str, Floats] = {}
    for term in terms:
        weights, mixing = _weights(term)
        for name, logs in case.inference.log_derivatives(term.scope, weights, asked).items():
            # An entry of 0 can have a derivative past the range of floats. It then changes the decision
            # at once, and only the ratios between the actions matter.
            scale = scales.setdefault(name, np.maximum(logs.max(axis=0) - _LOG_HUGE, 0))
            mixed = np.tensordot(mixing, np.exp(logs - scale), 1)
            if name in slopes:
                slopes[name][1:] += mixed[1:]
            else:
                slopes[name] = mixed
    return slopes


def _terms(setup: Setup) -> list[LossTerm]:
    """The loss, with no table summed into it, so that those downstream of an action have derivatives too."""
    if not isinstance(setup.rule, UtilityRule):
        return list(setup.losses.terms)
    node, count = setup.rule.node, len(setup.losses.actions)
    terms = []
    for utility in setup.network.utilities:
        scope = (node, *(name for name in utility.parents if name != node))
        # The node's own table is flat, which the factor `count` undoes.
        chosen = count * np.eye(count).reshape(count, count, *[1] * (len(scope) - 1))
        terms.append(LossTerm(scope, -chosen * expand(utility.table, utility.parents, scope)))
    return terms


def _weights(term: LossTerm) -> tuple[Floats, Floats]:
    """As few weights of 0 or more as will do, and the matrix that makes 1 and each loss of them."""
    actions, *shape = term.table.shape
    wanted = np.vstack([np.ones(term.table[0].size), term.table.reshape(actions, -1)])
    if wanted.shape[1] <= len(wanted):
        return np.eye(wanted.shape[1]).reshape(-1, *shape), wanted
    least = term.table.min()
    wanted[1:] -= least
    mixing = np.eye(len(wanted))
    mixing[1:, 0] = least
    return wanted.reshape(-1, *shape), mixing


def _ends(table: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The sums with each entry at 0 and at 1, and the rest of its row in proportion."""
    parts = table * slopes
    by_row = parts.sum(axis=-1)
    other_rows = _others(by_row.reshape(len(slopes), -1)).reshape(*by_row.shape, 1)
    rest = _others(table)
    in_proportion = _others(parts) / np.where(rest > 0, rest, 1)
    in_equal_shares = _others(slopes) / (table.shape[-1] - 1)
    return other_rows + np.where(rest > 0, in_proportion, in_equal_shares), other_rows + slopes


def _others(values: Floats) -> Floats:
    """For each place on the last axis, the sum of the others. Subtracting would turn a true 0 into noise."""
    sums = np.zeros(values.shape)
    sums[..., 1:] = np.cumsum(values[..., :-1], axis=-1)
    sums[..., :-1] += np.cumsum(values[..., :0:-1], axis=-1)[..., ::-1]
    return sums
