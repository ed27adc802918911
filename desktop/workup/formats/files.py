"""Reading and writing whole files, with errors that a user can act on."""

import errno
import gzip
import io
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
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


def unpacked(content: bytes, limit: int) -> bytes:
    """Gzip is known by its first bytes; anything else comes back as it is."""
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as file:
            whole = file.read(limit + 1)
    except (OSError, EOFError, zlib.error):
        raise UnreadableFile("The file is damaged or cut short.") from None
    if len(whole) > limit:
        raise TooLarge(f"The file unpacks to more than the limit of {limit / MEGABYTE:g} MB.")
    return whole


def refuse_to_overwrite(source: str | Path, output: Path, what: str) -> None:
    with suppress(OSError, ValueError):  # what does not exist cannot be overwritten
        if output.samefile(source):
            raise UnwritableFile(f"{output}: The {what} is read from this file. Choose another name.")


def write_atomically(path: Path, content: bytes, private: bool = False) -> None:
    """Leaves either the old file or the whole new one, even if the power fails.

    A `private` file is readable by its owner only, from its first byte.
    """
    # Resolved, so that a link keeps pointing at the saved file.
    target = path.resolve()
    draft = target.parent / f".workup-{secrets.token_hex(6)}.tmp"
    try:
        if target.exists() and not os.access(target, os.W_OK):  # replacing it would work, and betray the user
            raise PermissionError(errno.EACCES, "It is read-only")
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            if target.is_file() and not private:
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        kept = " The earlier version is unchanged." if os.path.isfile(target) else ""  # noqa: PTH113 (never raises)
        raise UnwritableFile(f"{path}: The file cannot be saved: {error.strerror}.{kept}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
