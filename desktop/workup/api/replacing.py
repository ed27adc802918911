"""A command cannot ask before it replaces a file, so it keeps a copy."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from workup.formats.drafts import saving_in
from workup.formats.files import keep_copy


@dataclass
class Kept:
    copy: Path | None = None


@contextmanager
def keeping_earlier(output: Path) -> Iterator[Kept]:
    """Copies `output` before the block writes it, and deletes the copy if the content stayed the same."""
    with saving_in(output.resolve().parent):
        kept = Kept(keep_copy(output))
        try:
            yield kept
        finally:
            with suppress(OSError):
                if kept.copy and kept.copy.read_bytes() == output.read_bytes():
                    kept.copy.unlink()
                    kept.copy = None
