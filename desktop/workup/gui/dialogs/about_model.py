"""Whom a model is for, where it comes from, and what to bear in mind."""

from html import escape

from PySide6.QtWidgets import QTextBrowser, QWidget

from workup.gui.dialogs.frames import Dialog
from workup.gui.widgets.layouts import row
from workup.gui.widgets.text import button
from workup.model import about
from workup.model.setup import Setup
from workup.wording.advice import DISCLAIMER
from workup.wording.citation import citation


class AboutModel(Dialog):
    def __init__(self, parent: QWidget, setup: Setup) -> None:
        super().__init__(parent, "About this model")
        self.page = QTextBrowser()
        self.page.setAccessibleName("About this model")
        self.page.document().setIndentWidth(16)
        self.page.setHtml(_page(setup))
        self.stack((self.page, 1), row(None, button("Close", "primary", on_click=self.reject)))
        self.resize(720, 600)


def _page(setup: Setup) -> str:
    sections = {
        "Version": [about.version(setup) + ". It is issued, so only a copy can be edited." * setup.issued],
        "Population": [about.population(setup)],
        "Not for": [setup.not_for],
        "Guideline": [setup.guideline.name] if setup.guideline else [],
        "Review": [setup.review],
        "Validation": [citation(setup).text],
        "Bear in mind": about.caveats(setup) or [DISCLAIMER],
        "About the network file": [*setup.network.remarks, *setup.network.comment.splitlines()],
        "Sources": setup.sources,
    }
    parts = [f"<h2>{escape(setup.title)}</h2>", _paragraph(about.description(setup))]
    for heading, lines in sections.items():
        if texts := [_paragraph(line) for line in lines if line]:
            items = "".join(f"<li>{text}</li>" for text in texts)
            parts += [
                f'<h4 style="margin: 12px 0 0">{heading}</h4>',
                f"<ul>{items}</ul>" if texts[1:] else texts[0],
            ]
    return "".join(parts)


def _paragraph(text: str) -> str:
    return f'<p style="margin: 4px 0; white-space: pre-wrap">{escape(text)}</p>'
