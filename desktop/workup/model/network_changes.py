"""Which variables and states of a changed network stand for those of the old one.

An edit, a refit and `Case.with_network` all match them here. `model/transfer.py` then moves a setup to the
new network, and `Case.transferred` a case. Both report what does not fit as a `Misfit`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from workup.model.checklist import checklist_fault
from workup.model.conditions import Condition
from workup.model.errors import WorkupError
from workup.model.findings import ImpossibleFindings
from workup.model.labels import labels_of_states, tidy
from workup.model.network import Network, Variable
from workup.model.ranges import Range, Scale, just_above

VARIABLE_REMOVED = "the variable was removed"


@dataclass(frozen=True)
class Renames:
    """Old names of variables and states to new ones. An unlisted name stays, and None marks a removal.

    >>> first = Renames({"a": "b"}, {"a": {"yes": "present"}})
    >>> both = first.then(Renames({"b": "c"}))
    >>> both.variable("a"), both.state("a", "yes")
    ('c', 'present')
    """

    variables: Mapping[str, str | None] = field(default_factory=dict)
    states: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)
    """By the variable's old name."""
    actions: Mapping[str, str | None] = field(default_factory=dict)
    """For a rule that names its own actions. They apply to one edit, and are dropped by `then`."""

    def variable(self, name: str) -> str | None:
        return self.variables.get(name, name)

    def state(self, variable: str, state: str) -> str | None:
        """`variable` is the old name."""
        return self.states.get(variable, {}).get(state, state)

    def then(self, later: "Renames") -> "Renames":
        """These renames followed by `later`, as one step."""
        variables, states = {}, {}
        for old in {*self.variables, *self.states, *later.variables, *later.states}:
            middle = self.variable(old)
            if (new := None if middle is None else later.variable(middle)) != old:
                variables[old] = new
            if middle is not None and new is not None:
                first, second = self.states.get(old, {}), later.states.get(middle, {})
                both = Renames(first).then(Renames(second)).variables if first or second else {}
                if both:
                    states[old] = both
        return Renames(variables, states)

    def with_removals(self, before: Network, after: Network) -> "Renames":
        """With None for each name that `after` lacks, so that a later reuse of the name is not matched."""
        variables, states = dict(self.variables), dict(self.states)
        for old in before:
            new = self.variable(old.name)
            if new is None or new not in after:
                variables[old.name] = None
            elif gone := [s for s in old.states if self.state(old.name, s) not in after[new].states]:
                states[old.name] = {**states.get(old.name, {}), **dict.fromkeys(gone)}
        return Renames(variables, states)

    def undone(self, before: Network, after: Network) -> "Renames":
        """From the names of `after` back to those of `before`."""
        variables: dict[str, str | None] = dict.fromkeys(variable.name for variable in after)
        states = {}
        for old in before:
            if (new := self.variable(old.name)) is not None and new in after:
                variables[new] = old.name
                back = {self.state(old.name, state): state for state in old.states}
                states[new] = {state: back.get(state) for state in after[new].states}
        return Renames().then(Renames(variables, states))


NO_RENAMES = Renames()


