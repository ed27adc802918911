"""Sentences and table rows about a validation, for the command line, the window and the model report."""

from collections.abc import Callable
from itertools import groupby

from workup.advice.criteria import RANKINGS
from workup.advice.intervals import Estimate
from workup.evaluation.past_cases import Basis, PastCases
from workup.evaluation.validation.results import PathStep, RowPath, Scores, Validated
from workup.model.arrays import significant
from workup.model.cost_units import headed
from workup.model.labels import first_few
from workup.wording.building import by_reason, skipped_results
from workup.wording.citation import on_undiagnosed
from workup.wording.names import action_label, finding_text
from workup.wording.numbers import amount, counted, duration, level, percent, score

_MOST_LISTED = 12
"""With more diagnoses, only those that occur are listed."""
AT_STOP, WITH_ALL = "At the stop", "With all findings"
INTERVALS = "Brackets hold 95% intervals, for the sampling of the cases."
SUBGROUPS = (
    "At the stop. Among several subgroups some differ by chance, so compare the intervals and not the values."
)

_NOT_KNOWN = "–"
_THRESHOLDS_SHOWN = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
_MOST_REASONS = 10

Rows = tuple[list[str], list[list[str]]]
"""Headings, and the rows under them."""


def share_text(share: Estimate | None) -> str:
    """As in "84.2% (79.5% to 88.0%)"."""
    return _with_ends(share, lambda value: percent(value, decimals=1)) if share else _NOT_KNOWN


def mean_text(mean: Estimate) -> str:
    return _with_ends(mean, lambda value: amount(value if abs(value) >= 100 else significant(value, 3)))


def auc_text(auc: Estimate | None) -> str:
    """Three decimals, and never 1 or 0 for an area that is not."""

    def text(value: float) -> str:
        return f"{min(max(value, 0.001), 0.999) if 1e-9 < value < 1 - 1e-9 else value:.3f}"

    return _with_ends(auc, text) if auc else _NOT_KNOWN


def _with_ends(estimate: Estimate, text: Callable[[float], str]) -> str:
    return f"{text(estimate.value)} ({text(estimate.low)} to {text(estimate.high)})"


def warning(result: Basis) -> str:
    """Goes before every figure: why they may mislead. Empty if no reason is known."""
    return (
        "Whether the model was learned from these cases cannot be told here. "
        "If it was, these figures flatter it."
    ) * result.blind


def headline(result: Validated) -> str:
    stop, share = result.at_stop, percent(result.at_stop.accuracy.value)
    right = f"{round(stop.accuracy.value * result.cases):,} of {result.cases:,} cases ({share})"
    if result.weighted_to:
        right = f"{share} of cases at the model's prevalence"
    return (
        f"Following the advice, the decision was right in {right}, after {stop.tests.value:.1f} of "
        f"{counted(len(result.setup.tests), 'test')} on average."
    )


def safeguards(result: Validated) -> list[str]:
    """What was done so that the figures neither flatter the model nor belong to another prevalence."""
    said = []
    if result.recognised and (folds := result.options.folds):
        which = "all" if result.recognised >= result.cases else f"{result.recognised:,}"
        said.append(f"The model was learned from {which} of them, so it was refitted in {folds} folds.")
    elif result.recognised:
        said.append(f"The model was learned from {counted(result.recognised, 'case')} of those left out.")
    if since := result.options.since:
        earlier = f", and the model was refitted to {counted(result.refitted_to, 'earlier case')}"
        said.append(f"Only the cases from {since} on are scored{earlier * bool(result.refitted_to)}.")
    if result.patients:
        said.append(f"The cases are of {counted(result.patients, 'patient')}.")
    if (mix := result.weighted_to) and result.present is not None:
        own = sum(result.at_stop.confusion[result.present]) / result.cases
        said.append(
            f"Figures are weighted from the table's prevalence of {percent(own)} to the model's "
            f"{percent(mix[result.present])}."
        )
    elif mix:
        among = " among those that have cases" * (not all(mix))
        said.append(f"Figures are weighted from the table's mix of diagnoses to the model's{among}.")
    return said


def basis(result: Validated) -> str:
    said = [cases_sentence(result), left_out_sentence(result), on_undiagnosed(result.undiagnosed)]
    return " ".join(filter(None, [*said, *safeguards(result)]))


