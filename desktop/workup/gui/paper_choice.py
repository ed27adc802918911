"""The window's one choice of paper, for reports and posters alike."""

from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from workup.gui.user_data import UserData
from workup.reports.paper import DEFAULT_PAPER, PAPERS, POSTER_PAPERS

_LETTER_COUNTRIES = frozenset(
    ["BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"]
)


def paper_menu(parent: QWidget, user_data: UserData) -> QMenu:
    papers = QMenu("Paper", parent)
    group = QActionGroup(papers)
    for paper, name in ({"": "Automatic"} | POSTER_PAPERS).items():
        title = name if paper in ("", *PAPERS) else f"{name}, for posters"
        action = group.addAction(papers.addAction(title, partial(user_data.remember, "paper", paper)))
        action.setCheckable(True)
        action.setData(paper)

    def tick() -> None:
        for action in group.actions():
            action.setChecked(action.data() == (poster_paper(user_data) or ""))

    tick()
    papers.aboutToShow.connect(tick)  # another menu may have changed the choice
    return papers


def poster_paper(user_data: UserData) -> str | None:
    """None leaves it to the poster, which takes the smallest that holds it."""
    return paper if (paper := user_data.text("paper")) in POSTER_PAPERS else None


def page_paper(user_data: UserData) -> str:
    """The chosen paper if it is a page's, or else the one usual in the user's country."""
    if (paper := user_data.text("paper")) in PAPERS:
        return paper
    return "letter" if QLocale.territoryToCode(QLocale().territory()) in _LETTER_COUNTRIES else DEFAULT_PAPER
