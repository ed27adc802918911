"""Writing a network for other programs. Each file is read back before it is saved."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from workup.formats.files import UnwritableFile, naming_file, refuse_to_overwrite, write_atomically
from workup.formats.issued import refuse_part_of_issued
from workup.formats.limits import NETWORK_BYTES, check_bytes
from workup.formats.model_file import is_bundled
from workup.formats.networks import READERS
from workup.formats.writers.bif import write_bif, write_xmlbif
from workup.formats.writers.export import Export
from workup.formats.writers.net import write_net
from workup.formats.writers.xdsl import write_xdsl
from workup.model import about
from workup.model.arrays import Floats
from workup.model.labels import remark_on
from workup.model.network import Network
from workup.model.noise import denoised_network
from workup.model.repairs import without_repairs
from workup.model.roles import Roles
from workup.model.setup import Setup


class Format(NamedTuple):
    title: str
    write: Callable[[Network], Export]
    left_behind: str = ""
    """What it cannot hold of a setup, if it holds the diagnostic roles."""


FORMATS = {
    ".xdsl": Format("XDSL, for GeNIe", write_xdsl, "rule, stop rules, shared costs, harms and needs"),
    ".net": Format("NET, for Hugin and SamIam", write_net, "rule, costs and stop rules"),
    ".bif": Format("BIF", write_bif),
    **dict.fromkeys((".xml", ".xmlbif", ".bifxml"), Format("XMLBIF, for pyAgrum and pgmpy", write_xmlbif)),
}
FOR_PYAGRUM = ".bifxml"
"""The one extension under which pyAgrum reads every Bayesian network, and in double precision."""
EXPORT_KINDS = {extension: FORMATS[extension].title for extension in (".xdsl", ".net", ".bif", FOR_PYAGRUM)}
"""One extension for each format."""


def export_network(network: Network, path: str | Path) -> tuple[str, ...]:
    """In the format of the extension. Returns a sentence for each way in which the file differs."""
    path = Path(path)
    kind, repairs, network = _format_of(path), _on_repairs(network), without_repairs(network)
    refuse_part_of_issued(path)
    with naming_file(path, UnwritableFile):
        if is_bundled(path):
            raise UnwritableFile("This folder holds Workup's examples. Choose another.")
        content, meant, remarks = kind.write(denoised_network(network))
        check_bytes(len(content), NETWORK_BYTES, "The file would be larger")
        _check(meant, READERS[path.suffix.lower()](content))
    write_atomically(path, content)
    return (*_on_other_programs(network, path.suffix.lower()), *remarks, *_on_hidden(network), *repairs)


def export_setup(setup: Setup, path: str | Path) -> tuple[str, ...]:
    """Writes the setup's network, with its conditions and tests where the format has a place for them."""
    if setup.network_source:
        refuse_to_overwrite(setup.network_source, Path(path), "network")
    network, guideline = setup.network, " So is its guideline." * bool(setup.guideline)
    if not (left_behind := _format_of(Path(path)).left_behind):
        said = "Only the network is written. The setup's rule, tests, costs and stop rules are left behind."
        return (*export_network(network, path), said + guideline)
    title, comment = network.name or setup.title, network.comment or about.description(setup)
    with_roles = Network(network, title, network.utilities, _roles(setup), comment=comment)
    said = f"The conditions and tests are marked as such. The setup's {left_behind} are left behind."
    return (*export_network(with_roles, path), said + guideline)


def _format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise UnwritableFile(f"{path}: The name must end in one of: {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]


def _roles(setup: Setup) -> Roles:
    faulty: dict[str, set[str]] = {}
    for condition in setup.conditions:
        faulty.setdefault(condition.variable, set()).update(condition.states)
    faults = []
    for name, states in faulty.items():
        every = setup.network[name].states
        # A rule that weighs every state does not say which of them are faults.
        named = tuple(state for state in every if state in states) if len(states) < len(every) else ()
        faults.append((name, named or dict(setup.network.roles.faults).get(name, ())))
    return Roles(tuple(faults), tuple(test for test in setup.tests if test.name not in setup.repairs))


def _check(meant: Network, read: Network) -> None:
    expected, found = _tables(meant), _tables(read)
    for name, (axes, table) in expected.items():
        if name not in found or found[name][0] != axes or not np.allclose(found[name][1], table, 1e-12, 0):
            raise UnwritableFile(f"{name} would not read back the same, so nothing was written.")


def _tables(network: Network) -> dict[str, tuple[object, Floats]]:
    tables: dict[str, tuple[object, Floats]] = {u.name: (u.parents, u.table) for u in network.utilities}
    return tables | {v.name: ((v.states, v.parents, v.informational_parents), v.cpt) for v in network}


def _on_other_programs(network: Network, extension: str) -> list[str]:
    """Names the programs that would misread or refuse this file, and what to give them instead."""
    if network.utilities or any(variable.decision for variable in network):
        return ["pyAgrum, pgmpy and SamIam cannot read an influence diagram in this format."]
    instead = f"For pyAgrum, export as XMLBIF ({FOR_PYAGRUM})"
    if extension == ".xdsl" and any(len(variable.parents) > 1 for variable in network):
        return [f"{instead}: it reads XDSL with the parents reversed, and gives wrong probabilities."]
    constant = (v.label for v in network if len(v.states) == 1 and extension in (".net", ".bif"))
    return remark_on(instead + ". In this format it refuses a variable with only one state: {}.", constant)


def _on_repairs(network: Network) -> list[str]:
    labels = (network[name].label for name in network.repairs)
    return remark_on("Repairs belong to the setup, and are left behind: {}.", labels)


def _on_hidden(network: Network) -> list[str]:
    remarks = remark_on(
        "The hidden patient types are written as {}, which other programs show like any variable. "
        "Leave it unobserved: it is how the tests depend on the diagnosis and on each other.",
        (f"“{name}”" for name in network.latent),
    )
    if helpers := len(network) - len(network.visible) - len(network.latent):
        remarks.append(
            f"The helper variables that keep large tables small are written too, {helpers} in all."
        )
    return remarks
