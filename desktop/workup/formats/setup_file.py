"""Setup files: a spec in TOML, which names its network."""

import os
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workup.formats import limits, network_json
from workup.formats.drafts import saving_in
from workup.formats.files import UnwritableFile, about_to_replace, decode, naming_file, read_bytes
from workup.formats.guideline_file import check_branches, guideline_file
from workup.formats.issued import issued_keys, refuse_part_of_issued
from workup.formats.model_network import (
    OwnFile,
    interim_in_use,
    named_guideline,
    network_beside,
    replace_model,
)
from workup.formats.networks import PGMPY_PREFIX, absolute_source, read_network
from workup.formats.pathway_file import read_guideline
from workup.formats.setup_layout import setup_text
from workup.formats.setup_schema import SetupSpec
from workup.formats.setup_specs import parse_spec, setup_from_spec, spec_from_guideline, spec_from_setup
from workup.formats.variable_specs import sizes_beyond
from workup.model.digest import model_digest
from workup.model.errors import InvalidNetwork, InvalidSetup, WorkupError
from workup.model.labels import tidy
from workup.model.network import Network
from workup.model.noise import denoised, denoised_setup
from workup.model.repairs import without_repairs
from workup.model.setup import Setup


def read_setup(path: str | Path, network: Network | None = None) -> Setup:
    """`network` takes the place of the one that the file names. Such a model is not the issued one."""
    while True:
        # A save between reading the setup and its network would mix two models, so then both are read again.
        content = _content(path)
        try:
            setup = _setup(path, _spec(path, content), network)
        except WorkupError:
            if _is_current(path, content):
                raise
        else:
            if _is_current(path, content):
                return setup


def read_spec(path: str | Path) -> SetupSpec:
    """The file's keys, checked against the schema. The network is not opened."""
    return _spec(path, _content(path))


def _content(path: str | Path) -> bytes:
    with naming_file(path, InvalidSetup):
        return read_bytes(Path(path), limits.SETUP_BYTES)


def _is_current(path: str | Path, content: bytes) -> bool:
    return not Path(path).is_file() or _content(path) == content  # a pipe can be read only once


def _spec(path: str | Path, content: bytes) -> SetupSpec:
    with naming_file(path, InvalidSetup):
        spec = parse_spec(_parse_toml(decode(content)))
        for key, name in (("network", spec.network), ("guideline", spec.guideline)):
            # In double quotes, TOML takes the backslash of a Windows path like "a\network.bif" for an escape.
            if name is not None and not (name and isinstance(name, str) and name.isprintable()):
                raise InvalidSetup(f"`{key}` must be the name of a file. Write / between folders.")
    spec.title = spec.title or _default_title(path)
    return spec


def _default_title(path: str | Path) -> str:
    return tidy(Path(path).stem.replace("-", " "))


def _setup(path: str | Path, spec: SetupSpec, network: Network | None) -> Setup:
    source, spec.issued = "", spec.issued and network is None
    if network is None:
        with naming_file(path, InvalidNetwork):
            source = absolute_source(spec.network, Path(path).resolve().parent)
            network = read_network(source)
    with naming_file(path, InvalidSetup):
        if isinstance(spec.guideline, str):
            spec.guideline = spec_from_guideline(read_guideline(Path(path).resolve().parent / spec.guideline))
        check_branches(setup := setup_from_spec(spec, network, source))
    return setup


def replace_setup(
    setup: Setup, path: str | Path, keep: bool = True, origin: Path | None = None
) -> Path | None:
    """Saves the model in one step, first keeping a copy of what that would change. Returns any copy.

    The network is named relative to the file; one from no file is written beside it as `NAME.network.json`.
    So is a guideline, as `NAME.guideline.json`. Comments and layout come from `origin`, the setup file that
    the model was made from, or else from the file that is replaced. A kept setup names kept copies of both.
    Numbers are written without floating-point noise. An issued model is not replaced.
    """
    path = Path(path)
    with saving_in(path.resolve().parent):
        _refuse_to_change_issued(setup, path)
        source, stored, own = setup.network_source, None, []
        if source.lower().endswith(network_json.EXTENSION):  # only this format holds sample sizes
            stored = _stored_network(setup)
            source = source if stored else ""
        writes_network = not source or Path(source) == interim_in_use(path)
        setup = denoised_setup(setup, writes_network)
        with naming_file(path, InvalidSetup):
            spec = spec_from_setup(setup)
        if not source:
            stored = without_repairs(setup.network)
        spec.sample_sizes = denoised(sizes_beyond(setup.network, stored))
        if writes_network:
            stored = stored or without_repairs(setup.network)
            source = str(network_beside(path))
            own.append(OwnFile("network", Path(source), network_json.network_json(stored)))
        guideline = guideline_file(setup, path, named_guideline(origin or path))
        if isinstance(guideline, OwnFile):
            own.append(guideline)
            guideline = guideline.path
        for file in own:
            refuse_part_of_issued(file.path, but=path)
        spec.guideline = _relative_source(str(guideline), path.resolve().parent) if guideline else None
        spec.network = _relative_source(source, path.resolve().parent)
        earlier = _earlier(setup, path, origin)
        text = setup_text(spec, earlier, lambda: stored or read_network(source), _default_title(path))
        if b"\r\n" in (about_to_replace(path) or b""):
            text = text.replace("\n", "\r\n")
        return replace_model(path, text.encode(), own, keep)


def _refuse_to_change_issued(setup: Setup, path: Path) -> None:
    """Only a validation may be added to an issued file, since that changes no advice."""

    def content(one: Setup) -> object:
        bare = replace(one, validation=None, training=None, network_source="")
        return model_digest(one), spec_from_setup(denoised_setup(bare, with_network=False))

    if not issued_keys(path):
        return
    with suppress(WorkupError):
        if content(read_setup(path)) == content(setup):
            return
    raise UnwritableFile(
        f"Not saved: {path.name} is an issued model, which is not changed in place. Choose another name."
    )


def _earlier(setup: Setup, path: Path, origin: Path | None) -> str:
    """The text to follow. That of a model which shares neither its title nor a test would mislead."""
    with suppress(WorkupError):
        if origin and origin.is_file():
            return decode(_content(origin))
        text = decode(_content(path)) if path.is_file() else ""
        spec = parse_spec(_parse_toml(text))
        if spec.title == setup.title or (spec.tests | spec.repairs).keys() & setup.tests_by_name.keys():
            return text
    return ""


def _stored_network(setup: Setup) -> Network | None:
    """The network in the setup's source file. None if that is unreadable, or now holds other tables.

    Building a model again rewrites its `NAME.network.json`, perhaps while the earlier one is open.
    """

    def numbers(network: Network) -> list[object]:
        return [(one.name, one.states, one.parents, one.cpt.tolist()) for one in network]

    with suppress(WorkupError):
        if numbers(stored := read_network(setup.network_source)) == numbers(without_repairs(setup.network)):
            return stored
    return None


def _parse_toml(text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        hint = ' A name with a space needs quotes, as in "Blood draw" = 5.' * ("after a key" in str(error))
        raise InvalidSetup(f"This is not valid TOML: {error}.{hint}") from None
    except RecursionError:
        raise InvalidSetup("Its lists or tables are nested too deeply.") from None


def _relative_source(source: str, folder: Path) -> str:
    if source.startswith(PGMPY_PREFIX):
        return source
    try:
        return Path(os.path.relpath(source, folder)).as_posix()
    except ValueError:  # No relative path leads to another Windows drive.
        return Path(source).as_posix()
