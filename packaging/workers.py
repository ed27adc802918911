"""A frozen program is its own interpreter, so worker processes start as copies of it."""

import multiprocessing
import os
import re
import runpy
import sys

_LOKY = "joblib.externals.loky.backend"
_TRACKER = re.compile(rf"from {_LOKY}\.resource_tracker import main; main\((\d+), (\w+)\)")


def serve_if_worker() -> None:
    """Returns only in the main process. PyInstaller knows multiprocessing's commands, but not joblib's."""
    match sys.argv[1:]:
        case ["-m", module, *arguments] if module == f"{_LOKY}.popen_loky_posix":
            sys.argv[1:] = arguments
            runpy.run_module(module, run_name="__main__")
            sys.exit()
        case ["--multiprocessing-fork", pipe] if pipe.isdigit():
            # Windows. multiprocessing's own workers get name=value pairs instead. A frozen loky leaves out
            # the parent, whose pipe this is.
            from joblib.externals.loky.backend import popen_loky_win32

            popen_loky_win32.main(int(pipe), os.getppid())
        case [*_, "-c", command] if found := _TRACKER.fullmatch(command):
            from joblib.externals.loky.backend import resource_tracker

            resource_tracker.main(int(found[1]), found[2] == "True")
            sys.exit()
    multiprocessing.freeze_support()
