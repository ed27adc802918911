"""A setup's own network, `NAME.network.json`, and replacing the two files as one step.

No system renames two files at once. So the step is the rename of a setup that names the new network under an
interim name. `NAME.network.json` is replaced while nothing names it, and then the setup names it again.
"""

import glob
import logging
import re
import secrets
import tomllib
from contextlib import ExitStack, suppress
from pathlib import Path

import tomli_w

from workup.formats import limits, network_json
from workup.formats.files import (
    UnwritableFile,
    about_to_replace,
    decode,
    drafted,
    free_name,
    naming_file,
    read_bytes,
)
from workup.model.errors import WorkupError

_SUFFIX = f".network{network_json.EXTENSION}"
_INTERIM = f".saving-{'[0-9a-f]' * 12}{_SUFFIX}"
_NETWORK_LINE = re.compile(
    r"""^(?P<key>[ \t]*["']?network["']?[ \t]*=[ \t]*)"""
    r"""(?P<quote>"{3}\n?|'{3}\n?|"|').+?("{3}|'{3}|(?P=quote))""",
    re.MULTILINE,
)


def network_beside(path: Path) -> Path:
    return path.resolve().with_suffix(_SUFFIX)


def is_own_network(source: str | Path, path: Path) -> bool:
    """Whether `source` is the network that is saved with the setup at `path`."""
    return Path(source).resolve() in (network_beside(path).resolve(), *_interims(path))


def interim_in_use(path: Path) -> Path | None:
    """The network that the setup names, if its last save was cut short."""
    interims = _interims(path)
    text = (about_to_replace(path) or b"") if interims else b""
    return next((file for file in interims if file.name.split(".")[-3].encode() in text), None)


def replace_model(path: Path, setup: bytes, network: bytes | None, keep: bool) -> Path | None:
    """Leaves the old model or the new one, whenever it is killed. If it raises, it is the old one.

    With `keep`, what changes is copied first, and the copy is returned. Call it inside `saving_in`.
    """
    beside, earlier = network_beside(path), about_to_replace(path)
    if network is not None and beside.is_file() and _read(beside) == network:
        network = None
    replaces = earlier not in (None, setup) or (network is not None and beside.exists())
    copies = _copies(path, earlier) if keep and replaces else []
    with ExitStack() as stack:
        stack.callback(_remove_unused_interims, path)
        # Everything is written before anything is renamed, so a full disk changes nothing.
        steps = [stack.enter_context(drafted(file, content, copy)) for file, content, copy in copies]
        tidying = []
        if network is None:
            steps.append(stack.enter_context(drafted(path, setup)))
        else:
            interim = beside.with_name(f"{path.resolve().stem}.saving-{secrets.token_hex(6)}{_SUFFIX}")
            steps.append(stack.enter_context(drafted(beside, network, interim)))
            steps.append(stack.enter_context(drafted(path, _renaming(setup, beside, interim))))
            tidying = [stack.enter_context(drafted(*one)) for one in ((beside, network), (path, setup))]
        for step in steps:
            step()
        try:
            for step in tidying:
                step()
        except UnwritableFile:
            logging.getLogger("workup").warning(
                f"{path} is saved. Until it is saved again, its network is {interim.name}, not {beside.name}."
            )
    return copies[-1][2] if copies else None


def _copies(path: Path, setup: bytes | None) -> list[tuple[Path, bytes, Path]]:
    """The original, content and name of each copy: the network's, then the setup's, which names it."""
    copy, network = free_name(path, _SUFFIX), interim_in_use(path) or network_beside(path)
    copies = []
    if network.is_file():
        copies.append((network, _read(network), network_beside(copy)))
        setup = setup and _renaming(setup, network, network_beside(copy))
    return copies if setup is None else [*copies, (path, setup, copy)]


def _read(network: Path) -> bytes:
    with naming_file(network, UnwritableFile):
        return read_bytes(network, limits.NETWORK_BYTES)


def _interims(path: Path) -> list[Path]:
    target = path.resolve()
    with suppress(OSError):
        return list(target.parent.glob(glob.escape(target.stem) + _INTERIM))
    return []


def _remove_unused_interims(path: Path) -> None:
    with suppress(OSError, WorkupError):
        interims = set(_interims(path))
        for file in interims - {interim_in_use(path)}:
            file.unlink()


def _renaming(content: bytes, network: Path, other: Path) -> bytes:
    """The setup, naming `other` where it named `network`. Edited as text, since it may be half finished."""

    def rename(line: re.Match[str]) -> str:
        with suppress(ValueError):
            if (network.parent / tomllib.loads(line[0])["network"]).resolve() == network.resolve():
                return line["key"] + tomli_w.dumps({"n": other.name}).removeprefix("n = ").rstrip()
        return line[0]

    with suppress(WorkupError):
        text = decode(content)
        if (renamed := _NETWORK_LINE.sub(rename, text)) != text:
            return renamed.encode()
    return content
