from dataclasses import replace

import pytest

from reported_cases import AWKWARD_TEXTS, awkward_case, pages_of, pdf
from small_cases import case_of, signs, with_results
from workup import TooLarge, assess, open_case
from workup.advice.decision import decide
from workup.formats.examples import examples
from workup.model.roles import Test
from workup.reports.facts import Standing, gather
from workup.reports.pdf import paginate
from workup.reports.strips import Strip

pytestmark = pytest.mark.usefixtures("qapp")


def test_page_one_is_enough_with_25_findings(liver_report):
    case = liver_report.case
    first, *rest = pages = pages_of(pdf(liver_report))
    assert len(case.findings) == 25
    for finding in case.findings:
        assert case.setup.network[finding.variable].label in first
    for text in (liver_report.standing.current.decision, "estimated", "Expected SDP", "pending", "Below it"):
        assert text in first
    assert "fluctuating" in first
    assert rest[0].startswith("Record")
    for text in ("Corrected Sex", "Retracted Diabetes", "Reasons", liver_report.fingerprint):
        assert text in " ".join(rest)
    for number, page in enumerate(pages, start=1):
        assert "Case 14" in page
        assert f"Page {number} of {len(pages)}" in page


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.key)
@pytest.mark.usefixtures("rough_estimates")
def test_an_empty_case_of_every_example_says_once_that_it_is_no_device(example):
    text = " ".join(pages_of(pdf(gather(open_case(f"example:{example.key}")))))
    assert ("Nothing yet" if example.open().setup.repairs else "None yet") in text
    assert text.count("not a medical device") == 1


@pytest.mark.usefixtures("rough_estimates")
def test_a_long_case_is_abridged_only_when_drawn_and_says_so():
    results = [(f"T{number}", "+-"[number % 2]) for number in range(48)]
    case = with_results(case_of(0.5, signs(52, 0.6, 0.4)), results)
    whole, short = gather(case), gather(case, drawn=True)
    assert [step.sdp for step in short.steps if step.sdp] == [step.sdp for step in whole.steps[::6]]
    text = " ".join(pages_of(pdf(short)))
    assert "shown every 6 findings" in text
    assert "a plan only if" in text
    assert gather(replace(case, criterion="plan"), drawn=True).flowchart


def test_awkward_text_stays_text():
    first = pages_of(pdf(gather(awkward_case())))[0]
    assert [text for text in AWKWARD_TEXTS if text not in first] == []


def test_text_longer_than_a_page_loses_no_line():
    case = open_case("example:slides-stopping")
    notes, sources = (tuple(f"{kind} {number} ends" for number in range(90)) for kind in ("Note", "Source"))
    case = replace(case, notes="\n".join(notes), setup=replace(case.setup, sources=sources))
    pages = pages_of(pdf(gather(case)))
    for lines in (notes, sources):
        assert all(line in " ".join(pages) for line in lines)
        assert not any(lines[0] in page and lines[-1] in page for page in pages)


def test_a_model_too_wide_for_the_sdp_still_gives_a_report(monkeypatch):
    def refuse(*_, **__):
        raise TooLarge("The network is too wide.")

    monkeypatch.setattr("workup.advice.assessment.sdp_estimates", refuse)
    monkeypatch.setattr("workup.advice.evolution.compute_sdp", refuse)
    first = pages_of(pdf(gather(open_case("example:liver-pbc").observe("ama", "present"))))[0]
    assert "Diagnose PBC" in first
    assert "the SDP is out of reach The network is too wide" in first
    assert "Next tests" in first


def test_a_heading_stays_with_its_first_row_and_a_table_repeats_its_header():
    filler, heading, header = Strip(75, print), Strip(10, print, 0, True), Strip(11, print, 0, True)
    rows = [Strip(30, print, header=header)] * 3
    pages = paginate([[filler, heading, header, *rows]], 100)
    assert [[strip.height for _, strip in page] for page in pages] == [[75], [10, 11, 30, 30], [11, 30]]


def test_long_figures_stay_on_one_line():
    names = [f"T{number}" for number in range(120)]
    tests = [Test(name, cost=1_250_000) for name in names]
    case = with_results(case_of(0.5, signs(120, 0.51, 0.49), tests=tests), [(n, "+") for n in names[:105]])
    current = decide(case)
    report = replace(gather(case_of(0.5, [])), standing=Standing(case, current, assess(case, futures=200)))
    text = " ".join(pages_of(pdf(report)))
    assert "100 T99 +" in text
    assert "1,250,000" in text.replace("131,250,000", "")
