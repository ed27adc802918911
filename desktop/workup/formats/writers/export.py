"""What the writers share: their result, valid names, remarks on what is lost, numbers and positions."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from workup.formats.readers.intervals import ranges_between
from workup.model.arrays import Floats
from workup.model.labels import first_few, labels_of_states, remark_on, tidy, without_accents
from workup.model.network import Network, Utility, Variable
from workup.model.roles import Roles

Fit = Callable[[str], str]

_SIGNS = {"<=": "le_", ">=": "ge_", "≤": "le_", "≥": "ge_", "<": "lt_", ">": "gt_", "+": "_plus", "ß": "ss"}

_MOST_RENAMES = 10
_MARGIN = 80
_COLUMN, _ROW = 170, 110


class Export(NamedTuple):
    content: bytes
    network: Network
    """What the content must read back as."""
    remarks: list[str]


def spelt_out(name: str) -> str:
    """The text without accents, and with signs as words, so that `<5` and `>5` can still be told apart."""
    for sign, spelt in _SIGNS.items():
        name = name.replace(sign, spelt)
    return without_accents(name.strip())


def identifier(name: str, keywords: Collection[str] = ()) -> str:
    """An ASCII letter, and then letters, digits and underscores."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        words = re.findall(r"[A-Za-z0-9]+", re.sub(r"^[-−]", "minus_", spelt_out(name)))
        name = "_".join(words)
    return name if name[:1].isalpha() and name.lower() not in keywords else f"x{name}"


def renamed(network: Network, fit: Fit, fit_state: Fit) -> tuple[Network, list[str]]:
    """The network with valid names and its old labels, and a remark on each change."""
    names = _fitting((one.name for one in (*network.visible, *network, *network.utilities)), fit)
    states = {variable.name: _fitting(variable.states, fit_state) for variable in network}
    of_variables = [
        f"The variable “{old}” is written as “{new}”." for old, new in names.items() if old != new
    ]
    of_states = [
        f"States of {name} are renamed: {first_few(changes)}."
        for name, fitting in states.items()
        if (changes := [f"“{old}” as “{new}”" for old, new in fitting.items() if old != new])
    ]
    remarks = [
        *_first_of(of_variables, "{:,} more variables are renamed likewise."),
        *_first_of(of_states, "So are states of {:,} more variables."),
    ]

    def each(old: Iterable[str]) -> tuple[str, ...]:
        return tuple(names[name] for name in old)

    variables = (
        replace(
            v,
            name=names[v.name],
            states=tuple(states[v.name].values()),
            parents=each(v.parents),
            informational_parents=each(v.informational_parents),
        )
        for v in network
    )
    utilities = (replace(u, name=names[u.name], parents=each(u.parents)) for u in network.utilities)
    roles = Roles(
        tuple((names[name], tuple(states[name][s] for s in faulty)) for name, faulty in network.roles.faults),
        tuple(replace(test, name=names[test.name]) for test in network.roles.tests),
    )
    return Network(variables, network.name, utilities, roles, comment=network.comment), remarks


def _first_of(remarks: list[str], on_the_rest: str) -> list[str]:
    rest = len(remarks) - _MOST_RENAMES
    return [*remarks[:_MOST_RENAMES], on_the_rest.format(rest)] if rest > 1 else remarks


def lost_from(network: Network, kept: Collection[str] = ()) -> list[str]:
    """A remark on what the network holds and the format cannot. `kept` names what it can."""
    held = {
        "labels": any(v.label != tidy(v.name) or has_state_labels(v) for v in network),
        "comments": network.comment or any(variable.comment for variable in network),
        "units": any(variable.unit for variable in network),
        "numeric ranges": any(any(variable.ranges) for variable in network),
        "adjusted cut-offs": network.has_adjusted_cut_offs,
        "checklists": any(variable.checklist for variable in network),
        "diagnostic roles": network.roles.faults or network.roles.tests,
        "sample sizes": any(variable.sample_sizes is not None for variable in network),
    }
    lost = (what for what, found in held.items() if found and what not in kept)
    return remark_on("The file has no place for the network's {}.", lost)


def lost_in_detail(network: Network) -> list[str]:
    """Remarks on the ranges and roles lost where a format has only rising boundaries and one role a node."""
    uneven = (v.label for v in network if any(v.ranges) and not boundaries(v))
    faults = dict(network.roles.faults)
    both = (network[test.name].label for test in network.roles.tests if test.name in faults)
    return [
        *remark_on(
            "Ranges are left out where they do not rise from state to state without gaps: {}.", uneven
        ),
        *remark_on("Marked as a condition only, though also a test: {}.", both),
    ]


def has_state_labels(variable: Variable) -> bool:
    return variable.state_labels != labels_of_states(variable.states)


def numbers(values: ArrayLike) -> str:
    """Each with the fewest digits that read back exactly. SamIam takes no plus sign in an exponent."""
    return " ".join(_texts(values))


def row_texts(table: Floats, separator: str = " ") -> list[str]:
    """Each row along the last axis, written like `numbers`."""
    return list(map(separator.join, zip(*[iter(_texts(table))] * table.shape[-1], strict=True)))


def _texts(values: ArrayLike) -> list[str]:
    """A large table holds few different values, so each is spelt once."""
    different, places = np.unique(np.asarray(values, dtype=float).ravel(), return_inverse=True)
    texts = [repr(value).removesuffix(".0").replace("+", "") for value in different.tolist()]
    return list(np.array(texts, dtype=object)[places])


def boundaries(variable: Variable) -> list[float]:
    """The rising ends of its ranges. Empty if no such list stands for the same values."""
    if not (ranges := [one for one in variable.ranges if one]):
        return []
    top = ranges[-1].high  # which the file's highest interval includes
    ends = [*(one.low for one in ranges), math.nextafter(top, -math.inf) if math.isfinite(top) else top]
    return ends if ends == sorted(ends) and ranges_between(ends) == variable.ranges else []


def positions(network: Network) -> dict[str, tuple[int, int]]:
    """Whole and not negative, with y pointing down. Nodes without one go in rows below the others."""
    nodes: list[Variable | Utility] = [*network.visible, *network.utilities]
    given = {one.name: one.position for one in nodes if one.position}
    left, top = (min([_MARGIN, *(point[axis] for point in given.values())]) - _MARGIN for axis in (0, 1))
    placed = {name: (round(x - left), round(y - top)) for name, (x, y) in given.items()}
    start = max((y + _ROW for _, y in placed.values()), default=_MARGIN)
    parents = {n: (*network[n].parents, *network[n].informational_parents) for n in network.parents_first}
    depths: dict[str, int] = {}
    filled = Counter[int]()
    for name, above in (parents | {u.name: u.parents for u in network.utilities}).items():
        if name not in placed:
            depths[name] = depth = max((depths.get(one, -1) + 1 for one in above), default=0)
            placed[name] = (_MARGIN + _COLUMN * filled[depth], start + _ROW * depth)
            filled[depth] += 1
    return placed


def _fitting(names: Iterable[str], fit: Fit) -> dict[str, str]:
    """Maps old names to new. In a clash, the name that was already valid is kept."""
    fitting = {name: fit(name) or "_" for name in names}
    taken = {old for old, new in fitting.items() if old == new}
    for old, stem in fitting.items():
        if old != stem:
            number = 1
            while fitting[old] in taken:
                number += 1
                fitting[old] = fit(f"{stem}_{number}")
            taken.add(fitting[old])
    return fitting
