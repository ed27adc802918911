"""Munin1 with 20 findings: Workup's posterior and every test's results, beside pyAgrum's posterior alone.

uv run --group benchmark python tests/benchmarks/wide_posterior.py [TARGET]
"""

import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from assess_speed import agrum_engine
from large_networks import simulated_findings
from memory import peak_megabytes
from setups import bare_setup

from workup.advice.decision import decide
from workup.advice.preposterior import Preposterior
from workup.casework.case import Case

FINDINGS = 20


def with_workup(setup, findings):
    began = time.process_time()
    belief = Preposterior(decide(Case(setup).enter(*findings))).current.belief
    return time.process_time() - began, belief


def with_agrum(setup, findings):
    _bn, engine = agrum_engine(setup)
    began = time.process_time()
    engine.setEvidence({finding.variable: finding.state_index for finding in findings})
    belief = engine.posterior(setup.losses.sole_target).tolist()
    return time.process_time() - began, belief


def measure(engine, target):
    setup = bare_setup("munin1", target)
    seconds, belief = engine(setup, simulated_findings(setup.network, list(setup.tests_by_name))[:FINDINGS])
    return seconds, peak_megabytes(), np.array(belief)


def main(target="DIFFN_SEV"):
    # A process for each engine, so that each has its own peak of memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        ours, theirs = (pool.submit(measure, one, target).result() for one in (with_workup, with_agrum))
    print(
        f"Workup {ours[0]:.1f} s and {ours[1]:.0f} MB, pyAgrum {theirs[0]:.1f} s and {theirs[1]:.0f} MB: "
        f"{ours[0] / theirs[0]:.2f} of its CPU; posteriors differ by {np.abs(ours[2] - theirs[2]).max():.0e}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
