"""Lists 1,000 case files of the liver example, beside opening and assessing them.

Fails unless listing takes under a twentieth of that, and the window is never held for a tenth of its listing.

uv run python tests/benchmarks/many_cases.py
"""

import shutil
import sys
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

import workup
from workup.gui.app import application
from workup.gui.driving import settle
from workup.gui.main_window import MainWindow

FILES = 1000
DISTINCT = 10
TABS = 20


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fill(folder):
    case = workup.open_case("example:liver-pbc")
    for number, test in enumerate(case.setup.tests[:DISTINCT]):
        observed = case.observe(test.name, case.setup.network[test.name].states[0])
        workup.save_case(replace(observed, name=f"Bed {number}"), folder / f"{number}.workup")
    for number in range(DISTINCT, FILES):
        shutil.copy(folder / f"{number % DISTINCT}.workup", folder / f"{number}.workup")
    return [folder / f"{number}.workup" for number in range(TABS)]


def in_the_window(folder, files):
    """Returns the share of the listing that the longest pause took."""
    window = MainWindow(folder / "home")
    window.resize(1280, 720)
    window.show()
    settle(window)
    ticks, timer, table = [], QTimer(window, interval=5), window.case_list.table
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    first = timed(lambda: (window.case_list.show_folder(folder), settle(window)))
    timer.stop()
    assert len(table.rows) == FILES
    pause = max(later - earlier for earlier, later in pairwise(ticks))
    print(f"Window: listed in {first:.2f} s, longest pause {pause:.3f} s")
    for name, work in {
        "listing again": lambda: (window.case_list.refresh(), settle(window)),
        "sorting": lambda: table.header().setSortIndicator(0, Qt.SortOrder.AscendingOrder),
        "searching": lambda: table.search("bed 7"),
    }.items():
        print(f"  {name} {timed(work):.3f} s")
    for file in files:
        window.opener.open(str(file))
        settle(window)
    switches = sorted(timed(lambda: (window.cases.step(1), window.repaint())) for _ in range(9))
    print(f"  switching among {TABS} open cases and drawing one {switches[4]:.3f} s")
    window.close_without_asking()
    window.user_data.remember_paths("open", files)
    print(f"  a new window with their tabs {timed(lambda: restart(folder)):.3f} s")
    return pause / first


def restart(folder):
    window = MainWindow(folder / "home")
    window.restore_cases()
    window.show()
    settle(window)
    assert all(window.cases.summary_of(entry).instruction for entry in window.cases.entries)
    assert len(window.cases.entries) == TABS
    window.close_without_asking()


def main():
    application()
    with tempfile.TemporaryDirectory() as name:
        files = fill(folder := Path(name))
        listing = timed(lambda: workup.cases(folder))
        assessing = timed(lambda: [workup.assess(file) for file in files[:DISTINCT]]) * FILES / DISTINCT
        ratio = listing / assessing
        print(f"Listing {listing:.2f} s, assessing {assessing:.0f} s (from {DISTINCT}), ratio {ratio:.4f}")
        paused = in_the_window(folder, files)
    return 0 if ratio < 0.05 and paused < 0.1 else 1


if __name__ == "__main__":
    sys.exit(main())
