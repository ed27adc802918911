"""The user's private data folder, which the window, the command line and Python share."""

import os
import sys
from pathlib import Path


def user_folder() -> Path:
    """Where Qt puts an application's local data. Qt is not asked, since `import workup` must not load it."""
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Application Support"
    else:
        given = os.environ.get("XDG_DATA_HOME", "")
        base = given if given.startswith("/") else "~/.local/share"
    return Path(os.path.expanduser(base), "Workup")  # noqa: PTH111 (never raises)


def make_private(folder: Path) -> None:
    """Makes a folder inside the data folder. Only the owner may enter either."""
    for private in (folder.parent, folder):
        private.mkdir(mode=0o700, parents=True, exist_ok=True)
        if private.stat().st_mode & 0o077:
            private.chmod(0o700)
