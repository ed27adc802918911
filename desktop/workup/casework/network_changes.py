"""Carries findings and labels from a network to an edited one, by the names of variables and states."""

from dataclasses import replace

from workup.model.checklist import checklist_fault
from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.labels import tidy
from workup.model.network import Network, Variable
from workup.model.ranges import Range, Scale


def weights_by_state(finding: Finding, variable: Variable) -> dict[str, float]:
    """The likelihood of each state that the finding leaves possible."""
    pairs = zip(variable.states, finding.likelihood, strict=True)
    return {state: weight for state, weight in pairs if weight > 0}


def carried_finding(finding: Finding, before: Network, after: Network) -> Finding:
    """A measured value is placed again if the ranges have changed."""
    old = before[finding.variable]

    def misfit(cause: str) -> InvalidFinding:
        described = f"{old.name} = {finding.describe(old.states)}"
        return InvalidFinding(f"The finding {described} no longer fits: {cause}. Retract it first.")

    if old.name not in after:
        raise misfit("the network has no such variable")
    new, weights = after[old.name], weights_by_state(finding, old)
    if finding.measured is not None and new.checklist and _points(new) != _points(old):
        # A new item has not been asked, and a bare total cannot be added up again.
        if finding.ticked is not None and set(finding.ticked) <= _points(new).keys() <= _points(old).keys():
            return Finding.from_items(new, finding.ticked)
        if old.checklist:
            raise misfit("its checklist has changed")
        return Finding.from_value(new, finding.measured)
    if not new.checklist:
        finding = replace(finding, ticked=None)
    if finding.measured is not None:
        if old.unit and new.unit and old.unit != new.unit:
            raise misfit(f"it was measured in {old.unit}, and the unit is now {new.unit}")
        if finding.typed and new.unit:  # a factor may have been given or corrected
            number, _, unit = finding.typed.partition(" ")
            others = {other.name: other for other in new.scale.other_units}
            if unit in others:
                value = others[unit].converted(float(number))
                return replace(Finding.from_value(new, value), typed=finding.typed)
            if unit == new.unit:
                return Finding.from_value(new, float(number))
            if not old.unit:
                raise misfit(f"it was measured in {unit}, and the unit is now {new.unit}")
        if _has_other_ranges(old, new):
            return replace(
                Finding.from_value(new, finding.measured), typed=finding.typed, ticked=finding.ticked
            )
    if gone := [state for state in weights if state not in new.states]:
        raise misfit(f"there is no state “{gone[0]}”, only {', '.join(new.states)}")
    if finding.state_index is None and (added := [state for state in new.states if state not in old.states]):
        raise misfit(f"it gives no likelihood for the new state “{added[0]}”")
    return replace(finding, likelihood=tuple(weights.get(state, 0.0) for state in new.states))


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
    if (old.short_label, old.label, *old.state_labels) == tuple(map(tidy, (old.name, old.name, *old.states))):
        return new
    # A state's label may spell out its range, so it does not outlive that.
    labels = {} if _has_other_ranges(old, new) else dict(zip(old.states, old.state_labels, strict=True))
    state_labels = tuple(labels.get(state, new.label_of(state)) for state in new.states)
    return replace(new, label=old.label, short_label=old.short_label, state_labels=state_labels)


def _has_other_ranges(old: Variable, new: Variable) -> bool:
    return not _ranges(new).items() <= _ranges(old).items()


def _points(variable: Variable) -> dict[str, float]:
    return {item.name: item.points for item in variable.checklist}


def _ranges(variable: Variable) -> dict[str, Range]:
    return {state: span for state, span in zip(variable.states, variable.ranges, strict=False) if span}
