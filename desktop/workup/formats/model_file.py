"""Saves a model from the editor: a setup file and, unless the network is as it was read, its own network."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import workup_resources
from workup.formats import network_json
from workup.formats.files import UnwritableFile, about_to_replace, is_same_file
from workup.formats.setup_file import network_beside, read_spec, replace_setup
from workup.model.errors import WorkupError
from workup.model.setup import Setup


def is_bundled(path: str | Path) -> bool:
    return Path(path).resolve().is_relative_to(Path(workup_resources.__file__).resolve().parent)


class ModelFile:
    """A path, and what this program last wrote there. Use it from one thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._written: list[bytes | None] | None = None

    def write(self, setup: Setup) -> Path | None:
        """Saves the model. Files there that this object did not write are copied first; returns the copy."""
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
        if not setup.network_source and beside.exists() and not self._owns(beside):
            raise UnwritableFile(
                f"Not saved: {beside.name} exists, and other setups may use it. Choose another name."
            )
        kept = replace_setup(setup, self.path, keep=self._contents() != self._written)
        self._written = self._contents()
        return kept

    def _contents(self) -> list[bytes | None]:
        return [about_to_replace(self.path), about_to_replace(network_beside(self.path))]

    def _owns(self, network: Path) -> bool:
        with suppress(WorkupError):
            return is_same_file(self.path.resolve().parent / read_spec(self.path).network, network)
        return self._written is not None
