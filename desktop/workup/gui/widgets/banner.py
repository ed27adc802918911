"""Messages that stay until they are dismissed or outdated, and take no room from the layout."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from workup.gui.widgets.text import button, label, set_tone, tooltip

_LONGEST = 700
_SIDES, _ENDS, _SPACING = 10, 2, 6
_MARGIN = 3
_NARROWEST = 260


class Banner(QFrame):
    changed = Signal()
    """It needs another size, or none."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self.setAccessibleName("Message")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._standing = ""
        self._shows_standing = False
        self._act: Callable[[], object] = self.outdate
        self.action = button("", "link", on_click=lambda: self._act())
        self.more = button("More", "link", "Show the whole message")
        self.more.setCheckable(True)
        self.more.toggled.connect(self.changed)
        self.dismiss = button("Dismiss", "link", on_click=self._dismiss)
        for part in (self.message, self.action, self.more, self.dismiss):
            part.setParent(self)
        self.hide()

    def fit(self, room: QRect, least: int) -> QRect:
        """Lays the banner out at the top of `room`, and returns the area that it takes.

        It is `least` high. Only a new warning may grow to fill the room. A text that is longer still is
        cut after a whole line, until More is pressed.
        """
        self.ensurePolished()
        self.more.setText("Less" if self.more.isChecked() else "More")
        self.more.hide()
        width = self._place_buttons(room.width(), least)
        urgent = self.property("tone") == "warning" and not self._shows_standing
        needed, tallest = self.message.heightForWidth(width), (room.height() if urgent else least) - 2 * _ENDS
        if cut := needed > tallest:
            self.more.show()
            width, line = self._place_buttons(room.width(), least), self.message.fontMetrics().lineSpacing()
            needed = (
                self.message.heightForWidth(width)
                if self.more.isChecked()
                else max(tallest // line, 1) * line
            )
        height = max(needed + 2 * _ENDS, least)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop if cut else Qt.AlignmentFlag.AlignVCenter)
        self.message.setGeometry(_SIDES, (height - needed) // 2, width, needed)
        self.setGeometry(0, 0, room.width(), height)
        return self.rect().translated(room.topLeft())

    def _place_buttons(self, width: int, height: int) -> int:
        """Returns the width that they leave for the text."""
        left = width - _SIDES
        for one in (self.dismiss, self.more, self.action):
            if not one.isHidden():
                one.adjustSize()
                one.move(left - one.width(), (height - one.height()) // 2)
                left -= one.width() + _SPACING
        return left - _SIDES

    def tell(self, text: str, tone: str = "warning") -> None:
        self._shows_standing = False
        self.action.hide()
        self.message.setText(text if len(text) <= _LONGEST else text[:_LONGEST] + "…")
        self.message.setToolTip(tooltip(text))
        set_tone(self, tone)
        self.more.setChecked(False)
        self.show()
        self.changed.emit()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def tell_progress(self, text: str) -> None:
        """Never over a warning, which would vanish unread."""
        if self.isHidden() or self.property("tone") != "warning":
            self.tell(text, "good")

    def offer(self, text: str, verb: str, act: Callable[[], object]) -> None:
        self.tell(text, "good")
        self._act = act
        self.action.setText(verb)
        self.action.setAccessibleName(verb)
        self.action.show()
        self.changed.emit()

    def keep_warning(self, text: str) -> None:
        """Shows a warning that `outdate` leaves, and that returns after other messages. "" withdraws it."""
        self._standing = text
        if text or self._shows_standing:
            self._shows_standing = False
            self.outdate()

    def outdate(self) -> None:
        if not self._standing:
            self.hide()
            self.changed.emit()
        elif not self._shows_standing:
            self.tell(self._standing)
            self._shows_standing = True
            self.changed.emit()

    def _dismiss(self) -> None:
        if self._shows_standing:
            self.keep_warning("")
        else:
            self.outdate()


class BannerArea(QObject):
    """Shows one place's banner over the toolbar's gap. A long one reaches down to the page, never onto it."""

    def __init__(self, window: QWidget, gap: QWidget, page: QWidget) -> None:
        super().__init__(window)
        self._window, self._gap, self._page = window, gap, page
        self._holders: dict[Banner, QWidget] = {}
        self._current: Banner | None = None
        for watched in (gap, page):
            watched.installEventFilter(self)

    def add(self, banner: Banner) -> None:
        # A holder hides the banner of a place that is off screen, and leaves it its message.
        self._holders[banner] = holder = QWidget(self._window)
        holder.hide()
        banner.setParent(holder)
        banner.changed.connect(self._arrange)

    def remove(self, banner: Banner) -> None:
        holder = self._holders.pop(banner)
        holder.hide()
        holder.deleteLater()

    def show_only(self, banner: Banner) -> None:
        self._current = banner
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self._arrange()
        return False

    def _arrange(self) -> None:
        for banner, holder in self._holders.items():
            holder.setVisible(shown := banner is self._current and not banner.isHidden())
            if shown:
                left, bottom = (
                    self._gap.mapTo(self._window, QPoint()),
                    self._page.mapTo(self._window, QPoint()),
                )
                width = max(self._gap.width() - 2 * _MARGIN, _NARROWEST)
                room = QRect(left.x() + _MARGIN, _MARGIN, width, bottom.y() - _MARGIN)
                holder.setGeometry(banner.fit(room, 2 * (left.y() - _MARGIN) + self._gap.height()))
                holder.raise_()
