"""Getting a table from a file, a folder of cases or the clipboard, for the dialogs that start from one."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QWidget

from workup.gui.dialogs.fields import FieldsPopup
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
_ON_CODES = (
    "Name each column, then its codes, with a semicolon between columns:\nFever:1=yes,2=no; CRP:-99=missing"
)


@dataclass(frozen=True)
class TableOrigin:
    """A file and its sheet, a folder of cases, or else pasted text; and what its cells are said to mean."""

    path: str = ""
    sheet: str | None = None
    pasted: str = ""
    codes: tuple[str, ...] = ()

    def read(self, names: bool = False) -> Table:
        if self.path:
            return read_table(Path(self.path), self.sheet, self.codes, names)
        return pasted_table(self.pasted, self.codes)


class TableSource(QWidget):
    cleared = Signal()
    """Another table is being read, and all that was shown for the last is out of date."""
    read = Signal(object)
    failed = Signal(str)

    def __init__(self, worker: Worker, of_cases: bool = True, names: bool = False) -> None:
        """A table `of_cases` can also come from a folder of case files, with or without their `names`."""
        super().__init__()
        self._worker, self._names = worker, names
        self._job = NO_JOB
        self.origin = TableOrigin()
        self.table: Table | None = None
        """None until one has been read, and while another is being read."""
        self.choose = button("Choose a file…", on_click=self._ask)
        self.paste = button("Paste from the clipboard", on_click=self._paste)
        self.paste.setShortcut(QKeySequence.StandardKey.Paste)
        self.folder = button("A folder of cases…", on_click=self._ask_for_folder)
        self.summary = Line(_NOTHING_YET, "muted")
        self.sheets = combo_box("Sheet")
        self.sheets.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.sheets.textActivated.connect(lambda sheet: self.open_file(Path(self.origin.path), sheet))
        self.codes = button("Codes…", "link", "Say what the table's codes mean", self._ask_for_codes)
        ways = self.choose, self.folder, self.paste
        lay_out(self, row(*ways, (self.summary, 1), self.codes, self.sheets, spacing=10))
        self.folder.setVisible(of_cases)
        self.sheets.hide()
        self.codes.hide()

    def open_file(self, path: Path, sheet: str | None = None) -> None:
        self.open(TableOrigin(str(path), sheet))

    def past_cases(self) -> Table:
        if self.table is None:
            raise WorkupError("Choose or paste a table of past cases first.")
        return self.table

    def cancel(self) -> None:
        self._job.cancel()

    def _ask(self) -> None:
        patterns = " ".join(f"*{extension}" for extension in EXTENSIONS)
        dialog = QFileDialog(self, "Choose a table", "", f"Tables ({patterns});;All files (*)")
        self._show_dialog(dialog, QFileDialog.FileMode.ExistingFile)

    def _ask_for_folder(self) -> None:
        self._show_dialog(QFileDialog(self, "Choose a folder of cases"), QFileDialog.FileMode.Directory)

    def _show_dialog(self, dialog: QFileDialog, mode: QFileDialog.FileMode) -> None:
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(mode)
        dialog.fileSelected.connect(lambda path: self.open_file(Path(path)))
        dialog.open()

    def _ask_for_codes(self) -> None:
        fields = [("Codes", "; ".join(self.origin.codes))]
        popup = FieldsPopup(self, "What the table's codes mean", fields, self._read_with_codes, _ON_CODES)
        popup.setMinimumWidth(420)
        popup.open_at(self.codes.mapToGlobal(self.codes.rect().bottomRight() - QPoint(420, 0)))

    def _read_with_codes(self, texts: list[str]) -> None:
        codes = (part.strip(' "“”') for part in re.split(";|--code", texts[0]))
        self.open(replace(self.origin, codes=tuple(filter(None, codes))))

    def _paste(self) -> None:
        self.open(TableOrigin(pasted=QApplication.clipboard().text()))

    def open(self, origin: TableOrigin) -> None:
        self.cancel()
        self.table, self.origin = None, origin
        self.summary.say("Reading…")
        self.codes.setText(f"Codes ({len(origin.codes)})…" if origin.codes else "Codes…")
        self.codes.setVisible(bool(origin.codes))  # a faulty code must be within reach
        if origin.sheet is None:
            self.sheets.clear()
            self.sheets.hide()
        self.cleared.emit()
        self._job = self._worker.run(lambda: origin.read(self._names), self._show, self._fail)

    def _show(self, table: Table) -> None:
        self.table = table
        size = f"{counted(len(table.rows), 'row')}, {counted(len(table.headings), 'column')}"
        self.summary.say("", table.name, f" · {size}")
        self._offer(table.sheets)
        self.codes.show()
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
