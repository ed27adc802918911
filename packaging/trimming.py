"""What PyInstaller would collect, and the bundle is better without."""

import re
import subprocess
import sys
from pathlib import Path

Entry = tuple[str, str, str]
"""PyInstaller's record of a file: its name in the bundle, its source and its kind."""

UNUSED_MODULES = [
    # Optional plotting, downloads and back ends of pgmpy, pandas and pyqtgraph.
    *("matplotlib", "PIL", "huggingface_hub", "hf_xet", "fsspec", "numba", "torch", "pyagrum"),
    *("tkinter", "IPython", "pyqtgraph.examples", "pyqtgraph.opengl", "PySide6.QtNetwork"),
    # Development tools, which libraries import for their own tests.
    *("pytest", "_pytest", "mypy", "setuptools", "pypdf", "yaml"),
    # It links to a library under the GPL.
    "readline",
]

_UNUSED_QT = re.compile(
    r"PySide6/(Qt/)?(translations/|plugins/("
    r"egldeviceintegrations/|generic/|networkinformation/|tls/"
    r"|imageformats/(lib)?q(gif|icns|pdf|tga|tiff|wbmp|webp)"
    r"|platforminputcontexts/(lib)?qtvirtualkeyboard"
    r"|platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc)"
    r"|platformthemes/libqgtk3))"
)

# Every Linux desktop has these, and they must match its drivers, fonts and services.
_LEFT_TO_THE_SYSTEM = re.compile(
    r"lib(stdc\+\+|gcc_s|cups|dbus-1|fontconfig|freetype|(glib|gthread|gobject|gio)-2\.0|X11|X11-xcb)\.so"
)


def trim(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    entries = [entry for entry in (*binaries, *datas) if not _UNUSED_QT.match(Path(entry[0]).as_posix())]
    if sys.platform == "linux":
        unneeded = _unneeded_libraries(entries)
        entries = [entry for entry in entries if Path(entry[0]).name not in unneeded]
    kept = set(entries)
    return [entry for entry in binaries if entry in kept], [entry for entry in datas if entry in kept]


def strip_python(contents: Path) -> None:
    """Python may carry its debugging symbols. Libraries from wheels are left alone: `strip` breaks some."""
    if sys.platform == "linux":
        files = [*contents.glob("libpython*"), *contents.glob("python3*/lib-dynload/*.so")]
        # Only a Python built from source has lib-dynload to speak of; prebuilt ones may not survive this.
        if any(file.name.startswith("_struct.") for file in files):
            subprocess.run(["strip", "--strip-debug", *files], check=True)


def _unneeded_libraries(entries: list[Entry]) -> set[str]:
    """Libraries of Qt and of the system that came along only for something since dropped."""
    binaries = {name: source for name, source, kind in entries if kind in ("BINARY", "EXTENSION")}
    unneeded = {Path(name).name: source for name, source in binaries.items() if _is_only_linked_to(name)}
    waiting = [source for name, source in binaries.items() if not _is_only_linked_to(name)]
    while waiting:
        for library in _linked_to(waiting.pop()):
            if library in unneeded and not _LEFT_TO_THE_SYSTEM.match(library):
                waiting.append(unneeded.pop(library))
    return set(unneeded)


def _is_only_linked_to(name: str) -> bool:
    """As opposed to Python, its extensions and Qt's plugins, which are loaded by name."""
    return name.startswith(("lib", "PySide6/Qt/lib/")) and not name.startswith("libpython")


def _linked_to(binary: str) -> list[str]:
    headers = subprocess.run(["objdump", "-p", binary], capture_output=True, text=True, check=True).stdout
    return re.findall(r"^\s*NEEDED\s+(\S+)", headers, re.MULTILINE)
