"""What a setup records of how its model was learned and validated."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from typing import Any

from workup.model.network import Network
from workup.model.roles import Test

_DIGITS = 16


@dataclass(frozen=True)
class Accuracy:
    """A share of cases decided rightly, with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Conflict:
    """A figure of a model that new cases contradict by more than chance."""

    figure: str
    """As in "sensitivity of D-dimer". It is the chance of the variable's `state`, given those of `given`."""
    variable: str
    state: str
    given: dict[str, str] = field(default_factory=dict)
    count: int
    cases: int
    """Those that record the variable and have the given states. `count` of them have `state`."""
    model: float
    low: float
    high: float
    """The ends of the 95% interval of the model's figure. They equal it where it is exact."""
    p_value: float
    """Adjusted for the number of figures that were tested."""
    after: float | None = None
    """What an update made of the figure."""


@dataclass(frozen=True, kw_only=True)
class ValidationRecord:
    table: str
    """The table's name, without its folder."""
    date: str
    """As in 2026-12-31. Empty for a build's, so that the same table always gives the same file."""
    cases: int
    folds: int | None = None
    """None if the model was tried as it stands, and not refitted in folds."""
    since: str = ""
    """As in 2024-01-01, if the model was refitted to the cases before that day and tried on the rest."""
    seen: int | None = None
    """How many of the cases the model that was tried on them had been learned from. None if not known."""
    at_stop: Accuracy | None = None
    """None, like `all_findings`, where the actions are not right or wrong."""
    all_findings: Accuracy | None = None
    weighted: bool = False
    """Whether the cases were weighted to the model's prevalence."""
    network: str
    """`Setup.network_fingerprint` at the time. If that differs now, the record is out of date."""
    policy: str = ""
    """`Setup.policy_fingerprint` at the time. If that differs now, the advice may stop elsewhere."""
    conflicts: tuple[Conflict, ...] = ()
    """The surest of them, if there are many."""
    more_conflicts: int = 0
    drift_from: str = ""
    """As in 2024-07-01, if the calibration changed from that day on."""
    undiagnosed: int = 0
    """The cases that were left out for want of a diagnosis."""


def network_fingerprint(network: Network) -> str:
    """Changes with the structure, tables and ranges, and not with labels."""
    # It hashes the JSON of [variables, utilities] a variable at a time, since millions of entries would
    # take gigabytes as one list.
    digest = sha256(b"[[")
    for place, v in enumerate(network):
        described = _canonical([v.name, v.states, v.parents, v.ranges]).removesuffix("]")
        digest.update(f"{', ' * bool(place)}{described}, {json.dumps(v.cpt.tolist())}]".encode())
    utilities = _canonical([(u.name, u.parents, u.table.tolist()) for u in network.utilities])
    digest.update(f"], {utilities}]".encode())
    return digest.hexdigest()[:_DIGITS]


def policy_fingerprint(rule: Any, stop: Any, tests: Iterable[Test], shared_costs: Mapping[str, float]) -> str:
    """Changes with whatever, beside the network, decides which tests are advised and what is decided."""
    timed = bool(stop.cost_per_hour)
    priced = [asdict(replace(test, group="", question="", takes=test.takes * timed)) for test in tests]
    # An unused key is left out, so that it does not outdate a stored validation.
    decision = {key: value for key, value in asdict(rule).items() if value != {}}
    unused = {"last_resort", *(key for key in ("give_up", "cost_per_hour") if not getattr(stop, key))}
    stopping = {key: value for key, value in asdict(stop).items() if key not in unused}
    content = _canonical([decision, stopping, priced, dict(shared_costs)])
    return sha256(content.encode()).hexdigest()[:_DIGITS]


def _canonical(content: object) -> str:
    as_floats = json.loads(json.dumps(content, default=dict), parse_int=float)  # a file gives 1 back as 1.0
    return json.dumps(as_floats, sort_keys=True)


@dataclass(frozen=True, kw_only=True)
class Training:
    """The choices are those of `workup build`. The rows are recognised by `Network.learned_from`."""

    table: str
    """The table's name, without its folder."""
    cases: int
    target: str
    structure: str
    """As it was asked for: "auto" stays "auto", whatever that chose."""
    present: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    prevalence: dict[str, float] = field(default_factory=dict)
    prevalence_size: float | None = None
    count: str = ""
    group: str = ""
    """The column of patients, if one was named or repeated; or "none"."""
    codes: tuple[str, ...] = ()
    """What cells meant, as in "CRP:-99=missing". Later tables are read with them."""
    bins: int | None = None
    folds: int = 5
    seed: int = 0
    cross_validation: ValidationRecord | None = None
    """Its accuracy is that of the most probable diagnosis, with all findings."""
    updates: tuple[str, ...] = ()
    """What has updated the tables since, each as in "40 cases of new.csv"."""
    edited: bool = False
    """Whether its tables were edited since, so that these choices would no longer learn them."""
