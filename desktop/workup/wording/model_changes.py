"""All that differs between two models and can change the advice, item by item."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from workup.editing.auxiliary_parents import helpers, shown_parents
from workup.model import about
from workup.model.adjusted_cut_offs import cut_off_sentence
from workup.model.arrays import Floats
from workup.model.cost_units import with_unit
from workup.model.digest import model_digest
from workup.model.labels import first_few
from workup.model.network import Network, Variable
from workup.model.noise import denoised_table
from workup.model.pathway import Pathway, Steps
from workup.model.ranges import UNBOUNDED
from workup.model.rounding import setting, without_exponent
from workup.model.setup import Setup
from workup.wording.advice import listed
from workup.wording.figure_changes import FigureChange, changed_figures, differing
from workup.wording.model_settings import NONE, Setting, Stated, costs_of, rules_of
from workup.wording.names import action_label, unasked
from workup.wording.numbers import amount, counted
from workup.wording.scores import points_text
from workup.wording.sensitivity import given


class Pair(NamedTuple):
    subject: str
    first: str
    second: str


@dataclass(frozen=True, eq=False)
class ModelChanges:
    before: Setup
    after: Setup
    figures: tuple[FigureChange, ...]
    """The largest change first. There may be more: see `figure_count`."""
    figure_count: int
    lists: dict[str, tuple[Pair, ...]]
    """By a plural noun, such as "arcs"."""

    @property
    def differ(self) -> bool:
        return model_digest(self.before) != model_digest(self.after)

    @property
    def headline(self) -> str:
        counts = {"figures": self.figure_count} | {kind: len(pairs) for kind, pairs in self.lists.items()}
        if parts := [counted(count, kind.removesuffix("s")) for kind, count in counts.items() if count]:
            return f"The models differ in {listed(parts)}."
        if self.differ:
            return "The models differ only in the last digits of figures, or in the order of states or arcs."
        return "The models differ in nothing that can change the advice."

    @property
    def versions(self) -> Pair:
        return Pair("Version", about.version(self.before), about.version(self.after))

    @property
    def groups(self) -> dict[str, list[Pair]]:
        """Under their headings, without the empty ones."""
        figures = {"figures": [Pair(*one[:3]) for one in self.figures]}
        groups = figures | {kind: list(pairs) for kind, pairs in self.lists.items()}
        if self.figure_count > len(self.figures):
            groups["figures"].append(
                Pair(f"and {self.figure_count - len(self.figures):,} smaller changes", "", "")
            )
        return {kind.capitalize(): pairs for kind, pairs in groups.items() if pairs}


def model_changes(before: Setup, after: Setup) -> ModelChanges:
    """Variables and states are matched by name, so a renamed one reads as removed and added."""
    old, new = before.network, after.network
    kept = [(old[one.name], one) for one in new.visible if one.name in old]

    def differences(stated: Callable[[Setup], Stated]) -> Iterator[Pair]:
        return _differences(stated(before), stated(after))

    tests = before.tests_by_name.keys() & after.tests_by_name.keys()
    names = {one.name for one, _ in kept}
    rules = differences(lambda setup: rules_of(setup, tests) | _roles(setup, names))
    readings = (_differences(_reading(one), _reading(other)) for one, other in kept if _recut(one, other))
    added_or_removed = (before.tests_by_name.keys() | after.tests_by_name.keys()) - names
    lists: dict[str, Iterable[Pair]] = {
        "arcs": differences(lambda setup: _arcs(setup.network, names)),
        "variables": [*_variables(old, new), *_hidden_tables(old, new, kept), *_states(kept)],
        "costs": [
            *differences(lambda setup: costs_of(setup, tests | added_or_removed)),
            *differences(_utilities),
        ],
        "rules": [*rules, *_guideline(before, after), *(p for r in readings for p in r)],
        "sample sizes": _sample_sizes(kept),
    }
    same = model_digest(before) == model_digest(after)
    figures = ((), 0) if same else changed_figures(before, after)
    return ModelChanges(before, after, *figures, {kind: tuple(pairs) for kind, pairs in lists.items()})


def _differences(before: Stated, after: Stated) -> Iterator[Pair]:
    for key in after | before:
        old, new = before.get(key), after.get(key)
        if (either := new or old) and not (old and new and old.value == new.value):
            yield _pair(either.subject, old.text if old else NONE, new.text if new else NONE)


def _variables(old: Network, new: Network) -> Iterator[Pair]:
    def described(network: Network, one: Variable) -> str:
        parents = [network[name].short_label for name in shown_parents(network, one.name)]
        return (
            "A repair" if one.repair else _state_list(one) + f"; depends on {listed(parents)}" * bool(parents)
        )

    yield from (Pair(one.label, NONE, described(new, one)) for one in new.visible if one.name not in old)
    yield from (Pair(one.label, described(old, one), NONE) for one in old.visible if one.name not in new)


def _state_list(variable: Variable) -> str:
    return first_few(list(variable.state_labels), 8)


def _states(kept: list[tuple[Variable, Variable]]) -> Iterator[Pair]:
    for old, new in kept:
        if old.states != new.states:
            subject = f"State of {unasked(new.short_label)}"
            had, has = set(old.states), set(new.states)
            yield from (Pair(subject, NONE, new.label_of(s)) for s in new.states if s not in had)
            yield from (Pair(subject, old.label_of(s), NONE) for s in old.states if s not in has)


def _arcs(network: Network, among: set[str]) -> Stated:
    return {
        (parent, one.name): Setting(f"{network[parent].short_label} → {one.short_label}", True, "Present")
        for one in network.visible
        if one.name in among
        for parent in shown_parents(network, one.name)
    }


def _roles(setup: Setup, among: set[str]) -> Stated:
    found: Stated = {}
    for one in (one for one in setup.network if one.name in among):
        name = unasked(one.short_label)
        if test := setup.tests_by_name.get(one.name):
            text = f"Yes, at a cost of {with_unit(setting(test.cost), setup.cost_unit)}"
            found["test", one.name] = Setting(f"{name} is a test", True, text)
        if one.decision:
            known = listed([setup.network[other].short_label for other in one.informational_parents])
            text = f"Yes, taken knowing {known}" if known else "Yes"
            found["decision", one.name] = Setting(
                f"{name} is a decision", set(one.informational_parents), text
            )
    return found


def _hidden_tables(old: Network, new: Network, kept: list[tuple[Variable, Variable]]) -> Iterator[Pair]:
    """A noisy-MAX's helpers, and tables by hidden patient type, have no entries that a user would know."""

    def tables(network: Network, one: Variable) -> list[Floats]:
        hidden = [name for name in one.parents if network[name].auxiliary]
        return [network[name].cpt for name in (*helpers(network, one.name), *hidden, one.name) if hidden]

    def same(one: Floats, other: Floats) -> bool:
        return one.shape == other.shape and not differing(one, other).any()

    changed = []
    for before, after in kept:
        was, now = tables(old, before), tables(new, after)
        if len(was) != len(now) or not all(map(same, was, now)):
            changed.append(unasked(after.short_label))
    if changed:
        yield Pair(f"Hidden tables behind {first_few(changed)}", "As they were", "Changed")


