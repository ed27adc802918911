"""Cases for the tests of reports, and ways to read a report back."""

import io
from dataclasses import replace
from functools import cache
from pathlib import Path

from pypdf import PdfReader

from workup import assess, open_case
from workup.casework.history import History
from workup.reports.document import document
from workup.reports.pdf import as_pdf
from workup.wording.advice import advice_shown

AWKWARD = Path(__file__).parent / "fixtures" / "awkward.toml"
AWKWARD_RESULTS = {
    "Age <50 or >70": ">=7.5",
    "=1+1": "@SUM(A1)",
    "a & b": "&amp;",
    "{{x}}": "{% raw %}",
    "Größe µ 肝": "élevé",
}
AWKWARD_TEXTS = ["<b>x</b> & {{x}}", "Age <50 or >70", ">=7.5", "@SUM(A1)", "&amp;", "{% raw %}", "Größe"]


def awkward_case():
    case = open_case(AWKWARD)
    for name, state in AWKWARD_RESULTS.items():
        case = case.observe(name, state)
    return case


@cache
def long_liver_case():
    """25 findings, after a correction and a retraction, with a pending test and notes."""
    case = replace(open_case("example:liver-pbc"), name="Case 14", notes="Referred with fluctuating itch.")
    history, network = History((case,)), case.setup.network
    for test in case.setup.tests[:26]:
        history = history.then(history.case.observe(test.name, network[test.name].states[-1]))
    history = history.then(history.case.observe("sex", "female"))
    history = history.then(history.case.retract("diabetes"))
    return history.then(history.case.with_pending("ama"), advice_shown(assess(history.case))).case


def pages_of(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


def pdf(report):
    return as_pdf(document(report))
