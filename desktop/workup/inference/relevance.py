"""What the graph alone says about which tests matter, and which are independent."""

from collections.abc import Iterable, Sequence

from workup.model.findings import Finding
from workup.model.network import Network


def tests_with_bearing(
    network: Network, findings: Sequence[Finding], targets: Sequence[str], tests: Sequence[str]
) -> tuple[str, ...]:
    """Tests with a path to a target. The graph holds all tests at once: one can open a path for another."""
    component = _components(network, findings, [*targets, *tests], ())
    reached = {component[target] for target in targets if target in component}
    return tuple(test for test in tests if component.get(test) in reached)


def blocks_given(
    network: Network, findings: Sequence[Finding], target: str, tests: Sequence[str]
) -> list[tuple[str, ...]]:
    """The tests in groups that are independent of each other once the target is known."""
    component = _components(network, findings, [target, *tests], [target])
    blocks: dict[str, list[str]] = {}
    for test in tests:
        blocks.setdefault(component.get(test, test), []).append(test)
    return [tuple(block) for block in blocks.values()]


def _components(
    network: Network, findings: Sequence[Finding], names: Sequence[str], removed: Iterable[str]
) -> dict[str, str]:
    """Each variable's component of the moralised ancestral graph, less ordinary results and `removed`."""
    blocked = {*removed, *(f.variable for f in findings if f.state_index is not None)}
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
