import os
import random

import pytest

from brute_force import worlds
from random_cases import random_finding, random_network
from small_cases import binary, case_of, sign
from workup import ImpossibleFindings
from workup.inference.possibility import require_possible


def test_exactly_the_impossible_is_refused_and_no_named_finding_can_be_dropped():
    sizes = set()
    for seed in range(int(os.environ.get("WORKUP_SEEDS", "200"))):
        rng = random.Random(seed)
        network = random_network(rng)
        findings = [random_finding(rng, v, rng.choice(v.states)) for v in network if rng.random() < 0.7]
        if worlds(network, findings):
            require_possible(network, findings)
            continue
        with pytest.raises(ImpossibleFindings, match="impossible") as refusal:
            require_possible(network, findings)
        clash = refusal.value.findings
        assert set(clash) <= set(findings)
        assert not worlds(network, clash)
        assert all(worlds(network, set(clash) - {finding}) for finding in clash)
        assert all(f"{finding.variable} = " in str(refusal.value) for finding in clash)
        sizes.add(len(clash))
    assert {1, 2, 3} <= sizes


def test_a_clash_far_from_the_target_counts():
    case = case_of(0.5, [sign("T", 0.9, 0.1), binary("A", 0.5), binary("B", [1, 0], ["A"])])
    with pytest.raises(ImpossibleFindings, match=r"network: A = \+; B = -\."):
        case.observe("A", "+").observe("T", "+").observe("B", "-")
