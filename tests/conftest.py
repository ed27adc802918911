import gc
import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from workup.advice.limits import LIMITS
from workup.advice.preposterior import Preposterior
from workup.bundled import risk

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# For the worker processes, which already have a core each.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Without cached bytecode, each of the dozens of processes that the tests start compiles Workup again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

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
        gc.set_threshold(20_000)
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """No test, and no process that one starts, touches the user's real data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(_DATA_HOME, str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_waiting_for_the_disk():
    """No test can see whether bytes have reached the disk. `fstat` still refuses a closed file."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", os.fstat)
        yield


@pytest.fixture
def move_computer(monkeypatch, tmp_path_factory):
    """Each call gives an empty data folder."""
    return lambda: monkeypatch.setenv(_DATA_HOME, str(tmp_path_factory.mktemp("data")))


@pytest.fixture
def no_sampling(monkeypatch):
    """Limits under which an SDP that cannot be enumerated is out of reach."""
    monkeypatch.setattr(Preposterior.__init__, "__defaults__", (replace(LIMITS, sampling_ops=100),))


@pytest.fixture
def rough_estimates(monkeypatch):
    """Less work on large cases, for tests of how figures are shown and not of how precise they are."""
    limits = replace(LIMITS, half_futures=1 << 12, doublings=0, replans=1, continuation_ops=1000)
    monkeypatch.setattr(Preposterior.__init__, "__defaults__", (limits,))
    for module in ("sdp.compute", "planning.making"):
        monkeypatch.setattr(f"workup.advice.{module}.DEFAULT_FUTURES", 1000)


@pytest.fixture
def few_lotteries(monkeypatch):
    """The two risk examples get 66 questions instead of 2,145."""
    monkeypatch.setattr(risk, "LOTTERIES", risk.LOTTERIES[:12])
