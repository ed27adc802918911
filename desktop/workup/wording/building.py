"""Sentences about a model that was built from a table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from workup.evaluation.forecasts import Validation
from workup.learning.recipe import TableKind
from workup.model.cost_units import headed
from workup.model.labels import first_few
from workup.model.network import Variable
from workup.model.published_risks import in_words, published_risks, risks_at_results
from workup.model.ranges import Range
from workup.model.repairs import fixes_of
from workup.model.setup import Setup
from workup.wording.names import condition_label
from workup.wording.numbers import amount, duration, percent, score

KIND_TITLES = {
    TableKind.ACCURACIES: "Test accuracies",
    TableKind.KNOWLEDGE: "Diagnoses by findings",
    TableKind.HYPOTHESES: "Hypotheses",
    TableKind.CASES: "Past cases",
}
_MOST_SKIPPED = 20


def kind_title(setup: Setup, kind: TableKind) -> str:
    """What the table of a model turned out to hold."""
    return "Faults and repairs" if setup.repairs else KIND_TITLES[kind]


def accuracy_headline(validation: Validation) -> str:
    if validation.weighted_to:
        return f"Right in {percent(validation.accuracy.value)} of unseen cases"
    right = round(validation.accuracy.value * validation.cases)
    return f"Right in {right:,} of {validation.cases:,} unseen cases"


def accuracy_caption(validation: Validation) -> str:
    accuracy = validation.accuracy
    value, low, high = (percent(one, decimals=1) for one in (accuracy.value, accuracy.low, accuracy.high))
    weighted = " All figures but the counts are weighted to the prevalence given." * bool(
        validation.weighted_to
    )
    return (
        f"Accuracy {value} (95% interval {low} to {high}) by {validation.folds}-fold cross-validation, "
        "with all recorded findings. "
        f"Always naming the commonest diagnosis gets {percent(validation.baseline)}.{weighted}"
    )


def brier_sentence(validation: Validation) -> str:
    worst = 1 if len(validation.diagnoses) == 2 else 2
    return f"Brier score {score(validation.brier)}, where 0 is perfect and {worst} is worst."


def calibration_subject(setup: Setup) -> str:
    """Names the event whose probability the calibration plots."""
    return condition_label(setup, setup.weighed[0]) if len(setup.weighed) == 1 else "the diagnosis named"


def calibration_rows(validation: Validation) -> list[list[str]]:
    return [[percent(b.predicted), percent(b.observed), f"{b.cases:,}"] for b in validation.calibration]


def confusion_rows(validation: Validation) -> list[list[str]]:
    rows = zip(validation.diagnoses, validation.confusion, strict=True)
    return [[name, *(f"{count:,}" for count in counts)] for name, counts in rows]


def by_reason(rows: Iterable[tuple[int, str]], what: str) -> list[str]:
    """From rows' numbers and reasons: each reason once, as in "Rows 2, 5 are `what` reason"."""
    numbers = defaultdict(list)
    for number, reason in rows:
        numbers[reason].append(str(number))
    return [
        (f"Row {found[0]} is" if len(found) == 1 else f"Rows {first_few(found)} are") + f" {what} {reason}"
        for reason, found in numbers.items()
    ]


def skipped_results(rows: Iterable[tuple[int, Sequence[str]]]) -> list[str]:
    """From each row's number and its reasons for skipping results."""
    notes = by_reason(((number, cause) for number, causes in rows for cause in causes), "assessed without")
    more = ["More results are skipped: each row names its own."] * (len(notes) > _MOST_SKIPPED)
    return notes[:_MOST_SKIPPED] + more


def summary_of_tests(setup: Setup, kind: TableKind) -> tuple[list[str], list[list[str]]]:
    """Headings and rows that show how the table's tests were understood."""
    tests = [(setup.network[test.name], amount(test.cost)) for test in setup.tests]
    tests = [(variable, cost) for variable, cost in tests if not variable.repair]
    heading = headed("Cost", setup.cost_unit)
    if kind != TableKind.ACCURACIES:
        return ["Test", "Results", heading], [[v.label, ", ".join(v.state_labels), cost] for v, cost in tests]
    rows = [row for variable, cost in tests for row in _accuracy_rows(setup, variable, cost)]
    return ["Test", "Sensitivity", "Specificity", heading], rows


def summary_of_repairs(setup: Setup) -> tuple[list[str], list[list[str]]]:
    """Headings and rows that show how the table's repairs were understood."""
    cause, timed = setup.network[setup.cause], bool(setup.minutes(setup.repairs))
    rows = []
    for repair in map(setup.test, setup.repairs):
        fixes = fixes_of(setup.network, repair.name).items()
        causes = ", ".join(with_chance(cause.label_of(state), chance) for state, chance in fixes)
        takes = [duration(repair.takes) if repair.takes else ""] * timed
        rows.append([setup.network[repair.name].label, amount(repair.cost), *takes, causes])
    return ["Repair", headed("Cost", setup.cost_unit), *["Takes"] * timed, "Fixes"], rows


def giving_up_sentence(setup: Setup) -> str:
    cost = amount(setup.stop.give_up or 0, setup.cost_unit)
    return f"Tests and repairs are put in order by their expected cost. Giving up costs {cost}."


def with_chance(text: str, chance: float) -> str:
    """As in "Fever (85%)". What is certain needs no figure."""
    return text + f" ({percent(chance)})" * (chance < 1)


def _accuracy_rows(setup: Setup, test: Variable, cost: str) -> list[list[str]]:
    """A measured test has a line of its own, and one below it for each cut-off between its ranges."""
    if published_risks(test) is not None:
        risks = risks_at_results(setup.network[test.parents[0]].cpt, test.cpt, 1)
        totals = zip(test.state_labels, risks, strict=True)
        lines = (f"    {total}: a risk of {in_words([risk])}" for total, risk in totals)
        return [[test.label, "", "", cost], *([line, "", "", ""] for line in lines)]
    if not test.ranges:
        return [[test.label, percent(test.cpt[1, 0], decimals=1), percent(test.cpt[0, 1], decimals=1), cost]]
    rows = [[f"{test.label}, in {len(test.states)} ranges", "", "", cost]]
    for place, span in enumerate(filter(None, test.ranges[1:]), 1):
        (well_below, ill_below), (well_above, ill_above) = (
            test.cpt[:, :place].sum(1),
            test.cpt[:, place:].sum(1),
        )
        if ill_above >= well_above:
            positive, rates = Range(low=span.low), (ill_above, well_below)
        else:
            positive, rates = Range(high=span.low), (ill_below, well_above)
        cut_off = f"    {positive.label} {test.unit}".rstrip()
        rows.append([cut_off, *(percent(rate, decimals=1) for rate in rates), ""])
    return rows
