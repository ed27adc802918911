"""A comparison of strategies in words and figures."""

import math
from collections.abc import Callable, Sequence
from itertools import compress, product

import numpy as np

from workup.advice.criteria import CRITERIA, PLAN, RANKINGS, scored_criterion
from workup.advice.intervals import Estimate
from workup.casework.case import Case
from workup.evaluation.mistakes import MistakeTable, mistake_table
from workup.evaluation.policy_results import Comparison, PolicyResult
from workup.evaluation.runner import RANDOM
from workup.model.arrays import significant
from workup.model.conditions import Condition
from workup.model.cost_units import headed, with_unit
from workup.model.pathway import GUIDELINE
from workup.model.rules import FaultsRule
from workup.model.setup import Setup
from workup.wording.advice import criterion_sentence, listed
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount, level, percent

Table = tuple[list[str], list[list[str]]]
"""Headings and rows."""
TimeUnit = tuple[str, float]
"""Its name and its minutes."""

MINUTES: TimeUnit = ("min", 1)
CUT_OFF = "The lines show every case cut off at a rising limit of cost."

_NAMES_IN_A_SENTENCE = 3
_ALL, _PER, _UNDECIDED = "All strategies", " per 1,000 cases", "Undecided"
_NO_MISTAKES = "A job ends in a fix and not a decision, so mistakes and agreement do not apply."
_WEIGHTED = "Mistakes are weighted by their loss: the worst counts as 1."


def strategy_title(name: str, result: PolicyResult | None = None) -> str:
    if result and result.shortfalls:
        alike = name in ("Random", *(ranking.title for ranking in RANKINGS.values()))
        return f"{name} (pathway)" if alike else "Guideline" if name == GUIDELINE else name
    return "Random" if name == RANDOM else RANKINGS[name].title


def lead_sentence(comparison: Comparison, case: Case) -> str:
    """Misses come first, with what they are bought with. Mistakes of unequal loss are never added up."""
    if case.setup.repairs:
        return _on_repairs(comparison, case.setup)
    # Beside exact figures, the luck of Random's sample is not ranked.
    exact = any(one.cost.exact for one in comparison.policies.values())
    ranked = {
        strategy_title(n, one): one for n, one in comparison.policies.items() if one.cost.exact == exact
    }
    start = "" if exact else "In this sample, "
    if 1 < len(ranked) < len(comparison.policies):
        start = "Random aside, "
    # A strategy that seldom decides would miss fewest, and often cost least, by doing nothing.
    idle = [title for title, one in ranked.items() if (left := one.mistakes.undecided) and left.value > 0.5]
    idle *= len(idle) < len(ranked)
    deciding = {title: one for title, one in ranked.items() if title not in idle}
    headline = _Headline(case, deciding, exact)
    text = headline.alone() if len(deciding) == 1 else headline.compared()
    if case.setup.prices_waiting:
        text += f" {headline.on_time()}"
    if idle:
        verbs = ("leaves", "is") if len(idle) == 1 else ("leave", "are")
        text += f" {_joined(idle)} {verbs[0]} most cases undecided, and {verbs[1]} not ranked."
    return start + (text.replace("All ", "all ", 1) if start and text.startswith(_ALL) else text)


def _on_repairs(comparison: Comparison, setup: Setup) -> str:
    """Per case, as the advice states the expected cost of repair. Random leads only if it is alone."""
    every = [(name, one, one.total) for name, one in comparison.policies.items() if one.total]
    ranked = [entry for entry in every if entry[0] != RANDOM] or every
    ranked.sort(key=lambda entry: entry[2].value)
    costs = {
        strategy_title(name, one): amount(total.value, setup.cost_unit)
        if total.exact
        else f"about {amount(significant(total.value, 3), setup.cost_unit)}"
        for name, one, total in ranked
    }
    (title, least), fixed = next(iter(costs.items())), ranked[0][1].fixed
    best, rest = ([one for one in costs if (costs[one] == least) == same] for same in (True, False))
    start = "Random aside, " * (1 < len(ranked) < len(every))
    totals = {strategy_title(name, one): total for name, one, total in ranked}
    if close := _too_close(totals, "expected cost of repair", costs.__getitem__):
        text = close
    elif rest:
        verb = "has" if len(best) == 1 else "share"
        text = f"{_joined(best)} {verb} the lowest expected cost of repair: {least}, "
        text += f"against {costs[rest[0]]} for {rest[0]}."
    else:
        text = f"{'the' if start else 'The'} expected cost of repair is {least} under {_joined(best)}."
    assert fixed
    return f"{start}{text} {title if close or best[1:] else 'It'} fixes {_share(fixed)} of cases."


