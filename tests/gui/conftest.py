import gc
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from gestures import keep_to_view, open_embolism
from workup.advice.criteria import DEFAULT_CRITERION
from workup.gui import document, theme
from workup.gui.app import application
from workup.gui.driving import open_example
from workup.gui.main_window import MainWindow


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture
def new_case_criterion():
    """A plan after every click would make the tests slow. Those about plans override this."""
    return DEFAULT_CRITERION


@pytest.fixture
def view_name():
    """The view that is chosen for every case. With None, no view is chosen."""
    return "details"


@pytest.fixture
def window(qapp, qtbot, tmp_path, monkeypatch, new_case_criterion, view_name):
    monkeypatch.setattr(document, "NEW_CASE_CRITERION", new_case_criterion)
    window = MainWindow(tmp_path / "home")
    if view_name:
        keep_to_view(window, view_name)
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    yield window
    window.close_without_asking()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    theme.set_appearance("system")
    gc.collect(1)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("workup")]


@pytest.fixture
def another_window(view_name):
    """Makes a window on a folder, and closes it after the test."""
    windows = []

    def make(folder):
        windows.append(MainWindow(folder))
        if view_name:
            keep_to_view(windows[-1], view_name)
        return windows[-1]

    yield make
    for window in windows:
        window.close_without_asking()
        window.deleteLater()


@pytest.fixture
def liver(window):
    open_example(window, "liver-pbc")
    return window


@pytest.fixture
def embolism(window):
    open_embolism(window)
    return window
