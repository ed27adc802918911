"""A save that fails or is killed at any file operation leaves the whole old model or the whole new one."""

import errno
import os
import shutil
from dataclasses import replace
from itertools import count

import pandas as pd
import pytest

import workup
from workup.formats import setup_file
from workup.formats.files import ChangedElsewhere, UnwritableFile
from workup.formats.model_file import ModelFile
from workup.formats.network_json import network_json
from workup.formats.setup_file import read_setup

OPERATIONS = ("open", "fsync", "replace", "unlink", "chmod")
FILES = ["m.network.json", "m.toml"]


@pytest.fixture
def table(tmp_path):
    rows = ["yes,dry,Flu"] * 9 + ["no,wet,Cold"] * 8 + ["yes,wet,Cold", "no,dry,Flu"] * 2
    (path := tmp_path / "cases.csv").write_text("\n".join(["Fever,Cough,Diagnosis", *rows]))
    return path


@pytest.fixture
def path(tmp_path, table):
    (tmp_path / "models").mkdir()
    path = tmp_path / "models" / "m.toml"
    workup.build(table, structure="naive", folds=2, output=path)
    path.write_text("# mine\n" + path.read_text("utf-8"), "utf-8")
    return path


def model(path):
    setup = read_setup(path)
    setup.network.name = ""  # taken from its file
    return setup.tests, setup.validation, network_json(setup.network)


def files(path):
    return sorted(one.name for one in path.parent.iterdir() if ".kept-" not in one.name)


def renamed(path):
    return workup.edit(path).rename("Fever", "Heat")


WRITERS = {
    "edit": lambda path, table: renamed(path).save,
    "editor": lambda path, table: lambda to, setup=renamed(path).setup: ModelFile(to).write(setup),  # noqa: B008
    "build": lambda path, table: workup.build(table, structure="naive", folds=2, leave_out=["Cough"]).save,
    "update": lambda path, table: workup.update(path, pd.read_csv(table)[:3]).save,
    "validate": lambda path, table: lambda to: workup.validate(to, table, folds=2, keep=True),
}


def before_each_operation(monkeypatch, act):
    for name in OPERATIONS:

        def operation(*arguments, real=getattr(os, name), **options):  # noqa: B008
            act()
            return real(*arguments, **options)

        monkeypatch.setattr(os, name, operation)


def states_during(save, path, monkeypatch):
    """Copies of the folder as a kill would leave it before each operation."""
    states = []

    def copy():
        (folder := path.parent.with_name(f"state {len(states)}")).mkdir()
        for file in path.parent.iterdir():
            (folder / file.name).write_bytes(file.read_bytes())
        states.append(folder / path.name)

    with monkeypatch.context() as patch:
        before_each_operation(patch, copy)
        save(path)
    return states


@pytest.mark.parametrize("writer", WRITERS)
def test_a_killed_save_leaves_one_whole_model_that_can_be_saved_again(path, table, writer, monkeypatch):
    old = model(path)
    states = states_during(WRITERS[writer](path, table), path, monkeypatch)
    assert {model(state) for state in states} == {old, model(path)} != {old}
    assert files(path) == FILES
    for state in states:
        assert state.read_text("utf-8").startswith("# mine\n")
        found = model(state)
        assert {model(kept) for kept in state.parent.glob("*.kept-*.toml")} <= {old}
        kept = workup.edit(state).rename("Diagnosis", "Illness").save(state).kept
        assert model(kept) == found
        assert [name for name in files(state) if os.name != "nt" or not name.endswith(".tmp")] == FILES


def test_a_killed_first_save_does_not_block_the_next(path, monkeypatch):
    edited, new = renamed(path), path.with_name("new.toml")
    for state in states_during(edited.save, new, monkeypatch):
        assert not state.exists() or model(state) == model(new)
        assert model(edited.save(state).output) == model(new)


@pytest.mark.parametrize("lasting", [False, True])
@pytest.mark.parametrize("writer", ["edit", "validate"])
def test_a_save_reports_failure_exactly_if_the_model_is_still_the_old(
    path, table, writer, lasting, monkeypatch
):
    save, old = WRITERS[writer](path, table), model(path)
    start = shutil.copytree(path.parent, path.parent.with_name("start"))
    save(path)
    new, outcomes = model(path), set()
    for failing in count():
        again, calls = shutil.copytree(start, start.with_name(str(failing))) / path.name, count()

        def fail(failing=failing, calls=calls):
            if (call := next(calls)) == failing or (lasting and call > failing):
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            before_each_operation(patch, fail)
            try:
                save(again)
                expected = new
            except UnwritableFile:
                expected = old
        assert model(again) == expected
        outcomes.add(expected)
        if next(calls) <= failing:
            break
    assert outcomes == {old, new}


def test_a_model_that_is_saved_while_it_is_read_is_not_mixed(path, monkeypatch):
    edited, read = renamed(path), setup_file.read_network

    def overtaken(source):
        monkeypatch.undo()
        edited.save(path)
        return read(source)

    monkeypatch.setattr(setup_file, "read_network", overtaken)
    assert "Heat" in read_setup(path).tests_by_name


def test_an_edit_saved_elsewhere_is_not_undone_unasked(path):
    file, setup = ModelFile(path), read_setup(path)
    file.note_content()
    renamed(path).save(path)
    with pytest.raises(ChangedElsewhere):
        file.write(replace(setup, title="Mine"), keep_other=False)
    assert "Heat" in read_setup(file.write(setup)).tests_by_name