def _too_close(figures: dict[str, Estimate], what: str, shown: Callable[[str], str]) -> str:
    """Names the strategies whose intervals reach that of the lowest. Empty if their figures read the same."""
    order = sorted(figures, key=lambda title: figures[title].value)
    close = [title for title in order if figures[title].low <= figures[order[0]].high]
    least, most = shown(close[0]), shown(close[-1])
    return f"{_joined(close)} are too close to call on {what}: {least} to {most}." * (least != most)


class _Headline:
    """Its figures are per 1,000 cases, by each strategy's title."""

    def __init__(self, case: Case, results: dict[str, PolicyResult], exact: bool) -> None:
        self._setup, self._table, self._results = case.setup, mistake_table(case), results
        self._after = " after the pending results" * _timed_after_pending(case)
        self._about, self._count = ("", _count) if exact else ("about ", _estimated_count)
        self._unit, self._wrong = case.setup.cost_unit, self._table.false_alarms is None
        self._figures = {
            title: {key: figure.value for key, figure in per_1000(one, case).items() if figure}
            for title, one in results.items()
        }
        table = self._table
        for row, one in zip(self._figures.values(), results.values(), strict=True):
            row["burden"], row["takes"] = 1000 * one.burden, one.takes.value
            row["lost_to_misses"] = row.get("missed", 0.0)
            if table.graded and table.missed is not None and one.decided is not None:
                losses = table.regret * table.missed
                row["lost_to_misses"] = 1000 * float((losses * one.decided).sum()) / (table.worst or 1.0)
                if not np.allclose(losses[table.missed > 0], losses.max()):
                    row["gravest"] = 1000 * float(one.decided[np.isclose(losses, losses.max())].sum())
        self._first = next(iter(self._figures.values()))

    def alone(self) -> str:
        ((title, row),) = self._figures.items()
        cost = f"costs {self._about}{self._count(row['cost'], self._unit)}"
        if "missed" not in row:
            return f"{title} {cost}{_PER}."
        verb = "is wrong in" if self._wrong else "misses"
        others = f", with {self._others(title)}," if self._others(title) else ""
        return f"{title} {verb} {self._about}{self._misses(title, _PER)}{others} and {cost}."

    def compared(self) -> str:
        """Only under `value` does the total weigh cost against mistakes, so only there is it ranked."""
        priced = self._setup.stop_rule == "value" and "total" in self._first
        leaders = self._least("total" if priced else "burden")
        parts = [self._on_misses(leaders)] if "missed" in self._first else []
        if not priced and self._table.unequal and "weighted_mistakes" in self._first:
            parts.append(self._on_losses())
        parts.append(self._on_total(leaders) if priced else self._on_cost(leaders))
        return " ".join(filter(None, parts))

    def on_time(self) -> str:
        name, minutes = time_unit(self._setup)

        def shown(title: str) -> str:
            return f"{self._about}{_mean(self._figures[title]['takes'] / minutes)} {name}"

        times = {title: one.takes for title, one in self._results.items()}
        if close := _too_close(times, f"time{self._after}", shown):
            return close
        soonest = self._least("takes", shown)
        time = shown(soonest[0]) + self._after
        if len(soonest) == len(self._figures):
            return f"A decision takes {time}{',' * bool(self._after)} on average."
        return f"{_joined(soonest)} decide{'s' * (len(soonest) == 1)} soonest: in {time}."

    def _on_misses(self, leaders: list[str]) -> str:
        """Against the strategy that a reader would otherwise choose, or else the next best."""
        safest, rest = self._safest, [title for title in self._figures if title not in self._safest]
        count = self._about + self._misses(safest[0], _PER)
        if not rest:
            return f"{_ALL} {'are wrong in' if self._wrong else 'miss'} {count}."
        rival = min(rest, key=lambda title: (title not in leaders, self._figures[title]["lost_to_misses"]))
        one = len(safest) == 1
        if "gravest" in self._first:
            claim = f"lose{'s' * one} least to {'mistakes' if self._wrong else 'misses'}"
        else:
            claim = (
                f"{'is' if one else 'are'} wrong least often" if self._wrong else f"miss{'es' * one} fewest"
            )
        text = f"{_joined(safest)} {claim}: {count}, against {self._misses(rival)} for {rival}."
        if others := self._others(safest[0], rival):
            text += f" {'It' if one else safest[0]} has {others}."
        return text

    def _on_losses(self) -> str:
        """Empty where the strategy that misses least also loses least."""
        best = self._least("weighted_mistakes")
        if len(best) == len(self._figures) or ("missed" in self._first and set(self._safest) <= set(best)):
            return ""
        verb = "loses" if len(best) == 1 else "lose"
        return f"With each mistake weighted by its loss, {_joined(best)} {verb} least."

    def _on_total(self, best: list[str]) -> str:
        others = [row["total"] for title, row in self._figures.items() if title not in best]
        unit = _total_unit(self._setup)
        if close := self._close_totals("total", "the total", unit):
            return close
        total = f"{self._about}{self._count(self._figures[best[0]]['total'], unit)}{_PER}"
        if not others:
            return f"{_ALL} have a total of {total}."
        verb = "has" if len(best) == 1 else "share"
        against = f"against {self._count(min(others), unit)} for the next best"
        return f"{_joined(best)} {verb} the lowest total: {total}, {against}."

    def _on_cost(self, cheapest: list[str]) -> str:
        further = [key for key in ("harm", "waiting") if any(row.get(key) for row in self._figures.values())]
        harm = f" with {listed(further)}" if further else ""
        if close := self._close_totals("burden", f"cost{harm}", self._unit):
            return close
        cost = f"{self._about}{self._count(self._figures[cheapest[0]]['burden'], self._unit)}{harm}{_PER}"
        if len(cheapest) == len(self._figures):
            return f"{_ALL} cost {cost}."
        return f"{_joined(cheapest)} cost{'s' * (len(cheapest) == 1)} least: {cost}."

    def _close_totals(self, key: str, what: str, unit: str) -> str:
        """Except under `value`, a strategy's total is its burden."""
        totals = {title: one.total for title, one in self._results.items() if one.total}

        def shown(title: str) -> str:
            return self._about + self._count(self._figures[title][key], unit)

        return _too_close(totals, what + _PER, shown) if totals else ""

    @property
    def _safest(self) -> list[str]:
        return self._least("lost_to_misses", self._misses)

    def _least(self, key: str, shown: Callable[[str], str] | None = None) -> list[str]:
        """Strategies whose figures read the same tie."""
        shown = shown or (lambda title: self._count(self._figures[title][key]))
        best = min(self._figures, key=lambda title: self._figures[title][key])
        return [title for title in self._figures if shown(title) == shown(best)]

    def _misses(self, title: str, per: str = "") -> str:
        row = self._figures[title]
        gravest = (
            f" ({self._count(row['gravest'])}{' of the gravest kind' * bool(per)})"
            if "gravest" in row
            else ""
        )
        return f"{self._count(row['missed'])}{per}{gravest}"

    def _others(self, *titles: str) -> str:
        """As in "12 false alarms and 80 undecided", and of a second strategy ", against 9 and 0"."""
        middle = _middle_heading(self._setup, self._table)
        names = {
            "false_alarms": "false alarms",
            "undecided": "undecided" if middle == _UNDECIDED else f"at “{middle}”",
        }
        rows = [self._figures[title] for title in titles]
        keys = [key for key in names if any(row.get(key) for row in rows)]
        own = " and ".join(f"{self._count(rows[0][key])} {names[key]}" for key in keys)
        rivals = (" and ".join(self._count(row[key]) for key in keys) for row in rows[1:])
        return ", against ".join([own, *rivals]) if keys else ""


