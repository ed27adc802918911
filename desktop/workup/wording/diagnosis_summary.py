"""What a table of diagnoses was read as, one diagnosis to a row."""

from collections.abc import Sequence

import numpy as np

from workup.advice.ambiguity import Isolation
from workup.model.repairs import fixes_of
from workup.model.setup import Setup
from workup.wording.building import with_chance
from workup.wording.names import means_absent
from workup.wording.numbers import counted, level, percent

_MOST_TYPICAL = 4
_PASSES = ("0", "pass")
_SHOWS = ("1", "yes", "fail")


def size_headline(setup: Setup) -> str:
    """As in "200 diagnoses and 328 tests"."""
    assert setup.diagnosis
    count, tests = setup.network.sizes[setup.diagnosis], len(setup.tests) - len(setup.repairs)
    if not setup.repairs:
        return f"{count:,} diagnoses and {counted(tests, 'test')}"
    between = f", {counted(tests, 'test')}" * bool(tests)
    return f"{count:,} faults{between} and {counted(len(setup.repairs), 'repair')}"


def summary_of_diagnoses(setup: Setup, found: Isolation | None) -> tuple[list[str], list[list[str]]]:
    """Headings and rows. A column that would be empty is left out."""
    assert setup.diagnosis
    network, root = setup.network, setup.network[setup.diagnosis]
    target = setup.class_variable or root
    priors = network[root.parents[0]].cpt @ root.cpt if root.parents else root.cpt
    groups = {name: str(i) for i, group in enumerate(found.groups if found else (), 1) for name in group}
    watched = [one for one in setup.must_not_miss if one.condition.variable == root.name]
    levels = {name: level(one.level) for one in watched for name in one.condition.states}
    classes = {name: target.label_of(one) for name, one in setup.classes.items()}
    columns = [
        (root.label, list(root.state_labels)),
        ("Prior", [percent(prior, decimals=1) for prior in priors.tolist()]),
        (target.label, [classes.get(name, "") for name in root.states]),
        ("Repair", _repairs(setup, root.states)),
        ("Warn above", [levels.get(name, "") for name in root.states]),
        ("Group", [groups.get(name, "") for name in root.states]),
        ("Most typical results", _typical_results(setup, root.name)),
    ]
    headings, cells = zip(*(column for column in columns if any(column[1])), strict=True)
    return list(headings), [list(row) for row in zip(*cells, strict=True)]


def _repairs(setup: Setup, causes: Sequence[str]) -> list[str]:
    found: dict[str, list[str]] = {cause: [] for cause in causes}
    for name in setup.repairs:
        for cause, chance in fixes_of(setup.network, name).items():
            found[cause].append(with_chance(setup.network[name].label, chance))
    return ["; ".join(repairs) for repairs in found.values()]


def _typical_results(setup: Setup, diagnosis: str) -> list[str]:
    """For each diagnosis, the results that it gives most often, compared with the others."""
    names, chances = [], []
    for test in (setup.network[one.name] for one in setup.tests if one.name not in setup.repairs):
        for index, result in enumerate(test.state_labels if test.parents == (diagnosis,) else ()):
            is_binary = len(test.states) == 2
            if not (means_absent(result) or (is_binary and result.casefold() in _PASSES)):
                plain = is_binary and result.casefold() in _SHOWS
                names.append(test.label if plain else f"{test.label}: {result}")
                chances.append(test.cpt[:, index])
    if not chances:
        return []
    table = np.array(chances)
    usual, texts = table.mean(axis=1), []
    for own in table.T:
        leading = np.argsort(usual - own, kind="stable")[:_MOST_TYPICAL].tolist()
        typical = (i for i in leading if own[i] > min(usual[i] + 1e-9, 0.5))
        texts.append(", ".join(with_chance(names[i], float(own[i])) for i in typical))
    return texts
