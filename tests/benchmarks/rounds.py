"""Following the advice in rounds, beside one test at a time and beside one fixed panel, on the same cases.

uv run python tests/benchmarks/rounds.py [SETUP] [--per-hour P...] [--mistake PRICE] [--cases N]
uv run python tests/benchmarks/rounds.py [SETUP] --speed

Each test takes 5, 30, 60 or 240 minutes, drawn with the seed `--times`. With `--mistake 0` the setup's own
stop rule holds, and the only panel that is sure to meet it is all the tests at once.

Both plans are made afresh after every step. Work-ups vary so much that the plain means would need thousands
of cases, so the quick policies of the roll-outs work up the same cases and many more, as control variates.
"""

import argparse
import math
import statistics
import time
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from setups import open_setup

from workup.advice.decision import decide
from workup.advice.futures import sample_futures
from workup.advice.intervals import Z, controlled
from workup.advice.panels.scoring import sample
from workup.advice.planning.making import make_plan
from workup.advice.planning.round_continuation import RoundContinuation
from workup.advice.planning.round_growth import GROWTHS, ONE_AT_A_TIME
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Stream
from workup.advice.sdp.compute import compute_sdp
from workup.advice.stop_rules import Beliefs
from workup.advice.stopping import stopping
from workup.model.findings import Finding

MINUTES = (5, 30, 60, 240)
CONTROL_CASES = 15
"""Further cases for the quick policies, for each one that the plans work up."""
PANEL_FUTURES = 6000


def priced(case, per_hour, mistake, seed):
    setup = case.setup
    takes = np.random.default_rng(seed).choice(MINUTES, len(setup.tests)).tolist()
    tests = tuple(replace(test, takes=minutes) for test, minutes in zip(setup.tests, takes, strict=True))
    stop = replace(setup.stop, cost_per_hour=per_hour)
    if mistake:
        stop = replace(stop, rule="value", loss_per_cost=setup.losses.span / mistake)
    return case.with_setup(replace(setup, tests=tests, stop=stop))


def plan_for(case, rounds):
    """None where the stop rule ends the work-up."""
    preposterior = Preposterior(decide(case))
    objective = preposterior.objective
    if not objective.tests:
        return None
    if not objective.rule.optional and stopping(preposterior, compute_sdp(preposterior, None, 0)).reason:
        return None
    return make_plan(preposterior, None, 0, objective=objective if rounds else objective.one_at_a_time())


def followed(scenarios, count, rounds):
    """The total of each of the first `count` futures, and its two control variates."""
    case, objective, futures = scenarios.objective.case, scenarios.objective, scenarios.futures
    setup, now = case.setup, decide(case)

    @cache
    def step(findings):
        here = case.enter(*sorted(findings, key=lambda one: one.variable))
        return here, plan.order_now if (plan := plan_for(here, rounds)) else ()

    found = []
    for future in range(count):
        results, findings, burden = (
            dict(zip(objective.tests, futures.results[:, future], strict=True)),
            set(),
            0,
        )
        while order := step(frozenset(findings))[1]:
            burden += step(frozenset(findings))[0].cost(*order) + setup.waiting_cost(setup.minutes(order))
            findings |= {Finding.result(setup.network[t], setup.network[t].states[results[t]]) for t in order}
        end = decide(step(frozenset(findings))[0])
        moved = end.expected_losses[now.action] - now.expected_loss
        revealed = futures.expected_losses[end.action, future] - end.expected_loss
        total = objective.rule.loss_per_cost * burden + end.expected_loss * objective.rule.optional
        found.append((total, moved, revealed))
    return np.array(found)


def best_panels(case):
    """For each length of the wait, a panel that no test added, dropped or exchanged improves."""
    preposterior, setup = Preposterior(decide(case)), case.setup
    futures = sample(preposterior, PANEL_FUTURES, 1, Stream.SEARCH)

    @cache
    def total(panel):
        return case.cost(*panel) - futures.score(setup.in_order(panel)).voi / setup.loss_per_cost

    for minutes in MINUTES:
        tests = [{name} for name in preposterior.relevant_tests if setup.test(name).takes <= minutes]
        # It grows past the first test that does not pay, since two may pay together.
        grown = [frozenset()]
        while len(grown) - grown.index(panel := min(grown, key=total)) <= 3 and len(grown) <= len(tests):
            grown.append(min((grown[-1] | test for test in tests if not test <= grown[-1]), key=total))
        while True:
            changes = product([set(), *({name} for name in sorted(panel))], [set(), *tests])
            if total(best := min((panel - old | new for old, new in changes), key=total)) >= total(panel):
                break
            panel = best
        yield panel


