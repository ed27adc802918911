"""Getting a table from a file or the clipboard, for the dialogs that start from one."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QWidget

from workup.gui.jobs import NO_JOB, Worker
from workup.gui.widgets.controls import combo_box
from workup.gui.widgets.layouts import lay_out, row
from workup.gui.widgets.text import Line, button
from workup.model.errors import WorkupError
from workup.tables.counts import NO_COUNT
from workup.tables.files import EXTENSIONS, pasted_table, read_table
from workup.tables.table import Table
from workup.wording.numbers import counted

_NOTHING_YET = "CSV, TSV or XLSX, with a heading above each column"


@dataclass(frozen=True)
class TableOrigin:
    """A file and its sheet, or else pasted text."""

    path: str = ""
    sheet: str | None = None
    pasted: str = ""

    def read(self) -> Table:
        return read_table(Path(self.path), self.sheet) if self.path else pasted_table(self.pasted)


class TableSource(QWidget):
    cleared = Signal()
    """Another table is being read, and all that was shown for the last is out of date."""
    read = Signal(object)
    failed = Signal(str)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._job = NO_JOB
        self.origin = TableOrigin()
        self.table: Table | None = None
        """None until one has been read, and while another is being read."""
        self.choose = button("Choose a file…", on_click=self._ask)
        self.paste = button("Paste from the clipboard", on_click=self._paste)
        self.paste.setShortcut(QKeySequence.StandardKey.Paste)
        self.summary = Line(_NOTHING_YET, "muted")
        self.sheets = combo_box("Sheet")
        self.sheets.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.sheets.textActivated.connect(lambda sheet: self.open_file(Path(self.origin.path), sheet))
        lay_out(self, row(self.choose, self.paste, (self.summary, 1), self.sheets, spacing=10))
        self.sheets.hide()

    def open_file(self, path: Path, sheet: str | None = None) -> None:
        self.open(TableOrigin(str(path), sheet))

    def cancel(self) -> None:
        self._job.cancel()

    def _ask(self) -> None:
        patterns = " ".join(f"*{extension}" for extension in EXTENSIONS)
        dialog = QFileDialog(self, "Choose a table", "", f"Tables ({patterns});;All files (*)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda path: self.open_file(Path(path)))
        dialog.open()

    def _paste(self) -> None:
        self.open(TableOrigin(pasted=QApplication.clipboard().text()))

    def open(self, origin: TableOrigin) -> None:
        self.cancel()
        self.table, self.origin = None, origin
        self.summary.say("Reading…")
        if origin.sheet is None:
            self.sheets.clear()
            self.sheets.hide()
        self.cleared.emit()
        self._job = self._worker.run(origin.read, self._show, self._fail)

    def _show(self, table: Table) -> None:
        self.table = table
        size = f"{counted(len(table.rows), 'row')}, {counted(len(table.headings), 'column')}"
        self.summary.say("", table.name, f" · {size}")
        self._offer(table.sheets)
        self.read.emit(table)

    def _fail(self, error: WorkupError) -> None:
        self.summary.say(_NOTHING_YET)
        self.failed.emit(str(error))

    def _offer(self, sheets: tuple[str, ...]) -> None:
        if len(sheets) > 1 and not self.sheets.count():
            self.sheets.addItems(sheets)
            self.sheets.setCurrentText(self.origin.sheet or sheets[0])
            self.sheets.show()


def list_columns(box: QComboBox, table: Table | None, counts: bool = False) -> None:
    """Offers the table's columns. A column of `counts` may also be declined."""
    box.clear()
    box.addItem("Automatic", "")
    if counts:
        box.addItem("Each row is one case", NO_COUNT)
    for heading in table.headings if table else ():
        box.addItem(heading, heading)
