"""A setup plus findings. A case never changes: every method returns a new one."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Self

from workup.casework import clock
from workup.casework.adjustments import (
    OF_A_TEST,
    Adjusted,
    Adjustment,
    adjusted_setup,
    described,
    figure_in,
    of_rule,
    typed_pretests,
    with_figure,
    with_thresholds,
)
from workup.casework.outcome import CaseOutcome, transfer_outcome
from workup.casework.record import Entry
from workup.casework.results import TimedResult, cost_of_results
from workup.casework.transfer import (
    enter_transferred,
    transfer_adjustment,
    transfer_earlier_results,
    transfer_times,
    transfer_working_diagnosis,
)
from workup.inference.d_separation import d_connected_tests
from workup.inference.engine import Inference
from workup.inference.possibility import require_possible
from workup.model.adjusted_cut_offs import placed_together
from workup.model.conditions import Condition
from workup.model.errors import InvalidFinding, WorkupError
from workup.model.findings import Finding, ImpossibleFindings, observed_states
from workup.model.measurements import believed
from workup.model.network import Network
from workup.model.network_changes import (
    NO_RENAMES,
    Misfit,
    NetworkChange,
    Renames,
    refuse_misfits,
    with_labels_of,
)
from workup.model.repairs import FIXED, RESULTS
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup
from workup.model.transfer import transfer_setup
from workup.model.working_diagnosis import without_working_diagnosis

DEFAULT_FUTURES = 20_000


@dataclass(frozen=True, eq=False)
class Case:
    setup: Setup
    """As it holds for this case: its `model`, with its `adjustments` and any working diagnosis."""
    findings: tuple[Finding, ...] = ()
    """In the order entered. A correction or a later result keeps the place of what it replaces."""
    unavailable: frozenset[str] = frozenset()
    pending: frozenset[str] = frozenset()
    over: frozenset[str] | None = None
    """The tests that the SDP ranges over; None for all."""
    record: tuple[Entry, ...] = ()
    name: str = ""
    notes: str = ""
    criterion: str | None = None
    seed: int = 0
    futures: int | None = None
    """The size of the sample, where one is needed. None draws `DEFAULT_FUTURES`, and more in a close call."""
    author: str = ""
    adjustments: tuple[Adjustment, ...] = ()
    before_adjustments: Setup | None = None
    reasons: Mapping[str, str] = field(default_factory=dict)
    """Why a test is unavailable, where that was given."""
    earlier_results: tuple[TimedResult, ...] = ()
    """Results that a later one has replaced in the calculation, oldest first."""
    found_at: Mapping[str, datetime] = field(default_factory=dict)
    """When each finding was entered, by its variable."""
    ordered_at: Mapping[str, datetime] = field(default_factory=dict)
    """When each pending test was ordered."""
    outcome: CaseOutcome | None = None
    """What it turned out to be, as that was recorded. See also `known_outcome`."""
    file_key: str = field(default="", compare=False)
    """Of the file that it was opened from, until a finding is entered: that file may start many cases."""

    def __post_init__(self) -> None:
        """Drops the details of findings and marks that the case no longer has."""
        found = self.findings_by_name.keys()
        for key, names in (("reasons", self.unavailable), ("found_at", found), ("ordered_at", self.pending)):
            if not (details := getattr(self, key)).keys() <= names:
                object.__setattr__(self, key, {name: one for name, one in details.items() if name in names})
        earlier = tuple(one for one in self.earlier_results if one.variable in found)
        object.__setattr__(self, "earlier_results", earlier)

    @property
    def unadjusted(self) -> Setup:
        """The setup without the adjustments. Unlike `model`, it keeps any working diagnosis."""
        return self.before_adjustments or self.setup

    @cached_property
    def model(self) -> Setup:
        """The setup without the adjustments and the working diagnosis, which hold for this case only."""
        return without_working_diagnosis(self.unadjusted)

    def observe(self, variable: str, state: object, *, later: bool = False) -> Self:
        """Enters or corrects a result. Raises `ImpossibleFindings` if the case cannot have it.

        Parameters
        ----------
        variable : str
            The variable's name.
        state : str, int or bool
            The state's name. 1, 1.0 and True all find the state "1".
        later : bool, default False
            Whether it follows an earlier result instead of correcting it. See `enter`.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.observe("smoke", "yes").remaining
        ('asia', 'dysp', 'xray')
        """
        observed = self.setup.network[variable]
        return self.enter(Finding.result(observed, observed.state_named(state)), later=later)

    def observe_likelihood(self, variable: str, likelihood: Sequence[float]) -> Self:
        """Enters an uncertain finding. A test with one is still to be done.

        Parameters
        ----------
        variable : str
            The variable's name.
        likelihood : list of float
            The chance of what was seen, under each state in turn. Only the ratios matter.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.observe_likelihood("xray", [0.8, 0.2]).findings[0].likelihood
        (0.8, 0.2)
        """
        return self.enter(Finding.weighted(self.setup.network[variable], likelihood))

    def observe_value(self, variable: str, value: float) -> Self:
        """Enters a measured value, which is placed in its range."""
        measured = self.setup.network[variable]
        return self.enter(believed(measured, Finding.from_value(measured, value)))

    def enter(self, *findings: Finding, later: bool = False) -> Self:
        """Enters or corrects findings. Raises `ImpossibleFindings` if the case cannot have them.

        Parameters
        ----------
        *findings : Finding
            Each takes the place of any earlier finding on its variable.
        later : bool, default False
            Whether the tests were done again. The results that they replace then stay in `earlier_results`,
            outside the calculation, and each test is paid for again. Otherwise they are corrected.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.enter(workup.Finding.result(case.setup.network["smoke"], "yes")).remaining
        ('asia', 'dysp', 'xray')
        """
        _require_observable(self.setup, findings)
        if later and (
            again := self.resulted.intersection(self.setup.repairs, (f.variable for f in findings))
        ):
            raise InvalidFinding(
                f"{min(again)} is a repair, which is tried once. Correct its result instead."
            )
        for finding in findings:
            variable = self.setup.network[finding.variable]
            if variable.decision and finding.state_index is None:
                raise InvalidFinding(f"{finding.variable} is a decision, so it takes one definite choice.")
            if variable.repair and finding.state_index is None:
                raise InvalidFinding(
                    f"{finding.variable} is a repair, so it has either fixed the problem or failed. "
                    "Until that is clear, mark it as pending."
                )
        merged = placed_together(self.setup.network, (*self.findings, *findings))
        if len(fixes := _fixes_among(self.setup, merged)) > 1:
            raise ImpossibleFindings(
                f"These findings are impossible together: {fixes[0].variable} and {fixes[1].variable} cannot "
                "both have fixed the problem, since the first fix ends the case. Take one back.",
                tuple(fixes[:2]),
            )
        require_possible(self.setup.network, merged)
        resulted = set(observed_states(findings))
        followed = self._followed_by(findings) if later else []
        # A correction keeps its time. The result of a test that had only an uncertain finding is new.
        new = {f.variable for f in findings} - self.findings_by_name.keys()
        new.update(resulted - self.resulted, followed)
        earlier = (TimedResult(self.findings_by_name[name], self.found_at.get(name)) for name in followed)
        return replace(
            self,
            file_key="",
            findings=merged,
            pending=self.pending - resulted,
            unavailable=self.unavailable - resulted,
            earlier_results=(*self.earlier_results, *earlier),
            found_at={**self.found_at, **dict.fromkeys(new, clock.now())},
        )

    @cached_property
    def repeatable(self) -> frozenset[str]:
        """Variables whose result a later one can follow. A decision or a repair can only be corrected."""
        variables = map(self.setup.network.__getitem__, self.resulted)
        return frozenset(one.name for one in variables if not (one.decision or one.repair))

    def _followed_by(self, findings: Iterable[Finding]) -> list[str]:
        return [name for name in dict.fromkeys(f.variable for f in findings) if name in self.repeatable]

    def retract(self, variable: str) -> Self:
        """Takes a finding back. If it followed an earlier result, that one counts again.

        Parameters
        ----------
        variable : str
            The name of a variable that has a finding.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.observe("smoke", "yes").retract("smoke").findings
        ()
        """
        if self.setup.network[variable].name not in self.findings_by_name:
            raise InvalidFinding(f"There is no finding on {variable} to retract.")
        earlier = list(self.earlier_results)
        places = [place for place, one in enumerate(earlier) if one.variable == variable]
        if not places:
            rest = (finding for finding in self.findings if finding.variable != variable)
            return replace(self, findings=placed_together(self.setup.network, rest))
        restored = earlier.pop(places[-1])
        times = {name: time for name, time in {**self.found_at, variable: restored.time}.items() if time}
        return replace(self.enter(restored.finding), earlier_results=tuple(earlier), found_at=times)

    def with_unavailable(self, test: str, unavailable: bool = True, reason: str = "") -> Self:
        """Marks a test as one that cannot be done. It leaves the ranking and the futures.

        Parameters
        ----------
        test : str
            The test's name.
        unavailable : bool, default True
            False makes it available again.
        reason : str, optional
            Why, for the record and the report.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.with_unavailable("xray", reason="pregnant").remaining
        ('smoke', 'asia', 'dysp')
        """
        if not unavailable:
            return replace(self, unavailable=self.unavailable - {self.setup.test(test).name})
        name = self._without_result(test)
        given = {**self.reasons, name: " ".join(reason.split())}
        reasons = {test: text for test, text in given.items() if text}
        return replace(
            self, unavailable=self.unavailable | {name}, pending=self.pending - {name}, reasons=reasons
        )

    def with_pending(self, test: str | Iterable[str], pending: bool = True) -> Self:
        """Marks a test as ordered and paid for. It leaves the ranking, and stays in the futures.

        Parameters
        ----------
        test : str or list of str
            The test's name, or the names of a round, such as an instruction's `tests`.
        pending : bool, default True
            False takes the order back.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.with_pending("xray").spent
        20.0
        >>> case.with_pending(["dysp", "xray"]).spent
        21.0
        """
        names = [self.setup.test(one).name for one in ([test] if isinstance(test, str) else test)]
        if not pending:
            return replace(self, pending=self.pending.difference(names))
        new = [self._without_result(name) for name in names if name not in self.pending]
        return replace(
            self,
            pending=self.pending.union(names),
            unavailable=self.unavailable.difference(names),
            ordered_at={**self.ordered_at, **dict.fromkeys(new, clock.now())},
        )

    def ranging_over(self, tests: Iterable[str] | None) -> Self:
        """Narrows the remaining tests, which the same-decision probability ranges over.

        Parameters
        ----------
        tests : list of str or None
            The names of the tests to keep, or None for all.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.ranging_over(["dysp", "xray"]).remaining
        ('dysp', 'xray')
        """
        return replace(
            self, over=None if tests is None else frozenset(self.setup.test(t).name for t in tests)
        )

    def adjusted(self, *adjustments: Adjustment) -> Self:
        """Sets figures for this case only. One that equals the model's is no adjustment.

        Parameters
        ----------
        *adjustments : Adjustment
            Such as another case's `adjustments`. They are added to those that this case has.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> other = case.adjust({"cost.xray": 50})
        >>> case.adjusted(*other.adjustments).cost("xray")
        50.0
        """
        case, rule, merged = self, self.setup.rule, {one.key: one for one in self.adjustments}
        for one in adjustments:
            if self.setup.original_rule and isinstance(rule, ThresholdRule) and of_rule(rule).key == one.key:
                # The rule of a working diagnosis holds for this case only, so it is edited directly.
                case = self.with_setup(replace(self.setup, rule=with_thresholds(rule, one.values)))
            elif figure_in(self.model, one) == one.values:
                merged.pop(one.key, None)
            else:
                merged[one.key] = one
        return case.with_adjustments(merged.values())

    def reset(self, *adjustments: Adjustment) -> Self:
        """Goes back to the model's figures.

        Parameters
        ----------
        *adjustments : Adjustment
            Those of `adjustments` to drop. By default all.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.adjust({"cost.xray": 50}).reset().cost("xray")
        20.0
        """
        keys = {one.key for one in adjustments or self.adjustments}
        return self.with_adjustments(one for one in self.adjustments if one.key not in keys)

    def with_adjustments(self, adjustments: Iterable[Adjustment], unadjusted: Setup | None = None) -> Self:
        """Replaces all the figures that hold for this case only.

        Parameters
        ----------
        adjustments : list of Adjustment
            Such as another case's `adjustments`.
        unadjusted : Setup, optional
            The setup to apply them to. By default the case's own.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.adjust({"cost.xray": 50}).with_adjustments([]).cost("xray")
        20.0
        """
        adjustments, base = tuple(adjustments), unadjusted or self.unadjusted
        if adjustments == self.adjustments and base is self.unadjusted:
            return self
        return self._under(adjusted_setup(base, adjustments), adjustments, base)

    def is_priced_apart(self, test: str) -> bool:
        """Whether a test's cost, its harm or a cost that it shares is adjusted for this case.

        Parameters
        ----------
        test : str
            The test's name.

        Returns
        -------
        bool

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.adjust({"cost.xray": 50}).is_priced_apart("xray")
        True
        """
        shared = Adjusted.SHARED_COST, self.setup.test(test).shares
        return any(
            (one.kind in OF_A_TEST and one.name == test) or (one.kind, one.name) == shared
            for one in self.adjustments
        )

    def with_setup(self, setup: Setup) -> Self:
        """The same case under an edited setup. Findings follow their states by name and are checked again.

        Marks on tests that the setup lacks are dropped, as are findings that its rule makes unobservable.

        Parameters
        ----------
        setup : Setup
            It becomes the model, except for adjusted figures that it still holds, which stay adjustments.

        Returns
        -------
        Case

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> dearer = case.with_costs({"xray": 35}).setup
        >>> case.observe("xray", "no").with_setup(dearer).spent
        35.0
        """
        same_network = setup.network is self.setup.network
        kept = tuple(
            one
            for one in self.adjustments
            if (same_network if one.kind is Adjusted.PRETEST else figure_in(setup, one) == one.values)
        )
        base = replace(setup, network=self.model.network) if typed_pretests(kept) else setup
        for one in kept:
            if (usual := figure_in(self.model, one)) is not None:
                base = with_figure(base, replace(one, values=usual))
        return self._under(setup, kept, base)

    def _under(self, setup: Setup, adjustments: tuple[Adjustment, ...], unadjusted: Setup) -> Self:
        tests = frozenset(setup.tests_by_name)
        findings = tuple(finding for finding in self.findings if finding.variable not in setup.unobservable)
        case = replace(
            self,
            setup=setup,
            adjustments=adjustments,
            before_adjustments=unadjusted if adjustments else None,
            findings=findings,
            unavailable=self.unavailable & tests,
            pending=self.pending & tests,
            over=None if self.over is None else self.over & tests,
        )
        if setup.network is self.setup.network:
            return case
        case, misfits = case._with_findings_of(case, NetworkChange(self.setup.network, setup.network))
        refuse_misfits(misfits)
        return case

    def with_network(self, network: Network) -> Self:
        """The same setup, labels and findings on an edited network. Whatever no longer fits is an error."""
        model, of_setup = transfer_setup(self.model, with_labels_of(self.setup.network, network))
        case, of_case = self.transferred(model)
        refuse_misfits([*of_setup, *of_case])
        return case

    def transferred(self, model: Setup, renames: Renames = NO_RENAMES) -> tuple[Self, list[Misfit]]:
        """The case under a changed model. Unlike `with_setup`, it leaves out what no longer fits.

        Parameters
        ----------
        model : Setup
            The changed model, such as the `setup` of an `Edited`.
        renames : Renames, optional
            The new names of variables and states, such as the `renames` of an `Edited`.

        Returns
        -------
        Case, list of Misfit
            The case, and the findings, orders and adjustments that were left out.

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic").observe("dysp", "yes")
        >>> moved, misfits = case.transferred(workup.edit(case).remove_variable("dysp").setup)
        >>> moved.findings, len(misfits)
        ((), 1)
        """
        change = NetworkChange(self.setup.network, model.network, renames)
        variables = {test.name: change.variable(test.name) for test in self.setup.tests}
        tests = {old: new.name for old, new in variables.items() if new and new.name in model.tests_by_name}

        def kept(names: Set[str]) -> frozenset[str]:
            return frozenset(tests[name] for name in names if name in tests)

        setup, misfits = transfer_working_diagnosis(self.unadjusted, model, change)
        case = replace(
            self,
            setup=setup,
            adjustments=(),
            before_adjustments=None,
            findings=(),
            unavailable=kept(self.unavailable),
            pending=kept(self.pending),
            over=None if self.over is None else kept(self.over),
            reasons={tests[name]: reason for name, reason in self.reasons.items() if name in tests},
            ordered_at=transfer_times(self.ordered_at, change),
        )
        for one in self.adjustments:
            try:
                case = case.with_adjustments([*case.adjustments, transfer_adjustment(one, change)])
            except WorkupError as error:
                what = f"For this case only, {described(self.setup, one)}"
                misfits.append(Misfit("adjustment", what, str(error).rstrip(".")))
        case, of_findings = case._with_findings_of(self, change)
        orders = [change.before[name].label for name in sorted(self.pending - tests.keys())]
        of_orders = (Misfit("order", f"{label}: ordered", "no longer a test") for label in orders)
        return case, [*misfits, *of_findings, *of_orders]

    def _with_findings_of(self, old: "Case", change: NetworkChange) -> tuple[Self, list[Misfit]]:
        """With the findings, earlier results, times and outcome of `old`, a case of the old network."""
        case, misfits = enter_transferred(replace(self, findings=()), old.findings, change)
        earlier, of_earlier = transfer_earlier_results(old.earlier_results, change, case.findings_by_name)
        outcome, of_outcome = transfer_outcome(old.outcome, change)
        times = transfer_times(old.found_at, change)
        case = replace(case, earlier_results=earlier, found_at=times, outcome=outcome)
        return case, [*misfits, *of_earlier, *of_outcome]

    def __repr__(self) -> str:
        title = self.name or self.setup.title
        return f"Case({title!r}, findings={len(self.findings)}, remaining={len(self.remaining)})"

    @cached_property
    def findings_by_name(self) -> dict[str, Finding]:
        return {finding.variable: finding for finding in self.findings}

    @cached_property
    def resulted(self) -> frozenset[str]:
        """Variables with an ordinary result. A test with an uncertain finding is still to be done."""
        return frozenset(observed_states(self.findings))

    @cached_property
    def remaining(self) -> tuple[str, ...]:
        """The tests whose joint results are the futures, in the setup's order. Repairs are not among them."""
        left = self._open(name for name in self.setup.tests_by_name if not self.setup.network[name].repair)
        return tuple(name for name in left if self.over is None or name in self.over)

    @cached_property
    def repairs_left(self) -> tuple[str, ...]:
        """The repairs that can still be tried. `over` narrows them only if it names one."""
        named = (self.over or frozenset()).intersection(self.setup.repairs)
        left = () if self.fixed_by else self._open(self.setup.repairs)
        return tuple(name for name in left if not named or name in named)

    @cached_property
    def steps_left(self) -> tuple[str, ...]:
        """`remaining` and `repairs_left`, in the setup's order."""
        return (
            self.setup.in_order((*self.remaining, *self.repairs_left))
            if self.repairs_left
            else self.remaining
        )

    def _open(self, tests: Iterable[str]) -> list[str]:
        gone = self.resulted | self.unavailable | self.ruled_out
        return [name for name in tests if name not in gone]

    @cached_property
    def fixed_by(self) -> str | None:
        """The repair that has ended the case, if one has."""
        return next((one.variable for one in _fixes_among(self.setup, self.findings)), None)

    @cached_property
    def known_outcome(self) -> CaseOutcome | None:
        """The `outcome`, with the repair that has ended the case, which is an outcome by itself."""
        if self.fixed_by is None:
            return self.outcome
        outcome = self.outcome or CaseOutcome(self.found_at.get(self.fixed_by, clock.now()).date())
        return replace(outcome, fixed_by=self.fixed_by, last_resort=False)

    @cached_property
    def ruled_out(self) -> frozenset[str]:
        """Tests with a need that can no longer be met: its result is another, or its test cannot be done."""
        found: set[str] = set()
        closed = self.resulted | self.unavailable
        for test in self.setup.prerequisites:
            if any(need.variable in closed or need.variable in found for need in self.waits_for(test)):
                found.add(test)
        return frozenset(found)

    def waits_for(self, test: str) -> tuple[Condition, ...]:
        """The results that a test needs and the case lacks. A test that is ordered or done has none.

        Parameters
        ----------
        test : str
            The test's name.

        Returns
        -------
        tuple of Condition

        Examples
        --------
        >>> decision = {"rule": "most-probable", "target": "lung"}
        >>> tests = {"dysp": 1, "xray": {"needs": {"dysp": ["yes"]}}}
        >>> case = workup.new_case("pgmpy:asia", decision=decision, tests=tests)
        >>> [(need.variable, need.states) for need in case.waits_for("xray")]
        [('dysp', ('yes',))]
        """
        needs = () if test in self.bought else self.setup.prerequisites.get(test, ())
        return tuple(need for need in needs if not self._meets(need))

    def _meets(self, need: Condition) -> bool:
        state = self.findings_by_name[need.variable].state_index if need.variable in self.resulted else None
        return state is not None and bool(need.mask(self.setup.network)[state])

    def relevant_tests(self, done: Set[str] = frozenset(), gone: Set[str] = frozenset()) -> tuple[str, ...]:
        """The remaining tests that have a bearing on the decision, or unlock one that has.

        Parameters
        ----------
        done : set of str, optional
            Tests to take as done, whatever their results.
        gone : set of str, optional
            Tests to take as unavailable.

        Returns
        -------
        tuple of str

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.relevant_tests(gone={"dysp", "xray"})
        ('smoke',)
        """
        steps = self.relevant_steps(done, gone)
        return (
            tuple(name for name in steps if not self.setup.network[name].repair)
            if self.repairs_left
            else steps
        )

    def relevant_steps(self, done: Set[str] = frozenset(), gone: Set[str] = frozenset()) -> tuple[str, ...]:
        """The `relevant_tests` and the `repairs_left`: what a plan chooses from.

        Parameters
        ----------
        done : set of str, optional
            Tests and repairs to take as done, whatever their results.
        gone : set of str, optional
            Tests and repairs to take as unavailable.

        Returns
        -------
        tuple of str

        Examples
        --------
        >>> workup.open_case("example:chest-clinic").relevant_steps(gone={"dysp", "xray"})
        ('smoke',)
        """
        setup, steps = self.setup, [name for name in self.steps_left if name not in done and name not in gone]
        repairs = set(self.repairs_left).intersection(steps)
        tests = [name for name in steps if name not in repairs]
        targets = dict.fromkeys([*setup.losses.targets, *([setup.cause] if repairs else [])])
        found = repairs.union(d_connected_tests(setup.network, self.findings, tuple(targets), tests, done))
        for test in reversed(list(setup.prerequisites)):
            if test in found:
                found.update({need.variable for need in self.waits_for(test)}.intersection(steps))
        return tuple(name for name in steps if name in found)

    @cached_property
    def inference(self) -> Inference:
        return Inference(self.setup.network, self.findings)

    @cached_property
    def spent(self) -> float:
        return cost_of_results(self.setup, self.paid_for)

    @cached_property
    def paid_for(self) -> tuple[str, ...]:
        """The tests in `bought`, and a name for each earlier result."""
        return (*self.bought, *(one.variable for one in self.earlier_results))

    def cost(self, *tests: str) -> float:
        """What ordering tests now would add to `spent`. A shared cost is paid once.

        Parameters
        ----------
        *tests : str
            The tests' names.

        Returns
        -------
        float

        Examples
        --------
        >>> case = workup.open_case("example:chest-clinic")
        >>> case.cost("dysp", "xray")
        21.0
        """
        return self.setup.cost((test for test in tests if test not in self.bought), self.shares_paid)

    @cached_property
    def bought(self) -> frozenset[str]:
        return (self.resulted | self.pending).intersection(self.setup.tests_by_name)

    @cached_property
    def shares_paid(self) -> frozenset[str]:
        return frozenset(self.setup.test(name).shares for name in self.bought)

    def _without_result(self, test: str) -> str:
        if self.setup.test(test).name in self.resulted:
            raise InvalidFinding(
                f"{test} already has a result. If it is done again, enter the new one as a later result. "
                "If the result is mistaken, retract it first."
            )
        return test


def _fixes_among(setup: Setup, findings: Iterable[Finding]) -> list[Finding]:
    """Those that say that a repair has fixed the problem."""
    fixed = RESULTS.index(FIXED)
    return [one for one in findings if setup.network[one.variable].repair and one.state_index == fixed]


def _require_observable(setup: Setup, findings: Iterable[Finding]) -> None:
    for finding in findings:
        if reason := setup.unobservable.get(finding.variable):
            raise InvalidFinding(f"{finding.variable} cannot be entered: {reason}.")
