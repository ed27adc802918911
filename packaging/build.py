"""Makes dist/workup/, which runs without Python, and an archive of it: `uv run packaging/build.py`."""

import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import trimming
import workup
from folders import BUNDLE, DIST, ICONS, LICENCES, PACKAGING, RESOURCES, ROOT, WORK
from workup.qt_libraries import CannotDraw, require_qt

MEGABYTE = 1_000_000
LIMIT = 350 * MEGABYTE


def main() -> None:
    _check_the_system()
    import icons  # loads Qt, which aborts if the check would have failed

    icons.draw(RESOURCES / "icons" / "workup.svg", ICONS)
    name = f"workup-{workup.__version__}-{platform.system()}-{platform.machine()}".lower()
    archive = DIST / f"{name}{'.zip' if sys.platform == 'win32' else '.tar.gz'}"
    archive.unlink(missing_ok=True)  # or a failed build would leave an old one looking new
    _freeze()
    _furnish()
    size = sum(path.lstat().st_size for path in BUNDLE.rglob("*") if not path.is_dir())
    if size > LIMIT:
        raise SystemExit(f"{BUNDLE} takes {size / MEGABYTE:.1f} MB. The limit is {LIMIT // MEGABYTE} MB.")
    _pack(archive)
    print(f"{BUNDLE}: {size / MEGABYTE:.0f} MB\n{archive}: {archive.stat().st_size / MEGABYTE:.0f} MB")


def _check_the_system() -> None:
    if sys.platform == "linux" and not (shutil.which("objdump") and shutil.which("strip")):
        raise SystemExit("The build needs binutils. On Debian or Ubuntu: sudo apt-get install binutils")
    try:
        require_qt(offscreen_will_do=True)
    except CannotDraw as error:
        raise SystemExit(str(error)) from None


def _freeze() -> None:
    options = ["--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={DIST}"]
    print("Running PyInstaller, which takes a few minutes.", flush=True)
    if subprocess.call([sys.executable, "-m", "PyInstaller", *options, PACKAGING / "workup.spec"]):
        raise SystemExit("PyInstaller failed.")
    trimming.strip_python(BUNDLE / "_internal")


def _furnish() -> None:
    """What people look for goes beside the programs, where PyInstaller puts nothing."""
    shutil.copytree(LICENCES, BUNDLE / "licences")
    shutil.copyfile(ROOT / "LICENSE", BUNDLE / "LICENSE.txt")
    shutil.copytree(ICONS, BUNDLE / "icons")
    shutil.copytree(RESOURCES / "examples", BUNDLE / "examples")
    shutil.copyfile(ROOT / "docs" / "guides" / "install.md", BUNDLE / "INSTALL.md")
    if sys.platform == "linux":
        (BUNDLE / "workup-gui").symlink_to("workup")
        shutil.copytree(PACKAGING / "linux", BUNDLE / "desktop")
        (BUNDLE / "desktop" / "install.sh").rename(BUNDLE / "install.sh").chmod(0o755)


def _pack(archive: Path) -> None:
    if archive.suffix == ".zip":
        shutil.make_archive(str(archive.with_suffix("")), "zip", DIST, BUNDLE.name)
        return
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(BUNDLE, BUNDLE.name, filter=_without_owner)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


if __name__ == "__main__":
    main()
