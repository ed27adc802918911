"""Starting the application."""

import gc
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import workup_resources
from workup.gui import theme
from workup.gui.internal_errors import report_internal_errors
from workup.gui.main_window import MainWindow

_PREPARED = "workupPrepared"
_READING_TIME = 200
"""Milliseconds after which the start page is drawn, and nobody has chosen from it yet."""


def application() -> QApplication:
    """The one application, made and styled on first use."""
    app = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(app, QApplication)
    if not app.property(_PREPARED):  # not told by its name, which a macOS bundle sets beforehand
        app.setProperty(_PREPARED, True)
        app.setApplicationName("Workup")
        app.setDesktopFileName("workup")
        app.setWindowIcon(QIcon(str(Path(workup_resources.__file__).parent / "icons" / "workup.svg")))
        theme.prepare(app)
        _collect_on_this_thread(app)
        # Painting returns to Python hundreds of times, and each time would wait out a worker's 5 ms turn.
        sys.setswitchinterval(0.0005)
    return app


def _collect_on_this_thread(app: QApplication) -> None:
    """The cycle collector destroys Qt objects on whichever thread triggers it, which must be this one."""
    gc.disable()

    def collect() -> None:
        due = [count > threshold for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if all(due) else int(due[1]))

    timer = QTimer(app)
    timer.timeout.connect(collect)
    timer.start(500)


def open_window(source: str | None) -> int:
    app = application()
    window = MainWindow()
    report_internal_errors(window, window.user_data.log)
    window.restore_cases()
    window.show()
    QTimer.singleShot(_READING_TIME, window, lambda: prepare_for_a_case(window))
    window.opener.offer_recovery()
    if source:
        window.opener.open(source)
    return app.exec()


def prepare_for_a_case(window: MainWindow) -> None:
    window.workspace.view.ensurePolished()
    if window.workspace.controller.history is None:
        gc.freeze()  # what has been loaded so far stays, and need not slow every collection down
