"""The CPU time of one `assess` after a new finding, on a table of diagnoses by findings.

It is given as a multiple of the bare arithmetic: draw 20,000 futures in single precision, multiply them by
the log-likelihood ratios, take the likeliest diagnosis of each, and tally those.

uv run python tests/benchmarks/many_diagnoses.py [--diagnoses 200] [--findings 330] [--actions 3]
"""

import argparse
import statistics
import time
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

import workup
from workup.casework.case import DEFAULT_FUTURES, Case
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup, StopRules

FINDINGS_EACH = 12
PRICE = 40
"""Of a wrong diagnosis, in questions."""


def table(diagnoses, findings, floor, rng):
    """P(yes), shaped (diagnoses, findings). Each diagnosis has a dozen findings, and some are common."""
    chances, popularity = np.zeros((diagnoses, findings)), 1 / (np.arange(findings) + 10)
    for row in chances:
        own = rng.choice(
            findings, min(FINDINGS_EACH, findings), replace=False, p=popularity / popularity.sum()
        )
        row[own] = rng.beta(1.2, 2.5, len(own))
    return chances.clip(floor, 1 - floor)


def model(chances, actions=0):
    """With `actions`, the target is a class of the diagnoses."""
    count = len(chances)
    hidden = [Variable("D", tuple(f"d{i}" for i in range(count)), (), np.full(count, 1 / count))]
    if actions:
        classes = np.eye(actions)[np.arange(count) % actions]
        hidden.append(Variable("Action", tuple(f"a{i}" for i in range(actions)), ("D",), classes))
    tests = [
        Variable(f"F{i}", ("no", "yes"), ("D",), np.column_stack([1 - column, column]))
        for i, column in enumerate(chances.T)
    ]
    rule = MostProbableRule(hidden[-1].name)
    return Setup(Network([*hidden, *tests]), rule, tuple(Test(test.name) for test in tests))


def steps(chances, count, rng):
    """For each of these simulated patients: a complaint, and the answers to up to three questions."""
    for number in range(count):
        own = chances[rng.integers(len(chances))]
        complaint = int((rng.random(len(own)) * own).argmax())
        asked = rng.choice(np.delete(np.arange(len(own)), complaint), number % 4, replace=False)
        yield {complaint: 1} | {int(i): int(rng.random() < own[i]) for i in asked}


def bare_arithmetic(chances, answers):
    """Its CPU time. The tables are prepared before the clock starts."""
    belief = np.prod([chances[:, i] if yes else 1 - chances[:, i] for i, yes in answers.items()], axis=0)
    belief /= belief.sum()
    rest = np.delete(chances, list(answers), axis=1).clip(1e-30, 1 - 1e-7)
    ratios = np.ascontiguousarray(np.log(rest / (1 - rest)).T, dtype=np.float32)
    start = (np.log(belief + 1e-300) + np.log1p(-rest).sum(axis=1)).astype(np.float32)
    rest, rng = rest.astype(np.float32), np.random.default_rng(0)
    began = time.process_time()
    truths = rng.choice(len(belief), DEFAULT_FUTURES, p=belief)
    futures = rng.random((DEFAULT_FUTURES, rest.shape[1]), dtype=np.float32) < rest[truths]
    np.bincount((futures.astype(np.float32) @ ratios + start).argmax(axis=1))
    return time.process_time() - began


def assessment(setup, answers):
    """The CPU time from the last answer to the JSON of the advice."""
    *earlier, last = [(f"F{i}", ("no", "yes")[yes]) for i, yes in answers.items()]
    case = Case(setup)
    for finding in earlier:
        case = case.observe(*finding)
    began = time.process_time()
    workup.assess(case.observe(*last)).to_dict()
    return time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--diagnoses", type=int, default=200)
    parser.add_argument("--findings", type=int, default=330)
    parser.add_argument("--actions", type=int, default=0, help="decide between this many classes")
    parser.add_argument("--floor", type=float, default=0.001, help="the least chance in the table")
    parser.add_argument("--repeats", type=int, default=8, help="cases to time")
    parser.add_argument("--only", choices=["assessment", "plan"])
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    chances = table(options.diagnoses, options.findings, options.floor, rng)
    setup, cases = model(chances, options.actions), list(steps(chances, options.repeats, rng))
    priced = replace(setup, stop=StopRules(rule="value", loss_per_cost=1 / PRICE))
    for name, one in {"assessment": setup, "plan": priced}.items():
        if options.only not in (None, name):
            continue
        # The two take turns, so that other load on the machine falls on both.
        bare, ours = np.array([(bare_arithmetic(chances, case), assessment(one, case)) for case in cases]).T
        print(
            f"{name}: {1000 * statistics.median(ours):.0f} ms, bare arithmetic "
            f"{1000 * statistics.median(bare):.0f} ms, {statistics.median(ours / bare):.1f} times "
            f"({min(ours / bare):.1f} to {max(ours / bare):.1f})",
            flush=True,
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
