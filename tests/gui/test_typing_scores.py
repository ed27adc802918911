import pytest

from workup.editing.naive_bayes import blank_model
from workup.gui.model.results_dialog import ResultsDialog
from workup.model.published_risks import risks_at_results


def test_a_score_is_pasted_as_published_and_shown_again_as_typed(window):
    adopted = []
    dialog = ResultsDialog(window, blank_model("Strep"), None, "Centor", lambda _, edit: adopted.append(edit))
    dialog.grid.paste("Centor\tRisk (%)\n0-1\t10\n2-3\t27\n4\t57")
    dialog.keep.click()
    network = adopted[0].setup.network
    assert risks_at_results(network["Strep"].cpt, network["Centor"].cpt, 1) == pytest.approx(
        [0.1, 0.27, 0.57]
    )
    again = ResultsDialog(window, adopted[0].setup, "Centor", "Centor", lambda *_: None)
    assert [[again.grid.cell_at(i, j).text for j in (0, 1)] for i in range(3)] == [
        ["0-1", "10%"],
        ["2-3", "27%"],
        ["4", "57%"],
    ]
    again.forms.button(0).click()
    assert again.grid.cell_at(0, 1).text != "10%"
