"""The warning in the verdict's card: conditions that must not be missed, and the best test for each."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu

from workup.advice.alerts import Alert
from workup.advice.decision import CurrentDecision
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.menus import below, popup_menu
from workup.gui.widgets.text import button, label, literal, tooltip
from workup.model.setup import Setup
from workup.wording.alerts import (
    MUST_NOT_MISS,
    alert_figure,
    alert_sentences,
    alerts_in_brief,
    leading_alerts,
    offer_sentence,
)
from workup.wording.names import unasked

_MOST_NAMED = 3
_WIDEST_LINK = 300


class AlertBox(QFrame):
    test_wanted = Signal(str, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAccessibleName(MUST_NOT_MISS)
        self._shown: CurrentDecision | None = None
        self.text = label(wrap=True)
        self.offer = button("", "link", on_click=self._offer)
        self.offer.setMinimumWidth(40)
        lay_out(self, column(self.text, row(self.offer, None), spacing=0), sides=8, ends=3)
        self.hide()

    def show_decision(self, current: CurrentDecision | None) -> None:
        self._shown = current
        found = leading_alerts(current) if current else []
        self.setVisible(bool(found))
        if not (current and found):
            return
        setup, in_full = current.case.setup, alert_sentences(current)
        text = alerts_in_brief(current, _MOST_NAMED)
        link = "Best test for each…"
        if len(found) == 1 and (test := found[0].test):
            link = f"Best test for it: {unasked(setup.network[test.name].short_label)}…"
        elif len(found) == 1:
            text, link = f"{text} {offer_sentence(setup, found[0])}", ""
        self.text.setText(text)
        fitted = self.offer.fontMetrics().elidedText(link, Qt.TextElideMode.ElideRight, _WIDEST_LINK)
        self.offer.setText(literal(fitted))
        self.offer.setAccessibleName(link or "Best test")
        self.offer.setVisible(bool(link))
        self.setToolTip(tooltip("\n".join(in_full)))
        self.setAccessibleDescription(" ".join(in_full))

    def _offer(self) -> None:
        if self._shown is None:
            return
        found, position = leading_alerts(self._shown), below(self.offer)
        if len(found) == 1 and found[0].test:
            self.test_wanted.emit(found[0].test.name, position)
            return
        menu = popup_menu(self, "Best test for each condition")
        for alert in found:
            self._add(menu, self._shown.case.setup, alert, position)
        menu.popup(position)

    def _add(self, menu: QMenu, setup: Setup, alert: Alert, position: QPoint) -> None:
        entry = menu.addAction(literal(f"{alert_figure(setup, alert)}. {offer_sentence(setup, alert)}"))
        entry.setEnabled(alert.test is not None)
        if test := alert.test:
            entry.triggered.connect(lambda: self.test_wanted.emit(test.name, position))
