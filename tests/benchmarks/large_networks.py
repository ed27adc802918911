"""Every network that pgmpy ships, with its leaves as tests: how soon each answer comes, and in what memory.

uv run python tests/benchmarks/large_networks.py [NAME...] [--patience SECONDS]
"""

import argparse
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from memory import peak_megabytes
from setups import bare_setup

from workup.advice.assessment import assessments
from workup.advice.decision import decide
from workup.casework.case import Case
from workup.formats.networks import pgmpy_networks
from workup.inference.cancelling import checked_by
from workup.model.errors import TooLarge
from workup.model.findings import Finding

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
        row = variable.cpt[tuple(states[parent] for parent in variable.parents)]
        states[variable.name] = rng.choice(len(row), p=row)
    return [
        Finding.result(network[name], network[name].states[states[name]]) for name in rng.permutation(leaves)
    ]


def precision(sdp):
    if not sdp:
        return "no SDP"
    return "exact" if sdp.exact else f"±{50 * (sdp.high - sdp.low):.1f}"


def follow(case, findings, watch):
    """Seconds to the posterior / to the first SDP, and how it ended."""
    times, ending = [], "cancelled"
    try:
        with checked_by(watch):
            current = decide(case.enter(*findings))
            times.append(watch.elapsed())
            for assessment in assessments(current, partial=True):
                times.append(watch.elapsed())
                ending = precision(assessment.sdp) + ("" if assessment.finished else "…")
    except TooLarge:
        times.append(watch.elapsed())
        ending = "too wide" if len(times) > 1 else "too wide for a posterior"
    except Cancelled:
        pass
    return " / ".join(f"{seconds:.2f}" for seconds in times[:2]) + f", {ending}"


def measure(name, patience):
    case = Case(bare_setup(name))
    network, leaves = case.setup.network, case.remaining
    findings, cells, gap = simulated_findings(network, leaves), [], 0.0
    for count in FINDINGS:
        watch = Watch(patience)
        cells.append(follow(case, findings[:count], watch))
        gap = max(gap, watch.longest_gap)
    peak = peak_megabytes()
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
