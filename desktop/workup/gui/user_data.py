"""What the app keeps between runs: preferences, recent cases, unsaved work and the log."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from PySide6.QtCore import QByteArray, QObject, QSettings

from workup.formats.files import make_private, user_folder
from workup.formats.library import Library
from workup.formats.opening import setup_path
from workup.model.errors import WorkupError
from workup.model.setup import VIEW_NAMES, Setup, ViewName

_RECENT = 30


class UserData(QObject):
    """All of it lies in one folder, which only its owner may enter."""

    def __init__(self, parent: QObject, folder: Path | None) -> None:
        super().__init__(parent)
        self.folder = folder = folder or user_folder()
        self.log = folder / "errors.log"
        self.library = Library(folder)
        self.recovery = folder / "unsaved"
        self._settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat, self)
        # Autosave and the log each say so when they find no folder.
        with suppress(OSError):
            make_private(self.recovery)

    def text(self, key: str) -> str:
        return str(self._settings.value(key, ""))

    def blob(self, key: str) -> QByteArray:
        value = self._settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def remember(self, key: str, value: str | QByteArray) -> None:
        self._settings.setValue(key, value)

    def paths(self, key: str) -> list[Path]:
        return [Path(line) for line in self.text(key).split("\n") if line]

    def remember_paths(self, key: str, paths: list[Path]) -> None:
        self.remember(key, "\n".join(map(str, paths)))

    def recent(self) -> list[Path]:
        return self.paths("recent")

    def recent_folder(self) -> Path:
        return next((path.parent for path in self.recent()), Path.home())

    def add_recent(self, path: Path) -> None:
        self.remember_paths("recent", list(dict.fromkeys([path.resolve(), *self.recent()]))[:_RECENT])
        if setup_path(path):
            with suppress(WorkupError):  # the model is open or saved, and only its listing is lost
                self.library.add(path)

    def view_for(self, setup: Setup) -> ViewName:
        """The user's choice for this model, else the setup's, else the user's last choice, else Guided.

        An issued model always opens in Guided.
        """
        if setup.issued:
            return "guided"
        wishes = self.text(_view_key(setup)), setup.view, self.text("view")
        return next((name for wish in wishes for name in VIEW_NAMES if name == wish), "guided")

    def remember_view(self, setup: Setup, name: ViewName) -> None:
        self.remember(_view_key(setup), name)
        self.remember("view", name)

    def forget_cases(self) -> None:
        for key in ("recent", "open", "folder", "views"):
            self._settings.remove(key)
        self.flush()

    def flush(self) -> None:
        self._settings.sync()


def _view_key(setup: Setup) -> str:
    """A digest, since a title can hold slashes, which are separators in a key."""
    return f"views/{sha256(setup.title.encode(errors='replace')).hexdigest()[:16]}"