def _middle_heading(setup: Setup, table: MistakeTable) -> str:
    middle = _middle_actions(setup, table)
    return middle[0] if len(middle) == 1 else _UNDECIDED


def _middle_actions(setup: Setup, table: MistakeTable) -> list[str]:
    return [action_label(setup, action) for action in compress(setup.losses.actions, table.undecided)]


def per_1000_columns(case: Case) -> dict[str, str]:
    """Keys of `per_1000`, with their headings. A column that says nothing under this setup is left out."""
    setup, table = case.setup, mistake_table(case)
    unit, harms = setup.cost_unit, any(test.harm for test in setup.tests)
    mistakes = {
        "missed": table.missed is not None and ("Wrong" if table.false_alarms is None else "Missed"),
        "false_alarms": table.false_alarms is not None and "False alarms",
        "undecided": table.undecided.any() and _middle_heading(setup, table),
        "weighted_mistakes": table.unequal and "Weighted",
    }
    adds_up = harms or setup.prices_waiting or setup.stop_rule in ("value", "fixed")
    columns = {
        **({"fixed": "Fixed", "gives_up": "Given up"} if setup.repairs else mistakes),
        "cost": headed("Cost", unit),
        "harm": harms and headed("Harm", unit),
        "waiting": setup.prices_waiting and headed("Waiting", unit),
        "last_resort": bool(setup.repairs) and headed("Last resort", unit),
        "total": adds_up and headed("Total", _total_unit(setup)),
    }
    return {key: heading for key, heading in columns.items() if isinstance(heading, str)}


