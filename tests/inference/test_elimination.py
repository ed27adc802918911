import math
import os
import random
from itertools import product

import numpy as np
import pytest

from brute_force import distribution, grouped, mass, worlds
from random_cases import random_case
from small_cases import binary
from workup import TooLarge, to_pgmpy
from workup.formats.networks import read_network
from workup.inference.cancelling import checked_by
from workup.inference.compiled_factors import Arithmetic
from workup.inference.engine import Inference
from workup.inference.partial_results import NOT_DONE
from workup.model.findings import Finding
from workup.model.network import Network

each_seed = pytest.mark.parametrize("seed", range(int(os.environ.get("WORKUP_SEEDS", "60"))))


def listed(network, some, name):
    return [distribution(some, name).get(state, 0) for state in network[name].states]


@each_seed
def test_marginals_and_the_chance_of_the_findings(seed):
    case = random_case(seed)
    network, truth = case.setup.network, worlds(case.setup.network, case.findings)
    assert Inference(network, case.findings).log_evidence == pytest.approx(math.log(mass(truth)))
    for name, marginal in (
        Inference(network, case.findings).marginals([variable.name for variable in network]).items()
    ):
        assert marginal == pytest.approx(listed(network, truth, name), rel=1e-10, abs=0)


@each_seed
@pytest.mark.parametrize("arithmetic", [Arithmetic.DOUBLE, Arithmetic.LOGS])
def test_the_batched_solver(seed, arithmetic, monkeypatch):
    if seed % 2:
        monkeypatch.setattr("workup.inference.fusing._MOST_RESULTS", 2)  # small networks would fuse whole
    case = random_case(seed)
    network, tests, losses = case.setup.network, case.remaining, case.setup.losses
    truth = grouped(worlds(network, case.findings), tests)
    futures = list(product(*(range(network.sizes[test]) for test in tests)))
    results = np.array(futures, dtype=np.uint8).T
    beliefs, log_evidence = case.inference.over_futures(losses.scopes, tests).solve(results, arithmetic)
    for future, belief, log_chance in zip(futures, beliefs.T, log_evidence, strict=True):
        group = truth[tuple(network[test].states[i] for test, i in zip(tests, future, strict=True))]
        assert math.exp(log_chance) == pytest.approx(mass(group), rel=1e-10, abs=0)
        expected = [p for target in losses.targets for p in listed(network, group, target)]
        assert belief == pytest.approx(expected, rel=1e-10, abs=0)


@each_seed
def test_cases_with_results_for_some_tests(seed):
    case, rng = random_case(seed), np.random.default_rng(seed)
    network, tests, losses = case.setup.network, case.remaining, case.setup.losses
    results = rng.integers(NOT_DONE, [network.sizes[test] for test in tests], (12, len(tests)))
    beliefs, _ = case.inference.over_partial_results(losses.scopes, tests).solve(results)
    for row, belief in zip(results, beliefs.T, strict=True):
        known = {test: network[test].states[i] for test, i in zip(tests, row, strict=True) if i != NOT_DONE}
        group = [(world, p) for world, p in worlds(network, case.findings) if known.items() <= world.items()]
        assert belief == pytest.approx(
            [p for target in losses.targets for p in listed(network, group, target)]
        )


@pytest.mark.parametrize("name", ["asia", "child", "alarm", "win95pts", "hepar2"])
def test_marginals_agree_with_pgmpy(name):
    from pgmpy.inference import VariableElimination

    network, rng, patient = read_network(f"pgmpy:{name}"), random.Random(name), {}
    for variable in map(network.__getitem__, network.parents_first):
        row = variable.cpt[tuple(network[p].index_of(patient[p]) for p in variable.parents)]
        patient[variable.name] = rng.choices(variable.states, row)[0]
    names = rng.sample(list(patient), 4 + len(patient) // 4)
    asked, evidence = names[:4], {seen: patient[seen] for seen in names[4:]}
    ours = Inference(network, [Finding.result(network[n], s) for n, s in evidence.items()]).marginals(asked)
    theirs = VariableElimination(to_pgmpy(network))
    for one in asked:
        assert ours[one] == pytest.approx(
            theirs.query([one], evidence, show_progress=False).values, abs=1e-10
        )


def test_a_network_too_wide_is_refused_before_any_work():
    roots = [binary(f"R{i}", 0.5) for i in range(40)]
    pairs = [
        binary(f"{i}-{j}", [[0.1, 0.2], [0.3, 0.4]], [f"R{i}", f"R{j}"]) for i in range(40) for j in range(i)
    ]
    with pytest.raises(TooLarge, match="too wide"):
        Inference(Network([*roots, *pairs]), [Finding.result(pair, "+") for pair in pairs]).marginals(["R0"])


def test_work_is_cancelled_only_within_the_block():
    def cancel():
        raise InterruptedError

    network = Network([binary("D", 0.3)])
    with checked_by(cancel), pytest.raises(InterruptedError):
        Inference(network, []).marginals(["D"])
    assert Inference(network, []).marginals(["D"])["D"] == pytest.approx([0.3, 0.7])
