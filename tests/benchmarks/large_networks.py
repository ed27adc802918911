"""Every network that pgmpy ships, with its leaves as tests: how soon each answer comes, and in what memory.

uv run python tests/benchmarks/large_networks.py [NAME...] [--patience SECONDS]
"""

import argparse
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from workup.advice.assessment import assessments
from workup.advice.verdict import decide
from workup.building.guessing import guess_target
from workup.cases.case import Case
from workup.formats.networks import pgmpy_networks, read_network
from workup.inference.cancelling import checked_by
from workup.model.errors import TooLarge
from workup.model.findings import Finding
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup

FINDINGS = (0, 5, 30)


class Cancelled(Exception):
    pass


class Watch:
    """Cancels once patience is out, and notes the longest that a cancellation could have had to wait."""

    def __init__(self, patience):
        self.patience, self.longest_gap = patience, 0.0
        self.began = self.last = time.perf_counter()

    def elapsed(self):
        return time.perf_counter() - self.began

    def __call__(self):
        now = time.perf_counter()
        self.longest_gap, self.last = max(self.longest_gap, now - self.last), now
        if now - self.began > self.patience:
            raise Cancelled


def simulated_findings(network, leaves):
    rng, states = np.random.default_rng(0), {}
    for variable in map(network.__getitem__, network.parents_first):
        row = variable.table[tuple(states[parent] for parent in variable.parents)]
        states[variable.name] = rng.choice(len(row), p=row)
    return [
        Finding.result(network[name], network[name].states[states[name]]) for name in rng.permutation(leaves)
    ]


def follow(case, findings, watch):
    """Seconds to the posterior / to the first SDP, and how it ended."""
    times, ending = [], "cancelled"
    try:
        with checked_by(watch):
            verdict = decide(case.enter(*findings))
            times.append(watch.elapsed())
            for assessment in assessments(verdict):
                times.append(watch.elapsed())
                sdp = assessment.sdp
                ending = "exact" if sdp.exact else f"±{50 * (sdp.high - sdp.low):.1f}"
                ending += "" if assessment.finished else "…"
    except TooLarge:
        times.append(watch.elapsed())
        ending = "too wide" if len(times) > 1 else "too wide for a posterior"
    except Cancelled:
        pass
    return " / ".join(f"{seconds:.2f}" for seconds in times[:2]) + f", {ending}"


def measure(name, patience):
    network = read_network(f"pgmpy:{name}")
    target = guess_target(network)
    leaves = [v.name for v in network if not network.children[v.name] and v.name != target]
    case = Case(Setup(network, MostProbableRule(target), tuple(map(Test, leaves))))
    findings, cells, gap = simulated_findings(network, leaves), [], 0.0
    for count in FINDINGS:
        watch = Watch(patience)
        cells.append(follow(case, findings[:count], watch))
        gap = max(gap, watch.longest_gap)
    peak = (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )
    return f"| {name} | {len(network)} | {len(leaves)} | {' | '.join(cells)} | {peak:.0f} | {gap:.2f} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(pgmpy_networks()))
    parser.add_argument("--patience", type=float, default=6, help="seconds before a run is cancelled")
    options = parser.parse_args()
    # A process for each network, so that each has its own peak of memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in options.names:
            print(pool.submit(measure, name, options.patience).result(), flush=True)


if __name__ == "__main__":
    main()
