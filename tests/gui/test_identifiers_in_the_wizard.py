from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from workup.gui.driving import click, settle
from workup.gui.wizard.new_model import NewModelWizard

TABLE = "Rash,State,Seen by\n" + "yes,ill,ann@example.org\nno,well,bob@example.org\n" * 6


def test_an_identifier_starts_unticked_and_a_tick_makes_it_a_test(window):
    wizard = NewModelWizard(window, window.workspace.controller.side_worker, lambda setup, unsaved: None)
    wizard.open()
    QApplication.clipboard().setText(TABLE)
    for button in (wizard.table_page.source.paste, wizard.onward):
        click(button)
        settle(window)
    item = wizard.choices.used.item(1)
    assert (wizard.choices.target.currentText(), item.checkState()) == ("State", Qt.CheckState.Unchecked)
    assert any("Seen by (contact details)" in remark for remark in wizard.built.remarks)
    item.setCheckState(Qt.CheckState.Checked)
    settle(window)
    assert list(wizard.built.setup.tests_by_name) == ["Rash", "Seen by"]
