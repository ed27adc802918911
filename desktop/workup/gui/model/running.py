"""The layout and controls of a page whose work takes long and can be cancelled."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from workup.gui.jobs import NO_JOB, Worker
from workup.gui.widgets.controls import progress_bar
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.text import Note, button
from workup.model.errors import WorkupError

Result = TypeVar("Result")

_PROGRESS_STEPS = 1000


class Running(QObject):
    """The page holds `layout`. `choices` is disabled while the work runs. `empty` stands in for `results`."""

    def __init__(
        self,
        choices: QWidget,
        results: QWidget,
        empty: QWidget,
        worker: Worker,
        verb: str,
        progress_name: str,
    ) -> None:
        super().__init__(choices)
        self._choices, self._results, self._empty = choices, results, empty
        self._worker, self._job = worker, NO_JOB
        self.progress, self.message = progress_bar(progress_name), Note()
        self.run = button(verb, "primary")
        self.cancel = button("Cancel", on_click=self._cancel)
        top = row((choices, 1), column(self.cancel, self.run, None, spacing=0), spacing=12)
        self.layout = column(top, self.progress, self.message, (results, 1), (empty, 1))

    def start(
        self,
        steps: Callable[[], Iterable[float | Result]],
        show: Callable[[Result], None],
        doing: str,
        explain: Callable[[WorkupError], str] = str,
    ) -> None:
        """A number among the `steps` is the share that is done. The rest go to `show`."""

        def receive(step: float | Result) -> None:
            if not isinstance(step, int | float):
                show(step)
            elif step > 0:
                self.progress.setRange(0, _PROGRESS_STEPS)
                self.progress.setValue(int(step * _PROGRESS_STEPS))

        self._job.cancel()
        self._job = self._worker.submit(steps, receive, lambda error: self.tell(explain(error)), self.stop)
        self.progress.setRange(0, 0)
        self.tell(doing, "")
        self._show_state()

    def stop(self) -> None:
        self._job.cancel()
        self._show_state()

    def clear(self) -> None:
        """Stops, and withdraws the message and the results."""
        self.stop()
        self.tell("")
        self.show_results(False)

    def show_results(self, shown: bool) -> None:
        hidden, visible = (self._empty, self._results) if shown else (self._results, self._empty)
        hidden.hide()  # first, or the page would need room for both
        visible.show()

    def tell(self, text: str, tone: str = "warning") -> None:
        self.message.tell(text, tone)

    def _cancel(self) -> None:
        self.stop()
        self.tell("Cancelled.", "")

    def _show_state(self) -> None:
        running = not self._job.cancelled
        arriving, leaving = (self.cancel, self.run) if running else (self.run, self.cancel)
        arriving.show()
        if leaving.hasFocus():
            arriving.setFocus()
        leaving.hide()
        self.progress.setVisible(running)
        self._choices.setEnabled(not running)
