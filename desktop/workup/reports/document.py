"""The report as a reader meets it, the same on paper and in a browser."""

from dataclasses import dataclass

from workup.reports.blocks import Section
from workup.reports.details import details
from workup.reports.facts import Report
from workup.reports.summary import summary
from workup.wording.advice import DISCLAIMER


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    disclaimer: str
    summary: list[Section]
    details: list[Section]


def document(report: Report) -> Document:
    model = report.case.setup.title
    made = f"Report of {report.made:%Y-%m-%d %H:%M}"
    subtitle = f"{model} · {made}" if model and model != report.title else made
    return Document(report.title, subtitle, DISCLAIMER, summary(report), details(report))
