"""The wait from a click on a result in Guided to the next instruction, in the real window.

uv run python tests/benchmarks/click_to_instruction.py [MODEL...] [--steps 6] [--seed 0]

It follows the instructions on a new case, of every example unless models are named, and draws each result by
its chance. The wait is in CPU time, of all threads, and is set beside the work that the instruction needs:
the same assessment without a window.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from workup.advice.assessment import final_assessment
from workup.advice.decision import decide
from workup.advice.ranking import outcomes_of
from workup.formats.examples import examples
from workup.gui.app import application, prepare_for_a_case
from workup.gui.driving import settle
from workup.gui.main_window import MainWindow

sys.path.append(str(Path(__file__).parent.parent))
from gestures import keep_to_view

READING_TIME = 0.5
"""Seconds between an instruction and the next click. The window may still be working then."""


def run_until(done):
    loop, timer = QEventLoop(), QTimer(interval=5)
    timer.timeout.connect(lambda: done() and loop.quit())
    timer.start()
    loop.exec()


def wait_for_instruction(window, begin):
    """CPU seconds from `begin` until Guided has drawn the instruction."""
    began = time.process_time()
    begin()
    run_until(lambda: window.workspace.controller.advice.instruction)
    window.repaint()
    waited, read = time.process_time() - began, time.monotonic() + READING_TIME
    run_until(lambda: window.idle or time.monotonic() > read)
    return waited


def without_a_window(case):
    began = time.process_time()
    final_assessment(decide(replace(case)))  # a copy, which has worked nothing out yet
    return time.process_time() - began


def work_up(window, model, steps, rng):
    """The waits after opening the model and reopening its last state, and each click's wait and case."""
    opening = wait_for_instruction(window, partial(window.opener.open, model))
    clicks, view, controller = [], window.workspace.view, window.workspace.controller
    while len(clicks) < steps and (entry := view.guided.card.entry):
        outcomes = outcomes_of(controller.advice.current, entry.variable.name)
        (state,) = rng.choices([one.state for one in outcomes], [one.chance for one in outcomes])
        wait = wait_for_instruction(window, partial(view.editing.observe, entry.variable.name, state))
        clicks.append((wait, controller.case))
    reopening = wait_for_instruction(window, partial(controller.start, replace(controller.case)))
    window.workspace.document.empty()
    settle(window)
    return opening, reopening, clicks


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="*", default=[f"example:{one.key}" for one in examples()])
    parser.add_argument("--steps", type=int, default=6)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    application()
    print("| Model | Opening | Reopening | Median click | Slowest click | Times the assessment alone |")
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(Path(folder))
        keep_to_view(window, "guided")
        window.resize(1280, 720)
        window.show()
        prepare_for_a_case(window)
        settle(window)
        for model in options.models:
            opening, reopening, clicks = work_up(window, model, options.steps, random.Random(options.seed))
            cells = ["", "", ""]
            if clicks:
                waits, cases = zip(*clicks, strict=True)
                ratio = sum(waits) / sum(map(without_a_window, cases))
                cells = [f"{statistics.median(waits):.2f} s", f"{max(waits):.2f} s", f"{ratio:.1f}"]
            print(f"| {model} | {opening:.2f} s | {reopening:.2f} s | {' | '.join(cells)} |", flush=True)
        window.close_without_asking()


if __name__ == "__main__":
    main()
