from PySide6.QtWidgets import QApplication

from workup.editing.naive_bayes import blank_model
from workup.gui.model.findings_sheet import FindingsSheet


def test_bare_rows_of_cut_offs_or_studies_are_pasted_as_one_test(window):
    adopted = []
    sheet = FindingsSheet(lambda step, edited: adopted.append(edited.setup))
    sheet.setParent(window)
    sheet.show_setup(blank_model("D"))
    for text in ("CRP >10\t95%\t40%\t5\nCRP >50\t80%\t70%", "Ash 2011\t40/50\t9/10\nElm 2014\t18/30\t57/60"):
        QApplication.clipboard().setText(text)
        sheet.paste.click()
        sheet.show_setup(adopted[-1])
    setup = adopted[-1]
    assert [(test.name, test.cost) for test in setup.tests] == [("CRP", 5), ("Test", 1)]
    assert len(setup.network["CRP"].ranges) == 3
