import math

import numpy as np
import pytest

from random_cases import random_case
from small_cases import binary, case_of, signs, with_results
from workup import TooLarge
from workup.advice.decision import decide
from workup.advice.preposterior import Preposterior
from workup.casework.case import Case
from workup.formats.networks import read_network
from workup.inference.engine import Inference
from workup.inference.factors import case_factors
from workup.inference.wide import WideElimination
from workup.model.findings import Finding
from workup.model.network import Network
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup


def wide(network, findings, queries=(), joint_with=()):
    asked = [name for scope in (*queries, joint_with) for name in scope]
    return WideElimination(case_factors(network, findings, asked), network.sizes, queries, joint_with)


@pytest.mark.parametrize("seed", range(60))
def test_contractions_agree_with_buckets(seed):
    case, rng = random_case(seed), np.random.default_rng(seed)
    network = case.setup.network
    names = [variable.name for variable in network]
    queries = [*((name,) for name in names), tuple(rng.choice(names, 2, replace=False).tolist())]
    joint_with = tuple(rng.choice(names, seed % 3, replace=False).tolist())
    found, buckets = (
        wide(network, case.findings, queries, joint_with),
        case.inference.eliminate(queries, joint_with),
    )
    assert found.log_evidence == pytest.approx(buckets.log_evidence, abs=1e-10)
    for joint, expected in zip(found.joints(), buckets.joints(), strict=True):
        assert joint == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("observed", [["A", "B"], ["B", "C"]])
def test_impossible_findings_have_no_chance(observed):
    network = Network([binary("A", 0.5), binary("B", [1, 0], ["A"]), binary("C", [1, 0], ["A"])])
    findings = [Finding.result(network[name], state) for name, state in zip(observed, "+-", strict=True)]
    assert wide(network, findings).log_evidence == -math.inf


def test_what_could_underflow_is_refused():
    case = with_results(case_of(0.5, signs(4, 0.5, 1e-200)), [(f"T{i}", "+") for i in range(4)])
    with pytest.raises(TooLarge, match="improbable"):
        wide(case.setup.network, case.findings, [("D",)])


@pytest.mark.parametrize("count", [0, 22])
def test_munin1_gets_its_posterior_and_each_result(count):
    network, target = read_network("pgmpy:munin1"), "DIFFN_SEV"
    patient, rng = {}, np.random.default_rng(1)
    for variable in map(network.__getitem__, network.parents_first):
        row = variable.cpt[tuple(patient[parent] for parent in variable.parents)]
        patient[variable.name] = rng.choice(len(row), p=row)
    leaves = [variable for variable in network if not network.children[variable.name]]
    findings = [Finding.result(leaf, leaf.states[patient[leaf.name]]) for leaf in leaves]
    setup = Setup(network, MostProbableRule(target), tuple(Test(leaf.name) for leaf in leaves))
    case, test = Case(setup, tuple(findings[:count])), leaves[count].name
    with pytest.raises(TooLarge):
        case.inference.eliminate([(name,) for name in case.remaining])
    preposterior = Preposterior(decide(case))
    after = Inference(network, findings[: count + 1]).marginals([target])[target]
    assert preposterior.beliefs[:, preposterior.columns[test]][:, patient[test]] == pytest.approx(after, 1e-9)
