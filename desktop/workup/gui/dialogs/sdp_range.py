"""Which tests the SDP ranges over."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workup.casework.case import Case
from workup.gui.dialogs.frames import FormDialog
from workup.gui.widgets.picker import Picker


class RangeDialog(FormDialog):
    def __init__(self, parent: QWidget, case: Case, adopt: Callable[[list[str] | None], None]) -> None:
        super().__init__(
            parent,
            "Which tests might still be done?",
            "The same-decision probability and the ranking count only the ticked tests.",
            "Apply",
        )
        self._adopt = adopt
        setup = case.setup
        open_tests = case.ranging_over(None).remaining
        # Tests that are not on offer keep their place, in case their finding is retracted.
        self._kept = [
            t.name
            for t in setup.tests
            if t.name not in open_tests and (case.over is None or t.name in case.over)
        ]
        self.picker = Picker()
        self.picker.offer(
            ((n, setup.network[n].label, setup.test(n).group) for n in open_tests), case.remaining
        )
        self.hold((self.picker, 1))
        self.resize(460, 560)

    def apply(self) -> None:
        ticked = self.picker.ticked()
        self._adopt(None if len(ticked) == len(self.picker.items) else [*ticked, *self._kept])
