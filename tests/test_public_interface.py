import json
import os
import subprocess
import sys

import workup


def python(code, **environment):
    call = [sys.executable, "-c", code]
    return subprocess.run(
        call, env=os.environ | environment, capture_output=True, text=True, check=True
    ).stdout


def test_advice_loads_neither_qt_nor_pgmpy():
    code = """
import sys, workup, workup.launch
workup.assess(workup.open_case("example:chest-clinic"))
print(*sys.modules)
"""
    loaded = set(python(code).split())
    assert "numpy" in loaded
    assert not loaded & {"PySide6", "pyqtgraph", "pgmpy", "pandas"}


def test_the_start_page_waits_for_no_heavy_library(tmp_path):
    code = f"""
import pathlib, sys
from workup.gui.app import MainWindow, application
app = application()
window = MainWindow(pathlib.Path({str(tmp_path)!r}))
window.show()
window.close()
print(*sys.modules)
"""
    loaded = set(python(code).split())
    assert "PySide6" in loaded
    assert not loaded & {"pyqtgraph", "pgmpy", "pandas", "joblib"}


def test_the_same_case_and_seed_give_the_same_numbers_in_every_process():
    keys = ["liver-pbc", "liver-differential", "printer-fault"]
    code = f"""
import json, workup
print(json.dumps([workup.assess(workup.open_case("example:" + key), "ec2", 500).to_dict() for key in {keys}]))
"""
    here = [workup.assess(workup.open_case(f"example:{key}"), "ec2", 500).to_dict() for key in keys]
    assert not any(advice["sdp"]["exact"] for advice in here)
    for hash_seed in "12":
        assert json.loads(python(code, PYTHONHASHSEED=hash_seed)) == here


def test_a_pgmpy_model_can_stand_in_for_the_network_of_a_setup():
    case = workup.open_case("example:chest-clinic")
    model = workup.to_pgmpy(case.setup.network)
    model.get_cpds("smoke").values[:] = [1, 0]
    smoker = workup.open_case("example:chest-clinic", workup.from_pgmpy(model))
    assert round(workup.assess(smoker).posterior["lung"]["yes"], 9) == 0.1
