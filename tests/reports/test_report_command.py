import os
import subprocess
import sys

import pytest

from reported_cases import pages_of
from workup.launch import main

EXAMPLE = "example:pulmonary-embolism"


@pytest.mark.parametrize(("name", "loads_qt"), [("report.PDF", True), ("steps.csv", False)])
def test_it_needs_no_display_and_loads_qt_only_to_draw(tmp_path, name, loads_qt):
    script = "import sys; from workup.launch import main; main(); print('PySide6' in sys.modules)"
    arguments = ["report", EXAMPLE, "--observe", "wells=low", "--output", str(tmp_path / name)]
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and "QT_" not in key}
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], env=bare, capture_output=True, check=True
    )
    assert done.stdout.decode().split()[-1] == str(loads_qt)
    content = (tmp_path / name).read_bytes()
    assert "Wells class" in (pages_of(content)[0] if loads_qt else content.decode())


def test_an_unknown_extension_is_refused_before_the_case_is_read(tmp_path, capsys):
    assert main(["report", "missing.toml", "--output", str(tmp_path / "report.docx")]) == 2
    assert ".pdf, .html" in capsys.readouterr().err


def test_the_input_is_never_overwritten(tmp_path, capsys):
    source = tmp_path / "case.json"
    source.write_text("mine")
    assert main(["report", str(source), "--output", str(source)]) == 2
    assert "another name" in capsys.readouterr().err
    assert source.read_text() == "mine"
