"""A comparison of strategies in words and figures."""

import math
from collections.abc import Callable

from workup.advice.criteria import RANKINGS
from workup.advice.intervals import Estimate
from workup.advice.simulation.mistakes import mistake_table
from workup.advice.simulation.results import RANDOM, Comparison, PolicyResult
from workup.cases.case import Case
from workup.model.arrays import significant
from workup.model.rules import FaultsRule
from workup.wording.advice import listed
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount, level, percent

Table = tuple[list[str], list[list[str]]]
"""Headings and rows."""

_NAMES_IN_A_SENTENCE = 3
_WEIGHTED = "Mistakes are weighted by their loss: the worst counts as 1."


def strategy_title(name: str, result: PolicyResult | None = None) -> str:
    if result and result.shortfalls:
        alike = name in ("Random", *(ranking.title for ranking in RANKINGS.values()))
        return f"{name} (pathway)" if alike else name
    return "Random" if name == RANDOM else RANKINGS[name].title


def lead_sentence(comparison: Comparison, case: Case) -> str:
    """Only under `value` does the total weigh mistakes, so only there is one strategy called the best."""
    # Beside exact figures, the luck of Random's sample is not ranked.
    exact = any(one.cost.exact for one in comparison.policies.values())
    ranked = {name: one for name, one in comparison.policies.items() if one.cost.exact == exact}
    figures = {strategy_title(name, one): _per_1000(one, case) for name, one in ranked.items()}
    start, about = ("", "") if exact else ("In this sample, ", "about ")
    if 1 < len(figures) < len(comparison.policies):
        start = "Random aside, "
    unit, first = case.setup.cost_unit, next(iter(figures.values()))

    def value(row: dict[str, Estimate | None], *keys: str) -> float:
        return sum(figure.value for key in keys if (figure := row[key]))

    def least(*keys: str) -> tuple[list[str], float]:
        values = {title: value(row, *keys) for title, row in figures.items()}
        low = min(values.values())
        return [title for title in values if math.isclose(values[title], low, abs_tol=1e-9)], low

    if len(figures) == 1:
        (title,), cost = least("cost")
        made = ""
        if first["missed"]:
            wrong, left = value(first, "missed", "false_alarms"), value(first, "undecided")
            made = f" and makes {about}{_count(wrong)} mistakes"
            made += f", with {about}{_count(left)} undecided," if left else ""
        return f"{start}{title} costs {about}{_count(cost, unit)}{made} per 1,000 cases."
    if case.setup.stop_rule == "value" and first["total"]:
        best, low = least("total")
        others = [value(row, "total") for title, row in figures.items() if title not in best]
        against = f", against {_count(min(others))} for the next best" if others else ""
        verb = "has" if len(best) == 1 else "share"
        total = f"{about}{_count(low, unit)} per 1,000 cases"
        return f"{start}{_joined(best)} {verb} the lowest total: {total}{against}."
    cheapest, low = least("cost", "harm")
    harm = " with harm" if any(value(row, "harm") for row in figures.values()) else ""
    text = f"{start}{_joined(cheapest)} cost{'s' * (len(cheapest) == 1)} least"
    text += f" ({about}{_count(low, unit)}{harm} per 1,000 cases)"
    if not first["missed"]:
        return f"{text}."
    surest, wrong = least("missed", "false_alarms", "undecided")
    what = "wrong or undecided" if any(value(row, "undecided") for row in figures.values()) else "wrong"
    if len(surest) == len(figures):
        return f"{text}, and all are {what} equally often ({about}{_count(wrong)} times)."
    who = "" if surest == cheapest else f"{_joined(surest)} "
    verb = "is" if len(surest) == 1 else "are"
    return f"{text}, and {who}{verb} {what} least often ({about}{_count(wrong)} times)."


def per_1000_table(comparison: Comparison, case: Case) -> Table:
    """A column that says nothing under this setup is left out."""
    setup, table = case.setup, mistake_table(case)
    unit, harms = f" ({setup.cost_unit})" if setup.cost_unit else "", any(test.harm for test in setup.tests)
    columns = {
        "missed": table.missed is not None and ("Wrong" if table.false_alarms is None else "Missed"),
        "false_alarms": table.false_alarms is not None and "False alarms",
        "undecided": table.undecided.any() and "Undecided",
        "cost": f"Cost{unit}",
        "harm": harms and f"Harm{unit}",
        "total": (harms or setup.stop_rule == "value") and f"Total{unit}",
    }
    shown = {key: heading for key, heading in columns.items() if isinstance(heading, str)}
    rows = []
    for name, result in comparison.policies.items():
        figures = map(_per_1000(result, case).__getitem__, shown)
        rows.append(
            [strategy_title(name, result), *(_counted(one) if one else "not known" for one in figures)]
        )
    return ["Per 1,000 cases", *shown.values()], rows


def uses_table(comparison: Comparison, case: Case) -> Table:
    """A row for each test that some strategy does, the commonest first."""
    results = list(comparison.policies.values())
    uses = {test: [result.uses[test] for result in results] for test in results[0].uses}
    about = ["" if result.cost.exact else "≈" for result in results]
    rows = [
        [
            case.setup.network[test].label,
            *(a + _count(1000 * use) for a, use in zip(about, shares, strict=True)),
        ]
        for test, shares in sorted(uses.items(), key=lambda pair: -sum(pair[1]))
        if any(shares)
    ]
    return ["Uses per 1,000 cases", *(strategy_title(*pair) for pair in comparison.policies.items())], rows


