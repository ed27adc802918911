"""d-separation, tested as separation in the moralised ancestral graph (Lauritzen et al. 1990)."""

from collections.abc import Iterable, Sequence, Set

from workup.model.findings import Finding, observed_states
from workup.model.network import Network, Variable


def d_connected_tests(
    network: Network,
    findings: Sequence[Finding],
    targets: Sequence[str],
    tests: Sequence[str],
    observed: Set[str],
) -> tuple[str, ...]:
    """Tests with a path to a target, given the findings and any results of `observed`.

    The graph holds all tests at once, since one can open a path for another.
    """
    component = _components(network, findings, [*targets, *tests, *observed], observed)
    reached = {component[target] for target in targets if target in component}
    return tuple(test for test in tests if component.get(test) in reached)


def independent_blocks(
    network: Network, findings: Sequence[Finding], target: str, tests: Sequence[str]
) -> list[tuple[str, ...]]:
    """The tests in groups that are d-separated from each other by the target."""
    component = _components(network, findings, [target, *tests], [target])
    blocks: dict[str, list[str]] = {}
    for test in tests:
        blocks.setdefault(component.get(test, test), []).append(test)
    return [tuple(block) for block in blocks.values()]


def requisite(network: Network, findings: Sequence[Finding], names: Sequence[str]) -> list[Variable]:
    """The variables whose tables can affect the posterior of `names`: neither barren nor d-separated."""
    component = _components(network, findings, names, ())
    reached = {component[name] for name in names if name in component}
    return [
        variable
        for variable in network.ancestral([*names, *(finding.variable for finding in findings)])
        if any(component.get(name) in reached for name in (*variable.parents, variable.name))
    ]


def _components(
    network: Network, findings: Sequence[Finding], names: Sequence[str], removed: Iterable[str]
) -> dict[str, str]:
    """Each variable's component of the moralised ancestral graph, less ordinary results and `removed`."""
    blocked = {*removed, *observed_states(findings)}
    variables = network.ancestral([*names, *(finding.variable for finding in findings)])
    leader = {variable.name: variable.name for variable in variables if variable.name not in blocked}

    def find(name: str) -> str:
        while leader[name] != name:
            leader[name] = leader[leader[name]]
            name = leader[name]
        return name

    for variable in variables:
        family = [name for name in (*variable.parents, variable.name) if name in leader]
        for name in family[1:]:
            leader[find(name)] = find(family[0])
    return {name: find(name) for name in leader}