def method_sentence(result: Validated) -> str:
    options = result.options
    ranking = RANKINGS[options.criterion].title if options.criterion else ""
    how = f"Tests were chosen by {ranking} until the stop rule “{result.setup.stop_rule}” held."
    how += " The model's guideline was not followed." * bool(result.setup.guideline)
    if options.folds:
        return (
            f"{how} The cases of each of {options.folds} folds were advised by a model refitted to the other "
            "folds, with this setup's rule and costs."
        )
    if result.refitted_to:
        return f"{how} The model was refitted to the earlier cases, with this setup's rule and costs."
    if result.seen is None:
        return f"{how} Whether the model was made from any of these cases cannot be told."
    return f"{how} No scored case was recognised as one that the model was learned from."


def baseline_sentence(result: Validated) -> str:
    return (
        f"Always taking one and the same decision is right in at most {percent(result.baseline, decimals=1)}."
    )


def agreement_sentence(result: Validated) -> str:
    agreement, setup = result.agreement, result.setup
    promise = f"The SDP at the stop promised {percent(agreement.promised, decimals=1)} on average"
    stop_level = f", at a stop level of {level(setup.stop.sdp)}" if setup.stop_rule == "sdp" else ""
    return (
        f"The decision at the stop was the one with all findings in {share_text(agreement.observed)}. "
        f"{promise}{stop_level}." + " The promise was not kept on these cases." * agreement.falls_short
    )


def undecided_sentence(result: Validated) -> str:
    if result.at_stop.undecided is None:
        return ""
    return (
        "A case that ends in a middle zone is undecided. It is never right, so it lowers accuracy, "
        "sensitivity and specificity."
    )


def score_rows(result: Validated) -> Rows:
    stages, unit = (result.at_stop, result.with_all), result.setup.cost_unit

    def row(name: str, text: Callable[[Scores], str]) -> list[str]:
        return [name, *map(text, stages)]

    rows = [row("Accuracy", lambda s: share_text(s.accuracy))]
    if result.at_stop.undecided:
        rows.append(row("Undecided", lambda s: share_text(s.undecided)))
    many, of_each = len(result.diagnoses) > _MOST_LISTED, []
    for parts in zip(*(stage.by_diagnosis for stage in stages), strict=True):
        # Of many diagnoses, most are neither in the table nor ever named.
        if many and not any(
            part.cases or (part.specificity and part.specificity.value < 1) for part in parts
        ):
            continue
        which = "" if result.present is not None else f": {parts[0].label}"
        of_each.append([f"Sensitivity{which}", *(share_text(part.sensitivity) for part in parts)])
        of_each.append([f"Specificity{which}", *(share_text(part.specificity) for part in parts)])
    overall = [
        row("AUC" if result.present is not None else "AUC, mean of the diagnoses", lambda s: auc_text(s.auc)),
        row("Log loss", lambda s: mean_text(s.log_loss)),
        row("Tests per case", lambda s: mean_text(s.tests)),
        row(headed("Cost per case", unit), lambda s: mean_text(s.cost)),
    ]
    if result.setup.prices_waiting:
        overall.append(row("Time to a decision", lambda s: _with_ends(s.takes, duration)))
    rows += [*overall, *of_each] if many else [*of_each, *overall]
    return ["Measure", AT_STOP, WITH_ALL], rows


def subgroup_rows(result: Validated) -> Rows:
    """At the stop. Sensitivity and specificity are given where there is one condition."""
    figures: dict[str, Callable[[Scores], str]] = {"Accuracy": lambda s: share_text(s.accuracy)}
    if result.present is not None:
        figures["Sensitivity"] = lambda s: share_text(s.by_diagnosis[0].sensitivity)
        figures["Specificity"] = lambda s: share_text(s.by_diagnosis[0].specificity)
    figures["AUC"] = lambda s: auc_text(s.auc)
    figures[headed("Cost", result.setup.cost_unit)] = lambda s: mean_text(s.cost)
    return [result.options.by, "Cases", *figures], [
        [
            one.label,
            f"{one.cases:,}",
            *(text(one.at_stop) if one.at_stop else _NOT_KNOWN for text in figures.values()),
        ]
        for one in result.subgroups
    ]


