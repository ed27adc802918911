import gc
import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from workup.advice.limits import LIMITS
from workup.advice.preposterior import Preposterior

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# For the worker processes, which already have a core each.
os.environ.setdefault("OMP_NUM_THREADS", "1")

_DATA_HOME = {"win32": "LOCALAPPDATA", "darwin": "HOME"}.get(sys.platform, "XDG_DATA_HOME")


def pytest_xdist_auto_num_workers(config):
    """A few named files run in this process, since every worker would import all that they need again."""
    few_files = len(config.args) <= 3 and not any(Path(name).is_dir() for name in config.args)
    return 0 if few_files else None


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Modules and collected tests stay to the end, and each search of them for cycles takes half a second."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """No test, and no process that one starts, touches the user's real data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(_DATA_HOME, str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture
def move_computer(monkeypatch, tmp_path_factory):
    """Each call gives an empty data folder."""
    return lambda: monkeypatch.setenv(_DATA_HOME, str(tmp_path_factory.mktemp("data")))


@pytest.fixture
def no_sampling(monkeypatch):
    """Limits under which an SDP that cannot be enumerated is out of reach."""
    monkeypatch.setattr(Preposterior.__init__, "__defaults__", (replace(LIMITS, sampling_ops=100),))
