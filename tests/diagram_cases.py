"""A random influence diagram with two decisions."""

import numpy as np

from workup.casework.case import Case
from workup.model.influence_diagram import UtilityRule
from workup.model.network import Network, Utility, Variable, decision_node
from workup.model.roles import Test
from workup.model.setup import Setup

PARENTS = {"X": (), "Y": ("X",), "S": ("X",), "T": ("Y", "First"), "O": ("Act", "Y"), "P": ("O", "X", "Act")}
UTILITIES = {"cost": ("First",), "fee": ("Act",), "gain": ("P", "Y"), "side": ("O", "First")}
SIZES = {"X": 3, "Y": 2, "S": 2, "T": 3, "O": 2, "P": 3, "First": 2, "Act": 3}


def states(name):
    return tuple(f"s{i}" for i in range(SIZES[name]))


def diagram(seed):
    rng = np.random.default_rng(seed)
    chance = [
        Variable(name, states(name), parents, rng.dirichlet([0.7] * SIZES[name], [SIZES[p] for p in parents]))
        for name, parents in PARENTS.items()
    ]
    decisions = [
        decision_node("First", states("First"), ("S",)),
        decision_node("Act", states("Act"), ("First", "T")),
    ]
    utilities = [
        Utility(name, parents, rng.normal(0, 1 if len(parents) == 1 else 20, [SIZES[p] for p in parents]))
        for name, parents in UTILITIES.items()
    ]
    return Network([*chance, *decisions], utilities=utilities)


def case_of(network):
    return Case(Setup(network, UtilityRule("Act"), (Test("S"), Test("T"))))
