"""Ambiguity groups (Simpson and Sheppard 1994): diagnoses under which the tests have one joint distribution.

Joint distributions are compared by a randomised identity test. Each test gets a random likelihood, and two
diagnoses keep the ratio of their probabilities only if no combination of results tells them apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.casework.case import Case
from workup.inference.d_separation import d_connected_tests, independent_blocks
from workup.model.arrays import LEAST_POSSIBLE, Floats, Indices
from workup.model.errors import MissingDecision, TooLarge
from workup.model.findings import Finding
from workup.model.setup import Setup

_SAME = 1e-9
"""Probabilities, or their logarithms, that are this close count as equal."""
_TRIED_FIRST = 3
"""A few tests tell most diagnoses apart, and need only a narrow elimination."""


def leading_group(current: CurrentDecision) -> dict[str, float] | None:
    """The likeliest diagnosis and the possible ones that no test or repair that is left tells from it.

    The likeliest comes first. None if it stands alone, or if the case is fixed.
    """
    case, name = current.case, current.case.setup.diagnosis
    if name is None or case.fixed_by:
        return None
    network, chances = case.setup.network, np.fromiter(current.differential.values(), float)
    leader, group, indirect = int(chances.argmax()), np.flatnonzero(chances > LEAST_POSSIBLE), []
    for test in case.steps_left:
        if len(group) == 1:
            return None
        variable = network[test]
        if variable.parents == (name,) and not network.children[test]:
            group = group[np.abs(variable.cpt[group] - variable.cpt[leader]).max(axis=1) <= _SAME]
        else:
            indirect.append(test)
    if len(group) > 1 and indirect:
        connected = d_connected_tests(network, case.findings, [name], indirect, frozenset())
        for tests in dict.fromkeys([connected[:_TRIED_FIRST], connected]):
            if len(group) > 1 and tests:
                try:
                    shifts = _log_shifts(case, name, tests, np.random.default_rng(0))
                except TooLarge:
                    return None  # a group is named only where it is certain
                group = group[np.abs(shifts[group] - shifts[leader]) <= _SAME]
    states, ranked = network[name].states, sorted(group.tolist(), key=lambda index: -chances[index])
    return {states[index]: float(chances[index]) for index in ranked} if len(group) > 1 else None


def _log_shifts(case: Case, name: str, tests: Sequence[str], rng: np.random.Generator) -> Floats:
    """How each diagnosis's log probability differs between two sets of random likelihoods on the tests."""
    sizes = case.setup.network.sizes

    def log_posterior() -> Floats:
        findings = (Finding(test, tuple(rng.uniform(0.5, 1.5, sizes[test]).tolist())) for test in tests)
        posterior = case.inference.given(*findings).marginals([name])[name]
        return np.asarray(np.log(np.maximum(posterior, np.finfo(float).tiny)))

    return log_posterior() - log_posterior()


