import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import workup
from editor_gestures import confirm, edit, save_model
from gestures import answer, entered
from workup.editing.variables import remove_variable, rename_variable
from workup.formats.examples import examples
from workup.formats.files import UnwritableFile
from workup.formats.model_file import ModelFile
from workup.gui.driving import click, open_example, settle
from workup.model.network_changes import Renames
from workup.model.pathway import Pathway


@pytest.fixture
def chest(window):
    open_example(window, "chest-clinic")
    window.workspace.controller.change(lambda case: case.observe("xray", "yes"))
    settle(window)
    return window


def rename(window):
    window.workspace.draft.change(
        "Rename", lambda s: rename_variable(s, "xray", "film"), Renames({"xray": "film"})
    )


def test_findings_and_pathways_follow_a_rename_and_its_undoing(chest):
    pathways = chest.workspace.pathways
    pathways.add("Mine", Pathway("xray", {"yes": Pathway(), "no": Pathway()}))
    editor = edit(chest)
    rename(chest)
    assert entered(chest) == {"xray": "yes"}
    confirm(chest, editor)
    assert (entered(chest), pathways.current.pathway.test) == ({"film": "yes"}, "film")
    chest.to_case.trigger()
    chest.undo.trigger()
    settle(chest)
    assert (entered(chest), pathways.current.pathway.test) == ({"xray": "yes"}, "xray")


def test_a_finding_that_no_longer_fits_is_named_and_recorded(chest):
    editor, label = edit(chest), chest.workspace.draft.setup.network["xray"].label
    chest.workspace.draft.change("Remove", lambda setup: remove_variable(setup, "xray"))
    settle(chest)
    assert label in chest.model.bar.message.text()
    confirm(chest, editor)
    answer(chest, "Apply without them")
    last = chest.workspace.controller.case.record[-1]
    assert (entered(chest), last.deed, last.label) == ({}, "retracted", label)


def test_ctrl_z_undoes_the_model_and_not_the_case(chest):
    editor = edit(chest)
    editor.stop.budget.setText("77")
    assert chest.workspace.draft.unapplied
    editor.setFocus()
    QTest.keyClick(editor, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (chest.workspace.draft.unapplied, entered(chest)) == (False, {"xray": "yes"})
    assert edit(chest).stop.budget.text() == ""


def test_an_edited_network_is_saved_and_saved_again_without_copies(chest, tmp_path):
    edit(chest)
    rename(chest)
    save_model(chest, tmp_path / "mine.toml")
    chest.workspace.draft.change("Title", lambda setup: replace(setup, title="Mine"))
    click(chest.model.bar.save)
    settle(chest)
    saved = workup.open_case(tmp_path / "mine.toml").setup
    assert (saved.title, "film" in saved.network) == ("Mine", True)
    assert sorted(path.name for path in tmp_path.glob("mine*")) == ["mine.network.json", "mine.toml"]


def test_examples_and_shared_networks_are_not_overwritten(tmp_path):
    example = next(one for one in examples() if one.path)
    setup = replace(example.open().setup, network_source="")
    (tmp_path / "a.network.json").write_text("shared")
    for path in (example.path.with_name("new.toml"), tmp_path / "a.toml"):
        with pytest.raises(UnwritableFile, match="Not saved"):
            ModelFile(path).write(setup)


def test_edits_are_asked_about_and_survive_a_crash(chest):
    rename(chest)
    settle(chest)
    for path in [p for p in chest.user_data.recovery.iterdir() if p.suffix in (".workup", ".edits")]:
        shutil.copy(path, path.with_stem("crashed"))
    chest.workspace.document.start(None)
    answer(chest, "Discard")
    answer(chest, "Discard")
    chest.opener.offer_recovery()
    answer(chest, "Recover")
    assert entered(chest) == {"xray": "yes"}
    confirm(chest, edit(chest))
    assert entered(chest) == {"film": "yes"}
