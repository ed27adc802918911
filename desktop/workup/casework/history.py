"""Undo and redo: a cursor into a list of cases. The record only ever grows, also on undo."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import groupby

from workup.casework import clock
from workup.casework.adjustments import described, subject
from workup.casework.case import Case
from workup.casework.guideline import guideline_step
from workup.casework.record import OF_THE_OUTCOME, AdviceShown, Entry, EventKind
from workup.casework.results import cost_of_results
from workup.casework.setup_changes import same_setup, setup_changes
from workup.casework.timing import results_of
from workup.model.findings import Finding
from workup.model.setup import Setup

_MOST_STEPS = 500
_NEW_RESULTS = (EventKind.ENTERED, EventKind.LATER_RESULT)
_OF_ORDERS = (EventKind.ORDERED, EventKind.ORDER_CANCELLED)
_OF_THE_GUIDELINE = (EventKind.LEFT_GUIDELINE, EventKind.REJOINED_GUIDELINE)


def recorded(before: Case, after: Case, advice: AdviceShown | None = None, via: str = "") -> Case:
    """`after`, with the record of `before` and an entry for each difference between them."""
    now = clock.now()
    labels = {variable.name: variable.label for case in (before, after) for variable in case.setup.network}
    differences = list(_differences(before, after))
    # Of several results entered at once, each shows the cost up to itself.
    ahead = Counter(name for kind, name, _ in differences if kind in _NEW_RESULTS)
    paid_before, paid_after = Counter(before.paid_for), Counter(after.paid_for)
    entries = []
    for kind, name, value in differences:
        if kind in _NEW_RESULTS:
            ahead[name] -= 1
        spent = cost_of_results(after.setup, ((paid_after - ahead) | (paid_after & paid_before)).elements())
        entries.append(Entry(now, kind, name, labels.get(name, ""), value, spent, advice, via))
    if after.setup.prices_waiting:
        entries = list(_rounds_joined(entries, after.setup))
    return replace(after, record=(*before.record, *entries))


def _rounds_joined(entries: list[Entry], setup: Setup) -> Iterator[Entry]:
    """Tests that are ordered or cancelled together get one entry, whose `value` has their names."""
    for kind, group in groupby(entries, lambda entry: entry.deed):
        alike = list(group)
        if kind in _OF_ORDERS and alike[1:]:
            alike.sort(key=lambda entry: setup.places.get(entry.variable, 0))
            labels, names = "; ".join(one.label for one in alike), ", ".join(one.variable for one in alike)
            alike = [replace(alike[0], variable="", label=labels, value=names)]
        yield from alike


def with_departure_recorded(case: Case) -> Case:
    """For a case that was changed through its own methods, which record nothing."""
    unrecorded = [*_guideline_differences(case, case), *_outcome_differences(case, case)]
    return recorded(case, case) if unrecorded else case


def _result_differences(
    before: Case, old: str, after: Case, new: str
) -> Iterator[tuple[EventKind, str, str]]:
    """What happened to the results of one variable, which is `old` in `before` and `new` in `after`."""

    def unchanged(was: Finding, now: Finding) -> bool:
        weights = was.weights(before.setup.network[old])
        # With the same likelihood, only the names of its states can have changed.
        return (was.measured, was.ticked, was.typed) == (now.measured, now.ticked, now.typed) and (
            was.likelihood == now.likelihood or weights == now.weights(after.setup.network[new])
        )

    olds = deque(one.finding for one in results_of(before, old))
    news = deque(one.finding for one in results_of(after, new))
    arrival = EventKind.ENTERED
    while olds or news:
        if olds and news and unchanged(olds[0], news[0]):
            olds.popleft()
            news.popleft()
        elif len(olds) > len(news):
            yield EventKind.RETRACTED, old, olds.popleft().itemised(before.setup.network[old])
        else:
            # Undoing a change of model can bring back a result from before those that stayed.
            inserted = len(news) > len(olds) and all(map(unchanged, reversed(olds), reversed(news)))
            inserted = inserted and not (olds and before.model.network is after.model.network)
            if not inserted:
                olds.popleft()
            value = news.popleft().itemised(after.setup.network[new])
            yield arrival if inserted else EventKind.CORRECTED, new, value
        arrival = EventKind.LATER_RESULT


def _differences(before: Case, after: Case) -> Iterator[tuple[EventKind, str, str]]:
    renamed = _renamed(before, after)
    found = {renamed.get(name, name): name for name in before.findings_by_name}
    pending = {renamed.get(name, name) for name in before.pending}
    reasons = {renamed.get(name, name): before.reasons.get(name) for name in before.unavailable}
    yield from _setup_differences(before, after, renamed)
    for name in (*(name for name in found if name not in after.findings_by_name), *after.findings_by_name):
        yield from _result_differences(before, found.get(name, ""), after, name)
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
    yield from _guideline_differences(before, after)
    yield from _outcome_differences(before, after)


def _outcome_differences(before: Case, after: Case) -> Iterator[tuple[EventKind, str, str]]:
    """Compares with what the record last said, as for the guideline."""
    last = next((entry for entry in reversed(before.record) if entry.deed in OF_THE_OUTCOME), None)
    said = last.value if last and last.deed is not EventKind.OUTCOME_REMOVED else ""
    now = after.outcome.dated_text(after.model) if after.outcome else ""
    if now and now != said:
        yield EventKind.OUTCOME_CORRECTED if said else EventKind.OUTCOME, "", now
    elif said and not now:
        yield EventKind.OUTCOME_REMOVED, "", said


def _guideline_differences(before: Case, after: Case) -> Iterator[tuple[EventKind, str, str]]:
    """Compares with what the record last said, since `before` may have changes that it does not hold."""
    if (now := guideline_step(after)) is None:
        return
    last = next((entry.deed for entry in reversed(before.record) if entry.deed in _OF_THE_GUIDELINE), None)
    had_left = last is EventKind.LEFT_GUIDELINE and before.setup.guideline is not None
    if now.left and not had_left:
        yield EventKind.LEFT_GUIDELINE, "", now.left
    if had_left and not now.left:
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
            if f.name not in ("setup", "before_adjustments", "file_key")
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
