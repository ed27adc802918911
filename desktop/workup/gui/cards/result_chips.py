"""A test's results as buttons, each showing beforehand where it leads."""

from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from workup.advice.assessment import Assessment
from workup.advice.ranking import Outcome, ScoredTest
from workup.charts.colours import current_colours
from workup.gui.widgets.text import scaled
from workup.wording.advice import new_decision, outcome_phrases
from workup.wording.numbers import percent

_GAP, _PADDING, _SMALL = 5, 7, 0.82
_CHECKLIST = "Checklist…"


@dataclass(frozen=True)
class Chip:
    area: QRect
    outcome: Outcome | None
    """None for the chip that stands for the results with no room, or opens the checklist."""
    label: str
    terse: bool = False
    """Whether its chance is put briefly, as all in its row are if one lacks the room."""
    opens_checklist: bool = False


def chips_in(cell: QRect, assessment: Assessment, test: ScoredTest, font: QFont) -> list[Chip]:
    variable = assessment.case.setup.network[test.name]
    large, small = QFontMetrics(font), QFontMetrics(scaled(font, _SMALL))
    unit = small.horizontalAdvance("88% · changes it")
    narrowest, usual = unit + _PADDING + 2, int(unit * 1.85)
    opener = small.horizontalAdvance(_CHECKLIST) + 2 * _PADDING
    room = cell.width() - 8 - (opener + _GAP) * bool(variable.checklist)
    shown = list(test.outcomes)
    hidden = 0
    if len(shown) * (narrowest + _GAP) > room:
        room -= (more := unit * 3 // 4) + _GAP
        likeliest = sorted(shown, key=lambda outcome: -outcome.chance)[: max(room // (narrowest + _GAP), 0)]
        hidden, shown = len(shown) - len(likeliest), [outcome for outcome in shown if outcome in likeliest]
    labels = [variable.label_of(outcome.state) for outcome in shown]
    wanted = max([usual, *(large.horizontalAdvance(text) + unit + 8 for text in labels)])
    for outcome in shown:
        if new_decision(assessment.case.setup, outcome):
            phrase = outcome_phrases(assessment, outcome)[0]
            wanted = max(wanted, small.horizontalAdvance(phrase) + 2 * _PADDING + 2)
    share = min(wanted, room // max(len(shown), 1) - _GAP)
    widths = _widths(share, [max(narrowest, large.horizontalAdvance(t) + 2 * _PADDING + 2) for t in labels])

    def area(place: int, width: int) -> QRect:
        left = cell.left() + 6 + sum(widths[:place]) + place * _GAP
        return QRect(left, cell.top() + 4, width, cell.height() - 8)

    terse = any(
        large.horizontalAdvance(text) + small.horizontalAdvance(_chance(outcome, terse=False))
        > width - 2 * _PADDING - 12  # any closer, and “≥ 20” and “2%” read as one number
        for text, outcome, width in zip(labels, shown, widths, strict=True)
    )
    chips = [Chip(area(i, widths[i]), outcome, labels[i], terse) for i, outcome in enumerate(shown)]
    if hidden:
        chips.append(Chip(area(len(chips), more), None, f"{hidden} more ▾"))
    if variable.checklist:
        last = area(0, opener)
        last.moveLeft(chips[-1].area.right() + 1 + _GAP)
        chips.append(Chip(last, None, _CHECKLIST, opens_checklist=True))
    return chips


def _widths(share: int, needed: list[int]) -> list[int]:
    """All have the same, unless a long label fits only with the room that the others can spare."""
    spare = share * len(needed) - sum(needed)
    if spare < 0 or all(width <= share for width in needed):
        return [share] * len(needed)
    return [width + spare // len(needed) for width in needed]


def paint_chip(painter: QPainter, chip: Chip, assessment: Assessment, font: QFont, lit: bool) -> None:
    colours, outcome = current_colours(), chip.outcome
    changes = outcome is not None and outcome.changes_decision
    setup = assessment.case.setup
    own = colours.action(setup, outcome.decision) if outcome and changes else None
    tint = colours.action_tint(setup, outcome.decision) if outcome and changes else colours.tint
    edge = own or (colours.accent if lit else colours.border)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(edge), 2 if lit else 1))
    painter.setBrush(QColor(tint if lit else colours.card))
    painter.drawRoundedRect(QRectF(chip.area).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
    small = scaled(font, _SMALL)
    painter.setFont(small if outcome is None else font)
    painter.setPen(QColor(colours.text))
    if outcome is None:
        painter.drawText(chip.area, Qt.AlignmentFlag.AlignCenter, chip.label)
        return
    inner = chip.area.adjusted(_PADDING, 2, -_PADDING, -3)
    large_metrics, small_metrics = QFontMetrics(font), QFontMetrics(small)
    own_chance = _chance(outcome, chip.terse)
    leads_to = _longest_that_fits(small, inner.width(), *outcome_phrases(assessment, outcome))
    # The result's own chance goes beside its label or, if that is long, below it.
    needed = small_metrics.horizontalAdvance(own_chance)
    above = inner.width() - large_metrics.horizontalAdvance(chip.label) - 5
    below = inner.width() - small_metrics.horizontalAdvance(leads_to) - 8
    if max(above, below) < needed:
        own_chance, needed = "", 0  # the label matters more, and the tooltip has the chance
    goes_below = above < needed <= below
    room = inner.width() if goes_below else inner.width() - small_metrics.horizontalAdvance(own_chance) - 4
    top = QRect(inner.left(), inner.top(), inner.width(), large_metrics.height() + 1)
    label = large_metrics.elidedText(chip.label, Qt.TextElideMode.ElideRight, room)
    painter.drawText(top, Qt.AlignmentFlag.AlignVCenter, label)
    painter.setFont(small)
    painter.setPen(QColor(colours.muted))
    upright = Qt.AlignmentFlag.AlignBottom if goes_below else Qt.AlignmentFlag.AlignVCenter
    painter.drawText(inner if goes_below else top, upright | Qt.AlignmentFlag.AlignRight, own_chance)
    painter.setPen(QColor(own or colours.muted))
    painter.drawText(inner, Qt.AlignmentFlag.AlignBottom, leads_to)


def _chance(outcome: Outcome, terse: bool) -> str:
    return f"in {percent(outcome.chance)}" if terse else f"{percent(outcome.chance)} of cases"


def _longest_that_fits(font: QFont, room: int, *texts: str) -> str:
    metrics = QFontMetrics(font)
    fitting = (text for text in texts if metrics.horizontalAdvance(text) <= room)
    return next(fitting, None) or metrics.elidedText(texts[-1], Qt.TextElideMode.ElideRight, room)
