from dataclasses import replace

import pytest

from reported_cases import AWKWARD_TEXTS, awkward_case, pages_of
from workup import TooLarge, open_case
from workup.formats.examples import examples
from workup.reports.facts import gather
from workup.reports.pdf import paginate, pdf
from workup.reports.strips import Strip

pytestmark = pytest.mark.usefixtures("qapp")


def test_page_one_is_enough_with_25_findings(liver_report):
    case = liver_report.case
    first, *rest = pages = pages_of(pdf(liver_report))
    assert len(case.findings) == 25
    for finding in case.findings:
        assert case.setup.network[finding.variable].label in first
    for text in (liver_report.standing.verdict.decision, "estimated", "Expected SDP", "pending", "Dotted"):
        assert text in first
    assert rest[0].startswith("Record")
    for text in ("Corrected Sex", "Retracted Diabetes", "Reasons", "fluctuating", liver_report.fingerprint):
        assert text in " ".join(rest)
    for number, page in enumerate(pages, start=1):
        assert "Case 14" in page
        assert f"Page {number} of {len(pages)}" in page


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.key)
def test_an_empty_case_of_every_example_says_once_that_it_is_no_device(example):
    text = " ".join(pages_of(pdf(gather(open_case(f"example:{example.key}")))))
    assert "None yet" in text
    assert text.count("not a medical device") == 1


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
    def refuse(*_):
        raise TooLarge("The network is too wide.")

    for module in ("assessment", "evolution"):
        monkeypatch.setattr(f"workup.advice.{module}.tallies", refuse)
    first = pages_of(pdf(gather(open_case("example:liver-pbc").observe("ama", "present"))))[0]
    assert "Diagnose PBC" in first
    assert "No answer The network is too wide." in first


def test_a_heading_stays_with_its_first_row_and_a_table_repeats_its_header():
    filler, heading, header = Strip(75, print), Strip(10, print, 0, True), Strip(11, print, 0, True)
    rows = [Strip(30, print, header=header)] * 3
    pages = paginate([[filler, heading, header, *rows]], 100)
    assert [[strip.height for _, strip in page] for page in pages] == [[75], [10, 11, 30, 30], [11, 30]]
