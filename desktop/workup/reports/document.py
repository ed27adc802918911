"""The report's sections in order, shared by the PDF and the HTML."""

from dataclasses import dataclass

from workup.reports.blocks import Section
from workup.reports.details import details
from workup.reports.facts import Report, byline
from workup.reports.paper import DEFAULT_PAPER
from workup.reports.summary import summary
from workup.wording.advice import DISCLAIMER

_LEAST_SCALE = 0.88


@dataclass(frozen=True)
class ReportDocument:
    title: str
    subtitle: str
    disclaimer: str
    summary: list[Section]
    details: list[Section]
    paper: str = DEFAULT_PAPER
    least_scale: float = 1
    """How far the summary may shrink, if that makes it fit on page one."""
    type_size: float = 1
    """Of its texts and tables, as a multiple of a report's."""


def document(report: Report) -> ReportDocument:
    model_title = report.case.setup.title
    made = f"Report of {report.made:%Y-%m-%d %H:%M}"
    subtitle = " · ".join(
        filter(None, [byline(report.case), model_title * (model_title != report.title), made])
    )
    return ReportDocument(
        report.title, subtitle, DISCLAIMER, summary(report), details(report), report.paper, _LEAST_SCALE
    )
