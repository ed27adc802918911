from PySide6.QtWidgets import QApplication

from workup.gui.dialogs.batch import BatchDialog
from workup.gui.dialogs.fields import FieldsPopup
from workup.gui.driving import click, settle
from workup.learning.from_table import build
from workup.learning.recipe import Recipe, TableKind
from workup.tables.files import pasted_table


def test_a_refused_column_is_settled_by_its_codes(window):
    setup = build(pasted_table("Hypothesis,Fever\nFlu,yes\nCold,no"), Recipe(TableKind.HYPOTHESES)).setup
    dialog = BatchDialog(window, window.workspace.controller.side_worker, setup)
    dialog.open()
    assert dialog.source.codes.isHidden()
    QApplication.clipboard().setText("ID\tFever\nA\t1\nB\t2")
    click(dialog.source.paste)
    settle(window)
    assert not dialog.results
    for text, rows in (("Fever", 0), ('--code "Fever:1=no,2=yes"; *:9=missing', 2)):
        click(dialog.source.codes)
        popup = next(one for one in dialog.findChildren(FieldsPopup) if one.isVisible())
        popup.fields[0].setText(text)
        click(popup.confirm)
        settle(window)
        assert len(dialog.results) == rows
    assert dialog.source.table.cells(1) == ["no", "yes"]
