"""Tests plus mistakes under the rule `value`: the plan beside one-step VoI, and beside the plan for the SDP.

uv run python tests/benchmarks/value_of_planning.py [SETUP] [--cases N] [--prices P...]

A work-up's loss is the expected loss where it stops. How far that lies from what its tests' values of
information foretold has a mean of 0, and serves as a control variate.
"""

import argparse
import math
from dataclasses import replace
from functools import cache

import numpy as np
from setups import open_setup
from stated_cost import regressed

from workup.advice.assessment import assessments
from workup.advice.decision import decide
from workup.advice.intervals import Z
from workup.evaluation.simulation.compare import drawn_episodes


def by_plan(case):
    found = assessments(decide(case), "plan", interim=False, warnings=False)
    assessment = next(one for one in found if one.stop or not one.awaits_plan)
    return None if assessment.stop else assessment.next_test


def by_one_step(rate):
    def choose(case):
        tests = next(assessments(decide(case), futures=1, interim=False, warnings=False)).tests
        best = max(tests, key=lambda test: test.scores["voi"] - rate * test.cost, default=None)
        return best if best and best.scores["voi"] > rate * best.cost else None

    return choose


def followed(case, episodes, choose):
    """Each case's cost, its loss, and the luck in that loss."""
    entered = cache(lambda findings: case.enter(*sorted(findings, key=lambda one: one.variable)))
    step, found = cache(lambda findings: choose(entered(findings))), []
    for episode in episodes:
        findings, cost, foretold = frozenset(), 0.0, decide(case).expected_loss
        while test := step(findings):
            cost, foretold = cost + test.cost, foretold - test.scores["voi"]
            findings |= {episode.results[test.name]}
        loss = decide(entered(findings)).expected_loss
        found.append((cost, loss, loss - foretold))
    return np.array(found)


def with_interval(totals, baseline, luck):
    scale = regressed(baseline, luck)[0]
    ratio = regressed(totals, luck)[0] / scale
    return f"{ratio:.2f} ± {Z * math.sqrt(regressed(totals - ratio * baseline, luck)[1]) / scale:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("setup", nargs="?", default="hepar-pbc-costs")
    parser.add_argument("--cases", type=int, default=150)
    parser.add_argument(
        "--prices", type=float, nargs="+", default=[400, 1600, 6400], help="of the worst mistake"
    )
    options = parser.parse_args()
    case = open_setup(options.setup)
    episodes = drawn_episodes(case, options.cases)
    for_sdp = followed(case, episodes, by_plan)
    print("| Price | Stated | Plan | One-step VoI | SDP plan | Plan / VoI | Plan / SDP plan |")
    for price in options.prices:
        rate = case.setup.losses.span / price
        priced = case.with_setup(
            replace(case.setup, stop=replace(case.setup.stop, rule="value", loss_per_cost=rate))
        )
        *_, stated = assessments(decide(priced), "plan")
        runs = followed(priced, episodes, by_plan), followed(case, episodes, by_one_step(rate)), for_sdp
        plan, *rivals = totals = [run @ [1, 1 / rate, 0] for run in runs]
        luck = np.column_stack([run[:, 2] for run in runs])
        cells = [
            f"{price:g}",
            f"{stated.plan.value.value / rate:.1f}",
            *(f"{regressed(one, luck)[0]:.1f}" for one in totals),
        ]
        print(
            "|",
            " | ".join([*cells, *(with_interval(plan, rival, luck) for rival in rivals)]),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main()
