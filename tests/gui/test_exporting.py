import json
import threading
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMenu

from gestures import answer, command, pick, save_as, shown
from reported_cases import AWKWARD_TEXTS, awkward_case, pages_of, pdf
from workup.charts.evolution import EvolutionChart
from workup.charts.pictures import image
from workup.gui import theme
from workup.gui.driving import settle
from workup.reports import kinds, plots
from workup.reports.blocks import Plot
from workup.reports.facts import gather


@pytest.fixture
def awkward(window):
    window.workspace.controller.start(awkward_case())
    settle(window)
    return window


def test_the_menu_waits_for_a_case(window):
    (report,) = (menu for menu in window.findChildren(QMenu) if menu.title() == "Share")
    assert not any(action.isEnabled() for action in report.actions())


def test_awkward_text_stays_text_in_the_window(awkward):
    labels = [label for label in awkward.findChildren(QLabel) if "<b>x" in label.text()]
    assert labels
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_the_keys_export_a_pdf_and_add_its_extension(awkward, tmp_path):
    QTest.keyClick(awkward, Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    save_as(awkward, tmp_path / "report")
    first = pages_of((tmp_path / "report.pdf").read_bytes())[0]
    assert [text for text in AWKWARD_TEXTS if text not in first] == []
    assert "report.pdf" in awkward.place.banner.message.text()


@pytest.mark.parametrize(("choice", "stays"), [("Wait", True), ("Quit anyway", False)])
@pytest.mark.usefixtures("rough_estimates")
def test_closing_asks_about_an_unfinished_report(liver, tmp_path, monkeypatch, choice, stays):
    release = threading.Event()
    monkeypatch.setattr(kinds, "gather", lambda *given: release.wait(20) and gather(*given))
    liver.workspace.exporting.export_to(tmp_path / "report.json")
    liver.close()
    release.set()
    answer(liver, choice)
    assert liver.isVisible() == stays
    assert not stays or json.loads((tmp_path / "report.json").read_text("utf-8"))


def test_a_report_includes_a_finding_that_was_still_being_checked(liver, tmp_path):
    liver.workspace.view.editing.observe("ama", "present")
    liver.workspace.exporting.export_to(tmp_path / "note.txt")
    settle(liver)
    assert ": Antimitochondrial antibodies: Present." in (tmp_path / "note.txt").read_text("utf-8")


def test_a_report_is_for_the_case_as_it_stood_when_asked(awkward, tmp_path, monkeypatch, qtbot):
    release = threading.Event()
    monkeypatch.setattr(kinds, "gather", lambda *given: release.wait(20) and gather(*given))
    awkward.workspace.exporting.export_to(tmp_path / "report.json")
    awkward.workspace.controller.change(lambda case: case.retract("=1+1"))
    qtbot.waitUntil(lambda: len(awkward.workspace.controller.case.findings) == 4)
    release.set()
    settle(awkward)
    assert len(json.loads((tmp_path / "report.json").read_text())["findings"]) == 5


@pytest.mark.parametrize(("name", "message"), [("no/a.csv", "cannot be saved"), ("a.docx", "must end in")])
def test_a_failure_is_told(awkward, tmp_path, name, message):
    awkward.workspace.exporting.export_to(tmp_path / name)
    settle(awkward)
    assert message in awkward.place.banner.message.text()


def test_the_note_goes_to_the_clipboard(awkward):
    command(awkward, "Copy note").trigger()
    settle(awkward)
    assert "=1+1: @SUM(A1)" in QApplication.clipboard().text()


def test_printing_gives_the_same_pages(awkward, tmp_path):
    QTest.keyClick(awkward, Qt.Key.Key_P, Qt.KeyboardModifier.ControlModifier)
    dialog = shown(awkward, QPrintDialog)
    dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
    dialog.done(QPrintDialog.DialogCode.Accepted)
    settle(awkward)
    exported = pages_of(pdf(gather(awkward.workspace.controller.case)))
    assert f"Page 1 of {len(exported)}" in pages_of((tmp_path / "printed.pdf").read_bytes())[0]


def test_a_reports_plots_are_light_in_a_dark_window(window):
    theme.set_appearance("dark")
    with plots.drawn(Plot("evolution", gather(awkward_case()).steps, 200, "")) as chart:
        assert image(chart).pixelColor(1, 1).name() == "#ffffff"


def test_a_right_click_saves_a_plot_as_png(awkward, tmp_path):
    chart, where = shown(awkward, EvolutionChart), QPoint(80, 40)
    viewport = chart.view.viewport()
    QApplication.sendEvent(
        viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, where, viewport.mapToGlobal(where))
    )
    pick(awkward, "Save as PNG")
    save_as(awkward, tmp_path / "plot")
    assert QImage(str(tmp_path / "plot.png")).width() == chart.width() * 3


def test_the_keyboard_saves_a_plot_as_svg_with_its_text(awkward, tmp_path):
    chart = shown(awkward, EvolutionChart)
    chart.setFocus()
    QTest.keyClick(chart, Qt.Key.Key_F10, Qt.KeyboardModifier.ShiftModifier)
    pick(awkward, "Save as SVG")
    save_as(awkward, tmp_path / "plot")
    texts = [
        "".join(node.itertext()) for node in ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}text")
    ]
    assert any("@SUM(A1) <b>treat</b>" in text for text in texts)
