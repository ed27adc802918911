"""A discrete Bayesian network, checked when it is made."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from numbers import Real
from weakref import WeakValueDictionary

import numpy as np

from workup.model.arrays import Floats
from workup.model.checklist import Item, checklist_fault
from workup.model.errors import InvalidNetwork, UnknownName, suggestion
from workup.model.labels import labels_of_states, tidy
from workup.model.ranges import Range, Scale, fault_in
from workup.model.roles import Roles

ROUNDING_GAP = 0.01
"""Rows that miss 1 by up to this are taken as rounded, and renormalised."""
_CHECKED: WeakValueDictionary[int, Floats] = WeakValueDictionary()
"""The read-only tables that `_normalised` has made, by their `id`. Versions of a network share them."""


@dataclass(frozen=True, eq=False)
class Variable:
    """`cpt`, the conditional probability table, has one axis per parent, in order, and then the states.

    Names are kept verbatim. Labels that are left empty are made from the names.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    cpt: Floats
    label: str = ""
    short_label: str = ""
    state_labels: tuple[str, ...] = ()
    comment: str = ""
    position: tuple[float, float] | None = None
    """Where the file draws it; y points down."""
    unit: str = ""
    ranges: tuple[Range | None, ...] = ()
    """The measured values that each state stands for, if any do."""
    decision: bool = False
    """A decision is set, not observed, so it has no parents and a flat table: see `decision_node`."""
    informational_parents: tuple[str, ...] = ()
    """What is known when a decision is taken. It only orders the decisions."""
    auxiliary: bool = False
    """Made by a reader to keep a CPT small, or learned: see `Network.latent`. Users never see it."""
    sample_sizes: Floats | None = None
    """For each row of `cpt`, the n of its Dirichlet(n × row), or infinity if it is exact. None if all are."""
    scale: Scale = Scale()
    """Its other units, and the limits past which a measured value is doubted."""
    checklist: tuple[Item, ...] = ()
    """If it is a score: the items whose points add up to its value."""
    entered: Mapping[str, str] = field(default_factory=dict)
    """Its figures as they were typed, by heading, since a CPT loses an interval's ends."""
    repair: bool = False
    """Whether it is the result of a repair, which the setup has added: see `model/repairs.py`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "label", self.label or tidy(self.name))
        object.__setattr__(self, "short_label", self.short_label or self.label)
        object.__setattr__(self, "state_labels", labels_of_states(self.states, self.state_labels))

    @cached_property
    def log_cpt(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.cpt)

    @cached_property
    def has_zeros(self) -> bool:
        return not self.cpt.all()

    @cached_property
    def _places(self) -> dict[str, int]:
        return {state: index for index, state in reversed(list(enumerate(self.states)))}

    def index_of(self, state: str) -> int:
        if state not in self._places:
            raise UnknownName(
                f"{self.name} has no state “{state}”. Its states are: {', '.join(self.states)}."
            )
        return self._places[state]

    def state_named(self, value: object) -> str:
        """Text is taken as it is. 1, 1.0 and True find the state "1", or else "1.0" or "True"."""
        if isinstance(value, str) or str(value) in self.states or not isinstance(value, Real | np.bool_):
            return str(value)
        number = float(value)
        spellings = [f"{number:.15g}", str(number), *([str(bool(number)).lower()] * (number in (0, 1)))]
        return next((s for text in spellings for s in self.states if s.lower() == text), str(value))

    def __repr__(self) -> str:
        return f"Variable({self.name!r}, states={self.states}, parents={self.parents})"

    def label_of(self, state: str) -> str:
        return self.state_labels[self.index_of(state)]


def decision_node(name: str, states: tuple[str, ...], known: tuple[str, ...] = ()) -> Variable:
    """Use `dataclasses.replace` for its labels and position."""
    return Variable(
        name,
        states,
        (),
        np.ones(len(states)) / max(len(states), 1),
        decision=True,
        informational_parents=known,
    )


@dataclass(frozen=True, eq=False)
class Utility:
    """`table` has one axis per parent. A network's utilities add up."""

    name: str
    parents: tuple[str, ...]
    table: Floats
    label: str = ""
    position: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "label", self.label or tidy(self.name))


@dataclass(frozen=True)
class LearnedTable:
    """What a network says of a table that it was learned from: a digest, and nothing of any row."""

    variables: tuple[str, ...]
    """Whose results make up a row, in this order."""
    digest: str = ""
    """Of all its rows together. It also names the table's `RowFilter` in the user's private folder."""
    count: str = ""
    """The column that counted its cases."""
    update: bool = False
    """Whether its rows updated figures that were there before."""
    record: str = ""
    """Tells an update's `RowFilter` from those of other updates with the same findings."""
    until: date | None = None
    """If its rows were saved cases: the day of the update, after which none of them began."""
    filter_in_file: bool = field(default=False, compare=False)
    """Whether the network's file still holds the filter, so that saving must write that file anew."""


