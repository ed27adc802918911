"""One page for the patient."""

from datetime import datetime

from workup.reports.blocks import Section, Text
from workup.reports.document import ReportDocument
from workup.reports.facts import Standing
from workup.wording.advice import DISCLAIMER


def patient_sheet(standing: Standing, made: datetime) -> ReportDocument:
    ahead = Section("What happens next", [Text(standing.instruction.order)])
    return ReportDocument("Your tests so far", f"{made:%Y-%m-%d}", DISCLAIMER, [ahead], [])