def per_case_table(comparison: Comparison) -> Table:
    headings = ["Strategy", "Mean cost", "Mean tests", "Agrees with full work-up", "Right"]
    return headings, [policy_row(*pair) for pair in comparison.policies.items()]


def policy_row(name: str, result: PolicyResult) -> list[str]:
    accuracy = _share(result.accuracy) if result.accuracy else "not known"
    means = [
        _with_ends(figure, lambda value: amount(significant(value, 3)))
        for figure in (result.cost, result.tests)
    ]
    return [strategy_title(name, result), *means, _share(result.agreement), accuracy]


def definitions(case: Case) -> str:
    """What the columns of `per_1000_table` count."""
    setup, table, parts = case.setup, mistake_table(case), []
    if isinstance(setup.rule, FaultsRule):
        parts.append(
            "Missed: each fault that is present and not named. False alarm: the one named is absent."
        )
    elif table.condition:
        name = condition_label(setup, table.condition)
        parts.append(f"Missed: decided against “{name}” where it is true. False alarm: the reverse.")
    elif table.false_alarms is not None:
        parts.append("Missed: the graver of the two wrong decisions. False alarm: the other.")
    elif table.missed is not None:
        parts.append("Wrong: not the decision that the truth calls for.")
    middle = [
        action_label(setup, a) for a, flag in zip(setup.losses.actions, table.undecided, strict=True) if flag
    ]
    if middle and middle != ["Undecided"]:
        parts.append(f"Undecided: {', '.join(middle)}.")
    if setup.stop_rule == "value":
        priced = "what the decisions are expected to cost, plus the tests’ cost and harm"
        parts.append(f"Total: {priced if setup.loss_per_cost else 'the loss of the decisions'}.")
    elif any(test.harm for test in setup.tests):
        parts.append("Total: cost plus harm, with no price on mistakes.")
    return " ".join(parts)


def basis_sentence(comparison: Comparison, case: Case, past: bool = False) -> str:
    ranked = any(not result.shortfalls for result in comparison.policies.values())
    rule = f"Each criterion takes its top test until {_stop_clause(case)}. " if ranked else ""
    if comparison.cases is None:
        return f"{rule}Exact, over every possible future."
    sample = f"{comparison.cases:,} {'past' if past else 'simulated'} cases, with 95% intervals"
    if any(result.cost.exact for result in comparison.policies.values()):
        return f"{rule}Exact, except Random, which is estimated from {sample}."
    return f"{rule}Estimated from the same {sample}."


def shortfall_sentences(comparison: Comparison) -> list[str]:
    endings = (
        "lack the result of a test that {} asks for. They end there, and the rule decides on what is known",
        "reach a branch of {} that is cut or unfinished. The rule decides there",
        "go past the budget under {}",
    )
    return [
        f"{percent(share)} of cases {ending.format(f'“{name}”')}."
        for name, result in comparison.policies.items()
        for share, ending in zip(result.shortfalls or (), endings, strict=False)
        if share
    ]


def frontier_sentence(comparison: Comparison) -> str:
    if not comparison.frontier:
        return _WEIGHTED
    point = comparison.frontier[0]
    line = f"The line is {'the best' if point.optimal else 'a'} plan at each price of the worst mistake"
    if not point.result.cost.exact:
        line += ", estimated from the model. Its sample ends long work-ups early, so a strategy can beat it"
    return f"{line}. {_WEIGHTED}"


def _per_1000(result: PolicyResult, case: Case) -> dict[str, Estimate | None]:
    """With the total in the unit of cost, like the figures beside it."""
    figures, rate = result.per_1000(), case.setup.loss_per_cost
    if (total := figures["total"]) and rate and case.setup.stop_rule == "value":
        figures["total"] = Estimate(total.value / rate, total.low / rate, total.high / rate, total.exact)
    return figures


def _stop_clause(case: Case) -> str:
    setup = case.setup
    if setup.stop_rule == "value":
        return "no more testing is worth it"
    if setup.stop_rule == "sdp":
        return f"the SDP reaches {level(setup.stop.sdp)}"
    goal = (
        "passes an outer threshold"
        if setup.has_middle_zone
        else f"reaches {level(setup.stop.posterior or 1)}"
    )
    return f"the probability {goal}, or no longer can"


def _joined(titles: list[str]) -> str:
    if len(titles) > _NAMES_IN_A_SENTENCE:
        return f"{titles[0]} and {len(titles) - 1} others"
    return listed(titles)


def _count(value: float, unit: str = "") -> str:
    """What happens at all never reads as 0."""
    if 0 < value < 0.05:
        return f"<0.1 {unit}".rstrip()
    return amount(round(value, 1 if abs(value) < 100 or 999 < value < 1000 else 0), unit)


def _counted(figure: Estimate) -> str:
    return _with_ends(figure, _count if figure.exact else lambda value: _count(significant(value, 3)))


def _share(figure: Estimate) -> str:
    """A sampled share of 0 or 1 is worded as a bound, never as certain."""
    if not figure.exact and figure.value >= 1:
        return f"at least {min(math.floor(100 * figure.low), 99)}%"
    if not figure.exact and figure.value <= 0:
        return f"at most {max(math.ceil(100 * figure.high), 1)}%"
    return _with_ends(figure, percent)


def _with_ends(figure: Estimate, written: Callable[[float], str]) -> str:
    ends = "" if figure.exact else f" ({written(figure.low).removesuffix('%')}–{written(figure.high)})"
    return written(figure.value) + ends