class Network:
    """Iterates over its variables in the order given.

    `remarks` tell the user what a reader left out or assumed, one sentence each. `comment` is the author's.
    `learned_from` has a digest of each table of past cases: the build's, and then those of updates.
    """

    def __init__(
        self,
        variables: Iterable[Variable],
        name: str = "",
        utilities: Iterable[Utility] = (),
        roles: Roles | None = None,
        remarks: Iterable[str] = (),
        comment: str = "",
        learned_from: Iterable[LearnedTable] = (),
    ) -> None:
        listed = list(variables)
        if not listed:
            raise InvalidNetwork("The network has no variables.")
        utilities = list(utilities)
        if (twice := repeated([*(v.name for v in listed), *(u.name for u in utilities)])) is not None:
            raise InvalidNetwork(f"The variable {twice} is defined twice.")
        given = {variable.name: variable for variable in listed}
        self.name, self.comment = name, comment.strip()
        self._variables = {variable.name: _checked(variable, given) for variable in listed}
        self.utilities = tuple(_checked_utility(utility, given) for utility in utilities)
        self.roles = roles or Roles()
        self.remarks = tuple(remarks)
        self.learned_from = tuple(learned_from)
        self.parents_first = parents_first({v.name: (*v.parents, *v.informational_parents) for v in listed})
        self.sizes = {variable.name: len(variable.states) for variable in listed}
        self.children: dict[str, list[str]] = {variable.name: [] for variable in listed}
        for variable in listed:
            for parent in variable.parents:
                self.children[parent].append(variable.name)

    def __getitem__(self, name: str) -> Variable:
        try:
            return self._variables[name]
        except KeyError:
            advice = suggestion(name, [variable.name for variable in self.visible])
            raise UnknownName(f"The network has no variable “{name}”.{advice}") from None

    def __contains__(self, name: object) -> bool:
        return name in self._variables

    def __iter__(self) -> Iterator[Variable]:
        return iter(self._variables.values())

    def __len__(self) -> int:
        return len(self._variables)

    def __repr__(self) -> str:
        return f"Network({self.name!r}, variables={len(self.visible)})"

    def with_variables(self, changed: Iterable[Variable]) -> "Network":
        """A copy in which these variables replace those of the same name."""
        variables = self._variables | {variable.name: variable for variable in changed}
        return self.with_only(variables.values())

    def with_only(self, variables: Iterable[Variable]) -> "Network":
        """A copy with these variables in place of all its own."""
        return self._copy(variables, self.learned_from)

    def with_learned_from(self, learned_from: Iterable[LearnedTable]) -> "Network":
        return self._copy(self, learned_from)

    def _copy(self, variables: Iterable[Variable], learned_from: Iterable[LearnedTable]) -> "Network":
        return Network(
            variables, self.name, self.utilities, self.roles, self.remarks, self.comment, learned_from
        )

    @cached_property
    def visible(self) -> tuple[Variable, ...]:
        return tuple(variable for variable in self if not variable.auxiliary)

    @cached_property
    def repairs(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self if variable.repair)

    @cached_property
    def has_adjusted_cut_offs(self) -> bool:
        return any(variable.scale.adjusted_cut_off for variable in self)

    @cached_property
    def latent(self) -> tuple[str, ...]:
        """The auxiliary variables that stand for hidden patient types: each is its children's only parent."""
        return tuple(
            variable.name
            for variable in self
            if variable.auxiliary and all(len(self[one].parents) == 1 for one in self.children[variable.name])
        )

    def without_latent_parent(self, name: str) -> Variable:
        """The variable, with its table given the parents of its latent parent if it has one."""
        variable = self[name]
        if not variable.parents or variable.parents[0] not in self.latent:
            return variable
        latent = self[variable.parents[0]]
        return replace(variable, parents=latent.parents, cpt=latent.cpt @ variable.cpt, sample_sizes=None)

    def downstream(self, name: str, through_decisions: bool = False) -> set[str]:
        """The variable and its descendants, optionally following informational arcs too."""
        found = {name}
        for variable in map(self.__getitem__, self.parents_first):
            if not found.isdisjoint(
                variable.informational_parents
                if variable.decision and through_decisions
                else variable.parents
            ):
                found.add(variable.name)
        return found

    def ancestral(self, names: Iterable[str]) -> list[Variable]:
        """The named variables and all their ancestors, in the network's order. The others are barren."""
        found = set(names)
        waiting = list(found)
        while waiting:
            fresh = [parent for parent in self[waiting.pop()].parents if parent not in found]
            found.update(fresh)
            waiting += fresh
        return [variable for variable in self if variable.name in found]