@dataclass(frozen=True)
class Isolation:
    """How well all of a model's tests together tell its diagnoses apart."""

    groups: tuple[tuple[str, ...], ...]
    """Those of two or more diagnoses, in the model's order."""
    share: float
    """The prior probability of the diagnoses that stand alone."""
    class_share: float | None
    """The same for those whose group lies in one class, such as a replaceable unit. None without classes."""
    redundant: tuple[str, ...]
    """Tests that can all be left out together, with no change to what the whole work-up shows."""
    tests_can_err: bool
    """Whether some test with a bearing can give more than one result under one diagnosis."""
    with_repairs: tuple[tuple[str, ...], ...] | None = None
    """The `groups` that are left once the repairs count as tests too. None without repairs."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "groups": [list(group) for group in self.groups],
            "isolation": self.share,
            "class_isolation": self.class_share,
            "redundant_tests": list(self.redundant),
        } | ({} if self.with_repairs is None else {"groups_with_repairs": list(map(list, self.with_repairs))})


def isolation(setup: Setup) -> Isolation | None:
    """None if the model has no competing diagnoses, or its tests cannot be weighed all together."""
    if (name := setup.diagnosis) is None:
        return None
    case, rng = Case(setup), np.random.default_rng(0)
    try:
        priors = case.inference.marginals([name])[name]
        possible = np.flatnonzero(priors > LEAST_POSSIBLE)
        groups = _groups(case, name, case.remaining, possible, rng)
        with_repairs = _groups(case, name, case.steps_left, possible, rng) if setup.repairs else None
        redundant, tests_can_err = _redundant(case, name, possible)
    except (TooLarge, MissingDecision):
        return None
    states = setup.network[name].states

    def named(some: list[list[int]]) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(states[index] for index in group) for group in some)

    def share_outside(some: list[list[int]]) -> float:
        outside = np.delete(priors, [index for group in some for index in group])
        return float(outside.sum() / priors.sum())

    classes = setup.classes
    return Isolation(
        groups=named(groups),
        share=share_outside(groups),
        class_share=share_outside([g for g in groups if len({classes[states[i]] for i in g}) > 1])
        if classes
        else None,
        redundant=redundant,
        tests_can_err=tests_can_err,
        with_repairs=None if with_repairs is None else named(with_repairs),
    )


def _groups(
    case: Case, name: str, tests: Sequence[str], possible: Indices, rng: np.random.Generator
) -> list[list[int]]:
    """The sets of two or more diagnoses that these tests do not tell apart."""
    # One comparison would now and then match two of thousands of diagnoses by chance.
    keys = [_clusters(_log_shifts(case, name, tests, rng)[possible]) for _ in range(2)]
    members: dict[tuple[int, ...], list[int]] = {}
    for index, key in zip(possible.tolist(), np.transpose(keys).tolist(), strict=True):
        members.setdefault(tuple(key), []).append(index)
    return [group for group in members.values() if len(group) > 1]


def _clusters(values: Floats) -> Indices:
    """A number for each value, shared by those that count as equal."""
    order, numbers = np.argsort(values), np.empty(len(values), dtype=np.intp)
    numbers[order] = np.cumsum(np.diff(values[order], prepend=-np.inf) > _SAME)
    return numbers


def _redundant(case: Case, name: str, possible: Indices) -> tuple[tuple[str, ...], bool]:
    """The redundant tests, and whether any of the others can err.

    A test is redundant if it has no bearing, or if it never errs and its result follows from others that
    never do. One that can err is never redundant to another, since their errors are independent.
    """
    setup, tests, can_err = case.setup, case.remaining, False
    if not tests:
        return (), False
    network = setup.network
    needed = {need.variable for needs in setup.prerequisites.values() for need in needs}
    alone = {block[0] for block in independent_blocks(network, (), name, tests) if len(block) == 1}
    found = set(tests) - set(d_connected_tests(network, (), [name], tests, frozenset()))
    results: dict[str, Indices] = {}
    for test, joint in zip(tests, case.inference.joints([(test,) for test in tests], (name,)), strict=True):
        given = joint[:, possible] / joint[:, possible].sum(axis=0)
        if test in alone and np.ptp(given, axis=1).max() <= _SAME:
            found.add(test)
        elif given.max(axis=0).min() < 1 - _SAME:
            can_err |= test not in found
        elif test not in setup.prerequisites:
            results[test] = given.argmax(axis=0)
    # A diagnosis's signature is a sum of random numbers, so that a test is taken out by one subtraction.
    rng = np.random.default_rng(0)
    terms = {test: rng.integers(1 << 48, size=network.sizes[test])[shown] for test, shown in results.items()}
    signatures = sum(terms.values(), np.zeros(len(possible), dtype=np.int64))
    distinct = len(np.unique(signatures))
    cheapest_first = sorted(terms, key=lambda test: setup.cost([test]) + setup.test(test).harm)
    for test in reversed(cheapest_first):
        if test not in needed and len(np.unique(signatures - terms[test])) == distinct:
            signatures -= terms[test]
            found.add(test)
    return setup.in_order(found - needed), can_err
