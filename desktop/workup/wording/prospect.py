"""One test's results in natural frequencies and likelihood ratios."""

import math

from workup.advice.explaining.prospect import Branch, Count, Prospect
from workup.wording.advice import decision_lines
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import percent


def headings(prospect: Prospect) -> tuple[str, ...]:
    groups = (f"Of the {count_text(count)}" for count in (prospect.having, prospect.lacking))
    return ("Result", *groups, "Likelihood ratio", "Post-test", "Decision")


def count_text(count: Count) -> str:
    """What is rare never reads as impossible."""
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


def frequencies_sentence(prospect: Prospect) -> str:
    having, lacking = prospect.having, prospect.lacking
    start, name = f"Of {prospect.crowd:,} cases like this", f"“{_condition(prospect)}”"
    if not (having.possible and lacking.possible):
        return f"{start}, {'all' if having.possible else 'none'} have {name}, whatever the test shows."
    if not (having.cases and lacking.cases):
        return f"{start}, fewer than 1 {'lacks' if having.cases else 'has'} {name}."
    have, lack = "has" if having.cases == 1 else "have", "does" if lacking.cases == 1 else "do"
    return f"{start}, {having.cases:,} {have} {name} and {lacking.cases:,} {lack} not."


def result_label(prospect: Prospect, branch: Branch) -> str:
    return prospect.verdict.case.setup.network[prospect.test.name].label_of(branch.outcome.state)


def pre_test(prospect: Prospect) -> str:
    verdict = prospect.verdict
    return percent(verdict.probabilities[prospect.condition], decision_lines(verdict.case.setup))


def post_test(prospect: Prospect, branch: Branch) -> str:
    return percent(branch.after, decision_lines(prospect.verdict.case.setup))


def branch_cells(prospect: Prospect, branch: Branch) -> tuple[str, ...]:
    """One row under `headings`."""
    decision = action_label(prospect.verdict.case.setup, branch.outcome.decision, short=True)
    return (
        result_label(prospect, branch),
        count_text(branch.having),
        count_text(branch.lacking),
        ratio_text(branch.ratio),
        post_test(prospect, branch),
        f"To “{decision}”" if branch.outcome.changes_decision else "Stays",
    )


def post_test_caption(prospect: Prospect) -> str:
    """What the chart shows."""
    return f"The probability of {_condition(prospect)} before the test, and after each result."


def post_test_sentence(prospect: Prospect) -> str:
    after = "; ".join(f"{result_label(prospect, b)}: {post_test(prospect, b)}" for b in prospect.branches)
    return f"{_condition(prospect)} stands at {pre_test(prospect)} before the test. After {after}."


def _condition(prospect: Prospect) -> str:
    return condition_label(prospect.verdict.case.setup, prospect.condition, short=True)