def panel_totals(scenarios, panel):
    """For every future: the total, and its control variates."""
    objective, futures, now = scenarios.objective, scenarios.futures, scenarios.preposterior.current
    order = np.isin(objective.tests, list(panel))[None]
    beliefs, _ = scenarios.preposterior.partial_solver.solve(
        np.where(order, futures.results.T, objective.start)
    )
    end, ledger = Beliefs(objective.case.setup, beliefs), objective.round_ledgers(objective.start, order)
    revealed = futures.expected_losses[end.actions, np.arange(len(futures))] - end.expected_loss
    totals = objective.totals(ledger, end.expected_loss * objective.rule.optional) + np.zeros(len(futures))
    return np.column_stack([totals, end.expected_losses[now.action] - now.expected_loss, revealed])


def quick_totals(scenarios, plan, growth):
    order = np.isin(scenarios.objective.tests, plan.order_now)[None].repeat(len(scenarios), axis=0)
    policy = RoundContinuation(scenarios, np.random.default_rng(98), (growth,))
    found = policy.after(order, np.arange(len(scenarios)), hurried=True)
    return np.column_stack([found.totals, found.controls])


def row(case, count, panels):
    preposterior = Preposterior(decide(case))
    futures = sample_futures(preposterior, count * (1 + CONTROL_CASES), np.random.default_rng(99))
    scenarios, unit = ScenarioSet.of(preposterior, futures), preposterior.objective.rule.loss_per_cost
    plans = [plan_for(case, rounds) for rounds in (True, False)]
    panel = min((panel_totals(scenarios, one) for one in panels), key=lambda one: controlled(one).mean())
    quick = [quick_totals(scenarios, *one) for one in zip(plans, (GROWTHS[0], ONE_AT_A_TIME), strict=True)]
    runs = [followed(scenarios, count, rounds) for rounds in (True, False)]
    # Each is its quick policy on all the cases, plus its difference from that on the cases that both met.
    common = [controlled(one)[:, 0] for one in (*quick, panel)]
    own = [
        controlled(np.column_stack([run[:, 0] - one[:count, 0], run[:, 1:] - one[:count, 1:]]))[:, 0]
        for run, one in zip(runs, quick, strict=True)
    ] + [np.zeros(count)]
    means = [first.mean() + second.mean() for first, second in zip(common, own, strict=True)]
    rival = 1 if means[1] <= means[2] else 2
    ratio = means[0] / means[rival]
    variance = sum((part[0] - ratio * part[rival]).var() / len(part[0]) for part in (common, own))
    stated = plans[0].completed().value
    return [
        f"{stated.value / unit:.0f} ({stated.low / unit:.0f}–{stated.high / unit:.0f})",
        *(f"{mean / unit:.0f}" for mean in means),
        f"{ratio:.2f} ± {Z * math.sqrt(variance) / means[rival]:.2f}",
    ]


def seconds(case):
    """Processor time until the instruction, and until the plan's figures."""
    start = time.process_time()
    plan = plan_for(case, rounds=True)
    instruction = time.process_time()
    plan.completed()
    return instruction - start, time.process_time() - start


def speed(case, free):
    """Against the plan with no price on waiting."""
    pairs = [np.divide(seconds(case), seconds(free)) for _ in range(3)]
    return [f"{statistics.median(ratios):.1f}" for ratios in zip(*pairs, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("setup", nargs="?", default="hepar-pbc-costs")
    parser.add_argument("--per-hour", type=float, nargs="+", default=[30, 250, 1000])
    parser.add_argument("--mistake", type=float, default=1600, help="the price of the worst one")
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--times", type=int, default=3)
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    free = priced(open_setup(options.setup), 0, options.mistake, options.times)
    if options.speed:
        print("| An hour | Instruction, times | With the figures, times |")
    else:
        panels = list(best_panels(free)) if options.mistake else [free.relevant_tests()]
        print("| An hour | Stated | Rounds | One at a time | One panel | Over the better |")
    for per_hour in options.per_hour:
        case = priced(free, per_hour, options.mistake, options.times)
        cells = speed(case, free) if options.speed else row(case, options.cases, panels)
        print(f"| {per_hour:g} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
