"""Probabilities as counts of cases, and one test's results with their likelihood ratios."""

import math
from collections.abc import Sequence

from workup.advice.explaining.natural_frequencies import Count, NaturalFrequencies, ResultCounts
from workup.advice.intervals import Estimate
from workup.wording.advice import decision_lines
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import in_a_hundred, percent


def of_a_hundred(probability: float, lines: Sequence[float] = ()) -> str:
    """As in "33 of 100" or "under 1 of 100". Only what is certain is 0 or 100 of them."""
    if 0.001 < probability < 0.999:
        probability = round(probability, 12)  # as `percent` does, so that both round a half the same way
    probability = min(max(probability, 0.0), 1.0)
    return in_a_hundred(Estimate.exactly(probability), lines)


def filled_dots(probability: float) -> float:
    """How many of 100 dots go with `of_a_hundred`. Half a dot stands for "under 1" and for "over 99"."""
    count = of_a_hundred(probability).split()[0]
    return {"under": 0.5, "over": 99.5}.get(count) or int(count)


def headings(counts: NaturalFrequencies) -> tuple[str, ...]:
    groups = (f"Of the {count_text(count)}" for count in (counts.diseased, counts.not_diseased))
    return ("Result", *groups, "Likelihood ratio", "Post-test", "Decision")


def count_text(count: Count) -> str:
    """A count of cases, never rounded to zero unless it is zero."""
    return "<1" if count.possible and not count.cases else f"{count.cases:,}"


def ratio_text(ratio: float | None) -> str:
    if ratio is None:
        return "–"
    if ratio in (0, math.inf):
        return "∞ (proves it)" if ratio else "0 (excludes it)"
    if not 0.001 <= ratio <= 10_000:
        return "<0.001" if ratio < 1 else ">10,000"
    if ratio >= 9.95:
        return f"{ratio:,.0f}"
    return f"{ratio:.2f}" if 0.095 <= ratio < 1.995 else f"{ratio:#.2g}"


def frequencies_sentence(counts: NaturalFrequencies) -> str:
    diseased, not_diseased = counts.diseased, counts.not_diseased
    start, name = f"Of {counts.cohort_size:,} cases like this", f"“{_condition(counts)}”"
    if not (diseased.possible and not_diseased.possible):
        return f"{start}, {'all' if diseased.possible else 'none'} have {name}, whatever the test shows."
    if not (diseased.cases and not_diseased.cases):
        return f"{start}, fewer than 1 {'lacks' if diseased.cases else 'has'} {name}."
    have, lack = "has" if diseased.cases == 1 else "have", "does" if not_diseased.cases == 1 else "do"
    return f"{start}, {diseased.cases:,} {have} {name} and {not_diseased.cases:,} {lack} not."


def result_label(counts: NaturalFrequencies, branch: ResultCounts) -> str:
    return counts.current.case.setup.network[counts.test.name].label_of(branch.outcome.state)


def pre_test(counts: NaturalFrequencies) -> str:
    current = counts.current
    return percent(current.probabilities[counts.condition], decision_lines(current.case.setup))


def post_test(counts: NaturalFrequencies, branch: ResultCounts) -> str:
    return percent(branch.after, decision_lines(counts.current.case.setup))


def branch_cells(counts: NaturalFrequencies, branch: ResultCounts) -> tuple[str, ...]:
    """One row under `headings`."""
    decision = action_label(counts.current.case.setup, branch.outcome.decision, short=True)
    return (
        result_label(counts, branch),
        count_text(branch.diseased),
        count_text(branch.not_diseased),
        ratio_text(branch.ratio),
        post_test(counts, branch),
        f"To “{decision}”" if branch.outcome.changes_decision else "Stays",
    )


def post_test_caption(counts: NaturalFrequencies) -> str:
    """What the chart shows."""
    return f"The probability of {_condition(counts)} before the test, and after each result."


def post_test_sentence(counts: NaturalFrequencies) -> str:
    after = "; ".join(f"{result_label(counts, b)}: {post_test(counts, b)}" for b in counts.branches)
    return f"{_condition(counts)} stands at {pre_test(counts)} before the test. After {after}."


def _condition(counts: NaturalFrequencies) -> str:
    return condition_label(counts.current.case.setup, counts.condition, short=True)
