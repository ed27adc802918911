import threading

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gestures import save_as
from small_tables import ACCURACIES, HYPOTHESES, past_cases
from workup.formats.setup_file import read_setup
from workup.gui.dialogs.batch import BatchDialog
from workup.gui.driving import click, settle
from workup.gui.wizard.new_model import NewModelWizard
from workup.learning.from_table import build
from workup.learning.recipe import Recipe, TableKind
from workup.tables.files import pasted_table


def paste(window, source, text):
    QApplication.clipboard().setText(text)
    click(source.paste)
    settle(window)


def wizard_on(window, text, adopt=lambda setup, unsaved: None, structure="Naive Bayes"):
    wizard = NewModelWizard(window, window.workspace.controller.side_worker, adopt)
    wizard.open()
    paste(window, wizard.table_page.source, text)
    click(wizard.onward)
    wizard.choices.structure.setCurrentText(structure)
    settle(window)
    return wizard


def test_accuracies_wait_for_a_prevalence_then_save_and_start_a_case(window, tmp_path):
    adopted = []
    wizard = wizard_on(window, ACCURACIES, lambda setup, unsaved: adopted.append(setup))
    assert "prevalence" in wizard.review.caption.text()
    assert not wizard.onward.isEnabled()
    wizard.choices.prevalence.setText("10%")
    settle(window)
    assert "cost of a miss and of a false alarm" in wizard.review.caption.text()
    assert not wizard.onward.isEnabled()
    wizard.choices.miss.setText("$400")
    wizard.choices.false_alarm.setText("100")
    settle(window)
    click(wizard.save)
    save_as(window, tmp_path / "m.toml")
    click(wizard.onward)
    for setup in (*adopted, read_setup(tmp_path / "m.toml")):
        assert setup.network["Condition"].cpt.tolist() == [0.9, 0.1]
        assert setup.rule.thresholds == (0.2,)
    assert len(adopted) == 1


def test_a_changed_choice_withdraws_the_model_until_the_new_one_is_validated(window):
    wizard = wizard_on(window, past_cases())
    assert len(wizard.review.chart.data.diagnoses) == 3
    assert wizard.minimumSizeHint().width() < 1280
    assert wizard.minimumSizeHint().height() < 680
    release = threading.Event()
    window.workspace.controller.side_worker.run(release.wait, lambda _: None, print)
    try:
        for stage in (1, 2):
            wizard.choices.present.item(stage).setCheckState(Qt.CheckState.Checked)
        assert wizard.review.stale
        assert not wizard.onward.isEnabled()
    finally:
        release.set()
    settle(window)
    assert list(map(sum, wizard.review.chart.data.confusion)) == [30, 60]
    assert not wizard.review.stale


def test_a_table_that_cannot_be_read_replaces_the_last_one(window):
    wizard = wizard_on(window, HYPOTHESES)
    click(wizard.back)
    assert "guess" in wizard.table_page.guess.text()
    paste(window, wizard.table_page.source, "")
    assert "no table" in wizard.message.text()
    assert not wizard.onward.isEnabled()


def test_batch_lists_bad_rows_saves_and_can_be_stopped(window, tmp_path):
    setup = build(pasted_table(HYPOTHESES), Recipe(TableKind.HYPOTHESES)).setup
    worker = window.workspace.controller.side_worker
    dialog = BatchDialog(window, worker, setup)
    dialog.open()
    paste(window, dialog.source, "ID\tLamp\nA\toff\nB\tblue\nC\ton")
    assert dialog.status.text() == "3 rows, 1 with a problem"
    dialog.only_bad.setChecked(True)
    assert [cells[1] for cells in dialog.table.texts.rows] == ["B"]
    dialog.save_to(tmp_path / "out.csv")
    assert len((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()) == 4
    dialog.source.read.connect(dialog.stop.click)
    paste(window, dialog.source, "ID\tLamp\nA\toff\nB\ton")
    assert dialog.status.text() == "Stopped after 0 of 2 rows"
    assert not dialog.save.isEnabled()


def test_the_wizard_offers_a_column_of_counts_only_where_there_is_one(window):
    assert not wizard_on(window, past_cases()).choices.count.isVisible()
    counted = "Noise,Fault,Freq\nloud,worn,18\nquiet,worn,2\nloud,none,8\nquiet,none,72"
    wizard = wizard_on(window, counted, structure="Whichever validates best")
    assert wizard.choices.count.currentText() == "As many as in Freq"
    assert wizard.built.validation.cases == 100
    wizard.choices.count.setCurrentIndex(0)
    settle(window)
    assert "there are 4" in wizard.review.caption.text()


def test_the_wizard_does_not_guess_that_a_measurement_is_the_diagnosis(window):
    wizard = wizard_on(window, "\n".join(["Ill,Level", *(f"{i % 2},{i}.5" for i in range(12))]))
    assert (wizard.built, wizard.choices.target.currentIndex()) == (None, -1)
    wizard.choices.target.setCurrentIndex(0)
    settle(window)
    assert [test.name for test in wizard.built.setup.tests] == ["Level"]
