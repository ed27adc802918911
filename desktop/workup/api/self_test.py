"""`self_test`."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workup.api.results import PrintedTable, Result
from workup.model.errors import WorkupError


@dataclass(frozen=True)
class SelfTest(Result):
    passed: bool
    checks: dict[str, bool]

    def to_dict(self) -> dict[str, Any]:
        return {"passed": self.passed, "checks": dict(self.checks)}

    def summary(self, flags: bool = False) -> list[PrintedTable]:
        rows = [[name, "ok" if good else "FAILED"] for name, good in self.checks.items()]
        return [PrintedTable(["Check", "Result"], rows)]

    def __repr__(self) -> str:
        return f"SelfTest(passed={self.passed}, checks={len(self.checks)})"


def self_test(screenshot: str | Path | None = None) -> SelfTest:
    """Drives the window through an example, in a new process, since Qt may abort the one that it is in.

    Parameters
    ----------
    screenshot : str or Path, optional
        A .png file for a picture of the window.

    Returns
    -------
    SelfTest
        With `passed`, and each of its `checks` by name.

    Examples
    --------
    >>> workup.self_test().passed
    True
    """
    options = [] if screenshot is None else [f"--screenshot={screenshot}"]
    command = [sys.executable, "-m", "workup", "self-test", "--json", *options]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    try:
        return SelfTest(**json.loads(done.stdout))
    except ValueError:
        raise WorkupError(f"The self-test did not finish. {done.stderr.strip()}") from None
