"""Where the build reads and writes."""

from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
RESOURCES = ROOT / "resources" / "workup_resources"
WORK = ROOT / "build"
ICONS = WORK / "icons"
LICENCES = WORK / "licences"
DIST = ROOT / "dist"
BUNDLE = DIST / "workup"
