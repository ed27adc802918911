"""Undo and redo: a cursor into a list of cases. The record only ever grows, also on undo."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from datetime import datetime

from workup.casework.adjustments import described, subject
from workup.casework.case import Case
from workup.casework.guideline import guideline_step
from workup.casework.record import AdviceShown, Entry, EventKind
from workup.casework.setup_changes import same_setup, setup_changes

_MOST_STEPS = 500


def recorded(before: Case, after: Case, advice: AdviceShown | None = None, via: str = "") -> Case:
    """`after`, with the record of `before` and an entry for each difference between them."""
    now = datetime.now().astimezone().replace(microsecond=0)
    labels = {variable.name: variable.label for case in (before, after) for variable in case.setup.network}
    differences = list(_differences(before, after))
    # Of several findings entered at once, each shows the cost up to itself.
    ahead = [name for kind, name, _ in differences if kind is EventKind.ENTERED]
    entries = []
    for kind, name, value in differences:
        if kind is EventKind.ENTERED:
            ahead.pop(0)
        spent = after.setup.cost(after.bought.difference(ahead) | (after.bought & before.bought))
        entries.append(Entry(now, kind, name, labels.get(name, ""), value, spent, advice, via))
    return replace(after, record=(*before.record, *entries))


def _differences(before: Case, after: Case) -> Iterator[tuple[EventKind, str, str]]:
    def value(case: Case, name: str) -> str:
        return case.findings_by_name[name].itemised(case.setup.network[name])

    def unchanged(old: str, new: str) -> bool:
        was, now = before.findings_by_name[old], after.findings_by_name[new]
        weights = was.weights(before.setup.network[old])
        # With the same likelihood, only the names of its states can have changed.
        return (was.measured, was.ticked, was.typed) == (now.measured, now.ticked, now.typed) and (
            was.likelihood == now.likelihood or weights == now.weights(after.setup.network[new])
        )

    renamed = _renamed(before, after)
    found = {renamed.get(name, name): name for name in before.findings_by_name}
    pending = {renamed.get(name, name) for name in before.pending}
    reasons = {renamed.get(name, name): before.reasons.get(name) for name in before.unavailable}
    yield from _setup_differences(before, after, renamed)
    for name, old in found.items():
        if name not in after.findings_by_name:
            yield EventKind.RETRACTED, old, value(before, old)
    for name in after.findings_by_name:
        if name not in found or not unchanged(found[name], name):
            yield EventKind.CORRECTED if name in found else EventKind.ENTERED, name, value(after, name)
    marked = {name for name in after.unavailable if reasons.get(name, "") != after.reasons.get(name)}
    for kind, names in (
        (EventKind.ORDERED, after.pending - pending),
        (EventKind.ORDER_CANCELLED, pending - after.pending - after.resulted),
        (EventKind.UNAVAILABLE, marked),
        (EventKind.AVAILABLE, reasons.keys() - after.unavailable - after.resulted),
    ):
        for name in sorted(names):
            yield kind, name, after.reasons.get(name, "") if kind is EventKind.UNAVAILABLE else ""
    if after.over != before.over:
        yield EventKind.RANGE_CHANGED, "", "all tests" if after.over is None else f"{len(after.over)} tests"
    was, now = guideline_step(before), guideline_step(after)
    if now and now.left and not (was and was.left):
        yield EventKind.LEFT_GUIDELINE, "", now.left
    if now and was and was.left and not now.left:
        yield EventKind.REJOINED_GUIDELINE, "", ""


def _setup_differences(
    before: Case, after: Case, renamed: dict[str, str]
) -> Iterator[tuple[EventKind, str, str]]:
    if changes := setup_changes(before.unadjusted, after.unadjusted):
        of_working_diagnosis = EventKind.ADJUSTED if after.setup.original_rule else EventKind.RESET
        yield (
            of_working_diagnosis if same_setup(before.model, after.model) else EventKind.SETUP_CHANGED,
            "",
            changes,
        )
    earlier = {replace(one, name=renamed.get(one.name, one.name)): one for one in before.adjustments}
    keys = {one.key for one in after.adjustments}
    for one, old in earlier.items():
        if one.key not in keys:
            yield EventKind.RESET, old.variable, subject(before.setup, old)
    for one in after.adjustments:
        if one not in earlier:
            yield EventKind.ADJUSTED, one.variable, described(after.setup, one)


def _renamed(before: Case, after: Case) -> dict[str, str]:
    """Guesses the renames between two cases, old name to new.

    A change of model enters no findings, so names that only one of the cases has are paired in order.
    """

    def strangers(case: Case, other: Case) -> list[str]:
        marked = (test.name for test in case.setup.tests if test.name in case.pending | case.unavailable)
        names = dict.fromkeys([*case.findings_by_name, *marked, *(one.variable for one in case.adjustments)])
        return [name for name in names if name and name not in other.setup.network]

    old, new = strangers(before, after), strangers(after, before)
    return dict(zip(old, new, strict=True)) if len(old) == len(new) else {}


@dataclass(frozen=True)
class History:
    cases: tuple[Case, ...]
    cursor: int = 0

    @property
    def case(self) -> Case:
        return self.cases[self.cursor]

    @property
    def can_undo(self) -> bool:
        return self.cursor > 0

    @property
    def can_redo(self) -> bool:
        return self.cursor < len(self.cases) - 1

    def then(self, case: Case, advice: AdviceShown | None = None) -> "History":
        """One step that can be undone. Only a case that equals the present one adds no step."""
        case = recorded(self.case, self._with_present_details(case), advice)
        # Setups compare by identity, and one that differs has left an entry in the record.
        if all(
            getattr(case, f.name) == getattr(self.case, f.name)
            for f in fields(Case)
            if f.name not in ("setup", "before_adjustments")
        ):
            return self
        kept = self.cases[: self.cursor + 1][-_MOST_STEPS:]
        return History((*kept, case), len(kept))

    def undo(self, advice: AdviceShown | None = None) -> "History":
        return self._moved(self.cursor - 1, advice, "undo") if self.can_undo else self

    def redo(self, advice: AdviceShown | None = None) -> "History":
        return self._moved(self.cursor + 1, advice, "redo") if self.can_redo else self

    def amended(self, case: Case) -> "History":
        """Replaces the present case without adding a step.

        It is for the name, author, notes, criterion and seed, which undo leaves alone.
        """
        return History((*self.cases[: self.cursor], case, *self.cases[self.cursor + 1 :]), self.cursor)

    def _moved(self, cursor: int, advice: AdviceShown | None, via: str) -> "History":
        then = self._with_present_details(self.cases[cursor])
        return History(self.cases, cursor).amended(recorded(self.case, then, advice, via))

    def _with_present_details(self, case: Case) -> Case:
        now = self.case
        return replace(
            case, name=now.name, author=now.author, notes=now.notes, criterion=now.criterion, seed=now.seed
        )
