"""What a case turned out to be. An outcome is no finding, so no advice depends on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from workup.casework import clock
from workup.model.errors import WorkupError
from workup.model.network_changes import Misfit, NetworkChange
from workup.model.rules import FaultsRule
from workup.model.setup import Setup

SOMETHING_ELSE, LAST_RESORT, NO_FAULT = "Something else", "The last resort", "No fault"


class InvalidOutcome(WorkupError):
    """An outcome that the case cannot have."""


@dataclass(frozen=True)
class CaseOutcome:
    day: date
    confirmed: Mapping[str, str] = field(default_factory=dict)
    """The true state, by variable. Of faults that can coexist, only those that were found."""
    absent: Mapping[str, str] = field(default_factory=dict)
    """The sound state of each fault that was not found. A fault that the model gains later stays unknown."""
    other: str | None = None
    """What it was, if the model has no such diagnosis. Empty if that is not said."""
    fixed_by: str = ""
    """A repair's name, or its label once the model no longer has it."""
    last_resort: bool = False

    @property
    def states(self) -> dict[str, str]:
        """The true state of each variable that the outcome settles."""
        return {**self.absent, **self.confirmed}

    def text(self, model: Setup) -> str:
        """Without the date, as in "Blown fuse; fixed by: New fuse"."""
        network = model.network
        parts = [diagnosis_text(model, name, state) for name, state in self.confirmed.items()]
        if self.other is not None:
            parts.append(": ".join(filter(None, [SOMETHING_ELSE, self.other])))
        elif self.absent and not parts:
            parts.append(NO_FAULT)
        fix = network[self.fixed_by].label if self.fixed_by in network else self.fixed_by
        if fix := (model.stop.last_resort or LAST_RESORT) if self.last_resort else fix:
            parts.append(f"{'fixed' if parts else 'Fixed'} by: {fix}")
        return "; ".join(parts)

    def dated_text(self, model: Setup) -> str:
        return f"{self.text(model)} ({self.day})"


def diagnosis_text(model: Setup, name: str, state: str) -> str:
    """A state such as "Present" needs its variable beside it, and one of several diagnoses does not."""
    variable = model.network[name]
    alone = name == model.diagnosis and len(variable.states) > 2
    return variable.label_of(state) if alone else f"{variable.short_label}: {variable.label_of(state)}"


def confirmable(model: Setup) -> dict[str, tuple[str, ...]]:
    """The states that an outcome can name, by variable."""
    if isinstance(model.rule, FaultsRule):
        return {fault.variable: fault.states for fault in model.rule.faults}
    names = [model.diagnosis] if model.diagnosis else model.losses.targets
    return {name: model.network[name].states for name in names}


def can_be_something_else(model: Setup) -> bool:
    """Where one condition is weighed against its absence, any other diagnosis is that absence."""
    return not (len(model.weighed) == 1 and model.network.sizes[model.weighed[0].variable] == 2)


def new_outcome(
    model: Setup,
    confirmed: Sequence[tuple[str, str]] = (),
    *,
    other: str | None = None,
    fixed_by: str = "",
    last_resort: bool = False,
    day: date | None = None,
) -> CaseOutcome:
    """`confirmed` pairs variables with states. Faults that it does not name count as absent."""
    today, states = clock.now().date(), dict(confirmed)
    if day and day > today:
        raise InvalidOutcome(f"The outcome's date, {day}, lies in the future.")
    for name, state in confirmed:
        if state != states[name]:
            both = "” and “".join(diagnosis_text(model, name, one) for one in (state, states[name]))
            raise InvalidOutcome(f"The outcome cannot be both “{both}”. Give one.")
    faults = model.rule.faults if isinstance(model.rule, FaultsRule) else ()
    if other is not None and states and not faults:
        raise InvalidOutcome("The outcome cannot be both a diagnosis of the model and something else.")
    if fixed_by and last_resort:
        raise InvalidOutcome("A problem is fixed once: give a repair or the last resort.")
    sound = {
        fault.variable: [state for state in model.network[fault.variable].states if state not in fault.states]
        for fault in faults
    }
    absent = {name: rest[0] for name, rest in sound.items() if name not in states and len(rest) == 1}
    other = other and " ".join(other.split())
    return CaseOutcome(day or today, states, absent, other, fixed_by, last_resort)


def transfer_outcome(
    old: CaseOutcome | None, change: NetworkChange
) -> tuple[CaseOutcome | None, list[Misfit]]:
    """It follows renames. A diagnosis that the model has lost becomes something else, under its label."""
    if old is None:
        return None, []

    def moved(states: Mapping[str, str]) -> dict[str, str]:
        pairs = ((change.variable(name), change.state(name, state)) for name, state in states.items())
        return {variable.name: state for variable, state in pairs if variable and state is not None}

    lost = "; ".join(
        f"{change.before[name].label}: {change.before[name].label_of(state)}"
        for name, state in old.confirmed.items()
        if change.state(name, state) is None
    )
    new = replace(old, confirmed=moved(old.confirmed), absent=moved(old.absent))
    if old.fixed_by in change.before:
        repair = change.variable(old.fixed_by)
        new = replace(new, fixed_by=repair.name if repair else change.before[old.fixed_by].label)
    if not lost:
        return new, []
    misfit = Misfit("finding", f"{lost}, the outcome", "now recorded as something else", left_out=False)
    return replace(new, other="; ".join(filter(None, [old.other, lost]))), [misfit]
