import os
import sys
from dataclasses import replace

import pytest

from workup.advice.limits import LIMITS
from workup.advice.preposterior import Preposterior

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


_DATA_HOME = {"win32": "LOCALAPPDATA", "darwin": "HOME"}.get(sys.platform, "XDG_DATA_HOME")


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
