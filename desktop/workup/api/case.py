"""The case as Python users get it, and the ways to make one."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date as Day
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np

from workup.api.adjusting import Adjust, adjusted
from workup.api.results import Block, PrintedTable, as_html, data_frame, fields_of
from workup.casework import case as engine
from workup.editing.provenance import with_true_origin
from workup.entry.checklists import score_finding
from workup.entry.finding_lists import findings_listed
from workup.entry.observations import findings_in, names_meant
from workup.entry.outcomes import with_outcome_named
from workup.entry.typed_values import read_value
from workup.formats import opening
from workup.formats.guideline_file import check_branches
from workup.formats.networks import absolute_source, read_network
from workup.formats.pathway_file import guideline_from_dict, read_guideline
from workup.formats.pgmpy_bridge import from_pgmpy
from workup.formats.setup_schema import SetupSpec
from workup.formats.setup_specs import parse_spec, setup_from_spec, spec_from_guideline, spec_from_rule
from workup.model.digest import model_digest
from workup.model.errors import InvalidSetup
from workup.model.measurements import DoubtfulValue
from workup.model.network import Network
from workup.model.pathway import Guideline
from workup.model.setup import StopRules
from workup.model.stakes import with_stakes
from workup.wording.adjustments import adjustment_sentences, reason_sentences
from workup.wording.numbers import amount, counted
from workup.wording.record import outcome_sentence

_NAMING_KEYS = {"target", "states", "faults", "actions"}
"""The keys of `decision` that hold names."""

notes = logging.getLogger("workup")
"""Told what was left out or assumed in a file or a value."""


class Case(engine.Case):
    """A setup plus findings. A case never changes: every method returns a new one.

    This subclass adds what the engine may not import: pgmpy, pandas, setup keys and wording.
    """

    def observe_all(
        self, values: Mapping[str, object], *, meant: Iterable[str] = (), later: bool = False
    ) -> Self:
        """Enters several findings.

        Parameters
        ----------
        values : dict or pandas.Series
            Results by variable, such as a data frame's row. Variables and states go by name or label. A
            number is placed in its range. None and NaN enter nothing.
        meant : list of str, optional
            Variables whose findings are entered although they look mistaken, such as an implausible value.
        later : bool, default False
            Whether to follow earlier results instead of correcting them. See `enter`.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.observe_all({"Chest X-ray": "Normal", "smoke": True, "dysp": None}).remaining
        ('asia', 'dysp')
        """
        network = self.setup.network
        return self.enter(
            *findings_in(network, values.items(), notes.warning, names_meant(network, meant)), later=later
        )

    def observe_text(self, text: str, *, meant: Iterable[str] = (), later: bool = False) -> Self:
        """Enters the findings in a text: all of them, or none if any part cannot be read.

        Parameters
        ----------
        text : str
            Such as "female, age 54, no jaundice".
        meant : list of str, optional
            Variables whose findings are entered although they look mistaken, such as an implausible value.
        later : bool, default False
            Whether to follow earlier results instead of correcting them. See `enter`.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.observe_text("smoker, no shortness of breath").to_frame()["state"].to_dict()
        {'smoke': 'yes', 'dysp': 'no'}
        """
        network = self.setup.network
        return self.enter(*findings_listed(network, text, names_meant(network, meant)), later=later)

    def observe_value(
        self, variable: str, value: float | str, *, meant: bool = False, later: bool = False
    ) -> Self:
        """Enters a measured value, which is placed in its range.

        Parameters
        ----------
        variable : str
            The name of a variable with ranges.
        value : float or str
            A number in the variable's unit, or a text such as "14 µmol/L" or "<5".
        meant : bool, default False
            Whether to enter a value that looks mistaken.
        later : bool, default False
            Whether to follow earlier results instead of correcting them. See `enter`.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:liver-pbc")
        >>> case.observe_value("age", 54).to_frame().loc["age", "state"]
        'age51_65'
        """
        finding, doubt = read_value(self.setup.network[variable], value)
        if doubt and not meant:
            raise DoubtfulValue(f"{doubt} If it is meant, pass meant=True.")
        return self.enter(finding, later=later)

    def observe_items(self, variable: str, items: str | Iterable[str], *, later: bool = False) -> Self:
        """Enters a score from its checklist.

        Parameters
        ----------
        variable : str
            The name of a variable with a checklist.
        items : list of str
            The names or labels of the items that apply. An empty list ticks none.
        later : bool, default False
            Whether to follow earlier results instead of correcting them. See `enter`.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:pulmonary-embolism")
        >>> case.observe_items("wells", ["cancer", "haemoptysis"]).findings[0].measured
        2.0
        """
        return self.enter(score_finding(self.setup.network[variable], items), later=later)

    def with_outcome(self, outcome: str | Iterable[str] | None, date: str | Day | None = None) -> Self:
        """Records what the case turned out to be. It is no finding, and changes no advice.

        Parameters
        ----------
        outcome : str, list of str or None
            The confirmed diagnosis, by its name or label; every fault that was found, or "no fault";
            "something else", or "something else: TEXT"; and the repair that fixed it, or "last resort".
            It replaces any earlier outcome. None removes that.
        date : str or date, optional
            When it became known, as in "2024-03-31". By default today.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:slides-selection")
        >>> case.with_outcome("present", "2024-03-31").outcome.confirmed
        {'D': 'present'}
        """
        return with_outcome_named(self, outcome, date)

    def with_network(self, network: object) -> Self:
        """The same setup, labels and findings on an edited network.

        Parameters
        ----------
        network : Network, pgmpy network, str or Path
            Findings and repairs follow by the names of variables and states. One that no longer fits is
            an error.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> edited = workup.edit(case, set={"smoke=yes": 0.2}).setup.network
        >>> case.with_network(edited).setup.network["smoke"].cpt
        array([0.2, 0.8])
        """
        case = super().with_network(as_network(network))
        case = case.with_adjustments(case.adjustments, with_true_origin(self.unadjusted, case.unadjusted))
        return self._edited(case)

    def adjust(self, figures: Adjust) -> Self:
        """Sets figures for this case only. `model` stays as it is.

        Parameters
        ----------
        figures : dict
            Values by key, such as "pretest", "thresholds", "cost.TEST", "harm.TEST", "cost_per_hour",
            "give_up", "ordered.TEST" or "unavailable.TEST". None resets one.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.adjust({"pretest": 0.3, "cost.xray": 50}).cost("xray")
        50.0
        """
        return adjusted(self, figures)

    def with_costs(self, costs: Mapping[str, float]) -> Self:
        """Sets the costs of tests in the model.

        Parameters
        ----------
        costs : dict
            By the test's name. Other tests keep theirs.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.with_costs({"xray": 35}).cost("xray")
        35.0
        """
        changed = self._checked(tests={self.setup.test(name).name: {"cost": c} for name, c in costs.items()})
        tests = (
            replace(t, cost=changed.tests[t.name].cost) if t.name in costs else t for t in self.setup.tests
        )
        return self._edited(self.with_setup(replace(self.setup, tests=tuple(tests))))

    def with_stop(self, **levels: float | str | None) -> Self:
        """Sets when testing stops.

        Parameters
        ----------
        **levels
            Keys of a setup's `[stop]`, such as `rule`, `sdp`, `budget`, `give_up` or `cost_per_hour`.
            None restores the default.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> workup.assess(case.with_stop(budget=0.5)).to_dict()["stop_reason"]
        'budget-spent'
        """
        keys = fields_of(self.setup.stop) | levels
        if keys["rule"] is None:
            keys["rule"] = "fixed" if self.setup.repairs else StopRules.rule
        keys["last_resort"] = keys["last_resort"] or ""
        stop = msgspec.to_builtins(self._checked(stop=keys).stop)
        return self._edited(self.with_setup(replace(self.setup, stop=StopRules(**stop))))

    def with_stakes(
        self, *, miss: float | None = None, false_alarm: float | None = None, wrong: float | None = None
    ) -> Self:
        """Says what mistakes cost, in the unit of the tests' costs, and stops by the rule `value`.

        Parameters
        ----------
        miss : float, optional
            The cost of missing the condition. A rule with several thresholds takes this alone.
        false_alarm : float, optional
            The cost of acting without the condition. With `miss`, it sets the threshold of a rule with one.
        wrong : float, optional
            The cost of naming the wrong diagnosis, under the rule `most-probable`.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:slides-selection")
        >>> case.with_stakes(miss=900, false_alarm=100).setup.rule.thresholds
        (0.1,)
        """
        given = {"miss": miss, "false_alarm": false_alarm, "wrong": wrong}
        costs = {name: np.asarray(cost).tolist() for name, cost in given.items() if cost is not None}
        setup = with_stakes(self.setup, costs)
        if (setup.guideline, setup.instructions) != (self.setup.guideline, self.setup.instructions):
            notes.warning(
                "Left out: the guideline and instructions, which were not for the working diagnosis."
            )
        return self._edited(self.with_setup(setup))

    def _edited(self, case: Self) -> Self:
        """`case` is this one under an edited model, which is then no longer the one that was issued."""
        if not case.setup.issued or model_digest(case.model) == model_digest(self.model):
            return case
        return case.with_adjustments(case.adjustments, replace(case.unadjusted, issued=False))

    def to_frame(self) -> Any:
        """The findings as a table.

        Returns
        -------
        pandas.DataFrame
            One row for each finding, in the order entered.

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.observe("smoke", "yes").to_frame()
                 state measured
        variable
        smoke      yes     None
        """
        network = self.setup.network
        rows = ([f.variable, f.describe(network[f.variable].states), f.measured] for f in self.findings)
        return data_frame(rows, ["variable", "state", "measured"]).set_index("variable")

    def _repr_html_(self) -> str:
        setup, network = self.setup, self.setup.network
        blocks: list[Block] = [
            f"{self.name or setup.title or 'Case'} ({counted(len(self.findings), 'finding')}, "
            f"{counted(len(self.remaining), 'remaining test')}, spent {amount(self.spent, setup.cost_unit)})"
        ]
        blocks += [
            *adjustment_sentences(self),
            *reason_sentences(self),
            *filter(None, [outcome_sentence(self)]),
        ]
        rows = [[network[f.variable].label, f.label(network[f.variable])] for f in self.findings]
        for text, tests in (("Ordered", self.pending), ("Unavailable", self.unavailable)):
            rows += [[network[test].label, text] for test in sorted(tests)]
        return as_html([*blocks, PrintedTable(["Finding", "Result"], rows)] if rows else blocks)

    def _checked(self, **keys: object) -> SetupSpec:
        return checked_keys({"decision": spec_from_rule(self.setup.rule)} | keys)


def open_case(source: str | Path, network: object = None) -> Case:
    """Opens a saved case, or starts a new one from a model's file.

    Parameters
    ----------
    source : str or Path
        A saved case, a setup file, a network file with roles of its own, or "example:NAME".
    network : Network, pgmpy network, str or Path, optional
        Takes the place of the network that the setup names.

    Returns
    -------
    Case

    Examples
    --------
    >>> workup.open_case("example:chest-clinic")
    Case('Chest clinic', findings=0, remaining=4)
    """
    return Case(**fields_of(opening.open_case(source, None if network is None else as_network(network))))


def new_case(network: object, **keys: Any) -> Case:
    """A case with no findings, from a network and the keys of a setup file.

    Parameters
    ----------
    network : Network, pgmpy network, str or Path
        The network, its file, or "pgmpy:NAME".
    **keys
        Those of a setup file, such as `decision`, `tests` and `stop`. `tests` may also be a list of names,
        or give each test just its cost. `guideline` is a pathway file, or what one holds as a dict.
        `repairs` gives each repair its `fixes` and any keys of a test, and needs
        `stop={"rule": "fixed", "give_up": COST}`.

    Returns
    -------
    Case

    Examples
    --------
    >>> decision = {"rule": "most-probable", "target": "bronc"}
    >>> workup.new_case("pgmpy:asia", decision=decision, tests={"smoke": 1, "dysp": 2}).remaining
    ('smoke', 'dysp')
    """
    tests = keys.get("tests", {})
    if hasattr(tests, "items"):
        keys["tests"] = {name: t if isinstance(t, Mapping) else {"cost": t} for name, t in tests.items()}
    elif isinstance(tests, Iterable) and not isinstance(tests, str):
        keys["tests"] = {name: {} for name in tests}
    source = absolute_source(network) if isinstance(network, str | Path) else ""
    if (guideline := as_guideline(keys.pop("guideline", None))) is not None:
        keys["guideline"] = spec_from_guideline(guideline)
    check_branches(setup := setup_from_spec(checked_keys(keys), as_network(network), source))
    return Case(setup)


def as_guideline(source: object) -> Guideline | None:
    """From a pathway file, or from what one holds."""
    if source is None or isinstance(source, Guideline):
        return source
    if isinstance(source, str | Path):
        return read_guideline(source)
    return guideline_from_dict(source, "Guideline")


def as_network(source: object) -> Network:
    """From a network, a case, a network file, `pgmpy:NAME` or a pgmpy network."""
    if isinstance(source, engine.Case):
        return source.setup.network
    if isinstance(source, str | Path):
        return read_network(source)
    return source if isinstance(source, Network) else from_pgmpy(source)


def checked_keys(keys: dict[str, Any]) -> SetupSpec:
    """Checks the keys as a file's would be. Names become text, as those of a pgmpy network do."""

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
    for tests in (spec.get("tests"), spec.get("repairs")):
        for test in tests.values() if isinstance(tests, dict) else ():
            if isinstance(test, dict) and "needs" in test:
                test["needs"] = plain(test["needs"], True)
    if isinstance(decision := plain(keys.get("decision")), dict):
        decision |= {key: plain(decision[key], True) for key in _NAMING_KEYS & decision.keys()}
    return parse_spec(spec | {"network": ""} | ({} if decision is None else {"decision": decision}))