def repeated(names: Iterable[str]) -> str | None:
    """The first name that occurs more than once."""
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _checked(variable: Variable, given: dict[str, Variable]) -> Variable:
    name = variable.name
    if not variable.states:
        raise InvalidNetwork(f"{name} has no states.")
    for kind, names in (("state", variable.states), ("parent", variable.parents)):
        if (twice := repeated(names)) is not None:
            raise InvalidNetwork(f"{name} lists the {kind} “{twice}” twice.")
    if len(variable.state_labels) != len(variable.states):
        raise InvalidNetwork(f"{name} has {len(variable.states)} states, and another number of state labels.")
    if len(variable.ranges) not in (0, len(variable.states)):
        raise InvalidNetwork(f"{name} has {len(variable.states)} states, and another number of ranges.")
    if fault := fault_in(variable.ranges) or variable.scale.fault(variable.unit):
        raise InvalidNetwork(f"In {name}, {fault}.")
    if fault := checklist_fault(variable.checklist, variable.ranges):
        raise InvalidNetwork(f"In the checklist of {name}, {fault}.")
    _check_parents(name, (*variable.parents, *variable.informational_parents), given)
    cpt = _normalised(variable, [given[parent] for parent in variable.parents])
    return replace(variable, cpt=cpt, sample_sizes=_checked_sizes(variable, cpt.shape[:-1]))


def _checked_sizes(variable: Variable, rows: tuple[int, ...]) -> Floats | None:
    """One number may stand for all rows."""
    sizes = np.array(np.inf if variable.sample_sizes is None else variable.sample_sizes, dtype=float)
    if sizes.shape not in ((), rows):
        raise InvalidNetwork(f"The sample sizes of {variable.name} do not fit the rows of its table.")
    if not (sizes > 0).all():
        raise InvalidNetwork(f"A sample size of {variable.name} must be above 0, and is {sizes.min():g}.")
    return None if np.isinf(sizes).all() else np.broadcast_to(sizes, rows)


def _check_parents(name: str, parents: tuple[str, ...], given: dict[str, Variable]) -> None:
    for parent in parents:
        if parent not in given:
            raise InvalidNetwork(f"{name} has the parent “{parent}”, which is not a variable of the network.")


def _checked_utility(utility: Utility, given: dict[str, Variable]) -> Utility:
    _check_parents(utility.name, utility.parents, given)
    table = np.array(utility.table, dtype=float)
    if repeated(utility.parents) or table.shape != tuple(len(given[p].states) for p in utility.parents):
        raise InvalidNetwork(f"The table of the utility {utility.name} does not fit its parents.")
    if not (np.abs(table) < 1e150).all():
        raise InvalidNetwork(
            f"The table of the utility {utility.name} holds an entry that is no usable number."
        )
    return replace(utility, table=table)


def _normalised(variable: Variable, parents: list[Variable]) -> Floats:
    shape = (*(len(parent.states) for parent in parents), len(variable.states))
    if _CHECKED.get(id(variable.cpt)) is variable.cpt and variable.cpt.shape == shape:
        return variable.cpt
    table = np.array(variable.cpt, dtype=float, order="C")
    if table.shape != shape:
        raise InvalidNetwork(f"The table of {variable.name} has the shape {table.shape}; it needs {shape}.")
    if not np.isfinite(table).all():
        raise InvalidNetwork(f"The table of {variable.name} holds an entry that is not a finite number.")
    if table.min() < 0:
        raise InvalidNetwork(f"The table of {variable.name} holds a negative number, {table.min():g}.")
    with np.errstate(over="ignore"):
        sums = table.sum(axis=-1, keepdims=True)
    gaps = np.abs(sums - 1)
    if gaps.max() > ROUNDING_GAP + 1e-12:
        row = np.unravel_index(gaps.argmax(), gaps.shape)
        given = ", ".join(
            f"{parent.name} = {parent.states[i]}" for parent, i in zip(parents, row, strict=False)
        )
        where = f"The row for {given} in the table" if parents else "The table"
        raise InvalidNetwork(f"{where} of {variable.name} adds up to {sums[row]:g}, not 1.")
    # Rows that are already normal stay bit for bit, so that a saved network gives the same numbers again.
    np.divide(table, sums, out=table, where=gaps > 1e-13)
    table.flags.writeable = False
    _CHECKED[id(table)] = table
    return table


def parents_first(parents: Mapping[str, Iterable[str]]) -> tuple[str, ...]:
    """The names, each after its parents. Refuses a cycle."""
    try:
        return tuple(TopologicalSorter(parents).static_order())
    except CycleError as error:
        raise InvalidNetwork(f"The network has a cycle: {' → '.join(error.args[1])}.") from None
