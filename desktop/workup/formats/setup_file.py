"""Setup files: a spec in TOML, which names its network."""

import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path

import msgspec
import tomli_w

from workup.formats import limits, network_json
from workup.formats.drafts import saving_in
from workup.formats.files import (
    UnwritableFile,
    about_to_replace,
    free_name,
    naming_file,
    read_bytes,
    write_atomically,
    write_copy,
)
from workup.formats.networks import PGMPY_PREFIX, absolute_source, read_network
from workup.formats.sample_size_specs import sizes_beyond
from workup.formats.setup_schema import SetupSpec
from workup.formats.setup_specs import parse_spec, setup_from_spec, spec_from_setup
from workup.formats.text import decode
from workup.model.errors import InvalidNetwork, InvalidSetup, WorkupError
from workup.model.labels import tidy
from workup.model.network import Network
from workup.model.setup import Setup

_NETWORK_SUFFIX = f".network{network_json.EXTENSION}"
_NETWORK_LINE = re.compile(
    r"""^(?P<indent>[ \t]*)["']?network["']?[ \t]*=[ \t]*(?P<quote>"{3}|'{3}|"|').+?(?P=quote)""",
    re.MULTILINE,
)


def read_setup(path: str | Path, network: Network | None = None) -> Setup:
    """`network` takes the place of the one that the file names."""
    spec, source = read_spec(path), ""
    if network is None:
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


def replace_setup(setup: Setup, path: str | Path, keep: bool = True) -> Path | None:
    """Writes the setup, first keeping a copy of what that would change. Returns the copy, if there is one.

    The network is named relative to the file; one from no file is written beside it as `NAME.network.json`.
    The kept setup has its comments, and names the kept copy of the network.
    """
    contents = _contents(setup, Path(path))
    with saving_in(Path(path).resolve().parent):
        earlier = {file: content for file in contents if (content := about_to_replace(file)) is not None}
        differs = any(content != contents[file] for file, content in earlier.items())
        kept = _keep(Path(path), earlier.get(Path(path))) if differs and keep else None
        for file, content in contents.items():
            write_atomically(file, content)
    return kept


def _keep(path: Path, setup: bytes | None) -> Path:
    """Copies the setup and its network. Returns the setup's copy, or the network's if there is no setup."""
    copy = free_name(path, _NETWORK_SUFFIX)
    network, network_copy = network_beside(path), network_beside(copy)
    if network.is_file():
        with naming_file(network, UnwritableFile):
            content = read_bytes(network, limits.NETWORK_BYTES)
        write_copy(network, network_copy, content)
        if setup is None:
            return network_copy
        setup = _renaming(setup, network, network_copy)
    write_copy(path, copy, setup or b"")
    return copy


def _contents(setup: Setup, path: Path) -> dict[Path, bytes]:
    """The files to write, the network first."""
    with naming_file(path, InvalidSetup):
        spec = spec_from_setup(setup)
    source, stored, network = setup.network_source, None, {}
    if source.lower().endswith(network_json.EXTENSION):  # only this format holds sample sizes
        stored = _stored_network(setup)
        source = source if stored else ""
    if source:
        spec.sample_sizes = sizes_beyond(setup.network, stored)
    else:
        source = str(network_beside(path))
        network = {Path(source): network_json.network_json(setup.network)}
    spec.network = _relative_source(source, path.resolve().parent)
    return network | {path: tomli_w.dumps(msgspec.to_builtins(spec)).encode()}


def _stored_network(setup: Setup) -> Network | None:
    """The network in the setup's source file. None if that is unreadable, or now holds other tables.

    Building a model again rewrites its `NAME.network.json`, perhaps while the earlier one is open.
    """

    def numbers(network: Network) -> list[object]:
        return [(one.name, one.states, one.parents, one.cpt.tolist()) for one in network]

    with suppress(WorkupError):
        if numbers(stored := read_network(setup.network_source)) == numbers(setup.network):
            return stored
    return None


def network_beside(path: Path) -> Path:
    return path.resolve().with_suffix(_NETWORK_SUFFIX)


def _renaming(content: bytes, network: Path, copy: Path) -> bytes:
    """The setup, naming `copy` where it named `network`. Edited as text, since it may be half finished."""

    def rename(line: re.Match[str]) -> str:
        with suppress(ValueError):
            if (network.parent / tomllib.loads(line[0])["network"]).resolve() == network.resolve():
                return line["indent"] + tomli_w.dumps({"network": copy.name}).rstrip()
        return line[0]

    with suppress(WorkupError):
        text = decode(content)
        if (renamed := _NETWORK_LINE.sub(rename, text)) != text:
            return renamed.encode()
    return content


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
