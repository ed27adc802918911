"""A model's prevalence, set to a local one."""

import math
from dataclasses import replace

import numpy as np

from workup.editing.auxiliary_parents import full_table, with_table
from workup.editing.checks import RefusedEdit
from workup.editing.tables import sizes_of
from workup.editing.variables import source_of, with_source
from workup.inference.engine import Inference
from workup.model.arrays import Floats
from workup.model.conditions import Condition
from workup.model.network import Network
from workup.model.setup import Setup

_SUBJECT = "Local prevalence"
_LARGEST_SHIFT = 60.0
"""In log odds."""


def prevalence_of(setup: Setup) -> float | None:
    """None unless the rule weighs one condition, on which no decision acts."""
    condition = setup.weighed[0] if len(setup.weighed) == 1 else None
    if not condition or any(one.decision for one in setup.network.ancestral([condition.variable])):
        return None
    return prior_of(setup.network, condition)


def prior_of(network: Network, condition: Condition) -> float:
    """Over all its risk factors, if it has any."""
    variable = network[condition.variable]
    marginal = Inference(network).joints([(variable.name,)])[0] if variable.parents else variable.cpt
    return float(marginal[condition.mask(network)].sum())


def set_prevalence(setup: Setup, prevalence: float, size: float = math.inf) -> Setup:
    """Moves the model to a population with this prevalence, which was found in `size` cases.

    Every test keeps its accuracy, so a score's published risks move. `with_typed_prevalence` keeps those
    instead, because in the form the prevalence is that of the population that they were published for.

    Where the condition depends on a score or on risk factors, its odds change by one factor in every
    class of them, and the classes stay as common as they were.
    """
    from scipy.optimize import brentq

    if (before := prevalence_of(setup)) is None:
        raise RefusedEdit("This model has no single prevalence. Set the priors in its tables.")
    if not 0 < prevalence < 1:
        raise RefusedEdit(f"A prevalence lies above 0% and below 100%, and {100 * prevalence:g}% does not.")
    condition = setup.weighed[0]
    variable, mask = full_table(setup.network, condition.variable), condition.mask(setup.network)
    (joint,) = Inference(setup.network).joints([(*variable.parents, variable.name)])
    shares = joint.sum(axis=-1) / joint.sum()

    def shifted(shift: float) -> Floats:
        weighted = variable.cpt * np.where(mask, math.exp(shift), 1)
        return np.asarray(weighted / weighted.sum(axis=-1, keepdims=True))

    def excess(shift: float) -> float:
        return float((shares * shifted(shift)[..., mask].sum(axis=-1)).sum()) - prevalence

    if not excess(-_LARGEST_SHIFT) < 0 < excess(_LARGEST_SHIFT):
        raise RefusedEdit(f"{variable.label} is fixed by what it depends on. Set the priors in those tables.")
    sizes = variable.sample_sizes
    if math.isfinite(size):
        local = np.maximum(size * shares, 1)
        sizes = np.minimum(local, sizes_of(variable)) if variable.parents else local
    cpt = shifted(brentq(excess, -_LARGEST_SHIFT, _LARGEST_SHIFT, xtol=1e-14))
    setup = with_table(setup, replace(variable, cpt=cpt, sample_sizes=sizes))
    own = f"set by the model's user, in place of {100 * before:.3g}%."
    return with_source(setup, _SUBJECT, source_of(setup, _SUBJECT) or own)
