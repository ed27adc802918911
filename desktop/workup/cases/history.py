"""Undo and redo: a cursor into a list of cases. The record only ever grows, also on undo."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from workup.cases.case import Case
from workup.cases.record import AdviceShown, Deed, Entry
from workup.cases.setup_changes import setup_changes

_MOST_STEPS = 500


def recorded(before: Case, after: Case, advice: AdviceShown | None = None, via: str = "") -> Case:
    """`after`, with the record of `before` and an entry for each difference between them."""
    now = datetime.now().astimezone().replace(microsecond=0)
    labels = {variable.name: variable.label for case in (before, after) for variable in case.setup.network}
    differences = list(_differences(before, after))
    # Of several findings entered at once, each shows the cost up to itself.
    ahead = [name for deed, name, _ in differences if deed is Deed.ENTERED]
    entries = []
    for deed, name, value in differences:
        if deed is Deed.ENTERED:
            ahead.pop(0)
        spent = after.setup.cost(after.bought.difference(ahead) | (after.bought & before.bought))
        entries.append(Entry(now, deed, name, labels.get(name, ""), value, spent, advice, via))
    return replace(after, record=(*before.record, *entries))


def _differences(before: Case, after: Case) -> Iterator[tuple[Deed, str, str]]:
    def value(case: Case, name: str) -> str:
        return case.findings_by_name[name].label(case.setup.network[name])

    if changes := setup_changes(before.setup, after.setup):
        yield Deed.SETUP_CHANGED, "", changes
    for name in before.findings_by_name:
        if name not in after.findings_by_name:
            yield Deed.RETRACTED, name, value(before, name)
    for name, finding in after.findings_by_name.items():
        if finding != before.findings_by_name.get(name):
            yield (
                Deed.CORRECTED if name in before.findings_by_name else Deed.ENTERED,
                name,
                value(after, name),
            )
    for deed, names in (
        (Deed.ORDERED, after.pending - before.pending),
        (Deed.ORDER_CANCELLED, before.pending - after.pending - after.resulted),
        (Deed.UNAVAILABLE, after.unavailable - before.unavailable),
        (Deed.AVAILABLE, before.unavailable - after.unavailable - after.resulted),
    ):
        yield from ((deed, name, "") for name in sorted(names))
    if after.over != before.over:
        yield Deed.RANGE_CHANGED, "", "all tests" if after.over is None else f"{len(after.over)} tests"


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
        """One step that can be undone. A change that changes nothing is no step."""
        case = recorded(self.case, self._with_present_details(case), advice)
        if len(case.record) == len(self.case.record):
            return self
        kept = self.cases[: self.cursor + 1][-_MOST_STEPS:]
        return History((*kept, case), len(kept))

    def undo(self, advice: AdviceShown | None = None) -> "History":
        return self._moved(self.cursor - 1, advice, "undo") if self.can_undo else self

    def redo(self, advice: AdviceShown | None = None) -> "History":
        return self._moved(self.cursor + 1, advice, "redo") if self.can_redo else self

    def amended(self, case: Case) -> "History":
        """For the name, notes, criterion and seed, which are no steps and which undo leaves alone."""
        return History((*self.cases[: self.cursor], case, *self.cases[self.cursor + 1 :]), self.cursor)

    def _moved(self, cursor: int, advice: AdviceShown | None, via: str) -> "History":
        then = self._with_present_details(self.cases[cursor])
        return History(self.cases, cursor).amended(recorded(self.case, then, advice, via))

    def _with_present_details(self, case: Case) -> Case:
        now = self.case
        return replace(case, name=now.name, notes=now.notes, criterion=now.criterion, seed=now.seed)
