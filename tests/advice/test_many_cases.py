"""Cases that are assessed together get what each gets alone."""

import random
from dataclasses import replace

import pytest

from brute_force import worlds
from random_cases import random_case
from small_cases import case_of, sign
from workup.advice.assessment import assess
from workup.advice.criteria import CRITERIA
from workup.advice.decision import decide
from workup.advice.limits import Limits
from workup.advice.many_cases import Assessor
from workup.advice.preposterior import Preposterior
from workup.casework.case import Case
from workup.inference.possibility import is_possible
from workup.model.findings import Finding
from workup.model.rules import LossRule
from workup.reports.batch_table import BatchTable
from workup.tables.table import Row, Table


def unpriced_setup(seed):
    """With any stop rule that needs no plan."""
    rng = random.Random(seed)
    while isinstance((setup := random_case(rng.randrange(10**6)).setup).rule, LossRule) or not setup.tests:
        pass
    tests = tuple(replace(t, harm=rng.choice([0, 0, 2]), ask_first=rng.random() < 0.15) for t in setup.tests)
    stop = replace(setup.stop, loss_per_cost=None, rule=rng.choice(["sdp", "sdp", "posterior"]))
    return replace(setup, tests=tests, stop=stop)


def random_results(setup, seed, count):
    """Mostly possible ones, with gaps. Up to one variable that is no test has findings too."""
    rng, network = random.Random(seed), setup.network
    others = [variable.name for variable in network if variable.name not in setup.tests_by_name]
    names, possible = [*setup.tests_by_name, *others[: seed % 2]], worlds(network, [])
    for _ in range(count):
        world = rng.choice(possible)[0]
        if rng.random() < 0.2:
            world = {name: rng.choice(network[name].states) for name in names}
        yield {name: world[name] if rng.random() < 0.5 else "" for name in names}


def top_only(assessment):
    return replace(assessment, tests=() if assessment.stop else assessment.tests[:1])


def assert_same(found, expected, path=()):
    if isinstance(expected, dict):
        assert list(found) == list(expected), path
        for key in expected:
            assert_same(found[key], expected[key], (*path, key))
    elif isinstance(expected, list | tuple):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_same(*pair, (*path, index))
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, abs=1e-11), path
    else:
        assert found == expected, path


ON_A_BOUNDARY = 1280, 1423, 1444
"""Seeds with a probability midway between two thresholds, or just rare, up to rounding error."""


@pytest.mark.parametrize("seed", [*range(100), *ON_A_BOUNDARY])
def test_assessments_equal_those_of_each_case_alone(seed):
    setup, criterion = unpriced_setup(seed), list(CRITERIA)[seed // 2 % len(CRITERIA)]
    findings = {
        key: tuple(Finding.result(setup.network[name], state) for name, state in results.items() if state)
        for key, results in enumerate(random_results(setup, seed, 30))
    }
    together = dict(Assessor(setup, criterion).assess(findings))
    possible = {key for key, own in findings.items() if is_possible(setup.network, own)}
    assert set(together) <= possible
    for key in possible - set(together):
        assert Preposterior(decide(Case(setup).enter(*findings[key]))).objective.can_fall_short
    for key, found in together.items():
        alone = assess(Case(setup).enter(*findings[key]), criterion)
        assert_same(found.to_dict(), top_only(alone).to_dict())
        assert (found.sdp.value == 1) == (alone.sdp.value == 1)


@pytest.mark.parametrize("seed", range(100, 130))
def test_a_table_gets_the_advice_of_its_rows_one_by_one(seed, monkeypatch):
    monkeypatch.setattr("workup.evaluation.batch._ROWS_AT_ONCE", 25)
    monkeypatch.setattr("workup.advice.many_cases._ENTRIES_AT_ONCE", 300)
    setup = unpriced_setup(seed)
    results = list(random_results(setup, seed, 40))
    rows = [Row(number, tuple(one.values())) for number, one in enumerate(results, 2)]
    rows[3] = replace(rows[3], fault="It has too many cells.")
    rows[7] = replace(rows[7], cells=("nonsense", *rows[7].cells[1:]))
    batch = BatchTable(setup, Table("rows", tuple(results[0]), tuple(rows)), limits=Limits(case_futures=8))
    alone = [one for row in rows for one in batch.advice(only=row.number)]
    assert_same([batch.cells(one) for one in batch.advice()], [batch.cells(one) for one in alone])
    assert alone[3].problem == "It has too many cells."


def test_many_futures_are_summed_as_few_are():
    case = case_of(0.4, [sign(f"T{i}", 0.6 + i / 40, 0.3) for i in range(12)])
    network = case.setup.network
    findings = {i: tuple(Finding.result(network[f"T{j}"], "+-"[j % 2]) for j in range(i)) for i in range(6)}
    together = dict(Assessor(case.setup, "ec2").assess(findings))
    for key, own in findings.items():
        alone = assess(case.enter(*own), "ec2")
        assert_same(together[key].to_dict(), top_only(alone).to_dict())
