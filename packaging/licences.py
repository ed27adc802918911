"""The licences of what is in the bundle, gathered from where each part is installed."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions, version
from pathlib import Path

from trimming import Entry

_LICENCE_FILE = re.compile(r"(^|/)(licen[cs]e|copying|notice)[^/]*$|-info/licenses/", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi")

_QT_NOTICE = """\
Workup uses Qt and Qt for Python (PySide6 and Shiboken6) {version}, copyright The Qt Company Ltd.
and other contributors, unchanged, under the GNU Lesser General Public License, version 3.
Its terms are in LGPL-3.txt, which adds to those in GPL-3.txt, and at https://www.gnu.org/licenses/.

They are shared libraries in _internal/PySide6 and _internal/shiboken6. You may replace them
with compatible builds of your own.

Source code: https://download.qt.io/official_releases/
Third-party code within Qt, such as ICU: https://doc.qt.io/qt-6/licenses-used-in-qt.html
"""


def gather(entries: Iterable[Entry], folder: Path) -> None:
    """One folder for each part, and an index."""
    shutil.rmtree(folder, ignore_errors=True)
    sources = {Path(source).resolve() for _, source, _ in entries if source}
    index = [_python(folder), _qt(folder)]
    # PyInstaller's bootloader is the start of both programs.
    used = {d.name: d for d in (*distributions(), distribution("pyinstaller")) if _is_used(d, sources)}
    index += [_distribution(used[name], folder) for name in sorted(used, key=str.lower)]
    index += _system_packages(sources, folder)
    text = "\n".join(["Third-party software in Workup. The folders here hold the terms.", "", *index, ""])
    (folder / "README.txt").write_text(text, encoding="utf-8")


def _is_used(installed: Distribution, sources: set[Path]) -> bool:
    root = Path(str(installed.locate_file(""))).resolve()
    return installed.name == "pyinstaller" or (
        installed.name != "workup" and any(root / file in sources for file in installed.files or ())
    )


def _distribution(installed: Distribution, folder: Path) -> str:
    files = [f for f in installed.files or () if _LICENCE_FILE.search(f.as_posix()) and f.suffix not in _CODE]
    for file in files:
        _copy(Path(file.locate()), folder.joinpath(installed.name, *file.parts[1:] or file.parts))
    if installed.name.lower().startswith(("pyside6", "shiboken6")):
        return f"{installed.name} {installed.version}: see Qt"
    if not files:
        # Some wheels state their terms nowhere else.
        target = folder / installed.name / "METADATA.txt"
        target.parent.mkdir(parents=True)
        target.write_text(installed.read_text("METADATA") or "", encoding="utf-8")
        _warn(f"{installed.name} has no licence file, so its metadata stands in.")
    terms = installed.metadata.get_all("License-Expression") or []
    return ": ".join([f"{installed.name} {installed.version}", *terms])


def _python(folder: Path) -> str:
    places = (Path(place, "LICENSE.txt") for place in (sysconfig.get_path("stdlib"), sys.base_prefix))
    if (found := next(filter(Path.is_file, places), None)) is None:
        raise SystemExit("This Python has no LICENSE.txt to hand out. Build with another.")
    _copy(found, folder / "Python" / "LICENSE.txt")
    return f"Python {platform.python_version()}: PSF-2.0"


def _qt(folder: Path) -> str:
    """Qt's wheels hold no licence text, so it comes from the system's collection."""
    qt = version("pyside6-essentials")
    (folder / "Qt").mkdir()
    (folder / "Qt" / "NOTICE.txt").write_text(_QT_NOTICE.format(version=qt), encoding="utf-8")
    for name in ("LGPL-3", "GPL-3"):
        places = (
            Path(__file__).with_name(f"{name}.txt"),
            Path("/usr/share/common-licenses", name),
            Path("/usr/share/licenses/spdx", f"{name}.0-only.txt"),
        )
        if found := next(filter(Path.is_file, places), None):
            _copy(found, folder / "Qt" / f"{name}.txt")
        else:
            _warn(f"Qt's terms are incomplete. Before handing this out, save {places[0]} and build again.")
    return f"Qt {qt}: LGPL-3.0-only"


def _system_packages(sources: set[Path], folder: Path) -> Iterator[str]:
    libraries = [s for s in sources if re.match(r"(/usr)?/lib(64)?/(?!python)", s.as_posix())]
    packages = set()
    for library in libraries:
        owner = _debian_package(library)
        if owner and Path("/usr/share/doc", owner, "copyright").is_file():
            packages.add(owner)
        else:
            _warn(f"No licence was found for {library}.")
    for package in sorted(packages):
        _copy(Path("/usr/share/doc", package, "copyright"), folder / "system" / f"{package}.txt")
        yield f"{package}: see system"


def _debian_package(library: Path) -> str | None:
    if not shutil.which("dpkg-query"):
        return None
    # By a pattern, since a package may list as /lib what resolves to /usr/lib.
    pattern = f"*/{library.parent.name}/{library.name}"
    answer = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True, check=False)
    return answer.stdout.partition(":")[0] or None


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _warn(message: str) -> None:
    print(f"WARNING: {message}", file=sys.stderr)
