"""Opening a network: which file is meant, and which reader it goes to."""

from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path

from workup.formats import limits
from workup.formats.files import naming_file, read_bytes, unpacked
from workup.formats.network_json import read_network_json
from workup.formats.readers.bif import read_bif
from workup.formats.readers.dne import read_dne
from workup.formats.readers.net import read_net
from workup.formats.readers.pgmx import read_pgmx
from workup.formats.readers.uai import read_uai
from workup.formats.readers.xdsl import read_xdsl
from workup.formats.readers.xmlbif import read_xmlbif
from workup.model.errors import InvalidNetwork
from workup.model.network import Network

PGMPY_PREFIX = "pgmpy:"

READERS: Mapping[str, Callable[[bytes], Network]] = {
    ".bif": read_bif,
    ".net": read_net,
    ".oobn": read_net,
    ".dne": read_dne,
    ".dnet": read_dne,
    ".uai": read_uai,
    ".xdsl": read_xdsl,
    ".xml": read_xmlbif,
    ".bifxml": read_xmlbif,
    ".xmlbif": read_xmlbif,
    ".pgmx": read_pgmx,
    ".json": read_network_json,
}
"""Readers take bytes, because an XML file declares its own encoding."""

EXTENSIONS = tuple(extension + packing for extension in READERS for packing in ("", ".gz"))
"""In lower case. Files may have them in any case."""


def read_network(source: str | Path) -> Network:
    """Reads a network file.

    Parameters
    ----------
    source : str or Path
        A file, whose extension gives the format (BIF, DNE, NET, PGMX, UAI, XDSL, XMLBIF or Workup's JSON,
        each also as .gz), or "pgmpy:NAME" for a network in the pgmpy package.

    Returns
    -------
    Network

    Examples
    --------
    >>> workup.read_network("pgmpy:asia")["lung"].parents
    ('smoke',)
    """
    with naming_file(source, InvalidNetwork):
        path = _locate(str(source))
        is_own = path.suffix.lower() == ".json"
        most = limits.OWN_NETWORK_BYTES if is_own else limits.NETWORK_BYTES
        content = read_bytes(path, most)
        unpacked_name = Path(path.stem if path.suffix.lower() == ".gz" else path.name)
        if (reader := READERS.get(unpacked_name.suffix.lower())) is None:
            raise InvalidNetwork(f"The name of a network file must end in one of: {', '.join(EXTENSIONS)}.")
        network = reader(unpacked(content, most))
    network.name = network.name or unpacked_name.stem
    return network


def is_network_source(source: str | Path) -> bool:
    """Whether `read_network` is the one to open this, going by its name."""
    return str(source).startswith(PGMPY_PREFIX) or str(source).lower().endswith(EXTENSIONS)


def absolute_source(source: str | Path, folder: Path = Path()) -> str:
    """The form for `Setup.network_source`, given a source that is relative to `folder`."""
    return str(source) if str(source).startswith(PGMPY_PREFIX) else str((folder / source).resolve())


def pgmpy_networks() -> dict[str, Path]:
    """The networks in the pgmpy package, by name. Importing it would take two seconds."""
    spec = find_spec("pgmpy")
    folders = (spec and spec.submodule_search_locations) or []
    paths = (path for folder in folders for path in Path(folder).glob("utils/example_models/*.bif.gz"))
    return {path.name.removesuffix(".bif.gz"): path for path in sorted(paths)}


def _locate(source: str) -> Path:
    if not source.startswith(PGMPY_PREFIX):
        return Path(source)
    name, shipped = source.removeprefix(PGMPY_PREFIX), pgmpy_networks()
    if not shipped:
        raise InvalidNetwork("The networks of the pgmpy package are missing. Install Workup again.")
    if name not in shipped:
        raise InvalidNetwork(f"pgmpy has no network “{name}”. Its networks are: {', '.join(shipped)}.")
    return shipped[name]
