"""Keeps the files of an issued model from being written over."""

import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from workup.formats import limits
from workup.formats.files import UnwritableFile, decode, read_bytes
from workup.model.errors import WorkupError


def issued_keys(path: Path) -> dict[str, Any]:
    """The keys of the setup file at `path` if it is issued, and otherwise none. It may be faulty."""
    with suppress(WorkupError, ValueError, RecursionError, OSError):
        if path.is_file() and "issued" in (text := decode(read_bytes(path, limits.SETUP_BYTES))):
            keys = tomllib.loads(text)
            return keys if keys.get("issued") is True else {}
    return {}


def refuse_part_of_issued(path: Path, but: Path | None = None) -> None:
    """Refuses the network or guideline of any issued setup in its folder, apart from the setup `but`."""
    with suppress(OSError, ValueError):
        target = path.resolve()
        for setup in target.parent.glob("*.toml") if target.is_file() else ():
            keys = {} if but and setup.resolve() == but.resolve() else issued_keys(setup)
            for key in ("network", "guideline"):
                if isinstance(name := keys.get(key), str) and (setup.parent / name).resolve() == target:
                    raise UnwritableFile(
                        f"Not saved: {path.name} is the {key} of the issued model {setup.name}. "
                        "Choose another name."
                    )
