from PySide6.QtWidgets import QFileDialog

from gestures import save_as, shown
from workup.gui.driving import open_example, settle


def test_saving_proposes_no_name_that_another_patient_has(window, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    open_example(window, "chest-clinic")
    window.workspace.document.save()
    shown(window, QFileDialog).setDirectory(str(tmp_path))
    save_as(window, tmp_path / "Chest clinic.workup")
    for _ in range(2):
        window.workspace.open_next()
        settle(window)
        window.workspace.document.save()
        shown(window, QFileDialog).accept()
        settle(window)
    names = {path.stem for path in tmp_path.glob("*.workup")}
    assert names == {"Chest clinic", "Chest clinic (2)", "Chest clinic (3)"}
