"""A setup's own files, `NAME.network.json` and `NAME.guideline.json`, and replacing all of them as one step.

No system renames several files at once. So the step is the rename of a setup that names the new files under
interim names. The old files are replaced while nothing names them, and then the setup names them again.
"""

import glob
import logging
import os
import re
import secrets
import tomllib
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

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
_GUIDELINE_SUFFIX = ".guideline.json"
_INTERIM = f".saving-{'[0-9a-f]' * 12}"
_LINES = {
    key: re.compile(
        rf"""^(?P<key>[ \t]*["']?{key}["']?[ \t]*=[ \t]*)"""
        r"""(?P<quote>"{3}\n?|'{3}\n?|"|').+?("{3}|'{3}|(?P=quote))""",
        re.MULTILINE,
    )
    for key in ("network", "guideline")
}


class OwnFile(NamedTuple):
    key: Literal["network", "guideline"]
    """The setup's key that names it."""
    path: Path
    content: bytes


def network_beside(path: Path) -> Path:
    return path.resolve().with_suffix(_SUFFIX)


def is_own_network(source: str | Path, path: Path) -> bool:
    """Whether `source` is the network that is saved with the setup at `path`."""
    return Path(source).resolve() in (network_beside(path).resolve(), *_interims(path))


def named_guideline(path: Path) -> Path | None:
    """The file that the setup at `path` names as its guideline. The setup may be half finished."""
    with suppress(WorkupError, ValueError):
        if path.is_file() and (
            line := _LINES["guideline"].search(decode(read_bytes(path, limits.SETUP_BYTES)))
        ):
            folder = path.resolve().parent
            return Path(os.path.normpath(folder / tomllib.loads(line[0])["guideline"]))
    return None


def guideline_beside(path: Path) -> Path:
    """Where a save writes the guideline: over the setup's own, or else under a name that no file has."""
    target = path.resolve()
    if own := _own_guideline(path):
        return own.with_name(re.sub(_INTERIM, "", own.name))
    names = (target.with_suffix(f".guideline{f'-{n}' * (n > 1)}.json") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _own_guideline(path: Path) -> Path | None:
    target, named = path.resolve(), named_guideline(path)
    pattern = rf"{re.escape(target.stem)}({_INTERIM})?\.guideline(-\d+)?\.json"
    return named if named and named.parent == target.parent and re.fullmatch(pattern, named.name) else None


def interim_in_use(path: Path) -> Path | None:
    """The network that the setup names, if its last save was cut short."""
    return next((file for file in _interims_in_use(path) if file.name.endswith(_SUFFIX)), None)


def replace_model(path: Path, setup: bytes, files: list[OwnFile], keep: bool) -> Path | None:
    """Leaves the old model or the new one, whenever it is killed. If it raises, it is the old one.

    With `keep`, what changes is copied first, and the copy is returned. Call it inside `saving_in`.
    """
    earlier = about_to_replace(path)
    files = [one for one in files if not (one.path.is_file() and _read(one.path) == one.content)]
    replaces = earlier not in (None, setup) or any(one.path.exists() for one in files)
    copies = _copies(path, earlier) if keep and replaces else []
    with ExitStack() as stack:
        stack.callback(_remove_unused_interims, path)
        # Everything is written before anything is renamed, so a full disk changes nothing.
        steps = [stack.enter_context(drafted(file, content, copy)) for file, content, copy in copies]
        stem, meanwhile, interims = path.resolve().stem, setup, {}
        for key, file, content in files:
            interim = file.with_name(f"{stem}.saving-{secrets.token_hex(6)}{file.name.removeprefix(stem)}")
            steps.append(stack.enter_context(drafted(file, content, interim)))
            meanwhile, interims[key] = _renaming(meanwhile, key, file, interim), (interim, file)
        steps.append(stack.enter_context(drafted(path, meanwhile)))
        final = [*((one.path, one.content) for one in files), (path, setup)] if files else []
        tidying = [stack.enter_context(drafted(*one)) for one in final]
        for step in steps:
            step()
        try:
            for step in tidying:
                step()
        except UnwritableFile:
            names = (f"its {key} is {now.name}, not {usual.name}" for key, (now, usual) in interims.items())
            logging.getLogger("workup").warning(
                f"{path} is saved. Until it is saved again, {', and '.join(names)}."
            )
    return copies[-1][2] if copies else None


def _copies(path: Path, setup: bytes | None) -> list[tuple[Path, bytes, Path]]:
    """The original, content and name of each copy. The setup's comes last, and names the others."""
    copy, copies = free_name(path, _SUFFIX, _GUIDELINE_SUFFIX), []
    for key, file, suffix in (
        ("network", interim_in_use(path) or network_beside(path), _SUFFIX),
        ("guideline", _own_guideline(path), _GUIDELINE_SUFFIX),
    ):
        if file and file.is_file():
            copies.append((file, _read(file), copy.with_suffix(suffix)))
            setup = setup and _renaming(setup, key, file, copy.with_suffix(suffix))
    return copies if setup is None else [*copies, (path, setup, copy)]


def _read(file: Path) -> bytes:
    with naming_file(file, UnwritableFile):
        return read_bytes(file, limits.OWN_NETWORK_BYTES)


def _interims(path: Path) -> list[Path]:
    target = path.resolve()
    with suppress(OSError):
        start = glob.escape(target.stem) + _INTERIM
        return [file for end in (_SUFFIX, ".guideline*.json") for file in target.parent.glob(start + end)]
    return []


def _interims_in_use(path: Path) -> list[Path]:
    interims = _interims(path)
    text = (about_to_replace(path) or b"") if interims else b""
    return [file for file in interims if file.name.split(".")[-3].encode() in text]


def _remove_unused_interims(path: Path) -> None:
    with suppress(OSError, WorkupError):
        for file in set(_interims(path)) - set(_interims_in_use(path)):
            file.unlink()


def _renaming(content: bytes, key: str, file: Path, other: Path) -> bytes:
    """The setup, naming `other` where `key` named `file`. Edited as text, since it may be half finished."""

    def rename(line: re.Match[str]) -> str:
        with suppress(ValueError):
            if (file.parent / tomllib.loads(line[0])[key]).resolve() == file.resolve():
                return line["key"] + tomli_w.dumps({"n": other.name}).removeprefix("n = ").rstrip()
        return line[0]

    with suppress(WorkupError):
        text = decode(content)
        if (renamed := _LINES[key].sub(rename, text)) != text:
            return renamed.encode()
    return content
