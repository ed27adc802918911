"""The report as one HTML file that needs no other. Call it on the GUI thread."""

import base64
from collections.abc import Mapping
from pathlib import Path

import jinja2
from PySide6.QtGui import QGuiApplication

import workup_resources
from workup.charts.colours import LIGHT
from workup.inference.cancelling import finished
from workup.reports.blocks import Diagram, Plot, Plots, width_of_each
from workup.reports.document import ReportDocument
from workup.reports.paper import PAPERS
from workup.reports.pdf import print_scale
from workup.reports.stages import Stages
from workup.wording.natural_frequencies import filled_dots

TEMPLATES = Path(workup_resources.__file__).parent / "templates"


def as_web_page(content: ReportDocument) -> bytes:
    return finished(web_page_stages(content))


def web_page_stages(content: ReportDocument) -> Stages[bytes]:
    pictures: dict[int, Mapping[str, object]] = {}
    for section in (*content.summary, *content.details):
        for block in section.blocks:
            if isinstance(block, Diagram):
                pictures[id(block)] = _flowchart(block)
            elif isinstance(block, Plots):
                pictures |= {id(plot): _picture(plot, width_of_each(block)) for plot in block.plots}
            yield
    return render_page(
        "report.html",
        document=content,
        kind=lambda block: type(block).__name__,
        picture=lambda block: pictures[id(block)],
        paper=PAPERS[content.paper],
        width_of_each=width_of_each,
        filled_dots=filled_dots,
        print_scale=1 if content.details else print_scale(content),
        font=QGuiApplication.font().family(),
    )


def render_page(template: str, **values: object) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(template).render(colours=LIGHT, **values).encode(errors="replace")


def _picture(plot: Plot, width: int) -> dict[str, str]:
    # Imported late, so that a page with no plot need not wait for pyqtgraph.
    from workup.charts.pictures import svg
    from workup.reports.plots import drawn

    with drawn(plot, width) as chart:
        description = f"{chart.accessibleName()}. {chart.accessibleDescription()}"
        return {"data": base64.b64encode(svg(chart)).decode(), "description": description}


def _flowchart(diagram: Diagram) -> dict[str, object]:
    from workup.charts.flow_painting import paint_flowchart, vector_picture
    from workup.reports.plots import arranged

    layout, scale, caption = arranged(diagram)
    picture = vector_picture(layout.size, "Plan", caption, lambda painter: paint_flowchart(painter, layout))
    return {
        "data": base64.b64encode(picture).decode(),
        "width": round(scale * layout.size.width()),
        "description": ". ".join(["Plan", *(str(one.lettering.words) for one in layout.placed.values())]),
        "caption": caption,
    }
