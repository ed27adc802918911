"""Saves a model from the editor: a setup file, with its own network and guideline where it needs them."""

from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import workup_resources
from workup.formats import limits, network_json
from workup.formats.drafts import saving_in
from workup.formats.files import ChangedElsewhere, UnwritableFile, read_bytes
from workup.formats.model_network import is_own_network, named_guideline, network_beside
from workup.formats.setup_file import read_spec, replace_setup
from workup.model.errors import WorkupError
from workup.model.setup import Setup


def is_bundled(path: str | Path) -> bool:
    return Path(path).resolve().is_relative_to(Path(workup_resources.__file__).resolve().parent)


class ModelFile:
    """A path, and what it held when this program last read or wrote it. Use it from one thread."""

    def __init__(self, path: Path, origin: Path | None = None) -> None:
        """`origin` is another setup file that the model comes from, whose comments it takes along."""
        self.path, self._origin = path, origin
        self._seen: list[bytes | None] | None = None
        self._written = False

    def note_content(self) -> None:
        """Call it just before the model is read."""
        self._seen = self._digests()

    def forget_writing(self) -> None:
        """For a model that may lack what this object wrote, which then counts as changed elsewhere."""
        if self._written:
            self._seen = None

    def write(self, setup: Setup, keep_other: bool = True) -> Path | None:
        """Saves the model. Files there that this object did not write are copied first; returns the copy.

        Without `keep_other`, it raises `ChangedElsewhere` if they have changed since they were last seen.
        """
        if is_bundled(self.path):
            raise UnwritableFile(
                f"Not saved: {self.path.parent} holds Workup's examples. Choose another folder."
            )
        source, beside = setup.network_source, network_beside(self.path)
        # Another setup's network would change under this one when that setup is edited.
        if source.lower().endswith(network_json.EXTENSION) or (
            Path(source).is_absolute() and is_bundled(source)
        ):
            setup = replace(setup, network_source="")
        with saving_in(beside.parent):
            if not setup.network_source and beside.exists() and not self._owns_network():
                raise UnwritableFile(
                    f"Not saved: {beside.name} exists, and other setups may use it. Choose another name."
                )
            changed = self._digests() != self._seen
            if changed and not keep_other and self.path.exists():
                raise ChangedElsewhere(f"{self.path}: Not saved, because the model was changed elsewhere.")
            kept = replace_setup(setup, self.path, changed or not self._written, self._origin)
            self._seen, self._written, self._origin = self._digests(), True, None
        return kept

    def _digests(self) -> list[bytes | None]:
        def digest(file: Path) -> bytes | None:
            with suppress(WorkupError):
                return sha256(read_bytes(file, limits.OWN_NETWORK_BYTES)).digest()
            return None

        files = self.path, network_beside(self.path), named_guideline(self.path)
        return [digest(file) if file else None for file in files]

    def _owns_network(self) -> bool:
        with suppress(WorkupError):
            return is_own_network(self.path.resolve().parent / read_spec(self.path).network, self.path)
        return self._written
