from itertools import product

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from reported_cases import pages_of
from workup import open_case
from workup.advice.decision import decide
from workup.advice.evolution import Step, evolution
from workup.charts.chart import FocusRing
from workup.charts.evolution import crossings
from workup.gui.dialogs.batch import BatchDialog
from workup.gui.driving import click_result, settle
from workup.gui.what_if import CompareDialog, compare_cases, copy_case
from workup.reports.blocks import Plot
from workup.reports.plots import drawn


def test_a_copy_changes_alone_and_is_compared_with_its_original(embolism):
    original = embolism.workspace
    copy_case(original)
    settle(embolism)
    click_result(embolism, "d_dimer", "negative")
    assert not original.controller.case.findings
    compare_cases(embolism.workspace)
    settle(embolism)
    dialog = embolism.findChild(CompareDialog)
    assert dialog.table.texts.headings == ["", original.label, f"{original.label} (what if)"]
    assert dialog.table.texts.rows[-1] == ("D-dimer", "–", "Negative")
    dialog.reject()


def test_a_row_opens_as_a_case(embolism, tmp_path):
    (path := tmp_path / "ward.csv").write_text("ID,d_dimer\nBed 1,positive\nBed 2,negative\n")
    embolism.workspace.assess_table()
    dialog = embolism.findChild(BatchDialog)
    dialog.source.open_file(path)
    settle(embolism)
    dialog.table.selectRow(1)
    dialog.open_case.click()
    settle(embolism)
    assert dialog.isVisible()
    dialog.reject()
    case = embolism.workspace.controller.case
    assert (case.name, case.findings) == ("Bed 2", case.observe("d_dimer", "negative").findings)


def test_the_author_is_reported_and_remembered(embolism, tmp_path):
    QTest.keyClicks(embolism.workspace.view.details.notes.author, "Dr Lee")
    embolism.workspace.open_next()
    settle(embolism)
    embolism.workspace.exporting.export_to(tmp_path / "r.pdf")
    settle(embolism)
    assert "By Dr Lee" in pages_of((tmp_path / "r.pdf").read_bytes())[0]
    assert not embolism.workspace.document.unsaved


def test_tab_reaches_everything_and_plots_show_focus(embolism):
    view = embolism.workspace.view
    embolism.activateWindow()
    for index in range(view.details.tabs.count()):
        view.details.tabs.setCurrentIndex(index)
        settle(embolism)
        view.findings.search.setFocus()
        reached = set()
        for _ in range(80):
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
            reached.add(focused := QApplication.focusWidget())
            assert [r.parent() for r in view.findChildren(FocusRing) if r.isVisible()] == [focused] * bool(
                focused.findChild(FocusRing, options=Qt.FindChildOption.FindDirectChildrenOnly)
            )
        wanted = {
            one
            for one in view.findChildren(QWidget)
            if one.isVisible() and one.isEnabled() and not one.focusProxy()
            if one.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        }
        assert [one.accessibleName() or type(one) for one in wanted - reached] == []


def test_no_line_crosses_a_threshold_label_on_the_log_odds_scale(window):
    start = open_case("example:pulmonary-embolism")
    for wells, dimer in product(*(start.setup.network[name].states for name in ("wells", "d_dimer"))):
        steps = evolution(Step(decide(start.observe("wells", wells).observe("d_dimer", dimer))).with_sdp())
        with drawn(Plot("evolution", steps, 150, "")) as chart:
            place = chart.scale.place
            assert place(0.02) - place(0.01) > 0.04
            curves = [[place(line)] * 4 for line in (0.02, 0.85)] + [one for _, one, _ in chart._series()]
            assert [crossings(area, curves) for area in chart.zone_labels] == [0, 0]
