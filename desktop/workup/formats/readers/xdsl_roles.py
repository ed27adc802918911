"""GeNIe's diagnostic extensions: faults, observations and what they cost."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from workup.formats.readers.xml_tree import numbers_in
from workup.model.errors import InvalidNetwork
from workup.model.labels import first_few
from workup.model.roles import Roles, Test

_CHANCE = {"cpt", "deterministic", "noisymax"}


def read_roles(
    root: Element, nodes: Mapping[str, Element], displays: Mapping[str, Element], remarks: list[str]
) -> Roles:
    """Adds to `remarks`. The attribute `target="true"` only steers GeNIe's inference, and marks no fault."""
    kinds = {name: node.get("diagtype", "auxiliary").lower() for name, node in nodes.items()}
    faults = [name for name in nodes if kinds[name] in ("target", "fault") and nodes[name].tag in _CHANCE]
    observed = [name for name in nodes if kinds[name] == "observation" and nodes[name].tag in _CHANCE]
    placed = {*faults, *observed}
    if others := [name for name in nodes if kinds[name] != "auxiliary" and name not in placed]:
        remarks.append(
            f"The diagnostic role of {first_few(others)} is left out: it is no fault or observation."
        )
    if unranked := [name for name in observed if not _flag(nodes[name], "ranked", "mandatory")]:
        remarks.append(
            f"Observations that GeNIe does not rank are tests all the same: {first_few(unranked)}."
        )
    if preset := [name for name, node in nodes.items() if _states_with(node, "default")]:
        remarks.append(f"The default state of {first_few(preset)} is not entered as a finding.")
    costs = _costs(root, nodes, observed, remarks)
    tests = (
        Test(
            name,
            costs.get(name, Test.cost),
            ask_first=_flag(nodes[name], "mandatory"),
            question=_question(displays.get(name)),
        )
        for name in observed
    )
    return Roles(tuple((name, _states_with(nodes[name], "fault")) for name in faults), tuple(tests))


def _flag(element: Element, *attributes: str) -> bool:
    return any(element.get(attribute, "").lower() in ("true", "1") for attribute in attributes)


def _states_with(node: Element, flag: str) -> tuple[str, ...]:
    return tuple(state.get("id", "") for state in node.iterfind("state") if _flag(state, flag))


def _question(display: Element | None) -> str:
    return "" if display is None else " ".join(display.findtext("question", "").replace("\\n", " ").split())


def _costs(
    root: Element, nodes: Mapping[str, Element], observed: list[str], remarks: list[str]
) -> dict[str, float]:
    given: dict[str, Element] = {}
    for entry in root.iterfind("observationcost/node"):
        if (name := entry.get("id", "")) not in nodes:
            raise InvalidNetwork(f"There is an observation cost for “{name}”, which is not a node.")
        if name in given:
            raise InvalidNetwork(f"{name} has more than one observation cost.")
        given[name] = entry
    if not given:
        return {}
    tests = set(observed)
    costs = {
        name: float(numbers_in(entry, "cost", name, []))
        for name, entry in given.items()
        if name in tests and not entry.findtext("parents", "").strip()
    }
    default = f"{Test.cost:g}"
    if graph := [name for name in given if name in tests and name not in costs]:
        remarks.append(
            f"The cost of {first_few(graph)} depends on other nodes, and is taken as {default} instead."
        )
    if missing := [name for name in observed if name not in given]:
        remarks.append(f"The file gives no cost for {first_few(missing)}, so it is taken as {default}.")
    if groups := [name for name in given if name not in tests]:
        remarks.append(f"The cost of {first_few(groups)} is left out, as only observations have costs here.")
    if negative := [name for name, cost in costs.items() if cost < 0]:
        remarks.append(f"The negative cost of {first_few(negative)} is taken as 0.")
    return {name: max(cost, 0.0) for name, cost in costs.items()}