def per_1000_table(comparison: Comparison, case: Case) -> Table:
    shown, rows = per_1000_columns(case), []
    for name, result in comparison.policies.items():
        figures = map(per_1000(result, case).__getitem__, shown)
        rows.append(
            [strategy_title(name, result), *(_counted(one) if one else "not known" for one in figures)]
        )
    return ["Per 1,000 cases", *shown.values()], rows


def mistake_counts(comparison: Comparison, case: Case) -> list[tuple[str, float, list[float]]]:
    """Each kind of mistake, the gravest first: its extra loss, and each strategy's count per 1,000 cases.

    Empty unless the misses or false alarms differ in loss.
    """
    setup, table, results = case.setup, mistake_table(case), comparison.policies.values()
    joints = [one.decided for one in results if one.decided is not None]
    if setup.repairs or not table.graded or len(joints) < len(results):
        return []
    truths = list(product(*(setup.network[name].states for name in setup.losses.scopes[0])))
    made = np.argwhere(~setup.losses.tied(table.regret) & np.any([joint > 0 for joint in joints], axis=0))
    kinds = []
    for action, entry in sorted(made.tolist(), key=lambda cell: -table.regret[tuple(cell)]):
        pairs = zip(setup.losses.scopes[0], truths[entry], strict=True)
        truth = ", ".join(condition_label(setup, Condition(name, (state,))) for name, state in pairs)
        name = f"{action_label(setup, setup.losses.actions[action])}, with {truth}"
        counts = [1000 * float(joint[action, entry]) for joint in joints]
        kinds.append((name, float(table.regret[action, entry]), counts))
    return kinds


def mistakes_table(comparison: Comparison, case: Case) -> Table:
    titles = [strategy_title(*one) for one in comparison.policies.items()]
    rows = [
        [name, amount(loss), *_marked(comparison, counts)]
        for name, loss, counts in mistake_counts(comparison, case)
    ]
    return ["Mistakes per 1,000 cases", "Extra loss", *titles], rows


def _marked(comparison: Comparison, counts: list[float]) -> list[str]:
    """A count for each strategy, with ≈ where it is estimated."""
    pairs = zip(comparison.policies.values(), counts, strict=True)
    return [("" if one.cost.exact else "≈") + _count(count) for one, count in pairs]


