"""The tutorials' steps in the window and on a phone. Run as a script, it retakes their pictures:

uv run python tests/tutorial_walks.py
"""

import contextlib
import os
import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path
from random import Random

import numpy as np
from playwright.sync_api import sync_playwright
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from tutorial_reader import Reader
from workup.gui.app import application
from workup.gui.main_window import MainWindow

DOCS = Path(__file__).resolve().parents[1] / "docs"
TUTORIALS = DOCS / "tutorials"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_WIDTH, _HEIGHT, _GAP = 360, 680, 16


def synthetic_cases():
    """The text of synthetic-cases.csv. Each finding is drawn by itself, given the diagnosis."""
    random = Random(1)
    lines = ["Date,Sex,Fever,Cough,Crackles,CRP (mg/L),X-ray,Pneumonia"]
    for row in range(600):
        ill = random.random() < 0.3
        cells = [date(2023, 1, 1) + timedelta(days=row * 730 // 600), random.choice(["female", "male"])]
        for shares in ((0.35, 0.7), (0.6, 0.85), (0.2, 0.5)):
            cells.append("yes" if random.random() < shares[ill] else "no")
        cells.append(round(random.lognormvariate((3.0, 4.1)[ill], 0.8)))
        cells.append("shadow" if random.random() < (0.1, 0.85)[ill] else "clear")
        lines.append(",".join(map(str, [*cells, "yes" if ill else "no"])))
    return "\n".join(lines) + "\n"


def copy_tables():
    for table in TUTORIALS.glob("*.csv"):
        shutil.copy(table, table.name)


def patient(reader):
    reader.picture("start-page")
    reader.type("Search the library", "PE")
    reader.type("Case name or identifier", "Bed 9")
    reader.press("Signs of DVT", "Heart rate above 100 a minute")
    reader.picture("first-test")
    reader.press("Enter")
    reader.type("D-dimer", "1450", enter=False)
    reader.press("Enter")
    reader.picture("guided")
    reader.press("Details")
    reader.picture("details")
    reader.press("Guided", "Ordered", "Positive")
    reader.picture("patient-decision")
    reader.press("Copy the note")
    reader.seen.add(QApplication.clipboard().text())
    reader.press("Save")
    reader.file("Bed 9.workup")
    reader.menu("Workup", "Close the case")
    reader.menu("Outcomes", "Record the selected case's outcome…")
    reader.choose("Diagnosis", "PE: Present")
    reader.press("Record", "Cases")
    reader.picture("patient-outcome", height=340)


def machine(reader):
    reader.press("New model from a table…", "Choose a file…")
    reader.file("compressor.csv")
    reader.press("Next")
    reader.picture("machine-review")
    reader.press("Start a case", "Yes", "Yes")
    reader.picture("machine-repair")
    reader.press("The model")
    reader.cell("Air hisses?", "Drain valve leaking", "50%")
    reader.picture("machine-editor")
    reader.press("Undo")
    reader.page("Decision and costs")
    reader.tab("About")
    reader.type("Version", "1")
    reader.press("Issued", "Apply to this case", "Save model")
    reader.file("Compressor.toml")
    reader.press("‹ Back to the case")
    reader.menu("Share", "Guide for phones…")
    reader.press("From the beginning")
    reader.file("Compressor.html")
    answers = _on_a_phone(reader, Path("Compressor.html"))
    reader.window.opener.open(str(answers))  # as a dropped file is; the dialog of Open… would block
    reader.picture("machine-answers", height=500)


def _on_a_phone(reader, guide):
    screens = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": _WIDTH, "height": _HEIGHT}, has_touch=True, is_mobile=True)
        page.goto(guide.absolute().as_uri())
        for name in ("Start", "Yes", "Yes", "Fixed"):
            reader.seen.update(page.inner_text("body").splitlines())
            page.get_by_role("button", name=name).first.tap()
            screens.append(QImage.fromData(page.screenshot()))
        reader.seen.update(page.inner_text("body").splitlines())
        page.get_by_label("Name or job number").fill("Job 41")
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save the answers").tap()
        saved.value.save_as(answers := Path(saved.value.suggested_filename).absolute())
    if reader.keep:
        reader.keep("machine-phone", _side_by_side([screens[0], *screens[2:]]))
    return answers


def past_cases(reader):
    reader.press("New model from a table…", "Choose a file…")
    reader.file("synthetic-cases.csv")
    reader.press("Next")
    reader.choose("Network", "Naive Bayes")
    reader.picture("past-cases-review")
    reader.press("Start a case", "The model")
    reader.type("A miss costs", "1000")
    reader.type("A false alarm costs", "200")
    reader.cell("CRP", "Cost", "15")
    reader.cell("X-ray", "Cost", "60")
    reader.picture("past-cases-costs")
    reader.page("Decision and costs")
    reader.tab("Stopping")
    reader.choose("Stop testing when", "More tests are not worth their cost and harm")
    reader.press("Apply to this case")
    reader.page("Validation")
    reader.press("Choose a file…")
    reader.file("synthetic-cases.csv")
    reader.press("More choices")
    reader.type("Score only from", "2024-01-01", enter=False)
    reader.press("Validate", "Fewer choices")
    reader.picture("past-cases-validation")
    reader.tab("Each row")
    reader.press("Only those not decided rightly")
    reader.picture("past-cases-mistakes")
    reader.press("Export the model report…")
    reader.file("my-report.pdf")
    reader.press("Keep with the model…")
    reader.file("my-model.toml")
    assert "Saved the model with its validation." in reader.seen


WALKS = {"patient": patient, "machine": machine, "past-cases": past_cases}


def _side_by_side(screens):
    sheet = QImage(len(screens) * (_WIDTH + _GAP) + _GAP, _HEIGHT + 2 * _GAP, QImage.Format.Format_RGB32)
    sheet.fill("#5b6470")
    with QPainter(sheet) as painter:
        for place, screen in enumerate(screens):
            painter.drawImage(_GAP + place * (_WIDTH + _GAP), _GAP, screen)
    return sheet


def _keep(name, image):
    """With a palette, the file is a third of the size. Each colour chosen is the one worst served so far."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    colours, counts = np.unique(np.frombuffer(image.constBits(), np.uint32), return_counts=True)
    channels = colours.view(np.uint8).reshape(-1, 4).astype(float)
    errors, palette = np.full(len(colours), 1e6), []
    for _ in range(256):
        palette.append(int(colours[worst := np.argmax(errors * counts)]))
        errors = np.minimum(errors, ((channels - channels[worst]) ** 2).sum(axis=1))
    image.convertToFormat(QImage.Format.Format_Indexed8, palette).save(str(DOCS / "images" / f"{name}.png"))


def _retake_pictures():
    application()
    for walk in WALKS.values():
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            os.environ["XDG_DATA_HOME"] = folder
            copy_tables()
            window = MainWindow(Path(folder, "home"))
            window.resize(1280, 720)
            window.show()
            window.activateWindow()
            try:
                walk(Reader(window, _keep))
            finally:
                window.close_without_asking()


if __name__ == "__main__":
    _retake_pictures()