class NetworkChange:
    """Matches variables and states by name, after `renames`. Every method takes the old names."""

    def __init__(
        self, before: Iterable[Variable], after: Iterable[Variable], renames: Renames = NO_RENAMES
    ) -> None:
        self.before = {variable.name: variable for variable in before}
        self.after = {variable.name: variable for variable in after}
        self._renames = renames

    def variable(self, name: str) -> Variable | None:
        """The new variable, or None if it was removed."""
        new = self._renames.variable(name)
        return None if new is None else self.after.get(new)

    def state(self, name: str, state: str) -> str | None:
        """The state's new name, or None if it was removed."""
        variable, new = self.variable(name), self._renames.state(name, state)
        return new if variable and new in variable.states else None

    def condition(self, condition: Condition) -> Condition | None:
        """The condition in the new network, or None if none of its states is left.

        A removed state that stood for measured values is replaced by the new states that overlap it.
        """
        old, new = self.before[condition.variable], self.variable(condition.variable)
        if new is None:
            return None
        states = []
        for state in condition.states:
            kept = self.state(old.name, state)
            states += _overlapping(new, _span(old, state)) if kept is None else [kept]
        return Condition(new.name, tuple(dict.fromkeys(states))) if states else None

    def what_is_gone(self, condition: Condition) -> str:
        """Says that its variable, or which of its states, was removed. Empty if all are still there."""
        old = self.before[condition.variable]
        if self.variable(old.name) is None:
            return VARIABLE_REMOVED
        gone = (state for state in condition.states if self.state(old.name, state) is None)
        return next((f"there is no state “{old.label_of(state)}” now" for state in gone), "")

    def added_states(self, name: str) -> list[str]:
        """The states of the new variable that stand for none of the old one."""
        new, kept = self.variable(name), {self.state(name, state) for state in self.before[name].states}
        return [state for state in new.states if state not in kept] if new else []

    def has_other_ranges(self, name: str) -> bool:
        """Whether any state of the new variable has a range that it did not have before."""
        new = self.variable(name)
        old = {(self.state(name, state), span) for state, span in _ranges(self.before[name]).items()}
        return new is not None and not _ranges(new).items() <= old


@dataclass(frozen=True)
class Misfit:
    """A part of a setup or a case that cannot stay as it was on a changed network."""

    part: Literal["test", "need", "condition", "losses", "finding", "order", "adjustment", "guidance"]
    what: str
    why: str
    left_out: bool = True
    """False if it stays in a changed form, which `why` then gives."""
    impossible: ImpossibleFindings | None = field(default=None, compare=False)
    """The error, for a finding that the new tables rule out."""

    def __str__(self) -> str:
        return f"{self.what} ({self.why})"

    @property
    def remark(self) -> str:
        return f"{'Left out' if self.left_out else 'Changed'}: {self}."


def refuse_misfits(misfits: Sequence[Misfit]) -> None:
    """Raises one error that names them all, for callers that must not lose anything."""
    if not misfits:
        return
    if all(one.impossible for one in misfits) and (error := misfits[0].impossible):
        raise error
    raise WorkupError(f"These no longer fit: {'; '.join(map(str, misfits))}. Retract or change them first.")


def with_labels_of(before: Network, after: Network) -> Network:
    """`after` with the labels of `before`, and with its units and ranges where `after` gives none."""
    return after.with_variables(_labelled(before[new.name], new) for new in after if new.name in before)


def _labelled(old: Variable, new: Variable) -> Variable:
    if not any(new.ranges) and any(old.ranges):
        new = replace(new, ranges=tuple(map(_ranges(old).get, new.states)))
    new = replace(new, unit=new.unit or old.unit)
    if not new.checklist and old.unit in ("", new.unit) and not checklist_fault(old.checklist, new.ranges):
        new = replace(new, checklist=old.checklist)
    if new.scale == Scale() and old.unit in ("", new.unit):  # factors and limits hold for one unit only
        new = replace(new, scale=old.scale)
    if old.short_label == old.label == tidy(old.name) and old.state_labels == labels_of_states(old.states):
        return new
    # A state's label may spell out its range, so it does not outlive that.
    recut = NetworkChange([old], [new]).has_other_ranges(old.name)
    labels = {} if recut else dict(zip(old.states, old.state_labels, strict=True))
    state_labels = tuple(labels.get(state, new.label_of(state)) for state in new.states)
    return replace(new, label=old.label, short_label=old.short_label, state_labels=state_labels)


def _ranges(variable: Variable) -> dict[str, Range]:
    return {state: span for state, span in zip(variable.states, variable.ranges, strict=False) if span}


def _span(variable: Variable, state: str) -> Range | None:
    """The measured values that a state stands for. One whose name is a number stands for that value."""
    if any(variable.ranges):
        return variable.ranges[variable.index_of(state)]
    try:
        return Range(float(state), just_above(float(state)))
    except ValueError:
        return None


def _overlapping(variable: Variable, span: Range | None) -> list[str]:
    spans = {state: _span(variable, state) for state in variable.states}
    return [s for s, own in spans.items() if span and own and own.low < span.high and span.low < own.high]
