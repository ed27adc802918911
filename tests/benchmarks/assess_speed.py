"""Times one whole `assess` after a new finding, beside pyAgrum solving as many futures.

uv run --group benchmark python tests/benchmarks/assess_speed.py [SETUP...] [--criterion plan] [--cpu]
"""

import argparse
import multiprocessing
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from memory import peak_megabytes
from setups import open_setup

from workup.advice.assessment import assessments
from workup.advice.criteria import RANKINGS
from workup.advice.decision import decide
from workup.advice.futures import sample_futures
from workup.advice.preposterior import Preposterior

SETUPS = ["hepar-pbc", "pathfinder-costs"]
FUTURES = 20_000
EARLIER_FINDINGS = 3
AGREEMENT = 1e-6
clock = time.process_time if "--cpu" in sys.argv else time.perf_counter


def simulated_steps(source, count):
    """Pairs of a case with a few findings and its next finding, each from a simulated patient of its own."""
    start = open_setup(source)
    network, rng = start.setup.network, np.random.default_rng(0)
    for _ in range(count):
        patient = {}
        for name in network.parents_first:
            row = network[name].cpt[tuple(patient[parent] for parent in network[name].parents)]
            patient[name] = rng.choice(len(row), p=row)
        names = rng.choice(start.remaining, EARLIER_FINDINGS + 1, replace=False).tolist()
        *earlier, new = [(name, network[name].states[patient[name]]) for name in names]
        case = start
        for finding in earlier:
            case = case.observe(*finding)
        yield case, new


def timed_assess(case, finding, criterion):
    """Seconds until the order is final, and until a plan's figures are in too, as `assess` returns them."""
    began, seconds = clock(), []
    for assessment in assessments(decide(case.observe(*finding)), criterion, FUTURES, interim=False):
        if not assessment.awaits_plan:
            seconds.append(clock() - began)
    return seconds[0], seconds[-1], assessment


def memory_used(source, count, criterion):
    """Runs in a process of its own, which never loads pyAgrum."""
    for case, finding in simulated_steps(source, count):
        timed_assess(case, finding, criterion)
    return peak_megabytes()


def agrum_engine(setup):
    """One junction tree for the whole run, told which posteriors are wanted."""
    import pyagrum

    bn = pyagrum.BayesNet()
    for variable in setup.network:
        bn.add(pyagrum.LabelizedVariable(variable.name, "", list(variable.states)))
    for variable in setup.network:
        # pyAgrum's arrays have the parent that was added last as their first axis.
        for parent in reversed(variable.parents):
            bn.addArc(parent, variable.name)
        bn.cpt(variable.name).fillWith(variable.cpt.reshape(-1).tolist())
    engine = pyagrum.LazyPropagation(bn)
    engine.setNumberOfThreads(1)
    engine.setTargets(set(setup.losses.targets))
    return bn, engine


def timed_agrum(engine, case, sample):
    """Seconds per future, and the largest gap between its posteriors and ours."""
    preposterior = Preposterior(decide(case))
    futures = sample_futures(preposterior, sample + 1, np.random.default_rng(0))
    first, *others = futures.results.T.tolist()
    targets = case.setup.losses.targets
    evidence = {finding.variable: finding.state_index for finding in case.findings}
    engine.setEvidence(evidence | dict(zip(preposterior.relevant_tests, first, strict=True)))
    engine.makeInference()
    # Only values change from here on, and only those that differ, so it keeps its tree and its messages.
    changes = [
        [
            (test, new)
            for test, old, new in zip(preposterior.relevant_tests, before, after, strict=True)
            if old != new
        ]
        for before, after in zip([first, *others], others, strict=False)
    ]
    posteriors = []
    began = clock()
    for changed in changes:
        for test, state in changed:
            engine.chgEvidence(test, state)
        engine.makeInference()
        posteriors.append([engine.posterior(target).tolist() for target in targets])
    seconds = (clock() - began) / sample
    theirs = np.array([np.concatenate(own) for own in posteriors]).T
    return seconds, float(np.abs(theirs - futures.beliefs[:, 1:]).max())


def measure(source, repeats, sample, megabytes, criterion):
    """The two take turns, so that other load on the machine falls on both."""
    _bn, engine = agrum_engine(open_setup(source).setup)
    ours, wholes, theirs, gaps = [], [], [], []
    for case, finding in simulated_steps(source, repeats):
        seconds, whole, assessment = timed_assess(case, finding, criterion)
        if assessment.futures != FUTURES or assessment.sdp.exact:
            continue  # it needed no sample, so there is nothing to compare
        per_future, gap = timed_agrum(engine, assessment.case, sample)
        ours.append(seconds)
        wholes.append(whole)
        theirs.append(per_future * FUTURES)
        gaps.append(gap)
    if not ours:
        sys.exit(f"{source}: no case needed {FUTURES:,} sampled futures.")
    we, they = statistics.median(ours), statistics.median(theirs)
    print(
        f"{Path(source).name}, {len(ours)} cases: Workup {1000 * we:.1f} ms "
        f"({1000 * min(ours):.1f} to {1000 * max(ours):.1f}), pyAgrum {they:.1f} s, {they / we:,.0f} times; "
        f"peak {megabytes:.0f} MB; posteriors differ by {max(gaps):.0e} at most"
    )
    if (whole := statistics.median(wholes)) > we:
        print(f"  with the plan's figures: {1000 * whole:.0f} ms, {they / whole:,.0f} times")
    if not all(gap <= AGREEMENT for gap in gaps):
        sys.exit(f"{source}: the two engines disagree.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "setups",
        nargs="*",
        default=SETUPS,
        metavar="SETUP",
        help="a name in setups/, a file, or example:NAME",
    )
    parser.add_argument("--repeats", type=int, default=21, help="cases to time")
    parser.add_argument("--sample", type=int, default=100, help="futures that pyAgrum solves in each case")
    parser.add_argument("--criterion", choices=RANKINGS, default="ec2", help="`plan` also times the plan")
    parser.add_argument("--cpu", action="store_true", help="count processor time, as on a busy machine")
    options = parser.parse_args()
    # Memory comes first: on Linux a new process starts from its parent's peak.
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        peaks = [
            pool.submit(memory_used, source, options.repeats, options.criterion).result()
            for source in options.setups
        ]
    for source, megabytes in zip(options.setups, peaks, strict=True):
        measure(source, options.repeats, options.sample, megabytes, options.criterion)


if __name__ == "__main__":
    main()