def _utilities(setup: Setup) -> Stated:
    found: Stated = {}
    for one in setup.network.utilities:
        for place, value in np.ndenumerate(denoised_table(one.table)):
            states = frozenset(
                (name, setup.network[name].states[i]) for name, i in zip(one.parents, place, strict=True)
            )
            subject = one.label + given(setup, one.parents, place)
            found[one.name, states] = Setting(subject, float(value), setting(float(value)))
    return found


def _recut(old: Variable, new: Variable) -> bool:
    """Spares the wording of thousands of variables that are read as before."""
    parts = [(one.unit, one.scale, one.checklist, one.ranges, one.states) for one in (old, new)]
    return parts[0] != parts[1]


def _reading(variable: Variable) -> Stated:
    """How a measured value or a checklist gives its result."""
    name, scale = unasked(variable.short_label), variable.scale
    found: Stated = {
        ("range", state): Setting(f"Range of “{name}: {variable.label_of(state)}”", span, span.label)
        for state, span in zip(variable.states, variable.ranges, strict=False)
        if span
    }
    for item in variable.checklist:
        subject = f"Points for “{item.label}” in {name}"
        found["item", item.name] = Setting(subject, (item.points, item.one_of), points_text(item))
    for other in scale.other_units:
        text = f"× {without_exponent(other.factor)}" + f" + {other.offset:g}" * bool(other.offset)
        found["unit", other.name] = Setting(f"{name} in {other.name}", other, text)
    for kind, bounds in (("Plausible", scale.plausible), ("Usual", scale.usual)):
        if bounds != UNBOUNDED:
            found[kind] = Setting(f"{kind} values of {name}", bounds, str(bounds))
    if variable.unit:
        found["unit"] = Setting(f"Unit of {name}", variable.unit, variable.unit)
    if scale.adjusted_cut_off:
        found["cut-off"] = Setting(f"Cut-off of {name}", scale.adjusted_cut_off, cut_off_sentence(variable))
    return found


def _guideline(before: Setup, after: Setup) -> Iterator[Pair]:
    """Each point at which the two part ways. What lies below it is not listed."""

    def step(setup: Setup, node: Pathway | None) -> str:
        if node is None or node.cut or node.unfinished:
            return "No step"
        if node.test:
            return listed([setup.network[name].short_label for name in node.order or [node.test]])
        return action_label(setup, node.decision) if node.decision else "The model decides"

    def partings(old: Pathway | None, new: Pathway | None, steps: Steps) -> Iterator[Pair]:
        if all(node is None or node.unfinished for node in (old, new)):
            return
        if old and new and replace(old, results={}) == replace(new, results={}):
            for state in {**new.results, **old.results}:
                below = old.results.get(state), new.results.get(state)
                yield from partings(*below, [*steps, (str(new.test), state)])
            return
        network = (after if new else before).network
        way = ", ".join(f"“{unasked(network[t].short_label)}: {network[t].label_of(s)}”" for t, s in steps)
        subject = f"Guideline after {way}" if way else "Guideline's first step"
        yield Pair(subject, step(before, old), step(after, new))

    if before.guideline and after.guideline:
        yield from partings(before.guideline.pathway, after.guideline.pathway, [])
    elif before.guideline or after.guideline:
        yield Pair("Guideline", *(one.guideline.name if one.guideline else NONE for one in (before, after)))


def _sample_sizes(kept: list[tuple[Variable, Variable]]) -> Iterator[Pair]:
    def text(sizes: Floats) -> str:
        ends = ("exact" if np.isinf(n) else amount(float(n)) for n in (sizes.min(), sizes.max()))
        return " to ".join(dict.fromkeys(ends)).capitalize()

    for old, new in kept:
        was, now = (np.array(np.inf) if one.sample_sizes is None else one.sample_sizes for one in (old, new))
        if differing(was, now).any() if was.shape == now.shape else text(was) != text(now):
            yield _pair(f"Cases behind the figures of {unasked(new.short_label)}", text(was), text(now))


def _pair(subject: str, first: str, second: str) -> Pair:
    """For two values that differ, though they may read alike."""
    return Pair(subject, first, second + " (changed)" * (first == second))
