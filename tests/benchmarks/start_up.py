"""Start-up as ratios: the start page beside a bare window, and `workup advise` beside importing pgmpy.

uv run python tests/benchmarks/start_up.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

REPEATS = 7
EXIT_ONCE_SHOWN = """
import os
from PySide6.QtWidgets import QApplication

def exit_once_shown(app):
    while not any(w.isVisible() and w.windowHandle().isExposed() for w in app.topLevelWidgets()):
        app.processEvents()
    app.processEvents()
    os._exit(0)

QApplication.exec = exit_once_shown
"""
BARE = """
import pyqtgraph
app = QApplication([])
window = pyqtgraph.PlotWidget()
window.resize(1360, 846)
window.show()
app.exec()
"""
WORKUP = "import sys; from workup.launch import main; sys.exit(main({}))"
PAIRS = {
    "start page / bare window": (EXIT_ONCE_SHOWN + WORKUP.format([]), EXIT_ONCE_SHOWN + BARE),
    "workup advise / import pgmpy": (
        WORKUP.format(["advise", "example:liver-pbc"]),
        "import pgmpy.inference",
    ),
}


def seconds(code, environment):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def main():
    with tempfile.TemporaryDirectory() as home:
        # An installed program has its bytecode; the first round writes it, and does not count.
        environment = os.environ | {"XDG_DATA_HOME": home, "PYTHONDONTWRITEBYTECODE": ""}
        for title, pair in PAIRS.items():
            rounds = [[seconds(code, environment) for code in pair] for _ in range(REPEATS + 1)][1:]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            print(f"| {title} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
