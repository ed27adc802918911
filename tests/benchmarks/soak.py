"""Drives the real window with random actions, watching for exceptions, stale advice and growth in memory.

uv run python tests/benchmarks/soak.py [ACTIONS] [SEED]
"""

import gc
import os
import sys
import tempfile
import traceback
from pathlib import Path

from PySide6.QtWidgets import QApplication

from workup.gui.app import application

sys.path.append(str(Path(__file__).parent.parent))
from random_user import RandomUser

CHECK_EVERY = 250


def resident_megabytes():
    """On Linux."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def main(actions=2000, seed=1):
    application()
    raised = []
    sys.excepthook = lambda kind, error, trace: (raised.append(error), traceback.print_exception(error))
    with tempfile.TemporaryDirectory() as folder:
        user = RandomUser(Path(folder), seed)
        for done in range(1, actions + 1):
            user.act()
            if done % CHECK_EVERY == 0:
                user.check_against_the_command_line()
                gc.collect()
                print(
                    f"{done} actions: {resident_megabytes():.0f} MB, "
                    f"{len(QApplication.allWidgets())} widgets, "
                    f"{len(gc.get_objects()):,} objects, {len(raised)} exceptions",
                    flush=True,
                )
        user.leave()
    return len(raised) > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
