import io
import json
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

import workup
from small_tables import past_cases
from workup.launch import main
from workup.model.network import Network


@pytest.fixture(scope="module")
def built():
    return workup.build(cases(), target="Stage", present="1,2", structure="naive")


def cases(count=90):
    return pd.read_csv(io.StringIO(past_cases(count)), dtype=str)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, built):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(past_cases())
    built.save("m.toml")
    return tmp_path


def run(capsys, *options):
    assert main(["validate", "m.toml", "t.csv", *options]) == 0
    return capsys.readouterr().out


def test_rows_that_the_model_has_seen_are_validated_in_folds(capsys, built):
    said = " ".join(run(capsys).split())
    assert "learned from all of them, so it was refitted in 5 folds" in said
    assert "flatter" not in said
    unseen = workup.validate(built.case, cases(150)[90:])
    assert (unseen.seen, unseen.to_dict()["warning"]) == (0, None)


def test_the_json_is_that_of_the_function(capsys):
    printed = json.loads(run(capsys, "--json"))
    assert printed == workup.validate("m.toml", "t.csv").to_dict()
    assert printed["at_stop"]["sensitivity"] == printed["at_stop"]["by_diagnosis"]["Present"]["sensitivity"]
    assert printed["at_stop"]["by_diagnosis"]["Present"]["cases"] == 60


def test_folds_refit_and_keep_the_rule_and_costs(built):
    case = built.case.with_costs({"Level": 7}).with_stop(sdp=0.8)
    result = workup.validate(case, cases(), folds=5)
    assert result.seen == 0
    assert result.with_all.brier == pytest.approx(built.validation.brier)  # the same folds as `build`
    models = {path.fold: path.setup for path in result.paths}
    assert len(models) == 5
    for model in models.values():
        assert (model.test("Level").cost, model.stop.sdp, model.rule) == (7, 0.8, case.setup.rule)
        assert model.training.cases == 72


def test_folds_take_a_diagnosis_of_one_case():
    rows = cases(30)
    rows.loc[0, "Stage"] = "5"
    case = workup.build(rows, target="Stage", structure="naive").case
    result = workup.validate(case, rows, folds=2)
    assert result.cases == 30
    assert result.paths[0].with_all.probabilities[result.paths[0].truth] == 0


@pytest.mark.parametrize("folds", [None, 2])
def test_a_tally_gives_the_figures_of_its_cases(built, folds):
    rows = cases(30)[["Rash", "Grade", "Stage"]]
    tally = rows.value_counts().reset_index(name="How many")
    listed = tally.loc[tally.index.repeat(tally["How many"])].drop(columns="How many").reset_index(drop=True)
    counted = workup.validate(built.case, tally, count="How many", folds=folds)
    assert counted.cases == 30
    assert counted.at_stop == workup.validate(built.case, listed, folds=folds).at_stop


@pytest.mark.parametrize("folds", [None, 2])
def test_the_diagnoses_may_be_headed_and_written_otherwise(built, folds):
    rows = cases(30)
    expected = workup.validate(built.case, rows, folds=folds).at_stop
    for names, options in [
        (["absent", "present", "present"], {}),
        (["well", "flu", "cold"], {"present": "flu,cold"}),
    ]:
        other = rows.drop(columns="Stage").assign(Truth=[names[int(stage)] for stage in rows.Stage])
        assert workup.validate(built.case, other, target="truth", folds=folds, **options).at_stop == expected


def test_paths_a_row_and_the_summary_are_saved(capsys, folder):
    run(capsys, "--paths", "p.csv", "--row", "3", "--save", "r.workup", "--keep")
    result = workup.validate("m.toml", "t.csv")
    saved = pd.read_csv("p.csv")
    assert list(saved.columns) == list(result.to_frame().columns)
    assert list(saved.Cost) == [path.cost for path in result.paths]
    opened = workup.open_case("r.workup")
    assert opened.findings == result.case(3).findings != ()
    assert workup.assess(opened).stop
    assert result.setup.validation.at_stop.value == result.at_stop.accuracy.value
    assert result.setup.validation.folds == 5


def test_text_in_a_workbook_is_no_formula(built):
    network = Network(
        replace(one, label="=1+1") if one.name == "Level" else one for one in built.case.setup.network
    )
    workup.validate(workup.Case(replace(built.case.setup, network=network)), cases(10), paths="p.xlsx")
    cells = [cell for row in openpyxl.load_workbook("p.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=1+1")} == {"s"}


def test_the_model_report_is_written(capsys, folder, qapp):
    run(capsys, "--output", "r.html")
    assert "refitted in 5 folds" in (folder / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("m.toml t.csv --folds 1", "from 2 to 20"),
        ("m.toml t.csv --folds 0", "from 2 to 20"),
        ("m.toml t.csv --structure tan", "needs --folds"),
        ("m.toml t.csv --paths t.csv", "table is read from this file"),
        ("m.toml t.csv --paths p.txt", ".csv or .xlsx"),
        ("m.toml t.csv --paths no/p.csv", "no such folder"),
        ("m.toml t.csv --output r.txt", ".pdf or .html"),
        ("m.toml t.csv --row 3", "go together"),
        ("m.toml t.csv --row 1 --save r.workup", "no case in row 1"),
        ("m.toml t.csv --target Rash", "cannot hold the true state"),
        ("m.toml t.csv --present 7", "No case has “7”"),
        ("m.toml t.csv --futures 0", "number of futures"),
        ("m.toml other.csv", "(--target) from: Outcome"),
        ("m.toml other.csv --target Outcome", "at least 2 cases"),
        ("example:printer-fault t.csv", "single target"),
        ("example:slides-stopping t.csv --keep", ".toml file"),
    ],
)
def test_bad_input_is_refused_with_its_cause(capsys, folder, arguments, words):
    (folder / "other.csv").write_text("Rash,Outcome\nyes,1\nno,\n")
    assert main(["validate", *arguments.split()]) == 2
    assert words in capsys.readouterr().err


def test_a_model_that_was_not_learned_has_no_folds():
    case = workup.new_case(
        "pgmpy:asia", decision={"rule": "most-probable", "target": "bronc"}, tests=["dysp"]
    )
    rows = pd.DataFrame({"dysp": ["yes", "no"] * 10, "bronc": ["yes", "no"] * 10})
    assert workup.validate(case, rows).seen is None
    with pytest.raises(workup.WorkupError, match="no record of being learned"):
        workup.validate(case, rows, folds=2)