def uses_title(case: Case) -> str:
    return "Uses of each test and repair" if case.setup.repairs else "Uses of each test"


def uses_table(comparison: Comparison, case: Case) -> Table:
    """A row for each test that some strategy does, the commonest first."""
    results = list(comparison.policies.values())
    uses = {test: [result.uses[test] for result in results] for test in results[0].uses}
    rows = [
        [case.setup.network[test].label, *_marked(comparison, [1000 * use for use in shares])]
        for test, shares in sorted(uses.items(), key=lambda pair: -sum(pair[1]))
        if any(shares)
    ]
    return ["Uses per 1,000 cases", *(strategy_title(*pair) for pair in comparison.policies.items())], rows


def per_case_figures(result: PolicyResult, case: Case) -> dict[str, Estimate | None]:
    """By heading, without the time."""
    return _means(result, case.setup) | _shares(result, case)


def time_figures(result: PolicyResult, setup: Setup, unit: TimeUnit) -> dict[str, Estimate | None]:
    """By heading. Empty where no test takes time."""
    timed = any(test.takes for test in setup.tests)
    return {time_heading(setup, unit): _scaled(result.takes, 1 / unit[1])} if timed else {}


def _means(result: PolicyResult, setup: Setup) -> dict[str, Estimate | None]:
    means = {headed("Expected cost of repair", setup.cost_unit): result.total} if setup.repairs else {}
    means[headed("Mean cost", setup.cost_unit)] = result.cost
    means["Mean steps" if setup.repairs else "Mean tests"] = result.tests
    return means


def _means_and_time(result: PolicyResult, setup: Setup) -> dict[str, Estimate | None]:
    return _means(result, setup) | time_figures(result, setup, time_unit(setup))


def _shares(result: PolicyResult, case: Case) -> dict[str, Estimate | None]:
    """The share that is right counts every mistake alike, so it is left out where their losses differ."""
    repairs = case.setup.repairs
    shares = {"Fixed": result.fixed} if repairs else {"Agrees with full work-up": result.agreement}
    right = "Cause named rightly" if repairs else "Right"
    return shares if mistake_table(case).unequal else shares | {right: result.accuracy}


def per_case_table(comparison: Comparison, case: Case) -> Table:
    first = next(iter(comparison.policies.values()))
    headings = ["Strategy", *_means_and_time(first, case.setup), *_shares(first, case)]
    return headings, [policy_row(name, result, case) for name, result in comparison.policies.items()]


def policy_row(name: str, result: PolicyResult, case: Case) -> list[str]:
    means = _means_and_time(result, case.setup)
    return [
        strategy_title(name, result),
        *(_with_ends(one, _mean) if one else "not known" for one in means.values()),
        *(_share(one) if one else "not known" for one in _shares(result, case).values()),
    ]


def time_unit(setup: Setup) -> TimeUnit:
    """The unit that suits the slowest test."""
    longest = setup.minutes(setup.tests_by_name)
    return MINUTES if longest < 120 else ("h", 60) if longest < 2880 else ("days", 1440)


def time_heading(setup: Setup, unit: TimeUnit | None = None) -> str:
    return f"Mean time{'' if setup.repairs else ' to a decision'} ({(unit or time_unit(setup))[0]})"


def _timed_after_pending(case: Case) -> bool:
    """Where waiting is priced, the wait for pending results is already paid, and is not counted."""
    return case.setup.prices_waiting and any(case.setup.test(name).takes for name in case.pending)


