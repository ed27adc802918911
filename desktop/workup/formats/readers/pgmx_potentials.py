"""The potentials of PGMX, as tables with the child's axis last."""

from xml.etree.ElementTree import Element

import numpy as np

from workup.formats import limits
from workup.formats.readers.noisy_max import noisy_max
from workup.formats.readers.xml_tree import Declarations, numbers_in, text_of
from workup.inference.factors import expand
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork, TooLarge
from workup.model.network import Variable, repeated

_STRONGEST_FIRST = {"OR / MAX": False, "GeneralizedMax": False, "AND / MIN": True, "GeneralizedMin": True}


def names_in(potential: Element) -> list[str]:
    """Some files repeat the list, so only the first counts."""
    return [variable.get("name", "") for variable in potential.iterfind("Variables[1]/Variable")]


def family_of(potential: Element) -> list[str]:
    """The child, then its parents. Version 0.2 names a utility apart from them."""
    apart = [utility.get("name", "") for utility in potential.iterfind("UtilityVariable")]
    return apart + names_in(potential)


class Potentials(Declarations):
    """Reads the potentials of one network."""

    def variables(self, potential: Element) -> list[Variable]:
        """Any hidden helpers, and then the potential's variable."""
        name, *parents = family_of(potential)
        if potential.get("type") != "ICIModel":
            return [Variable(name, self.states[name], tuple(parents), self.table(potential))]
        return self._noisy(name, tuple(parents), potential, self.taken)

    def table(self, potential: Element) -> Floats:
        name, *parents = family_of(potential)
        table = np.empty(self.claim(name, parents))
        if name in parents:
            raise InvalidNetwork(f"The network has a cycle: {name} → {name}.")
        axes = [*parents, name] if name in self.states else parents
        _Tree(self, name, axes, potential).fill(table, potential, {})
        return table

    def leaf(self, name: str, potential: Element) -> tuple[Floats, list[str]]:
        """A table, and the variables of its axes."""
        kind = potential.get("type", "")
        parents = [other for other in names_in(potential) if other != name]
        self.parent_sizes(name, parents)
        child_states = self.states.get(name)
        if kind == "Uniform":
            return np.array(1 / len(child_states) if child_states else 0.0), []
        if kind == "Delta" and child_states:
            return _certain(name, potential, child_states), [name]
        if kind == "Delta":
            return numbers_in(potential, "NumericValue", name, []), []
        if kind == "ICIModel" and child_states:
            *helpers, variable = self._noisy(name, tuple(parents), potential, set())
            if helpers:
                raise InvalidNetwork(f"{name} has a large ICI model inside a tree, which is not supported.")
            return variable.cpt, [*parents, name]
        if kind == "UnivariateDistr":
            kind = potential.get("distribution", kind)
        if kind in ("Table", "ProbTable") or (kind == "Exact" and not child_states):
            axes = [other for other in names_in(potential) if other in self.states]
            if child_states and axes.count(name) != 1:
                raise InvalidNetwork(f"A table in the potential of {name} must list {name} once.")
            tag = "Parameters" if potential.find("Parameters") is not None else "Values"
            # The first variable listed changes fastest.
            axes.reverse()
            self.allowance.claim(name, shape := [len(self.states[axis]) for axis in axes])
            return numbers_in(potential, tag, name, shape), axes
        raise InvalidNetwork(f"{name} has a potential of the type “{kind}”, which is not supported.")

    def _noisy(
        self, name: str, parents: tuple[str, ...], potential: Element, taken: set[str]
    ) -> list[Variable]:
        combination = text_of(potential, "Model", name) or ""
        if combination not in _STRONGEST_FIRST:
            raise InvalidNetwork(f"{name} has the ICI model “{combination}”, which is not supported.")
        self.parent_sizes(name, parents)
        tables: dict[tuple[str, ...], Floats] = {}
        expected = {(name,), *((name, parent) for parent in parents)}
        for part in potential.iterfind("Subpotentials/Potential"):
            family = tuple(names_in(part))
            if family not in expected or family in tables:
                raise InvalidNetwork(
                    f"The ICI model of {name} has a table too many, over ({', '.join(family)})."
                )
            tables[family] = numbers_in(part, "Values", name, [len(self.states[one]) for one in family[::-1]])
        if missing := sorted(expected - set(tables)):
            lack = f"table for {missing[0][1]}" if len(missing[0]) > 1 else "leak"
            raise InvalidNetwork(f"The ICI model of {name} has no {lack}.")
        return noisy_max(
            Variable(name, self.states[name], parents, tables[name,]),
            [tables[name, parent] for parent in parents],
            strongest_first=_STRONGEST_FIRST[combination],
            taken=taken,
            allowance=self.allowance,
        )


