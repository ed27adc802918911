"""What happens on an error in Workup itself: a dialog, and a log entry that holds no case data."""

import sys
import traceback
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QMessageBox, QWidget

from workup.gui.dialogs.questions import message
from workup.version import __version__

_LONGEST_LOG = 1_000_000


def report_internal_errors(window: QWidget, log: Path) -> None:
    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        try:
            with log.open(
                "w" if log.exists() and log.stat().st_size > _LONGEST_LOG else "a", encoding="utf-8"
            ) as file:
                file.write(_entry(error))
            logged = f"The place of the fault, and nothing of your case, is noted in {log}"
        except OSError:
            logged = f"It could not be noted in {log}"
        if window.findChild(QMessageBox, "fault") is None:
            text = (
                f"Workup met a fault of its own ({kind.__name__}). Your case is as it was, and can be saved."
            )
            box = message(window, "Something went wrong", f"{text}\n\n{logged}")
            box.setObjectName("fault")
            box.open()

    sys.excepthook = report


def _entry(error: BaseException) -> str:
    """An exception's message can quote a finding or a name, so only its type and its frames are kept."""
    when = f"{datetime.now():%Y-%m-%d %H:%M:%S}"
    lines = [f"{when} Workup {__version__} on {sys.platform}: {type(error).__name__}"]
    for frame in traceback.extract_tb(error.__traceback__):
        lines.append(f"  {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}")
    return "\n".join(lines) + "\n\n"