def definitions(case: Case) -> str:
    """What the columns of `per_1000_table` count."""
    setup, table, parts = case.setup, mistake_table(case), []
    price = amount(setup.stop.cost_per_hour, setup.cost_unit)
    waiting = [f"Waiting: {price} an hour."] * setup.prices_waiting
    if setup.repairs:
        last_resort = amount(setup.stop.give_up or 0, setup.cost_unit)
        return " ".join(
            [*waiting, f"Last resort: {last_resort} for each case that is given up.", _NO_MISTAKES]
        )
    if isinstance(setup.rule, FaultsRule):
        parts.append(
            "Missed: each fault that is present and not named. False alarm: the one named is absent."
        )
    elif table.condition:
        name = condition_label(setup, table.condition)
        missed = f"not the decision that “{name}” calls for," if table.graded else f"decided against “{name}”"
        alarm = "a wrong one where it is not" if table.graded else "the reverse"
        parts.append(f"Missed: {missed} where it is true. False alarm: {alarm}.")
    elif table.false_alarms is not None:
        parts.append("False alarm: a decision meant for something graver. Missed: any other wrong one.")
    elif table.missed is not None:
        parts.append("Wrong: not the decision that the truth calls for.")
    if len(middle := _middle_actions(setup, table)) > 1:
        parts.append(f"{_UNDECIDED}: {', '.join(middle)}.")
    if table.unequal:
        parts.append("Weighted: each counted by its loss under the rule, with the worst as 1.")
    parts += waiting
    harms = any(test.harm for test in setup.tests)
    if setup.stop_rule == "value":
        paid = "cost, harm and waiting" if waiting else "cost and harm"
        priced = f"what the decisions are expected to cost, plus the tests’ {paid}"
        parts.append(f"Total: {priced if setup.loss_per_cost else 'the loss of the decisions'}.")
    elif further := ["harm"] * harms + ["waiting"] * bool(waiting):
        parts.append(f"Total: cost plus {listed(further)}, with no price on mistakes.")
    return " ".join(parts)


def basis_sentence(comparison: Comparison, case: Case, past: bool = False) -> str:
    criteria = [name for name, result in comparison.policies.items() if not result.shortfalls]
    step = "test or repair" if case.setup.repairs else "test"
    rule = f"Each criterion takes its top {step} until {_stop_clause(case)}. " if criteria else ""
    if criteria and case.setup.prices_waiting:
        rule += f"Of the criteria, only {strategy_title(PLAN)} orders tests together. "
    rule += "Time and waiting are counted after the pending results. " * _timed_after_pending(case)
    rule += "".join(f"{said} " for name in criteria if (said := stand_in_sentence(case.setup, name)))
    if comparison.cases is None:
        return f"{rule}Exact, over every possible future."
    sample = f"{comparison.cases:,} {'past' if past else 'simulated'} cases, with 95% intervals"
    estimated = [strategy_title(*pair) for pair in comparison.policies.items() if not pair[1].cost.exact]
    if len(estimated) < len(comparison.policies):
        verb = "is" if len(estimated) == 1 else "are"
        return f"{rule}Exact, except {listed(estimated)}, which {verb} estimated from {sample}."
    return f"{rule}Estimated from the same {sample}."


def stand_in_sentence(setup: Setup, name: str) -> str:
    """Empty for a strategy that ranks by its own scores."""
    if name not in CRITERIA or (used := scored_criterion(setup, name)) == name:
        return ""
    return f"{strategy_title(name)} cannot score repairs, so {strategy_title(used)} ranks in its place."


def strategy_sentence(setup: Setup, name: str) -> str:
    """What a criterion, its stand-in or Random does."""
    if name == RANDOM:
        return f"Any {'step' if setup.repairs else 'test'}, by lot."
    used = name if name == PLAN else scored_criterion(setup, name)
    return f"{stand_in_sentence(setup, name)} {criterion_sentence(setup, used)}".lstrip()


def shortfall_sentences(comparison: Comparison) -> list[str]:
    repairs = has_repairs(comparison)
    endings = (
        "lack the result of a test that {} asks for. They pay for it and end there, and "
        + ("count as given up" if repairs else "the rule decides"),
        "reach a branch of {} that is cut or unfinished. "
        + ("They count as given up" if repairs else "The rule decides there"),
        "go past the budget under {}",
    )
    return [
        f"{percent(share)} of cases {ending.format(f'“{name}”')}."
        for name, result in comparison.policies.items()
        for share, ending in zip(result.shortfalls or (), endings, strict=False)
        if share
    ]


