"""Writing a network for other programs, through pgmpy's writers."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from workup.formats.files import UnwritableFile, naming_file, write_atomically
from workup.formats.limits import MEGABYTE, NETWORK_BYTES
from workup.formats.pgmpy_bridge import require_bayesian, to_pgmpy
from workup.formats.readers.bif import read_bif
from workup.formats.readers.xmlbif import read_xmlbif
from workup.model.errors import TooLarge
from workup.model.labels import tidy
from workup.model.network import Network, Variable

EXPORT_EXTENSIONS = (".bif", ".xmlbif", ".bifxml", ".xml")
"""All but the first are XMLBIF."""

# pgmpy quotes nothing in BIF, so these would end a name or start a comment.
_UNFIT_FOR_BIF = re.compile(r'[\s\x00-\x1f{}(),;|"]|/(?=[/*])')
_UNFIT_FOR_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")
_MOST_XML_ENTRIES = 100_000  # pgmpy's time grows with the square of a table's size


def export_network(network: Network, path: str | Path) -> tuple[str, ...]:
    """Writes BIF or XMLBIF, by the extension. Returns a sentence for each way in which the file differs."""
    path = Path(path)
    extension = path.suffix.lower()
    with naming_file(path, UnwritableFile):
        if extension not in EXPORT_EXTENSIONS:
            raise UnwritableFile(f"The name must end in one of: {', '.join(EXPORT_EXTENSIONS)}.")
        require_bayesian(network)
        is_bif = extension == ".bif"
        fitted, remarks = _fitted(network, _UNFIT_FOR_BIF if is_bif else _UNFIT_FOR_XML)
        content = (_bif(fitted) if is_bif else _xmlbif(fitted)).encode()
        if len(content) > NETWORK_BYTES:
            raise TooLarge(f"The file would be larger than the limit of {NETWORK_BYTES / MEGABYTE:g} MB.")
        _check(fitted, read_bif(content) if is_bif else read_xmlbif(content))
    write_atomically(path, content)
    return (*remarks, *_left_out(network))


def _fitted(network: Network, unfit: re.Pattern[str]) -> tuple[Network, list[str]]:
    """With only what the file will hold, under names that it can hold."""
    names = _fitting((variable.name for variable in network), unfit)
    remarks = [f"The variable “{old}” is written as “{new}”." for old, new in names.items() if old != new]
    variables = []
    for variable in network:
        states = _fitting(variable.states, unfit)
        if changes := [f"“{old}” as “{new}”" for old, new in states.items() if old != new]:
            remarks.append(f"States of {variable.name} are renamed: {', '.join(changes)}.")
        parents = tuple(names[parent] for parent in variable.parents)
        variables.append(
            Variable(
                names[variable.name],
                tuple(states.values()),
                parents,
                variable.table,
                position=variable.position,
            )
        )
    title = unfit.sub("_", network.name.strip())
    if title != network.name:
        remarks.append(f"The network's name is written as “{title}”.")
    return Network(variables, title), remarks


def _fitting(names: Iterable[str], unfit: re.Pattern[str]) -> dict[str, str]:
    """From old to new. A name that fits is never the one to give way."""
    fitting = {name: unfit.sub("_", name.strip()) or "_" for name in names}
    taken = {old for old, new in fitting.items() if old == new}
    for old, stem in fitting.items():
        if old != stem:
            number = 1
            while fitting[old] in taken:
                number += 1
                fitting[old] = f"{stem}_{number}"
            taken.add(fitting[old])
    return fitting


def _model(network: Network) -> object:
    model = to_pgmpy(network)
    for variable in network:
        if variable.position:
            model.nodes[variable.name]["position"] = "({:.10g}, {:.10g})".format(*variable.position)
    return model


def _bif(network: Network) -> str:
    from pgmpy.readwrite import BIFWriter

    return str(BIFWriter(_model(network)))


def _xmlbif(network: Network) -> str:
    from pgmpy.readwrite import XMLBIFWriter

    for variable in network:
        if variable.table.size > _MOST_XML_ENTRIES:
            raise TooLarge(
                f"The table of {variable.name} has {variable.table.size:,} entries, and the limit for XMLBIF "
                f"is {_MOST_XML_ENTRIES:,}. Export it as BIF."
            )
    # pgmpy would turn both `<5` and `>5` into `_5`, though XML can hold them. It gets numbers instead.
    numbered = network.with_variables(
        Variable(v.name, tuple(map(str, range(len(v.states)))), v.parents, v.table, position=v.position)
        for v in network
    )
    writer = XMLBIFWriter(_model(numbered))
    for variable in network:
        for outcome, state in zip(writer.states[variable.name], variable.states, strict=True):
            outcome.text = state
    return str(writer)


def _check(meant: Network, read: Network) -> None:
    found = {variable.name: variable for variable in read}
    for variable in meant:
        other = found.get(variable.name)
        if (
            other is None
            or (other.states, other.parents) != (variable.states, variable.parents)
            or not np.allclose(other.table, variable.table, rtol=1e-12, atol=0)
        ):
            raise UnwritableFile(f"{variable.name} would not read back the same, so nothing was written.")


def _left_out(network: Network) -> list[str]:
    held = {
        "labels": any(
            v.label != tidy(v.name) or v.state_labels != tuple(map(tidy, v.states)) for v in network
        ),
        "comments": network.comment or any(variable.comment for variable in network),
        "units": any(variable.unit for variable in network),
        "numeric ranges": any(any(variable.ranges) for variable in network),
        "diagnostic roles": network.roles.faults or network.roles.tests,
    }
    remarks = []
    if lost := [what for what, found in held.items() if found]:
        remarks.append(f"The file has no place for the network's {', '.join(lost)}.")
    if helpers := len(network) - len(network.visible):
        remarks.append(
            f"The helper variables that keep large tables small are written too, {helpers} in all."
        )
    return remarks
