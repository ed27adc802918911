"""Reading and writing whole files, with errors that a user can act on."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workup.formats.limits import MEGABYTE
from workup.model.errors import TooLarge, WorkupError


class UnreadableFile(WorkupError):
    """A file is missing, damaged or not text. `naming_file` turns it into the error for its kind of file."""


class UnwritableFile(WorkupError):
    """A file could not be saved. Any earlier version of it is intact."""


@contextmanager
def naming_file(source: str | Path, kind: type[WorkupError]) -> Iterator[None]:
    """Puts the file's name before the message of any error inside, which becomes a `kind`."""
    try:
        yield
    except TooLarge as error:
        raise TooLarge(f"{source}: {error}") from None
    except WorkupError as error:
        raise kind(f"{source}: {error}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    """Call it inside `naming_file`: the errors leave the name out."""
    try:
        # Windows reports a folder as a lack of permission.
        if path.is_dir():
            raise UnreadableFile("This is a folder, not a file.")
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise UnreadableFile("There is no such file.") from None
    except OSError as error:
        raise UnreadableFile(f"The file cannot be read: {error.strerror}.") from None
    except ValueError:
        raise UnreadableFile("This is not a valid file name.") from None
    if len(content) > limit:
        raise TooLarge(f"The file is larger than the limit of {limit / MEGABYTE:g} MB.")
    return content


def write_atomically(path: Path, content: bytes) -> None:
    """Leaves either the old file or the whole new one, even if the power fails."""
    # Resolved, so that a link keeps pointing at the saved file.
    target = path.resolve()
    draft = target.parent / f".workup-{secrets.token_hex(6)}.tmp"
    try:
        with draft.open("xb") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise UnwritableFile(f"{path}: The file cannot be saved: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
