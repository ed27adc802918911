"""Setup files: a spec in TOML, which names its network."""

import os
import tomllib
from pathlib import Path

import msgspec
import tomli_w

from workup.formats import limits, network_json
from workup.formats.files import naming_file, read_bytes, write_atomically
from workup.formats.networks import PGMPY_PREFIX, absolute_source, read_network
from workup.formats.setup_schema import SetupSpec
from workup.formats.setup_specs import parse_spec, setup_from_spec, spec_from_setup
from workup.formats.text import decode
from workup.model.errors import InvalidNetwork, InvalidSetup
from workup.model.labels import tidy
from workup.model.setup import Setup


def read_setup(path: str | Path) -> Setup:
    spec = read_spec(path)
    with naming_file(path, InvalidNetwork):
        source = absolute_source(spec.network, Path(path).resolve().parent)
        network = read_network(source)
    with naming_file(path, InvalidSetup):
        return setup_from_spec(spec, network, source)


def read_spec(path: str | Path) -> SetupSpec:
    """The file's keys, checked against the schema. The network is not opened."""
    with naming_file(path, InvalidSetup):
        spec = parse_spec(_parse_toml(decode(read_bytes(Path(path), limits.SETUP_BYTES))))
        if not spec.network or not spec.network.isprintable():
            # In double quotes, TOML takes the backslash of a Windows path like "a\network.bif" for an escape.
            raise InvalidSetup("`network` must be the name of a file. Write / between folders.")
    spec.title = spec.title or tidy(Path(path).stem.replace("-", " "))
    return spec


def write_setup(setup: Setup, path: str | Path) -> None:
    """The network is named relative to the file, so that the two can move together.

    A network that came from no file is written beside it, as `NAME.network.json`.
    """
    with naming_file(path, InvalidSetup):
        spec = spec_from_setup(setup)
    source = setup.network_source
    if not source:
        source = str(Path(path).resolve().with_suffix(f".network{network_json.EXTENSION}"))
        write_atomically(Path(source), network_json.network_json(setup.network))
    spec.network = _relative_source(source, Path(path).resolve().parent)
    write_atomically(Path(path), tomli_w.dumps(msgspec.to_builtins(spec)).encode())


def _parse_toml(text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise InvalidSetup(f"This is not valid TOML: {error}.") from None
    except RecursionError:
        raise InvalidSetup("Its lists or tables are nested too deeply.") from None


def _relative_source(source: str, folder: Path) -> str:
    if source.startswith(PGMPY_PREFIX):
        return source
    try:
        return Path(os.path.relpath(source, folder)).as_posix()
    except ValueError:  # No relative path leads to another Windows drive.
        return Path(source).as_posix()