def cases_sentence(result: Validated) -> str:
    pairs = list(zip(result.diagnoses, map(sum, result.at_stop.confusion), strict=True))
    if len(pairs) > _MOST_LISTED:
        pairs = sorted((pair for pair in pairs if pair[1]), key=lambda pair: -pair[1])
    counts = [f"{label} ({count:,})" for label, count in pairs]
    condition = "" if result.present is None else f" The condition is “{result.diagnoses[result.present]}”."
    listed = first_few(counts, _MOST_LISTED, "; ")
    return f"{counted(result.cases, 'case')} from {result.table}: {listed}.{condition}"


def calibrated(result: Validated) -> str:
    """What the calibration is of."""
    return "the leading diagnosis" if result.present is None else f"“{result.diagnoses[result.present]}”"


def calibration_rows(result: Validated) -> Rows:
    shown = "Probability of the condition" if result.present is not None else "Leading probability"
    return ["Stage", shown, "Came true", "Cases"], [
        [
            stage,
            percent(band.predicted, decimals=1),
            share_text(Estimate(band.observed, band.low, band.high, exact=False)),
            f"{band.cases:,}",
        ]
        for stage, scores in ((AT_STOP, result.at_stop), (WITH_ALL, result.with_all))
        for band in scores.calibration
    ]


def net_benefit_rows(result: Validated, diagnosis: int = 0) -> Rows:
    """`diagnosis` is an index into `by_diagnosis`. The rule's own thresholds are always among the rows."""
    shown = {*_THRESHOLDS_SHOWN, *getattr(result.setup.rule, "thresholds", ())}
    stages = (stage.by_diagnosis[diagnosis].net_benefit for stage in (result.at_stop, result.with_all))
    return ["Net benefit at", AT_STOP, WITH_ALL, "Treat all", "Treat none"], [
        [
            level(stop.threshold),
            *(_with_ends(one.benefit, score) for one in (stop, full)),
            score(round(stop.treat_all, 9)),
            "0",
        ]
        for stop, full in zip(*stages, strict=True)
        if stop.threshold in shown
    ]


def use_rows(result: Validated) -> Rows:
    return ["Test", "Cases", "Share", "Paid for, no result"], [
        [use.label, f"{use.cases:,}", share_text(use.share), f"{use.missing:,}"]
        for use in result.uses
        if use.cases
    ]


def unused_sentence(result: Validated) -> str:
    unused = [use.label for use in result.uses if not use.cases]
    return f"Never advised: {first_few(unused, separator='; ')}." if unused else ""


def decision_text(result: Validated, action: int) -> str:
    return action_label(result.setup, result.setup.losses.actions[action])


def path_text(path: RowPath) -> str:
    """The results in the order followed. Those of one round are joined by a plus."""
    setup = path.setup

    def text(step: PathStep) -> str:
        label = setup.network[step.test].label
        return finding_text(setup, step.finding) if step.finding else f"{label}: no result"

    return "; ".join(" + ".join(map(text, steps)) for _, steps in groupby(path.steps, lambda one: one.round))


def left_out_sentence(result: Basis) -> str:
    count = len(result.left_out)
    verb = "are" if count > 1 else "is"
    return f"{counted(count, 'row')} could not be scored and {verb} left out." if count else ""


def all_remarks(result: Basis) -> list[str]:
    """What was left out or assumed: each reason once, with its rows."""
    left_out = by_reason(result.left_out, "left out.")
    more = ["More rows are left out, for other reasons."] * (len(left_out) > _MOST_REASONS)
    return [*left_out[:_MOST_REASONS], *more, *skipped_results(result.skipped), *result.remarks]


def remarks_on_comparison(past: PastCases) -> list[str]:
    """How a comparison of strategies used a table of past cases."""
    basis, folds = past.basis, past.basis.options.folds
    total = len(past.cases) + (0 if folds else basis.recognised)
    learned = f"The model was learned from {basis.recognised:,} of these {total:,} cases"
    said = [
        warning(basis),
        f"{learned}, so criteria advise by models refitted in {folds} folds." * bool(folds),
        f"{learned}, which are left out." * bool(basis.recognised and not folds),
        "The figures are weighted from the table's mix of diagnoses to the model's."
        * bool(basis.weighted_to),
    ]
    return [*filter(None, said), *all_remarks(basis)]
