"""How late a 5 ms timer on the GUI thread runs while the window works.

uv run python tests/benchmarks/lateness.py
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from workup.casework.case import Case
from workup.editing.guessed_roles import guess_spec
from workup.formats.networks import read_network
from workup.formats.opening import open_case
from workup.formats.setup_specs import setup_from_spec
from workup.gui.app import application, prepare_for_a_case
from workup.gui.main_window import MainWindow

sys.path.append(str(Path(__file__).parent.parent))
from gestures import keep_to_view

TICK, LATE = 0.005, 0.05


def lateness(window, begin):
    """Of each tick, from beginning a job until all work is done."""
    loop, timer, ticks = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if len(ticks) > 3 and window.idle:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start(round(1000 * TICK))
    QTimer.singleShot(0, begin)
    loop.exec()
    timer.stop()
    return np.diff(ticks) - TICK


def guessed(name, criterion):
    network = read_network(f"pgmpy:{name}")
    return Case(setup_from_spec(guess_spec(network, name, ""), network), criterion=criterion)


def main():
    application()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        window = MainWindow(folder / "home")
        keep_to_view(window, "details")
        window.show()
        prepare_for_a_case(window)
        controller, view = window.workspace.controller, window.workspace.view

        def take_top_test():
            test = controller.advice.assessment.tests[0]
            view.editing.observe(test.name, max(test.outcomes, key=lambda outcome: outcome.chance).state)

        def starting(case):
            return lambda: controller.start(case)

        def importing_pgmpy():
            controller.side_worker.run(lambda: __import__("pgmpy.models"), lambda _: None, print)

        jobs = {
            "Liver: open, and 4 findings with plans": [
                lambda: window.opener.open("example:liver-pbc"),
                *[take_top_test] * 4,
            ],
            "Liver: export a PDF": [lambda: window.workspace.exporting.export_to(folder / "report.pdf")],
            "Pathfinder: 4 findings with plans": [
                starting(guessed("pathfinder", "plan")),
                *[take_top_test] * 4,
            ],
            "Andes: an SDP that sharpens": [starting(guessed("andes", "effecxtive"))],
            "Andes: lay out the network": [
                lambda: view.details.tabs.setCurrentWidget(view.details.network),
                lambda: view.details.tabs.setCurrentIndex(0),
            ],
            "2,145 questions: 4 answers": [starting(open_case("example:risk-grid")), *[take_top_test] * 4],
            "Embolism: 2 findings in Guided, and both switches of view": [
                starting(open_case("example:pulmonary-embolism")),
                partial(window.workspace.choose_view, "guided"),
                *[take_top_test] * 2,
                partial(window.workspace.choose_view, "details"),
            ],
            "Import pgmpy": [importing_pgmpy],
        }
        for title, steps in jobs.items():
            late = np.concatenate([lateness(window, step) for step in steps])
            print(
                f"| {title} | {len(late):,} | {(late > LATE).sum()} "
                f"| {1000 * np.percentile(late, 99):.0f} ms | {1000 * late.max():.0f} ms |",
                flush=True,
            )
        window.close_without_asking()


if __name__ == "__main__":
    main()
