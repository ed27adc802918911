import csv
import html
import io
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from reported_cases import AWKWARD_TEXTS, awkward_case
from workup import assess, open_case
from workup.model.network import Network, Utility
from workup.reports.data import data
from workup.reports.document import document
from workup.reports.facts import fingerprint, gather
from workup.reports.spreadsheet import as_text
from workup.reports.steps_table import steps_table
from workup.reports.web_page import as_web_page


def rows_of(report):
    content = steps_table(report)
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_web_page_stands_alone_and_keeps_awkward_text_as_text(qapp):
    page = as_web_page(
        document(gather(replace(awkward_case(), notes="</p><script>alert(1)</script>")))
    ).decode()
    assert not re.search(r"<(script|link|a|b|i|u)\b", page)
    assert re.findall(r'src="(.{14})', page) == ["data:image/svg"] * 4
    text = html.unescape(re.sub(r"<[^>]*>", "", page))
    assert [one for one in [*AWKWARD_TEXTS, "</p><script>"] if one not in text] == []


def test_the_table_has_no_live_formulas():
    rows = rows_of(gather(awkward_case()))
    assert (rows[2]["Finding"], rows[2]["Result"]) == ("'=1+1", "'@SUM(A1)")
    assert (rows[1]["Result"], rows[5]["Finding"]) == (">=7.5", "Größe µ 肝")
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]


@pytest.mark.parametrize(
    ("text", "cell"), [(" =1", "' =1"), ("a;=1", "a;'=1"), ("-2+3", "'-2+3"), ("1-2", "'1-2"), ("a-b", "a-b")]
)
def test_text_that_a_spreadsheet_would_change_is_guarded(text, cell):
    assert as_text(text) == cell


def test_the_table_runs_from_the_start_to_the_advice_now(liver_report):
    rows, sdp = rows_of(liver_report), assess(liver_report.case).sdp
    assert [row["Step"] for row in rows] == [str(number) for number in range(26)]
    assert float(rows[0]["Cost so far"]) == 0
    assert (float(rows[-1]["SDP"]), rows[-1]["SDP is"]) == (sdp.value, "estimated")


def test_the_data_holds_the_advice_and_the_record(liver_report):
    content = json.loads(data(liver_report))
    assert content.items() >= assess(liver_report.case).to_dict().items()
    assert [entry["deed"] for entry in content["record"][-3:]] == ["corrected", "retracted", "ordered"]


def test_the_fingerprint_follows_tables_but_not_labels_or_order():
    network = open_case("example:pulmonary-embolism").setup.network
    test, own = network["d_dimer"], fingerprint(network)
    assert fingerprint(Network(reversed(list(network)))) == own
    assert fingerprint(network.with_variables([replace(test, label="Other")])) == own
    assert fingerprint(network.with_variables([replace(test, cpt=test.cpt[::-1])])) != own
    assert fingerprint(Network(network, utilities=[Utility("gain", ("embolism",), np.ones(2))])) != own