def has_frontier(comparison: Comparison) -> bool:
    """Whether any strategy's mistakes are known, and so can be plotted against its cost."""
    return any(one.mistakes.weighted_mistakes for one in comparison.policies.values())


def has_repairs(comparison: Comparison) -> bool:
    return any(one.fixed for one in comparison.policies.values())


def takes_time(comparison: Comparison) -> bool:
    """Whether there is a time to plot the cost against."""
    return any(one.takes.value for one in comparison.policies.values())


def burden_title(results: Sequence[PolicyResult], waiting: bool) -> str:
    """What an axis of costs adds up. `waiting` is whether it includes the price of waiting."""
    parts = ["Cost", *["harm"] * any(one.harm.value for one in results)]
    parts += ["waiting"] * (waiting and any(one.waiting for one in results))
    return listed(parts + ["last resort"] * any(one.fixed for one in results))


def time_sentence(case: Case) -> str:
    """The caption of the plot of cost against time."""
    left_out = "The price of waiting is not in the cost. " * case.setup.prices_waiting
    return f"{left_out}Tests that are ordered together take as long as the slowest."


def weighs_mistakes(comparison: Comparison) -> bool:
    return all(one.mistakes_curve for one in comparison.policies.values())


def rising_cost_title(comparison: Comparison) -> str:
    measure = (
        "Fixes" if has_repairs(comparison) else "Mistakes" if weighs_mistakes(comparison) else "Accuracy"
    )
    return f"{measure} as cost rises"


def frontier_sentence(comparison: Comparison, past: bool = False) -> str:
    if not comparison.frontier:
        return _WEIGHTED
    point = comparison.frontier[0]
    line = f"The line is {'the best' if point.optimal else 'a'} plan at each price of the worst mistake"
    if point.result.waiting and not point.optimal:
        line += ", with one test at a time"
    if not point.result.cost.exact:
        line += ", estimated from the model. Its sample ends long work-ups early, so a strategy can beat it"
    source = " The line comes from the model, and the strategies’ points from the past cases." * past
    return f"{line}.{source} {_WEIGHTED}"


def point_label(name: str, result: PolicyResult) -> tuple[str, str]:
    """A strategy's title in a plot, and its misses, which a weighted sum would hide."""
    missed = result.mistakes.missed if result.mistakes.false_alarms else None
    misses = f" · {'' if missed.exact else '≈'}{_count(1000 * missed.value)} missed" if missed else ""
    return strategy_title(name, result), misses


def per_1000(result: PolicyResult, case: Case) -> dict[str, Estimate | None]:
    """With the total in the unit of cost, like the figures beside it."""
    figures, rate = result.per_1000(), case.setup.loss_per_cost
    if (total := figures["total"]) and rate and case.setup.stop_rule == "value":
        figures["total"] = _scaled(total, 1 / rate)
    if gives_up := figures.get("gives_up"):
        figures["last_resort"] = _scaled(gives_up, case.setup.stop.give_up or 0.0)
    return figures


def _scaled(figure: Estimate, factor: float) -> Estimate:
    return Estimate(factor * figure.value, factor * figure.low, factor * figure.high, figure.exact)


def _total_unit(setup: Setup) -> str:
    """Under `value`, where tests are free, the total is a loss and has no unit."""
    return "" if setup.stop_rule == "value" and not setup.loss_per_cost else setup.cost_unit


def _stop_clause(case: Case) -> str:
    setup = case.setup
    if setup.repairs:
        return "the problem is fixed, or the plan says to give up"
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
        return with_unit("<0.1", unit)
    value = significant(value, 12)  # so that equal figures, added up in two ways, round alike
    return amount(round(value, 1 if abs(value) < 100 or 999 < value < 1000 else 0), unit)


def _mean(value: float) -> str:
    return amount(significant(value, 3))


def _estimated_count(value: float, unit: str = "") -> str:
    """To three digits at most, since a sample supports no more."""
    return _count(significant(value, 3) if abs(value) >= 100 else value, unit)


def _counted(figure: Estimate) -> str:
    return _with_ends(figure, _count if figure.exact else _estimated_count)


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
