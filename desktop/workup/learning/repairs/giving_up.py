"""What the last resort costs in a model from a table, where nobody has said."""

import math
from dataclasses import replace

from workup.learning.recipe import Built
from workup.model.cost_units import with_unit
from workup.model.setup import Setup

_TIMES_THE_DEAREST = 10


class OnDefaultGiveUp(str):
    """The remark that marks the cost of giving up as a default."""


def default_give_up(setup: Setup) -> float:
    """High, since too low a cost would abandon a machine that can be mended.

    A repair is worth trying where its chance times this cost exceeds its own. Many cheap repairs can each
    have a small chance, so it is also well above their sum.
    """
    burdens = [setup.cost([name]) + setup.test(name).harm for name in setup.repairs]
    return max(_TIMES_THE_DEAREST * max(burdens), 2 * math.fsum(burdens)) or float(_TIMES_THE_DEAREST)


def with_default_give_up(built: Built) -> Built:
    """Sets the cost from the repairs' own, and says so."""
    setup, cost = built.setup, default_give_up(built.setup)
    remark = OnDefaultGiveUp(
        f"Giving up is taken to cost {with_unit(f'{cost:,.9g}', setup.cost_unit)}, so that it is not advised "
        f"while a repair has over a {1 / _TIMES_THE_DEAREST:.0%} chance. Say what your last resort costs, "
        "such as a service call or a new unit (--give-up)."
    )
    others = (one for one in built.remarks if not isinstance(one, OnDefaultGiveUp))
    setup = replace(setup, stop=replace(setup.stop, give_up=cost))
    return replace(built, setup=setup, remarks=(remark, *others))


def has_default_give_up(built: Built) -> bool:
    return any(isinstance(one, OnDefaultGiveUp) for one in built.remarks)
