import errno
import gzip
import json
import os
import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import workup
from workup.casework.history import History
from workup.formats.case_file import InvalidCaseFile
from workup.formats.examples import examples
from workup.formats.files import UnwritableFile
from workup.launch import main
from workup.model.working_diagnosis import with_working_diagnosis

FIXTURES = Path(__file__).parent.parent / "fixtures"


def eventful_case():
    history = History((workup.open_case("example:liver-pbc"),))
    for change in (
        lambda case: case.observe("sex", "male"),
        lambda case: case.observe_value("cholesterol", 312.5),
        lambda case: case.observe("sex", "female"),
        lambda case: case.observe_likelihood("itching", [0.8, 0.3]),
        lambda case: case.with_pending("ama").with_unavailable("ESR"),
        lambda case: case.ranging_over(["ama", "ESR", "age", "itching"]),
        lambda case: case.with_setup(
            with_working_diagnosis(case.setup, case.setup.differential[1], "cirrhosis")
        ),
    ):
        history = history.then(change(history.case))
    return replace(history.case, name="Zoë <b>", notes="line 1\nline 2", criterion="ec2", seed=7, futures=999)


def edited(path, change):
    data = json.loads(gzip.decompress(path.read_bytes()))
    change(data)
    path.write_text(json.dumps(data))


@pytest.fixture
def saved(tmp_path):
    workup.save_case(
        workup.open_case("example:chest-clinic").observe("smoke", "yes"), tmp_path / "case.workup"
    )
    return tmp_path / "case.workup"


def test_everything_comes_back(tmp_path):
    case = eventful_case()
    workup.save_case(case, tmp_path / "a.WORKUP")
    again = workup.open_case(tmp_path / "a.WORKUP")
    for key in (
        "findings",
        "unavailable",
        "pending",
        "over",
        "record",
        "name",
        "notes",
        "criterion",
        "seed",
        "futures",
    ):
        assert getattr(again, key) == getattr(case, key), key
    assert again.setup.original_rule == case.setup.original_rule
    assert again.setup.network["age"].ranges == case.setup.network["age"].ranges
    assert workup.assess(again).to_dict() == workup.assess(case).to_dict()


@pytest.mark.parametrize("key", [example.key for example in examples()])
@pytest.mark.usefixtures("few_lotteries")
def test_saving_what_was_opened_gives_the_same_bytes(key, tmp_path):
    first, second = tmp_path / "1.workup", tmp_path / "2.workup"
    workup.save_case(workup.open_case(f"example:{key}"), first)
    workup.save_case(workup.open_case(first), second)
    assert first.read_bytes() == second.read_bytes()


def test_a_case_from_the_command_line_outlives_its_model(tmp_path, capsys):
    model = next(example.path for example in examples() if example.key == "pulmonary-embolism").parent
    shutil.copytree(model, tmp_path / "model")
    case = str(tmp_path / "case.workup")
    options = [
        "--observe",
        "wells=low",
        "--likelihood",
        "d_dimer=0.7,0.2",
        "--criterion",
        "ec2",
        "--save",
        case,
    ]
    assert main(["advise", str(tmp_path / "model/pulmonary-embolism.toml"), *options, "--json"]) == 0
    before = capsys.readouterr().out
    shutil.rmtree(tmp_path / "model")
    assert main(["advise", case, "--json"]) == 0
    assert capsys.readouterr().out == before


def test_the_sample_size_and_seed_are_saved_too(tmp_path, capsys):
    case = str(tmp_path / "case.workup")
    main(["advise", "example:liver-pbc", "--futures", "500", "--seed", "3", "--save", case, "--json"])
    before = capsys.readouterr().out
    main(["advise", case, "--json"])
    assert capsys.readouterr().out == before


def test_a_file_of_format_1_opens_whole():
    """Never regenerate this fixture: it stands for the files that users already have."""
    case = workup.open_case(FIXTURES / "format-1.workup")
    assert (case.name, case.notes, case.criterion, case.seed) == (
        "Case 14",
        "Seen in clinic.\nReview Friday.",
        "ec2",
        7,
    )
    assert [(f.variable, f.likelihood, f.measured) for f in case.findings] == [
        ("wells", (0, 1, 0), None),
        ("d_dimer", (1, 0), 812.5),
        ("leg_ultrasound", (0.2, 0.7), None),
    ]
    assert (case.pending, case.unavailable) == ({"ctpa"}, {"vq_scan"})
    assert [entry.deed for entry in case.record][:3] == ["entered", "corrected", "entered"]
    assert case.record[1].advice.decision == "Undecided"
    assert case.record[0].time.isoformat().startswith("2026-12-25T")
    sick = 0.23 * 0.97 * (0.49 * 0.2 + 0.51 * 0.7)
    well = 0.77 * 0.59 * (0.04 * 0.2 + 0.96 * 0.7)
    assert workup.assess(case).posterior["embolism"]["present"] == pytest.approx(sick / (sick + well))


def test_a_newer_format_is_named_as_such(saved):
    edited(saved, lambda data: data.update(workup_case=2, unheard_of=True))
    with pytest.raises(InvalidCaseFile, match="newer Workup, in format 2"):
        workup.open_case(saved)


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data["network"]["variables"][0]["table"].pop(),
        lambda data: data["network"]["variables"][0].update(table=[2, -1]),
        lambda data: data["findings"][0].update(variable="gone"),
        lambda data: data["findings"][0].update(likelihood=[1]),
        lambda data: data.update(pending=["smoke"]),
        lambda data: data.update(criterion="__import__('os')"),
        lambda data: data.pop("setup"),
    ],
)
def test_content_that_does_not_add_up_is_refused(saved, change):
    edited(saved, change)
    with pytest.raises(InvalidCaseFile, match="damaged"):
        workup.open_case(saved)


def test_any_cut_or_flipped_byte_is_noticed(saved):
    whole, rng = saved.read_bytes(), random.Random(0)
    for _ in range(60):
        place = rng.randrange(10, len(whole) - 9)  # gzip's header and its last bits carry no data
        flipped = whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]
        for content in (whole[:place], flipped):
            saved.write_bytes(content)
            with pytest.raises(InvalidCaseFile, match="damaged"):
                workup.open_case(saved)


@pytest.mark.parametrize(("failing", "code"), [("fsync", errno.ENOSPC), ("open", errno.EROFS)])
def test_a_failed_save_leaves_the_old_file_whole_and_says_so(saved, monkeypatch, failing, code):
    def fail(*arguments, **options):
        raise OSError(code, os.strerror(code))

    whole, case = saved.read_bytes(), workup.open_case(saved).observe("dysp", "yes")
    monkeypatch.setattr(os, failing, fail)
    with pytest.raises(UnwritableFile, match=f"{os.strerror(code)}. The earlier version is unchanged"):
        workup.save_case(case, saved)
    assert saved.read_bytes() == whole
    assert list(saved.parent.iterdir()) == [saved]
