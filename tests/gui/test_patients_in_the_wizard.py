from PySide6.QtWidgets import QApplication

from workup.gui.driving import click, settle
from workup.gui.wizard.new_model import NewModelWizard


def wizard_on(window, rows_each):
    rows = (f"P{i // rows_each:03},{'yes,ill' if i // 3 % 2 else 'no,well'}" for i in range(24))
    wizard = NewModelWizard(window, window.workspace.controller.side_worker, lambda setup, unsaved: None)
    wizard.open()
    QApplication.clipboard().setText("\n".join(["MRN,Rash,State", *rows]))
    for button in (wizard.table_page.source.paste, wizard.onward):
        click(button)
        settle(window)
    return wizard


def test_the_column_of_patients_is_shown_and_can_be_turned_off(window):
    wizard = wizard_on(window, rows_each=3)
    assert wizard.choices.group.isVisible()
    assert wizard.built.setup.training.group == "MRN"
    wizard.choices.group.setCurrentIndex(1)
    settle(window)
    assert wizard.built.setup.training.group == "none"
    assert list(wizard.built.setup.tests_by_name) == ["Rash"]


def test_nothing_is_asked_where_no_patient_repeats(window):
    wizard = wizard_on(window, rows_each=1)
    assert not wizard.choices.group.isVisible()
    assert wizard.built.setup.training.group == ""
