"""Each tutorial is followed from start to end, and shows what its page says.

On a page, bold marks a control, and quotation marks a text on screen. A `text` block holds parts of what the
block before it prints, and a `csv` block the start of a table.
"""

import contextlib
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tutorial_reader import Reader
from tutorial_walks import CHROMIUM, DOCS, TUTORIALS, WALKS, copy_tables, synthetic_cases
from workup.gui.app import application
from workup.gui.main_window import MainWindow

BLOCK = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)
FIGURE = re.compile(r"\$\d+(?:\.\d+)?|\d+(?:\.\d+)?%|\d+\.\d+")

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a POSIX shell")
each_page = pytest.mark.parametrize("page", sorted(TUTORIALS.glob("*.md")), ids=lambda page: page.stem)


@pytest.fixture
def folder(tmp_path, monkeypatch, move_computer):
    application()  # before a report makes a bare one
    move_computer()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    copy_tables()
    return tmp_path


@pytest.fixture
def window(folder, qtbot):
    window = MainWindow(folder / "home")
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    yield window
    window.close_without_asking()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@each_page
def test_the_commands_print_what_the_page_says(page, folder):
    printed, names, compared = "", {}, 0
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        match language:
            case "sh":
                done = subprocess.run(["sh", "-ec", code], capture_output=True, encoding="utf-8")
                assert (done.returncode, done.stderr) == (0, "")
                printed = done.stdout
            case "python":
                with contextlib.redirect_stdout(io.StringIO()) as output:
                    exec(code, names)
                printed = output.getvalue()
            case "text":
                for line in code.splitlines():
                    assert line in " ".join(printed.split())
                    compared += 1
            case "csv":
                assert any(table.read_text().startswith(code) for table in TUTORIALS.glob("*.csv"))
            case _:
                pytest.fail(f"A block of “{language}” is not checked.")
    assert compared


@each_page
def test_the_window_shows_the_controls_texts_and_figures_that_the_page_names(page, window):
    if page.stem == "machine" and not CHROMIUM:
        pytest.skip("needs Chromium")
    WALKS[page.stem](reader := Reader(window))
    seen = "\n".join(reader.seen)
    labels = {text.strip(" ‹▾▸").partition(": ")[0].removesuffix(" (a guess)") for text in reader.seen}
    prose = " ".join(re.sub(r"`[^`]+`", "", BLOCK.sub("", page.read_text(encoding="utf-8"))).split())
    controls = {name for path in re.findall(r"\*\*(.+?)\*\*", prose) for name in path.split(" → ")}
    assert controls
    assert controls - labels - reader.seen == set()
    assert [text for text in re.findall("“(.+?)”", prose) if text not in seen] == []
    assert set(FIGURE.findall(prose)) - set(FIGURE.findall(seen)) == set()


def test_the_table_of_cases_is_the_synthetic_one():
    assert (TUTORIALS / "synthetic-cases.csv").read_text() == synthetic_cases()


def test_every_picture_is_on_a_page():
    pages = (DOCS.parent / "README.md", *DOCS.rglob("*.md"))
    used = {name for page in pages for name in re.findall(r"images/([\w.-]+)\)", page.read_text("utf-8"))}
    assert {picture.name for picture in (DOCS / "images").iterdir()} == used
