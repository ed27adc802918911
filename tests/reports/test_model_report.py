import json
from dataclasses import replace

import pytest

import workup
from reported_cases import pages_of
from small_tables import past_cases
from workup.evaluation.validation.validate import record_of
from workup.formats.setup_file import read_setup
from workup.model.errors import WorkupError
from workup.reports.model_report import write_model_report
from workup.wording.citation import citation
from workup.wording.validation import share_text


@pytest.fixture
def files(tmp_path):
    (table := tmp_path / "cases.csv").write_text(past_cases(45))
    workup.build(table, target="Stage", present=["1", "2"], structure="naive").save(tmp_path / "model.toml")
    return tmp_path / "model.toml", table


def cited(case, tmp_path):
    workup.report(case, tmp_path / "report.json")
    return json.loads((tmp_path / "report.json").read_text("utf-8"))["provenance"]["validation"]


def test_the_model_report_has_its_sections_and_figures_on_two_pages(qapp, files, tmp_path):
    result = workup.validate(*files, folds=3, output=tmp_path / "model.pdf")
    pages = pages_of((tmp_path / "model.pdf").read_bytes())
    text = " ".join(" ".join(pages).split())
    assert len(pages) <= 2
    for part in ("Population", "Method", "Limits", "Calibration", "Net benefit", "3 folds"):
        assert part in text
    assert share_text(result.at_stop.accuracy) in text
    assert "flatter" not in text


def test_the_model_report_lists_subgroups(qapp, files, tmp_path):
    result = workup.validate(*files, by="Rash", output=tmp_path / "model.pdf")
    text = " ".join(" ".join(pages_of((tmp_path / "model.pdf").read_bytes())).split())
    assert len(result.subgroups) > 1
    for one in result.subgroups:
        assert f"{one.label} {one.cases} {share_text(one.at_stop.accuracy)}" in text


def test_the_web_page_warns_first_and_keeps_text_as_text(qapp, files, tmp_path, move_computer):
    move_computer()
    files[1].write_text(past_cases(30))
    result = workup.validate(*files)
    write_model_report(replace(result.setup, population="<b>Adults"), result, tmp_path / "model.html")
    page = (tmp_path / "model.html").read_text("utf-8")
    assert page.index("flatter") < page.index("Following the advice")
    assert "&lt;b&gt;Adults" in page
    assert page.count("<img") == 2


def test_bad_destinations_are_refused_before_the_work(files, tmp_path):
    with pytest.raises(WorkupError, match=r"\.pdf or \.html"):
        workup.validate(*files, output=tmp_path / "model.docx", progress=pytest.fail)
    with pytest.raises(WorkupError, match=r"\.toml file"):
        workup.validate(workup.open_case(files[0]), files[1], keep=True, progress=pytest.fail)


def test_a_report_cites_the_best_that_is_known(files, tmp_path):
    assert cited("example:slides-stopping", tmp_path)["status"] == "none"
    assert cited(files[0], tmp_path)["status"] == "cross-validated"
    on_seen_rows = replace(record_of(workup.validate(*files)), folds=None, seen=45)
    flattered = cited(workup.Case(replace(read_setup(files[0]), validation=on_seen_rows)), tmp_path)
    assert flattered["status"] == "cross-validated"
    assert flattered["text"].endswith("all of them, so those figures say little about new cases.")
    result = workup.validate(*files, folds=3, keep=True)
    for case in (files[0], result.new_case()):
        fair = cited(case, tmp_path)
        assert fair["status"] == "validated"
        assert fair["record"]["at_stop"]["value"] == result.at_stop.accuracy.value


def test_a_validation_is_cited_only_while_it_holds(qapp, files, tmp_path):
    record = record_of(workup.validate(*files, folds=3))
    setup = replace(read_setup(files[0]), validation=record, training=None)
    target = setup.network["Stage"]
    rarer = setup.network.with_variables([replace(target, cpt=target.cpt[::-1])])
    for changed in (replace(setup, network=rarer), replace(setup, tests=setup.tests[1:])):
        assert citation(changed).status == "outdated"
        assert "%" not in citation(changed).text
    assert citation(replace(setup, title="Another title")).status == "validated"
    assert citation(replace(setup, validation=replace(record, folds=None, seen=2))).status == "seen"
    assert "not known" in citation(replace(setup, validation=replace(record, folds=None, seen=None))).text
    workup.report(workup.open_case(files[0]).with_setup(setup), tmp_path / "case.html")
    assert "by 3-fold cross-validation on 45 cases" in (tmp_path / "case.html").read_text("utf-8")


@pytest.mark.parametrize(("paper", "size"), [("a4", "A4"), ("letter", "Letter")])
def test_the_model_report_takes_the_paper(qapp, files, tmp_path, paper, size):
    workup.validate(*files, output=tmp_path / "model.html", paper=paper)
    assert f"size: {size}" in (tmp_path / "model.html").read_text("utf-8")
