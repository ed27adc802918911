"""What a save replaces is kept, and still opens."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import workup
from workup.advice import assessment
from workup.formats.examples import examples
from workup.formats.files import keep_copy, write_atomically
from workup.formats.opening import open_case
from workup.formats.setup_file import read_setup, replace_setup
from workup.launch import main


def unfiled(example):
    return replace(open_case(f"example:{example}").setup, network_source="")


@pytest.fixture(scope="module")
def two_setups():
    return [unfiled(example.key) for example in examples()[:2]]


def test_a_copy_never_replaces_an_earlier_one(tmp_path):
    path = tmp_path / "Smith 25.12.workup"
    assert keep_copy(path) is None
    copies = []
    for content in (b"one", b"two"):
        path.write_bytes(content)
        assert keep_copy(path, content) is None
        copies.append(keep_copy(path))
    assert [(copy.name, copy.read_bytes()) for copy in copies] == [
        ("Smith 25.12.kept-1.workup", b"one"),
        ("Smith 25.12.kept-2.workup", b"two"),
    ]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_a_copy_is_as_private_as_its_original(tmp_path):
    path = tmp_path / "case.workup"
    path.touch(0o640)
    assert keep_copy(path).stat().st_mode == path.stat().st_mode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("named", ['"my.network.json"', "'./my.network.json'  # beside it"])
def test_a_kept_setup_has_its_comments_and_its_own_network(tmp_path, two_setups, named, encoding):
    first, second = two_setups
    path = tmp_path / "my.toml"
    assert replace_setup(first, path) is None
    assert replace_setup(first, path) is None
    edited = "# by hand\n" + path.read_text("utf-8").replace('"my.network.json"', named)
    path.write_text(edited, encoding, newline="\r\n")
    kept = replace_setup(replace(first, title="Changed"), path)
    later = replace_setup(second, path)
    assert (kept.name, later.name) == ("my.kept-1.toml", "my.kept-2.toml")
    assert kept.read_text("utf-8").startswith("# by hand\n")
    assert [read_setup(file).tests for file in (kept, later, path)] == [
        first.tests,
        first.tests,
        second.tests,
    ]


def test_a_setup_with_a_typing_error_is_kept(tmp_path, two_setups):
    path = tmp_path / "my.toml"
    replace_setup(two_setups[0], path)
    path.write_bytes(path.read_bytes() + b"cost = = 3")
    text = replace_setup(two_setups[1], path).read_text("utf-8")
    assert 'network = "my.kept-1.network.json"' in text
    assert text.endswith("cost = = 3")


def test_a_setup_saved_after_its_network_was_rebuilt_has_the_network_it_was_edited_on(tmp_path, two_setups):
    path = tmp_path / "my.toml"
    replace_setup(two_setups[0], path)
    in_window = read_setup(path)
    replace_setup(replace(unfiled("chest-clinic"), title="Rebuilt"), path)
    kept = replace_setup(in_window, path)
    assert (read_setup(path).tests, read_setup(kept).title) == (in_window.tests, "Rebuilt")


CHEST = "example:chest-clinic"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out).get("kept")

    return run


def test_advise_keeps_another_case_but_not_one_that_it_continues(tmp_path, run, capsys):
    path = tmp_path / "bed.workup"
    for source, *findings in (
        (CHEST, "smoke=yes"),
        (CHEST, "smoke=yes"),
        (path, "asia=no", "smoke=no"),
    ):
        assert run("advise", source, *(f"--observe={one}" for one in findings), "--save", path) is None
    assert list(tmp_path.iterdir()) == [path]
    kept = run("advise", CHEST, "--observe=xray=yes", "--save", path)
    assert set(open_case(kept).findings_by_name) == {"asia", "smoke"}
    assert main(["advise", "example:slides-selection", "--save", str(path)]) == 0
    assert "bed.kept-2.workup" in capsys.readouterr().out


def test_advise_keeps_what_was_saved_while_it_ran(tmp_path, run, monkeypatch):
    path, assess = tmp_path / "bed.workup", assessment.assess
    run("advise", CHEST, "--save", path)

    def overtaken(*arguments):
        monkeypatch.undo()
        run("advise", path, "--observe=asia=yes", "--save", path)
        return assess(*arguments)

    monkeypatch.setattr(assessment, "assess", overtaken)
    kept = run("advise", path, "--observe=smoke=yes", "--save", path)
    assert [set(open_case(file).findings_by_name) for file in (kept, path)] == [{"asia"}, {"smoke"}]


@pytest.mark.parametrize(
    ("command", "name"),
    [("export", "a.bif"), ("pathway", "a.json"), ("batch", "a.csv"), ("advise", "a.workup")],
)
def test_a_command_keeps_a_file_made_by_hand_but_not_its_own_result(tmp_path, run, command, name):
    path, table = tmp_path / name, tmp_path / "cases.csv"
    path.write_text("by hand")
    table.write_text("smoke,asia\nyes,no\n")
    arguments = [
        command,
        CHEST,
        *[table] * (command == "batch"),
        "--save" if command == "advise" else "--output",
        path,
    ]
    assert run(*arguments) == str(path.with_stem("a.kept-1"))
    assert run(*arguments) is None
    assert [copy.read_text() for copy in tmp_path.glob("*kept*")] == ["by hand"]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(("report", f"a.{kind}") for kind in ("json", "csv", "txt", "html", "pdf")),
        *(("pathway", f"a.{kind}") for kind in ("json", "svg")),
        ("advise", "a.workup"),
    ],
)
def test_a_command_keeps_another_patients_output(tmp_path, run, command, name):
    path = tmp_path / name
    arguments = [command, CHEST, "--save" if command == "advise" else "--output", path, "--observe=smoke=yes"]
    run(*arguments)
    first = path.read_bytes()
    assert Path(run(*arguments, "--observe=xray=yes")).read_bytes() == first != path.read_bytes()


def test_batch_keeps_the_results_of_other_patients(tmp_path):
    path, table = tmp_path / "a.csv", tmp_path / "cases.csv"
    table.write_text("smoke,asia\nyes,no\n")
    workup.batch(CHEST, table, path)
    first = path.read_bytes()
    table.write_text("smoke,asia\nno,no\n")
    assert workup.batch(CHEST, table, path).kept.read_bytes() == first


def test_save_case_keeps_another_case_but_not_one_that_it_continues(tmp_path):
    path, blank = tmp_path / "bed.workup", workup.open_case(CHEST)
    first = blank.observe("smoke", "yes")
    assert workup.save_case(first, path) is workup.save_case(first.observe("asia", "no"), path) is None
    kept = workup.save_case(blank.observe("smoke", "no"), path)
    assert set(open_case(kept).findings_by_name) == {"smoke", "asia"}


HELD_SAVE = """
import os, sys
from pathlib import Path
from workup.formats.files import write_atomically
os.fsync = lambda _: (print("writing", flush=True), sys.stdin.read())
write_atomically(Path(sys.argv[1]), b"half")
"""


@pytest.mark.skipif(os.name == "nt", reason="There, only age tells")
def test_the_draft_of_a_killed_save_is_removed_and_not_that_of_a_running_one(tmp_path, monkeypatch):
    monkeypatch.setattr("workup.formats.drafts._LONGEST_WAIT", 0.05)
    command = [sys.executable, "-c", HELD_SAVE, tmp_path / "a"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        assert other.stdout.readline() == "writing\n"
        write_atomically(tmp_path / "b", b"whole")
        assert len(list(tmp_path.glob(".workup-*"))) == 1
        other.kill()
    write_atomically(tmp_path / "b", b"whole")
    assert [path.name for path in tmp_path.iterdir()] == ["b"]
