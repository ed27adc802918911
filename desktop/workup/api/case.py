"""The case as Python users get it, and the ways to make one."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np

from workup.api.adjusting import Adjust, adjusted
from workup.api.results import Block, PrintedTable, as_html, data_frame, fields_of
from workup.casework import case as engine
from workup.entry.checklists import score_finding
from workup.entry.finding_lists import findings_listed
from workup.entry.observations import findings_in, names_meant
from workup.entry.typed_values import read_value
from workup.formats import opening
from workup.formats.networks import absolute_source, read_network
from workup.formats.pgmpy_bridge import from_pgmpy
from workup.formats.setup_schema import SetupSpec
from workup.formats.setup_specs import parse_spec, setup_from_spec, spec_from_rule
from workup.model.errors import InvalidSetup
from workup.model.measurements import DoubtfulValue
from workup.model.network import Network
from workup.model.setup import StopRules
from workup.model.stakes import with_stakes
from workup.wording.adjustments import adjustment_sentences, reason_sentences
from workup.wording.numbers import amount, counted

_NAMING_KEYS = {"target", "states", "faults", "actions"}
"""The keys of `decision` that hold names."""

notes = logging.getLogger("workup")
"""Told what was left out or assumed in a file or a value."""


class Case(engine.Case):
    """A setup plus findings. A case never changes: every method returns a new one.

    This subclass adds what the engine may not import: pgmpy, pandas, setup keys and wording.
    """

    def observe_all(self, values: Mapping[str, object], *, meant: Iterable[str] = ()) -> Self:
        """Enters a dict or a data frame's row. Variables and states go by name or label.

        A number is placed in its range. None and NaN enter nothing.
        """
        network = self.setup.network
        return self.enter(*findings_in(network, values.items(), notes.warning, names_meant(network, meant)))

    def observe_text(self, text: str, *, meant: Iterable[str] = ()) -> Self:
        """Enters "female, age 54, no jaundice": all of it, or nothing. `meant` names doubted findings."""
        network = self.setup.network
        return self.enter(*findings_listed(network, text, names_meant(network, meant)))

    def observe_value(self, variable: str, value: float | str, *, meant: bool = False) -> Self:
        """Places a number, or a text such as "14 µmol/L", in its range. `meant` enters a doubtful one."""
        finding, doubt = read_value(self.setup.network[variable], value)
        if doubt and not meant:
            raise DoubtfulValue(f"{doubt} If it is meant, pass meant=True.")
        return self.enter(finding)

    def observe_items(self, variable: str, items: str | Iterable[str]) -> Self:
        """Enters a score from the items of its checklist that apply, by name or label. `[]` ticks none."""
        return self.enter(score_finding(self.setup.network[variable], items))

    def with_network(self, network: object) -> Self:
        """The same case on an edited network or pgmpy model. Findings follow by name, and are checked."""
        return super().with_network(as_network(network))

    def adjust(self, figures: Adjust) -> Self:
        """Figures for this case only, such as `{"pretest": 0.3, "cost.ctpa": 500}`. None resets one."""
        return adjusted(self, figures)

    def with_costs(self, costs: Mapping[str, float]) -> Self:
        """Sets the costs of these tests."""
        changed = self._checked(tests={self.setup.test(name).name: {"cost": c} for name, c in costs.items()})
        tests = (
            replace(t, cost=changed.tests[t.name].cost) if t.name in costs else t for t in self.setup.tests
        )
        return self.with_setup(replace(self.setup, tests=tuple(tests)))

    def with_stop(self, **levels: float | str | None) -> Self:
        """Sets keys of `[stop]`, such as `rule="value"` or `budget=50`. None restores the default."""
        keys = fields_of(self.setup.stop) | levels
        keys["rule"] = StopRules.rule if keys["rule"] is None else keys["rule"]
        stop = msgspec.to_builtins(self._checked(stop=keys).stop)
        return self.with_setup(replace(self.setup, stop=StopRules(**stop)))

    def with_stakes(
        self, *, miss: float | None = None, false_alarm: float | None = None, wrong: float | None = None
    ) -> Self:
        """Stops by `value`, with mistakes that cost this much in the unit of the tests' costs.

        One threshold takes `miss` and `false_alarm`, and is derived from them. Several take `miss` alone.
        The rule `most-probable` takes `wrong`.
        """
        given = {"miss": miss, "false_alarm": false_alarm, "wrong": wrong}
        costs = {name: np.asarray(cost).tolist() for name, cost in given.items() if cost is not None}
        return self.with_setup(with_stakes(self.setup, costs))

    def to_frame(self) -> Any:
        """One row for each finding, in the order entered."""
        network = self.setup.network
        rows = ([f.variable, f.describe(network[f.variable].states), f.measured] for f in self.findings)
        return data_frame(rows, ["variable", "state", "measured"]).set_index("variable")

    def _repr_html_(self) -> str:
        setup, network = self.setup, self.setup.network
        blocks: list[Block] = [
            f"{self.name or setup.title or 'Case'} ({counted(len(self.findings), 'finding')}, "
            f"{counted(len(self.remaining), 'remaining test')}, spent {amount(self.spent, setup.cost_unit)})"
        ]
        blocks += [*adjustment_sentences(self), *reason_sentences(self)]
        rows = [[network[f.variable].label, f.label(network[f.variable])] for f in self.findings]
        for text, tests in (("Ordered", self.pending), ("Unavailable", self.unavailable)):
            rows += [[network[test].label, text] for test in sorted(tests)]
        return as_html([*blocks, PrintedTable(["Finding", "Result"], rows)] if rows else blocks)

    def _checked(self, **keys: object) -> SetupSpec:
        return _spec({"decision": spec_from_rule(self.setup.rule)} | keys)


def open_case(source: str | Path, network: object = None) -> Case:
    """A saved case, or a new one from a setup file, a network with roles of its own, or `example:NAME`.

    `network`, which may be a pgmpy model, takes the place of the one that the setup names.
    """
    return Case(**fields_of(opening.open_case(source, None if network is None else as_network(network))))


def new_case(network: object, **keys: Any) -> Case:
    """A case with no findings, from a network, its file or a pgmpy model, and the keys of a setup file.

    `tests` may also be a list of names, or give each test just its cost.
    """
    tests = keys.get("tests", {})
    if hasattr(tests, "items"):
        keys["tests"] = {name: t if isinstance(t, Mapping) else {"cost": t} for name, t in tests.items()}
    elif isinstance(tests, Iterable) and not isinstance(tests, str):
        keys["tests"] = {name: {} for name in tests}
    source = absolute_source(network) if isinstance(network, str | Path) else ""
    return Case(setup_from_spec(_spec(keys), as_network(network), source))


def as_network(source: object) -> Network:
    """From a network, a case, a network file, `pgmpy:NAME` or a pgmpy model."""
    if isinstance(source, engine.Case):
        return source.setup.network
    if isinstance(source, str | Path):
        return read_network(source)
    return source if isinstance(source, Network) else from_pgmpy(source)


def _spec(keys: dict[str, Any]) -> SetupSpec:
    """Checks the keys as a file's would be. Names become text, as those of a pgmpy model do."""

    def plain(value: Any, holds_names: bool = False) -> Any:
        if isinstance(value, msgspec.Struct):
            return msgspec.to_builtins(value)
        if isinstance(value, Mapping):
            return {str(key): plain(one, holds_names) for key, one in value.items()}
        if isinstance(value, Iterable) and not isinstance(value, str):
            return [plain(one, holds_names) for one in value]
        value = value.item() if isinstance(value, np.generic) else value
        if not (value is None or isinstance(value, str | int | float)):
            raise InvalidSetup(f"A setup holds text, numbers, lists and dicts, not a {type(value).__name__}.")
        return str(value) if holds_names and value is not None else value

    spec = {key: plain(value, key == "differential") for key, value in keys.items() if key != "decision"}
    watched = spec.get("must_not_miss")
    for one in watched if isinstance(watched, list) else ():
        if isinstance(one, dict):
            one.update({key: plain(one[key], True) for key in one.keys() & {"variable", "states"}})
    tests = spec.get("tests")
    for test in tests.values() if isinstance(tests, dict) else ():
        if isinstance(test, dict) and "needs" in test:
            test["needs"] = plain(test["needs"], True)
    if isinstance(decision := plain(keys.get("decision")), dict):
        decision |= {key: plain(decision[key], True) for key in _NAMING_KEYS & decision.keys()}
    return parse_spec(spec | {"network": ""} | ({} if decision is None else {"decision": decision}))
