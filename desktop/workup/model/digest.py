"""A digest of all in a model that can change the advice.

Cases and reports cite it, so it must stay the same from one release to the next: a new setting may be hashed
only where it is not at its default.
"""

import json
from dataclasses import fields, is_dataclass, replace
from hashlib import sha256
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from workup.model.arrays import Floats
from workup.model.network import Network
from workup.model.noise import denoised, denoised_table
from workup.model.pathway import Pathway
from workup.model.setup import Setup

_DIGITS = 8
_WORDING = {"label", "group", "question"}
_of_setups: WeakKeyDictionary[Setup, str] = WeakKeyDictionary()
_of_networks: WeakKeyDictionary[Network, bytes] = WeakKeyDictionary()


def model_digest(setup: Setup) -> str:
    """Labels, descriptions, the order of the variables and floating-point noise do not count."""
    if setup not in _of_setups:
        watched = {repr((one.condition.variable, one.condition.states)): one for one in setup.must_not_miss}
        settings = denoised((setup.rule, setup.stop, setup.tests, setup.shared_costs, watched))
        guidance = setup.instructions, setup.guideline and setup.guideline.pathway
        # The actions are listed since their order breaks ties, and a mapping's order is not hashed.
        content = _encoded([settings, setup.model_actions, setup.differential, guidance])
        _of_setups[setup] = sha256(_network_digest(setup.network) + content).hexdigest()[:_DIGITS]
    return _of_setups[setup]


def _network_digest(network: Network) -> bytes:
    if network not in _of_networks:
        digest = sha256()
        for one in sorted(network, key=lambda variable: variable.name):
            shape = one.name, one.states, one.parents, one.decision, one.informational_parents
            items = {item.name: item for item in one.checklist}
            ranges = one.ranges if any(one.ranges) else ()
            digest.update(_encoded([shape, one.unit, ranges, one.scale, items]))
            digest.update(_bytes(one.cpt))
            digest.update(b"" if one.sample_sizes is None else _bytes(one.sample_sizes))
        for utility in sorted(network.utilities, key=lambda utility: utility.name):
            digest.update(_encoded([utility.name, utility.parents]) + _bytes(utility.table))
        _of_networks[network] = digest.digest()
    return _of_networks[network]


def _bytes(table: Floats) -> bytes:
    return np.asarray(denoised_table(table) + 0.0, dtype="<f8").tobytes()  # adding 0 turns −0 into 0


def _encoded(content: object) -> bytes:
    def plain(value: Any) -> object:
        if not is_dataclass(value):
            return value.item() if isinstance(value, np.generic) else dict(value)
        if isinstance(value, Pathway):  # a save writes a missing branch as an unfinished one
            value = replace(value, results={s: one for s, one in value.results.items() if not one.unfinished})
        given = ((one, getattr(value, one.name)) for one in fields(value) if one.name not in _WORDING)
        return {one.name: part for one, part in given if part != one.default}

    as_floats = json.loads(json.dumps(content, default=plain), parse_int=float)  # a file gives 1 back as 1.0
    return json.dumps(as_floats, sort_keys=True).encode()
