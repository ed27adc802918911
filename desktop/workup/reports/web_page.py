"""The report as one HTML file that needs no other. Call it on the GUI thread."""

import base64
from pathlib import Path

import jinja2
from PySide6.QtGui import QGuiApplication

import workup_resources
from workup.charts.colours import LIGHT
from workup.charts.pictures import png
from workup.reports.blocks import Plot
from workup.reports.document import document
from workup.reports.facts import Report
from workup.reports.plots import WIDTH, drawn

_FOLDER = Path(workup_resources.__file__).parent / "templates"


def web_page(report: Report) -> bytes:
    def picture(plot: Plot) -> dict[str, str]:
        with drawn(report, plot) as chart:
            description = f"{chart.accessibleName()}. {chart.accessibleDescription()}"
            return {"data": base64.b64encode(png(chart)).decode(), "description": description}

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html").render(
        document=document(report),
        kind=lambda block: type(block).__name__,
        picture=picture,
        colours=LIGHT,
        width=WIDTH,
        font=QGuiApplication.font().family(),
    )
    return page.encode(errors="replace")