def _certain(name: str, potential: Element, child_states: tuple[str, ...]) -> Floats:
    state = text_of(potential, "State", name)
    index = text_of(potential, "StateIndex", name)
    named = [one == state if state else str(place) == index for place, one in enumerate(child_states)]
    if not any(named):
        raise InvalidNetwork(
            f"The Delta potential of {name} names none of its states: {', '.join(child_states)}."
        )
    return np.array(named, dtype=float)


class _Tree:
    """Writes a Tree/ADD into a full table. Any other potential is a tree with one leaf."""

    def __init__(self, potentials: Potentials, name: str, axes: list[str], root: Element) -> None:
        self._potentials, self._name, self._axes = potentials, name, axes
        self._leaves: dict[Element, Floats] = {}
        self._visits = 0
        labelled = [branch for branch in root.iter("Branch") if branch.find("Label") is not None]
        labels = [branch.findtext("Label", "").strip() for branch in labelled]
        if (twice := repeated(labels)) is not None:
            raise InvalidNetwork(f"The tree of {name} has two branches with the label “{twice}”.")
        self._labelled = dict(zip(labels, labelled, strict=True))

    def fill(self, table: Floats, potential: Element, path: dict[str, int], depth: int = 0) -> None:
        """Fills the part of `table` that `path` selects: the state of each variable branched on so far."""
        self._visits += 1
        if self._visits > limits.TREE_BRANCHES or depth > limits.TREE_DEPTH:
            raise TooLarge(
                f"The tree of {self._name} unfolds past the limit of {limits.TREE_BRANCHES:,} branches"
                f" or {limits.TREE_DEPTH} levels."
            )
        if potential.get("type") != "Tree/ADD":
            place = tuple(path.get(axis, slice(None)) for axis in self._axes)
            table[place] = np.broadcast_to(self._leaf(potential), table.shape)[place]
            return
        top = next((one.get("name", "") for one in potential.iterfind("TopVariable")), "")
        if top not in self._axes or top == self._name:
            raise InvalidNetwork(f"The tree of {self._name} branches on “{top}”, which is not its parent.")
        branches = self._branches(potential, top)
        for index in [path[top]] if top in path else range(len(self._potentials.states[top])):
            if (state := self._potentials.states[top][index]) not in branches:
                raise InvalidNetwork(f"The tree of {self._name} has no branch for {top} = {state}.")
            self.fill(table, branches[state], path | {top: index}, depth + 1)

    def _branches(self, potential: Element, top: str) -> dict[str, Element]:
        branches: dict[str, Element] = {}
        known = set(self._potentials.states[top])
        self._visits += len(known)
        for branch in potential.iterfind("Branches/Branch"):
            if branch.find("Thresholds") is not None:
                raise InvalidNetwork(
                    f"The tree of {self._name} branches on thresholds, which is not supported."
                )
            source = self._labelled.get(branch.findtext("Reference", "").strip(), branch)
            if (below := source.find("Potential")) is None or branch.find("States/State") is None:
                raise InvalidNetwork(
                    f"A branch on {top} in the tree of {self._name} lacks states or a potential."
                )
            for state in (one.get("name", "") for one in branch.iterfind("States/State")):
                if state in branches or state not in known:
                    raise InvalidNetwork(
                        f"The tree of {self._name} has a branch too many, for {top} = {state}."
                    )
                branches[state] = below
        return branches

    def _leaf(self, potential: Element) -> Floats:
        if potential not in self._leaves:
            values, axes = self._potentials.leaf(self._name, potential)
            for axis in axes:
                if axis not in self._axes:
                    raise InvalidNetwork(f"The tree of {self._name} uses {axis}, which is not its parent.")
            self._leaves[potential] = expand(values, tuple(axes), tuple(self._axes))
        return self._leaves[potential]
